"""Labels for the author's indices and fixed positions."""

from __future__ import annotations

from symderive import terms as t
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import FIRST_NAMED, JOINT, Label, label, sort_of
from symderive.kernel.networks import Head, Poly, certainly_positive
from symderive.terms import Index, Position, Shifted, Size, Unsupported


def is_within(position: Size, size: Size) -> bool:
    return certainly_positive(position) and certainly_positive(size.minus(position).plus(1))


class Positions:
    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self.named: dict[Index, Label] = {}
        self.family_sizes: dict[tuple[str, int], Size] = {}

    def of(self, index: Index) -> Label:
        fresh = label(FIRST_NAMED - len(self.named), self.atoms.sort(index.size))
        return self.named.setdefault(index, fresh)

    def of_member(self, member: t.Symbol) -> tuple[tuple[int, ...], tuple[Label, ...]]:
        """Shifts and labels. What is known for i from 1 to n reaches x_1, and never x_0."""
        shifts, labels = [], []
        for k, position in enumerate(member.positions):
            shifts.append(position.by if isinstance(position, Shifted) else 0)
            if isinstance(position, Size):
                size = self.family_sizes.get((member.name, k), Size.of(0))
                sort = self.atoms.sort(size if is_within(position, size) else Size.of(0))
                labels.append(self.atoms.fixed(position, sort))
            else:
                labels.append(self.of(position if isinstance(position, Index) else position[0]))
        return tuple(shifts), tuple(labels)

    def picked(self, poly: Poly, axis: Label, position: Position) -> Poly:
        """The poly at one position of an axis. A written position is presupposed to exist."""
        if self.atoms.sizes[sort_of(axis)] == t.ONE:
            return poly
        if isinstance(position, Size):
            return self.atoms.renamed(poly, {axis: self.atoms.fixed(position, sort_of(axis))})
        index, by = (position, 0) if isinstance(position, Index) else position
        if not by and sort_of(self.of(index)) == sort_of(axis):
            return self.atoms.renamed(poly, {axis: self.of(index)})
        joint = label(JOINT, sort_of(axis))
        selector = self.atoms.head(("select", by), Head("select", by))
        return self.atoms.within(poly, {axis: joint}, [(selector, (joint, self.of(index)), 1)])

    def delta(self, left: Position, right: Position) -> Poly:
        if isinstance(left, Size) and isinstance(right, Size):
            sort = self.atoms.sort(Size.of(0))
            return self.atoms.delta(self.atoms.fixed(left, sort), self.atoms.fixed(right, sort))
        if not isinstance(left, Index):
            left, right = right, left
        if isinstance(left, Index) and isinstance(right, Index) and left.size == right.size:
            return self.atoms.delta(self.of(left), self.of(right))
        if isinstance(left, Index) and isinstance(right, Size) and is_within(right, left.size):
            return self.atoms.delta(self.of(left), self.atoms.fixed(right, sort_of(self.of(left))))
        raise Unsupported("two indices with different ranges are compared")

    def full_range(self, term: t.SumOver | t.ProductOver) -> Index:
        """An index that covers just the written range. One that does not start at 1 is opaque."""
        first = t.ONE if term.first is None else term.first
        last = term.index.size if term.last is None else term.last
        if not (isinstance(first, Size) and isinstance(last, Size)):
            raise Unsupported("the limits of a sum depend on another index")
        if (first, last) == (t.ONE, term.index.size):
            return term.index
        name = f"{term.index.name}={first}..{last}"
        count = last.minus(first).plus(1)
        if first == t.ONE and certainly_positive(count.plus(1)):
            return Index(name, last)
        unknown = Size.of(f"{first}..{last}").minus(1)
        if certainly_positive(count.plus(1)):
            self.atoms.state(self.atoms.size_value(unknown), self.atoms.size_value(count))
        return Index(name, unknown)
