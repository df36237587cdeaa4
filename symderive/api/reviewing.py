"""One document's findings as the steps and notes of a report."""

from __future__ import annotations

import gc
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from symderive.documents.passages import Document, Formula
from symderive.documents.pipeline import review
from symderive.documents.sentences import Reader
from symderive.judge.verdicts import Finding, Remark
from symderive.latex.tokens.token import Token
from symderive.report.describe import describe_finding
from symderive.report.locate import Locator
from symderive.report.notation import notation_of
from symderive.report.records import SKIPPED, UNREADABLE
from symderive.report.steps import Note, Report, Step
from symderive.report.surroundings import surroundings_of

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def review_document(document: Document) -> Report:
    return reviewed(document)[0]


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Terms form no cycles, yet the search for cycles took a quarter of a long document's time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def reviewed(document: Document, reader: Reader | None = None) -> tuple[Report, list[Finding]]:
    """The findings are in the order of the report's steps."""
    try:
        found, remarks = review(document, reader)
        findings = sorted(found, key=lambda finding: finding.sign)
        placer = _Placer(document)
        steps = tuple(map(placer.step, findings))
    except Exception as error:  # one bad file never costs the rest of the run
        message = f"internal error, please report it: {type(error).__name__}: {error}"
        return Report(notes=(Note(document.file, None, 1, UNREADABLE, message),)), []
    every = sorted(dict.fromkeys([*document.remarks, *remarks]), key=lambda remark: remark.offset)
    notes = tuple(placer.note(remark) for remark in every if remark.code != SKIPPED)
    skipped = tuple(placer.note(remark) for remark in remarks if remark.code == SKIPPED)
    return Report(steps, notes, (document.file,), skipped), findings


class _Placer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.locator = Locator(document.text, document.cells)
        found = {n: one for n, one in enumerate(document.passages) if isinstance(one, Formula)}
        self.places, self.formulas = list(found), list(found.values())
        self.around = cache(partial(surroundings_of, document.passages))
        self.notation = notation_of(document.text, (formula.tokens for formula in self.formulas))

    def step(self, finding: Finding) -> Step:
        sides = self._tokens(*finding.left_span), self._tokens(*finding.right_span)
        step = describe_finding(finding, self.document.file, self.locator, self.notation, sides)
        place = bisect_right(self.formulas, finding.sign, key=lambda formula: formula.start) - 1
        if place < 0:
            return step
        around = self.around(self.places[place])
        is_inside = finding.sign < self.formulas[place].end
        return step.changed(surroundings=around if is_inside else around._replace(after=()))

    def _tokens(self, start: int, end: int) -> list[Token]:
        """There are none for a span that is not inside one formula."""
        place = bisect_right(self.formulas, start, key=lambda formula: formula.start)
        if not place or end > self.formulas[place - 1].end:
            return []
        tokens = self.formulas[place - 1].tokens
        # Tokens from macros are only nearly in order, so the search starts a little early.
        first = max(0, bisect_right(tokens, start, key=lambda token: token.start) - 2000)
        return [t for t in tokens[first : first + 4000] if start <= t.start and t.end <= end]

    def note(self, remark: Remark) -> Note:
        file = self.document.file
        if not self.document.text.strip():
            return Note(file, None, 1, remark.code, remark.message)
        cell, line, column = self.locator.place(remark.offset)
        excerpt = self.locator.excerpt(remark.offset, remark.offset + 1)
        return Note(file, cell, line, remark.code, remark.message, column, excerpt)
