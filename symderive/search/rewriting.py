"""Reducing a poly by lines that are known to be 0, with a record of each use."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from symderive.kernel import signs
from symderive.kernel.algebra import accumulate
from symderive.kernel.certificates import Combine, Use
from symderive.kernel.labels import is_fixed
from symderive.kernel.networks import DELTA, Factor, Monomial, Poly, Rational, exact
from symderive.kernel.proof import Replay
from symderive.search.matching import Binding, occurrences
from symderive.search.order import Order

_MOST_LEADS = 4


class Zero(NamedTuple):
    """A line of the certificate, and the poly that it should yield."""

    line: int
    poly: Poly


class Rule(NamedTuple):
    """`pattern` is a leading monomial of the zero, less the `units` that can be divided by."""

    zero: Zero
    pattern: tuple[Factor, ...]
    units: tuple[Factor, ...]
    heads: frozenset[int]

    def placed(self, binding: Binding, others: list[Factor]) -> Use:
        inverted = [(h, tuple(binding.get(x, x) for x in xs), -k) for h, xs, k in self.units]
        return Use(self.zero.line, 1, tuple(binding.items()), (*others, *inverted))


class Reduction(NamedTuple):
    """The poly that was reduced is `rest` plus the sum of `uses`."""

    rest: Poly
    uses: list[Use]


def ratio(top: Rational, bottom: Rational) -> Rational:
    return top if bottom == 1 else exact(Fraction(top) / bottom)


def negated(uses: list[Use]) -> list[Use]:
    return [use._replace(coefficient=-use.coefficient) for use in uses]


class Rewriter:
    """A rule fires only where it leaves smaller monomials, so any set of rules terminates."""

    def __init__(self, draft: Replay) -> None:
        self.draft, self.atoms = draft, draft.theory.atoms
        self.order = Order(self.atoms)
        self.rules: list[Rule] = []
        self._tried: dict[Monomial, int] = {}
        self._steps: dict[Monomial, tuple[Use, Poly]] = {}

    def combined(self, uses: list[Use]) -> int:
        return self.draft.add(Combine(tuple(uses)))

    def reduced_zero(self, zero: Zero, reduction: Reduction) -> Zero:
        if not reduction.uses:
            return zero
        return Zero(self.combined([Use(zero.line), *negated(reduction.uses)]), reduction.rest)

    def value(self, zero: Zero, use: Use) -> Poly:
        return self.atoms.within(zero.poly, dict(use.renaming), use.cofactor)

    def add(self, zero: Zero) -> list[Rule]:
        zero = self._without_common_delta(zero)
        ranked = sorted(zero.poly, key=self.order.key, reverse=True)
        leads = [m for m in ranked if self.order.bulk(m) == self.order.bulk(ranked[0])]
        rules = [rule for lead in leads[:_MOST_LEADS] if (rule := self._rule(zero, lead))]
        self.rules += rules
        return rules

    def _without_common_delta(self, zero: Zero) -> Zero:
        """An equation of diagonal matrices is one of their diagonals."""
        for factor in self.atoms.flat(next(iter(zero.poly), ())):
            head, labels, _ = factor
            common = head == DELTA and all(factor in self.atoms.flat(m) for m in zero.poly)
            if common and not is_fixed(labels[1]):
                use = Use(zero.line, 1, ((labels[1], labels[0]),))
                return self._without_common_delta(Zero(self.combined([use]), self.value(zero, use)))
        return zero

    def _rule(self, zero: Zero, lead: Monomial) -> Rule | None:
        factors = self.atoms.flat(lead)
        units = [f for f in factors if self.order.is_unit(f) and all(x < 0 for x in f[1])]
        needed = {x for x in self.atoms.free_labels(zero.poly) if not is_fixed(x)}
        for divided in (units, []):
            pattern = tuple(f for f in factors if f not in divided)
            if pattern and needed <= {x for _, labels, _ in pattern for x in labels}:
                return Rule(zero, pattern, tuple(divided), frozenset(f[0] for f in pattern))
        return None

    def reduce(self, poly: Poly) -> Reduction:
        pending, reduction = dict(poly), Reduction({}, [])
        if not self.rules:
            return Reduction(pending, [])
        while pending:
            self.atoms.spend(1 + len(pending) // 16)
            monomial = max(pending, key=self.order.key)
            step = self._steps.get(monomial) or self._step(monomial)
            if step is None:
                reduction.rest[monomial] = pending.pop(monomial)
                continue
            use, value = step
            coefficient = ratio(pending[monomial], value[monomial])
            reduction.uses.append(use._replace(coefficient=coefficient))
            for other, times in value.items():
                accumulate(pending, other, -coefficient * times)
        return reduction

    def _step(self, monomial: Monomial) -> tuple[Use, Poly] | None:
        factors = self.atoms.flat(monomial)
        heads = {factor[0] for factor in factors}
        for rule in self.rules[self._tried.get(monomial, 0) :]:
            if not rule.heads <= heads:
                continue
            for placement in occurrences(self.atoms, rule.pattern, factors):
                use = rule.placed(*placement)
                if not self.is_allowed(use):
                    continue
                value = self.value(rule.zero, use)
                if value and max(value, key=self.order.key) == monomial:
                    self._steps[monomial] = use, value
                    return use, value
        self._tried[monomial] = len(self.rules)
        return None

    def is_allowed(self, use: Use) -> bool:
        return all(f[2] > 0 or signs.factor_is_nonzero(self.atoms, f) for f in use.cofactor)
