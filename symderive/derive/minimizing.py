"""The stationary point of an objective, and whether it is the minimum."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import FACTORING, SIMPLIFYING, listed
from symderive.derive.conditions import with_conditions
from symderive.derive.curvature import write_curvature
from symderive.derive.dependence import degree, mentions
from symderive.derive.derivatives import (
    derivative_chains,
    require_scalar,
    write_chains,
)
from symderive.derive.expanding import expanded
from symderive.derive.lines import Worked
from symderive.derive.solving import write_solution
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.terms import Context, Equation, Symbol, Term

GRADIENT_ROWS = 5
_MULTIPLIERS = (r"\lambda", r"\nu", r"\mu", r"\eta", r"\xi")
_MATRIX_MULTIPLIERS = (r"\Lambda", r"\Gamma", r"\Xi")


def minimize(
    objective: Term,
    unknowns: Sequence[Symbol],
    constraints: Sequence[Equation],
    context: Context,
    name: str = "",
) -> Worked:
    """`name` is what the solution is called, if there is one unknown."""
    require_scalar(objective, "a minimum")
    writer = Writer(context)
    lagrangian, multipliers = _lagrangian(objective, unknowns, constraints, context)
    if multipliers:
        role = " as multipliers." if multipliers[1:] else " as multiplier."
        writer.say("Differentiate the Lagrangian, with ", *listed(multipliers), role)
    gradients = [_write_gradient(writer, lagrangian, unknown) for unknown in unknowns]
    tidy = Algebra().tidy
    equations = [Equation(gradient, tidy(t.Zero(gradient.shape))) for gradient in gradients]
    for equation in equations:
        writer.premise(equation, ("at a stationary point",))
    for constraint in constraints:
        writer.premise(constraint, ("the constraint",))
    everything = [*unknowns, *multipliers]
    values = write_solution(writer, [*equations, *constraints], everything, unknowns)
    if values and len(unknowns) == 1:
        _name_solution(writer, unknowns[0], name)
    provided = write_curvature(writer, objective, unknowns, constraints, gradients)
    return with_conditions(writer.worked(values), provided).changed(
        task="minimize",
        objective=objective,
        unknowns=tuple(unknowns),
        constraints=tuple(constraints),
    )


def _write_gradient(writer: Writer, objective: Term, unknown: Symbol) -> Term:
    chains = derivative_chains(objective, unknown, writer.context)
    rows = chains[-1].rows
    # Solving would only multiply a common factor out again.
    if rows[-1].reason == FACTORING:
        rows.pop()
    elif rows[-1].reason == SIMPLIFYING and degree(rows[-1].term, unknown) == 1:
        algebra = Algebra(writer.context.facts)
        apart = expanded(algebra, rows.pop().term, lambda part: mentions(part, unknown))
        chains[-1].add(apart, "multiply out")
    return write_chains(writer, chains, GRADIENT_ROWS)


def _lagrangian(
    objective: Term, unknowns: Sequence[Symbol], constraints: Sequence[Equation], context: Context
) -> tuple[Term, list[Symbol]]:
    sides = [side for constraint in constraints for side in constraint.values]
    others = [fact.term for fact in context.facts] + [d.symbol for d in context.definitions]
    taken = {symbol.name for symbol in t.free_symbols(objective, *sides, *others)}
    parts = list(objective.terms) if isinstance(objective, t.Add) else [objective]
    multipliers, tidy = [], Algebra(collects=False).tidy
    for number, constraint in enumerate(constraints, 1):
        gap = tidy(t.subtract(*constraint.values))
        if t.free_indices(gap):
            raise SymderiveError("a constraint for each value of an index needs its matrix form")
        names = _MULTIPLIERS if gap.shape.is_vector else _MATRIX_MULTIPLIERS
        name = next((name for name in names if name not in taken), rf"\kappa_{{{number}}}")
        taken.add(name)
        multipliers.append(Symbol(name, gap.shape))
        # Against the objective's sign, a quadratic constraint's multiplier is an eigenvalue.
        is_opposed = degree(gap, *unknowns) > 1 and not isinstance(tidy(parts[0]), t.Negate)
        penalty = t.Inner(multipliers[-1], gap)
        parts.append(tidy(t.Negate(penalty) if is_opposed else penalty))
    return t.add(*parts), multipliers


def _name_solution(writer: Writer, unknown: Symbol, name: str) -> None:
    last = writer.lines[-1]
    if last.claim.left == unknown and (name or "^" not in unknown.name):
        solution = unknown.changed(name=name or unknown.name + "^{*}")
        writer.lines[-1] = last.changed(shown=Equation(solution, last.claim.right))
