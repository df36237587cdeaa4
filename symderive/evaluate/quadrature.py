"""Integrals and infinite sums of a function of one number, as balls.

A radius is an estimate: a result counts only if two successive refinements lie within it, and it is
far below what could tell two sides apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, count
from math import comb

from flint import arb, ctx

from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.values import PRECISION, Real

Function = Callable[[arb], Real]

SETTLED = arb(2) ** -78
_NEGLIGIBLE = arb(2) ** -90
# Nodes are at multiples of 1/2 at first, and then of 1/4, and so on down to 1/256.
_FINEST, _FIRST_TRUSTED, _FARTHEST = 8, 4, 14
_LEVIN_ORDERS = (32, 40)


def _diverges(what: str) -> Undefined:
    return Undefined(f"{what} does not converge, or too slowly to compute", "positive")


@cache
def _node(time: float, is_endless: bool) -> tuple[arb, arb]:
    """The distance from the nearer end of (0, 1), or from the start of (0, ∞); and the weight."""
    with ctx.workprec(PRECISION):
        rate, far = arb.pi() * arb(time).cosh(), arb.pi() * arb(time).sinh()
        if is_endless:
            return (far / 2).exp().mid(), (far / 2).exp() * rate / 2
        near = 1 / (1 + abs(far).exp())
        return near.mid(), near * (1 - near) * rate


def integral(function: Function, start: Real, end: Real | None, way: int = 1) -> arb:
    """By the double exponential rule. With no end, it runs from `start` for ever, that `way`."""
    start = arb(start).mid()
    end = None if end is None else arb(end).mid()
    width = arb(way) if end is None else end - start

    def sample(time: float) -> arb:
        distance, weight = _node(time, end is None)
        edge, step = (start, width) if end is None or time < 0 else (end, -width)
        if abs(time) < 3.5 or edge == 0:
            return arb(function(edge + step * distance) * weight)
        # So near an end, 1 - x would cancel to nothing.
        with ctx.workprec(PRECISION + int(abs(distance.log().mid().fmpq())) * 3 // 2):
            return arb(function(edge + step * distance) * weight)

    total, reach = sample(0), []
    size = abs(total)
    for side in (-1, 1):
        quiet = 0
        for k in count(1):
            if k > _FARTHEST:
                raise _diverges("an integral")
            value = sample(side * k / 2)
            total, size = total + value, size + abs(value)
            is_open = end is not None and k < 6
            quiet = quiet + 1 if abs(value) <= _NEGLIGIBLE * size and not is_open else 0
            if quiet == 2:
                reach.append(k - 1)
                break
    before, gap = total / 2, None
    for level in range(2, _FINEST + 1):
        first, last = (k << (level - 1) for k in reach)
        total += sum(sample(k / 2**level) for k in range(1 - first, last, 2))
        now = total / 2**level
        gap, earlier, before = abs(now - before).mid(), gap, now
        if level >= _FIRST_TRUSTED and gap <= SETTLED * size:
            return arb(now * width + arb(0, (SETTLED * size * abs(width)).upper()))
        if level > _FIRST_TRUSTED + 1 and earlier is not None and not gap * 16 < earlier:
            break
    raise _diverges("an integral")


def series(terms: Sequence[Real]) -> arb:
    """The sum of a series that starts so: directly if it has died away, or by Levin's transform."""
    size = sum((abs(arb(term)) for term in terms), arb(0))
    if all(abs(arb(term)) <= _NEGLIGIBLE * size for term in terms[-4:]):
        return arb(sum(terms) + arb(0, (SETTLED * size).upper()))
    with ctx.workprec(4 * PRECISION):
        kept = [arb(term).mid() for term in terms if term > 0 or term < 0]
        if len(kept) <= _LEVIN_ORDERS[1]:
            raise _diverges("a sum")
        # The transform would as gladly give a value to a series that has none.
        alternates = kept[-1] * kept[-2] < 0
        if not abs(kept[-1] / kept[len(kept) // 2 - 1]) < (0.9 if alternates else 0.45):
            raise _diverges("a sum")
        rough, fine = (_levin(kept[: order + 1]) for order in _LEVIN_ORDERS)
        if not abs(rough - fine) < SETTLED * size:
            raise _diverges("a sum")
        return arb(fine + arb(0, (SETTLED * size).upper()))


@cache
def _differences(order: int) -> list[arb]:
    return [arb((-1) ** j * comb(order, j) * (j + 1) ** (order - 2)) for j in range(order + 1)]


def _levin(terms: Sequence[arb]) -> arb:
    weights = [one / term for one, term in zip(_differences(len(terms) - 1), terms, strict=True)]
    total = sum(weight * part for weight, part in zip(weights, accumulate(terms), strict=True))
    return arb(total / sum(weights))
