"""Functions that are drawn to be as convex, as smooth or as Lipschitz as is supposed.

Each is a sum over the entries of its argument: of a line, a parabola, and a parabola that turns
into lines. Its second derivatives are thus known, and can be set to either end of their range.
"""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symderive.evaluate import values
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Real, Value, hadamard, minus, plus
from symderive.terms import Call, Curvature, Shape

_HALF = fmpq(1, 2)


def curved_value(scope: Scope, call: Call, point: Value, stated: Sequence[Curvature]) -> Value:
    """The point is one column. Of a value that is an array, only the first entry is not 0."""
    length, _ = values.dimensions(point)
    # Only the line is looked up like a symbol, since only in it is the function linear.
    line = scope.look_up((call.name, (length,)), Shape.of(length + 1))
    drawn = scope.draws.value((f"{call.name} bends", (length,)), length + 1, 3).tolist()
    (span, *_), *rows = drawn
    least, most, steepest = _limits(scope, stated, abs(span) or 1)
    is_strict = any(one.kind.endswith("ly convex") for one in stated)
    if (is_strict and not most > 0) or (steepest is not None and (is_strict or least > 0)):
        raise Undefined("no function was found that has all the properties supposed")
    bends, turns = [], []
    for bend, turn, _ in rows:
        share = max(_share(bend), fmpq(int(is_strict), 16))
        bends.append(0 if steepest is not None else least + (most - least) * share)
        turns.append(least + (most - least) * _share(turn) - bends[-1] if turn > _HALF / 2 else 0)
        turns[-1] = turns[-1] * (_HALF if is_strict else 1)
    slopes = values.submatrix(line, range(length), [0])
    corner = values.matrix(length, 1, [row[2] for row in rows])
    rise = plus(
        values.inner(slopes, point),
        values.inner(values.matrix(length, 1, turns), _turning(minus(point, corner))),
    )
    if steepest is not None:
        steepness = sum(map(abs, (*values.standard(slopes).entries(), *turns)))
        rise = (
            rise if steepness <= steepest else values.scaled(rise, steepest / _positive(steepness))
        )
    bowl = values.inner(values.matrix(length, 1, bends), hadamard(point, point))
    value = plus(plus(values.submatrix(line, [length], [0]), rise), values.scaled(bowl, _HALF))
    scope.draws.budget.spend(4 + length)
    return values.times(value, values.unit(*scope.dimensions(call.returns), 0, 0))


def _positive(number: Real) -> Real:
    if not number > 0:
        raise Undefined("a Lipschitz constant is negative", "positive")
    return number


def _share(number: Real) -> Real:
    """Between 0 and 1, and often at an end."""
    return min(max(number, fmpq(0)), fmpq(1))


def _limits(scope: Scope, stated: Sequence[Curvature], span: Real) -> tuple[Real, Real, Real]:
    """The least and the most that the function may bend, and its Lipschitz constant or None."""
    floors, roofs, slopes = [], [], []
    for _, kind, constant in (one.values for one in stated):
        modulus = fmpq(0) if constant is None else values.standard(scope.value(constant))[0, 0]
        floors += [modulus] * kind.endswith("convex") + [-modulus] * (kind == "smooth")
        roofs += [modulus] * (kind in ("concave", "smooth"))
        slopes += [modulus] * (kind == "Lipschitz")
    most = min(roofs, default=max(floors, default=0) + span)
    least = max(floors, default=min(most, 0) - span)
    is_sure = all(least >= x or least is x for x in floors)
    is_sure &= all(most <= x or most is x for x in roofs)
    steepest: Real = min(slopes, default=None)
    if not (is_sure and least <= most and all(steepest <= x or steepest is x for x in slopes)):
        raise Undefined("no function has all the properties supposed", "positive")
    return least, most, steepest


def _turning(offset: Value) -> Value:
    """t²/2 between -1 and 1, and |t| - 1/2 beyond: its slope and its bend are at most 1."""
    entries = values.standard(offset).entries()
    sides = [0 if abs(entry) <= 1 else values.sign_of(entry) for entry in entries]
    outer = values.matrix(len(sides), 1, sides)
    inner = values.matrix(len(sides), 1, [_HALF * (not side) for side in sides])
    lines = minus(hadamard(outer, offset), hadamard(outer, outer) * _HALF)
    return plus(lines, hadamard(inner, hadamard(offset, offset)))
