"""Expectations, from linearity, stated moments, independence and Isserlis's theorem."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate as running_total
from itertools import combinations, pairwise, permutations
from typing import Any

from symderive.kernel.algebra import accumulate, constant, plus
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import Label, slots, sort_of
from symderive.kernel.networks import Factor, Head, OverBudget, Poly
from symderive.terms import Context, Index, Random, Term

_MOST_FACTORS = 8
# A stated moment, the symbol it is stated of, the labels of a member, and those of the axes.
Placing = Callable[[Term, Random, tuple[Label, ...], tuple[Label, ...]], Poly | None]


class Moments:
    """A random factor is its mean plus a centred part. Unknown moments become heads."""

    def __init__(self, atoms: Atoms, context: Context, place: Placing) -> None:
        self.atoms, self.place = atoms, place
        self.randoms = {random.symbol.name: random for random in context.randoms}
        self.independent = {frozenset(pair) for pair in context.independent}

    def expectation(self, poly: Poly) -> Poly:
        total: Poly = {}
        for monomial, coefficient in poly.items():
            steady: list[Factor] = []
            varying: list[Factor] = []
            for head, labels, power in self.atoms.flat(monomial):
                if not self._random_names(head):
                    steady.append((head, labels, power))
                elif power > 0 and power.denominator == 1:
                    varying += [(head, labels, 1)] * min(int(power), _MOST_FACTORS + 1)
                else:
                    varying.append((head, labels, power))
            if len(varying) > _MOST_FACTORS:
                raise OverBudget
            used = sorted({x for _, labels, _ in varying for x in labels})
            opened = dict(zip(used, slots(used), strict=True))
            moment = self._moment([(h, tuple(opened[x] for x in ls), k) for h, ls, k in varying])
            back = {slot: x for x, slot in opened.items()}
            for result, value in self.atoms.within(moment, back, steady).items():
                accumulate(total, result, value * coefficient)
        return total

    def _random_names(self, head: int) -> frozenset[str]:
        return self.atoms.heads[head].names.intersection(self.randoms)

    def _stated(self, factor: Factor) -> Random | None:
        head = self.atoms.heads[factor[0]]
        match head.kind, head.detail, factor[2]:
            # x_{i+1} carries the label of x_i, and what is stated of x_1 is not stated of x_2.
            case "symbol", (str(name), _, tuple(shifts), _), 1 if not any(shifts):
                random = self.randoms[name]
                whole = all(isinstance(position, Index) for position in random.symbol.positions)
                return random if whole else None
        return None

    def _moment(self, factors: list[Factor]) -> Poly:
        means = [self._mean(factor) for factor in factors]
        everything = range(len(factors))
        return plus(*(
            self.atoms.times(centred, *(means[k] for k in everything if k not in chosen))
            for count in range(len(factors) + 1)
            for chosen in combinations(everything, count)
            if all(means[k] or k in chosen for k in everything)
            and (centred := self._centred([factors[k] for k in chosen]))
        ))  # fmt: skip

    def _mean(self, factor: Factor) -> Poly:
        random = self._stated(factor)
        if random and random.mean is not None:
            count = len(random.symbol.positions)
            stated = self.place(random.mean, random, factor[1][:count], factor[1][count:])
            if stated is not None:
                return stated
        return self._unknown("mean", [factor])

    def _centred(self, factors: list[Factor]) -> Poly:
        """The mean of the product of the factors' centred parts."""
        if len(factors) < 2:
            return constant(1 - len(factors))
        tied = [0]
        for k in tied:
            others = [n for n in range(len(factors)) if n not in tied]
            tied += [n for n in others if self._may_depend(factors[k], factors[n])]
        if len(tied) < len(factors):
            apart = [factor for k, factor in enumerate(factors) if k not in tied]
            return self.atoms.times(self._centred([factors[k] for k in tied]), self._centred(apart))
        first, *rest = factors
        random = self._stated(first)
        if random and all(self._stated(other) is random for other in rest):
            count = len(random.symbol.positions)
            joint = random.iid or all(other[1][:count] == first[1][:count] for other in rest)
            if joint and len(rest) == 1:
                return self._covariance(random, first, rest[0])
            if joint and random.gaussian:
                return plus(*(
                    self.atoms.times(
                        self._centred([first, other]), self._centred(rest[:k] + rest[k + 1 :])
                    )
                    for k, other in enumerate(rest)
                ))  # fmt: skip
        return self._unknown("centred moment", factors)

    def _may_depend(self, first: Factor, second: Factor) -> bool:
        return any(
            a == b or frozenset((a, b)) not in self.independent
            for a in self._random_names(first[0])
            for b in self._random_names(second[0])
        )

    def _covariance(self, random: Random, first: Factor, second: Factor) -> Poly:
        count = len(random.symbol.positions)
        member, members = first[1][:count], list(zip(first[1], second[1][:count], strict=False))
        if any(sort_of(a) != sort_of(b) for a, b in members):
            return self._unknown("centred moment", [first, second])
        axes = first[1][count:] + second[1][count:]
        stated = None
        if random.covariance is not None and len(axes) <= 2:
            stated = self.place(random.covariance, random, member, axes)
        if stated is None:
            twin = second[0], member + second[1][count:], 1
            stated = self._unknown("centred moment", [first, twin])
        return self.atoms.times(stated, *(self.atoms.delta(a, b) for a, b in members))

    def _unknown(self, kind: str, factors: list[Factor]) -> Poly:
        """A head with a slot for every label, so that it stays itself when labels coincide."""
        factors = sorted(
            factors, key=lambda factor: (factor[0], factor[2], *map(sort_of, factor[1]))
        )
        parts = tuple((head, power, *map(sort_of, labels)) for head, labels, power in factors)
        labels = tuple(x for factor in factors for x in factor[1])
        return self.atoms.network((self._head(kind, parts), labels, 1))

    def adopt(self, head: Head) -> bool:
        """Give an unknown moment that a search met its number. False for any other head."""
        is_moment = head.kind in ("mean", "centred moment") and isinstance(head.detail, tuple)
        return is_moment and bool(self._head(head.kind, head.detail))

    def _head(self, kind: str, parts: Any) -> int:
        starts = list(running_total((len(part) - 2 for part in parts), initial=0))
        blocks = [range(start, end) for start, end in pairwise(starts)]
        orders = permutations(range(len(parts))) if len(parts) <= 4 else ()
        symmetries = tuple(
            tuple(slot for k in order for slot in blocks[k])
            for order in orders
            if tuple(parts[k] for k in order) == parts
        )[1:]
        names = frozenset().union(*(self.atoms.heads[part[0]].names for part in parts))
        head = Head(kind, parts, (), symmetries, names.difference(self.randoms))
        return self.atoms.head((kind, parts), head)
