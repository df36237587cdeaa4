"""Moving a point, along one line at a time, to where its bounds hold and a gap is least."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from math import floor, isfinite, sqrt
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symderive.evaluate import properties, values
from symderive.evaluate.draws import Draws, Member
from symderive.evaluate.linear_algebra import largest_eigenvalue
from symderive.evaluate.obstacles import OutOfRange, Undefined
from symderive.evaluate.problem import Problem
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Matrix, nearest_float
from symderive.terms import Property, Relation, free_indices

_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)
_SYMMETRIC = {Property.SYMMETRIC, *_DEFINITE}
_STRICT = (Property.POSITIVE, Property.POSITIVE_DEFINITE)
# A matrix with one of these has no entry that can move alone.
_RIGID = {held for held, demand in properties.EQUATIONS.items() if demand.degree > 1}
_MOST_MOVES = 40
_TRIED = 3
_LARGEST = 1e12
_ROUNDING = 1e-12
Direction = dict[Member, Matrix]


class Reading(NamedTuple):
    """By how much each bound holds, by how much the claim does, and the size of its sides."""

    slacks: list[float]
    gap: float = 0
    scale: float = 0

    @property
    def rank(self) -> tuple[float, float, float]:
        """Sides that shrink together lose their gap, so it counts as a share of them first."""
        share = self.gap / self.scale if self.scale > 0 else 0
        return -sum(slack for slack in self.slacks if slack < 0), round(share, 9), self.gap


def reading_at(problem: Problem, scope: Scope, relation: Relation | None) -> Reading:
    """Only a guide: it is in floats, and the point that it leads to is checked exactly."""
    slacks = []
    for fact in problem.inequalities:
        if fact.property in (*_DEFINITE, Property.POSITIVE, Property.NONNEGATIVE):
            for value in scope.values_of(fact.term):
                corners = (range(k + 1) for k in range(value.nrows()))
                minors = (values.submatrix(value, x, x).det() for x in corners)
                for entry in minors if fact.property in _DEFINITE else value.entries():
                    is_short = fact.property in _STRICT and entry == 0
                    slacks.append(-_ROUNDING if is_short else nearest_float(entry))
    gaps = list(_gaps(problem, scope, relation)) if relation else [(0.0, 0.0)]
    if not gaps or not all(map(isfinite, (*slacks, *min(gaps)))):
        raise Undefined("a value is too large to compute")
    return Reading(slacks, *min(gaps))


def _gaps(problem: Problem, scope: Scope, relation: Relation) -> Iterator[tuple[float, float]]:
    larger, smaller = problem.goals[:: 1 if relation.descends else -1]
    for inner in scope.everywhere(free_indices(larger) | free_indices(smaller)):
        try:
            above, below = inner.value(larger), inner.value(smaller)
        except OutOfRange:
            continue
        pairs = list(zip(above.entries(), below.entries(), strict=True))
        sizes = [nearest_float(abs(a) + abs(b)) for a, b in pairs]
        if relation.is_semidefinite:
            scope.draws.budget.spend(len(pairs))
            excess = below - above
            yield -nearest_float(largest_eigenvalue(excess + excess.transpose())[0, 0]), sum(sizes)
        else:
            yield from zip((nearest_float(a - b) for a, b in pairs), sizes, strict=True)


class _Parabola(NamedTuple):
    level: float
    slope: float
    bend: float

    def at(self, t: float) -> float:
        value = self.level + t * (self.slope + t * self.bend)
        return 0 if abs(value) < _ROUNDING * abs(self.level) else value

    def marks(self) -> Iterator[float]:
        """Its vertex and its roots."""
        level, slope, bend = self
        if abs(bend) > _ROUNDING * (abs(slope) + abs(level)):
            yield (vertex := -slope / (2 * bend))
            if (square := vertex * vertex - level / bend) > 0:
                yield from (vertex - sqrt(square), vertex + sqrt(square))
        elif slope:
            yield -level / slope


def _through(here: float, near: float, far: float, ratio: int) -> _Parabola:
    """From the values at 0, at 1 and at the ratio."""
    bend = ((far - here) / ratio - (near - here)) / (ratio - 1)
    return _Parabola(here, near - here - bend, bend)


def _short(number: float) -> fmpq:
    """The simplest fraction that is near, so that a boundary or a tie is met exactly."""
    top, bottom, above, below, rest = floor(number), 1, 1, 0, number % 1
    # Each round gives the next convergent of its continued fraction.
    while bottom <= 10**5:
        if abs(top / bottom - number) < 1e-9 * abs(number) + 1e-13:
            return fmpq(top, bottom)
        whole, rest = divmod(1 / rest, 1)
        top, bottom, above, below = (
            int(whole) * top + above,
            int(whole) * bottom + below,
            top,
            bottom,
        )
    return fmpq(*Decimal(f"{number:.4g}").as_integer_ratio())


class Descent:
    """It changes the draws in place. `read` may raise Undefined, and does so at the start."""

    def __init__(self, draws: Draws, read: Callable[[], Reading]) -> None:
        self.draws, self._read = draws, read
        self.reading = read()

    def steps(self, sweeps: int) -> Iterator[Reading]:
        """Each better reading, while the draws stand at its point."""
        for _ in range(sweeps):
            before, start = self.reading, dict(self.draws.drawn)
            for direction in self._directions():
                if self._along(direction):
                    yield self.reading
            if self.reading is before:
                return
            drawn = self.draws.drawn
            if self._along({k: drawn[k] - old for k, old in start.items() if drawn[k] != old}):
                yield self.reading

    def _directions(self) -> Iterator[Direction]:
        """Each entry that can move, and each array as a whole."""
        draws, problem = self.draws, self.draws.problem
        moves: list[tuple[Member, Matrix | None]] = []
        for member, value in draws.drawn.items():
            held, (rows, columns) = set(draws.held(member)), values.dimensions(value)
            if held & _RIGID or member[0] in (*problem.classes, *problem.orthonormal):
                continue
            moves += [(member, None)] * (rows * columns > 1)
            bands = [inside for kind, inside in properties.BANDS.items() if kind in held]
            for i, j in product(range(rows), range(columns)) if Property.SKEW not in held else ():
                unit, is_mirrored = values.unit(rows, columns, i, j), bool(held & _SYMMETRIC)
                if all(inside(i, j) for inside in bands) and not (is_mirrored and i > j):
                    moves.append((member, unit + unit.transpose() if is_mirrored else unit))
        for member, unit in draws.choose.sample(moves, min(len(moves), _MOST_MOVES)):
            value = draws.drawn[member]
            size = max(map(abs, value.entries())) or 1
            yield {member: value / 4 if unit is None else unit * _short(float(size) / 4)}

    def _moved(self, start: Direction, direction: Direction, t: float) -> Reading | None:
        for member, step in direction.items():
            pairs = zip(start[member].entries(), step.entries(), strict=True)
            entries = [_short(float(x) + t * float(dx)) if dx else x for x, dx in pairs]
            if not all(abs(entry) < _LARGEST for entry in map(float, entries)):
                return None
            self.draws.drawn[member] = fmpq_mat(step.nrows(), step.ncols(), entries)
        try:
            reading = self._read()
        except Undefined:
            return None
        return reading if len(reading.slacks) == len(self.reading.slacks) else None

    def _along(self, direction: Direction) -> bool:
        """Fit a parabola to each number read, and try the places where they promise most."""
        start = {member: self.draws.drawn[member] for member in direction}
        tried = {t: self._moved(start, direction, t) for t in (1.0, -1.0)}
        side = 1 if tried[1] else -1
        ratio = -1 if all(tried.values()) else 2
        if ratio == 2 and tried[side]:
            tried[2 * side] = self._moved(start, direction, 2 * side)
        near, far = tried[side], tried.get(ratio * side)
        if near and far and not near == far == self.reading:
            for t in self._promising(near, far, ratio)[:_TRIED]:
                if (reading := self._moved(start, direction, t * side)) is not None:
                    tried[t * side] = reading
                    if reading.rank < min(self.reading.rank, near.rank, far.rank):
                        break
        rank, best = min([(x.rank, t) for t, x in tried.items() if x], default=(None, 0.0))
        if rank is None or rank >= self.reading.rank:
            self.draws.drawn.update(start)
            return False
        self.reading = self._moved(start, direction, best) or self.reading
        return True

    def _promising(self, near: Reading, far: Reading, ratio: int) -> list[float]:
        numbers: list[Sequence[float]] = [(*x[1:], *x.slacks) for x in (self.reading, near, far)]
        gap, scale, *slacks = (_through(a, b, c, ratio) for a, b, c in zip(*numbers, strict=True))
        marks = sorted({t for fit in (gap, *slacks) for t in fit.marks() if abs(t) < _LARGEST})
        places = {*marks, *((a + b) / 2 for a, b in pairwise(marks)), -16.0, -3.5, 3.5, 16.0}
        places |= {t * share for t in marks for share in (0.9, 1.25)}

        def promise(t: float) -> tuple[float, float, float]:
            return Reading([fit.at(t) for fit in slacks], gap.at(t), abs(scale.at(t))).rank

        ranked = sorted((promise(t), abs(t), t) for t in places)
        best = [t for rank, _, t in ranked if rank < self.reading.rank]
        # Far away a parabola promises much and keeps little.
        return [*best[:1], *sorted(best[1:4], key=abs)[:1], *sorted(best[4:], key=abs)[-1:]]
