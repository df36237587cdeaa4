"""The properties of factors that follow from the name of their decomposition."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import plain
from symderive.latex.syntax.names import is_capital, name_of, spelt
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Property

_COLUMNS, _DIAGONAL = Property.ORTHONORMAL_COLUMNS, Property.DIAGONAL
_EIGEN = r"\b(?:eigen ?(?:value )?decomposition|spectral (?:theorem|decomposition)|diagonali[sz])"
_THIN = r"\b(?:thin|reduced|compact|truncated|rank|top|leading|first|non ?zero)\b"
# The words, the product with its factors lettered in order, and what holds of each factor in
# the thin and the full form alike. Only an eigendecomposition is full unless it is said to be thin.
_DECOMPOSITIONS: tuple[tuple[str, str, tuple[Property, ...]], ...] = (
    (r"\bsvd\b|\bsingular value decomposition", "a b c'", (_COLUMNS, _DIAGONAL, _COLUMNS)),
    (r"\bqr\b", "a b", (_COLUMNS, Property.UPPER_TRIANGULAR)),
    (r"\bcholesky\b", "a a'", (Property.LOWER_TRIANGULAR,)),
    (r"\bcholesky\b", "a' a", (Property.UPPER_TRIANGULAR,)),
    (_EIGEN, "a b a'", (_COLUMNS, _DIAGONAL)),
    (_EIGEN, "a b a/", (Property.INVERTIBLE, _DIAGONAL)),
)
_MARKS = {"T": "'", "\\top": "'", "'": "'", "t": "'", "-1": "/"}


def decompositions_in(sentence: Sentence) -> Iterator[Declaration]:
    text = plain(sentence.words)
    named = [row for row in _DECOMPOSITIONS if re.search(row[0], text)]
    for _, slot in sentence.slots() if named else ():
        sides = [side.node for side in slot.statement.sides[:2]]
        if len(sides) < 2 or not (sides[0] and name_of(sides[0]) and sides[1]):
            continue
        pattern, factors = _pattern(sides[1])
        for words, _, properties in (row for row in named if row[1] == pattern):
            if words == _EIGEN or len(factors) == 3:
                family = "eigen" if words == _EIGEN else "singular"
                yield Declaration("decomposed", sides[0], family, spanning("list", "", *factors))
            if words == _EIGEN and properties[0] is _COLUMNS and not re.search(_THIN, text):
                properties = Property.ORTHOGONAL, _DIAGONAL
                yield Declaration("kind", factors[0], "square")
            for factor, value in zip(factors, properties, strict=True):
                yield Declaration("kind", factor, "matrix")
                yield Declaration("fact", factor, value)


def _pattern(product: Node) -> tuple[str, list[Node]]:
    factors: list[Node] = []
    letters = []
    for part in product.parts if product.kind == "product" and len(product.parts) < 4 else ():
        mark = _MARKS.get(spelt(part.parts[1]), "") if part.kind == "sup" else ""
        factor = part.parts[0] if mark else part
        if not is_capital(name_of(factor) or ""):
            return "", []
        factors += [factor] * (factor not in factors)
        letters.append("abc"[factors.index(factor)] + mark)
    return " ".join(letters), factors
