"""Fit a display's steps, and the reason beside each, into a given width."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from symderive.publish.breaking import INDENT, break_formula
from symderive.publish.displays import Display, mark_of, reason_of
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, text_width
from symderive.publish.widths import measure
from symderive.terms import Symbol

# Widths are in ems, and heights in lines of text.
REASON_SCALE = 0.85
_EQUALS = 1.4
_GUTTER = 1.5
_PER_BREAK = 2.0
_USUAL_ROOM = 11.0
_LEAST_ROOM = 7.0
_ROW_GAP = 0.27
_DISPLAY_GAP = 1.5


class Row(NamedTuple):
    """`left & right`. `mark` is its directive, and `is_answer` says that the sheet blanks it.

    A row with a `label` is numbered.
    """

    step: int
    left: str
    right: str
    reason: Prose = ()
    mark: str = ""
    is_answer: bool = False
    label: str = ""


class Aligned(NamedTuple):
    """`room` is the width left for reasons; 0 if the formulas leave them no column.

    A reason then stands below its row. If it is within `tag_room`, TeX chooses where it stands.
    """

    rows: list[Row]
    room: float
    tag_room: float = 0.0

    def reason_lines(self, row: Row) -> int:
        width = REASON_SCALE * text_width(row.reason)
        return 1 if not self.room or width <= self.room else math.ceil(1.1 * width / self.room)

    def labelled(self, labels: Mapping[int, str]) -> Aligned:
        """Each label goes on the last row of its step."""
        last = {row.step: place for place, row in enumerate(self.rows)}
        rows = [
            row._replace(label=labels[row.step])
            if row.step in labels and last[row.step] == place
            else row
            for place, row in enumerate(self.rows)
        ]
        return self._replace(rows=rows)

    @property
    def height(self) -> float:
        spare = self.tag_room - _GUTTER - max(measure(row.left).width for row in self.rows)
        heights = (
            max(measure(row.left + row.right).height, REASON_SCALE * self.reason_lines(row))
            + (bool(row.reason) and not self.room and _with_reason(row) > spare)
            for row in self.rows
        )
        return sum(heights) + _ROW_GAP * len(self.rows) + _DISPLAY_GAP


def _with_reason(row: Row) -> float:
    return measure(row.right).width + REASON_SCALE * text_width(row.reason)


def fitted(
    display: Display, notation: Notation, width: float, tallest: float = math.inf
) -> Iterator[Display]:
    """The display in parts that fit, cut too where a long left side would seem to run on."""
    aligned = align(display, notation, width)
    openings = {row.step: row for row in reversed(aligned.rows)}
    cuts = [step - display.first for step, row in openings.items() if not row.mark]
    if aligned.height > tallest and display.lines[1:]:
        cuts.append((len(display.lines) + 1) // 2)
    if not any(cuts):
        yield display
        return
    for part in display.split(max(cuts)):
        yield from fitted(part, notation, width, tallest)


def align(
    display: Display,
    notation: Notation,
    width: float,
    answers: Collection[int] = (),
    blank: bool = False,
) -> Aligned:
    """With `blank`, the steps in `answers` are left for the reader to write."""
    steps: list[Row] = []
    for number, line in enumerate(display.lines, start=display.first):
        left, right = map(notation.term, line.shown.sides)
        if line.kind == "link" and steps:
            left = ""
        if blank and number in answers:
            right = rf"\sdblank{{{min(max(measure(right).width + 4, 10), 18):.0f}em}}"
            if line.kind == "consequence" and not isinstance(line.shown.left, Symbol):
                left = r"\sdblank{8em}"
        reason = reason_of(line, notation)
        right = f"{line.shown.relation.latex} {right}"
        steps.append(Row(number, left, right, reason, mark_of(line), number in answers))
    longest = REASON_SCALE * max(text_width(step.reason) for step in steps)
    layouts = [
        layout(steps, width - _GUTTER - min(longest, room))
        for room in (_USUAL_ROOM, _LEAST_ROOM)
        for layout in (_beside, _flush_left)
    ]
    options = [Aligned(rows, width - _GUTTER - _width(rows)) for rows in layouts]
    options = [option for option in options if option.room >= min(longest, _LEAST_ROOM)]
    return min([*options, Aligned(_flush_left(steps, width), 0.0)], key=_ugliness)


def _ugliness(aligned: Aligned) -> float:
    breaks = sum(row.right.startswith(INDENT) for row in aligned.rows)
    return aligned.height + len(aligned.rows) / 2 + _PER_BREAK * breaks


def _width(rows: list[Row]) -> float:
    lefts, rights = [row.left for row in rows], [row.right for row in rows]
    return sum(max(measure(cell).width for cell in column) for column in (lefts, rights))


def _beside(steps: list[Row], width: float) -> list[Row]:
    """The equals signs in a column, with the left sides before them."""
    room = width - max(measure(step.left).width for step in steps)
    rows = []
    for step in steps:
        first, *rest = break_formula(step.right, max(room, 4 * _EQUALS))
        rows += _rows(step, [(step.left, first), *(("", line) for line in rest)], signed=0)
    return rows


def _flush_left(steps: list[Row], width: float) -> list[Row]:
    """A chain's start on a row of its own; an equation whole, if it fits."""
    is_chain = len(steps) > 1 and not steps[1].left
    rows = []
    for step in steps:
        whole = f"{step.left} {step.right}"
        if step.left and not is_chain and measure(whole).width <= width:
            rows += _rows(step, [("", whole)], signed=0)
            continue
        above = break_formula(step.left, width) if step.left else []
        lines = [*above, *break_formula(step.right, width)]
        rows += _rows(step, [("", line) for line in lines], signed=len(above))
    return rows


def _rows(step: Row, cells: list[tuple[str, str]], signed: int) -> list[Row]:
    """The directive goes on the row with the equals sign, and the reason on the last."""
    return [
        Row(
            step.step,
            left,
            right,
            step.reason if at == len(cells) - 1 else (),
            step.mark if at == signed else "",
            step.is_answer and at >= signed,
        )
        for at, (left, right) in enumerate(cells)
    ]
