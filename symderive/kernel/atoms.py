"""Atoms, which name what is not polynomial, and the laws that are known to hold of them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from symderive.kernel.algebra import Algebra, minus
from symderive.kernel.labels import Label, is_axis, pattern, slots
from symderive.kernel.networks import Factor, Head, Poly
from symderive.terms import Equation, Fact, Size

Source = Fact | Equation | None
# An entry of a head, with its variables renamed in order.
Instance = tuple[int, tuple[Label, ...]]
_MOST_PERMUTED = 3


class Law(NamedTuple):
    """`poly` is 0 for all values of its free labels. A law with no source holds by definition."""

    poly: Poly
    source: Source


class Abstraction(NamedTuple):
    """Polys with slots in place of `labels`, in the order that gives the least `key`."""

    key: Any
    labels: tuple[Label, ...]
    polys: tuple[Poly, ...]
    symmetries: tuple[tuple[int, ...], ...]


class Atoms(Algebra):
    """A law is stated at the labels where its atom was made: 1/x_1 says nothing of x_2."""

    def __init__(self, budget: int, explicit: bool) -> None:
        super().__init__(budget)
        self.explicit = explicit
        self.laws: list[Law] = []
        self.made: dict[Instance, None] = {}
        self.signs: dict[Instance, int] = {}
        self.nonzero: set[Instance] = set()
        self.invertible: list[Poly] = []
        self.remembered: dict[Hashable, Any] = {}

    def state(self, left: Poly, right: Poly, source: Source = None) -> None:
        if (poly := minus(left, right)) and all(poly != law.poly for law in self.laws):
            self.laws.append(Law(poly, source))

    def size_head(self, size: Size) -> int:
        known = len(self.heads)
        head = super().size_head(size)
        if head >= known and not size.letter:
            self.state(self.network((head, (), 1)), self.size_value(size))
        return head

    def written_out(self, size: Size) -> list[Label]:
        """Every position along an axis, if it is short and entries are being spelled out."""
        if not (self.explicit and 1 < (size.constant or 0) <= 6):
            return []
        return [self.fixed(Size.of(k + 1), self.sort(size)) for k in range(size.at({}))]

    def abstract(self, polys: Sequence[Poly], keep_axes: bool = False) -> Abstraction:
        free = set().union(*map(self.free_labels, polys))
        outer = sorted(x for x in free if not (keep_axes and is_axis(x)))
        orders = permutations(outer) if len(outer) <= _MOST_PERMUTED else [tuple(outer)]
        options = []
        for order in orders:
            renaming = dict(zip(order, slots(order), strict=True))
            inside = tuple(self.renamed(poly, renaming) for poly in polys)
            options.append((tuple(tuple(sorted(poly.items())) for poly in inside), order, inside))
        key, labels, inside = min(options, key=lambda option: option[:2])
        same = [order for other, order, _ in options if other == key and order != labels]
        symmetries = tuple(tuple(labels.index(x) for x in order) for order in same)
        return Abstraction(key, labels, inside, symmetries)

    def entrywise(self, kind: str, *arguments: Poly) -> Factor:
        """The atom for a function of numbers."""
        key, labels, inside, symmetries = self.abstract(arguments)
        names = frozenset().union(*map(self.names_in, arguments))
        head = Head(kind, None, inside, symmetries, names)
        return self.head((kind, key), head), labels, 1

    def whole(
        self,
        kind: str,
        detail: Hashable,
        arguments: Sequence[Poly],
        axes: Sequence[Label] = (),
        symmetric: bool = False,
    ) -> Factor:
        """The atom for a function of whole matrices. `axes` index the matrix that it returns."""
        key, labels, inside, _ = self.abstract(arguments, keep_axes=True)
        count = len(labels)
        symmetries = ((*range(count), count + 1, count),) if symmetric else ()
        names = frozenset().union(*map(self.names_in, arguments))
        head = Head(kind, detail, inside, symmetries, names)
        return self.head((kind, detail, key, symmetric), head), (*labels, *axes), 1

    def use(self, factor: Factor) -> tuple[Poly, bool]:
        """The atom as a poly, and whether this is its first use at such labels."""
        instance = factor[0], pattern(factor[1])
        new = instance not in self.made
        self.made[instance] = None
        return self.network(factor), new

    def arguments_of(self, head: int, labels: Sequence[Label]) -> list[Poly]:
        renaming = dict(zip(slots(labels), labels, strict=True))
        return [self.renamed(poly, renaming) for poly in self.heads[head].arguments]

    def kind(self, factor: Factor | None) -> str:
        return self.heads[factor[0]].kind if factor else ""
