"""One sign of a formula with its two sides, and the line that stands before it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.documents.cues import Cues
from symderive.documents.knowledge import Place
from symderive.documents.outline import Slot
from symderive.documents.trial import Answer, Pair
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.statements import Relation, Side
from symderive.latex.tree import Node

# What an equation leaves behind for later steps.
Effect = Literal["", "definition", "model", "premise", "names-right"]


class Line(NamedTuple):
    """A chain as far as it has been read: `head` = … = `last`.

    `value` is the side that `head` comes to mean, if the chain defines it. `equation` is what the
    next line may be derived from, and `sound` the side before a false link.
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

    @property
    def appeal(self) -> str:
        return self.cues.appeal or ("reference" if "ref" in self.relation.note else "")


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
