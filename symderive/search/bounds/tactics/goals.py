"""The search over goals: each is traded for easier ones, to a depth that grows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress

from symderive.kernel.certificates import Rejected
from symderive.kernel.networks import Poly
from symderive.search.bounds.combining import Combining
from symderive.search.bounds.lemmas import Lemma, Lemmas
from symderive.search.bounds.library.base import Library

_CONJECTURE_DEPTH = 4
LONGEST = 80
Attempts = Iterator[Lemma | None]
# It yields its attempts, whose polys equal the goal wherever the equations hold.
Tactic = Callable[["Goals", Poly, bool, int], Attempts]


class Goals:
    """Remembers what was proved and what failed. Each tactic comes with the depth that it costs."""

    def __init__(self, lemmas: Lemmas, tactics: Sequence[tuple[Tactic, int]]) -> None:
        self.lemmas, self.atoms, self.theory = lemmas, lemmas.atoms, lemmas.theory
        self.combining = Combining(lemmas)
        self.library = Library(self.combining, self._conjectured)
        self.widened: set[Hashable] = set()
        self._proved: dict[Hashable, Lemma] = {}
        self._failed: dict[Hashable, int] = {}
        self._tactics = tactics

    def prove(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        rest = self.lemmas.plain(goal)
        key = frozenset(rest.items()), strict
        if key not in self._proved:
            tried = self._failed.get(key, -1)
            if max(depth, 0) <= tried or len(rest) > LONGEST:
                return None
            self._failed[key] = depth = max(depth, 0)
            lemma = self.combining.plainly(goal, strict) if tried < 0 else None
            lemma = lemma or (self.combining.combination(goal, strict) if tried < 0 else None)
            if not (lemma := lemma or rest and self._traded(rest, strict, depth) or None):
                return None
            self._proved[key] = lemma
        return self.lemmas.restated(self._proved[key], goal)

    def _traded(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        for tactic, cost in self._tactics:
            with suppress(Rejected):
                for lemma in filter(
                    None, tactic(self, goal, strict, depth - cost) if cost <= depth else ()
                ):
                    if not strict or (lemma := self.lemmas.sharpened(lemma)).strict:
                        return self.lemmas.restated(lemma, goal)
        return None

    def deepening(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        return next(filter(None, (self.prove(goal, strict, k) for k in range(depth + 1))), None)

    def _conjectured(self, poly: Poly) -> Lemma:
        """Afresh, since the poly may be the very goal that is waiting for it."""
        failed, self._failed = self._failed, {}
        try:
            lemma = self.deepening(poly, False, _CONJECTURE_DEPTH)
        finally:
            self._failed = failed
        if lemma is None:
            raise Rejected("a conjecture has no proof")
        return lemma
