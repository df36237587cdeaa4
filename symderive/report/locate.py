"""From offsets in a document's text to the places that an author knows."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from symderive.report.records import Excerpt

_MOST_LINES = 5
_MARGIN = 200


class Place(NamedTuple):
    cell: int | None
    line: int
    column: int


class Locator:
    """`cells` pairs each notebook cell's number with its offset."""

    def __init__(self, text: str, cells: tuple[tuple[int, int], ...] = ()) -> None:
        self.text = text
        self._cells = cells
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, max(0, min(offset, len(self.text)))) - 1

    def place(self, offset: int) -> Place:
        row, cell, first_row = self._row(offset), None, 0
        if self._cells:
            index = bisect_right(self._cells, offset, key=lambda cell: cell[1]) - 1
            cell, first_row = self._cells[index][0], self._row(self._cells[index][1])
        return Place(cell, row - first_row + 1, offset - self._starts[row] + 1)

    def offset(self, cell: int | None, line: int, column: int) -> int:
        first_row = self._row(dict(self._cells)[cell]) if cell else 0
        return self._starts[first_row + line - 1] + column - 1

    def excerpt(self, start: int, end: int) -> Excerpt:
        """The lines of a range. Very long ones are cut, since a paragraph is often one line."""
        row = self._row(start)
        last_row = min(self._row(max(start, end - 1)), row + _MOST_LINES - 1)
        first = max(self._starts[row], start - _MARGIN)
        last = min(self._starts[last_row + 1] - 1, end + _MARGIN, start + 10 * _MARGIN)
        line = self.place(start).line
        return Excerpt(self.text[first:last], line, start - first, min(end, last) - first)
