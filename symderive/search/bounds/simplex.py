"""Nonnegative weights with which some columns add up to a target, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from symderive.kernel.networks import Rational

Column = Mapping[Any, Rational]
_TARGET = -1


def weights_for(
    columns: Sequence[Column], target: Column, spend: Callable[[int], None]
) -> dict[int, Fraction] | None:
    """The first phase of the simplex method, with Bland's rule. None if there are no weights."""
    usable = _usable(columns, target)
    if usable is None:
        return None
    table: dict[Hashable, dict[int, fmpq]] = {}
    for place, column in [*((k, columns[k]) for k in usable), (_TARGET, target)]:
        for key, value in column.items():
            entry = fmpq(value.numerator, value.denominator)
            table.setdefault(key, {})[place] = -entry if target.get(key, 0) < 0 else entry
    rows = list(table.values())
    # Each row starts with an artificial variable of its own, and `shortfall` is their sum.
    basis = [len(columns) + k for k in range(len(rows))]
    shortfall: dict[int, fmpq] = {}
    for row in rows:
        _subtract(shortfall, row, fmpq(-1))
    while _TARGET in shortfall:
        entering = min((k for k, x in shortfall.items() if x > 0 and k != _TARGET), default=None)
        if entering is None:
            return None
        *_, leaving = min(
            (row.get(_TARGET, fmpq(0)) / row[entering], basis[k], k)
            for k, row in enumerate(rows)
            if entering in row and row[entering] > 0
        )
        pivot = {k: x / rows[leaving][entering] for k, x in rows[leaving].items()}
        for row in (*rows, shortfall):
            if entering in row:
                spend(1 + len(pivot) // 16)
                _subtract(row, pivot, row[entering])
        rows[leaving], basis[leaving] = pivot, entering
    values = ((k, row[_TARGET]) for k, row in zip(basis, rows, strict=True) if _TARGET in row)
    return {k: Fraction(int(x.p), int(x.q)) for k, x in sorted(values)}


def _subtract(row: dict[int, fmpq], other: dict[int, fmpq], times: fmpq) -> None:
    for k, entry in other.items():
        if value := row.get(k, 0) - entry * times:
            row[k] = value
        else:
            del row[k]


def _usable(columns: Sequence[Column], target: Column) -> list[int] | None:
    """Leave out each column with an entry that neither the target nor another column offsets."""
    usable, count = list(range(len(columns))), -1
    wanted = {(key, value > 0) for key, value in target.items()}
    while count != len(usable):
        count = len(usable)
        offered = {(key, value > 0) for k in usable for key, value in columns[k].items()}
        if not wanted <= offered:
            return None
        absorbed = wanted | {(key, not sign) for key, sign in offered}
        usable = [k for k in usable if all((x, c > 0) in absorbed for x, c in columns[k].items())]
    return usable
