"""Brackets and bars: grouping, tuples, norms, determinants and inner products."""

from __future__ import annotations

from typing import Literal

from symderive import terms as t
from symderive.latex.elaborate import arithmetic
from symderive.latex.elaborate.arithmetic import multiplied, scalar, transposed
from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MARGIN,
    MATRIX,
    Attempt,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.guessing import known_shape
from symderive.latex.elaborate.matrices import line_of, tuple_of
from symderive.latex.elaborate.opaque import opaque_norm
from symderive.latex.elaborate.sets import count_of
from symderive.latex.syntax.names import head_of, is_capital, name_of, spelt, stem
from symderive.latex.syntax.tree import Node

NormKind = Literal["2", "F", "1", "inf"]

_NORMS: dict[str, NormKind] = {"2": "2", "F": "F", "1": "1", "inf": "inf", "Fro": "F", "fro": "F"}


def bracketed(at: Attempt, node: Node, wanted: str) -> Value:
    inside = node.parts[0]
    if node.text == "||":
        return norm_of(at, node, None)
    if node.text == "|":
        return _between_bars(at, node)
    if node.text == "<":
        return _between_angles(at, node)
    if inside.kind != "list":
        return at.value(inside, wanted)
    if node.text in ("(", "[") and not inside.text.strip("|") and _is_augmented(at, inside):
        return line_of(at, inside.parts, "across", lambda item: at.value(item, ARRAY))
    if node.text not in ("(", "[") or inside.text.strip(",;"):
        raise outside("a set or a condition", node)
    return tuple_of(at, inside, wanted)


def _is_augmented(at: Attempt, inside: Node) -> bool:
    """(A | b), where A is known to be a matrix, is no condition."""
    shapes = (known_shape(at, x, Node("name", x)) for x in sorted(letters_in(inside.parts[0])))
    return not at.clues.has("moments") and any(x and kind_of(x) == MATRIX for x in shapes)


def norm_of(at: Attempt, node: Node, script: Node | None) -> Value:
    value = at.value(node.parts[0], ARRAY)
    is_matrix = kind_of(value.shape) == MATRIX
    if script is None:
        options = {"the Frobenius norm": 0.0, "the spectral norm": MARGIN}
        is_frobenius = is_matrix and "Frobenius" in at.choose("a matrix norm", "norm", options)
        return scalar(t.Norm(value.term, "F" if is_frobenius else "2"))
    if script.kind == "sub" and script.parts[0].text in ("\\ell", "L", "l"):
        script = script.parts[1]
    kind = None if script.parts else _NORMS.get(stem(script.text))
    if kind is None:
        return _weighted_norm(at, value, script)
    if is_matrix and kind != "F":
        at.doubt(f"the {kind}-norm of a matrix is read as the induced norm, and may be entrywise")
    return scalar(t.Norm(value.term, kind))


def _weighted_norm(at: Attempt, value: Value, script: Node) -> Value:
    name = name_of(script.parts[0] if script.kind == "sup" else script)
    if (
        name is None
        or not is_capital(name)
        or "\\mathcal" in name
        or kind_of(value.shape) != COLUMN
    ):
        if at.scope.opaque:
            return opaque_norm(at, value, script)
        raise outside(f"the norm with the subscript {spelt(script)}", script)
    at.presume(f"\\|x\\|_{{{spelt(script)}}}^2 is x^T {spelt(script)} x")
    weight = at.value(script, MATRIX)
    at.square(weight, "a weighted norm")
    weighted = multiplied(at, transposed(value), weight)
    return scalar(t.Apply("sqrt", multiplied(at, weighted, value).term))


def _between_bars(at: Attempt, node: Node) -> Value:
    inside = node.parts[0]
    name = name_of(inside)
    is_set = (
        name and "\\mathcal" in name and not (name in at.scope.shapes or name in at.scope.defined)
    )
    if is_set or at.clues.has("set", head_of(spelt(inside))):
        return scalar(count_of(at, inside))
    value = at.value(inside)
    if value.shape.is_scalar:
        return scalar(t.Apply("abs", value.term))
    if value.shape.is_vector:
        if at.choose(node, "bars", {"a length": 0, "entrywise": MARGIN}) == "a length":
            return scalar(t.Norm(value.term, "2"))
    elif at.choose(node, "bars", {"a determinant": 0, "entrywise": 3}) == "a determinant":
        at.square(value, "a determinant")
        return scalar(t.Determinant(value.term))
    return Value(t.Apply("abs", value.term), value.shape)


def _between_angles(at: Attempt, node: Node) -> Value:
    inside = node.parts[0]
    if inside.kind != "list":
        at.assumes["angle brackets around one term are its expectation"] = None
        value = at.value(inside)
        return Value(t.Expectation(value.term), value.shape)
    if inside.text not in (",", "|"):
        raise outside("this use of angle brackets", node)
    left = at.value(inside.parts[0], ARRAY)
    kind = kind_of(left.shape)
    return arithmetic.inner(at, left, at.value(inside.parts[1], kind))
