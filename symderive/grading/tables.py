"""A gradebook as a table for a terminal, and as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from symderive.grading.results import ANSWERS, Feedback, Gradebook, Sheet
from symderive.report import wording
from symderive.report.records import place_of
from symderive.report.terminal import PLAIN, Look, labelled, note_text
from symderive.report.wording import printable

_TONES = {"right": "proved", "wrong": "refuted", "missing": "given", "unchecked": "unchecked"}
_LONGEST = 200


def summary(book: Gradebook) -> str:
    counts = ", ".join(f"{book.tally(one):,} {one}" for one in ANSWERS if book.tally(one))
    sheets = wording.counted(len(book.sheets), "submission")
    return f"{sheets}, {wording.counted(len(book.labels), 'question')}: {counts}"


def table_text(book: Gradebook, look: Look = PLAIN) -> str:
    """What needs a look comes first, so that the table is what stays on the screen."""
    blocks = [note_text(note, look) for note in book.notes]
    blocks += [block for sheet in book.sheets for block in _details(book, sheet, look)]
    names = [printable(sheet.file) for sheet in book.sheets]
    width, column = max(map(len, ["file", *names])), max(map(len, ANSWERS))
    rows = [
        "  ".join(["file".ljust(width), *(f"Q{x}".ljust(column) for x in book.labels), "right"])
    ]
    for name, sheet in zip(names, book.sheets, strict=True):
        cells = (
            look.paint(one.answer.ljust(column), _TONES[one.answer]) for one in sheet.questions
        )
        rows.append(
            "  ".join([name.ljust(width), *cells, f"{sheet.tally('right')}/{len(book.labels)}"])
        )
    return "\n\n".join([*blocks, "\n".join(rows), summary(book)])


def _details(book: Gradebook, sheet: Sheet, look: Look) -> Iterator[str]:
    yield from (note_text(note, look) for note in sheet.notes)
    first = sheet.questions[0]
    if (
        set(map(id, sheet.questions)) == {id(first)}
        and first.answer == "unchecked"
        and not first.spot
    ):
        yield printable(f"{sheet.file}: unchecked: {first.reason}")
        return
    for label, one in zip(book.labels, sheet.questions, strict=True):
        if one.answer in ("wrong", "unchecked") or one.slip:
            place = place_of(*one.spot[:3], None) if one.spot else sheet.file
            answer = look.paint(one.answer, _TONES[one.answer])
            heading = f"{printable(place)}: Q{label}: {answer}: {printable(one.reason)}"
            yield "\n".join([heading, *labelled(list(_lines(one)), look)])


def _lines(one: Feedback) -> Iterator[tuple[str, str]]:
    if point := one.counterexample:
        values = (f"{x} = {wording.inline_matrix(rows)}" for x, rows in point["values"].items())
        yield from [("with", ", ".join(values))] * bool(point["values"])
        yield from ((name, wording.inline_matrix(point[side])) for name, side in one.sides)
    if one.slip:
        yield "first wrong step", f"{place_of(*one.slip[:3], None)}: {one.slip.text[:_LONGEST]}"


def table_csv(book: Gradebook) -> str:
    """One row a submission. `right` counts its right answers."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    labels = [f"Q{label}" for label in book.labels]
    writer.writerow(["file", *labels, "right", *(f"{x} first wrong line" for x in labels), "notes"])
    for sheet in book.sheets:
        doubts = dict.fromkeys(one.reason for one in sheet.questions if one.answer == "unchecked")
        writer.writerow(
            [
                _as_text(sheet.file),
                *(one.answer for one in sheet.questions),
                sheet.tally("right"),
                *(one.slip.line if one.slip else "" for one in sheet.questions),
                _as_text("; ".join([*doubts, *(note.message for note in sheet.notes)])),
            ]
        )
    return out.getvalue().removesuffix("\n")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that opens like a formula, and make a number of 0012."""
    cell = printable(cell)
    is_live = cell.lstrip()[:1] in tuple("=+-@＝＋－＠") or not any(map(str.isalpha, cell))
    return "'" * bool(cell and is_live) + cell
