"""A report as one HTML file that works offline."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from symderive.report import wording
from symderive.report.mathml import mathml
from symderive.report.pages import rendered, typeset
from symderive.report.records import Ground
from symderive.report.relations import sign_of
from symderive.report.steps import Note, Report, Step

# The kinds of card that the page opens on.
_ALARMS = ("refuted", "ill-shaped", "conditional", "suspect", "unread")
# A run of anything but plain words, without the punctuation that ends it.
_PIECE = r"(?!\(?(?:a|[^\W\d_][a-z-]+)[.,;:)]*(?: |$)|\(\w+×)[^ `%]*[^ `%.,;:]"
_FORMULA = re.compile(rf"(?<![^ ])({_PIECE}(?:,? {_PIECE})*)")


class Section(NamedTuple):
    """One file. `name` leaves out the folders that all files share."""

    name: str
    anchor: str
    report: Report

    @property
    def first_wrong(self) -> Step | None:
        return next(iter(self.report.failures()), None)

    def anchor_at(self, item: Step | Ground) -> str:
        return f"{self.anchor}-{item.cell or 0}-{item.line}-{item.column}"

    def links(self) -> dict[Ground, Step | Ground]:
        """Each assumed line leads to its step, or else stands for itself, once a line."""
        rows: dict[tuple[int | None, int], list[Step]] = defaultdict(list)
        for step in self.report.steps:
            for line in range(step.line or 0, (step.end_line or 0) + 1):
                rows[step.cell, line].append(step)
        lines: dict[tuple[int | None, int], Ground] = {}
        links: dict[Ground, Step | Ground] = {}
        for ground in (ground for step in self.report.steps for ground in step.grounds):
            row = ground.cell, ground.line
            steps = [step for step in rows[row] if _holds(step, ground)]
            links[ground] = steps[-1] if steps else lines.setdefault(row, ground)
        return links

    def cards(self, links: dict[Ground, Step | Ground]) -> list[Step | Note | Ground]:
        lines = dict.fromkeys(one for one in links.values() if isinstance(one, Ground))
        items: list[Step | Note | Ground] = [*lines, *self.report.steps, *self.report.notes]
        return sorted(items, key=lambda item: (item.cell or 0, item.line or 0))


def _holds(step: Step, ground: Ground) -> bool:
    """Whether the ground lies between the step's sign and the end of its right side."""
    if step.excerpt is None or step.line != ground.line:
        return True
    return 0 <= ground.column - (step.column or 0) < step.excerpt.end - step.excerpt.start


def page(report: Report) -> str:
    return rendered(
        Path(__file__).parent / "templates" / "report.html",
        {"prose": _with_formulas},
        report=report,
        sections=_sections(report),
        wording=wording,
        alarms=_ALARMS,
        sign_of=sign_of,
        kinds=Counter(step.kind for step in report.steps),
        mathml=lambda latex: Markup(mathml(latex) or ""),
    )


def _with_formulas(sentence: str) -> Markup:
    """A message names formulas among its words. A directive that it offers stays as source."""
    words, mark, directive = sentence.partition("symderive:")
    parts = _FORMULA.split(words)
    shown = (
        typeset(part) if place % 2 and re.search(r"[\\^_=]", part) else part
        for place, part in enumerate(parts)
    )
    return Markup().join([*shown, mark, directive])


def _sections(report: Report) -> list[Section]:
    steps, notes = defaultdict(list), defaultdict(list)
    for step in report.steps:
        steps[step.file].append(step)
    for note in report.notes:
        notes[note.file].append(note)
    read = set(report.files)
    files = sorted({*read, *notes})
    shared = commonprefix(files).rfind("/") + 1
    return [
        Section(
            file[shared:],
            f"file-{n}",
            Report(tuple(steps[file]), tuple(notes[file]), (file,) if file in read else ()),
        )
        for n, file in enumerate(files, 1)
    ]
