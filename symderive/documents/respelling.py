"""Names that only the whole document shows to be names: the z^l of a layer, dW, Δ, and x[n]."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from symderive.documents.outline.blocks import Slot
from symderive.latex.elaborate.leibniz import is_one_slope, operator_in, slopes_in
from symderive.latex.syntax.names import (
    INCREMENT,
    UNFENCED,
    is_capital,
    is_density,
    letter_in,
    name_of,
    rescripted,
    stem,
    unscripted,
)
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS

_LOSSES = ("L", "J", "E", "C", "\\ell")
_LAYERS = ("l", "\\ell", "L")


class Respelling:
    """Nobody differentiates by an l-th power, or sets a differential equal to a gradient."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self.has_layers = self.has_gradients = self.has_delta = False
        self.subscripted: set[str] = set()
        losses: set[Node] = set()
        for slot in slots:
            nodes = [side.node for side in slot.statement.sides if side.node]
            self.subscripted.update(*map(_indexed_in_brackets, nodes))
            variables = [variable for node in nodes for _, variable in slopes_in(node)]
            bodies = (body for node in nodes for body, _ in slopes_in(node))
            losses.update(body for body in bodies if not body.parts and stem(body.text) in _LOSSES)
            self.has_layers |= any(map(_has_layer, variables))
            if variables and len(nodes) > 1 and is_one_slope(nodes[1]):
                self.has_delta |= nodes[0].text == "\\Delta"
                self.has_gradients |= nodes[0].parts[1:] == (variables[0],) and _is_d(
                    nodes[0].parts[0]
                )
        self.loss = losses.pop() if len(losses) == 1 else None

    def of(self, slot: Slot) -> Slot:
        if not (self.has_layers or self.has_gradients or self.has_delta or self.subscripted):
            return slot
        sides = (x._replace(node=x.node and self._tree(x.node)) for x in slot.statement.sides)
        return slot._replace(statement=slot.statement._replace(sides=tuple(sides)))

    def _tree(self, node: Node) -> Node:
        base, scripts = unscripted(node)
        if self.has_delta and base.text.startswith(INCREMENT):
            delta = Node("name", "\\Delta", (), base.start, base.start + len("\\Delta"))
            letter = Node("name", base.text[len(INCREMENT) : -1], (), delta.end, base.end)
            return spanning("product", "", delta, rescripted(letter, scripts))
        parts = [self._tree(part) for part in node.parts]
        if node.kind == "product":
            parts = [
                x for part in parts for x in (part.parts if part.kind == "product" else (part,))
            ]
            parts = _with_subscripts(parts, self.subscripted)
        if self.has_layers and _has_layer(node):
            parts[1] = spanning("group", UNFENCED, parts[1])
        elif self.has_gradients and node.kind == "product":
            parts = _with_gradients_joined(parts)
        if tuple(parts) == node.parts:
            return node
        if (
            node.kind == "fraction"
            and not (self.has_layers or self.subscripted)
            and operator_in(node)
        ):
            return node
        is_lone = node.kind == "product" and len(parts) == 1
        tree = (
            parts[0] if is_lone else Node(node.kind, node.text, tuple(parts), node.start, node.end)
        )
        tree.macros = node.macros
        return tree


def _has_layer(node: Node) -> bool:
    is_scripted = node.kind == "sup" and node.parts[1].kind != "group"
    return is_scripted and letter_in(node.parts[1]) in _LAYERS and bool(name_of(node.parts[0]))


def _indexed_in_brackets(node: Node) -> Iterator[str]:
    """Nobody puts a lone index in square brackets to multiply by it. E[n] is a mean, though."""
    products = (part.parts for part in node.walk() if part.kind == "product")
    for name, following in chain.from_iterable(map(pairwise, products)):
        place = _place_in(following)
        is_small = name.kind == "name" and len(stem(name.text)) == 1 and not is_capital(name.text)
        if is_small and place and place.text in INDEX_LETTERS and not is_density(name.text):
            yield name.text


def _place_in(factor: Node) -> Node | None:
    bracket = unscripted(factor)[0]
    is_square = (bracket.kind, bracket.text) == ("group", "[")
    return (
        bracket.parts[0] if is_square and all(map(_is_counted, bracket.parts[0].walk())) else None
    )


def _is_counted(part: Node) -> bool:
    return part.kind in ("sum", "negate", "number") or part.text in (*INDEX_LETTERS, "N", "T")


def _with_subscripts(factors: list[Node], names: set[str]) -> list[Node]:
    joined: list[Node] = []
    for factor in factors:
        if joined and joined[-1].text in names and (place := _place_in(factor)):
            (bracket, scripts), name = unscripted(factor), joined.pop()
            factor = rescripted(Node("sub", "", (name, place), name.start, bracket.end), scripts)
        joined.append(factor)
    return joined


def _is_d(node: Node) -> bool:
    return node.text == "d" and not node.parts


def _with_gradients_joined(factors: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for factor in factors:
        base, scripts = unscripted(factor)
        if joined and _is_d(joined[-1]) and base.kind == "name":
            name = Node("name", f"d{{{base.text}}}", (), joined.pop().start, base.end)
            factor = rescripted(name, scripts)
        joined.append(factor)
    return joined
