"""Bounded Gröbner completion: new rules from the places where two rules overlap."""

from __future__ import annotations

from heapq import heappop, heappush

from symderive.kernel.algebra import minus, scaled
from symderive.kernel.certificates import Use
from symderive.kernel.labels import JOINT, is_fixed, label, sort_of
from symderive.search.matching import overlaps
from symderive.search.rewriting import Rewriter, Rule, Zero, ratio

_MOST_TERMS = 40


class Completion:
    """Takes the smallest overlap first."""

    def __init__(self, rewriter: Rewriter, most_factors: int) -> None:
        self.rewriter, self.most_factors = rewriter, most_factors
        self._paired = 0
        self._pairs: list[tuple[Rule, Use, Rule, Use]] = []
        self._queue: list[tuple[int, int]] = []

    def grow(self) -> bool:
        """Add one rule; False if no overlap within the bound gives any."""
        rewriter = self.rewriter
        while self._paired < len(rewriter.rules):
            self._paired += 1
            self._add_totals(rewriter.rules[self._paired - 1].zero)
            for other in rewriter.rules[: self._paired]:
                self._pair(rewriter.rules[self._paired - 1], other)
        while self._queue:
            zero = self._difference(*self._pairs[heappop(self._queue)[1]])
            if zero is None:
                continue
            reduction = rewriter.reduce(zero.poly)
            if 0 < len(reduction.rest) <= _MOST_TERMS:
                zero = rewriter.reduced_zero(zero, reduction)
                if rewriter.add(zero):
                    return True
        return False

    def _add_totals(self, zero: Zero) -> None:
        """Summing over a label that some terms lack, as with a matrix of ones, collects them."""
        rewriter, atoms = self.rewriter, self.rewriter.atoms
        labelled = [labels for monomial in zero.poly if (labels := atoms.free_labels([monomial]))]
        for x in sorted(atoms.free_labels(zero.poly)):
            if not is_fixed(x) and not all(x in labels for labels in labelled):
                use = Use(zero.line, 1, ((x, label(JOINT, sort_of(x))),))
                total = Zero(rewriter.combined([use]), rewriter.value(zero, use))
                rewriter.add(rewriter.reduced_zero(total, rewriter.reduce(total.poly)))

    def _pair(self, first: Rule, second: Rule) -> None:
        if first.heads.isdisjoint(second.heads):
            return
        for one, other in overlaps(self.rewriter.atoms, first.pattern, second.pattern):
            size = sum(abs(int(factor[2])) for factor in (*first.pattern, *one[1]))
            if size <= self.most_factors:
                heappush(self._queue, (size, len(self._pairs)))
                self._pairs.append((first, first.placed(*one), second, second.placed(*other)))

    def _difference(self, first: Rule, one: Use, second: Rule, other: Use) -> Zero | None:
        rewriter = self.rewriter
        if not (rewriter.is_allowed(one) and rewriter.is_allowed(other)):
            return None
        left, right = rewriter.value(first.zero, one), rewriter.value(second.zero, other)
        common = max((m for m in left if m in right), key=rewriter.order.key, default=None)
        if common is None:
            return None
        times = ratio(left[common], right[common])
        if not (poly := minus(left, scaled(right, times))):
            return None
        return Zero(rewriter.combined([one, other._replace(coefficient=-times)]), poly)
