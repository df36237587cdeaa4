"""A formula of the text, adapted to a call that is spelt otherwise than its left side."""

from __future__ import annotations

from symderive.latex.elaborate.attempt import Attempt
from symderive.latex.elaborate.clues import clues_in
from symderive.latex.elaborate.scope import Function
from symderive.latex.elaborate.symbols import member_of
from symderive.latex.syntax.names import (
    is_capital,
    is_density,
    name_of,
    signature_of,
    spelt,
    stem,
)
from symderive.latex.syntax.tree import Node, items_of, replaced, spanning

LOSSES = ("L", "l", "\\ell", "J")


def without_data(function: Function, place: int) -> Function | None:
    """ℓ(θ; x) is also written ℓ(θ). But f(x) may be the marginal of f(x | θ), or another f."""
    head, bracket = function.left.parts
    inside = bracket.parts[0]
    is_cut = inside.kind == "list" and inside.text[place : place + 1] in (";", "|")
    if not is_cut or stem(spelt(head)) not in LOSSES:
        return None
    items = inside.parts[: place + 1]
    kept = spanning("list", inside.text[:place], *items) if place else items[0]
    return Function(spanning("product", "", head, spanning("group", "(", kept)), function.body)


def at_numbers(head: Node, function: Function) -> Function:
    """f_1(x) is the formula for f_k(x), with 1 for k."""
    here, there = (member_of(x) if x.parts else None for x in (head, function.left.parts[0]))
    pairs = zip(there.slots, here.slots, strict=True) if here and there else ()
    changes = {old: new for old, new in pairs if old.kind == "name" and new.kind == "number"}
    if not changes or any(("summed", old.text) in clues_in(function.body) for old in changes):
        return function
    return Function(*(replaced(node, changes) for node in function))


def by_subscript(
    at: Attempt, head: Node, bracket: Node
) -> tuple[Function, tuple[Node, ...]] | None:
    """Where h_θ(x) has a formula in θ, h_w(x) is a function of w and x. Returns it, and those."""
    if head.kind != "sub" or not (name := name_of(head.parts[1])) or is_density(spelt(head)):
        return None
    (base, script), items = head.parts, items_of(bracket.parts[0])
    signature = signature_of(bracket, by_names=False)
    for function in filter(None, (one.get(signature) for one in at.scope.functions.values())):
        own, parameters = function.left.parts
        if own.kind != "sub" or own.parts[0] != base or not (letter := name_of(own.parts[1])):
            continue
        if ("bare", letter) in clues_in(function.body) and is_capital(letter) == is_capital(name):
            slots = ",".join(f"#{k + 2}" for k in range(len(items)))
            template = Node("name", f"{spelt(base)}_{{#1}}({slots})", (), head.start, head.end)
            inside = spanning(
                "list", "," * len(items), own.parts[1], *items_of(parameters.parts[0])
            )
            left = spanning("product", "", template, spanning("group", "(", inside))
            return Function(left, function.body), (script, *items)
    return None
