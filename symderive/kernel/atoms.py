"""Atoms, which name what is not polynomial, and the laws that are known to hold of them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from symderive.kernel.algebra import Algebra, minus
from symderive.kernel.labels import Label, is_axis, pattern, slots
from symderive.kernel.networks import Factor, Head, Poly
from symderive.terms import Claim, Fact, Size

Source = Fact | Claim | None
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


def _key(polys: Sequence[Poly]) -> tuple[Any, ...]:
    return tuple(tuple(sorted(poly.items())) for poly in polys)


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
        head = super().size_head(size)
        if not size.letter and ("size", head) not in self.remembered:
            self.remembered["size", head] = None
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
            options.append((_key(inside), order, inside))
        key, labels, inside = min(options, key=lambda option: option[:2])
        same = [order for other, order, _ in options if other == key and order != labels]
        symmetries = tuple(tuple(labels.index(x) for x in order) for order in same)
        return Abstraction(key, labels, inside, symmetries)

    def entrywise(self, kind: str, *arguments: Poly) -> Factor:
        """The atom for a function of numbers."""
        _, labels, inside, symmetries = self.abstract(arguments)
        return self._named(kind, None, inside, symmetries), labels, 1

    def whole(
        self,
        kind: str,
        detail: Hashable,
        arguments: Sequence[Poly],
        axes: Sequence[Label] = (),
        symmetric: bool = False,
    ) -> Factor:
        """The atom for a function of whole matrices. `axes` index the matrix that it returns."""
        _, labels, inside, _ = self.abstract(arguments, keep_axes=True)
        count = len(labels)
        symmetries = ((*range(count), count + 1, count),) if symmetric else ()
        return self._named(kind, detail, inside, symmetries), (*labels, *axes), 1

    def _named(
        self,
        kind: str,
        detail: Hashable,
        arguments: tuple[Poly, ...],
        symmetries: tuple[tuple[int, ...], ...],
    ) -> int:
        names = frozenset().union(*map(self.names_in, arguments))
        key = kind, detail, _key(arguments), symmetries
        return self.head(key, Head(kind, detail, arguments, symmetries, names))

    def adopt(self, head: Head) -> bool:
        """Give an atom or a size a number, and nothing more. Returns False for any other head.

        An atom that claims other symmetries than the kernel's own is a different one, without laws.
        """
        if head.arguments:
            self._named(head.kind, head.detail, tuple(map(dict, head.arguments)), head.symmetries)
        elif isinstance(head.detail, Size):
            self.size_head(head.detail)
        return bool(head.arguments) or isinstance(head.detail, Size)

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
