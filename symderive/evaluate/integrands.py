"""The body of an integral as a function of its variable, which is called hundreds of times."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle

from flint import arb, fmpq

from symderive import terms
from symderive.evaluate import values
from symderive.evaluate.functions import at_number
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.quadrature import Function
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Real, Value
from symderive.terms import Symbol, Term, free_indices, free_names, subterms

# So many operations on numbers cost as much as one on matrices.
_OPERATIONS_A_STEP = 12


class _NotPlain(Exception):
    """A part needs a matrix or a derivative."""


class Integrand:
    def __init__(self, scope: Scope, variable: Symbol, body: Term) -> None:
        self.scope, self.variable, self.body = scope, variable, terms.unfold(body)
        self.member = scope.member(variable)
        moments = (p for p in subterms(self.body) if terms.Trait.MOMENT in p.operator.traits)
        if any(map(self._varies, moments)):
            raise terms.Unsupported("the variable of an integral stands in a moment")

    def _varies(self, term: Term) -> bool:
        return self.variable.name in free_names(term)

    def at(self, point: Value, term: Term | None = None) -> Value:
        return self.scope.binding({self.member: point}).value(term or self.body)

    def on_numbers(self) -> Function | None:
        """Returns the body as a function of plain numbers, if that is all it needs."""
        try:
            function = self._compiled(self.body)
        except _NotPlain:
            return None
        work = 3 + sum(map(self._varies, subterms(self.body)))
        spend, calls = self.scope.draws.budget.spend, cycle(range(_OPERATIONS_A_STEP))

        def charged(x: arb) -> Real:
            if not next(calls):
                spend(work)
            return function(x)

        return charged

    def _number(self, value: Value) -> Real:
        if values.level_of(value) or values.dimensions(value) != (1, 1):
            raise _NotPlain
        return value[0, 0]

    def _compiled(self, term: Term) -> Function:
        if not self._varies(term):
            constant = self._number(self.scope.value(term))
            return lambda x: constant
        if term == self.variable:
            return lambda x: x
        is_plain = all(part.shape.is_scalar for part in terms.children(term))
        if is_plain and isinstance(term, _PLAIN):
            return _operation(term, *map(self._compiled, terms.children(term)))
        if self._holds_derivative(term) or not term.shape.is_scalar:
            raise _NotPlain
        return lambda x: self.at(values.scalar(x), term)[0, 0]

    def _holds_derivative(self, term: Term) -> bool:
        bound = self.scope.bound.items()
        return any(values.level_of(v) and name in free_names(term) for (name, _), v in bound)

    def landmarks(self) -> Iterator[Real]:
        """Yields the root of each linear part, where the body may have a corner, pole or peak."""
        known = free_names(self.body)
        for part in subterms(self.body):
            inner = _turning(part)
            if inner is None or not (self._varies(inner) and free_names(inner) <= known):
                continue
            if not inner.shape.is_scalar or terms.holds(inner, terms.Integral, terms.Call):
                continue
            for scope in self.scope.everywhere(free_indices(inner) - self.scope.indices.keys()):
                with suppress(Undefined):
                    points = ({self.member: values.scalar(fmpq(k))} for k in (0, 1, 7))
                    zero, one, seven = (
                        values.standard(scope.binding(x).value(inner))[0, 0] for x in points
                    )
                    slope, bend = one - zero, seven - 7 * one + 6 * zero
                    if (slope > 0 or slope < 0) and not (bend > 0 or bend < 0):
                        yield -zero / slope


def _turning(term: Term) -> Term | None:
    match term:
        case terms.Apply("abs" | "sign" | "relu" | "sqrt" | "log", inner) | terms.Cases(inner):
            return inner
        case terms.Power(inner) | terms.Quotient(_, inner) | terms.Norm(inner):
            return inner
        case terms.GaussianDensity(point, mean):
            return terms.subtract(point, mean)
    return None


_PLAIN = (terms.Add, terms.Negate, terms.Product, terms.Quotient, terms.Power, terms.Apply)


def _operation(term: Term, first: Function, *others: Function) -> Function:
    match term:
        case terms.Negate():
            return lambda x: -first(x)
        case terms.Apply(name):
            function = at_number(name)
            return lambda x: function(first(x))
        case terms.Add():
            return lambda x: sum([other(x) for other in others], first(x))
    (second,) = others
    combine: Callable[[Real, Real], Real] = {
        terms.Product: lambda a, b: a * b,
        terms.Quotient: lambda a, b: a * at_number("reciprocal")(b),
    }.get(type(term), _raised)
    return lambda x: combine(first(x), second(x))


def _raised(base: Real, exponent: Real) -> Real:
    result = arb(base) ** exponent
    if not result.is_finite():
        raise Undefined("the base of a real power is not positive", "positive")
    return result
