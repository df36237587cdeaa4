"""A product seen as a coefficient and a flat chain of matrices, whatever its brackets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from symderive import terms as t
from symderive.terms import ONE, Shape, Term


class Chain(NamedTuple):
    """±(above / below) times the matrices."""

    matrices: tuple[Term, ...] = ()
    above: tuple[Term, ...] = ()
    below: tuple[Term, ...] = ()
    negative: bool = False

    def times(self, other: Chain) -> Chain:
        return Chain(
            self.matrices + other.matrices,
            self.above + other.above,
            self.below + other.below,
            self.negative != other.negative,
        )

    def of(self, matrices: Iterable[Term]) -> Chain:
        """The same coefficient with other matrices."""
        return self._replace(matrices=tuple(matrices))

    @property
    def has_coefficient(self) -> bool:
        return bool(self.above or self.below or self.negative)

    @property
    def reciprocal(self) -> Chain:
        """Of the coefficient."""
        return Chain((), self.below, self.above, self.negative)

    @property
    def coefficient(self) -> Term:
        return self.of(()).term

    @property
    def term(self) -> Term:
        factors = [*self.above, *([multiplied(self.matrices)] if self.matrices else [])]
        term = multiplied(factors) if factors else t.number(1)
        term = t.Quotient(term, multiplied(self.below)) if self.below else term
        return t.Negate(term) if self.negative else term


def multiplied(factors: Iterable[Term]) -> Term:
    return reduce(t.Product, factors)


def chain_of(term: Term) -> Chain:
    """The chain of a scalar such as xᵀAy is xᵀ, A, y; inside another product it stays whole."""
    match term:
        case t.Negate(operand):
            return Chain(negative=True).times(chain_of(operand))
        case t.Product(left, right) if left.shape.is_scalar or right.shape.is_scalar:
            return _factor(left).times(_factor(right))
        case t.Product(left, right):
            return _without_identities(chain_of(left).times(chain_of(right)))
        case t.Quotient(top, bottom) if bottom.shape.is_scalar:
            return chain_of(top).times(Chain(below=(bottom,)))
        case t.Transpose(operand):
            inner = chain_of(operand)
            return inner.of(flipped(inner.matrices))
        case t.Inverse(t.Transpose(operand)):
            return chain_of(t.Transpose(t.Inverse(operand)))
        case _ if term.shape.is_scalar:
            return Chain() if term == t.number(1) else Chain(above=(term,))
        case t.Ones(shape) if not shape.is_vector:
            return Chain((t.Ones(Shape(shape.rows, ONE)), t.Ones(Shape(ONE, shape.columns))))
        case t.Power(base, exponent) if (power := t.rational(exponent)) in (-3, -2, -1, 1, 2, 3):
            assert power is not None
            return chain_of(multiplied([base if power > 0 else t.Inverse(base)] * int(abs(power))))
    return Chain((term,))


def _factor(term: Term) -> Chain:
    chain = chain_of(term)
    if term.shape.is_scalar and chain.matrices:
        return chain.of(()).times(Chain(above=(multiplied(chain.matrices),)))
    return chain


def _without_identities(chain: Chain) -> Chain:
    others = [factor for factor in chain.matrices if not isinstance(factor, t.Identity)]
    return chain.of(others or chain.matrices[:1])


def flipped(matrices: tuple[Term, ...]) -> tuple[Term, ...]:
    """The chain of the transpose."""
    return tuple(map(transposed, reversed(matrices)))


def transposed(term: Term) -> Term:
    match term:
        case t.Transpose(operand):
            return operand
        case _ if term.shape.is_scalar or isinstance(term, t.Identity | t.Diag):
            return term
        case t.Ones(shape):
            return t.Ones(shape.transposed)
        case t.Kronecker(left, right):
            return t.Kronecker(transposed(left), transposed(right))
    return t.Transpose(term)


def extreme_of(term: Term) -> tuple[str, Term, Term] | None:
    """A maximum is read as b + relu(a - b), which would lose b beside a far larger a."""
    match term:
        case t.Add((b, t.Apply("relu", t.Add((a, t.Negate(other)))))) if b == other:
            return "maximum", a, b
        case t.Add((a, t.Negate(t.Apply("relu", t.Add((other, t.Negate(b))))))) if a == other:
            return "minimum", a, b
    return None


def summands_of(term: Term) -> list[Term]:
    """A maximum or a minimum stays whole."""
    match term:
        case _ if extreme_of(term):
            return [term]
        case t.Add(parts):
            return [summand for part in parts for summand in summands_of(part)]
        case t.Negate(t.Add() as inner):
            return list(map(t.Negate, summands_of(inner)))
        case t.Transpose(t.Add() as inner):
            return list(map(transposed, summands_of(inner)))
    return [term]


def are_same(these: Iterable[Term], those: Iterable[Term]) -> bool:
    """Factor by factor, apart from the order of sums and where transposes are written."""
    return list(map(_outline, these)) == list(map(_outline, those))


@lru_cache(maxsize=4096)
def _outline(term: Term) -> Hashable:
    if len(parts := summands_of(term)) > 1:
        return frozenset(Counter(map(_outline, parts)).items())
    chain = chain_of(term)
    if chain.matrices != (term,):
        if not chain.has_coefficient and len(chain.matrices) == 1:
            return _outline(chain.matrices[0])
        return chain.of(()), tuple(map(_outline, chain.matrices))
    match term:
        case t.Transpose(t.Blocks(rows)):
            return _outline(t.Blocks(tuple(zip(*(map(transposed, r) for r in rows), strict=True))))
        case t.Blocks(rows):
            return "blocks", tuple(tuple(map(_outline, row)) for row in rows)
    return term
