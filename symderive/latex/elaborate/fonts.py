"""Entries that are set in another font than their whole: the w_j of a bold w, the a_{ij} of A."""

from __future__ import annotations

from symderive.latex.elaborate.positions import is_whole_axis, split_slots
from symderive.latex.syntax.names import (
    is_bold,
    is_position,
    rescripted,
    slots_of,
    stem,
    unscripted,
)
from symderive.latex.syntax.tree import Node, remembered, spanning

# A whole, and the slots that would pick a part of it.
Split = tuple[Node, tuple[Node, ...]]

_BOLD = ("\\mathbf", "\\boldsymbol", "\\vec")


@remembered
def splits_of(node: Node) -> list[Split]:
    """Each whole that the scripted name may be a part of, in its own font."""
    base, scripts = unscripted(node)
    if not scripts or scripts[0][0] != "sub":
        return []
    script, splits = scripts[0][1], []
    for slots in dict.fromkeys((slots_of(script), split_slots(script))):
        for count in (1, 2)[: len(slots)]:
            kept, picked = slots[:-count], slots[-count:]
            if all(is_position(s) or is_whole_axis(s) for s in picked) and any(
                map(is_position, picked)
            ):
                rest = [spanning("list", "," * (len(kept) - 1), *kept)] if kept[1:] else kept
                if not kept or script.kind != "number":
                    whole = rescripted(base, [*(("sub", part) for part in rest), *scripts[1:]])
                    splits.append((whole, picked))
    return splits


@remembered
def splits_in_other_fonts(node: Node) -> list[Split]:
    """Each whole in bold, or in capitals, that a plain name may be an entry of."""
    splits = []
    for whole, slots in splits_of(node):
        base, scripts = unscripted(whole)
        if is_bold(base.text) or not all(map(is_position, slots)):
            continue
        before, letter, after = base.text.rpartition(stem(base.text))
        capitals = [letter.upper()] * (len(slots) == 2 and len(letter) == 1 and letter.islower())
        spellings = [f"{font}{{{one}}}" for one in (letter, *capitals) for font in _BOLD]
        for spelling in (*spellings, *capitals):
            head = Node("name", before + spelling + after, (), base.start, base.end)
            splits.append((rescripted(head, scripts), slots))
    return splits
