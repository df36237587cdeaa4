"""Tensor networks with canonical labels: the monomials of the normal form."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from symderive import terms
from symderive.kernel.labels import FIRST_FIXED, SORTS, Label, is_fixed, label, sort_of
from symderive.terms import Size

Rational = int | Fraction
# An entry of a head, to a power.
Factor = tuple[int, tuple[Label, ...], Rational]
# Sorted pairs of a piece and its power. A piece is a set of factors that summed labels connect.
Monomial = tuple[tuple[int, Rational], ...]
Poly = dict[Monomial, Rational]

DELTA = 0
_UNNAMED = 1 << 40
# The cost of a walk this short is covered by that of assembling its factors.
_SHORT_WALK = 8


class OverBudget(terms.OverBudget):
    def __init__(self) -> None:
        super().__init__("the step is too large to prove")


class Head(NamedTuple):
    """A symbol, or an atom: a function of `arguments`, whose free labels are its slots.

    Permuting an entry's labels by one of `symmetries` keeps its value.
    """

    kind: str
    detail: Hashable = None
    arguments: tuple[Poly, ...] = ()
    symmetries: tuple[tuple[int, ...], ...] = ()
    names: frozenset[str] = frozenset()


def exact(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


def certainly_positive(size: Size) -> bool:
    """Size letters are at least 1."""
    grows = all(count > 0 for letters, count in size.monomials if letters)
    return grows and sum(count for _, count in size.monomials) > 0


class Networks:
    """The heads and pieces of one problem. Numbering them per problem keeps runs repeatable."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.heads = [Head("delta", symmetries=((1, 0),))]
        self.pieces: list[tuple[Factor, ...]] = []
        self.summed_counts: list[int] = []
        self.sizes: list[Size] = []
        self.positions: list[Size] = []
        self._sorts: dict[Size, int] = {}
        self._head_numbers: dict[Hashable, int] = {}
        self._piece_numbers: dict[tuple[Factor, ...], int] = {}
        self._flat: dict[Monomial, tuple[Factor, ...]] = {}

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OverBudget

    def sort(self, size: Size) -> int:
        if size not in self._sorts:
            if len(self.sizes) == SORTS:
                raise OverBudget
            self._sorts[size] = len(self.sizes)
            self.sizes.append(size)
        return self._sorts[size]

    def fixed(self, position: Size, sort: int) -> Label:
        if position not in self.positions:
            self.positions.append(position)
        return label(FIRST_FIXED - self.positions.index(position), sort)

    def position_of(self, fixed: Label) -> Size:
        return self.positions[FIRST_FIXED - fixed // SORTS]

    def head(self, key: Hashable, head: Head) -> int:
        number = self._head_numbers.setdefault(key, len(self.heads))
        if number == len(self.heads):
            self.heads.append(head)
        return number

    def size_head(self, size: Size) -> int:
        kind = "letter" if size.letter else "size"
        return self.head((kind, size), Head(kind, size))

    def variants(self, head: int, labels: tuple[Label, ...]) -> list[tuple[Label, ...]]:
        if not self.heads[head].symmetries:
            return [labels]
        others = [tuple([labels[k] for k in order]) for order in self.heads[head].symmetries]
        return [labels, *(other for other in others if other != labels)]

    def flat(self, monomial: Monomial) -> tuple[Factor, ...]:
        """All the factors, with the summed labels of different pieces kept apart."""
        if monomial not in self._flat:
            factors: list[Factor] = []
            shift = 0
            for piece, power in monomial:
                if not self.summed_counts[piece]:
                    factors.append((*self.pieces[piece][0][:2], power))
                    continue
                self.spend(int(power))
                for _ in range(int(power)):
                    factors += [
                        (head, tuple([x if x < 0 else x + shift for x in labels]), inner)
                        for head, labels, inner in self.pieces[piece]
                    ]
                    shift += self.summed_counts[piece] * SORTS
            if shift > 1000 * SORTS:
                raise OverBudget
            self._flat[monomial] = tuple(factors)
        return self._flat[monomial]

    def assemble(
        self, factors: Sequence[Factor], summed: Iterable[Label] = ()
    ) -> tuple[int, Monomial]:
        """The product, summed over its labels that are not negative and over `summed`."""
        self.spend(len(factors) + 1)
        idle = {x for _, labels, _ in factors for x in labels if x >= 0}.union(summed)
        if any(head == DELTA for head, _, _ in factors):
            contracted = self._contract(factors, idle)
            if contracted is None:
                return 0, ()
            factors = contracted
        merged: dict[tuple[int, tuple[Label, ...]], Rational] = {}
        for head, labels, power in factors:
            if self.heads[head].symmetries:
                labels = min(self.variants(head, labels))
            merged[head, labels] = merged.get((head, labels), 0) + power
        groups: list[tuple[set[Label], list[Factor]]] = []
        powers: dict[int, Rational] = {}
        for (head, labels), power in merged.items():
            if not power:
                continue
            inner = {x for x in labels if x >= 0}
            if not inner:
                powers[self._number(((head, labels, 1),), 0)] = exact(power)
                continue
            members = [(head, labels, exact(power))]
            for group in [group for group in groups if not inner.isdisjoint(group[0])]:
                groups.remove(group)
                inner |= group[0]
                members = group[1] + members
            groups.append((inner, members))
        for inner, members in groups:
            idle -= inner
            piece = self._piece(tuple(members), len(inner))
            powers[piece] = powers.get(piece, 0) + 1
        count = 1
        for unused in sorted(idle):
            size = self.sizes[sort_of(unused)]
            if size.constant is not None:
                count *= size.constant
            else:
                piece = self._number(((self.size_head(size), (), 1),), 0)
                powers[piece] = powers.get(piece, 0) + 1
        return count, tuple(sorted(item for item in powers.items() if item[1]))

    def _contract(self, factors: Sequence[Factor], summed: set[Label]) -> list[Factor] | None:
        """Labels that deltas tie become the least of them. None if they cannot be equal."""
        classes: list[set[Label]] = []
        for head, labels, _ in factors:
            if head == DELTA:
                tied = set(labels).union(*(c for c in classes if not c.isdisjoint(labels)))
                classes = [c for c in classes if c.isdisjoint(tied)] + [tied]
        least: dict[Label, Label] = {}
        deltas: list[Factor] = []
        for tied in classes:
            first, *others = sorted(tied)
            for other in others:
                if is_fixed(other) and self._differ(first, other):
                    return None
                least[other] = first
                summed.discard(other)
                if other < 0:
                    deltas.append((DELTA, (first, other), 1))
        return deltas + [
            (head, tuple([least.get(x, x) for x in labels]), power)
            for head, labels, power in factors
            if head != DELTA
        ]

    def _differ(self, first: Label, second: Label) -> bool:
        gap = self.position_of(first).minus(self.position_of(second))
        return certainly_positive(gap) or certainly_positive(gap.times(-1))

    def _number(self, piece: tuple[Factor, ...], summed_count: int) -> int:
        number = self._piece_numbers.setdefault(piece, len(self.pieces))
        if number == len(self.pieces):
            self.pieces.append(piece)
            self.summed_counts.append(summed_count)
        return number

    def _piece(self, factors: tuple[Factor, ...], summed_count: int) -> int:
        if factors not in self._piece_numbers:
            canonical = self._walk(list(factors), {})
            self._piece_numbers[factors] = self._number(canonical, summed_count)
        return self._piece_numbers[factors]

    def _walk(self, rest: list[Factor], names: dict[Label, Label]) -> tuple[Factor, ...]:
        """Name summed labels in the order of a walk that always takes the least next factor.

        Along a chain or a cycle there is one next factor. Only ties are searched.
        """
        walked: list[Factor] = []
        while rest:
            if len(rest) > _SHORT_WALK:
                self.spend(len(rest) // 4)
            near = [f for f in rest if not names.keys().isdisjoint(f[1])] or rest
            steps = [(f, labels) for f in near for labels in self.variants(f[0], f[1])]
            if len(steps) > 1:
                ranks = [_rank(f, labels, names) for f, labels in steps]
                least = min(ranks)
                steps = [step for step, rank in zip(steps, ranks, strict=True) if rank == least]
            if len(steps) == 1:
                walked.append(_take(*steps[0], rest, names))
                continue
            self.spend(len(steps) * len(rest))
            endings = []
            for step in steps:
                others, named = list(rest), dict(names)
                endings.append((_take(*step, others, named), *self._walk(others, named)))
            return (*walked, *min(endings))
        return tuple(walked)


def _rank(factor: Factor, labels: tuple[Label, ...], names: dict[Label, Label]) -> tuple[
    int, int, list[Label], Rational
]:  # fmt: skip
    seen = [x if x < 0 else names.get(x, _UNNAMED + x % SORTS) for x in labels]
    return min([-x if x < 0 else _UNNAMED for x in labels]), factor[0], seen, factor[2]


def _take(
    factor: Factor, labels: tuple[Label, ...], rest: list[Factor], names: dict[Label, Label]
) -> Factor:
    rest.remove(factor)
    named = [x if x < 0 else names.setdefault(x, len(names) * SORTS + x % SORTS) for x in labels]
    return factor[0], tuple(named), factor[2]
