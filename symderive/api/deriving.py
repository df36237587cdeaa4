"""Worked solutions: derivatives, equations and minima, step by step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symderive import terms as t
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
    """Find where the gradient vanishes, and say whether that is the minimum.

    `subject_to` holds equations. `name` is LaTeX for the solution, by default the unknown, starred.
    """
    reader = reader_for(assume, objective)
    (term,), constraints, variables = reader.problem(
        [as_expression(objective)], _equations(subject_to), listed(unknowns)
    )

    def work(posed: Posed) -> Worked:
        function, symbols, context = posed.function, posed.symbols, posed.context
        return minimizing.minimize(function, symbols, posed.equations, context, name)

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
        return len(split_sides(item)) > 1
    return isinstance(item, tuple | Derivation) or getattr(item, "is_Equality", False)
