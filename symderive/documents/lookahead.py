"""Definitions that come after their use."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from symderive.documents.cues import Cues
from symderive.documents.knowledge import Hypothesis, Knowledge, Place
from symderive.documents.outline import Slot
from symderive.documents.trees import by_inverse, is_literal, names_of
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node


def definition_in(slot: Slot, cues: Cues) -> tuple[Node, Node] | None:
    """The name and the value, if the text presents this statement as a definition."""
    statement = slot.statement
    if not statement.relations or slot.order in ("skip", "claim") or statement.role == "range":
        return None
    left, right, kind = (
        statement.sides[0].node,
        statement.sides[1].node,
        statement.relations[0].kind,
    )
    if (
        left is None
        or right is None
        or not (kind == ":=" or kind == "=" and cues.stance == "defined")
    ):
        return None
    name = name_of(left)
    if name is None:
        return by_inverse(left, right)
    return None if name in names_of(right) or is_literal(right) else (left, right)


class Lookahead:
    """The definitions of one section, by name and in order."""

    def __init__(self, known: Knowledge, slots: Sequence[tuple[Slot, Cues]]) -> None:
        self.known = known
        self.definitions: dict[str, list[Hypothesis]] = {}
        for slot, cues in slots:
            if pair := definition_in(slot, cues):
                hypothesis = Hypothesis("definition", pair, Place(known.place.section))
                self.definitions.setdefault(name_of(pair[0]) or "", []).append(hypothesis)

    def __call__(self, names: Iterable[str], offset: int) -> dict[str, Hypothesis]:
        """The next definition of each name that has none in force."""
        found = {}
        for name in sorted(self.definitions.keys() & names):
            current = self.known.definitions.get(name)
            coming = self.definitions[name]
            place = bisect_left(coming, offset, key=lambda one: one.nodes[0].start)
            if place < len(coming) and not (current and self.known.is_near(current.place)):
                found[name] = coming[place]
        return found
