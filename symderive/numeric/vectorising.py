"""Sums over an index as matrix products, so that no Python loop runs over the data."""

from __future__ import annotations

from symderive import terms as t
from symderive.numeric.chains import Chain, chain_of, flipped, multiplied, transposed
from symderive.terms import ONE, Index, Shape, Term


def vectorised(body: Term, index: Index) -> Term | None:
    """The sum of `body` over all values of `index`, or None if no matrix form is found."""
    ones = t.Ones(Shape(index.size, ONE))
    if body.shape.is_scalar:
        column = _stacked(body, index)
        return column and t.Inner(ones, column)
    chain = chain_of(body)
    weights = _stacked(chain.coefficient, index)
    factors = chain.matrices
    if weights and body.shape.is_vector:
        rows = _rows(factors if body.shape.rows == ONE else flipped(factors), index)
        total = rows and t.Product(t.Transpose(rows), weights)
        return total and (t.Transpose(total) if body.shape.rows == ONE else total)
    cut = next((k for k in range(1, len(factors)) if factors[k].shape.rows == ONE), 0)
    if weights and cut:
        left, right = _rows(flipped(factors[:cut]), index), _rows(factors[cut:], index)
        if left and right and index not in t.free_indices(chain.coefficient):
            return chain.of([t.Transpose(left), right]).term
        return left and right and multiplied([t.Transpose(left), t.Diag(weights), right])
    return None


def _stacked(term: Term, index: Index) -> Term | None:
    """The matrix that has a row for each value of a scalar or row `term`."""
    if index not in t.free_indices(term):
        return t.Product(t.Ones(Shape(index.size, ONE)), term)
    match term:
        case t.Entry(whole, row, column) if index not in t.free_indices(whole):
            if row == index != column and whole.shape.rows == index.size:
                return whole if column is None else t.Entry(whole, None, column)
            if column == index != row and whole.shape.columns == index.size:
                return t.Transpose(whole if row is None else t.Entry(whole, row, None))
            return None
        case t.Symbol(_, _, positions) if positions == (index,):
            return t.Stack(index, transposed(term) if term.shape.rows != ONE else term, "down")
        case t.Transpose(t.Entry() | t.Symbol() as operand):
            return _stacked(operand, index)
        case t.Power(base, exponent) if index not in t.free_indices(exponent):
            bases = _stacked(base, index)
            return bases and t.HadamardPower(bases, exponent)
        case t.Product(left, _) if not left.shape.is_scalar and term.shape.is_scalar:
            return _contraction(chain_of(term), index)
        case t.Add() | t.Negate() | t.Apply() | t.Quotient() | t.Product():
            parts = {part: _stacked(part, index) for part in t.children(term)}
            if all(stack and part.shape == term.shape for part, stack in parts.items()):
                whole = t.map_children(term, lambda part: parts[part] or part)
                return t.Hadamard(*whole.values) if isinstance(whole, t.Product) else whole
    return None


def _contraction(chain: Chain, index: Index) -> Term | None:
    rows = _rows(chain.matrices, index) or _rows(flipped(chain.matrices), index)
    if not rows or index in t.free_indices(chain.coefficient):
        return None
    return chain.of([rows]).term


def _rows(factors: tuple[Term, ...], index: Index) -> Term | None:
    """For a row vector that is a chain in which only the first factor varies."""
    first = _stacked(factors[0], index)
    if not first or any(index in t.free_indices(factor) for factor in factors[1:]):
        return None
    return multiplied([first, *factors[1:]])
