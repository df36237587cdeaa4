"""Worked solutions: derivatives, equations and minima, step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
from symderive.errors import SymderiveError
from symderive.latex.print.printer import latex
from symderive.terms import Context, Symbol, Term


def gradient(objective: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The gradient of a scalar, which has the shape of `wrt`: a scalar, a vector or a matrix."""
    return _derivative(derivatives.gradient, objective, wrt, assume)


def jacobian(function: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The derivative of a vector by a vector, a row for each output; or of anything by a scalar."""
    return _derivative(derivatives.jacobian, function, wrt, assume)


def hessian(objective: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The second derivative of a scalar by a vector or a scalar."""
    return _derivative(derivatives.hessian, objective, wrt, assume)


def derivative(function: Any, wrt: Any, *, assume: Any = ()) -> Derivation:
    """The gradient if the function is a scalar, and otherwise the Jacobian."""

    def work(term: Term, variable: Symbol, context: Context) -> Worked:
        chosen = derivatives.gradient if term.shape.is_scalar else derivatives.jacobian
        return chosen(term, variable, context)

    return _derivative(work, function, wrt, assume)


def solve(equations: Any, unknowns: Any, *, assume: Any = ()) -> Derivation:
    """Solve an equation, or a list of as many equations as unknowns."""
    equations = _equations(equations)
    reader = reader_for(assume, *equations)
    _, read, variables = reader.problem([], list(map(as_equation, equations)), listed(unknowns))
    symbols = _present(variables, [side for e in read for side in e.values], reader.context)
    # An equation that was given in an earlier derivation is given again here, as a line.
    standing = tuple(premise for premise in reader.context.premises if premise not in read)
    reader.context = reader.context.changed(premises=standing)
    return derivation_of(solving.solve(read, symbols, reader.context), reader)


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
    sides = [side for constraint in constraints for side in constraint.values]
    symbols = _present(variables, [term, *sides], reader.context)
    worked = minimizing.minimize(term, symbols, constraints, reader.context, name)
    return derivation_of(worked, reader)


def _derivative(
    work: Callable[[Term, Symbol, Context], Worked], function: Any, wrt: Any, assume: Any
) -> Derivation:
    reader = reader_for(assume, function)
    (term,), _, (variable,) = reader.problem([as_expression(function)], [], [wrt])
    if isinstance(variable, t.Entry) and work is not derivatives.hessian:
        _present([variable.operand], [term], reader.context)
        return derivation_of(derivatives.partial(term, variable, reader.context), reader)
    (symbol,) = _present([variable], [term], reader.context)
    return derivation_of(work(term, symbol, reader.context), reader)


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


def _present(variables: Sequence[Term], terms: Sequence[Term], context: Context) -> list[Symbol]:
    """The variables, each of which must be a whole symbol that occurs in the terms."""
    found = t.free_symbols(*terms, *(t.unfold(term, context.definitions) for term in terms))
    symbols = []
    for variable in variables:
        if not isinstance(variable, Symbol) or variable.positions:
            raise SymderiveError(f"the variable must be one whole symbol, not {latex(variable)}")
        if variable.name not in (symbol.name for symbol in found):
            names = ", ".join(map(latex, found)) or "none"
            raise SymderiveError(
                f"{variable.name} does not occur in the formula, whose symbols are {names}"
            )
        symbols.append(variable)
    return symbols
