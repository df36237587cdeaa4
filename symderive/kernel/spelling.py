"""Operators that are shorthand for others."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from symderive import terms as t
from symderive.kernel.networks import certainly_positive
from symderive.terms import Term, add, number, subtract

_MOST_STEPS = 24
_HALF = number(Fraction(1, 2))


def _exp(term: Term) -> Term:
    return t.Apply("exp", term)


# Each function at u, given u and a matrix of ones.
_FUNCTIONS: dict[str, Callable[[Term, Term], Term]] = {
    "sigmoid": lambda u, one: t.Quotient(_exp(u), add(one, _exp(u))),
    "softplus": lambda u, one: t.Apply("log", add(one, _exp(u))),
    "relu": lambda u, one: t.Product(_HALF, add(u, t.Apply("abs", u))),
    "sinh": lambda u, one: t.Product(_HALF, subtract(_exp(u), _exp(t.Negate(u)))),
    "cosh": lambda u, one: t.Product(_HALF, add(_exp(u), _exp(t.Negate(u)))),
    "tanh": lambda u, one: t.Quotient(t.Apply("sinh", u), t.Apply("cosh", u)),
    "tan": lambda u, one: t.Quotient(t.Apply("sin", u), t.Apply("cos", u)),
}


def _total(term: Term) -> Term:
    return t.Inner(t.Ones(term.shape), term)


def spelled_out(term: Term) -> Term | None:
    match term:
        case t.Apply(function, inside) if function in _FUNCTIONS:
            return _FUNCTIONS[function](inside, t.Ones(term.shape))
        case t.Unrolled(index, body, variable, start, t.Size() as count):
            steps = sum(times for letters, times in count.monomials if not letters)
            if not count.monomials:
                return start
            if 0 < steps <= _MOST_STEPS and certainly_positive(count):
                before = term.changed(count=count.minus(1))
                return t.bind(t.move_indices(body, {index: count}), [variable], [before])
        case t.Softmax(inside):
            return t.Quotient(_exp(inside), _total(_exp(inside)))
        case t.LogSumExp(inside):
            return t.Apply("log", _total(_exp(inside)))
        case t.Norm(inside, "1") if inside.shape.is_vector:
            return _total(t.Apply("abs", inside))
        case t.LargestSingularValue(inside):
            return t.Norm(inside)
        case t.Covariance(left, right):
            first, second = (subtract(side, t.Expectation(side)) for side in (left, right))
            return t.Expectation(t.Product(first, t.Transpose(second)))
        case t.GaussianDensity(point, mean, spread):
            offset = subtract(point, mean)
            dimension = t.SizeValue(point.shape.rows)
            exponent = add(
                t.Product(dimension, t.Apply("log", t.Product(number(2), t.Pi()))),
                t.Inner(offset, t.Product(t.Inverse(spread), offset)),
            )
            height = t.Apply("sqrt", t.Determinant(spread))
            return t.Quotient(_exp(t.Negate(t.Product(_HALF, exponent))), height)
    return None
