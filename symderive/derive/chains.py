"""Chains of equal terms, before they are judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from symderive.derive.algebra import SYMMETRIC, Algebra
from symderive.derive.lines import Phrase, Prose
from symderive.terms import Definition, Fact, Term

LINEARITY = ("linearity",)
FACTORING = ("take out the common factor",)
SIMPLIFYING = ("simplify",)


class Row(NamedTuple):
    reason: Prose
    term: Term


class Chain:
    """`definitions` are the new names that it uses, each with the reason to show beside it."""

    def __init__(self, start: Term) -> None:
        self.start = start
        self.rows: list[Row] = []
        self.definitions: list[tuple[Definition, Prose]] = []

    @property
    def end(self) -> Term:
        return self.rows[-1].term if self.rows else self.start

    def add(self, term: Term, *reason: Phrase) -> None:
        """A step that changes nothing but the spelling is left out."""
        plain = Algebra(collects=False)
        if plain.tidy(term) != plain.tidy(self.end):
            self.rows.append(Row(reason, term))

    def fold_linearity(self, after: int, fewest: int) -> None:
        """Between two named rules, linearity goes without saying."""
        for at in reversed(range(after + 1, len(self.rows) - 1)):
            if self.rows[at].reason == LINEARITY and len(self.rows) > fewest:
                self.rows[at - 1 : at + 1] = [Row(self.rows[at - 1].reason, self.rows[at].term)]

    def use(self, facts: Sequence[Fact], rewrite: Callable[[Algebra, Term], Term]) -> None:
        """Add the step that the facts allow, with the ones that it needs as its reason."""
        if used := needed(facts, lambda algebra: rewrite(algebra, self.end)):
            self.add(rewrite(Algebra(facts), self.end), *cited(used))


def needed(facts: Sequence[Fact], rewrite: Callable[[Algebra], Term]) -> list[Fact]:
    kept, outcome = list(facts), rewrite(Algebra(facts))
    for fact in facts:
        fewer = [other for other in kept if other is not fact]
        if rewrite(Algebra(fewer)) == outcome:
            kept = fewer
    return kept


def cited(facts: Sequence[Fact]) -> Prose:
    """Of a definite or diagonal matrix, rewriting uses only that it is symmetric."""
    symmetric = list(dict.fromkeys(fact.term for fact in facts if fact.property in SYMMETRIC))
    others = [fact for fact in facts if fact.property not in SYMMETRIC]
    if not symmetric:
        return listed(others)
    words = (*listed(symmetric), " are symmetric" if symmetric[1:] else " is symmetric")
    return (*words, ", and ", *listed(others)) if others else words


def listed(items: Iterable[Phrase]) -> Prose:
    """a, b and c."""
    *others, last = items
    parts = [part for item in others for part in (item, ", ")][:-1]
    return (*parts, " and ", last) if others else (last,)


def shorten(chains: Sequence[Chain], most: int) -> None:
    """Fold rows into the ones after them, the most routine first, until there are few enough."""
    while sum(len(chain.rows) for chain in chains) > most:
        places = [(chain.rows, at) for chain in chains for at in range(len(chain.rows) - 1)]
        if not places:
            return
        rows, at = min(places, key=lambda place: _interest(*place))
        first, second = rows[at].reason, rows[at + 1].reason
        if LINEARITY in (first, second) or first == second:
            reason = second if first == LINEARITY else first
        else:
            reason = (*first, "; ", *second)
        rows[at : at + 2] = [Row(reason, rows[at + 1].term)]


def _interest(rows: list[Row], at: int) -> tuple[int, int]:
    first, second = rows[at].reason, rows[at + 1].reason
    return 0 if first == second or LINEARITY in (first, second) else len(first + second), -at
