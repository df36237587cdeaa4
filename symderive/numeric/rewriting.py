"""Algebraic rewrites that make a formula cheaper or safer. Each is kept only if it is proved."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, product

from symderive import terms as t
from symderive.judge.decide import is_proved
from symderive.numeric.chains import (
    Chain,
    are_same,
    chain_of,
    flipped,
    multiplied,
    summands_of,
    transposed,
)
from symderive.numeric.fits import Centred, in_plain_algebra, with_least_squares
from symderive.numeric.structure import Structure
from symderive.numeric.vectorising import vectorised
from symderive.terms import ONE, Context, Equation, Property, Term

# Proofs tried for one formula. Past this, the rest is compiled as it is written.
_BUDGET = 200


class Rewriter:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.structure = Structure(context.facts)
        self.done: dict[Term, Term] = {}
        self.tries = 0

    def of(self, term: Term) -> Term:
        if term not in self.done:
            current = t.map_children(term, self.of)
            self.done[term] = self.done[current] = current
            better = next(
                (new for new in self._proposals(current) if self._holds(current, new)), None
            )
            if better is not None:
                self.done[term] = self.done[current] = self.of(better)
        return self.done[term]

    def _holds(self, old: Term, new: Term) -> bool:
        self.tries += 1
        claim = Equation(in_plain_algebra(old), in_plain_algebra(new))
        return self.tries <= _BUDGET and is_proved(claim, self.context)

    def _proposals(self, term: Term) -> Iterator[Term]:
        match term:
            case t.Add():
                yield from _centred_sums(term)
                yield from _factored(term)
            case t.Product():
                yield from _centred_products(chain_of(term))
                yield from _merged_kroneckers(chain_of(term))
                yield from self._distributed(chain_of(term))
            case t.Inverse(operand) if self.structure.has(operand, Property.ORTHOGONAL):
                yield transposed(operand)
            case t.Inverse(t.Kronecker(left, right)) if left.shape.is_square:
                yield t.Kronecker(_inverse(left), _inverse(right))
            case t.Inverse(t.Product() as operand):
                yield from self._inverted_factors(chain_of(operand))
            case t.Trace(t.Kronecker(left, right)) if left.shape.is_square:
                yield t.Product(t.Trace(left), t.Trace(right))
            case t.Trace(operand) | t.DiagonalOf(operand):
                yield from _split_over_sum(type(term), chain_of(operand))
            case t.Apply("log", operand) if operand.shape.is_scalar:
                yield from self._split_logarithm(operand)
            case t.SumOver(index, body, None, None) if whole := vectorised(body, index):
                yield whole

    def _inverted_factors(self, chain: Chain) -> Iterator[Term]:
        """A product such as LLᵀ or QΛQᵀ is its own factorisation."""
        if len(chain.matrices) > 1 and all(map(self.structure.is_easily_inverted, chain.matrices)):
            yield chain.reciprocal.of(map(_inverse, reversed(chain.matrices))).term

    def _distributed(self, chain: Chain) -> Iterator[Term]:
        """(I - P) b as b - P b, so that the matrix in brackets is never formed."""
        factors = chain.matrices
        for k, factor in enumerate(factors):
            parts = summands_of(factor)
            if len(parts) == 1 or factor.shape.is_vector or self.structure.diagonal(factor):
                continue
            before, after = factors[:k], factors[k + 1 :]
            has_diagonal = any(map(self.structure.diagonal, parts))
            has_product = any(len(chain_of(part).matrices) > 1 for part in parts)
            if after and (has_diagonal or (has_product and after[-1].shape.columns == ONE)):
                total = t.add(*(_joined(part, multiplied(after)) for part in parts))
                yield chain.of([*before, total]).term
            elif before and (has_diagonal or (has_product and before[0].shape.rows == ONE)):
                total = t.add(*(_joined(multiplied(before), part) for part in parts))
                yield chain.of([total, *after]).term

    def _split_logarithm(self, operand: Term) -> Iterator[Term]:
        """Bring a determinant or an exponential next to its logarithm, before it can overflow."""
        if not any(map(_can_overflow, t.subterms(operand))):
            return
        match operand:
            case t.Apply("exp", exponent):
                yield exponent
            case t.Apply("sqrt", inner):
                yield t.Quotient(_log(inner), t.number(2))
            case t.Power(base, exponent) if self.structure.is_nonnegative(base):
                yield t.Product(exponent, _log(base))
            case t.Power(base, exponent) if t.rational(exponent) in (2, -2):
                yield t.Product(exponent, _log(t.Apply("abs", base)))
            case t.Determinant(t.Product(scale, matrix)) if scale.shape.is_scalar and (
                self.structure.is_nonnegative(scale)
            ):
                size = t.SizeValue(matrix.shape.rows)
                yield t.add(t.Product(size, _log(scale)), _log(t.Determinant(matrix)))
            case t.Product(a, b) | t.Quotient(a, b) if a.shape.is_scalar and (
                self.structure.is_nonnegative(a) or self.structure.is_nonnegative(b)
            ):
                yield (t.add if isinstance(operand, t.Product) else t.subtract)(_log(a), _log(b))
            case t.Determinant(t.Kronecker(a, b)) if all(
                map(self.structure.is_semidefinite, (a, b))
            ):
                pairs = ((a, b.shape.rows), (b, a.shape.rows))
                yield t.add(*(t.Product(t.SizeValue(n), _log(t.Determinant(m))) for m, n in pairs))


def _log(operand: Term) -> Term:
    return t.Apply("log", operand)


def _can_overflow(term: Term) -> bool:
    return isinstance(term, t.Determinant) or (isinstance(term, t.Apply) and term.function == "exp")


def _inverse(matrix: Term) -> Term:
    if isinstance(matrix, t.Transpose):
        return transposed(_inverse(matrix.operand))
    return matrix if isinstance(matrix, t.Identity) else t.Inverse(matrix)


def _joined(left: Term, right: Term) -> Term:
    return chain_of(t.Product(left, right)).term


def _summed_in(term: Term) -> list[Term]:
    """The data whose columns the term adds up: the X of 1ᵀX."""
    found = []
    for part in t.subterms(term):
        factors = chain_of(part).matrices
        for left, right in (*pairwise(factors), *pairwise(flipped(factors))):
            if isinstance(left, t.Ones) and left.shape.rows == ONE and isinstance(right, t.Symbol):
                found.append(right)
    return list(dict.fromkeys(found))


def _centred_sums(total: Term) -> Iterator[Term]:
    """XᵀX - Xᵀ11ᵀX/n as a product of centred data, in which a large offset does not cancel."""
    parts = summands_of(total)
    for data in _summed_in(total):
        kept = [part for part in parts if data not in _summed_in(part)]
        if any(data in t.subterms(part) for part in kept) and not t.holds(total, Centred):
            yield t.rename(t.add(*kept), data, Centred(data))


def _centred_products(chain: Chain) -> Iterator[Term]:
    """XᵀY, where Y is centred, is the same with X centred too."""
    for k, pair in enumerate(pairwise(chain.matrices)):
        match pair:
            case t.Transpose(t.Symbol() as data), Centred():
                centred = t.Transpose(Centred(data)), pair[1]
            case t.Transpose(Centred()), t.Symbol() as data:
                centred = t.Transpose(pair[0].values[0]), Centred(data)
            case _:
                continue
        yield chain.of([*chain.matrices[:k], *centred, *chain.matrices[k + 2 :]]).term


def _factored(total: Term) -> Iterator[Term]:
    """AᵀAx - Aᵀb as Aᵀ(Ax - b), where that saves a product with a matrix."""
    if total.shape.is_scalar:
        return
    chains = [chain_of(part) for part in summands_of(total)]
    ends = [end for end, size in ((0, total.shape.rows), (-1, total.shape.columns)) if size != ONE]
    for end, chain in product(ends, chains):
        shared, unit = chain.matrices[end], _end_of(chain, end)
        group = [c for c in chains if len(c.matrices) > 1 and are_same(_end_of(c, end), unit)]
        # In a sum of matrices, two products in the brackets may be larger than the whole.
        is_cheaper = total.shape.is_vector or sum(len(c.matrices) > 2 for c in group) < 2
        if len(group) > 1 and is_cheaper and not any(_is_bare(c, end) for c in group):
            common = Chain(above=chain.above if all(c.above == chain.above for c in group) else ())
            rests = [c.of(c.matrices[1:] if end == 0 else c.matrices[:-1]) for c in group]
            inner = t.add(*(c._replace(above=c.above[len(common.above) :]).term for c in rests))
            whole = common.of([shared, inner] if end == 0 else [inner, shared]).term
            yield t.add(whole, *(c.term for c in chains if c not in group))


def _end_of(chain: Chain, end: int) -> list[Term]:
    """A least-squares form counts as one factor, so that it is not torn apart."""
    return [chain.matrices[end], with_least_squares(chain).matrices[end]]


def _is_bare(chain: Chain, end: int) -> bool:
    """Whether taking out the factor would leave a diagonal matrix, to be formed in the sum."""
    return len(chain.matrices) == 2 and isinstance(chain.matrices[end + 1], t.Diag)


def _merged_kroneckers(chain: Chain) -> Iterator[Term]:
    for k, pair in enumerate(pairwise(chain.matrices)):
        match pair:
            case t.Kronecker(a, b), t.Kronecker(c, d) if a.shape.columns == c.shape.rows:
                merged = t.Kronecker(_joined(a, c), _joined(b, d))
                yield chain.of([*chain.matrices[:k], merged, *chain.matrices[k + 2 :]]).term


def _split_over_sum(linear: type[t.Trace | t.DiagonalOf], chain: Chain) -> Iterator[Term]:
    if len(chain.matrices) == 1 and len(parts := summands_of(chain.matrices[0])) > 1:
        yield t.Product(chain.coefficient, t.add(*map(linear, parts)))
