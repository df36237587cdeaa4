"""Steps and reports as a compiler would print them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from symderive.report import wording
from symderive.report.records import (
    EXCLUDED,
    UNREAD_KIND,
    UNREADABLE,
    Excerpt,
    Note,
    ReportRecord,
    StepRecord,
)
from symderive.report.wording import printable

_CODES = {
    "proved": "1;32", "tested": "1;36", "conditional": "1;33", "refuted": "1;31",
    "ill-shaped": "1;31", "given": "1", "unchecked": "1;35", "note": "1;36", "error": "1;31",
    "suspect": "1;33", "fix": "1;32", "place": "1", "gutter": "34",
}  # fmt: skip


class Look(NamedTuple):
    colour: bool = False
    width: int = 120

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour and role in _CODES else text


PLAIN = Look()


def step_text(step: StepRecord, look: Look = PLAIN) -> str:
    label = "warning[suspect]" if step.suspect else step.kind
    lines = [_heading(step.place, label, step.kind, wording.headline(step), look)]
    if step.excerpt is None:
        lines.append(f"    {printable(step.statement)}")
    else:
        lines += _excerpt(step.excerpt, step.kind, look)
    return "\n".join(lines + labelled(wording.details(step), look))


def labelled(details: list[tuple[str, str]], look: Look = PLAIN) -> list[str]:
    width = max((len(label) for label, _ in details), default=0) + 1
    return [
        f"    {look.paint(f'{label}:'.rjust(width), label)} {printable(text)}"
        for label, text in details
    ]


def note_text(note: Note, look: Look = PLAIN) -> str:
    role = "error" if note.code == UNREADABLE else "note"
    label = role if role == "error" else f"note[{note.code}]"
    lines = [_heading(note.place, label, role, note.message, look)]
    return "\n".join([*lines, *(_excerpt(note.excerpt, role, look) if note.excerpt else ())])


def _heading(place: str, label: str, role: str, message: str, look: Look) -> str:
    where = look.paint(f"{printable(place)}: ", "place") if place else ""
    return f"{where}{look.paint(label, role)}: {printable(message)}"


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _excerpt(excerpt: Excerpt, role: str, look: Look) -> Iterator[str]:
    lines = excerpt.text.split("\n")
    digits = max(4, len(str(excerpt.first_line + len(lines))))
    room, offset = max(30, look.width - digits - 3), 0
    for number, source in enumerate(lines, excerpt.first_line):
        line, is_first = printable(source).rstrip(), offset == 0
        start = excerpt.start if is_first else len(line) - len(line.lstrip())
        end = min(excerpt.end - offset, len(line))
        offset += len(source) + 1
        if len(line) > room:
            cut = max(0, min(start - max(10, (room - end + start) // 2), len(line) - room))
            if cut > 3:
                line, start, end = "..." + line[cut + 3 :], start - cut, end - cut
            if len(line) > room:
                line = line[: room - 3] + "..."
        marks = "~" * _columns(line[start:end])
        marks = "^" + marks[1:] if is_first else marks
        yield f"{look.paint(f'{number:>{digits}} |', 'gutter')} {line}".rstrip()
        if marks:
            indent = " " * _columns(line[:start])
            yield f"{look.paint(' ' * digits + ' |', 'gutter')} {indent}{look.paint(marks, role)}"


def in_order(report: ReportRecord, items: Iterable[StepRecord | Note]) -> list[StepRecord | Note]:
    rank = {file: place for place, file in enumerate(report.files)}
    return sorted(
        items,
        key=lambda item: (rank.get(item.file or "", -1), item.cell or 0, item.line or 0),
    )


def listed(
    report: ReportRecord, strict: bool = False, verbose: bool = False
) -> list[StepRecord | Note]:
    """What needs the author. What was left out is only counted, unless `verbose` asks for all."""
    if verbose:
        return in_order(report, [*report.steps, *report.notes, *report.skipped])
    steps = [
        step
        for step in report.steps
        if step.fails(strict) or step.kind in ("conditional", "suspect") or step.is_internal_error
    ]
    return in_order(report, [*steps, *_remarks(report), *report.unreadable])


def _remarks(report: ReportRecord) -> list[Note]:
    return [note for note in report.notes if note.code not in (UNREADABLE, EXCLUDED, UNREAD_KIND)]


def report_text(
    report: ReportRecord, look: Look = PLAIN, *, strict: bool = False, verbose: bool = False
) -> str:
    blocks = [
        step_text(item, look) if isinstance(item, StepRecord) else note_text(item, look)
        for item in listed(report, strict, verbose)
    ]
    return "\n\n".join([*blocks, summary_text(report, look, hint=not (strict or verbose))])


def summary_text(report: ReportRecord, look: Look = PLAIN, *, hint: bool = False) -> str:
    line = wording.tally(report) + wording.verdict_counts(report, look.paint)
    if notes := len(_remarks(report)):
        line += f"; {wording.counted(notes, 'note')}"
    if report.unreadable:
        failed = f"{wording.counted(len(report.unreadable), 'file')} could not be read"
        line += f"; {look.paint(failed, 'error')}"
    lines = [line, *wording.caveats(report)]
    causes = wording.commonest_causes(report)
    if coverage := wording.coverage(report):
        lines.append(coverage + " The commonest reasons:" * bool(causes))
    for count, step in causes:
        example = f"{'like ' * (count > 1)}{step.place}: {step.reason}"
        lines.append(printable(f"{count:>6,}  [{step.code}] {example}"))
    if causes and hint:
        lines.append("--verbose lists every step, and --explain FILE:LINE shows how one was read.")
    return "\n".join(lines)
