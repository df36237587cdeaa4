"""Text that is not in its file as it stands, such as a docstring with its escapes undone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from symderive.documents.passages import Directive, Formula, Passage
from symderive.documents.sources.collector import Collector
from symderive.latex.tokens.token import Token


class Excerpt:
    """Each character of `text` remembers the stretch of the file that it stands for."""

    def __init__(self) -> None:
        self.text = ""
        self._starts: list[int] = []
        self._ends: list[int] = []

    def copy(self, source: str, start: int, end: int) -> None:
        self.text += source[start:end]
        self._starts += range(start, end)
        self._ends += range(start + 1, end + 1)

    def put(self, character: str, start: int, end: int) -> None:
        self.text += character
        self._starts.append(start)
        self._ends.append(end)

    @contextmanager
    def read_into(self, out: Collector) -> Iterator[Collector]:
        """Gives a collector for the excerpt, whose passages then go to their places in `out`."""
        inner = Collector(self.text, out.expander.table)
        inner.quiet = out.quiet
        yield inner
        inner.end_to(0, len(self.text))
        out.flush()
        out.passages += map(self._moved, inner.passages)
        for remark in inner.remarks:
            out.remark(self._start(remark.offset), remark.code, remark.message)

    def _start(self, offset: int) -> int:
        return self._starts[offset] if offset < len(self._starts) else self._ends[-1]

    def _end(self, start: int, end: int) -> int:
        return self._ends[min(end, len(self._ends)) - 1] if end > start else self._start(start)

    def _moved(self, passage: Passage) -> Passage:
        if isinstance(passage, Formula):
            passage = passage.changed(end=self._end(passage.start, passage.end))
        if isinstance(passage, Formula | Directive):
            tokens = (Token(w, self._start(a), self._end(a, b)) for w, a, b in passage.tokens)
            passage = passage.changed(tokens=tuple(tokens))
        return passage.changed(start=self._start(passage.start))
