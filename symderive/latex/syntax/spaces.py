"""Sizes and shapes as authors write them: `n + 1`, `m \\times n`, `\\mathbb{R}^{d}`."""

from __future__ import annotations

from functools import reduce

from symderive.latex.syntax.names import is_bold, name_of, spelt, stem, unscripted
from symderive.latex.syntax.tree import Node
from symderive.terms import ONE, SCALAR, Shape, Size

_MAX_DIGITS = 9
_MAX_MONOMIALS = 16


def read_size(node: Node) -> Size | None:
    name = name_of(node)
    if name is not None:
        return None if is_bold(name) or "\\mathbb" in name else Size.of(name)
    if node.kind == "number":
        whole = node.text.isdigit() and len(node.text) <= _MAX_DIGITS
        return Size.of(int(node.text)) if whole else None
    if node.kind == "group" and node.text == "|" and name_of(node.parts[0]):
        return Size.of(spelt(node))
    if node.kind == "sup" and node.parts[1].text == "2":
        side = read_size(node.parts[0])
        return side and _small(side.times(side))
    sizes = [size for part in node.parts if (size := read_size(part)) is not None]
    if len(sizes) != len(node.parts) or len(sizes) > _MAX_DIGITS:
        return None
    match node.kind, node.text:
        case "group", "(":
            return sizes[0]
        case "negate", _:
            return sizes[0].times(-1)
        case "sum", _:
            return _small(reduce(Size.plus, sizes))
        case ("product", _) | ("binary", "cdot"):
            return _small(reduce(Size.times, sizes))
    return None


def _small(size: Size) -> Size | None:
    return size if len(size.monomials) <= _MAX_MONOMIALS else None


def read_space(node: Node) -> Shape | None:
    """The shape of the members of a set, or the shape that `m \\times n` spells."""
    if node.kind == "binary":
        return _dimensions(node) if node.text == "times" else None
    if node.kind == "product" and len(node.parts) == 2 and node.parts[1].kind == "group":
        return _matrix_group(*node.parts)
    base, scripts = unscripted(node)
    powers = [s for kind, s in scripts if kind == "sup" and s.kind != "mark"]
    letter = stem(base.text) if base.kind == "name" else ""
    if letter == "S" and base.text != "S" and len(powers) == 1:
        side = read_size(powers[0])
        return side and Shape(side, side)
    if letter == "M" and len(scripts) == 1:
        return _matrix_group(base, scripts[0][1])
    listed = base.kind == "group" and base.parts[0].kind == "list" and _is_numbers(base.parts[0])
    numbers = letter in ("R", "\\mathrm{Re}") or base.text in (r"\mathbb{N}", r"\mathbb{Z}")
    if not (listed or numbers) or len(powers) > 1:
        return None
    return _dimensions(powers[0]) if powers else SCALAR


def _is_numbers(items: Node) -> bool:
    first = items.parts[0]
    return (first.parts[0] if first.kind == "negate" else first).kind in ("number", "mark")


def _dimensions(node: Node) -> Shape | None:
    if node.kind == "group" and node.text == "(":
        node = node.parts[0]
    if node.kind == "sum" and (crossed := _crossed_sum(node)):
        return crossed
    paired = (node.kind, node.text) in (("binary", "times"), ("list", ","))
    if node.kind == "product" and len(node.parts) == 3 and node.parts[1].text == "x":
        node, paired = Node("list", ",", node.parts[::2]), True
    if not paired:
        length = read_size(node)
        return length and Shape(length, ONE)
    rows, columns = map(read_size, node.parts)
    return rows and columns and Shape(rows, columns)


def _crossed_sum(node: Node) -> Shape | None:
    """`n \\times p + 1`, where the cross is meant to bind loosest."""
    for at, term in enumerate(node.parts):
        if term.kind == "binary" and term.text == "times":
            rows = read_size(Node("sum", "", (*node.parts[:at], term.parts[0])))
            columns = read_size(Node("sum", "", (term.parts[1], *node.parts[at + 1 :])))
            return rows and columns and Shape(rows, columns)
    return None


def _matrix_group(head: Node, argument: Node) -> Shape | None:
    """`M_{m \\times n}(\\mathbb{R})`, `M_n`, `O(n)`, `GL(n)`."""
    base, scripts = unscripted(head)
    if base.kind != "name" or stem(base.text) not in ("M", "Mat", "O", "SO", "GL", "Sym"):
        return None
    shape = _dimensions(scripts[0][1] if scripts else argument)
    return shape and (Shape(shape.rows, shape.rows) if shape.columns == ONE else shape)
