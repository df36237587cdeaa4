"""The derivatives that a section has worked out, until the text sets them to zero."""

from __future__ import annotations

from symderive.documents.gathering import Pair
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import assume
from symderive.documents.links import Line, Link
from symderive.documents.trees import is_zero, names_of, unstarred, zero_at
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node, spanning

# How many sentences "set it to zero" reaches.
_REACH = 2
_MOST_KEPT = 3


class Slopes:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.values: dict[Node, Node] = {}
        self.objective: Node | None = None
        self.zeroed_at: int | None = None
        self.used_in: int | None = None

    def set_to_zero(self) -> None:
        self._expire(None)
        self.zeroed_at = self.known.place.sentence

    def zeros(self, link: Link) -> list[Pair]:
        """The equations that are in force for this link because a derivative vanishes."""
        self._expire(link.slot.formula)
        if self.zeroed_at is None or self.known.place.sentence - self.zeroed_at > _REACH:
            return []
        if not link.slot.display and link.cues.stance in ("defined", "supposed"):
            return []
        values = list(self.values.values()) or self._unwritten(link)
        return [(value, zero_at(value)) for value in values]

    def _unwritten(self, link: Link) -> list[Node]:
        """The derivative of the last objective, by the unknown that the link solves for."""
        name = name_of(link.pair[0])
        if self.objective is None or name is None:
            return []
        variable = names_of(self.objective).get(unstarred(name))
        if variable is None:
            return []
        nabla = Node("operator", "nabla", (), variable.start, variable.start)
        by = spanning("sub", "", nabla, variable)
        return [spanning("product", "", by, spanning("group", "(", self.objective))]

    def use(self, link: Link) -> None:
        """An equation has been derived from them."""
        if self.used_in is None:
            for value in self.values.values():
                assume(self.known, value, zero_at(value), stationary=True)
        self.used_in = link.slot.formula

    def _expire(self, formula: int | None) -> None:
        """One derivative serves one display; several may each have a display of their own."""
        is_over = self.used_in != formula and (formula is None or len(self.values) < 2)
        if self.used_in is not None and is_over:
            self.values, self.zeroed_at, self.used_in = {}, None, None

    def note(self, line: Line) -> None:
        head, last, sides = line.head.node, line.last.node, line.slot.statement.sides
        if head is None or last is None:
            return
        differentiates = self.known.differentiates
        if is_zero(last) and differentiates(head):
            if len(sides) == 2 and self.values:
                self.set_to_zero()
            else:
                self.values, self.zeroed_at, self.used_in = {}, None, None
        elif not line.exact:
            return
        elif differentiates(head) or (
            line.effect and any(side.node and differentiates(side.node) for side in sides[:-1])
        ):
            self._expire(None)
            self.values.pop(head, None)
            self.values = dict([*self.values.items(), (head, last)][-_MOST_KEPT:])
        elif line.equation is None or (line.effect == "definition" and not line.derived):
            self.objective = last
