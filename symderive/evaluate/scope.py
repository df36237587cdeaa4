"""Where a term gets its value: the symbols' values at a point, and what is bound around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from symderive.evaluate.draws import Draws, Member
from symderive.evaluate.obstacles import OutOfRange, Undefined
from symderive.evaluate.values import Dual, Value, standard, work_of
from symderive.terms import (
    Index,
    Position,
    Shape,
    Shifted,
    Symbol,
    Term,
    free_indices,
    free_names,
)

Rules = Mapping[type[Term], Callable[["Scope", Any], Value]]


class Scope:
    """`settled` overrides what is drawn, for premises too; `bound` holds only inside a term.

    That difference keeps a premise such as y = Xw + z from following w under a derivative.
    """

    def __init__(
        self, rules: Rules, draws: Draws, settled: Mapping[Member, Value] | None = None
    ) -> None:
        self.rules = rules
        self.draws = draws
        self.sizes: Mapping[str, int] = draws.sizes
        self.settled = settled or {}
        self.bound: Mapping[Member, Value] = {}
        self.indices: Mapping[Index, int] = {}
        # The members that were looked up, the calls that were made, and the distributions built.
        self.seen: dict[Member, Value] = {}
        self.calls: dict[tuple[str, tuple[str, ...]], Value] = {}
        self.laws: dict[Member, Any] = {}
        self._outer: Scope | None = None
        self._changed_names: frozenset[str] = frozenset()
        self._changed_indices: frozenset[Index] = frozenset()
        self._known: dict[int, tuple[Term, Value]] = {}

    def afresh(self, settled: Mapping[Member, Value]) -> Scope:
        """The same draws with other settled values, and nothing bound or remembered."""
        return Scope(self.rules, self.draws, settled)

    def value(self, term: Term) -> Value:
        known = self._known.get(id(term))
        if known is not None:
            return known[1]
        if (
            self._outer is not None
            and (not self._changed_names or self._changed_names.isdisjoint(free_names(term)))
            and (not self._changed_indices or self._changed_indices.isdisjoint(free_indices(term)))
        ):
            return self._outer.value(term)
        try:
            value = self.rules[type(term)](self, term)
        except Undefined as undefined:
            undefined.culprits = undefined.culprits or (term,)
            raise
        work = 3 + work_of(standard(value)) if type(value) is Dual else 1 + work_of(value)
        self.draws.budget.spend(work)
        self._known[id(term)] = term, value
        return value

    def dimensions(self, shape: Shape) -> tuple[int, int]:
        return self.draws.dimensions(shape)

    def position(self, position: Position) -> int:
        if isinstance(position, Index):
            return self.indices[position]
        if isinstance(position, Shifted):
            return self.indices[position.variable] + position.by
        return position.at(self.sizes)

    def member(self, symbol: Symbol) -> Member:
        positions = symbol.positions
        return symbol.name, positions and tuple(map(self.position, positions)) or ()

    def look_up(self, member: Member, shape: Shape) -> Value:
        if member in self.bound:
            return self.bound[member]
        if member not in self.seen:
            self.seen[member] = self._find(member, shape)
        return self.seen[member]

    def _find(self, member: Member, shape: Shape) -> Value:
        if member in self.settled:
            return self.settled[member]
        name, positions = member
        derived = self.draws.problem.derived.get(name)
        if derived is None:
            return self.draws.value(member, *self.dimensions(shape))
        outside = self.afresh(self.settled)
        outside.seen = self.seen
        return outside.at_member(derived.symbol, positions).value(derived.value)

    def _inner(self) -> Scope:
        inner = Scope.__new__(Scope)
        inner.__dict__ = self.__dict__.copy()
        inner._known = {}
        inner._outer = self
        inner._changed_names, inner._changed_indices = frozenset(), frozenset()
        return inner

    def at(self, indices: Mapping[Index, int]) -> Scope:
        if not indices:
            return self
        inner = self._inner()
        inner.indices = {**self.indices, **indices}
        inner._changed_indices = frozenset(indices)
        self.draws.budget.spend(1)
        return inner

    def at_member(self, family: Symbol, positions: tuple[int, ...]) -> Scope:
        """With the indices of a family set to those of one member."""
        pairs = zip(family.positions, positions, strict=True)
        return self.at({index: value for index, value in pairs if isinstance(index, Index)})

    def everywhere(self, indices: Iterable[Index]) -> Iterator[Scope]:
        """A scope for each value of the indices."""
        ordered = sorted(indices)
        lengths = [index.size.at(self.sizes) for index in ordered]
        self.draws.budget.spend(sum(lengths))
        for values in product(*(range(1, length + 1) for length in lengths)):
            yield self.at(dict(zip(ordered, values, strict=True)))

    def values_of(self, term: Term) -> Iterator[Value]:
        """The term's value wherever its free indices leave it one."""
        indices = free_indices(term)
        for inner in self.everywhere(indices) if indices else (self,):
            try:
                yield inner.value(term)
            except OutOfRange:
                continue

    def binding(self, values: Mapping[Member, Value]) -> Scope:
        inner = self._inner()
        inner.bound = {**self.bound, **values}
        inner._changed_names = frozenset(name for name, _ in values)
        if self.draws.problem.shapes_a_distribution(inner._changed_names):
            inner._outer, inner.laws = None, {}
        return inner

    def forgetting(self) -> Scope:
        """The same scope, in which every value is worked out anew."""
        inner = self._inner()
        inner._outer = None
        return inner

    def settling(self, values: Mapping[Member, Value], names: frozenset[str]) -> Scope:
        """The same scope at another point, where only the symbols in `names` may differ."""
        inner = self._inner()
        inner.settled = {**self.settled, **values}
        inner.bound = {key: value for key, value in self.bound.items() if key[0] not in names}
        inner.seen, inner.calls = {}, {}
        inner._changed_names = names
        return inner
