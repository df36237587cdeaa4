"""How a scalar behaves as its variable h falls to 0: a scale, and a few terms of a power series."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import zip_longest
from math import factorial
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.analysis.folding import (
    UNIT,
    ZERO,
    applied,
    factors,
    minus,
    natural,
    over,
    plus,
    power,
    times,
)
from symderive.kernel.analysis.variables import Variable
from symderive.terms import Property, Term, Unsupported, rational

_ENTIRE = ("exp", "sin", "cos", "arctan", "erf")
_UNKNOWN = "the kernel has no law for this limit"


class Scale(NamedTuple):
    """h^`power` log(1/h)^`logs` exp(`rates`[0]/h + `rates`[1]/h² + …)."""

    power: Term = ZERO
    logs: Term = ZERO
    rates: tuple[Term, ...] = ()

    def times(self, other: Scale) -> Scale:
        rates = [plus(*pair) for pair in zip_longest(self.rates, other.rates, fillvalue=ZERO)]
        while rates and rates[-1] == ZERO:
            rates.pop()
        return Scale(plus(self.power, other.power), plus(self.logs, other.logs), tuple(rates))

    def raised(self, by: Term) -> Scale:
        rates = tuple(times(by, rate) for rate in self.rates)
        return Scale(times(by, self.power), times(by, self.logs), rates)

    @property
    def whole_power(self) -> int | None:
        """The k of a scale that is just h^k."""
        value = None if self.rates or self.logs != ZERO else rational(self.power)
        return int(value) if value is not None and value.denominator == 1 else None


class Expansion(NamedTuple):
    """The scale times c₀ + … + cₙhⁿ + o(hⁿ); with no coefficients, times something bounded."""

    coefficients: tuple[Term, ...]
    scale: Scale = Scale()


class Expanding:
    """Terms must be plain. A constant is expanded to `length` coefficients."""

    def __init__(self, h: Variable, length: int) -> None:
        self.h, self.length = h, length
        self.done: dict[Term, Expansion] = {}

    def of(self, term: Term) -> Expansion:
        if term not in self.done:
            coefficients, scale = self._expanded(term)
            while len(coefficients) > 1 and self.h.vanishes(coefficients[0]):
                coefficients, scale = coefficients[1:], scale.times(Scale(UNIT))
            self.done[term] = Expansion(coefficients, scale)
        return self.done[term]

    def growth(self, scale: Scale) -> Term:
        """Returns a number that is positive if the scale grows, negative if it falls, or 0."""
        orders = (*reversed(scale.rates), times(-1, scale.power), scale.logs)
        return next((one for one in orders if not self.h.vanishes(one)), ZERO)

    def _constant(self, value: Term) -> Expansion:
        return Expansion((value, *[ZERO] * (self.length - 1)))

    def _expanded(self, term: Term) -> Expansion:
        h = self.h
        if not h.is_in(term):
            return self._constant(term)
        scale, rest = factors(term)
        if rest != [term]:
            return reduce(self._product, map(self.of, rest), self._constant(times(scale)))
        match term:
            case t.Symbol():
                return self._constant(UNIT)._replace(scale=Scale(UNIT))
            case t.Add(parts):
                return reduce(self._sum, map(self.of, parts))
            case t.Power(base, exponent) if h.is_in(exponent):
                return self.of(applied("exp", times(exponent, applied("log", base))))
            case t.Power(base, exponent):
                return self._power(self.of(base), exponent)
            case t.Apply("log", inside):
                return self._logarithm(self.of(inside))
            case t.Apply("abs", inside):
                first = self._leading(self.of(inside), Property.NONZERO)
                return self.of(times(over(applied("abs", first), first), inside))
            case t.Apply(function, inside) if function in _ENTIRE:
                return self._entire(function, inside)
            case t.Call(arguments=arguments) if len(moving := {*filter(h.is_in, arguments)}) == 1:
                inside = moving.pop()
                return self._composed(partial(t.rename, term, inside), self.of(h.plain(inside)))
        raise Unsupported(_UNKNOWN)

    def _convolved(self, left: Sequence[Term], right: Sequence[Term]) -> tuple[Term, ...]:
        count = min(len(left), len(right))
        self.h.atoms.spend(count * count)
        return tuple(plus(*map(times, left[: k + 1], right[k::-1])) for k in range(count))

    def _product(self, left: Expansion, right: Expansion) -> Expansion:
        coefficients = self._convolved(left.coefficients, right.coefficients)
        return Expansion(coefficients, left.scale.times(right.scale))

    def _sum(self, left: Expansion, right: Expansion) -> Expansion:
        ratio = right.scale.times(left.scale.raised(times(-1)))
        if (gap := ratio.whole_power) is None:
            if not (sign := self.h.sign(self.growth(ratio))):
                raise Unsupported(_UNKNOWN)
            larger = right if sign > 0 else left
            return larger._replace(coefficients=larger.coefficients[:1])
        if gap < 0:
            return self._sum(right, left)
        shifted = (*[ZERO] * min(gap, len(left.coefficients)), *right.coefficients)
        return left._replace(coefficients=tuple(map(plus, left.coefficients, shifted)))

    def _leading(self, inner: Expansion, needed: Property) -> Term:
        if not inner.coefficients or self.h.vanishes(inner.coefficients[0]):
            raise Unsupported(_UNKNOWN)
        self.h.low.require(inner.coefficients[0], needed)
        return inner.coefficients[0]

    def _from_one(self, inner: Expansion) -> Expansion:
        first, *rest = inner.coefficients
        return Expansion((UNIT, *(over(one, first) for one in rest)))

    def _power(self, inner: Expansion, exponent: Term) -> Expansion:
        if (count := natural(exponent)) and count <= self.length:
            return reduce(self._product, [inner] * count)
        is_whole = count or natural(times(-1, exponent))
        first = self._leading(inner, Property.NONZERO if is_whole else Property.POSITIVE)
        near = self._composed(lambda z: power(z, exponent), self._from_one(inner))
        whole = self._constant(power(first, exponent))._replace(scale=inner.scale.raised(exponent))
        return self._product(whole, near)

    def _logarithm(self, inner: Expansion) -> Expansion:
        first, scale = self._leading(inner, Property.POSITIVE), inner.scale
        total = self._composed(partial(applied, "log"), self._from_one(inner))
        total = self._sum(total, self._constant(applied("log", first)))
        if scale.logs != ZERO:
            raise Unsupported(_UNKNOWN)
        parts = [(times(-1, scale.power), Scale(logs=UNIT))]
        parts += [(rate, Scale(times(-k - 1))) for k, rate in enumerate(scale.rates)]
        for value, own in parts:
            if not self.h.vanishes(value):
                total = self._sum(total, self._constant(value)._replace(scale=own))
        return total

    def _entire(self, function: t.Elementwise, inside: Term) -> Expansion:
        inner = self.of(inside)
        if self.h.sign(self.growth(inner.scale)) <= 0:
            return self._composed(partial(applied, function), inner)
        if function in ("sin", "cos"):
            return Expansion(())
        if function == "exp":
            depth = -(inner.scale.whole_power or 0)
            if not 0 < depth < len(inner.coefficients):
                raise Unsupported(_UNKNOWN)
            rest = self._composed(partial(applied, "exp"), Expansion(inner.coefficients[depth:]))
            return rest._replace(scale=Scale(rates=inner.coefficients[depth - 1 :: -1]))
        first = self._leading(inner, Property.NONZERO)
        sign = over(applied("abs", first), first)
        if function == "erf":
            return Expansion((sign,))
        right_angle = times(Fraction(1, 2), t.Pi(), sign)
        return self.of(minus(right_angle, applied("arctan", power(inside, -1))))

    def _composed(self, function: Callable[[Term], Term], inner: Expansion) -> Expansion:
        """Taylor's series of a function that is smooth at the limit of its argument."""
        z, depth = Variable(self.h.low), inner.scale.whole_power
        derivative = z.plain(function(z.symbol))
        if depth is None or depth < 0 or not (depth or inner.coefficients):
            if self.h.sign(self.growth(inner.scale)) >= 0:
                raise Unsupported(_UNKNOWN)
            if not z.vanishes(value := z.at(derivative, 0)):
                return Expansion((value,))
            return self._product(Expansion((z.at(z.slope(derivative), 0),)), inner)
        start, *rest = (*[ZERO] * min(depth, self.length), *inner.coefficients)[: self.length]
        total: list[Term] = [ZERO] * (len(rest) + 1)
        raised: Sequence[Term] = (UNIT, *total[1:])
        for k in range(len(total)):
            weight = over(z.at(derivative, start), factorial(k))
            total = [plus(old, times(weight, new)) for old, new in zip(total, raised, strict=True)]
            raised = self._convolved(raised, (ZERO, *rest))
            if all(one == ZERO for one in raised):
                break
            derivative = z.slope(derivative)
        return Expansion(tuple(total))
