"""Rewriting inside atoms: the argument of an inverse, a logarithm or a determinant."""

from __future__ import annotations

from symderive.kernel.algebra import accumulate
from symderive.kernel.atoms import Instance
from symderive.kernel.certificates import Inside, Rejected, Use
from symderive.kernel.labels import is_fixed, pattern, slots
from symderive.kernel.networks import Factor, Monomial, OverBudget, Poly, Rational
from symderive.search.rewriting import Reduction, Rewriter, Zero
from symderive.terms import Unsupported

_MOST_ROUNDS = 6


class Congruence:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter, self.atoms = rewriter, rewriter.atoms
        self._known: dict[tuple[Instance, Rational], tuple[int, Zero | None]] = {}

    def reduce(self, poly: Poly) -> Reduction:
        """Reduce the poly and every atom in it, innermost first."""
        uses: list[Use] = []
        for _ in range(_MOST_ROUNDS):
            changes = [(change, c) for m, c in poly.items() if (change := self._change(m))]
            if not changes:
                break
            poly = dict(poly)
            for (zero, use), coefficient in changes:
                uses.append(use._replace(coefficient=coefficient))
                for monomial, times in self.rewriter.value(zero, use).items():
                    accumulate(poly, monomial, -coefficient * times)
        rest, more = self.rewriter.reduce(poly)
        return Reduction(rest, uses + more)

    def as_rules(self) -> None:
        """What can be rewritten inside atoms that occur only in laws."""
        for atom in list(self.atoms.made):
            if self.atoms.heads[atom[0]].arguments and (zero := self._changed(atom, 1)):
                self.rewriter.add(zero)

    def _change(self, monomial: Monomial) -> tuple[Zero, Use] | None:
        factors = self.atoms.flat(monomial)
        for k, factor in enumerate(factors):
            if not self.atoms.heads[factor[0]].arguments or not (made := self._made(factor)):
                continue
            if zero := self._changed(made[0], factor[2]):
                pairs = zip(made[0][1], made[1], strict=True)
                renaming = tuple({old: new for old, new in pairs if not is_fixed(old)}.items())
                return zero, Use(zero.line, 1, renaming, factors[:k] + factors[k + 1 :])
        return None

    def _made(self, factor: Factor) -> tuple[Instance, tuple[int, ...]] | None:
        """An instance of the atom that covers this entry, and the entry's labels in its order."""
        head, labels, _ = factor
        for variant in self.atoms.variants(head, labels):
            for general in (slots(variant), pattern(variant)):
                if (head, general) in self.atoms.made:
                    return (head, general), variant
        return None

    def _changed(self, atom: Instance, power: Rational) -> Zero | None:
        rules, zero = self._known.get((atom, power), (-1, None))
        if zero is None and rules < len(self.rewriter.rules):
            self._known[atom, power] = len(self.rewriter.rules), None
            zero = self._inside(atom, power)
            self._known[atom, power] = len(self.rewriter.rules), zero
        return zero

    def _inside(self, atom: Instance, power: Rational) -> Zero | None:
        reductions = list(map(self.reduce, self.atoms.arguments_of(*atom)))
        if not any(reduction.uses for reduction in reductions):
            return None
        lines = tuple(self.rewriter.combined(reduction.uses) for reduction in reductions)
        line = self.rewriter.draft.add(Inside(atom, lines, power))
        try:
            poly = self.rewriter.draft.zero(line)
        except OverBudget:
            raise
        except (Rejected, Unsupported):
            return None
        recurs = sum(any(f[0] == atom[0] for f in self.atoms.flat(m)) for m in poly) != 1
        return None if recurs else Zero(line, poly)
