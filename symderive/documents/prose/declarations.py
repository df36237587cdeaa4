"""What the text says of a symbol, and the formulas that say such things."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from symderive.documents.trees import applications, is_zero, spelled, subjects_of, unwrapped
from symderive.latex.syntax.chance import sides_of_bar
from symderive.latex.syntax.names import is_capital, name_of, stem, unscripted
from symderive.latex.syntax.spaces import read_space
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, items_of
from symderive.terms import Property, Shape

Kind = Literal[
    "shape",  # detail: a Shape
    "kind",  # detail: scalar, vector, row, matrix, square or function
    "fact",  # detail: a Property
    "denied",
    "rank",  # other: the rank, or None for "full rank"
    "length",  # other: a vector's length
    "rows",
    "columns",
    "diagonal",  # its diagonal is positive
    "random",  # detail: "", gaussian or iid
    "constant",
    "mean",  # other: the value, or None for zero
    "covariance",
    "independent",  # other: the second symbol; detail: its clause, if it is in prose
    "uncorrelated",
    "tie",  # other: the whole; detail: row, column or entry
    "meaning",  # detail: sigmoid, ones, …
    "smaller",  # other: the larger size; detail: "strict" or ""
    "field",  # detail: real, complex, or "implied" by a word such as Hermitian
    "conjugating",  # detail: the word, hermitian or unitary
    "unread",  # detail: a word that says more of the symbol than any formula does
    "named",  # words give it a role, as in "the target"
    "depends",  # other: what it depends on, or None for anything
    "perpendicular",  # other: the second vector; said of random symbols, it may mean independent
    "bound",  # detail: its relation to `other`
    "confined",  # it lies in a set, such as the integers, that no hypothesis states
    "curvature",  # detail: convex, smooth, …; other: its constant
    "equals",  # other: what words set it equal to
    "gradient",  # other: the derivative that the name stands for
    "arguments",  # other: the brackets that a function with no formula has when it stands bare
    "decomposed",  # detail: eigen or singular; other: a list of the factors
    "spectral",  # detail: eigenvalue, left singular vector, …; other: the matrix, if it is named
    "eigenvector",  # other: a list of the matrix and the eigenvalue
    "support",  # other: the integral of its density over the interval where that holds
    "aspect",  # detail: tall or wide
]


class Declaration(NamedTuple):
    kind: Kind
    subject: Node
    detail: Shape | Property | str = ""
    other: Node | None = None
    conditional: tuple[Node, ...] = ()


_ORDERS = {
    ">": Property.POSITIVE,
    ">=": Property.NONNEGATIVE,
    "!=": Property.NONZERO,
    "succ": Property.POSITIVE_DEFINITE,
    "succeq": Property.POSITIVE_SEMIDEFINITE,
}
_MIRRORED = {"<": ">", "<=": ">=", "prec": "succ", "preceq": "succeq"}
_SETS = {
    "{0,1}": Property.BINARY,
    "{-1,1}": Property.SIGN,
    "{-1,+1}": Property.SIGN,
    "{+1,-1}": Property.SIGN,
    "{1,-1}": Property.SIGN,
    "{pm1}": Property.SIGN,
    "(0,": Property.POSITIVE,
    "[0,": Property.NONNEGATIVE,
}


def declared_by(statement: Statement) -> Iterator[Declaration]:
    sides = statement.sides
    for head, inside in (pair for side in sides if side.node for pair in applications(side.node)):
        if _letters(head) == "N" and len(arguments := items_of(inside)) == 3:
            yield from covariance_facts(arguments[-1])
    for relation, before, after in zip(statement.relations, sides, sides[1:], strict=False):
        left, right, kind = before.node, after.node, relation.kind
        if left is None:
            continue
        if kind in ("in", "sim") and before is not sides[0] and sides[0].node is not None:
            left = sides[0].node if name_of(sides[0].node) else left
        if kind == "colon":
            yield Declaration("kind", left, "function")
        elif right is None:
            if kind == "sim":
                yield from _distribution(left, None, relation.note)
        elif kind == "in":
            yield from _membership(left, right, spelled(after.tokens))
        elif kind == "sim":
            yield from _distribution(left, right, relation.note)
        elif kind == "perp":
            yield Declaration("perpendicular", left, other=right)
        elif kind in _MIRRORED:
            yield from _comparison(right, _MIRRORED[kind], left)
        elif kind in _ORDERS:
            yield from _comparison(left, kind, right)
        elif kind == "=" and (entry := _generic_entry(left, right)):
            yield Declaration("tie", entry, "entry", left)


def is_entry_notation(left: Node, right: Node) -> bool:
    return _generic_entry(left, right) is not None


def _generic_entry(left: Node, right: Node) -> Node | None:
    """The a_{ij} of A = (a_{ij})."""
    while right.kind in ("sub", "sup") and right.parts[0].kind != "name":
        right = right.parts[0]
    inner = unwrapped(right)
    is_entry = right.kind == "group" and right.text in "([" and inner.kind == "sub"
    return inner if is_entry and left.kind == "name" and name_of(inner) else None


def _membership(left: Node, space: Node, text: str) -> Iterator[Declaration]:
    shape = read_space(space)
    if shape is None:
        is_complex = unscripted(space)[0].text in (r"\mathbb{C}", r"\mathbf{C}")
        for node in subjects_of(left):
            yield Declaration("unread", node, "constrained")
            if is_complex:
                yield Declaration("field", node, "complex")
        return
    yield Declaration("shape", left, shape)
    found = [value for start, value in _SETS.items() if text.startswith(start)]
    yield from _limits(left, space, Property.BINARY in found or Property.SIGN in found)
    if text.startswith("S"):
        definite = Property.POSITIVE_DEFINITE if "++" in text else Property.POSITIVE_SEMIDEFINITE
        found.append(definite if "_+" in text else Property.SYMMETRIC)
    elif text.startswith("R") and ("_++" in text or ">0" in text):
        found.append(Property.POSITIVE)
    elif text.startswith("R") and any(mark in text for mark in ("_+", "^+", "ge0", "geq0")):
        found.append(Property.NONNEGATIVE)
    for subject in subjects_of(left):
        yield from (Declaration("fact", subject, value) for value in found)
        yield Declaration("field", subject, "real")


def _limits(left: Node, space: Node, is_two_valued: bool) -> Iterator[Declaration]:
    """The ends of an interval. That at 0 is a property, and is declared as one."""
    base = unscripted(space)[0]
    ends = base.parts[0].parts if base is space and base.kind == "group" else ()
    is_interval = len(ends) == 2 and base.text[0] in "(["
    for subject in subjects_of(left):
        if is_interval:
            signs = ">=" if base.text[0] == "[" else ">", "<=" if base.text in ("[", "(]") else "<"
            for sign, end in zip(signs, ends, strict=True):
                is_infinite = any(part.text == "inf" for part in end.walk())
                if not (is_infinite or is_zero(end) and end is ends[0]):
                    yield Declaration("bound", subject, sign, end)
        elif stem(base.text) not in ("R", "S", "M") and not is_two_valued:
            yield Declaration("confined", subject)


def _comparison(larger: Node, kind: str, smaller: Node) -> Iterator[Declaration]:
    for subject in subjects_of(larger):
        if is_zero(smaller):
            yield Declaration("fact", subject, _ORDERS[kind])
        elif smaller.kind == "number" and kind in (">", ">="):
            yield Declaration("fact", subject, Property.POSITIVE)
        elif kind in (">", ">=") and smaller.kind == subject.kind == "name":
            yield Declaration("smaller", smaller, "strict" if kind == ">" else "", subject)


def _distribution(left: Node, law: Node | None, note: str) -> Iterator[Declaration]:
    """x ~ N(m, S), or x ~ (m, S) for moments alone. The law of y | x is not that of y."""
    if left.kind == "list" and "|" in left.text:
        found = _distribution(left.parts[0], law, note)
        given = sides_of_bar(left)[1]
        yield from (one._replace(conditional=given * (one.kind != "fact")) for one in found)
        return
    factors = () if law is None else law.parts if law.kind == "product" else (law,)
    head = "".join(letter for part in factors[:-1] for letter in _letters(part))
    moments = items_of(unwrapped(factors[-1])) if factors else ()
    if len(moments) == 3 and moments[0] == left:
        moments = moments[1:]
    gaussian = head in ("N", "Normal", "normal", "MVN")
    for subject in subjects_of(left):
        yield Declaration("random", subject, "gaussian" if gaussian else "")
        if "iid" in note.replace(".", "").replace(" ", "").lower():
            yield Declaration("random", subject, "iid")
        if len(moments) == 2 and (gaussian or not head):
            yield Declaration("mean", subject, other=None if is_zero(moments[0]) else moments[0])
            yield Declaration("covariance", subject, other=moments[1])
        else:
            yield Declaration("unread", subject, "distribution")
    if gaussian and len(moments) == 2:
        yield from covariance_facts(moments[1])
    elif head == "MN":
        for spread in moments[1:]:
            yield from covariance_facts(spread)


def covariance_facts(spread: Node) -> Iterator[Declaration]:
    """A Gaussian's covariance is positive definite, and so is the V of σ²V and of V⁻¹.

    The covariance goes with the fact, as its `other`, to show that no word states it.
    """
    last = spread.parts[-1] if spread.kind == "product" else spread
    scaled = spread.kind != "product" or all(
        part.kind == "sup" and part.parts[1].text not in ("T", "'") for part in spread.parts[:-1]
    )
    if last.kind == "sup" and last.parts[1].kind == "negate":
        last = last.parts[0]
    name = name_of(last)
    if scaled and name and is_capital(name) and stem(name) != "I":
        yield Declaration("fact", last, Property.POSITIVE_DEFINITE, spread)


def _letters(node: Node) -> str:
    while node.kind in ("sub", "sup"):
        node = node.parts[0]
    return node.text.rpartition("{")[2].strip("}\\")
