"""What trying a claim at concrete points can show."""

from __future__ import annotations

from symderive.terms import Code, Frozen

# Rows of entries as text: exact ("-3", "1/2") where rational, otherwise rounded ("1.41421").
Table = tuple[tuple[str, ...], ...]
BOTH_SIDES = "both sides"


class Counterexample(Frozen):
    """A point that satisfies every hypothesis, where the two sides certainly differ.

    `point` pairs LaTeX names with values, for symbols and free indices.
    """

    point: tuple[tuple[str, Table], ...]
    sizes: tuple[tuple[str, int], ...]
    left: Table
    right: Table


class Agreement(Frozen):
    """Both sides were defined and agreed at this many points that satisfy every hypothesis.

    `zeros` names the symbols that were 0 at all of them, and holds BOTH_SIDES if the sides were.
    """

    points: int
    zeros: frozenset[str] = frozenset()


class NoPoint(Frozen):
    """Nothing could be compared. It is `exhausted` if the work ran out on the way."""

    reason: str
    code: Code = Code.NO_POINT
    exhausted: bool = False

    @property
    def impossible(self) -> bool:
        """Whether the hypotheses seem never to hold, or the terms never to be defined."""
        return self.code is Code.NEVER_DEFINED


Outcome = Counterexample | Agreement | NoPoint
