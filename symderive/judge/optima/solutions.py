"""Claims about a solution that has a name and no formula, such as the ŵ of ŵ := argmin f."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.judge.optima.showing import met, shown
from symderive.kernel.optimality.convexity import is_affine, smoothness
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Program,
    as_bound,
    assuming,
    fresh,
    names_in,
    program_of,
    terms_of,
)
from symderive.search.simplify import simplify
from symderive.terms import Claim, Context, Equation, Inequality, Optimum, Relation, Symbol

_BINDING = t.VariableBinder | t.Derivative | t.Differential | t.Expectation | t.Covariance


def of_every_solution(claim: Claim, context: Context) -> tuple[Claim, Context, Symbol] | None:
    """Returns the claim about a new symbol, of which is known only what holds of each solution."""
    parts = [part for side in claim.sides for part in t.subterms(side)]
    optimum, *others = dict.fromkeys(x for x in parts if isinstance(x, Optimum) and x.is_point)
    around = (part for part in parts if isinstance(part, _BINDING) and part != optimum)
    if others or t.free_indices(optimum) or any(optimum in t.subterms(part) for part in around):
        return None
    program = program_of(optimum, context, claim.sides)
    variable, *more = program.variables
    if more:
        return None
    taken = program.taken | names_in(context, *claim.sides)
    solution = fresh(variable.name + "^{*}", variable.shape, taken)
    claim = claim.mapped(lambda side: t.rename(side, optimum, solution))
    return claim, assuming(program.context, _known_of(solution, program, claim)), solution


def _is_open(constraint: Hypothesis, program: Program) -> bool:
    bound = as_bound(constraint)
    is_strict = isinstance(bound, Inequality) and bound.relation in (Relation.ABOVE, Relation.BELOW)
    return is_strict and all(is_affine(side, program.names) for side in terms_of(bound))


def _known_of(solution: Symbol, program: Program, claim: Claim) -> Iterator[Hypothesis]:
    """It is feasible, no feasible point beats it, and in an open set the gradient is 0 there."""
    (variable,) = program.variables
    yield from program.feasibility({variable: solution})
    is_open = all(_is_open(one, program) for one in program.constraints)
    if is_open and (smooth := smoothness(program)) is not None and met(smooth) is not None:
        slope = t.At(t.Derivative(program.objective, variable), variable, solution)
        plain = simplify(slope, Context()) if not program.context.randoms else None
        is_plain = plain is not None and shown(Equation(slope, plain), Context()) is not None
        yield Equation(plain if plain and is_plain else slope, t.Zero(variable.shape))
    least = program.value_at({variable: solution})
    for rival in t.free_symbols(*claim.sides) if isinstance(claim, Inequality) else ():
        if rival.shape == variable.shape and rival != solution and not rival.positions:
            point = {variable: rival}
            asked = (*program.domain_at(point), *program.feasibility(point))
            if all(shown(one, program.context) is not None for one in asked):
                yield program.no_better(program.value_at(point), least)
