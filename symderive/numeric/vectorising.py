"""Sums over an index as matrix products, so that no Python loop runs over the data."""

from __future__ import annotations

from functools import reduce

from symderive import terms as t
from symderive.numeric.chains import Chain, chain_of, flipped, multiplied, transposed
from symderive.terms import ONE, Index, Shape, Term


def vectorised(body: Term, index: Index) -> Term | None:
    """The sum of `body` over all values of `index`, or None if no matrix form is found."""
    try:
        return _Stacker(index).total(body)
    except (_NoForm, t.ShapeError):
        return None


class _NoForm(Exception):
    pass


class _Stacker:
    def __init__(self, index: Index) -> None:
        self.index, self.ones = index, t.Ones(Shape(index.size, ONE))

    def varies(self, *terms: Term) -> bool:
        return any(self.index in t.free_indices(term) for term in terms)

    def total(self, body: Term) -> Term:
        if body.shape.is_scalar:
            return t.Inner(self.ones, self.rows(body))
        chain = chain_of(body)
        factors, weights = chain.matrices, self.rows(chain.coefficient)
        if body.shape.is_vector:
            total = t.Product(transposed(self.rows(multiplied(factors))), weights)
            return t.Transpose(total) if body.shape.rows == ONE else total
        cut = next((k for k in range(1, len(factors)) if factors[k].shape.rows == ONE), 0)
        if not cut:
            raise _NoForm
        left, right = (self.rows(multiplied(part)) for part in (factors[:cut], factors[cut:]))
        if self.varies(chain.coefficient):
            return multiplied([t.Transpose(left), t.Diag(weights), right])
        return chain.of([t.Transpose(left), right]).term

    def rows(self, term: Term) -> Term:
        """The matrix with a row for each value of a scalar, a row or a column."""
        if not term.shape.is_vector:
            raise _NoForm
        if not self.varies(term):
            return chain_of(t.Product(self.ones, _as_row(term))).term
        match term:
            case t.Entry(whole, row, column) if not self.varies(whole):
                return self._entries(whole, row, column)
            case t.Symbol(_, _, (*others, last)) if last == self.index not in others:
                return t.Stack(self.index, _as_row(term), "down")
            case t.Transpose(operand):
                return self.rows(operand)
            case t.Add() | t.Negate() | t.Apply() | t.Hadamard():
                return t.map_children(term, self.rows)
            case t.Power(t.Norm(vector, "2" | "F"), exponent) if t.rational(exponent) == 2:
                return _row_sums(t.HadamardPower(self.rows(vector), exponent))
            case t.Norm(_, "2" | "F"):
                return t.Apply("sqrt", self.rows(t.Power(term, t.number(2))))
            case t.Power(base, power) | t.HadamardPower(base, power) if not self.varies(power):
                return t.HadamardPower(self.rows(base), power)
            case t.Inner(t.Ones(), vector):
                return _row_sums(self.rows(vector))
            case t.Inner(left, right):
                return _row_sums(t.Hadamard(self.rows(left), self.rows(right)))
            case t.Quotient(top, bottom) if top.shape == bottom.shape and self.varies(bottom):
                return t.map_children(term, self.rows)
            case t.Product() | t.Quotient() if (chain := chain_of(term)).matrices != (term,):
                return self._product(chain)
        raise _NoForm

    def _entries(self, whole: Term, row: t.Position | None, column: t.Position | None) -> Term:
        if column == self.index != row:
            whole, row, column = t.Transpose(whole), column, row
        rest = whole if column is None else t.Entry(whole, None, column)
        if row != self.index or whole.shape.rows != self.index.size or self.varies(rest):
            raise _NoForm
        return rest

    def _product(self, chain: Chain) -> Term:
        weights = [self.rows(factor) for factor in chain.above if self.varies(factor)]
        weights += [t.Quotient(t.number(1), self.rows(x)) for x in chain.below if self.varies(x)]
        above, below = (tuple(x for x in side if not self.varies(x)) for side in chain[1:3])
        fixed = chain._replace(above=above, below=below)
        if not chain.matrices:
            return fixed.of([reduce(t.Hadamard, weights)]).term
        rows = self._chain(chain.matrices)
        if rows.shape.columns == ONE:
            return fixed.of([reduce(t.Hadamard, [*weights, rows])]).term
        return fixed.of([*map(t.Diag, weights), rows]).term

    def _chain(self, factors: tuple[Term, ...]) -> Term:
        """Only a vector at an end may vary."""
        for first, *rest in (factors, flipped(factors)):
            if first.shape.rows == ONE and not self.varies(*rest):
                return multiplied([self.rows(first), *rest])
        if len(factors) == 1:
            raise _NoForm
        left, right = multiplied(factors[:-1]), factors[-1]
        if left.shape != right.shape.transposed:
            raise _NoForm
        return self.rows(t.Inner(transposed(left), right))


def _as_row(vector: Term) -> Term:
    return vector if vector.shape.rows == ONE else transposed(vector)


def _row_sums(matrix: Term) -> Term:
    return t.Product(matrix, t.Ones(Shape(matrix.shape.columns, ONE)))
