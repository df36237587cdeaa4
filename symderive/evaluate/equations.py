"""Roots of a system: exact if it is affine or has one unknown, otherwise in certified balls."""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile

from flint import arb, arb_mat, fmpq, fmpq_poly

from symderive.evaluate import values
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.systems import System
from symderive.evaluate.values import Matrix, Real, is_exact, submatrix

_NEGLIGIBLE = 1e-11
_JACOBIANS = 10
_HALVINGS = 6
_FAST = fmpq(1, 10**6)
_CONVERGED = fmpq(1, 2**190)
_RADIUS = 2.0**-160
_HIGHEST_DEGREE = 4
# Unlikely to be poles, and positive, so that a definite matrix stays definite when scaled.
_SAMPLES = [fmpq(3 * k + 2, 7) for k in range(2 * _HIGHEST_DEGREE + 2)]


def _pivots(slopes: Matrix) -> tuple[list[int], list[int]]:
    """The rows and columns of a largest block that is clearly invertible."""
    table = {i: list(map(values.nearest_float, row)) for i, row in enumerate(slopes.tolist())}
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


def _scattered(length: int, places: list[int], entries: list[Real]) -> Matrix:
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


def affine_root(system: System, *, nearest: bool) -> Matrix | None:
    """The shortest step to a root, or else one that is mostly zeros.

    Either way a generic start gives a generic root.
    """
    slopes = system.differences()
    _charge(system, slopes)
    return (_shortest if nearest else _solve)(slopes, -system.miss)


def _charge(system: System, slopes: Matrix) -> None:
    rows, columns = values.dimensions(slopes)
    system.budget.spend(rows * max(rows, columns) * min(rows, columns) // 40)


def roots_on_a_line(function: Callable[[Real], Real]) -> list[Real]:
    """Guesses, from fitting a quotient of polynomials of low degree. Rational ones are exact."""
    heights = list(takewhile(lambda height: type(height) is fmpq, map(function, _SAMPLES)))
    if len(heights) < len(_SAMPLES):
        return []
    for degree in range(1, _HIGHEST_DEGREE + 1):
        powers = range(degree + 1)
        rows = [
            [*(place**k for k in powers), *(-height * place**k for k in powers)]
            for place, height in zip(_SAMPLES, heights, strict=True)
        ]
        table = values.matrix(len(rows), 2 * len(powers), [x for row in rows for x in row])
        fits, count = table.numer_denom()[0].nullspace()
        if count:
            return _real_roots(fmpq_poly([fits[k, 0] for k in powers]))
    return []


def _real_roots(polynomial: fmpq_poly) -> list[Real]:
    roots: list[Real] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            found: list[Real] = factor.complex_roots()
            roots += [root.real for root, _ in found if root.imag == 0]
    return roots


def _length(column: Matrix) -> Real:
    return sum(abs(arb(entry).mid()) for entry in column.entries())


def newton_root(system: System, start: Matrix) -> Matrix | None:
    """A Jacobian is kept for as long as it brings the root much nearer at each step."""
    step = arb_mat(start).mid()
    miss = system.residual(step)
    for _ in range(_JACOBIANS):
        slopes = arb_mat(system.slopes(step)).mid()
        while not (length := _length(miss)) < _CONVERGED:
            _charge(system, slopes)
            change = _shortest(slopes, -arb_mat(miss).mid())
            if change is None or (better := _descend(system, step, change, length)) is None:
                return None
            step, miss = better
            if not _length(miss) < length * _FAST:
                break
        else:
            return _enclosed(system, step, miss, slopes)
    return None


def _descend(
    system: System, step: Matrix, change: Matrix, length: Real
) -> tuple[Matrix, Matrix] | None:
    for halvings in range(_HALVINGS):
        further = (step + change / 2**halvings).mid()
        try:
            miss = system.residual(further)
        except Undefined:
            continue
        if _length(miss) < length:
            return further, miss
    return None


def _enclosed(system: System, step: Matrix, miss: Matrix, slopes: Matrix) -> Matrix | None:
    """Krawczyk's test: a box that its Newton step maps into itself holds a root."""
    rows, columns = _pivots(slopes)
    if not rows:
        return None
    # Values that were themselves enclosed widen the box.
    reach = max(_RADIUS, *(float(arb(entry).rad()) * 2**16 for entry in miss.entries()))
    radius = arb(0, reach)
    box = step + _scattered(step.nrows(), columns, [radius] * len(columns))
    try:
        undo = submatrix(slopes, rows, columns).inv().mid()
    except ZeroDivisionError:
        return None
    spread = values.identity(len(rows)) - undo * submatrix(system.slopes(box), rows, columns)
    image = spread * values.filled(len(rows), 1, radius) - undo * submatrix(miss, rows, [0])
    return box if all(abs(entry) < reach for entry in image.entries()) else None
