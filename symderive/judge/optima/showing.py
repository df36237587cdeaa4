"""Obligations put to the kernel, and the ways to show that a point is the best."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.judge.assumptions import assumptions_of
from symderive.judge.inquiry import REMEMBERED, Inquiry, inquiry_into
from symderive.judge.relevance import relevant
from symderive.kernel.optimality.changes import Change, changes, in_turn
from symderive.kernel.optimality.convexity import (
    convexity,
    semidefinite_parts,
    slope_towards,
    smoothness,
)
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Obligation,
    Point,
    Program,
    as_bound,
)
from symderive.kernel.proof import Proved
from symderive.kernel.theory import equations_of
from symderive.search.multipliers import relaxations
from symderive.terms import Claim, Context, Curvature, Equation, Fact, Property, Relation, Term

# The kernel's proofs of all that was asked, or None.
Proofs = tuple[Proved, ...] | None

_MOST_CHANGES = 2
_BRIEF_WORK = 12_000
_REGULAR = (Property.NONZERO, Property.INVERTIBLE)


def all_of(proofs: Iterable[Proofs]) -> Proofs:
    found: list[Proved] = []
    for one in proofs:
        if one is None:
            return None
        found += one
    return tuple(found)


def first_of(proofs: Iterable[Proofs]) -> Proofs:
    return next((one for one in proofs if one is not None), None)


def met(obligations: Iterable[Obligation], *, briefly: bool = False) -> Proofs:
    return all_of(shown(*obligation, briefly=briefly) for obligation in obligations)


def _proof(claim: Claim, context: Context, briefly: bool) -> Proofs:
    try:
        context = relevant(claim, context)
        proof = _brief_proof(claim, context) if briefly else inquiry_into(claim, context).proof
    except SymderiveError:
        return None
    return proof and (proof,)


@lru_cache(REMEMBERED)
def _brief_proof(claim: Claim, context: Context) -> Proved | None:
    return Inquiry(claim, context, Budget(_BRIEF_WORK)).proof


def claims_for(statement: Hypothesis) -> list[Claim] | None:
    """Returns equations and inequalities that together say the same, if there are such."""
    bound = as_bound(statement)
    if not isinstance(bound, Fact):
        return [bound]
    term, held = bound.term, bound.property
    if held is Property.NONZERO:
        return [t.Inequality(t.Inner(term, term), t.number(0), Relation.ABOVE)]
    if held in (Property.INVERTIBLE, Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK):
        tall = t.Transpose(term) if held is Property.FULL_ROW_RANK else term
        gram = t.Product(t.Transpose(tall), tall)
        return [t.Inequality(gram, t.Zero(gram.shape), Relation.SUCC)]
    is_whole = held is not Property.DIAGONAL or term.shape.is_square
    return [*equations_of(term, held)] or None if is_whole else None


def shown(statement: Hypothesis, context: Context, *, briefly: bool = False) -> Proofs:
    """A question that may well have no proof is asked `briefly`."""
    if statement in (*context.facts, *context.bounds):
        return ()
    if isinstance(statement, Fact) and statement.property in _REGULAR:
        proofs, shape = _regular(statement, context), statement.term.shape
        if proofs is not None or shape.is_scalar or statement.property is Property.INVERTIBLE:
            return proofs
    if (
        isinstance(statement, Fact)
        and statement.property is Property.POSITIVE_DEFINITE
        and (regular := _inverted(statement.term, context))
    ):
        # What is semidefinite and invertible is definite.
        loose = shown(
            Fact(statement.term, Property.POSITIVE_SEMIDEFINITE), context, briefly=briefly
        )
        return all_of([regular, loose])
    parts = semidefinite_parts(statement) if isinstance(statement, Fact) else []
    if parts and (proofs := all_of(shown(one, context, briefly=True) for one in parts)) is not None:
        return proofs
    claims = claims_for(statement)
    return None if claims is None else all_of(_proof(one, context, briefly) for one in claims)


def _inverted(term: Term, context: Context) -> Proofs:
    proofs = _proof(Equation(t.Inverse(term), t.Inverse(term)), context, True)
    return proofs if proofs and not proofs[0].presupposed else None


def _regular(fact: Fact, context: Context) -> Proofs:
    """A term has an inverse if the kernel presupposes none, or if it is definite.

    An array is not 0 if its inner product with another is not.
    """
    term = fact.term
    if not term.shape.is_scalar and fact.property is Property.NONZERO:
        others = (x for x in t.free_symbols(term) if x.shape == term.shape and not x.positions)
        return first_of(_regular(fact.changed(term=t.Inner(x, term)), context) for x in others)
    if inverse := _inverted(term, context):
        return inverse
    sign = Property.POSITIVE if term.shape.is_scalar else Property.POSITIVE_DEFINITE
    return first_of(shown(Fact(one, sign), context, briefly=True) for one in (term, t.Negate(term)))


def convex(program: Program, strict: bool = False, *, briefly: bool = False) -> Proofs:
    return first_of(met(way, briefly=briefly) for way in convexity(program, strict))


def stationary(program: Program, point: Point) -> Proofs:
    """Shows that no line from the point to another feasible one starts out downhill."""
    if (smooth := smoothness(program)) is None:
        return None
    rate, zero = slope_towards(program, point), t.number(0)
    claims: list[Claim] = [Equation(rate, zero)]
    claims += [program.no_better(rate, zero)] * bool(program.constraints)
    level = first_of(shown(claim, program.inside) for claim in claims)
    return None if level is None else all_of([level, met(smooth)])


def _ways(program: Program, point: Point, depth: int) -> Iterator[Proofs]:
    if (level := stationary(program, point)) is not None:
        # A convex function lies above its tangents.
        yield all_of([level, convex(program, briefly=True)])
    yield from (_through(change, depth) for change in changes(program, point) if depth)
    yield from (
        _through(change, depth) for change in (relaxations(program, point) if depth else ())
    )
    if level is not None:
        for turns in in_turn(program, point) if depth else ():
            if stationary(turns[0].program, turns[0].point) is not None:
                yield all_of(_through(turn, depth) for turn in turns)
        yield all_of([level, convex(program)])
    # Of a changed problem, only the original is worth the longest search.
    bound = program.no_better(program.objective, program.value_at(point))
    yield shown(bound, program.inside, briefly=depth < _MOST_CHANGES)


def _through(change: Change, depth: int) -> Proofs:
    sides, depth = met(change.obligations), 0 if change.is_last else depth - 1
    return None if sides is None else all_of([sides, best(change.program, change.point, depth)])


def best(program: Program, point: Point, depth: int = _MOST_CHANGES) -> Proofs:
    """Shows that no feasible point is better than this one, which must be feasible itself."""
    return first_of(_ways(program, point, depth))


def solves(program: Program, point: Point) -> Proofs:
    """The point must be known to lie in the objective's domain."""
    feasible = (shown(one, program.context) for one in program.feasibility(point))
    return all_of(chain(feasible, (best(program, one) for one in [point])))


def used_by(proofs: Iterable[Proved], context: Context) -> tuple[Fact | Claim | Curvature, ...]:
    """Returns those of the context's hypotheses on which the proofs rest."""
    stated = {*context.facts, *context.premises, *context.bounds, *context.curvatures}
    listed = (one for x in proofs for one in assumptions_of(x.theory.statement.claim, x))
    return tuple(dict.fromkeys(one for one in listed if one in stated))
