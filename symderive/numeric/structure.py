"""What the facts and the form of a matrix say about it: the grounds for choosing a routine."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from symderive import terms as t
from symderive.numeric.chains import Chain, are_same, chain_of, flipped, summands_of
from symderive.terms import ONE, Fact, Property, Shape, Term


class Gram(NamedTuple):
    """The matrix `scale` · AᵀWA + `ridge` · I, where A is the product of `design`."""

    design: tuple[Term, ...]
    weight: Term | None
    scale: Chain
    ridge: Chain | None

    @property
    def right_side(self) -> tuple[Term, ...]:
        """AᵀW, which follows the inverse in a least-squares formula."""
        return flipped(self.design) + ((self.weight,) if self.weight else ())


def gram_of(matrix: Term) -> Gram | None:
    chains = [chain_of(part) for part in summands_of(matrix)]
    ridges = [chain for chain in chains if chain.matrices == (t.Identity(matrix.shape.rows),)]
    others = [chain for chain in chains if chain not in ridges]
    if len(others) != 1 or len(ridges) > 1:
        return None
    design, middle = _sandwich(others[0].matrices)
    if not design or len(middle) > 1:
        return None
    weight = middle[0] if middle else None
    return Gram(design, weight, others[0].of(()), ridges[0].of(()) if ridges else None)


def _sandwich(matrices: tuple[Term, ...]) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The longest A, and the M, with which the chain is AᵀMA."""
    for count in range(len(matrices) // 2, 0, -1):
        if are_same(matrices[:count], flipped(matrices[-count:])):
            return matrices[-count:], matrices[count:-count]
    return (), matrices


class Structure:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = frozenset(facts)

    def has(self, term: Term, *properties: Property) -> bool:
        return any(Fact(term, property) in self.facts for property in properties)

    def diagonal(self, matrix: Term) -> Term | None:
        """The column on the diagonal, if all the other entries are certainly 0."""
        match matrix:
            case t.Identity(size):
                return t.Ones(Shape(size, ONE))
            case t.Diag(vector):
                return vector if vector.shape.columns == ONE else t.Transpose(vector)
            case t.Symbol() if self.has(matrix, Property.DIAGONAL):
                return t.DiagonalOf(matrix)
            case t.Transpose(operand):
                return self.diagonal(operand)
            case t.Inverse(operand) if entries := self.diagonal(operand):
                return t.Quotient(t.number(1), entries)
            case t.Power(base, exponent) if not base.shape.is_scalar and (
                entries := self.diagonal(base)
            ):
                return t.HadamardPower(entries, exponent)
            case t.Add(parts) if columns := self._diagonals(parts):
                return t.add(*columns)
        chain = chain_of(matrix)
        if chain.matrices != (matrix,) and (columns := self._diagonals(chain.matrices)):
            return chain.of([reduce(t.Hadamard, columns)]).term
        return None

    def _diagonals(self, matrices: tuple[Term, ...]) -> list[Term]:
        columns = [column for m in matrices if m.shape.is_square and (column := self.diagonal(m))]
        return columns if len(columns) == len(matrices) else []

    def is_easily_inverted(self, matrix: Term) -> bool:
        if isinstance(matrix, t.Transpose):
            return self.is_easily_inverted(matrix.operand)
        kinds = Property.ORTHOGONAL, Property.LOWER_TRIANGULAR, Property.UPPER_TRIANGULAR
        return self.has(matrix, *kinds) or self.diagonal(matrix) is not None

    def is_semidefinite(self, matrix: Term) -> bool:
        """Such a matrix is positive definite wherever its inverse exists."""
        if self.has(matrix, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE):
            return True
        match matrix:
            case t.Identity():
                return True
            case t.Diag(vector):
                return self.is_nonnegative(vector)
            case t.Inverse(operand) | t.Transpose(operand):
                return self.is_semidefinite(operand)
            case t.Add(parts):
                return all(map(self.is_semidefinite, parts))
        chain = chain_of(matrix)
        middle = _sandwich(chain.matrices)[1]
        if chain.matrices == (matrix,) or len(middle) > 1:
            return False
        return self.is_nonnegative(chain.coefficient) and all(map(self.is_semidefinite, middle))

    def is_nonnegative(self, term: Term) -> bool:
        """Entry by entry."""
        if self.has(term, Property.POSITIVE, Property.NONNEGATIVE):
            return True
        match term:
            case t.Number(value):
                return value >= 0
            case t.SizeValue(size):
                return all(count > 0 for _, count in size.monomials)
            case t.Pi() | t.Norm() | t.Ones() | t.Softmax():
                return True
            case t.Apply(function):
                return function in ("exp", "sqrt", "abs", "sigmoid", "softplus", "relu")
            case t.Power(base, exponent) if base.shape.is_scalar:
                return t.rational(exponent) in (2, -2) or self.is_nonnegative(base)
            case t.Determinant(operand):
                return self.is_semidefinite(operand)
            case t.Add() | t.Product() | t.Quotient():
                return all(map(self.is_nonnegative, t.children(term)))
        return False
