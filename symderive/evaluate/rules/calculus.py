"""Derivatives by dual numbers, and the values of the author's functions."""

from __future__ import annotations

from flint import arb_mat

from symderive.evaluate import values
from symderive.evaluate.curved import curved_value
from symderive.evaluate.functions import apply
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Dual, Value, dimensions, hadamard, plus, times
from symderive.terms import (
    At,
    Call,
    Derivative,
    Differential,
    Shape,
    Symbol,
    free_indices,
    varied_symbol,
)

_BUMPS = 3


def _derivative(scope: Scope, term: Derivative) -> Value:
    symbol = varied_symbol(term.variable)
    member, start = scope.member(symbol), scope.value(symbol)
    rows, columns = dimensions(start)
    # Numbering the symbol's entries shows which of them the variable picks, and in what order.
    numbered = values.matrix(rows, columns, list(range(rows * columns)))
    picked = scope.binding({member: numbered}).value(term.variable)
    slopes = []
    for number in scope.draws.budget.each(picked.entries()):
        level = values.new_level()
        moved = Dual(level, start, values.unit(rows, columns, *divmod(int(number), columns)))
        slopes.append(values.split(scope.binding({member: moved}).value(term.body), level)[1])
    if term.body.shape.is_scalar:
        result = values.reshaped(values.stacked_down(slopes), *dimensions(picked))
    elif term.variable.shape.is_scalar:
        result = slopes[0]
    else:
        result = values.stacked_across([values.flattened(slope) for slope in slopes])
    return values.transposed(result) if term.transposed else result


def direction_of(variable: Symbol) -> Symbol:
    return variable.changed(name=rf"\mathrm{{d}}{variable.name}")


def _differential(scope: Scope, term: Differential) -> Value:
    """A family varies as a whole."""
    level = values.new_level()
    moved = {
        inner.member(variable): Dual(
            level, inner.value(variable), inner.value(direction_of(variable))
        )
        for variable in term.variables
        for inner in scope.everywhere(free_indices(variable))
    }
    return values.split(scope.binding(moved).value(term.operand), level)[1]


def _at(scope: Scope, term: At) -> Value:
    return scope.binding({scope.member(term.variable): scope.value(term.value)}).value(term.body)


def _call(scope: Scope, term: Call) -> Value:
    arguments = [scope.value(argument) for argument in term.arguments]
    stated = scope.draws.problem.curvatures.get(term.name)
    if term.body is None and stated:
        point = values.stacked_down([values.flattened(argument) for argument in arguments])
        value = curved_value(scope, term, point, stated)
        if all(map(values.is_exact, (point, value))):
            scope.calls[term.name, tuple(map(_text, arguments))] = value
        return value
    if term.body is None:
        return _generic_function(scope, term, arguments)
    members = map(scope.member, term.parameters)
    return scope.binding(dict(zip(members, arguments, strict=True))).value(term.body)


def _generic_function(scope: Scope, term: Call, arguments: list[Value]) -> Value:
    """Drawn weights on positive features: squares of affine forms, and smooth bumps over them.

    The weights are looked up like a symbol, so a premise about the function can be solved for them.
    """
    inputs = values.stacked_down([values.scalar(1), *map(values.flattened, arguments)])
    length, _ = dimensions(inputs)
    forms = times(scope.draws.fixed(term.name, length + 1, length), inputs)
    squares = hadamard(forms, forms)
    widths = values.submatrix(squares, range(_BUMPS), [0])
    bumps = apply("reciprocal", plus(values.filled(_BUMPS, 1), widths))
    features = values.stacked_down([values.scalar(1), squares, bumps])
    rows, columns = scope.dimensions(term.returns)
    shape = Shape.of(rows * columns, dimensions(features)[0])
    weights = scope.look_up((term.name, (length, rows, columns)), shape)
    value = values.reshaped(times(weights, features), rows, columns)
    scope.draws.budget.spend(8 + length)
    if scope.draws.is_simple and all(map(values.is_exact, (*arguments, value))):
        scope.calls[term.name, tuple(map(_text, arguments))] = value
    return values.linear(_manageable, value)


def _manageable(plain: values.Matrix) -> values.Matrix:
    """Each call of a call multiplies the digits, so long fractions give way to balls."""
    long = values.is_exact(plain) and plain[0, 0].height_bits() > values.PRECISION
    return arb_mat(plain) if long else plain


def _text(argument: Value) -> str:
    entries = ", ".join(map(str, argument.entries()))
    return entries if dimensions(argument) == (1, 1) else f"({entries})"


RULES: Rules = {
    Derivative: _derivative,
    Differential: _differential,
    At: _at,
    Call: _call,
}
