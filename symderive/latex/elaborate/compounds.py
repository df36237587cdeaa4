"""Names whose scripts hold an index in some other way than as a position: w_{y_i}, h_{n-i}.

Each is a family of its own, of which nothing is known but the indices that it varies with.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.latex.elaborate.attempt import Attempt, Value, outside
from symderive.latex.elaborate.guessing import entity_of
from symderive.latex.elaborate.positions import position_of
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import is_position, letter_in, slots_of, spelt, unscripted
from symderive.latex.syntax.tree import Node, replaced
from symderive.terms import Symbol


def _letters(node: Node) -> Iterator[Node]:
    if node.kind in ("name", "sup") and letter_in(node):
        yield node
    else:
        for part in node.parts:
            yield from _letters(part)


def indices_in(at: Attempt, *nodes: Node) -> list[Node]:
    """The letters of the trees that are indices here, each once and in reading order."""
    found = {}
    for one in (letter for node in nodes for letter in _letters(node)):
        letter = spelt(one)
        if letter in at.bound or letter in at.indexing.letters or letter in ("i", "j"):
            found[letter] = one
        else:
            at.labels.add(letter)
    return list(found.values())


def blanked(node: Node, indices: Sequence[Node]) -> str:
    """The tree's spelling, with #1, #2, … for the indices."""
    if len(indices) > 9:
        raise outside("a name with more than nine indices", node)
    # A primed letter is another index than the plain one.
    changes = {one: one for one in _letters(node)}
    changes |= {one: Node("name", f"#{number}") for number, one in enumerate(indices, 1)}
    return spelt(replaced(node, changes))


def hidden_indices(at: Attempt, node: Node) -> list[Node]:
    """All the indices of a scripted name, if any of them is no plain position; or else none."""
    slots = [slot for _, script in unscripted(node)[1] for slot in slots_of(script)]
    for part in (part for slot in slots for part in slot.walk()) if at.parameters else ():
        if part.kind == "name" and part.text in at.parameters:
            raise outside(f"the argument {part.text} in a subscript", node)
    hiding = [slot for slot in slots if not (is_position(slot) or _is_word(at, slot))]
    if not indices_in(at, *hiding):
        return []
    return indices_in(at, *slots)


def _is_word(at: Attempt, slot: Node) -> bool:
    """The i of x_{min,k} is no index, unless a sum binds it."""
    is_spelt = all(part.kind == "name" and part.text not in at.bound for part in slot.parts)
    return slot.kind == "product" and len(slot.parts) > 2 and is_spelt


def compound_of(at: Attempt, node: Node, wanted: str) -> Value | None:
    indices = hidden_indices(at, node)
    if not indices:
        return None
    template = blanked(node, indices)
    reason = f"{spelt(node)} is read as a family of its own, tied to no other symbol"
    at.doubt(reason, GuessKind.TIE, template)
    entity = entity_of(at, template, spelt(node), node, wanted, len(indices))
    positions = [position_of(at, *pair) for pair in zip(indices, entity.ranges, strict=True)]
    return Value(Symbol(template, entity.shape, tuple(positions)), entity.shape)
