"""Names that were read as symbols of their own, but may be members of a family that is varied.

The w_c of a softmax loss is w_k for one k, whereas w_0, w_old and the W_q beside W_k are not.
"""

from __future__ import annotations

from symderive.latex.elaborate.attempt import MATRIX, SCALAR_KIND, Attempt, kind_of
from symderive.latex.syntax.names import (
    call_of,
    is_capital,
    is_counter,
    letter_in,
    name_of,
    slots_of,
    spelt,
    stem,
    template_of,
    unscripted,
)
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import INDEX_LETTERS

# Two times, such as s and t, are usually meant to differ.
_CLASS_LETTERS = INDEX_LETTERS - {"t"} | {"c", "y"}


def may_share_a_member(at: Attempt, name: str, variable: str) -> bool:
    """Whether `name` may be the variable itself, or a part of it, for some value of a subscript."""
    if name == variable or name in at.scope.constants or not {name, variable} <= at.entities.keys():
        return False
    one, other = at.entities[name], at.entities[variable]
    (base, scripts), (head, own) = unscripted(one.node), unscripted(other.node)
    if base.text != head.text or not scripts:
        return False
    kind, whole = (kind_of(at.sizes.shape(x.shape)) for x in (one, other))
    is_counted = _is_counted(at, one.node) or _is_counted(at, other.node)
    if not own:
        is_part = kind != whole and (kind == SCALAR_KIND or whole == MATRIX)
        slots = [slot for _, script in scripts[:1] for slot in slots_of(script)]
        return is_part and not one.ranges and all(_is_open(x, is_counted) for x in slots)
    if kind != whole or _layout(scripts) != _layout(own) or is_capital(name) and not is_counted:
        return False
    differing = [
        (slot, rival, place == "sub" or is_counter(script))
        for (place, script), (_, beside) in zip(scripts, own, strict=True)
        for slot, rival in zip(slots_of(script), slots_of(beside), strict=True)
        if spelt(slot) != spelt(rival)
    ]
    return bool(differing) and all(
        is_position and _may_coincide(slot, rival, is_counted)
        for slot, rival, is_position in differing
    )


def _layout(scripts: list[tuple[str, Node]]) -> list[tuple[str, int]]:
    return [(kind, len(slots_of(script))) for kind, script in scripts]


def _is_counted(at: Attempt, node: Node) -> bool:
    """Whether a sum, or an index that the text declares, runs through the name's family."""
    template = template_of(node) or ""
    letters = {*at.clues.tagged("summed"), *at.scope.indices}
    return any(at.clues.has("at " + letter, template) for letter in letters)


def _may_coincide(slot: Node, rival: Node, is_counted: bool) -> bool:
    """k and k + 1 never do."""
    is_shift = letter_in(slot) is not None and letter_in(slot) == letter_in(rival)
    return not is_shift and _is_open(slot, is_counted) and _is_open(rival, is_counted)


def _is_open(slot: Node, is_counted: bool) -> bool:
    """Whether the slot may hold any position, as c, ŷ, y_i and y(i) may, and no word or digit."""
    call = call_of(slot)
    letter = stem(letter_in(slot) or name_of(call[0] if call else slot) or "")
    is_letter = len(letter) == 1 and letter.isalpha() or letter.startswith("\\")
    is_upright = spelt(slot).startswith(("\\mathrm", "\\text"))
    return is_letter and not is_upright and (is_counted or letter in _CLASS_LETTERS)
