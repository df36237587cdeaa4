"""Definitions that come after their use."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.trees import (
    Pair,
    by_inverse,
    conditions_in,
    function_named,
    has_moment,
    is_literal,
    mentions,
    names_of,
)
from symderive.latex.syntax.names import call_of, is_density, name_of
from symderive.latex.syntax.tree import Node


def definition_in(slot: Slot, cues: Cues) -> Pair | None:
    """The name and the value, if the text presents this statement as a definition."""
    statement = slot.statement
    if not statement.relations or slot.order in ("skip", "claim") or statement.role == "range":
        return None
    left, right = (side.node for side in statement.sides[:2])
    is_said = cues.stance == "defined" or (cues.explains and cues.stance == "stated")
    kind = statement.relations[0].kind
    if left is None or right is None or not (kind == ":=" or kind in ("=", "equiv") and is_said):
        return None
    name = name_of(left)
    if name is None:
        is_function = cues.stance == "defined" and _gives_function(left, right)
        return (left, right) if is_function else by_inverse(left, right)
    return None if name in names_of(right) or is_literal(right) else (left, right)


def _gives_function(left: Node, right: Node) -> bool:
    """Whether it is g(x) = … with a formula in x. Laws, moments and g'(x) are more than names."""
    name = function_named(left) if call_of(left) else None
    if name is None or is_density(name) or has_moment(left) or conditions_in(left) or "'" in name:
        return False
    return name not in mentions(right) and not mentions(left.parts[1]).isdisjoint(mentions(right))


class Lookahead:
    """The definitions of one block, by name and in order."""

    def __init__(self, slots: Iterable[tuple[Slot, Cues]] = ()) -> None:
        self.definitions: dict[str, list[Pair]] = {}
        for slot, cues in slots:
            if pair := definition_in(slot, cues):
                self.definitions.setdefault(name_of(pair[0]) or "", []).append(pair)

    def __call__(self, env: Environment, names: Iterable[str], offset: int) -> list[Hypothesis]:
        """The next definition of each name that this section has not defined."""
        found = []
        for name in sorted(self.definitions.keys() & names):
            current, coming = env.definition_of(name), self.definitions[name]
            place = bisect_left(coming, offset, key=lambda pair: pair[0].start)
            if place < len(coming) and not (current and env.is_near(current.place)):
                found.append(Hypothesis("definition", coming[place], env.place, support="supposed"))
        return found
