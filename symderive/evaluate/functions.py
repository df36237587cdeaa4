"""Functions of each entry: exact where the result is rational, otherwise balls."""

from __future__ import annotations

from collections.abc import Callable
from math import factorial
from typing import NamedTuple

from flint import arb, fmpq

from symderive.evaluate.obstacles import MAX_BITS, Undefined
from symderive.evaluate.values import (
    Dual,
    Matrix,
    Real,
    Value,
    dimensions,
    entrywise,
    filled,
    hadamard,
    is_exact,
    minus,
    negated,
    plus,
    scaled,
    sign_of,
    standard,
    times,
)
from symderive.terms import OverBudget, Unsupported

_LARGEST_EXACT = 2**64
_LARGEST_FACTORIAL = 2000


def _in_balls(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    def evaluate(number: Real) -> Real:
        ball = function(arb(number))
        if not ball.is_finite():
            raise Undefined("a value is too large to compute")
        return ball.fmpq() if ball.is_integer() and abs(ball) < _LARGEST_EXACT else ball

    return evaluate


def _logarithm(number: Real) -> Real:
    if not number > 0:
        raise Undefined("the argument of a logarithm is not positive", "positive")
    return _in_balls(arb.log)(number)


def root(number: Real, degree: int = 2) -> Real:
    if number == 0:
        return number
    if not number > 0:
        raise Undefined("a root is taken of a negative number", "positive")
    if type(number) is fmpq and degree < MAX_BITS:
        exact = fmpq(number.p.root(degree), number.q.root(degree))
        if exact**degree == number:
            return exact
    return arb(number) ** arb(fmpq(1, degree))


def _reciprocal(number: Real) -> Real:
    if not (number > 0 or number < 0):
        raise Undefined("a denominator is 0", "invertible")
    return 1 / number


def _gamma(number: Real) -> Real:
    if type(number) is fmpq and number.q == 1 and number <= _LARGEST_FACTORIAL:
        if number <= 0:
            raise Undefined("a factorial is taken of a negative number", "positive")
        return fmpq(factorial(int(number) - 1))
    return _in_balls(arb.gamma)(number)


def _digamma(value: Value) -> Value:
    if type(value) is Dual:
        raise Unsupported("a second derivative of the gamma function cannot be evaluated")
    return entrywise(_in_balls(arb.digamma), value)


def _sigmoid(number: Real) -> Real:
    return 1 / (1 + _in_balls(arb.exp)(-number))


def _signs(value: Value) -> Matrix:
    """The slope of abs, which has none at 0."""
    signs = entrywise(sign_of, standard(value))
    if 0 in signs.entries():
        raise Undefined("a derivative is taken at a corner")
    return signs


def _ones(like: Value) -> Matrix:
    return filled(*dimensions(like))


class _Function(NamedTuple):
    """`slope` takes the argument and the result."""

    at: Callable[[Real], Real]
    slope: Callable[[Value, Value], Value]


_HALF = fmpq(1, 2)
_FUNCTIONS = {
    "exp": _Function(_in_balls(arb.exp), lambda x, y: y),
    "log": _Function(_logarithm, lambda x, y: apply("reciprocal", x)),
    "sqrt": _Function(root, lambda x, y: scaled(apply("reciprocal", y), _HALF)),
    "reciprocal": _Function(_reciprocal, lambda x, y: negated(hadamard(y, y))),
    "abs": _Function(abs, lambda x, y: _signs(x)),
    "sign": _Function(sign_of, lambda x, y: _signs(x) * 0),
    "relu": _Function(lambda x: (x + abs(x)) / 2, lambda x, y: (_signs(x) + _ones(x)) * _HALF),
    "sin": _Function(_in_balls(arb.sin), lambda x, y: apply("cos", x)),
    "cos": _Function(_in_balls(arb.cos), lambda x, y: negated(apply("sin", x))),
    "tan": _Function(_in_balls(arb.tan), lambda x, y: plus(_ones(x), hadamard(y, y))),
    "sinh": _Function(_in_balls(arb.sinh), lambda x, y: apply("cosh", x)),
    "cosh": _Function(_in_balls(arb.cosh), lambda x, y: apply("sinh", x)),
    "tanh": _Function(_in_balls(arb.tanh), lambda x, y: minus(_ones(x), hadamard(y, y))),
    "arctan": _Function(
        _in_balls(arb.atan), lambda x, y: apply("reciprocal", plus(_ones(x), hadamard(x, x)))
    ),
    "erf": _Function(
        _in_balls(arb.erf),
        lambda x, y: scaled(apply("exp", negated(hadamard(x, x))), 2 / arb.pi().sqrt()),
    ),
    "sigmoid": _Function(_sigmoid, lambda x, y: hadamard(y, apply("sigmoid", negated(x)))),
    "gamma": _Function(_gamma, lambda x, y: hadamard(y, _digamma(x))),
    "softplus": _Function(_in_balls(lambda x: x.exp().log1p()), lambda x, y: apply("sigmoid", x)),
}


def at_number(name: str) -> Callable[[Real], Real]:
    return _FUNCTIONS[name].at


def apply(name: str, value: Value) -> Value:
    function = _FUNCTIONS[name]
    if type(value) is not Dual:
        return entrywise(function.at, value)
    result = apply(name, value.real)
    return Dual(value.level, result, hadamard(function.slope(value.real, result), value.tangent))


def rational_of(value: Value) -> fmpq | None:
    """The number in a 1×1 value, if it is exact and does not vary."""
    return value[0, 0] if is_exact(value) else None


def repeated(multiply: Callable[[Value, Value], Value], base: Value, count: int) -> Value:
    """A positive power, by squaring."""
    plain = standard(base)
    bits = max(entry.height_bits() for entry in plain.entries()) if is_exact(plain) else 1
    if bits * count * (plain.nrows() * plain.ncols() if count > 2 else 1) > MAX_BITS:
        raise OverBudget(f"a power is over the limit of {MAX_BITS} bits for exact evaluation")
    result = base
    for digit in bin(count)[3:]:
        result = multiply(result, result)
        if digit == "1":
            result = multiply(result, base)
    return result


def entry_power(base: Value, exponent: Value) -> Value:
    """Each entry to one power. A fractional power needs a base that is not negative."""
    power = rational_of(exponent)
    if power is None:
        return apply("exp", times(exponent, apply("log", base)))
    if power == 0:
        return _ones(base)
    if power < 0:
        base = apply("reciprocal", base)
    if power.q == 1:
        return repeated(hadamard, base, abs(int(power.p)))
    if type(base) is Dual:
        return apply("exp", scaled(apply("log", base), abs(power)))
    roots = entrywise(lambda entry: root(entry, int(power.q)), base)
    return repeated(hadamard, roots, abs(int(power.p)))
