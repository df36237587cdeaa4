"""A problem, its Lagrangian, and the conditions that hold at a solution."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import FACTORING, SIMPLIFYING, listed
from symderive.derive.dependence import degree, mentions
from symderive.derive.derivatives import derivative_chains, write_chains
from symderive.derive.expanding import expanded
from symderive.derive.solving import write_solution
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.kernel.optimality.programs import (
    Program,
    names_in,
    opened,
    program_of,
    without_definitions,
)
from symderive.search.multipliers import level_of
from symderive.terms import Claim, Context, Equation, Fact, Inequality, Property, Symbol, Term
from symderive.terms.optima import as_constraint

GRADIENT_ROWS = 5
_MULTIPLIERS = (r"\lambda", r"\nu", r"\mu", r"\eta", r"\xi")
_BOUND_MULTIPLIERS = (r"\alpha", r"\beta", r"\gamma", r"\mu", r"\eta")
_MATRIX_MULTIPLIERS = (r"\Lambda", r"\Gamma", r"\Xi")


class Task(NamedTuple):
    """`sense` is 1 to minimise, and -1 to maximise."""

    sense: int
    objective: Term
    unknowns: tuple[Symbol, ...]
    constraints: tuple[Claim, ...]
    context: Context
    name: str = ""

    @property
    def noun(self) -> str:
        return "minimum" if self.sense > 0 else "maximum"

    @property
    def closed(self) -> list[Claim]:
        """A strict bound never binds."""
        return [one for one in self.constraints if not one.relation.is_strict]

    @property
    def bounds(self) -> list[Inequality]:
        return [one for one in self.closed if isinstance(one, Inequality)]

    def value(self) -> Term:
        kind: t.OptimumKind = "min" if self.sense > 0 else "max"
        return t.optimum(kind, self.unknowns, self.objective, self._confining)

    def point(self) -> Term:
        kind: t.OptimumKind = "argmin" if self.sense > 0 else "argmax"
        return t.optimum(kind, self.unknowns, self.objective, self._confining)

    @property
    def _confining(self) -> list[Term]:
        return list(map(as_constraint, self.constraints))

    def program(self, context: Context) -> Program:
        """Returns the problem as the judge has it, whose variables may have other names."""
        value = opened(self.value(), context)
        assert isinstance(value, t.Optimum)
        return program_of(value, without_definitions(context))

    def equations(self) -> list[Equation]:
        """Returns the equality constraints, with the one that a unit norm stands for."""
        units = [x for x in self.unknowns if Fact(x, Property.UNIT_NORM) in self.context.facts]
        stated = [one for one in self.constraints if isinstance(one, Equation)]
        return [*stated, *(Equation(t.Inner(unit, unit), t.number(1)) for unit in units)]


class Penalty(NamedTuple):
    """A constraint's share of the Lagrangian: `multiplier` times `gap`, summed over any index."""

    constraint: Claim
    multiplier: Symbol
    gap: Term
    term: Term


def _gap_of(constraint: Claim, task: Task) -> Term:
    """Returns what is 0 where the constraint binds. A bound's is not positive where it holds."""
    if isinstance(constraint, Inequality) and constraint.relation.descends:
        constraint = Inequality(constraint.right, constraint.left, constraint.relation.reversed)
    squared = level_of(constraint, task.unknowns[0])
    return Algebra(collects=False).tidy(squared or t.subtract(*constraint.sides))


def penalties(task: Task) -> list[Penalty]:
    sides = [side for constraint in task.constraints for side in constraint.sides]
    taken = {name.partition("_")[0] for name in names_in(task.context, task.objective, *sides)}
    tidy, found = Algebra(collects=False).tidy, []
    first = task.objective.terms[0] if isinstance(task.objective, t.Add) else task.objective
    constraints: list[Claim] = [*task.equations(), *task.bounds]
    for number, constraint in enumerate(constraints, 1):
        gap, is_bound = _gap_of(constraint, task), isinstance(constraint, Inequality)
        indices = tuple(sorted(t.free_indices(gap)))
        if indices and not is_bound:
            raise SymderiveError("an equation for each value of an index needs its matrix form")
        names: Sequence[str] = _BOUND_MULTIPLIERS if is_bound else _MULTIPLIERS
        names = names if gap.shape.is_vector else _MATRIX_MULTIPLIERS
        name = next((name for name in names if name not in taken), rf"\kappa^{{({number})}}")
        taken.add(name)
        places = ",".join(f"#{place}" for place in range(1, len(indices) + 1))
        multiplier = Symbol(f"{name}_{{{places}}}" if indices else name, gap.shape, indices)
        term: Term = t.Inner(multiplier, gap)
        for index in indices:
            term = t.SumOver(index, term)
        # Against the objective's sign, a quadratic equation's multiplier is an eigenvalue.
        is_eigenvalue = degree(gap, *task.unknowns) > 1 and not isinstance(tidy(first), t.Negate)
        is_opposed = task.sense < 0 if is_bound else is_eigenvalue
        found.append(
            Penalty(constraint, multiplier, gap, tidy(t.Negate(term) if is_opposed else term))
        )
    return found


def lagrangian_of(task: Task, added: Sequence[Penalty]) -> Term:
    parts = task.objective.terms if isinstance(task.objective, t.Add) else (task.objective,)
    return t.add(*parts, *(penalty.term for penalty in added))


def sign_of(penalty: Penalty) -> Fact:
    is_ordered = penalty.constraint.relation.is_semidefinite
    kind = Property.POSITIVE_SEMIDEFINITE if is_ordered else Property.NONNEGATIVE
    return Fact(penalty.multiplier, kind)


def write_conditions(writer: Writer, task: Task, added: Sequence[Penalty]) -> list[Equation]:
    """Write the Lagrangian's gradients, and return the equations that set them to zero."""
    if added:
        role = " as multipliers" if added[1:] else " as multiplier"
        signs = [sign_of(one) for one in added if isinstance(one.constraint, Inequality)]
        signed = (", where ", *listed(signs)) if signs else ()
        multipliers = listed(one.multiplier for one in added)
        writer.say("Differentiate the Lagrangian, with ", *multipliers, role, *signed, ".")
    lagrangian, tidy = lagrangian_of(task, added), Algebra().tidy
    gradients = [_write_gradient(writer, lagrangian, unknown) for unknown in task.unknowns]
    equations = [Equation(gradient, tidy(t.Zero(gradient.shape))) for gradient in gradients]
    for equation in equations:
        writer.premise(equation, ("at a stationary point",))
    return equations


def write_stationary_point(writer: Writer, task: Task) -> tuple[list[Term], list[Term]]:
    """Returns the point at which no bound binds, if it has a closed form, and the gradients."""
    added = [one for one in penalties(task) if isinstance(one.constraint, Equation)]
    if task.bounds:
        writer.say("Suppose that no bound binds.")
    equations, constraints = write_conditions(writer, task, added), task.equations()
    for constraint in constraints:
        writer.premise(constraint, ("the constraint",))
    everything = [*task.unknowns, *(one.multiplier for one in added)]
    values = write_solution(writer, [*equations, *constraints], everything, task.unknowns)
    return values, [equation.left for equation in equations]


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
