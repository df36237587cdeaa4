"""Sums of networks with exact coefficients: the normal form, and its arithmetic."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from symderive.kernel.labels import COLUMN, JOINT, ROW, SORTS, Label, label, sort_of
from symderive.kernel.networks import (
    DELTA,
    Factor,
    Monomial,
    Networks,
    OverBudget,
    Poly,
    Rational,
    exact,
)
from symderive.terms import ONE, Shape, Size

Renaming = Mapping[Label, Label]
_MOST_BITS = 50_000
_APART = 2 * JOINT * SORTS


def constant(value: Rational) -> Poly:
    return {(): exact(value)} if value else {}


def scaled(poly: Poly, by: Rational) -> Poly:
    return {monomial: exact(c * by) for monomial, c in poly.items()} if by else {}


def least_coefficient(poly: Poly) -> Fraction:
    return min(abs(Fraction(coefficient)) for coefficient in poly.values())


def require_short(poly: Poly, power: int = 1) -> None:
    """Arithmetic is charged by the operation, so the length of its numbers is bounded apart."""
    for c in poly.values():
        if (c.numerator.bit_length() + c.denominator.bit_length()) * power > _MOST_BITS:
            raise OverBudget


def accumulate(total: Poly, monomial: Monomial, coefficient: Rational) -> None:
    if value := total.get(monomial, 0) + coefficient:
        total[monomial] = value
    else:
        total.pop(monomial, None)


def plus(*polys: Poly) -> Poly:
    total: Poly = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            accumulate(total, monomial, coefficient)
    return total


def minus(left: Poly, right: Poly) -> Poly:
    return plus(left, scaled(right, -1))


def merged(left: Monomial, right: Monomial, times: int = 1) -> Monomial:
    """`left` times a power of `right`, where no delta has to act on the other's labels."""
    powers = dict(left)
    for piece, power in right:
        powers[piece] = exact(powers.get(piece, 0) + times * power)
    return tuple(sorted(item for item in powers.items() if item[1]))


class Algebra(Networks):
    """A matrix is a Poly with the ROW and COLUMN labels free. An axis of size 1 has no label."""

    def row(self, size: Size) -> Label:
        return label(ROW, self.sort(size))

    def column(self, size: Size) -> Label:
        return label(COLUMN, self.sort(size))

    def axes(self, shape: Shape) -> list[Label]:
        rows, columns = shape
        return [self.row(rows)] * (rows != ONE) + [self.column(columns)] * (columns != ONE)

    def network(self, *factors: Factor) -> Poly:
        count, monomial = self.assemble(factors)
        return {monomial: count} if count else {}

    def delta(self, left: Label, right: Label) -> Poly:
        return self.network((DELTA, (left, right), 1))

    def identity(self, size: Size) -> Poly:
        return constant(1) if size == ONE else self.delta(self.row(size), self.column(size))

    def size_value(self, size: Size) -> Poly:
        return plus(*(
            scaled(self.network(*((self.size_head(Size.of(x)), (), 1) for x in letters)), count)
            for letters, count in size.monomials
        ))  # fmt: skip

    def lone(self, poly: Poly) -> Factor | None:
        """The factor, if the poly is one entry of a head and nothing more."""
        if len(poly) == 1:
            ((monomial, coefficient),) = poly.items()
            if coefficient == 1 and len(monomial) == 1 and not self.summed_counts[monomial[0][0]]:
                return self.flat(monomial)[0] if monomial[0][1] == 1 else None
        return None

    def factors_in(self, poly: Iterable[Monomial]) -> list[Factor]:
        return [f for monomial in poly for piece, _ in monomial for f in self.pieces[piece]]

    def free_labels(self, poly: Iterable[Monomial]) -> set[Label]:
        return {x for _, labels, _ in self.factors_in(poly) for x in labels if x < 0}

    def names_in(self, poly: Iterable[Monomial]) -> frozenset[str]:
        return frozenset().union(*(self.heads[f[0]].names for f in self.factors_in(poly)))

    def placed(self, monomial: Monomial, renaming: Renaming, shift: int = _APART) -> list[Factor]:
        return [
            (head, tuple([renaming.get(x, x) if x < 0 else x + shift for x in labels]), power)
            for head, labels, power in self.flat(monomial)
        ]

    def within(self, poly: Poly, renaming: Renaming, cofactor: Sequence[Factor] = ()) -> Poly:
        """Rename free labels, multiply by `cofactor`, and sum over the labels not negative."""
        summed = [x for x in renaming.values() if x >= 0]
        total: Poly = {}
        for monomial, coefficient in poly.items():
            count, result = self.assemble([*cofactor, *self.placed(monomial, renaming)], summed)
            accumulate(total, result, count * coefficient)
        return total

    def renamed(self, poly: Poly, renaming: Renaming) -> Poly:
        unchanged = all(old == new for old, new in renaming.items())
        return poly if unchanged else self.within(poly, renaming)

    def summed(self, poly: Poly, labels: Collection[Label]) -> Poly:
        return self.renamed(poly, {x: label(JOINT + k, sort_of(x)) for k, x in enumerate(labels)})

    def joined(self, left: Poly, to_left: Renaming, right: Poly, to_right: Renaming) -> Poly:
        """The product after renaming each side, summed over the labels that are not negative."""
        summed = [x for x in (*to_left.values(), *to_right.values()) if x >= 0]
        rights = [(self.placed(m, to_right), c) for m, c in right.items()]
        total: Poly = {}
        for monomial, coefficient in left.items():
            factors = self.placed(monomial, to_left, 0)
            for others, other_coefficient in rights:
                count, result = self.assemble(factors + others, summed)
                accumulate(total, result, count * coefficient * other_coefficient)
        return total

    def times(self, *polys: Poly) -> Poly:
        """Entry by entry."""
        total = polys[0] if polys else constant(1)
        for poly in polys[1:]:
            total = self._times(total, poly)
        return total

    def _times(self, left: Poly, right: Poly) -> Poly:
        if self._has_delta(left, right) or self._has_delta(right, left):
            return self.joined(left, {}, right, {})
        self.spend(len(left) * len(right))
        total: Poly = {}
        for first, a in left.items():
            for second, b in right.items():
                accumulate(total, merged(first, second), a * b)
        return total

    def _has_delta(self, poly: Poly, other: Poly) -> bool:
        deltas = any(self.pieces[piece][0][0] == DELTA for m in poly for piece, _ in m)
        return deltas and bool(self.free_labels(other))

    def raised(self, poly: Poly, power: int) -> Poly:
        self.spend(power)
        require_short(poly, power)
        return self.times(*[poly] * power)

    def product(self, left: Poly, right: Poly, inner: Size) -> Poly:
        if inner == ONE:
            return self.times(left, right)
        joint = label(JOINT, self.sort(inner))
        return self.joined(left, {self.column(inner): joint}, right, {self.row(inner): joint})

    def transposed(self, poly: Poly) -> Poly:
        other = {ROW: COLUMN, COLUMN: ROW}
        axes = [x for x in self.free_labels(poly) if x // SORTS in other]
        return self.renamed(poly, {x: label(other[x // SORTS], sort_of(x)) for x in axes})

    def diagonal(self, poly: Poly, size: Size) -> Poly:
        return self.renamed(poly, {self.column(size): self.row(size)})

    def trace(self, poly: Poly, size: Size) -> Poly:
        joint = label(JOINT, self.sort(size))
        return self.within(poly, {self.row(size): joint, self.column(size): joint})
