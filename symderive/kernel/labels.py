"""Index labels. A label is an int that carries its sort, the size that it ranges over.

Summed labels are not negative. Below them come the free labels, which stand for every value, and
lowest of all the fixed positions, such as the 2 of x_2.
"""

from __future__ import annotations

from collections.abc import Iterable

Label = int

SORTS = 256
ROW, COLUMN = -1, -2
FIRST_SPARE, FIRST_SLOT, FIRST_NAMED, FIRST_FIXED = -3, -100, -200, -10_000
# Serials from here up are free for joining networks, whose own summed labels stay below.
JOINT = 10_000

_FIXED_BELOW = (FIRST_FIXED + 1) * SORTS


def label(serial: int, sort: int) -> Label:
    return serial * SORTS + sort


def sort_of(which: Label) -> int:
    return which % SORTS


def is_fixed(which: Label) -> bool:
    return which < _FIXED_BELOW


def is_axis(which: Label) -> bool:
    return which // SORTS in (ROW, COLUMN)


def pattern(labels: Iterable[Label]) -> tuple[Label, ...]:
    """The labels with variables renamed in order of appearance."""
    names: dict[Label, Label] = {}
    return tuple(
        x if is_fixed(x) else names.setdefault(x, label(FIRST_SLOT - len(names), sort_of(x)))
        for x in labels
    )


def slots(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Distinct variables of the same sorts: the most general pattern."""
    return tuple(label(FIRST_SLOT - k, sort_of(x)) for k, x in enumerate(labels))
