"""A report as one HTML file that works offline."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from symderive.report import wording
from symderive.report.mathml import math_font, mathml
from symderive.report.relations import sign_of
from symderive.report.steps import Report, Step
from symderive.report.terminal import in_order

_FONT = "<font>"  # escaped everywhere but in the style sheet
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


def page(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["math"] = _typeset
    environment.filters["prose"] = _with_formulas
    text = environment.get_template("report.html").render(
        report=report,
        sections=_sections(report),
        wording=wording,
        in_order=in_order,
        sign_of=sign_of,
        kinds=Counter(step.kind for step in report.steps),
        mathml=lambda latex: Markup(mathml(latex) or ""),
        font=Markup(_FONT),
    )
    return text.replace(_FONT, math_font(text), 1)


def _typeset(latex: str, source: str | None = None) -> Markup:
    markup = mathml(latex)
    return Markup(markup) if markup else Markup("<code>{}</code>").format(source or latex)


def _with_formulas(sentence: str) -> Markup:
    """A message names formulas among its words. A directive that it offers stays as source."""
    words, mark, directive = sentence.partition("symderive:")
    parts = _FORMULA.split(words)
    shown = (
        _typeset(part) if place % 2 and re.search(r"[\\^_]", part) else part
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
