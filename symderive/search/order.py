"""The order in which rewriting descends."""

from __future__ import annotations

from typing import Any

from symderive.kernel import signs
from symderive.kernel.atoms import Atoms
from symderive.kernel.networks import DELTA, Factor, Monomial, Poly, Rational

Bulk = tuple[Rational, list[tuple[int, Rational]]]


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
            return 1 + self.degree(self.atoms.heads[factor[0]].arguments[0])
        if kind == "size":
            return 1
        return int(kind == "reciprocal" or not signs.factor_is_nonzero(self.atoms, factor))

    def degree(self, poly: Poly) -> Rational:
        return max((self.bulk(monomial)[0] for monomial in poly), default=0)

    def bulk(self, monomial: Monomial) -> Bulk:
        return self.key(monomial)[0]

    def key(self, monomial: Monomial) -> tuple[Bulk, Any]:
        known = self._keys.get(monomial)
        if known is None:
            factors = self.atoms.flat(monomial)
            heads: dict[int, Rational] = {}
            units: dict[int, Rational] = {}
            degree: Rational = 0
            for factor in factors:
                weight, power = self._weight(factor), max(factor[2], -factor[2])
                table = heads if weight else units
                table[factor[0]] = table.get(factor[0], 0) + power
                degree += weight * power
            deltas = units.pop(DELTA, 0)
            rest = sum(units.values()), sorted(units.items(), reverse=True), -deltas, factors
            known = self._keys[monomial] = (degree, sorted(heads.items(), reverse=True)), rest
        return known
