"""Subscripts as positions along an axis, and the entries that they pick out."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.elaborate.attempt import Attempt, Misfit, Value, outside
from symderive.latex.syntax.names import letter_in, slots_of, spelt
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node
from symderive.terms import (
    ONE,
    SCALAR,
    Add,
    Entry,
    Index,
    IndexValue,
    Position,
    Shape,
    Shifted,
    Size,
    number,
)
from symderive.terms.unify import has_unknown

_MAX_SHIFT_DIGITS = 6


def is_whole_axis(slot: Node) -> bool:
    return slot.kind == "mark" and slot.text in (":", "cdot", "*")


def split_slots(script: Node) -> tuple[Node, ...]:
    """As `slots_of`, but the 12 of a_{12} is two positions."""
    if script.kind == "number" and len(script.text) == 2 and script.text.isdigit():
        return tuple(Node("number", digit, (), script.start, script.end) for digit in script.text)
    return slots_of(script)


def shift_in(slot: Node) -> int:
    while slot.kind == "group":
        slot = slot.parts[0]
    if slot.kind != "sum":
        return 0
    step = slot.parts[1]
    digits = (step.parts[0] if step.kind == "negate" else step).text
    if not digits.isdigit() or len(digits) > _MAX_SHIFT_DIGITS:
        raise outside(f"the position {spelt(slot)}", slot)
    return -int(digits) if step.kind == "negate" else int(digits)


def shifted(position: Index | Shifted, by: int) -> Index | Shifted:
    index, before = position if isinstance(position, Shifted) else (position, 0)
    return Shifted(index, before + by) if before + by else index


def index_in(position: Index | Shifted) -> Index:
    return position.variable if isinstance(position, Shifted) else position


def free_index(at: Attempt, letter: str) -> Index:
    at.indexing.letters.add(letter)
    if letter not in at.free:
        at.free[letter] = Index(letter, at.sizes.unknown())
        at.unlimited.append(at.free[letter])
    return at.free[letter]


def is_last(at: Attempt, letter: str, axis: Size) -> bool:
    """Whether the letter is the n of x_n, and no index."""
    if letter in at.bound or letter in at.scope.indices or letter in ("i", "j"):
        return False
    axis = at.sizes.resolve(axis)
    is_size = has_unknown(axis) and letter in at.scope.sizes and letter not in ("k", "l", "t")
    return is_size or axis.letter == letter or at.clues.has("limit", letter)


def position_of(at: Attempt, slot: Node, axis: Size, *owner: Value) -> Position:
    """An index that runs along `axis` takes its size."""
    letter = letter_in(slot)
    if letter is None or is_last(at, letter, axis):
        size = read_size(slot)
        if size is None or size.letters & at.bound.keys():
            raise outside(f"the position {spelt(slot)}", slot)
        return size
    position = at.bound.get(letter) or free_index(at, letter)
    complaint = f"the index {letter} runs over two different sizes" + ", one in {}" * len(owner)
    if not owner and not at.sizes.unify(index_in(position).size, axis):
        raise Misfit(complaint, excusable=True)
    at.same(index_in(position).size, axis, complaint, *owner)
    return shifted(position, shift_in(slot))


def index_value(at: Attempt, letter: str) -> Value:
    position = at.bound.get(letter) or free_index(at, letter)
    at.counted.add(letter)
    term = IndexValue(index_in(position))
    if isinstance(position, Shifted):
        return Value(Add((term, number(position.by))), SCALAR)
    return Value(term, SCALAR)


def entry_of(at: Attempt, whole: Value, slots: Sequence[Node]) -> Value:
    rows, columns = whole.shape
    places: list[Node | None] = [None if is_whole_axis(slot) else slot for slot in slots]
    if len(places) == 1 and whole.shape.is_vector and not whole.shape.is_scalar:
        places.insert(columns == ONE, None)
    elif len(places) != 2 or whole.shape.is_scalar:
        raise Misfit("the subscript does not pick an entry of {}", whole, excusable=True)
    row, column = (
        None if slot is None else _within(at, slot, axis, whole)
        for slot, axis in zip(places, whole.shape, strict=True)
    )
    shape = Shape(rows if row is None else ONE, columns if column is None else ONE)
    return Value(Entry(whole.term, row, column), shape)


def _within(at: Attempt, slot: Node, axis: Size, whole: Value) -> Position:
    position = position_of(at, slot, axis, whole)
    if isinstance(position, Size):
        place, length = position.constant, at.sizes.resolve(axis).constant
        is_outside = place is not None and (place < 1 or length is not None and place > length)
    else:
        is_outside = isinstance(at.bound.get(letter_in(slot) or ""), Shifted)
    if is_outside:
        raise Misfit("{} has no such entry, counting from 1", whole, excusable=True)
    return position
