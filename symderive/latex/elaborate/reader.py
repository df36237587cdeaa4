"""Trees to terms: a search, cheapest first, through the ways in which they may be meant.

An attempt takes the likeliest answer to every question. If shapes then clash, only the answers
that bear on the clash are changed; if they fit, the answers that are nearly as likely are tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Literal

from symderive.latex.elaborate.attempt import (
    MARGIN,
    SCALAR_KIND,
    Attempt,
    Indexing,
    Misfit,
    Question,
    Value,
)
from symderive.latex.elaborate.chain_clues import Clues
from symderive.latex.elaborate.evidence import as_numbers
from symderive.latex.elaborate.finishing import (
    finished,
    is_made_definition,
    settle_moments,
    shown_size,
)
from symderive.latex.elaborate.guessing import EARLIER_SIZES, KEPT, SHAPE
from symderive.latex.elaborate.readings import Failure, Reading
from symderive.latex.elaborate.rules import RULES
from symderive.latex.elaborate.scope import Scope
from symderive.latex.elaborate.sums import equated
from symderive.latex.limits import TOO_DEEP, deep_stack
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import name_of, names_in
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.syntax.vocabulary import SCALAR_LETTERS
from symderive.terms.unify import resize

Answers = dict[Question, str]

_MOST_ATTEMPTS = 32
_MOST_STEPS = 600
_MOST_READINGS = 8
# How much later an answer is tried if it is far from the clash, and how much sooner for each
# change that got the attempt before it further.
_FAR, _PROGRESS = 2.5, 1.0
_MOST_FAR_COST = 1.5
_LONGEST_QUOTE = 60


def read(scope: Scope, *chains: Sequence[Node]) -> list[Reading] | Failure:
    """Every likely reading, best first. The trees of one chain share a shape.

    The first chain is the claim, and the others say what is known of its symbols.
    """
    try:
        with deep_stack():
            return _Search(scope, chains).run()
    except RecursionError:
        return Failure("unreadable", TOO_DEEP, chains[0][0].start)


class _Search:
    def __init__(self, scope: Scope, chains: Sequence[Sequence[Node]]) -> None:
        self.scope, self.chains = scope, chains
        self.order: Sequence[int] = range(len(chains))
        self.clues = Clues(scope, chains)
        if scope.code or self.clues.has("layers"):
            self.order = _definitions_first(scope, chains)
        summed = self.clues.tagged("summed")
        families = {name for tag, name in self.clues.all if tag[3:] in summed} if summed else set()
        self.indexing = Indexing(families, set(), set())
        self.pending: list[tuple[float, int, float, bool, Answers]] = [(0, 0, 0, False, {})]
        self.seen: set[frozenset[tuple[Question, str]]] = set()
        self.readings: list[Reading] = []
        self.failures: list[tuple[Attempt, Unreadable]] = []
        self.steps = 0

    def run(self) -> list[Reading] | Failure:
        best, attempts = float("inf"), 0
        while self.pending:
            _, _, cost, is_rival, answers = heappop(self.pending)
            if cost > best + MARGIN:
                continue
            is_spent = (
                attempts >= _MOST_ATTEMPTS
                or self.steps > _MOST_STEPS
                and attempts >= _MOST_READINGS
            )
            if is_rival and (
                attempts >= 2 * _MOST_ATTEMPTS or len(self.readings) >= _MOST_READINGS
            ):
                return Failure("unreadable", "it can be read in too many ways; add brackets")
            if is_spent and not is_rival:
                continue
            attempts += 1
            at, outcome = self.attempt(answers)
            if isinstance(outcome, Reading):
                best = min(best, outcome.cost)
                attempts = max(attempts, _MOST_ATTEMPTS - _MOST_READINGS // 2)
                self.readings += filter(None, (outcome, as_numbers(at, outcome)))
                rivals = [question for question in at.decided if question[1] != SHAPE]
                self.branch(at, rivals, best + MARGIN, 0, is_rival=True)
                continue
            self.failures.append((at, outcome))
            if at.blamed == [] and not self.readings:
                return self.failure(at, outcome, certain=True)
            self.mend(at, outcome, best + MARGIN)
        if not self.readings:
            return self.likeliest_failure()
        kept = sorted((r for r in self.readings if r.cost <= best + MARGIN), key=lambda r: r.cost)
        if len(kept) == 1:
            return kept
        distinct = {(reading.terms, reading.ties): reading for reading in reversed(kept)}
        return [reading for reading in kept if distinct[reading.terms, reading.ties] is reading]

    def attempt(self, answers: Answers) -> tuple[Attempt, Reading | Unreadable]:
        """Start again whenever what was taken for a label turns out to be an index, or a set
        turns out to be a part of something."""
        while True:
            at = Attempt(RULES, self.scope, self.clues, self.indexing, answers)
            known = len(self.indexing.families | self.indexing.letters)
            parts = len(self.indexing.parts)
            outcome: Reading | Unreadable
            try:
                sides: dict[int, list[Value]] = {}
                for at.chain in self.order:
                    before = sum(map(len, self.chains[: at.chain]))
                    sides[at.chain] = equated(at, self.chains[at.chain], before)
                    settle_moments(at)
                at.chain = None
                values = [value for chain in sorted(sides) for value in sides[chain]]
                outcome = finished(at, self.chains, values)
            except Unreadable as error:
                outcome = error
            self.steps += at.steps
            indexed = self.indexing.families | self.indexing.letters
            is_settled = len(indexed) == known or at.labels.isdisjoint(indexed)
            if is_settled and len(self.indexing.parts) == parts:
                return at, outcome

    def mend(self, at: Attempt, error: Unreadable, most: float) -> None:
        """Try other answers, unless two changes in a row have got no further."""
        earlier = [
            other.steps for other, _ in self.failures if other.answers.items() < at.answers.items()
        ]
        if sum(steps >= at.steps for steps in earlier) >= 2:
            return
        near = dict.fromkeys(at.decided if at.blamed is None else at.blamed)
        head_start = _PROGRESS * (at.steps > max(earlier, default=0)) * len(at.answers)
        if isinstance(error, Misfit):
            self.branch(at, near, most, -head_start)
            far = [question for question in at.decided if question not in near]
            self.branch(at, far, min(most, at.cost + _MOST_FAR_COST), _FAR - head_start)
        else:
            self.branch(at, [question for question in near if question[1] != SHAPE], most, 0)

    def branch(
        self,
        at: Attempt,
        questions: Iterable[Question],
        most: float,
        delay: float,
        is_rival: bool = False,
    ) -> None:
        for question in questions:
            if question in at.answers or question not in at.decided:
                continue
            taken, options = at.decided[question]
            for answer, price in options.items():
                cost = at.cost + price - options[taken]
                if answer == taken or cost > most:
                    continue
                answers = {**at.answers, question: answer}
                if (key := frozenset(answers.items())) not in self.seen:
                    self.seen.add(key)
                    heappush(self.pending, (cost + delay, len(self.seen), cost, is_rival, answers))

    def likeliest_failure(self) -> Failure:
        """The first, unless a change of guesses got as far as something that is not read."""
        at, error = self.failures[0]
        for other, problem in self.failures:
            if not isinstance(problem, Misfit) and (other is at or other.steps > at.steps):
                return self.failure(other, problem, certain=False)
        for other, problem in self.failures:
            if _rests_on_declarations(other) and other.cost <= at.cost + 1:
                return self.failure(other, problem, certain=True)
        return self.failure(at, error, certain=False)

    def failure(self, at: Attempt, error: Unreadable, *, certain: bool) -> Failure:
        reached = [other.chain for other, _ in self.failures if other.chain is not None]
        chain = max(reached, default=None)
        offset = at.offset if error.offset is None or at.calling else error.offset
        if not isinstance(error, Misfit):
            return Failure("unreadable", str(error), offset, at.side, chain)
        quotes = iter([_quoted(at, value) for value in error.values])
        reason = re.sub(r"\{\}", lambda _: next(quotes, "{}"), str(error))
        kind: Literal["ill-shaped", "misfit"] = "misfit"
        if certain and not error.excusable and not at.parameters:
            kind = "ill-shaped"
        return Failure(kind, reason, offset, at.side, chain)


def _definitions_first(scope: Scope, chains: Sequence[Sequence[Node]]) -> Sequence[int]:
    """Broadcasting goes by shapes, so a defined name must have its own before it is used."""
    heads = {name_of(chain[0]) or "": k for k, chain in enumerate(chains) if len(chain) == 2}
    made = {name for name, k in heads.items() if is_made_definition(chains[k])}
    order: list[int] = []

    def visit(place: int, waiting: frozenset[int]) -> None:
        if place not in order and place not in waiting:
            used = set().union(*map(names_in, chains[place][place > 0 :] or chains[place]))
            for name in sorted(used & heads.keys() & (scope.defined | made)):
                visit(heads[name], waiting | {place})
            order.append(place)

    for place in range(len(chains)):
        visit(place, frozenset())
    return order


def _rests_on_declarations(at: Attempt) -> bool:
    """No guess was near the clash, or it is between two sizes that the text names."""
    if at.blamed is None or at.decided.get(EARLIER_SIZES, ("",))[0] == KEPT:
        return False
    return at.letters_clash or not any(_is_guess(at, question) for question in at.blamed)


def _is_guess(at: Attempt, question: Question) -> bool:
    """That n or λ is a number is hardly one."""
    name, topic = question
    if topic != SHAPE:
        return False
    is_number = name in SCALAR_LETTERS or name in at.scope.sizes
    return not is_number or at.decided[question][0] != SCALAR_KIND


def _quoted(at: Attempt, value: Value) -> str:
    shape = at.sizes.shape(value.shape)
    sizes = (shown_size(size) for size in shape)
    shown = "×".join(f"({size})" if "+" in size or "-" in size else size for size in sizes)
    text = latex(resize(value.term, at.sizes.resolve))
    if len(text) > _LONGEST_QUOTE:
        return "a scalar" if shape.is_scalar else f"a term that is {shown}"
    return f"{text} ({'a scalar' if shape.is_scalar else shown})"
