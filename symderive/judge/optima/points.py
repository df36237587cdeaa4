"""The claim that a stated point is the best."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symderive import terms as t
from symderive.evaluate.outcomes import Agreement, Counterexample, NoPoint, Outcome
from symderive.judge.inquiry import inquiry_into
from symderive.judge.optima.showing import claims_for, shown, solves, used_by
from symderive.judge.relevance import relevant
from symderive.judge.verdicts import Judgement, Verdict
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Point,
    Program,
    assuming,
    conditions_of,
    fresh,
)
from symderive.search.stationary import points
from symderive.terms import Claim, Code, Context, Equation, Fact, Inequality, Property, Relation

_NEARBY = (30, 3000)
_MOST_COMPLETIONS = 3
_NOWHERE = (Code.NO_POINT, Code.NEVER_DEFINED)
_OUTSIDE = "the objective has no value at the stated point"
_INFEASIBLE = "the stated point does not meet the constraints"


def looked_at(claim: Claim, context: Context, *, closely: bool = True) -> Outcome:
    inquiry = inquiry_into(claim, relevant(claim, context))
    return inquiry.close_look if closely else inquiry.first_look


def _refuted(reason: str, counterexample: Counterexample) -> Judgement:
    return Judgement(Verdict.REFUTED, reason, counterexample=counterexample)


def completions(program: Program, stated: Point) -> Iterator[Point]:
    """Yields the stated values with guesses for the other variables."""
    others = tuple(one for one in program.variables if one not in stated)
    if not others:
        yield stated
        return
    rest = program._replace(
        variables=others,
        objective=program.value_at(stated),
        constraints=tuple(program.feasibility(stated)),
    )
    yield from ({**stated, **point} for point in islice(points(rest), _MOST_COMPLETIONS))


def judge_point(program: Program, point: Point) -> Judgement:
    """As with any formula, what the point needs to be defined and in the domain is presupposed."""
    stated, presupposed = program.context, []
    own = [need for value in point.values() for need in conditions_of(value)]
    for need in dict.fromkeys([*own, *program.domain_at(point)]):
        if shown(need, program.context, briefly=True) is None:
            if need not in own and (outside := _outside(need, program.context)):
                return outside
            presupposed.append(need)
        program = program.given([need])
    bound = program.no_better(program.objective, program.value_at(point))
    look = looked_at(bound, program.inside, closely=False)
    proofs = None if isinstance(look, Counterexample) else solves(program, point)
    if proofs is None:
        return _tried(program, point, bound, presupposed)
    assumes = tuple(dict.fromkeys([*presupposed, *used_by(proofs, stated)]))
    if isinstance(look, NoPoint):
        # Hypotheses that cannot hold prove anything.
        look = looked_at(Equation(bound.right, bound.right), program.context, closely=False)
    if isinstance(look, NoPoint):
        reason = f"the step follows, but its hypotheses may never hold: {look.reason}"
        return Judgement(Verdict.UNCHECKED, reason, code=look.code)
    is_premised = any(isinstance(one, Equation) for one in assumes)
    if isinstance(look, Agreement) and is_premised and look.zeros & t.free_names(bound.right):
        reason = "a slip would follow as well, since its hypotheses may force a symbol to be 0"
        return Judgement(Verdict.UNCHECKED, reason, assumes, code=Code.VACUOUS_PREMISES)
    return Judgement(Verdict.PROVED, assumes=assumes)


def is_feasible(program: Program, point: Point) -> bool:
    """Whether the point can lie in the domain, and meets the constraints wherever it does."""
    there = program.given(program.domain_at(point))
    value = program.value_at(point)
    look = looked_at(Equation(value, value), there.context, closely=False)
    is_inside = isinstance(look, Agreement) or (
        isinstance(look, NoPoint) and look.code not in _NOWHERE
    )
    return is_inside and all(
        shown(one, there.context) is not None or isinstance(_failure(one, there.context), Agreement)
        for one in program.feasibility(point)
    )


def _outside(need: Fact, context: Context) -> Judgement | None:
    """A point is refuted by its domain only if it never lies there."""
    term, zero = need.term, t.Zero(need.term.shape)
    opposites: dict[Property, Claim] = {
        Property.POSITIVE: Inequality(term, zero, Relation.AT_MOST),
        Property.NONNEGATIVE: Inequality(term, zero, Relation.BELOW),
        Property.NONZERO: Equation(term, zero),
    }
    if (
        need.property not in opposites
        or shown(opposites[need.property], context, briefly=True) is None
    ):
        return None
    failure = _failure(need, context)
    return _refuted(_OUTSIDE, failure) if isinstance(failure, Counterexample) else None


def _failure(statement: Hypothesis, context: Context) -> Outcome:
    outcome: Outcome = NoPoint("a property of the variable cannot be tested", Code.UNSUPPORTED)
    for claim in claims_for(statement) or ():
        if not isinstance(outcome := looked_at(claim, context), Agreement):
            break
    return outcome


def _tried(program: Program, point: Point, bound: Inequality, assumed: list[Fact]) -> Judgement:
    unknown = None
    for constraint in program.feasibility(point):
        if shown(constraint, program.context) is None:
            if isinstance(outcome := _failure(constraint, program.context), Counterexample):
                return _refuted(_INFEASIBLE, outcome)
            unknown = outcome if isinstance(outcome, NoPoint) else unknown
    outcome = looked_at(bound, program.inside)
    if not isinstance(outcome, Counterexample):
        outcome = better_nearby(program, point, bound) or unknown or outcome
    if isinstance(outcome, Counterexample):
        better = "lower" if program.sense > 0 else "higher"
        reason = f"the objective is {better} at another point (left) than at the stated one (right)"
        return _refuted(reason, outcome)
    if isinstance(outcome, NoPoint):
        return Judgement(Verdict.UNCHECKED, outcome.reason, code=outcome.code)
    reason = f"none of {outcome.points} other points is better, but no proof was found"
    context = program.context
    return Judgement(Verdict.TESTED, reason, (*assumed, *context.premises, *context.bounds))


def better_nearby(program: Program, point: Point, bound: Inequality) -> Counterexample | None:
    """A point that is nearly right is beaten only by its neighbours."""
    steps: dict[t.Symbol, t.Symbol] = {}
    for variable, value in point.items():
        taken = program.taken | t.free_names(value) | {step.name for step in steps.values()}
        steps[variable] = fresh("d", variable.shape, taken)
    symmetric = [Fact(steps[one], Property.SYMMETRIC) for one in steps if program.is_symmetric(one)]
    context, hidden = assuming(program.inside, symmetric), {step.name for step in steps.values()}
    for distance in map(t.number, _NEARBY):
        near = [Equation(x, t.add(point[x], t.Quotient(d, distance))) for x, d in steps.items()]
        outcome = looked_at(bound, context.changed(premises=(*near, *context.premises)))
        if isinstance(outcome, Counterexample):
            return outcome.changed(point=tuple(x for x in outcome.point if x[0] not in hidden))
    return None
