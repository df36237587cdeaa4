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
    """Counts operations, weighted by the size of their results.

    One that is `within` another allows no more than that has left, and is charged to it.
    """

    def __init__(self, allowed: int, within: Budget | None = None) -> None:
        self.within = within
        self.left = self._allowed = 0
        self.renew(allowed)

    def renew(self, allowed: int = 0) -> None:
        """Charge what has been spent, and start again."""
        if self.within:
            self.within.left -= self._allowed - self.left
            allowed = min(allowed, self.within.left)
        self.left = self._allowed = allowed

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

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
        raise OverBudget(f"it needs a matrix of more than {MAX_ENTRIES} entries")
