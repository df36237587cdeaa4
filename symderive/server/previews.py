"""The steps next to an edit, judged without reading the rest of the document again.

Reading resumes at a checkpoint of the last whole check. That is trusted only if it gives, for the
old text, just what the whole check gave. The next whole check has the last word.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from symderive.api.reviewing import reviewed
from symderive.documents.passages import Document
from symderive.documents.sources.formats import cells_of, read_part, start_reading
from symderive.documents.tracing import Checkpoint, resumed
from symderive.latex.macros.table import MacroTable
from symderive.report.steps import Note, Step
from symderive.server.buffers import Buffer
from symderive.server.checks import Check, Placed, placed_step

# A longer stretch is left to the whole check, in characters.
_LONGEST = 8000
_MOST_TRIES = 2


class Preview(NamedTuple):
    """`document` has the new text, and no passages."""

    document: Document
    placed: list[Placed]


class _Window(NamedTuple):
    checkpoint: Checkpoint
    end: int


class Previewer:
    """It serves all the edits that follow one whole check."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self._placed = check.review.placed()
        self._trusted: dict[tuple[int, int], bool] = {}

    def preview(self, buffer: Buffer) -> Preview | None:
        """Returns None if only a whole check can tell."""
        old = self.check.review.document
        out, parts = start_reading(buffer.source.removeprefix("\ufeff"), buffer.kind, MacroTable())
        growth = len(out.text) - len(old.text)
        if out.text == old.text or growth > _LONGEST:
            return None
        first, last = _changed(old.text, out.text)
        window = next(filter(self._is_trusted, self._windows(first, last)), None)
        if window is None:
            return None
        start, end = window.checkpoint.start, window.end
        # The notes of a stretch that was cut out would speak of the cut.
        kept = [
            one
            if one.end <= first
            else one._replace(start=one.start + growth, end=one.end + growth)
            for one in self._placed
            if one.end <= first or one.start >= last
            if isinstance(one.item, Note) or not start <= one.start < end
        ]
        fresh = self._steps(buffer, window._replace(end=end + growth))
        return Preview(Document(old.file, out.text, (), (), cells_of(parts)), [*kept, *fresh])

    def _windows(self, first: int, last: int) -> Iterable[_Window]:
        """Each takes in one more paragraph of the section, whose step may follow from the edit."""
        points = self.check.review.checkpoints
        starts = [point.start for point in points] + [len(self.check.review.document.text)]
        opening = min(bisect_left(starts, first + 1), len(points)) - 1
        closing = min(bisect_left(starts, last + 1), len(points))
        if 0 < closing < len(points):
            closing += points[closing].env.place.section == points[closing - 1].env.place.section
        for place in range(opening, max(opening - _MOST_TRIES, -1), -1):
            if starts[closing] - starts[place] <= _LONGEST:
                yield _Window(points[place], starts[closing])

    def _is_trusted(self, window: _Window) -> bool:
        key = start, end = window.checkpoint.start, window.end
        if key not in self._trusted:
            whole = (one for one in self._placed if start <= one.start < end)
            alone = self._steps(self.check.buffer, window)
            self._trusted[key] = _verdicts(whole) == _verdicts(alone)
        return self._trusted[key]

    def _steps(self, buffer: Buffer, window: _Window) -> list[Placed]:
        assert self.check.inclusion is not None
        source, table = buffer.source.removeprefix("\ufeff"), self.check.inclusion.table.copy()
        document = read_part(source, buffer.kind, table, window.checkpoint.start, window.end)
        report, findings = reviewed(document, resumed(window.checkpoint, document.text))
        return list(map(placed_step, report.steps, findings))


def _verdicts(placed: Iterable[Placed]) -> list[tuple[object, ...]]:
    steps = ((one.start, one.item) for one in placed)
    return [(at, s.kind, s.code, s.reason) for at, s in steps if isinstance(s, Step)]


def _changed(old: str, new: str) -> tuple[int, int]:
    """Returns the least range of the old text that must be replaced to give the new."""
    first = _shared(old, new)
    return first, len(old) - _shared(old[first:][::-1], new[first:][::-1])


def _shared(one: str, other: str) -> int:
    lengths = range(min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length]) - 1
