"""Worked solutions: derivatives, equations and minima, step by step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symderive import terms as t
from symderive.api.constraints import links_of, related
from symderive.api.derivation import (
    Derivation,
    as_equation,
    as_expression,
    derivation_of,
    reader_for,
)
from symderive.api.inputs import listed
from symderive.api.problems import split_sides
from symderive.derive import derivatives, minimizing, solving
from symderive.derive.lines import Worked
from symderive.derive.unknowns import Posed, by_symbols


def gradient(objective: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The gradient of a scalar, which has the shape of `wrt`: a scalar, a vector or a matrix."""

    def work(posed: Posed) -> Worked:
        derivatives.require_scalar(posed.function, "a gradient", "; jacobian takes a vector")
        return derivatives.derivative(posed.function, posed.unknowns[0], posed.context)

    return _derivative(work, objective, wrt, assume)


def jacobian(function: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The derivative of a vector by a vector, a row for each output; or of anything by a scalar."""

    def work(posed: Posed) -> Worked:
        if isinstance(part := posed.unknowns[0], t.Entry):
            return derivatives.partial(posed.function, part, posed.context)
        return derivatives.jacobian(posed.function, posed.symbols[0], posed.context)

    return _derivative(work, function, wrt, assume)


def hessian(objective: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The second derivative of a scalar by a vector or a scalar."""

    def work(posed: Posed) -> Worked:
        return derivatives.hessian(posed.function, posed.symbols[0], posed.context)

    return _derivative(work, objective, wrt, assume)


def derivative(function: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The gradient if the function is a scalar, and otherwise the Jacobian."""

    def work(posed: Posed) -> Worked:
        return derivatives.derivative(posed.function, posed.unknowns[0], posed.context)

    return _derivative(work, function, wrt, assume)


def solve(equations: Any, unknowns: Any, *, assume: Any = ()) -> Derivation:
    """Solve an equation, or a list of as many equations as unknowns."""
    equations = _equations(equations)
    reader = reader_for(assume, *equations)
    _, read, variables = reader.problem([], list(map(as_equation, equations)), listed(unknowns))
    # An equation that was given in an earlier derivation is given again here, as a line.
    standing = tuple(premise for premise in reader.context.premises if premise not in read)
    reader.context = reader.context.changed(premises=standing)

    def work(posed: Posed) -> Worked:
        return solving.solve(posed.equations, posed.symbols, posed.context)

    return derivation_of(by_symbols(work, Posed(None, read, variables, reader.context)), reader)


def minimize(
    objective: Any, unknowns: Any, *, subject_to: Any = (), assume: Any = (), name: str = ""
) -> Derivation:
    """Find the least point, and judge that no feasible point is lower.

    `subject_to` holds equations and inequalities. `name` is LaTeX for the solution, by default the
    unknown, starred.
    """
    return _optimum(minimizing.minimize, objective, unknowns, subject_to, assume, name)


def maximize(
    objective: Any, unknowns: Any, *, subject_to: Any = (), assume: Any = (), name: str = ""
) -> Derivation:
    """As `minimize`, for the greatest point."""
    return _optimum(minimizing.maximize, objective, unknowns, subject_to, assume, name)


def _optimum(
    solve: Callable[..., Worked], objective: Any, unknowns: Any, limits: Any, assume: Any, name: str
) -> Derivation:
    links = [link for item in _equations(limits) for link in links_of(item)]
    reader = reader_for(assume, objective)
    (term,), pairs, variables = reader.problem(
        [as_expression(objective)], [sides for sides, _ in links], listed(unknowns)
    )
    constraints = tuple(
        related(pair.left, relation, pair.right)
        for pair, (_, relation) in zip(pairs, links, strict=True)
    )

    def work(posed: Posed) -> Worked:
        return solve(posed.function, posed.symbols, posed.conditions, posed.context, name)

    posed = Posed(term, constraints, variables, reader.context)
    return derivation_of(by_symbols(work, posed), reader)


def _derivative(
    work: Callable[[Posed], Worked], function: Any, wrt: Any, assume: Any
) -> Derivation:
    reader = reader_for(assume, function)
    (term,), _, variables = reader.problem([as_expression(function)], [], [wrt])
    return derivation_of(by_symbols(work, Posed(term, (), variables, reader.context)), reader)


def _equations(items: Any) -> list[Any]:
    """A tuple of two expressions is one equation; a list always holds several."""
    is_pair = isinstance(items, tuple) and len(items) == 2
    if is_pair and not any(map(_is_equation, items)):
        return [items]
    return listed(items)


def _is_equation(item: Any) -> bool:
    if isinstance(item, str):
        return len(split_sides(item)) > 1 or any(link[1] != "=" for link in links_of(item))
    return isinstance(item, tuple | Derivation) or getattr(item, "is_Relational", False)
