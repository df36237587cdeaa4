"""The chains of a section in order: which one a statement goes on from, and what it leaves."""

from __future__ import annotations

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.roles.objectives import Objectives
from symderive.documents.roles.stationary_points import StationaryPoints
from symderive.documents.roles.steps import Line, Link, Role
from symderive.documents.trees import is_literal, is_zero, mentions, names_of
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node

# How many sentences an equation stays "the one before".
_REACH = 4


class Lines:
    def __init__(self, above: Line | None = None) -> None:
        """A chain may run on past a heading, as it does from slide to slide."""
        self.last = above and above._replace(equation=None, earlier=None)
        self.stationary = StationaryPoints()
        self.objectives = Objectives()
        # The displayed chains by their heads, with what those meant at the time.
        self.by_head: dict[Node, tuple[Line, list[Hypothesis]]] = {}

    def with_objective_only(self) -> Lines:
        """A proof owes no line to its theorem, but works on the same objective."""
        lines = Lines()
        lines.stationary.function = self.stationary.function
        lines.stationary.expression = self.stationary.expression
        return lines

    def before(self, env: Environment, slot: Slot) -> Line | None:
        line = self.last
        if line is None or line.slot.formula == slot.formula:
            return line
        is_far = env.place.ordinal - line.place.ordinal > _REACH
        is_over = is_far or not env.reaches(line.place, line.extent)
        return line._replace(equation=None, earlier=None, bound=None) if is_over else line

    def set_aside(self) -> None:
        """After "for any w", no equation holds because the one before did."""
        self.last = self.last and self.last._replace(equation=None, earlier=None)
        self.stationary.zeroed_at = None

    def continued(self, env: Environment, slot: Slot, cues: Cues) -> Line | None:
        """The line that a statement goes on from: by a leading sign, or by the same left side."""
        statement, before = slot.statement, self.last
        first = statement.sides[0]
        if before is None or not statement.relations:
            return None
        if first.is_missing:
            # In "of rank $= 2$" the left side is a word.
            return before if slot.display or cues.bare or cues.inside else None
        if first.node != before.head.node or not _may_repeat(before, slot):
            return None
        if slot.formula == before.slot.formula:
            is_listed = cues.system and before.links == 1
            is_repeated = statement.relations[0].row > before.row and not is_listed
        else:
            is_repeated = cues.bare and before.place.section == env.place.section
        return before if is_repeated else None

    def resumed(self, env: Environment, link: Link) -> Line | None:
        """The last chain with the link's left side, if that still means the same."""
        head = link.left.node
        if head is None or link.line or head not in self.by_head:
            return None
        line, meaning = self.by_head[head]
        is_same = meaning == env.definitions_for(mentions(head)) and line.last.node is not None
        return line if is_same and _may_repeat(line, link.slot) else None

    def finish(self, env: Environment, line: Line, cues: Cues) -> None:
        slot, above = line.slot, self.last
        if slot.statement.role in ("range", "remark", "forall"):
            return
        self.stationary.note_line(env, line)
        if slot.display and line.head.node is not None:
            self.by_head[line.head.node] = line, env.definitions_for(mentions(line.head.node))
        opens_arrow = cues.sequel is not None and cues.sequel.opener
        is_stated = line.equation or (line.bound and (slot.statement.opener or opens_arrow))
        is_aside = above and above.slot.display and above.place.ordinal == env.place.ordinal
        if slot.display or (is_stated and line.role is not Role.DEFINES and not is_aside):
            self.last = line


def _may_repeat(line: Line, slot: Slot) -> bool:
    """Whether a statement with the head of this line can be a further step of it."""
    statement, head = slot.statement, line.head.node
    if head is None or is_literal(head) or not (line.exact and slot.display) or statement.role:
        return False
    if line.role in (Role.ASKS, Role.DENIES, Role.UPDATES):
        return False
    values = [node for side in (line.last, statement.sides[1]) if (node := side.node)]
    is_update = name_of(head) in names_of(*values)
    is_condition = any(map(is_zero, values[1:])) and line.role is not Role.IDENTITY
    return statement.relations[0].kind == "=" and not is_update and not is_condition
