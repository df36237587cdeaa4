"""Finding one network inside another, and the ways in which two can overlap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import FIRST_SPARE, SORTS, Label, is_fixed, label, sort_of
from symderive.kernel.networks import Factor, Rational

Binding = dict[Label, Label]
# How to place a network in a larger one: its free labels' new names, and the other factors.
Placement = tuple[Binding, list[Factor]]
_Tagged = tuple[int, Label]
_MOST_COPIES = 4


def occurrences(
    atoms: Atoms, pattern: Sequence[Factor], target: Sequence[Factor]
) -> Iterator[Placement]:
    """A label that the pattern sums over may occur nowhere else in the target."""
    left: list[Rational] = [power for _, _, power in target]

    def extend(done: int, binding: Binding) -> Iterator[Placement]:
        if done == len(pattern):
            rest = [(*f[:2], power) for f, power in zip(target, left, strict=True) if power]
            private = [new for old, new in binding.items() if old >= 0]
            free = {old: new for old, new in binding.items() if old < 0}
            outside = {x for _, labels, _ in rest for x in labels}.union(free.values())
            if outside.isdisjoint(private) and len({*private}) == len(private):
                yield free, rest
            return
        head, labels, power = pattern[done]
        for k, factor in enumerate(target):
            if factor[0] == head and (left[k] >= power > 0 or left[k] <= power < 0):
                atoms.spend(1)
                left[k] -= power
                for variant in atoms.variants(head, factor[1]):
                    if (bound := _bound(binding, labels, variant)) is not None:
                        yield from extend(done + 1, bound)
                left[k] += power

    return extend(0, {})


def _bound(binding: Binding, olds: Sequence[Label], news: Sequence[Label]) -> Binding | None:
    binding = dict(binding)
    for old, new in zip(olds, news, strict=True):
        if is_fixed(old):
            if old != new:
                return None
        elif (old - new) % SORTS or binding.setdefault(old, new) != new or old >= 0 > new:
            return None
    return binding


def overlaps(
    atoms: Atoms, first: Sequence[Factor], second: Sequence[Factor]
) -> Iterator[tuple[Placement, Placement]]:
    """Both networks placed in one that they share factors of, for each least way to share."""
    sides = _copies(first), _copies(second)
    seen = set()
    for a in range(len(sides[0])):
        for shared in _Overlap(atoms, sides).sharing(0, a):
            for overlap in shared.closed():
                placements = overlap.placements()
                key = tuple((tuple(sorted(b.items())), tuple(sorted(f))) for b, f in placements)
                if key not in seen:
                    seen.add(key)
                    yield placements


def _copies(factors: Sequence[Factor]) -> list[Factor]:
    copies: list[Factor] = []
    for head, labels, power in factors:
        whole = power.denominator == 1 and 0 < power <= _MOST_COPIES
        copies += [(head, labels, 1)] * int(power) if whole else [(head, labels, power)]
    return copies


class _Overlap:
    """Which factors of each side are shared, and which labels have thereby become one."""

    def __init__(self, atoms: Atoms, sides: tuple[list[Factor], list[Factor]]) -> None:
        self.atoms, self.sides = atoms, sides
        self.shared: frozenset[tuple[int, int]] = frozenset()
        self.classes: dict[_Tagged, frozenset[_Tagged]] = {}

    def _alone(self, side: int) -> list[tuple[int, Factor]]:
        return [(k, f) for k, f in enumerate(self.sides[side]) if (side, k) not in self.shared]

    def sharing(self, side: int, k: int) -> Iterator[_Overlap]:
        """The ways to pair one more factor with a factor of the other side."""
        head, labels, power = self.sides[side][k]
        others = {f: n for n, f in self._alone(1 - side) if (f[0], f[2]) == (head, power)}
        for other, n in others.items():
            for variant in self.atoms.variants(head, other[1]):
                self.atoms.spend(2)
                grown = _Overlap(self.atoms, self.sides)
                grown.shared = self.shared | {(side, k), (1 - side, n)}
                grown.classes = dict(self.classes)
                pairs = zip(labels, variant, strict=True)
                if all(grown._unify((side, x), (1 - side, y)) for x, y in pairs):
                    yield grown

    def _unify(self, one: _Tagged, other: _Tagged) -> bool:
        tied = frozenset().union(*(self.classes.get(x, {x}) for x in (one, other)))
        self.classes.update(dict.fromkeys(tied, tied))
        fixed = {x for _, x in tied if is_fixed(x)}
        summing = {side for side, x in tied if x >= 0}
        private = all(sum(side == s for s, _ in tied) == 1 for side in summing)
        return sort_of(one[1]) == sort_of(other[1]) and private and len(fixed) + bool(summing) <= 1

    def closed(self) -> Iterator[_Overlap]:
        """Share whatever reaches into the other side's sums, and the scalars that both have."""
        for side in (0, 1):
            for k, factor in self._alone(side):
                ties = [tie for x in factor[1] for tie in self.classes.get((side, x), ())]
                reaches = any(other != side and x >= 0 for other, x in ties)
                if reaches or (not factor[1] and factor in dict(self._alone(1 - side)).values()):
                    for grown in self.sharing(side, k):
                        yield from grown.closed()
                    return
        yield self

    def placements(self) -> tuple[Placement, Placement]:
        names: dict[frozenset[_Tagged], Label] = {}

        def name(side: int, x: Label) -> Label:
            tied = self.classes.get((side, x)) or frozenset([(side, x)])
            if tied not in names:
                serial = len(names) if any(y >= 0 for _, y in tied) else FIRST_SPARE - len(names)
                fresh = label(serial, sort_of(x))
                names[tied] = next((y for _, y in tied if is_fixed(y)), fresh)
            return names[tied]

        def placement(side: int) -> Placement:
            free = [x for f in self.sides[side] for x in f[1] if x < 0 and not is_fixed(x)]
            binding = {x: name(side, x) for x in free}
            return binding, [
                (head, tuple(name(1 - side, x) for x in labels), power)
                for _, (head, labels, power) in self._alone(1 - side)
            ]

        return placement(0), placement(1)
