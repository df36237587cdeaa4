"""What follows "subject to" is put under the optimum that it confines."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.latex.syntax.feasible import confined, leading_optimum
from symderive.latex.syntax.statements import Side, Statement
from symderive.latex.syntax.tree import Node, items_of, replaced, spanning

_MARKERS = (("subject", "to"), ("s.t.",), ("st",), ("s", ";", "t"), ("such", "that"), ("under",))
_BETWEEN = frozenset(
    [
        ",",
        ":",
        ";",
        "and",
        "the",
        "constraint",
        "constraints",
        "that",
        "for",
        "all",
        "each",
        "every",
    ]
)
_UNREAD = "the constraints of this optimum are not all read"


def as_condition(statement: Statement) -> Node | None:
    """Returns the chain as one tree, such as stands under an optimum."""
    chain = statement.sides[0].node
    for relation, side in zip(statement.relations, statement.sides[1:], strict=True):
        chain = chain and side.node and spanning("relation", relation.kind, chain, side.node)
    return chain


def _is_whole_range(statement: Statement) -> bool:
    """`i = 1, …, m` and `∀i` only say that a constraint holds for every index."""
    last = statement.sides[-1].node
    if statement.role == "range":
        return last is not None and last.parts[0].text == "1"
    return not statement.relations and last is not None and last.text in ("i", "j", "k", "n")


def constraints_at(words: Sequence[Word], start: int) -> tuple[list[Node] | None, int]:
    """Returns the constraints listed from here on, or None if one is not read; and their end."""
    found: list[Node | None] = []
    end = start
    for place, word in enumerate(words[start:], start):
        if isinstance(word, str):
            if word not in _BETWEEN:
                break
            continue
        if found and word.display and word.statement.role == "" and word.statement.opener:
            break
        end = place + 1
        if not _is_whole_range(word.statement):
            is_plain = word.statement.role in ("", "constraint") and word.statement.relations
            found.append(as_condition(word.statement) if is_plain else None)
    conditions = [one for one in found if one is not None]
    is_read = conditions and len(conditions) == len(found)
    return [one for x in conditions for one in _each(x)] if is_read else None, end


def _each(chain: Node) -> list[Node]:
    """`x, y ≥ 0` is two constraints."""
    subjects, bound = chain.parts
    return [spanning("relation", chain.text, one, bound) for one in items_of(subjects)]


def marker_at(words: Sequence[Word], place: int) -> int:
    """Returns how many words say "subject to" here."""
    return next((len(x) for x in _MARKERS if tuple(words[place : place + len(x)]) == x), 0)


def with_constraints(words: Sequence[Word]) -> tuple[Word, ...]:
    changed = list(words)
    for place, slot in enumerate(words):
        if not isinstance(slot, Slot) or place + 1 == len(words):
            continue
        after = place + 1 + (words[place + 1] in (",", ";"))
        if length := marker_at(words, after):
            conditions = constraints_at(words, after + length)[0]
            if conditions or words[after] != "under" or "constraint" in str(words[after:][:4]):
                sides = tuple(_under(side, conditions) for side in slot.statement.sides)
                changed[place] = slot._replace(statement=slot.statement._replace(sides=sides))
    return tuple(changed)


def _under(side: Side, conditions: list[Node] | None) -> Side:
    if side.node is None or (found := leading_optimum(side.node)) is None:
        return side
    if conditions is None or any(leading_optimum(part) for x in conditions for part in x.parts):
        return side._replace(node=None, problem=_UNREAD)
    operator = found.operator
    base, under = operator.parts or (operator, Node("empty", "", (), operator.end, operator.end))
    whole = Node("sub", "", (base, confined(under, conditions)), operator.start, operator.end)
    node = replaced(side.node, {operator: whole})
    node.macros = side.node.macros
    return side._replace(node=node)
