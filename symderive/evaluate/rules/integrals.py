"""The values of integrals, infinite sums and limits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import TypeVar

from flint import arb, arb_mat, ctx, fmpq

from symderive import terms
from symderive.evaluate import linear_algebra, quadrature, values
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.functions import apply
from symderive.evaluate.integrands import Integrand
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.quadrature import SETTLED, Function
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Dual, Real, Value, scalar, standard
from symderive.terms import Term, Unsupported, free_names, infinite_sign

Point = TypeVar("Point")

_TERMS = 48
# A limit is tried at these distances, as powers of 2, and with so many bits.
_APPROACHES = ((90, 100, 1_200), (1200, 1300, 3_000), (9, 11, 400))
_DEGENERATE = "an integrand or a sum is 0 throughout, or a limit is of a constant"


def _by_entries(
    sample: Callable[[Point], Value], like: Value, total: Callable[[Callable[[Point], Real]], Real]
) -> Value:
    """Applies a linear operation on functions of one number to each entry and each derivative."""
    if type(like) is Dual:

        def part(which: int, point: Point) -> Value:
            return values.split(sample(point), like.level)[which]

        real = _by_entries(partial(part, 0), like.real, total)
        return Dual(like.level, real, _by_entries(partial(part, 1), like.tangent, total))

    def entry(place: tuple[int, int], point: Point) -> Real:
        return sample(point)[place]

    rows, columns = values.dimensions(like)
    places = [(i, j) for i in range(rows) for j in range(columns)]
    return values.matrix(rows, columns, [total(partial(entry, place)) for place in places])


def _integral(scope: Scope, term: terms.Integral) -> Value:
    integrand = Integrand(scope, term.variable, term.body)
    if term.limits is None and terms.holds(integrand.body, terms.Call):
        raise Unsupported("the range of an integral of an unknown function is not written")
    if not term.variable.shape.is_scalar:
        return _over_space(integrand, term)
    limits = term.limits or terms.WHOLE_LINE
    ends = [infinite_sign(end) or scope.value(end) for end in limits]
    places = [end * arb.pos_inf() if type(end) is int else standard(end)[0, 0] for end in ends]
    stretches = _stretches(integrand, *places)

    def total(function: Function) -> Real:
        return sum((quadrature.integral(function, *one[1:]) * one[0] for one in stretches), arb(0))

    if not stretches:
        result = values.scaled(integrand.at(scalar(places[0])), 0)
    elif function := integrand.on_numbers():
        result = scalar(total(function))
    else:
        seen: dict[object, Value] = {}

        def sample(x: arb) -> Value:
            if (key := x.mid().man_exp()) not in seen:
                seen[key] = integrand.at(scalar(x))
            return seen[key]

        _, start, end, way = stretches[0]
        result = _by_entries(
            sample, sample(arb(start + way if end is None else (start + end) / 2)), total
        )
    if any(type(end) is int for end in ends):
        _require_substance(term, [result], lambda plain: all(x == 0 for x in plain.entries()))
    # Leibniz's rule, for a limit that moves with the variable of a derivative.
    for sign, end in zip((-1, 1), ends, strict=True):
        if type(end) is Dual:
            if values.order(end) > 1 or values.order(result) > 1:
                raise Unsupported("a second derivative by the limit of an integral")
            height = integrand.at(standard(end))
            moved = values.times(values.minus(end, standard(end)), height)
            result = values.plus(result, values.scaled(moved, sign))
    return result


def _over_space(integrand: Integrand, term: terms.Integral) -> Value:
    """Only of a bell curve, whose logarithm is a quadratic that a few of its values determine."""
    variable = term.variable
    degree = Degrees({variable.name: 1}).of_logarithm(integrand.body)
    is_whole = term.limits in (None, terms.WHOLE_LINE) and variable.shape.columns == terms.ONE
    if not (is_whole and term.shape.is_scalar and degree <= 2):
        raise Unsupported("an integral over a vector can be evaluated only for a Gaussian")
    size, _ = integrand.scope.dimensions(variable.shape)
    units = [values.unit(size, 1, k, 0) for k in range(size)]
    peak = integrand.at(values.zeros(size, 1))

    def fall(point: Value) -> Value:
        return apply("log", values.times(peak, apply("reciprocal", integrand.at(point))))

    falls = [fall(one) for one in units]
    curvature = values.stacked_down([
        values.stacked_across([
            values.minus(fall(one + other), values.plus(falls[i], falls[j]))
            for j, other in enumerate(units)
        ])
        for i, one in enumerate(units)
    ])  # fmt: skip
    corners = (values.submatrix(curvature, range(k + 1), range(k + 1)) for k in range(size))
    if not all(standard(linear_algebra.determinant(one))[0, 0] > 0 for one in corners):
        raise Undefined("an integral does not converge", "definite")
    slopes = (values.minus(there, fall(-one)) for there, one in zip(falls, units, strict=True))
    slope = values.scaled(values.stacked_down([*slopes]), fmpq(1, 2))
    rise = values.inner(slope, values.times(linear_algebra.inverse(curvature), slope))
    volume = linear_algebra.determinant(values.scaled(curvature, 1 / (2 * arb.pi())))
    return values.times(
        peak, apply("exp", values.scaled(values.minus(rise, apply("log", volume)), fmpq(1, 2)))
    )


def _stretches(
    integrand: Integrand, lower: Real, upper: Real
) -> list[tuple[int, Real, Real | None, int]]:
    """Each has its sign, its start and its end, or else the way in which it goes on for ever."""
    if lower == upper:
        return []
    sign = values.sign_of(upper - lower)
    lower, upper = (lower, upper)[::sign]
    cuts = [lower]
    for cut in (*sorted(x for x in integrand.landmarks() if lower < x < upper), upper):
        if cut > cuts[-1]:
            cuts.append(cut)
    if not any(arb(cut).is_finite() for cut in cuts):
        cuts.insert(1, fmpq(0))
    return [
        (-sign, end, None, -1)
        if not arb(start).is_finite()
        else (sign, start, end if arb(end).is_finite() else None, 1)
        for start, end in pairwise(cuts)
    ]


def _require_substance(
    term: Term, parts: Sequence[Value], is_void: Callable[[Value], bool]
) -> None:
    """λ ∫ exp(-λx) dx = 1 is not meant of λ = 0, where all that should die away is absent."""
    if free_names(term) and all(not values.level_of(one) and is_void(one) for one in parts):
        raise Undefined(_DEGENERATE, "other")


def _series(scope: Scope, term: terms.Series) -> Value:
    first = scope.position(term.first)
    parts = [scope.at({term.index: first + k}).value(term.body) for k in range(_TERMS)]
    _require_substance(term, parts, values.may_be_zero)
    scope.draws.budget.spend(_TERMS * len(standard(parts[0]).entries()))
    like = max(parts, key=values.order)
    return _by_entries(
        parts.__getitem__, like, lambda at: quadrature.series([*map(at, range(_TERMS))])
    )


def _approached(scope: Scope, variable: terms.Symbol, body: Term, point: Term, side: int) -> Value:
    """The value where it has stopped changing, at the nearest points where it can be had."""
    member, far = scope.member(variable), infinite_sign(point)
    for *distances, bits in _APPROACHES:
        scope.draws.budget.spend(len(terms.subterms(body)) * bits // 500)
        with ctx.workprec(bits), suppress(Undefined):
            # Nothing that was worked out with fewer bits may be used again.
            fresh = scope.forgetting()
            centre = scalar(0) if far else fresh.value(point)
            steps = [arb(2) ** k + odd for odd, k in enumerate(distances)]
            nearby = [scalar(far * x if far else side / x) for x in steps]
            one, other = (
                fresh.binding({member: values.plus(centre, x)}).value(body) for x in nearby
            )
            if far:
                _require_substance(body, [values.minus(one, other)], _is_exactly_zero)
            return _by_entries((one, other).__getitem__, other, _settled)
    raise Undefined("a limit does not exist, or is reached too slowly to compute", "positive")


def _is_exactly_zero(plain: Value) -> bool:
    return all(entry == 0 for entry in plain.entries())


def _settled(at: Callable[[int], Real]) -> Real:
    before, last = arb(at(0)), arb(at(1))
    slack = SETTLED * (1 + abs(last))
    if not abs(before - last) < slack:
        raise Undefined("a limit has not settled")
    return last + arb(0, slack.upper())


def _limit(scope: Scope, term: terms.Limit) -> Value:
    """A side on which the body has no value does not count."""
    found, obstacle = [], Undefined("")
    for side in (term.side,) if term.side or infinite_sign(term.point) else (1, -1):
        try:
            found.append(_approached(scope, term.variable, term.body, term.point, side))
        except Undefined as undefined:
            obstacle = undefined
            with suppress(Undefined):
                near = values.plus(scope.value(term.point), scalar(fmpq(side, 2**20)))
                scope.binding({scope.member(term.variable): near}).value(term.body)
                found.clear()
                break
    if not found:
        raise obstacle
    if not values.agree(*(arb_mat(standard(one)) for one in (found[0], found[-1]))):
        raise Undefined("the limits from the two sides differ")
    return found[0]


def _between(scope: Scope, term: terms.Between) -> Value:
    def at(end: Term, other: Term) -> Value:
        side = infinite_sign(other)
        if not infinite_sign(end):
            point = scope.value(end)
            with suppress(Undefined):
                return scope.binding({scope.member(term.variable): point}).value(term.body)
            side = side or values.sign_of(standard(values.minus(scope.value(other), point))[0, 0])
        return _approached(scope, term.variable, term.body, end, side)

    lower, upper = term.limits
    return values.minus(at(upper, lower), at(lower, upper))


def _infinity(scope: Scope, term: terms.Infinity) -> Value:
    raise Unsupported("infinity is no number")


RULES: Rules = {
    terms.Integral: _integral,
    terms.Between: _between,
    terms.Limit: _limit,
    terms.Series: _series,
    terms.Infinity: _infinity,
}
