"""How a product is cut into the factors that are printed side by side."""

from __future__ import annotations

from symderive import terms as t
from symderive.terms import SCALAR, Shape, ShapeError, Term


def shape_of(term: Term) -> Shape:
    """Ill-shaped terms are printed too, in the messages about them."""
    try:
        return term.shape
    except ShapeError:
        return Shape.of("?", "?")


def _is_contraction(term: Term) -> bool:
    """A scalar such as xᵀy, made from factors that are not scalars."""
    return (
        isinstance(term, t.Product) and shape_of(term) == SCALAR and shape_of(term.left) != SCALAR
    )


def printed_factors(term: Term) -> list[Term]:
    """The factors in order. A contraction stays whole beside another, or beside a matrix."""
    if not isinstance(term, t.Product):
        return [term]
    parts = _parts(term)
    if sum(_is_contraction(part) or shape_of(part) != SCALAR for part in parts) > 1:
        return parts
    return [factor for part in parts for factor in printed_factors(part)]


def _parts(product: t.Product) -> list[Term]:
    parts: list[Term] = []
    for side in (product.left, product.right):
        parts += (
            _parts(side) if isinstance(side, t.Product) and not _is_contraction(side) else [side]
        )
    return parts


def starts_with_number(term: Term) -> bool:
    match term:
        case t.Power(base) | t.Transpose(base) | t.Inverse(base) | t.HadamardPower(base):
            return starts_with_number(base)
        case t.Ones():
            return term.shape == SCALAR
        case t.SizeValue(size):
            return size.letter is None
    return isinstance(term, t.Number | t.Zero)


def starts_with_ones(term: Term) -> bool:
    return isinstance(term.operand if isinstance(term, t.Transpose) else term, t.Ones)
