"""The search for a proof that needs the order of the reals: of an inequality, or by its means."""

from __future__ import annotations

from contextlib import suppress

from symderive.kernel import signs
from symderive.kernel.algebra import minus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.kinks import cases_of, tests_in
from symderive.kernel.certificates import ByCases, Certificate, Rejected, Squeeze, Use
from symderive.kernel.networks import Poly
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement, Theory
from symderive.search.bounds.lemmas import Lemma, Lemmas
from symderive.search.bounds.tactics.table import goals_over
from symderive.search.prover import Prover
from symderive.search.rewriting import Zero
from symderive.terms import Equation, Inequality, Term, Unsupported

_DEPTH, _CASE_DEPTH = 6, 2
_MOST_TESTS = 4
_NESTED_MAGNITUDES = 3


class OrderProver:
    """`work` is what it has spent. `obstacle` says why the claim has no theory, if it has none."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement._replace(ordered=True)
        self.work = 0
        self.obstacle = ""
        self.was_cut_short = False

    def proof(self, work: int) -> Proved | None:
        """None means that no proof was found, never that the claim is false."""
        statement, start, self.was_cut_short = self.statement, self.work, False
        with suppress(Rejected, Unsupported):
            tests = 0 < len(tests_in(statement)) <= _MOST_TESTS
            found: Certificate | ByCases | None
            found = self._directly(statement, work // 8, 1) if tests else None
            found = found or (self._by_cases(statement, start + work, ()) if tests else None)
            found = found or self._directly(statement, start + work - self.work, _DEPTH)
            if found is not None:
                return Proved(statement, found)
        bounds = statement.context.bounds if self.obstacle else ()
        if len(usable := tuple(filter(self._is_usable, bounds))) == len(bounds):
            return None
        self.statement = statement._replace(context=statement.context.changed(bounds=usable))
        self.obstacle = ""
        return self.proof(work)

    def _is_usable(self, bound: Inequality) -> bool:
        """One hypothesis for which the kernel has no law need not stop a proof from the rest."""
        try:
            self.work += Theory(bound, self.statement.context.changed(bounds=())).work
        except Unsupported:
            return False
        return True

    def _by_cases(self, statement: Statement, limit: int, done: tuple[Term, ...]) -> ByCases | None:
        """Cases with no row for some sign keep their test, which is then `done` all the same."""
        test, found = next(x for x in tests_in(statement) if x not in done), []
        done = (*done, test)
        for case, _ in cases_of(statement, test):
            is_last = all(x in done for x in tests_in(case))
            depth = _DEPTH if is_last else -1
            lines = self._directly(case, limit - self.work, depth, may_be_absurd=True)
            if (proof := lines or (None if is_last else self._by_cases(case, limit, done))) is None:
                return None
            found.append(proof)
        return ByCases(test, tuple(found))

    def _directly(
        self, statement: Statement, work: int, depth: int, may_be_absurd: bool = False
    ) -> Certificate | None:
        if work <= 0:
            self.was_cut_short = True
            return None
        try:
            theory = Theory(*statement)
        except Unsupported as error:
            self.obstacle = str(error)
            return None
        theory.atoms.budget = work
        try:
            attempt = _Attempt(theory)
            if (may_be_absurd and attempt.is_absurd()) or (depth >= 0 and attempt.concludes(depth)):
                return attempt.equations.draft.certificate()
        except (Rejected, Unsupported):
            self.was_cut_short |= theory.atoms.budget < 0
        finally:
            self.work += theory.work + work - theory.atoms.budget
        return None


class _Attempt:
    """It leaves the lines that conclude at the end of the draft."""

    def __init__(self, theory: Theory) -> None:
        self.theory, self.atoms = theory, theory.atoms
        self.equations = Prover(theory)
        self.lemmas = Lemmas(self.equations)
        self.goals = goals_over(self.lemmas)
        self._resolved: set[object] = set()
        for _ in range(_NESTED_MAGNITUDES):
            if not self._resolve_magnitudes():
                break
            self.lemmas.plain(theory.goal)
            self.goals = goals_over(self.lemmas)

    def _resolve_magnitudes(self) -> bool:
        """|u| is ±u where the bounds settle its sign."""
        atoms, lemmas, count = self.atoms, self.lemmas, len(self._resolved)
        for head, labels in list(atoms.made):
            if atoms.heads[head].kind != "abs" or (head, labels) in self._resolved:
                continue
            size, (inside,) = atoms.network((head, labels, 1)), atoms.arguments_of(head, labels)
            if not signs.base_sign(atoms, inside) and (
                known := self.goals.combining.signed(inside)
            ):
                over = lemmas.root(lemmas.evident(size), known.lemma.poly, lemmas.total())
                line = self._squeezed(over, lemmas.root(known.lemma, size, lemmas.total()))
                self.equations.rewriter.add(Zero(line, over.poly))
                self._resolved.add((head, labels))
        return len(self._resolved) > count

    def _squeezed(self, lemma: Lemma, opposite: Lemma) -> int:
        return self.equations.draft.add(Squeeze(lemma.line, opposite.line))

    def _end(self, zero: int | None, lemmas: list[Lemma]) -> bool:
        if zero is not None:
            self.equations.rewriter.combined([Use(zero)])
        for lemma in lemmas:
            self.equations.draft.add(by.Total(((lemma.line, 1),)))
        return True

    def is_absurd(self) -> bool:
        lemma = self.goals.combining.plainly({}, strict=True)
        return lemma is not None and self._end(None, [lemma])

    def concludes(self, depth: int) -> bool:
        claim, goal = self.theory.claim, self.theory.goal
        if isinstance(claim, Equation):
            return self._is_zero(goal, depth)
        return self._is_nonnegative(claim, goal, depth)

    def _is_zero(self, goal: Poly, depth: int) -> bool:
        if (zero := self.equations.vanishing(goal, 2)) is None:
            if not (lemma := self.goals.deepening(goal, False, min(depth, _CASE_DEPTH))):
                return False
            if not (opposite := self.goals.deepening(scaled(goal, -1), False, _CASE_DEPTH)):
                return False
            zero = self._squeezed(lemma, opposite)
        return self._end(zero, [])

    def _is_nonnegative(self, claim: Inequality, goal: Poly, depth: int) -> bool:
        relation, zero, found = claim.relation, None, []
        skew = minus(goal, self.atoms.transposed(goal)) if relation.is_semidefinite else {}
        if skew and (zero := self.equations.vanishing(skew, 2)) is None:
            return False
        for poly in self.theory.supposed.to_show(goal, claim.left.shape, relation.is_semidefinite):
            if not (lemma := self._nonnegative(poly, relation.is_strict, depth)):
                return False
            found.append(lemma)
        return self._end(zero, found)

    def _nonnegative(self, poly: Poly, strict: bool, depth: int) -> Lemma | None:
        if lemma := self.goals.deepening(poly, strict, 1):
            return lemma
        # The sides may be equal, for reasons that rewriting alone does not find.
        may_be_equal = not strict and self.atoms.invertible
        if may_be_equal and (zero := self.equations.vanishing(poly, 2)) is not None:
            return self.lemmas.add(by.Total((), zero))
        return self.goals.deepening(poly, strict, depth)
