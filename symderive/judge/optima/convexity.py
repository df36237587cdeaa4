"""The claim that an objective is convex or concave."""

from __future__ import annotations

from fractions import Fraction

from symderive import terms as t
from symderive.evaluate.outcomes import Agreement, Counterexample
from symderive.judge.optima.points import looked_at
from symderive.judge.optima.showing import convex, shown, used_by
from symderive.judge.optima.signs import excused, usual_signs
from symderive.judge.verdicts import Judgement, Verdict
from symderive.kernel.optimality.programs import (
    Program,
    assuming,
    conditions_of,
    fresh,
    opened,
    program_of,
    without_definitions,
)
from symderive.search.stationary import quadratic
from symderive.terms import Code, Context, Fact, Inequality, Optimum, Property, Relation, Term


def judge_convexity(optimum: Optimum, context: Context, *, strict: bool = False) -> Judgement:
    """Whether a minimum's objective is convex where it is taken, or a maximum's is concave."""
    posed = opened(optimum, context)
    assert isinstance(posed, Optimum)
    program = program_of(posed, without_definitions(context))
    if not program.names <= t.free_names(program.objective):
        reason = "nothing in the formula is known to depend on its variable"
        return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED)
    judgement = _judged(program, strict)
    if judgement.verdict is not Verdict.REFUTED:
        return judgement
    needs = [x for x in conditions_of(program.objective) if program.names & t.free_names(x.term)]
    for pole in (
        need for need in needs if need.property in (Property.NONZERO, Property.INVERTIBLE)
    ):
        if shown(pole, assuming(program.inside, needs[: needs.index(pole)])) is None:
            reason = "its domain is in several pieces, and the text does not say which is meant"
            return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSTATED_DOMAIN)
    usual = usual_signs([posed], program.context)
    return excused(judgement, usual, lambda facts: _judged(program.given(facts), strict))


def is_plainly_convex(program: Program, *, strict: bool = False) -> bool:
    """Whether a short search proves it."""
    needs = (
        x for x in conditions_of(program.objective) if not program.names & t.free_names(x.term)
    )
    return convex(program.given(needs), strict, briefly=True) is not None


def _judged(program: Program, strict: bool) -> Judgement:
    needs = [
        x for x in conditions_of(program.objective) if not program.names & t.free_names(x.term)
    ]
    presupposed = [need for need in needs if shown(need, program.context, briefly=True) is None]
    stated, program = program.context, program.given(presupposed)
    claim, context = _test_of(program, strict)
    look = looked_at(claim, context, closely=False)
    if isinstance(look, Agreement) and (proofs := convex(program, strict)) is not None:
        return Judgement(Verdict.PROVED, assumes=(*presupposed, *used_by(proofs, stated)))
    outcome = looked_at(claim, context)
    if isinstance(outcome, Counterexample):
        reason = (
            f"its Hessian (left) is not {'' if strict else 'semi'}definite with that sign"
            if claim.relation.is_semidefinite
            else "the mean of its values at two points (left) is on the wrong side of its value "
            "midway between them (right)"
        )
        return Judgement(Verdict.REFUTED, reason, counterexample=outcome)
    if not isinstance(outcome, Agreement):
        return Judgement(Verdict.UNCHECKED, outcome.reason, code=outcome.code)
    reason = f"it holds at {outcome.points} points, but no proof was found"
    if strict and not claim.relation.is_semidefinite and not program.variables[0].shape.is_scalar:
        reason += ", and a direction in which it is flat would be missed"
        return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED)
    return Judgement(Verdict.TESTED, reason, (*stated.premises, *stated.bounds))


def _test_of(program: Program, strict: bool) -> tuple[Inequality, Context]:
    """A quadratic is tried by its Hessian, and anything else by a chord."""
    variable, *others = program.variables
    is_free = not (others or program.constraints) and variable.shape.columns == t.ONE
    if is_free and (form := quadratic(program.objective, variable, program.context)):
        is_smooth = not any(map(t.free_names, (x.term for x in program.domain_at({}))))
        if is_smooth and not t.holds(program.objective, t.Apply, t.Cases):
            order = Relation.SUCC if strict else Relation.SUCCEQ
            order = order if program.sense > 0 else order.reversed
            return Inequality(form[0], t.Zero(form[0].shape), order), program.context
    other: dict[t.Symbol, Term] = {}
    for one in program.variables:
        other[one] = fresh(
            one.name, one.shape, program.taken.union(*map(t.free_names, other.values()))
        )
    half = t.number(Fraction(1, 2))
    midway = {one: t.Product(half, t.add(one, far)) for one, far in other.items()}
    chord = t.Product(half, t.add(program.objective, program.value_at(other)))
    order = Relation.ABOVE if strict else Relation.AT_LEAST
    apart = [Fact(t.subtract(variable, other[variable]), Property.NONZERO)] * strict
    context = assuming(program.inside, [*program.feasibility(other), *apart])
    order = order if program.sense > 0 else order.reversed
    return Inequality(chord, program.value_at(midway), order), context
