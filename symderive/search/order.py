"""The order in which rewriting descends."""

from __future__ import annotations

from typing import Any

from symderive.kernel import signs
from symderive.kernel.atoms import Atoms
from symderive.kernel.networks import DELTA, Factor, Monomial, Rational

_Powers = list[tuple[int, Rational]]
# Of the tensors; how seldom they are summed; of the scalars.
Bulk = tuple[Rational, _Powers, int, Rational, _Powers]


class Order:
    """By bulk, then by the units' powers, then as words.

    A unit is a factor known to be nonzero. It acts as part of the coefficient, and has no bulk.
    """

    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self._weights: dict[int, Rational] = {DELTA: 0}
        self._keys: dict[Monomial, tuple[Bulk, Any]] = {}

    def is_unit(self, factor: Factor) -> bool:
        return factor[0] != DELTA and not self._weight(factor)

    def _weight(self, factor: Factor) -> Rational:
        if factor[0] not in self._weights:
            self._weights[factor[0]] = self._weigh(factor)
        return self._weights[factor[0]]

    def _weigh(self, factor: Factor) -> Rational:
        kind = self.atoms.kind(factor)
        if kind == "abs":
            # Heavier than its argument, so that a square root squared is multiplied out.
            bulks = map(self.bulk, self.atoms.heads[factor[0]].arguments[0])
            return 1 + max(bulk[0] + bulk[3] for bulk in bulks)
        if kind == "size":
            return 1
        return int(kind == "reciprocal" or not signs.factor_is_nonzero(self.atoms, factor))

    def _is_tensor(self, factor: Factor) -> bool:
        if factor[1] or self.atoms.kind(factor) != "abs":
            return bool(factor[1])
        return any(self.bulk(monomial)[0] for monomial in self.atoms.heads[factor[0]].arguments[0])

    def bulk(self, monomial: Monomial) -> Bulk:
        return self.key(monomial)[0]

    def key(self, monomial: Monomial) -> tuple[Bulk, Any]:
        known = self._keys.get(monomial)
        if known is None:
            factors = self.atoms.flat(monomial)
            tensors, scalars, units = tables = [_Tally(), _Tally(), _Tally()]
            for factor in factors:
                if factor[0] != DELTA:
                    weight = self._weight(factor)
                    tables[2 if not weight else 1 - self._is_tensor(factor)].add(
                        factor, weight or 1
                    )
            sums = len({x for f in factors if self._weight(f) for x in f[1] if x >= 0})
            bulk = tensors.degree, tensors.powers(), -sums, scalars.degree, scalars.powers()
            known = self._keys[monomial] = (
                bulk,
                (units.degree, units.powers(), -len(factors), factors),
            )
        return known


class _Tally:
    def __init__(self) -> None:
        self.degree: Rational = 0
        self._powers: dict[int, Rational] = {}

    def add(self, factor: Factor, weight: Rational) -> None:
        power = max(factor[2], -factor[2])
        self._powers[factor[0]] = self._powers.get(factor[0], 0) + power
        self.degree += weight * power

    def powers(self) -> _Powers:
        return sorted(self._powers.items(), reverse=True)
