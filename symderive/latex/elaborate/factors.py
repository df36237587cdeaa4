"""A product as one flat run of factors and infix signs, since operators reach across both."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.elaborate.clues import core_of, is_bracket
from symderive.latex.syntax.tree import Node, Unreadable, spanning

Item = Node | str


def items_in(node: Node) -> list[Item]:
    tail: list[Item] = []
    while node.kind == "binary":
        tail[:0] = [node.text, *items_in(node.parts[1])]
        node = node.parts[0]
    return [*(node.parts if node.kind == "product" else (node,)), *tail]


def node_of(items: Sequence[Item]) -> Node:
    """The tree that `items_in` would flatten to these."""
    result: Node | None = None
    infix = ""
    factors: list[Node] = []
    for item in (*items, ""):
        if isinstance(item, Node):
            factors.append(item)
            continue
        if not factors:
            raise Unreadable("a sign lacks its operand")
        segment = spanning("product", "", *factors) if factors[1:] else factors[0]
        result = segment if result is None else spanning("binary", infix, result, segment)
        infix, factors = item, []
    assert result is not None
    return result


def is_operator(node: Node) -> bool:
    while node.kind in ("sub", "sup"):
        node = node.parts[0]
    return node.kind == "operator"


def reach_of(items: Sequence[Item], place: int) -> int:
    """The end of the one operand that starts at `place`, by its looks: `log det A`, `p(x)`, `y`."""
    while isinstance(item := items[place], Node) and is_operator(item) and place + 1 < len(items):
        base = item
        while base.parts:
            base = base.parts[0]
        if base.text in ("sum", "prod", "min", "max") and item.parts:
            return len(items)
        place += 1
    following = items[place + 1] if place + 1 < len(items) else None
    is_head = isinstance(item, Node) and core_of(item)[0] and not core_of(item)[1]
    return place + 1 + bool(is_head and isinstance(following, Node) and is_bracket(following))
