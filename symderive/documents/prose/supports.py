"""A random number whose density has a formula, and the interval on which that formula holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import numbered
from symderive.latex.syntax.names import call_of, name_of
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, items_of, spanning

_STATED = re.compile(
    r"\$(?P<subject>\d+) (?:ha(?:s|ve)|(?:be|is) (?:[a-z]+ ){0,4}?with) (?:the |an? )?"
    r"(?:probability )?(?:density|pdf)(?: function)?(?: given by)? \$(?P<formula>\d+)"
)


def densities_with_support(words: Sequence[Word]) -> Iterator[tuple[int, Declaration]]:
    """`other` is the integral of the density over its interval."""
    found = _STATED.search(numbered(words)) if "density" in words or "pdf" in words else None
    if found is None:
        return
    slots = {at: word.statement for at, word in enumerate(words) if isinstance(word, Slot)}
    place = int(found["formula"])
    subject, sides = slots[int(found["subject"])].sides[0].node, slots[place].sides
    left, formula = sides[0].node, sides[-1].node
    call = call_of(left) if left and sides[1:] else None
    if not (subject and name_of(subject) and call and formula) or len(call[1]) != 1:
        return
    (point,) = call[1]
    later = (_interval(one, point) for at, one in slots.items() if at > place)
    ends = (_endless(point, -1), _endless(point, 1)) if formula.kind == "cases" else None
    if ends := ends or next(filter(None, later), None):
        yield (
            place,
            Declaration("support", subject, other=spanning("integral", "", point, formula, *ends)),
        )


def _endless(near: Node, sign: int) -> Node:
    infinity = Node("mark", "inf", (), near.start, near.end)
    return infinity if sign > 0 else spanning("negate", "", infinity)


def _interval(statement: Statement, point: Node) -> tuple[Node, Node] | None:
    """Of x ≥ a, a ≤ x ≤ b, x ∈ [a, b], x ∈ ℝ, or a bare [a, b]."""
    sides = [side.node for side in statement.sides if side.node]
    signs = "".join(sign.kind[0] for sign in statement.relations)
    if len(sides) != len(signs) + 1:
        return None
    if signs == "<<" and sides[1] == point:
        return sides[0], sides[2]
    if signs == ">" and sides[0] == point:
        return sides[1], _endless(point, 1)
    if not signs or signs == "i" and sides[0] == point:
        if sides[-1].text == "\\mathbb{R}":
            return _endless(point, -1), _endless(point, 1)
        if sides[-1].kind == "group" and len(ends := items_of(sides[-1].parts[0])) == 2:
            return (ends[0], ends[1]) if sides[-1].text != "{" else None
    return None
