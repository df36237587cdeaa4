"""One sign of a formula with its two sides, and the line that stands before it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.documents.cues import Cues
from symderive.documents.gathering import Pair
from symderive.documents.knowledge import Place
from symderive.documents.outline import Slot
from symderive.documents.trial import Answer
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.syntax.statements import Relation, Side
from symderive.latex.syntax.tree import Node

# What an equation leaves behind for later steps.
Effect = Literal["", "definition", "model", "premise", "stationary", "names-right"]

IDENTITY = "an equation that the text asserts: the two sides must be equal"
UNCLEAR = "it may be a claim or a condition; add `symderive: claim` or `symderive: given`"


class Line(NamedTuple):
    """A chain as far as it has been read: `head` = … = `last`.

    `value` is the side that `head` comes to mean, if the chain defines it. `equation` is what the
    next line may be derived from, and `earlier` the equation before that if it was false. `sound`
    is the side before a false link. A line `is_worked` once a link of it has been accepted.
    """

    head: Side
    last: Side
    slot: Slot
    place: Place
    row: int
    effect: Effect = ""
    value: Node | None = None
    equation: Pair | None = None
    derived: bool = False
    sound: Side | None = None
    exact: bool = True
    earlier: Pair | None = None
    is_worked: bool = False
    is_false: bool = False


class Link(NamedTuple):
    """`chained` says that more links follow in the same chain."""

    relation: Relation
    left: Side
    right: Side
    slot: Slot
    cues: Cues
    chained: bool = False

    @property
    def pair(self) -> Pair:
        assert self.left.node is not None and self.right.node is not None
        return self.left.node, self.right.node


class Decision(NamedTuple):
    """`reading` says in words what the link was taken to be."""

    answer: Answer
    reading: str
    effect: Effect = ""
    derived: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.answer.judgement.verdict


def given(reading: str, effect: Effect = "") -> Decision:
    return Decision(Answer(Judgement(Verdict.GIVEN, reading)), reading, effect)
