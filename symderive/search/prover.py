"""The order in which ways to a proof are tried, cheapest first."""

from __future__ import annotations

from collections.abc import Callable

from symderive.kernel.certificates import Cancel, Certificate, Cite, Rejected, Squares, Use
from symderive.kernel.networks import Poly
from symderive.kernel.proof import Proved, Replay, Unfinished, squares
from symderive.kernel.signs import is_nonzero, sign_of
from symderive.kernel.theory import Statement, Theory
from symderive.search.clearing import Clearing, without_denominator, without_inverse
from symderive.search.completion import Completion
from symderive.search.congruence import Congruence
from symderive.search.rewriting import Reduction, Rewriter, Zero, negated
from symderive.terms import Unsupported

_QUICK_WORK, _DEEP_WORK, _BLIND_WORK = 10_000, 20_000, 2_000
_MOST_DENOMINATORS = 12
_MOST_RULES = 60
_LONGEST_OVERLAP = 12


def begin(statement: Statement) -> Proved | Prover:
    """Returns a proof if the sides have one normal form, and otherwise a search for one."""
    try:
        return Proved(statement, Certificate())
    except Unfinished as unfinished:
        return Prover(unfinished.theory)


class Prover:
    """None means that no proof was found, never that the claim is false.

    The theory is a scratch copy. The kernel checks the certificate on one of its own.
    """

    def __init__(self, theory: Theory) -> None:
        self.theory, self.atoms = theory, theory.atoms
        self.draft = Replay(theory)
        self.rewriter = Rewriter(self.draft)
        self.congruence = Congruence(self.rewriter)
        self._laws_taken = 0
        self.work = 0

    @property
    def is_hopeless(self) -> bool:
        """With no laws, different normal forms stay different."""
        return bool(self.theory.goal) and not self.atoms.laws

    def quickly(self) -> Proved | None:
        """By rewriting with the laws as they stand."""
        return self._attempt(lambda: self.vanishing(self.theory.goal, 0), _QUICK_WORK)

    def deeply(self, hopeful: bool = True) -> Proved | None:
        return self._attempt(self._complete, _DEEP_WORK if hopeful else _BLIND_WORK)

    def plainest(self, poly: Poly) -> Poly:
        """The poly with the laws applied, if that does not lengthen it."""
        self.take_laws()
        rest = self.reduce(poly).rest
        return rest if len(rest) <= len(poly) else poly

    def _attempt(self, search: Callable[[], int | None], work: int) -> Proved | None:
        if self.is_hopeless:
            return None
        try:
            self.atoms.budget = work
            self.take_laws()
            if (line := search()) is None:
                return None
            self.rewriter.combined([Use(line)])
            return Proved(self.theory.statement, self.draft.certificate())
        except (Rejected, Unsupported):
            return None
        finally:
            self.work += work - self.atoms.budget

    def take_laws(self) -> None:
        """Definitions of atoms become rules as they are; hypotheses are simplified first."""
        laws, stated = self.atoms.laws, []
        while self._laws_taken < len(laws):
            law = laws[self._laws_taken]
            zero = Zero(self.draft.add(Cite(law.poly)), law.poly)
            self._laws_taken += 1
            if law.source:
                stated.append(zero)
            else:
                self.rewriter.add(zero)
        for zero in stated:
            self._take_hypothesis(zero)

    def _take_hypothesis(self, zero: Zero) -> None:
        rewriter = self.rewriter
        for _ in range(_MOST_DENOMINATORS):
            zero = rewriter.reduced_zero(zero, rewriter.reduce(zero.poly))
            clearing = without_denominator(rewriter, zero.poly)
            if clearing is None:
                break
            uses = [
                Use(zero.line, coefficient, (), self.atoms.flat(monomial))
                for monomial, coefficient in clearing.multiplier.items()
            ]
            zero = Zero(rewriter.combined(uses + negated(clearing.cancelled)), clearing.poly)
        rewriter.add(zero)

    def reduce(self, poly: Poly) -> Reduction:
        """Rewriting inside atoms makes new atoms, whose laws may then apply."""
        rest, uses = self.rewriter.reduce(poly)
        if rest:
            rest, more = self.congruence.reduce(rest)
            uses += more
        if rest and self._laws_taken < len(self.atoms.laws):
            self.take_laws()
            rest, more = self.reduce(rest)
            uses += more
        return Reduction(rest, uses)

    def vanishing(self, poly: Poly, inverses: int, cleared: int = 0) -> int | None:
        """A line that yields the poly, found by clearing at most so many inverses."""
        rest, uses = self.reduce(poly)
        if not rest:
            return self.rewriter.combined(uses)
        clearing = without_denominator(self.rewriter, rest)
        if clearing and cleared < _MOST_DENOMINATORS:
            return self._undone(clearing, uses, inverses, cleared + 1)
        for clearing in without_inverse(self.rewriter, rest) if inverses else ():
            if (line := self._undone(clearing, uses, inverses - 1, cleared)) is not None:
                return line
        return None

    def _undone(self, step: Clearing, uses: list[Use], inverses: int, cleared: int) -> int | None:
        if (line := self.vanishing(step.poly, inverses, cleared)) is None:
            return None
        return self.rewriter.combined([*uses, step.undo._replace(line=line), *step.repaid])

    def _complete(self) -> int | None:
        goal = self.theory.goal
        if (line := self.vanishing(goal, 2)) is not None:
            return line
        if (line := self._by_conjugate()) is not None:
            return line
        self.congruence.as_rules()
        self.take_laws()
        completion = Completion(self.rewriter, _LONGEST_OVERLAP)
        for count in range(1, _MOST_RULES + 1):
            grew = completion.grow()
            # Clearing is dear, so it is tried again only when the rules have doubled.
            thorough = not grew or count & (count - 1) == 0
            if thorough or not self.rewriter.reduce(goal).rest:
                if (line := self.vanishing(goal, 2)) is not None:
                    return line
                if count in (1, 8) or not grew:
                    line = self._by_squares()
            if line is not None or not grew:
                break
        return line

    def _by_conjugate(self) -> int | None:
        """Two sides of one sign are equal if their squares are."""
        goal = self.theory.goal
        factor = {m: c * sign_of(self.atoms, {m: c}) for m, c in goal.items()}
        if len(goal) != 2 or not all(factor.values()) or not is_nonzero(self.atoms, factor):
            return None
        line = self.vanishing(self.atoms.times(factor, goal), 0)
        return None if line is None else self.draft.add(Cancel(line, factor))

    def _by_squares(self) -> int | None:
        if len(self.theory.goal) > 6 or not self.atoms.free_labels(self.theory.goal):
            return None
        line = self.vanishing(squares(self.atoms, self.theory.goal), 0)
        return None if line is None else self.draft.add(Squares(line))
