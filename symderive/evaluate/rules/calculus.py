"""Derivatives by dual numbers, and the values of the author's functions."""

from __future__ import annotations

from flint import arb_mat

from symderive.evaluate import values
from symderive.evaluate.curved import curved_value
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Dual, Real, Value, dimensions, hadamard, plus, times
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
    """Drawn weights on positive features: 1, smooth bumps over affine forms, and their squares.

    The weights are looked up like a symbol, so a premise about the function can be solved for them.
    """
    draws, columns = scope.draws, [values.flattened(argument) for argument in arguments]
    lengths = [dimensions(column)[0] for column in columns]
    length = 1 + sum(lengths)
    count = 2 + _BUMPS + length
    forms = draws.fixed(term.name, count, 1)
    for place, (column, rows) in enumerate(zip(columns, lengths, strict=True)):
        forms = plus(forms, times(draws.fixed(f"{term.name} {place}", count, rows), column))
    rows, width = scope.dimensions(term.returns)
    weights = scope.look_up((term.name, (length, rows, width)), Shape.of(rows * width, count))
    value = times(weights, _features(forms, 0))
    value = value if width == 1 else values.reshaped(value, rows, width)
    draws.budget.spend(4 + length)
    if draws.is_simple and all(map(values.is_exact, (*arguments, value))):
        scope.calls[term.name, tuple(map(_text, arguments))] = value
    return values.linear(_manageable, value)


def _features(forms: Value, order: int) -> Value:
    """That derivative of each feature, by its own form."""
    if type(forms) is Dual:
        slopes = _features(forms.real, order + 1)
        return Dual(forms.level, _features(forms.real, order), hadamard(slopes, forms.tangent))
    entries = forms.entries()
    bumps, rest = entries[1 : 1 + _BUMPS], entries[1 + _BUMPS :]
    squares = [x * x if order == 0 else 2 * x if order == 1 else 2 * (order == 2) for x in rest]
    found = [int(order == 0), *(_bump(x, order) for x in bumps), *squares]
    return values.matrix(len(found), 1, found)


def _bump(x: Real, order: int) -> Real:
    """That derivative of 1/(1 + x²), by Leibniz's rule for its product with 1 + x²."""
    height = 1 / (1 + x * x)
    before, now = 0, height
    for k in range(1, order + 1):
        before, now = now, -k * height * (2 * x * now + (k - 1) * before)
    return now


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
