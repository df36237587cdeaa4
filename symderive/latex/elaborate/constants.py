"""Numbers, and the names that stand for an identity, zeros, ones, a basis vector or a delta."""

from __future__ import annotations

from fractions import Fraction

from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Value,
    outside,
)
from symderive.latex.elaborate.guessing import declared_shape, shows_array
from symderive.latex.elaborate.positions import entry_of, position_of, split_slots
from symderive.latex.syntax.names import (
    is_bold,
    is_position,
    letter_in,
    stem,
    template_of,
    unscripted,
)
from symderive.latex.syntax.spaces import read_size, read_space
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import ONE, SCALAR, Basis, Delta, Identity, Number, Ones, Shape, Zero

_MAX_DIGITS = 400
_FONTS = ("{}", "\\mathbf{{{}}}", "\\mathbb{{{}}}", "\\vec{{{}}}", "\\underline{{{}}}")
_SPELLINGS = {
    font.format(letter): meaning
    for font in _FONTS
    for letter, meaning in (("I", "identity"), ("0", "zero"), ("1", "ones"))
} | {"\\mathrm{Id}": "identity", "e": "basis", "\\mathbf{e}": "basis", "\\vec{e}": "basis"}
_SPELLINGS["\\delta"] = "delta"


def number_of(at: Attempt, node: Node, wanted: str) -> Value:
    if len(node.text) > _MAX_DIGITS:
        raise Unreadable(f"a number has more than {_MAX_DIGITS} digits", node.start)
    if node.text.isdigit():
        return Value(Number(Fraction(int(node.text))), SCALAR)
    value = Fraction(node.text)
    return Value(Number(value), SCALAR)


def is_zero(value: Value) -> bool:
    """Zero takes any shape."""
    return isinstance(value.term, Number) and not value.term.value


def zero_like(zero: Value, shape: Shape) -> Value:
    if shape.is_scalar:
        return zero
    return Value(Zero(shape).at_span(*zero.term.span) if zero.term.span else Zero(shape), shape)


def constant_of(at: Attempt, node: Node, name: str, wanted: str) -> Value | None:
    scope = at.scope
    base = node.parts[0] if node.kind == "sub" else node
    stated = scope.meanings.get(name) or scope.meanings.get(base.text)
    meaning = stated or _SPELLINGS.get(base.text)
    if meaning is None or base.parts:
        return None
    script = node.parts[1] if node.parts else None
    if (
        stated
        and name not in scope.meanings
        and script
        and stem(script.text)[:2].isalpha()
        and stem(script.text)[1:]
    ):
        # J may be the identity, and J_sym something else.
        return None
    declared = scope.shapes.get(name)
    is_digit = base.text.rstrip("}")[-1] in "01"
    if not (stated or is_digit) and (name in scope.defined or base.text in scope.defined):
        return None
    match meaning:
        case "identity" if declared is None or declared.is_square and not declared.is_scalar:
            return _identity(at, script, declared)
        case "zero" | "ones":
            return _filled(at, meaning, script, declared, wanted)
        case "basis" if script is not None and is_position(script):
            if stated or _looks_like_basis(at, node, name, wanted):
                size = (declared_shape(at, name, node) or at.shaped(COLUMN)).rows
                return Value(Basis(size, position_of(at, script, size)), Shape(size, ONE))
        case "delta" if script is not None and (stated or declared_shape(at, name, node) is None):
            return _delta(at, script, bool(stated))
    return None


def _identity(at: Attempt, script: Node | None, declared: Shape | None) -> Value | None:
    size = declared.rows if declared else at.sizes.unknown()
    if script is not None:
        slots = split_slots(script)
        # Beside K_{nm}, I_{nm} is an entry too, and no identity of size nm.
        letters = {*at.bound, *"ijkl"} | {x for x in "mn" if len(at.clues.tagged("at " + x)) > 1}
        if len(slots) == 2 and all(letter_in(s) in letters for s in slots):
            options = {"an entry of the identity": 0.0, "an indicator": 1.0}
            if not declared and at.choose("I_{ij}", "entry", options) == "an indicator":
                return None
            return entry_of(at, Value(Identity(size), Shape(size, size)), slots)
        shape = read_space(script)
        named = shape.rows if shape and shape.is_square else read_size(script)
        if len(slots) == 2 and slots[0] == slots[1]:
            named = read_size(slots[0]) if script.kind != "number" else named
        if named is None or named.letters & at.bound.keys() or named.constant == 0:
            return None
        is_label = script.kind == "name" and script.text.startswith("\\")
        size = size if is_label else named
    at.written_sizes.append(size)
    return Value(Identity(size), Shape(size, size))


def _filled(
    at: Attempt, meaning: str, script: Node | None, declared: Shape | None, wanted: str
) -> Value:
    shape = declared
    if script is not None and shape is None:
        shape = read_space(script)
        slots = split_slots(script) if script.kind != "number" else (script,)
        sizes = [read_size(slot) for slot in slots]
        if shape is None and len(sizes) <= 2 and all(sizes):
            shape = Shape.of(*filter(None, sizes))
        if shape is None or (shape.rows.letters | shape.columns.letters) & at.bound.keys():
            raise outside("an indicator function", script)
    at.written_sizes += shape or ()
    if meaning == "zero":
        return Value(Zero(shape), shape) if shape else Value(Number(Fraction(0)), SCALAR)
    if shape is None:
        shape = at.shaped(COLUMN)
        at.unsized_ones.append(shape.rows)
    at.written_sizes += shape
    return Value(Ones(shape), shape)


def _looks_like_basis(at: Attempt, node: Node, name: str, wanted: str) -> bool:
    """e_i is far more often an error term, unless it is used as a vector."""
    scope, template, head = at.scope, template_of(node) or "", unscripted(node)[0].text
    is_taken = template in scope.defined or template in scope.ties or template in scope.shapes
    if is_taken or name in scope.shapes or head in scope.shapes or at.clues.has("bare", head):
        return False
    if node is at.head or letter_in(node.parts[1]) in ("t", "k") and not at.bound:
        return False
    is_vector = is_bold(name) or shows_array(at, name) or wanted in (ARRAY, COLUMN, MATRIX)
    statement = f"{head}_i is a standard basis vector"
    if wanted == SCALAR_KIND or not is_vector and statement not in at.assumes:
        return False
    at.presume(statement)
    return True


def _delta(at: Attempt, script: Node, stated: bool) -> Value | None:
    slots = split_slots(script)
    letters = [letter_in(slot) for slot in slots]
    if len(slots) != 2 or not all(map(is_position, slots)):
        return None
    if not stated:
        is_indexed = any(x in INDEX_LETTERS or x in at.bound for x in letters)
        if (
            not is_indexed
            or "\\delta_{#1,#2}" in at.scope.defined
            or at.head
            and script in at.head.parts
        ):
            return None
        at.assumes["\\delta_{ij} is Kronecker's delta"] = None
    axis = at.sizes.unknown()
    return Value(Delta(*(position_of(at, slot, axis) for slot in slots)), SCALAR)
