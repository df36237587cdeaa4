"""What trying a claim at concrete points can show."""

from __future__ import annotations

from symderive.terms import Frozen

# Rows of entries as text: exact ("-3", "1/2") where rational, otherwise rounded ("1.41421").
Table = tuple[tuple[str, ...], ...]


class Counterexample(Frozen):
    """A point that satisfies every hypothesis, where the two sides certainly differ.

    `point` pairs LaTeX names with values, for symbols and free indices.
    """

    point: tuple[tuple[str, Table], ...]
    sizes: tuple[tuple[str, int], ...]
    left: Table
    right: Table


class Agreement(Frozen):
    """Both sides were defined and agreed at this many points that satisfy every hypothesis."""

    points: int


class NoPoint(Frozen):
    """Nothing could be compared. `impossible`: the hypotheses or the terms seem never to hold."""

    reason: str
    impossible: bool = False


Outcome = Counterexample | Agreement | NoPoint
