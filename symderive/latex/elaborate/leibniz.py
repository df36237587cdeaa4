"""The signs of a derivative: ∇, ∂, and fractions of d or ∂."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.latex.elaborate.attempt import (
    outside,
)
from symderive.latex.elaborate.factors import Item, items_in, node_of
from symderive.latex.syntax.names import name_of, spelt, unscripted
from symderive.latex.syntax.tree import Node, Unreadable, remembered, spanning
from symderive.latex.syntax.vocabulary import VARIATIONS


class Operator(NamedTuple):
    """∇ or ∂/∂x, with what it acts on if that stands in its numerator.

    `variables` has one tree for each order, or None for each where ∇ names none.
    """

    variables: tuple[Node | None, ...]
    is_nabla: bool = False
    operand: Node | None = None


def _factors(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "product" else (node,)


def _joined(factors: Sequence[Node]) -> Node:
    return spanning("product", "", *factors) if factors[1:] else factors[0]


def _order(sign: Node) -> int:
    """Of ∂, d or ∂²; 0 for anything else."""
    base, power = sign.parts if sign.kind == "sup" else (sign, None)
    if base.text not in (*VARIATIONS, "partial") or base.parts:
        return 0
    return 1 if power is None else int(power.text) if power.text in ("2", "3", "4") else 0


def _fraction(top: Sequence[Node], bottom: Sequence[Node]) -> Operator | None:
    """The factors above and below the stroke of ∂²f/∂x∂y."""
    order = _order(top[0])
    if not order or not _order(bottom[0]) or len(bottom) < 2:
        return None
    pieces: list[list[Node]] = []
    for factor in bottom:
        if _order(factor) and (not pieces or pieces[-1]):
            pieces.append([])
        else:
            pieces[-1].append(factor)
    if not all(pieces):
        return None
    variables = [_joined(piece) for piece in pieces]
    if len(variables) < order:
        last = variables[-1]
        is_power = last.kind == "sup" and last.parts[1].text == str(order - len(variables) + 1)
        variables[-1:] = [last.parts[0] if is_power else last] * (order - len(variables) + 1)
    return Operator(tuple(variables), False, _joined(top[1:]) if top[1:] else None)


def operator_in(node: Node) -> Operator | None:
    if node.kind == "fraction":
        return _fraction(*map(_factors, node.parts))
    base, listed = unscripted(node)
    if base.kind != "operator" or base.text not in ("nabla", "partial"):
        return None
    scripts = dict(listed)
    power, under = scripts.get("sup"), scripts.get("sub")
    if power is not None and power.text != "2" or under is None and base.text == "partial":
        raise outside(spelt(node), node)
    variables: tuple[Node | None, ...] = (under,)
    if under is not None and under.kind in ("product", "list"):
        if power is None and under.kind == "list" or len(under.parts) > 2:
            raise outside("a gradient by several variables at once", node)
        variables = under.parts
    return Operator(
        variables * 2 if power and len(variables) == 1 else variables, base.text == "nabla"
    )


def slashed_derivative(items: Sequence[Item]) -> Node | None:
    """The product with its ∂f/∂x set as a fraction."""
    for stroke, item in enumerate(items):
        if item != "/":
            continue
        start = stroke - 1
        while start and isinstance(items[start - 1], Node) and not _is_d(items[start]):
            start -= 1
        end = stroke + 1
        while end + 1 < len(items) and _is_d(items[end]) and isinstance(items[end + 1], Node):
            if end > stroke + 1 and "/" in items[end + 2 : end + 3]:
                break
            end += 2
        if _is_d(items[start]) and end > stroke + 1:
            top, bottom = node_of(items[start:stroke]), node_of(items[stroke + 1 : end])
            fraction = Node("fraction", "", (top, bottom), top.start, bottom.end)
            if operator_in(fraction):
                return node_of([*items[:start], fraction, *items[end:]])
    return None


def _is_d(item: Item) -> bool:
    if not isinstance(item, Node):
        return False
    return (item.parts[0] if item.kind == "sup" else item).text in ("d", "partial")


@remembered
def slopes_in(node: Node) -> tuple[tuple[Node, Node], ...]:
    """Returns what each derivative of the tree is of, by its looks, and what it is by."""
    if node.kind == "binary":
        node = slashed_derivative(items_in(node)) or node
    found = [slope for part in node.parts for slope in slopes_in(part)]
    factors = _factors(node)
    for sign, following in zip(factors, (*factors[1:], None), strict=True):
        try:
            operator = operator_in(sign)
        except Unreadable:
            continue
        if operator and (body := operator.operand or following):
            found += [(body, one) for one in operator.variables if one is not None]
    return tuple(dict.fromkeys(found))


def is_one_slope(node: Node) -> bool:
    """Whether the tree is ∂L/∂x or ∇ₓL for two names, and nothing more."""
    slopes = slopes_in(node)
    if len(slopes) != 1 or not all(map(name_of, slopes[0])):
        return False
    node = node.kind == "binary" and slashed_derivative(items_in(node)) or node
    operator = operator_in(_factors(node)[0])
    return operator is not None and len(_factors(node)) == 1 + (operator.operand is None)
