"""Short ways to make terms."""

from __future__ import annotations

from fractions import Fraction

from symderive.terms.algebra import Add, Negate, Norm, Number, Product, Quotient, Symbol
from symderive.terms.base import Term
from symderive.terms.sizes import Shape, Size


def symbol(name: str, rows: Size | str | int = 1, columns: Size | str | int = 1) -> Symbol:
    return Symbol(name, Shape.of(rows, columns))


def number(value: Fraction | int) -> Number:
    return Number(Fraction(value))


def add(*terms: Term) -> Term:
    return terms[0] if len(terms) == 1 else Add(terms)


def subtract(left: Term, right: Term) -> Term:
    return Add((left, Negate(right)))


def product(*factors: Term) -> Term:
    """Multiply from the left, grouping a run such as xᵀy where only a scalar fits."""
    pending: list[Term] = []
    for factor in factors:
        while pending and _fits(pending[-1].shape, factor.shape):
            factor = Product(pending.pop(), factor)
        pending.append(factor)
    result = pending[0]
    for factor in pending[1:]:
        result = Product(result, factor)
    return result


def _fits(left: Shape, right: Shape) -> bool:
    return left.is_scalar or right.is_scalar or left.columns == right.rows


def factors_of(term: Term) -> list[Term]:
    if isinstance(term, Product):
        return [*factors_of(term.left), *factors_of(term.right)]
    return [term]


def is_euclidean(term: Term) -> bool:
    """Whether the term is a norm that is the root of the sum of the squared entries."""
    if not isinstance(term, Norm):
        return False
    shape = term.operand.shape
    return term.kind == "F" or shape.is_scalar or (term.kind == "2" and shape.is_vector)


def rational(term: Term) -> Fraction | None:
    """The value of a literal such as 2, -1 or 1/2."""
    match term:
        case Number(value):
            return value
        case Negate(operand) if (inner := rational(operand)) is not None:
            return -inner
        case Quotient(top, bottom) if (above := rational(top)) is not None:
            return above / below if (below := rational(bottom)) else None
    return None
