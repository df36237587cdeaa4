"""Between offsets in a document's text and positions in the editor's texts."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from symderive.documents.passages import Document
from symderive.documents.sources.rewriting import Change, cell_spans, in_docstring
from symderive.server.buffers import Buffer, Text


class _Stretch(NamedTuple):
    """The document from `start` on. `offsets` place each character, and the end, in the text."""

    start: int
    text: Text
    offsets: Sequence[int]


class Positions:
    """A notebook may be open as its cells, or as JSON."""

    def __init__(self, buffer: Buffer, document: Document) -> None:
        self.buffer, self._document = buffer, document
        self._is_json = buffer.kind == "ipynb" and not buffer.has_cells
        if buffer.has_cells:
            texts = [(start, buffer.texts[number - 1]) for number, start in document.cells]
            self._stretches = [_Stretch(at, text, _offsets(text.source)) for at, text in texts]
        elif self._is_json:
            numbers = [number for number, _ in document.cells]
            spans = cell_spans(buffer.source, numbers) if numbers else iter(())
            self._stretches = [
                _Stretch(start, buffer.texts[0], [*(first for first, _ in own), own[-1][1]])
                for (_, start), own in zip(document.cells, spans, strict=True)
                if own
            ]
        else:
            mark = int(buffer.source.startswith("\ufeff"))
            self._stretches = [_Stretch(0, buffer.texts[0], _offsets(buffer.source)[mark:])]

    def location(self, start: int, end: int) -> types.Location:
        """What has no place in the document's text is at the start of the buffer."""
        place = bisect_right(self._stretches, start, key=lambda stretch: stretch.start)
        first, text, offsets = self._stretches[place - 1] if place else self._nowhere()
        ends = (offsets[min(offset - first, len(offsets) - 1)] for offset in (start, end))
        return types.Location(text.uri, types.Range(*map(text.position, ends)))

    def offset(self, uri: str, position: types.Position) -> int | None:
        """Returns None outside the document's text, as in a code cell."""
        for start, text, offsets in self._stretches:
            if text.uri == uri and offsets[0] <= (own := text.offset(position)) <= offsets[-1]:
                return start + bisect_right(offsets, own) - 1
        return None

    def edit(self, change: Change) -> tuple[Text, types.TextEdit]:
        if self.buffer.kind == "py":
            change = in_docstring(self._document.text, change)
        location = self.location(change.start, change.end)
        text = next(text for text in self.buffer.texts if text.uri == location.uri)
        if self._is_json:
            new = json.dumps(change.text, ensure_ascii=False)[1:-1]
        else:
            new = change.text.replace("\n", text.newline)
        return text, types.TextEdit(location.range, new)

    def _nowhere(self) -> _Stretch:
        return _Stretch(0, self.buffer.texts[0], [0])


def _offsets(source: str) -> Sequence[int]:
    if "\r\n" not in source:
        return range(len(source) + 1)
    return [*(unit.start() for unit in re.finditer(r"(?s)\r\n|.", source)), len(source)]
