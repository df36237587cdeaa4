"""Inequalities and curvatures that have been read, as the hypotheses of one claim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from symderive.documents.binding.hypotheses import Hypothesis, Read
from symderive.latex.syntax.names import name_of
from symderive.terms import Call, Curvature, Inequality, Relation, Shape, Term, subterms

_ENTRYWISE = {
    Relation.PRECEQ: Relation.AT_MOST,
    Relation.PREC: Relation.BELOW,
    Relation.SUCCEQ: Relation.AT_LEAST,
    Relation.SUCC: Relation.ABOVE,
}
_SEMIDEFINITE = {plain: curly for curly, plain in _ENTRYWISE.items()}


def meanings_of(sign: Relation, shape: Shape) -> list[Relation]:
    """Between square matrices, authors write ≤ for either order; between vectors, ⪯ is ≤."""
    if sign is Relation.EQUAL:
        return [sign]
    if shape.is_vector:
        return [_ENTRYWISE.get(sign, sign)]
    return [sign, _SEMIDEFINITE[sign]] if shape.is_square and sign in _SEMIDEFINITE else [sign]


def bounds_of(said: Sequence[Read]) -> list[tuple[Hypothesis, Inequality | None]]:
    """None stands for a bound whose meaning is not plain."""
    found: list[tuple[Hypothesis, Inequality | None]] = []
    for hypothesis, sides in said:
        if hypothesis.kind == "bound":
            left, right = sides
            relation, *others = meanings_of(Relation(hypothesis.detail), left.shape)
            is_plain = not others and (left.shape.is_square or not relation.is_semidefinite)
            found.append((hypothesis, Inequality(left, right, relation) if is_plain else None))
    return found


def curvatures_of(
    said: Sequence[Read], terms: Iterable[Term]
) -> list[tuple[Hypothesis, Curvature]]:
    """Of a function of several arguments, the text may mean any one of them."""
    calls = (part for term in terms for part in subterms(term) if isinstance(part, Call))
    names = {call.name for call in calls if call.body is None and call.shape.is_scalar}
    found = []
    for hypothesis, constants in said:
        kind: Any = hypothesis.detail
        name = f"{name_of(hypothesis.nodes[0])}(#1)"
        is_scalar = all(constant.shape.is_scalar for constant in constants)
        if hypothesis.kind == "curvature" and name in names and is_scalar:
            found.append((hypothesis, Curvature(name, kind, *constants)))
    return found
