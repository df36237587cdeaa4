"""Roots of a function of a column: exact if it is affine, otherwise in certified balls."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, arb_mat, fmpq

from symderive.evaluate import values
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.values import Dual, Matrix, Value, is_exact, submatrix

Function = Callable[[Value], Value]

_NEGLIGIBLE = 1e-11
_NEWTON_STEPS = 30
_HALVINGS = 8
_CONVERGED = fmpq(1, 2**190)
_RADIUS = 2.0**-160


def _jacobian(function: Function, point: Matrix) -> Matrix:
    slopes = []
    for i in range(point.nrows()):
        level = values.new_level()
        moved = Dual(level, point, values.unit(point.nrows(), 1, i, 0))
        slopes.append(values.split(function(moved), level)[1].entries())
    entries = [entry for row in zip(*slopes, strict=True) for entry in row]
    return values.matrix(len(slopes[0]), len(slopes), entries)


def _pivots(slopes: Matrix) -> tuple[list[int], list[int]]:
    """The rows and columns of a largest block that is clearly invertible."""
    table = {i: [float(entry) for entry in row] for i, row in enumerate(slopes.tolist())}
    table = {
        i: [x / top for x in row] for i, row in table.items() if (top := max(map(abs, row))) > 1e-40
    }
    rows, columns = [], []
    while table:
        i = max(table, key=lambda i: max(map(abs, table[i])))
        pivot = table.pop(i)
        j = max(range(len(pivot)), key=lambda j: abs(pivot[j]))
        if not abs(pivot[j]) > _NEGLIGIBLE:
            break
        rows.append(i)
        columns.append(j)
        for row in table.values():
            factor = row[j] / pivot[j]
            row[:] = [x - factor * y for x, y in zip(row, pivot, strict=True)]
    return rows, columns


def _scattered(length: int, places: list[int], entries: list[values.Real]) -> Matrix:
    placed = dict(zip(places, entries, strict=True))
    return values.matrix(length, 1, [placed.get(i, 0) for i in range(length)])


def _solve(slopes: Matrix, wanted: Matrix) -> Matrix | None:
    """One x with `slopes` x = `wanted`, mostly zeros. In balls, redundant rows go unchecked."""
    length = slopes.ncols()
    if is_exact(slopes) and is_exact(wanted):
        pairs = zip(slopes.tolist(), wanted.entries(), strict=True)
        entries = [entry for row, last in pairs for entry in (*row, last)]
        reduced, rank = values.matrix(slopes.nrows(), length + 1, entries).rref()
        solved = reduced.tolist()[:rank]
        places = [next(j for j, entry in enumerate(row) if entry) for row in solved]
        return None if length in places else _scattered(length, places, [row[-1] for row in solved])
    rows, columns = _pivots(slopes)
    if not rows:
        return None
    try:
        block = arb_mat(submatrix(slopes, rows, columns))
        return _scattered(length, columns, block.solve(submatrix(wanted, rows, [0])).entries())
    except ZeroDivisionError:
        return None


def _shortest(slopes: Matrix, wanted: Matrix) -> Matrix | None:
    weights = _solve(slopes * slopes.transpose(), wanted)
    return None if weights is None else slopes.transpose() * weights


def affine_root(function: Function, start: Matrix, *, nearest: bool) -> Matrix | None:
    """The nearest root, or else one that keeps as many entries of `start` as it can.

    Either way a generic start gives a generic root.
    """
    step = (_shortest if nearest else _solve)(_jacobian(function, start), -function(start))
    return None if step is None else start + step


def _length(column: Matrix) -> values.Real:
    return sum(abs(arb(entry).mid()) for entry in column.entries())


def newton_root(function: Function, start: Matrix) -> Matrix | None:
    point = arb_mat(start).mid()
    miss = function(point)
    for _ in range(_NEWTON_STEPS):
        if _length(miss) < _CONVERGED:
            return _enclosed(function, point, miss)
        step = _shortest(arb_mat(_jacobian(function, point)).mid(), -arb_mat(miss).mid())
        if step is None or (better := _descend(function, point, step, _length(miss))) is None:
            return None
        point, miss = better
    return None


def _descend(
    function: Function, point: Matrix, step: Matrix, length: values.Real
) -> tuple[Matrix, Matrix] | None:
    for halvings in range(_HALVINGS):
        moved = (point + step / 2**halvings).mid()
        try:
            miss = function(moved)
        except Undefined:
            continue
        if _length(miss) < length:
            return moved, miss
    return None


def _enclosed(function: Function, point: Matrix, miss: Matrix) -> Matrix | None:
    """Krawczyk's test: a box that its Newton step maps into itself holds a root."""
    rows, columns = _pivots(slopes := _jacobian(function, point))
    if not rows:
        return None
    radius = arb(0, _RADIUS)
    box = point + _scattered(point.nrows(), columns, [radius] * len(columns))
    try:
        undo = arb_mat(submatrix(slopes, rows, columns)).mid().inv().mid()
    except ZeroDivisionError:
        return None
    spread = values.identity(len(rows)) - undo * submatrix(_jacobian(function, box), rows, columns)
    image = spread * values.filled(len(rows), 1, radius) - undo * submatrix(miss, rows, [0])
    return box if all(abs(entry) < _RADIUS for entry in image.entries()) else None
