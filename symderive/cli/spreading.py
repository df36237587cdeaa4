"""One long document on several cores.

A step is read in the light of the verdicts before it, so one process reads them all, in order.
Others run ahead of it: each takes the text above its own stretch to be right, and sends back the
judge's answers. Where that guess changes a question, the answer is of no use, and never wrong.
"""

from __future__ import annotations

import multiprocessing
import signal
from bisect import bisect_left
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import accumulate, pairwise
from multiprocessing.queues import Queue
from queue import Empty
from typing import Any

from symderive.api.reviewing import review_document, reviewed
from symderive.documents.outline.blocks import Sentence
from symderive.documents.passages import Document, Formula
from symderive.documents.sentences import Reader
from symderive.judge.sharing import answered_by
from symderive.report.steps import Report

# The share of a step's time that goes to reading it, which the first process does for all.
_READING = 0.3


def review_spread(document: Document, workers: int, start: Callable[[], None]) -> Report:
    """Each further process calls `start` first."""
    answers: Queue[tuple[Hashable, Any]] = multiprocessing.Queue()
    scouts = [
        multiprocessing.Process(target=_scout, args=(document, *ends, answers, start), daemon=True)
        for ends in pairwise(_cuts(document, workers))
    ]
    told: dict[Hashable, Any] = {}

    def answer(question: Hashable, work: Callable[[], Any], _: object) -> Any:
        with suppress(Empty):
            while question not in told:
                told.update([answers.get_nowait()])
        return told[question] if question in told else work()

    try:
        for scout in scouts:
            scout.start()
        with answered_by(answer):
            return review_document(document)
    finally:
        for scout in filter(multiprocessing.Process.is_alive, scouts):
            scout.terminate()
            scout.join()


def _cuts(document: Document, workers: int) -> list[int]:
    """Returns where each stretch starts that is sent ahead, and where the last ends."""
    formulas = [one for one in document.passages if isinstance(one, Formula)]
    totals = list(accumulate(len(one.tokens) for one in formulas))
    own = max(1 - _READING * (workers - 1), 0) / (workers - _READING * (workers - 1))
    shares = (own + (1 - own) * k / (workers - 1) for k in range(workers - 1))
    starts = [formulas[bisect_left(totals, share * totals[-1])].start for share in shares]
    return [*starts, len(document.text)]


class _Done(BaseException):
    """It passes the reader, which goes on after any Exception."""


class _Scout(Reader):
    def __init__(self, text: str, stretch: range, answers: Queue[tuple[Hashable, Any]]) -> None:
        super().__init__(text)
        self.stretch, self.answers = stretch, answers
        self.has_arrived = False
        self.sent: set[Hashable] = set()

    def read(self, sentence: Sentence, following: Sentence | None) -> None:
        if self._has_begun and sentence.start >= self.stretch.stop:
            raise _Done
        self.has_arrived = self._has_begun and sentence.start >= self.stretch.start
        super().read(sentence, following)

    def answer(self, question: Hashable, work: Callable[[], Any], usual: object) -> Any:
        if not self.has_arrived:
            return usual
        found = work()
        if question not in self.sent:
            self.sent.add(question)
            self.answers.put((question, found))
        return found


def _scout(
    document: Document,
    first: int,
    last: int,
    answers: Queue[tuple[Hashable, Any]],
    start: Callable[[], None],
) -> None:
    start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    scout = _Scout(document.text, range(first, last), answers)
    with answered_by(scout.answer), suppress(_Done):
        reviewed(document, scout)
