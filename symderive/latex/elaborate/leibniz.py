"""The signs of a derivative: ∇, ∂, and fractions of d or ∂."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.latex.elaborate.attempt import (
    outside,
)
from symderive.latex.syntax.names import spelt, unscripted
from symderive.latex.syntax.tree import Node, spanning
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
