"""Least-squares forms inside products, and centred data: parts that have routines of their own."""

from __future__ import annotations

from symderive import terms as t
from symderive.numeric.chains import Chain, are_same, flipped, multiplied
from symderive.numeric.structure import gram_of
from symderive.terms import Term


class Centred(Term):
    """Each column less its mean."""

    operand: Term

    def find_shape(self) -> t.Shape:
        return self.operand.shape


def in_plain_algebra(term: Term) -> Term:
    """With its centring written out, for the kernel and the printer."""
    if not t.holds(term, Centred):
        return term
    term = t.map_children(term, in_plain_algebra)
    if not isinstance(term, Centred):
        return term
    ones = t.Ones(t.Shape(term.shape.rows, t.ONE))
    totals = t.Product(ones, t.Product(t.Transpose(ones), term.operand))
    return t.subtract(term.operand, t.Quotient(totals, t.SizeValue(term.shape.rows)))


class Fit(Term):
    """(scale · AᵀWA + ridge · I)⁻¹AᵀW as one factor; `matrix` is what is inverted."""

    matrix: Term
    declared: t.Shape

    def find_shape(self) -> t.Shape:
        return self.declared


def with_least_squares(chain: Chain) -> Chain:
    """Join each inverse of a Gram matrix with the factors beside it that make it a fit."""
    factors = list(chain.matrices)
    for k, factor in enumerate(factors):
        inverse = factor.operand if isinstance(factor, t.Transpose) else factor
        if not isinstance(inverse, t.Inverse) or not (gram := gram_of(inverse.operand)):
            continue
        if inverse is not factor and gram.weight:
            continue  # only without a weight is it certainly symmetric
        side, count = gram.right_side, len(gram.right_side)
        fit = Fit(inverse.operand, multiplied(side).shape)
        if are_same(factors[k + 1 : k + 1 + count], side):
            factors[k : k + 1 + count] = [fit]
        elif not gram.weight and k >= count and are_same(factors[k - count : k], flipped(side)):
            factors[k - count : k + 1] = [t.Transpose(fit)]
        else:
            continue
        return with_least_squares(chain.of(factors))
    return chain
