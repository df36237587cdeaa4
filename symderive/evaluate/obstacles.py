"""Why a value could not be had, and the budget that bounds the work."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Literal, TypeVar

from symderive.terms import OverBudget, Term

Need = Literal["invertible", "positive", "definite", "consistent", "denied", "other"]

MAX_ENTRIES = 4096
MAX_BITS = 100_000
_TOO_MUCH = "evaluating it takes too much work; smaller steps would help"

Task = TypeVar("Task")


class Undefined(Exception):
    """There is no value at this point, or none that is certain. Another point may do.

    `culprits` are the terms whose symbols are worth drawing again, and `need` is what they lacked.
    """

    def __init__(self, reason: str, need: Need = "other", *culprits: Term) -> None:
        self.reason = reason
        self.need = need
        self.culprits = culprits


class OutOfRange(Undefined):
    """An entry that the matrix does not have."""

    def __init__(self) -> None:
        super().__init__("an index runs past the end of its matrix")


class Budget:
    """Counts operations, weighted by the size of their results."""

    def __init__(self, allowed: int) -> None:
        self.left = allowed

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OverBudget(_TOO_MUCH)

    def each(self, tasks: Collection[Task]) -> Iterator[Task]:
        """Like tasks in turn. If the second shows that they cannot all be paid for, stop there."""
        for count, task in enumerate(tasks):
            before = self.left
            yield task
            if count == 1 and (before - self.left) * (len(tasks) - 2) > self.left:
                raise OverBudget(_TOO_MUCH)


def require_small(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise OverBudget(
            f"a {rows}×{columns} matrix is over the limit of {MAX_ENTRIES} entries for exact "
            "evaluation; letters for the sizes would help"
        )
