"""A lecture's blocks as LaTeX, each with the height that it will take."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Iterator
from importlib.resources import files
from string import Template
from typing import NamedTuple

from symderive.publish import blocks as b
from symderive.publish.algorithms import WITHOUT_LATEXIFY, algorithm_lines, has_latexify
from symderive.publish.aligning import align, fitted
from symderive.publish.breaking import break_formula
from symderive.publish.displays import Display, closing_of, displays_of, words
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, Span, as_latex, read_prose, text_width
from symderive.publish.tables import as_table
from symderive.publish.typeset import latex_directive, latex_display
from symderive.publish.widths import measure

_LINE_IN_POINTS = 12.0
_SPACE_AROUND = 1.6
_SKIP = latex_directive("skip")


class Page(NamedTuple):
    """The room for text, in ems across and lines down. Slides show one step at a time."""

    width: float
    height: float
    is_slide: bool = False


class Part(NamedTuple):
    """What no slide divides. A part that `runs_on` continues the paragraph before it."""

    latex: str
    height: float
    runs_on: bool = False
    is_words: bool = False


def document(template: str, title: Prose, author: Prose, body: str, **fields: str) -> str:
    text = files("symderive.publish").joinpath("templates", template).read_text("utf-8")
    return Template(text).substitute(
        title=as_latex(title), author=as_latex(author), body=body, **fields
    )


def joined(parts: list[Part]) -> str:
    return "".join(("\n" if part.runs_on else "\n\n") + part.latex for part in parts).lstrip()


class Typesetter:
    def __init__(self, notation: Notation, page: Page) -> None:
        self.notation, self.page = notation, page

    def text(self, prose: Prose) -> str:
        return as_latex(prose, self.notation.dress)

    def parts(self, block: b.Shown) -> list[Part]:
        match block:
            case b.Heading(text):
                return [Part(rf"\subsection*{{{self.text(text)}}}", 2.0)]
            case b.Paragraph(text):
                return self.paragraph(text)
            case b.Formula(latex):
                return [self._formula(latex)]
            case b.Steps(worked):
                closing = self.paragraph(closing_of(worked, self.notation), runs_on=True)
                return [*self.steps(block), *closing]
            case b.Figure():
                return [self._figure(block)]
            case b.Algorithm():
                return self._algorithm(block)
        return self._table(as_table(block, self.notation))

    def paragraph(self, text: Prose, runs_on: bool = False) -> list[Part]:
        height = self._lines(text, self.page.width) + 0.5
        return [Part(self.text(text), height, runs_on, is_words=True)] if text else []

    def steps(
        self, block: b.Steps, answers: Collection[int] = (), blank: bool = False
    ) -> Iterator[Part]:
        for display in displays_of(block.worked):
            lead = words(display.lines[0].lead, self.notation)
            yield from self.paragraph(lead, runs_on=display.first > 1)
            tallest = self.page.height - 2 if self.page.is_slide else math.inf
            for part in fitted(display, self.notation, self.page.width, tallest):
                yield self._display(part, answers, blank)

    def _display(self, display: Display, answers: Collection[int], blank: bool) -> Part:
        aligned = align(display, self.notation, self.page.width, answers, blank)
        directives = display.directives(self.notation)
        if blank and any(row.is_answer for row in aligned.rows):
            rows = [row._replace(mark="", is_answer=False) for row in aligned.rows]
            aligned, directives = aligned._replace(rows=rows), ["skip"]
        latex = latex_display(aligned, directives, self.notation, r"\reason", self.page.is_slide)
        return Part(latex, aligned.height, runs_on=True)

    def _lines(self, text: Prose, width: float) -> int:
        return math.ceil(1.03 * text_width(text) / width)

    def _formula(self, latex: str) -> Part:
        lines = break_formula(self.notation.dress(latex), self.page.width)
        body = _table_of("aligned", [f"&{line}" for line in lines]) if lines[1:] else lines[0]
        height = sum(measure(line).height + 0.3 for line in lines) + _SPACE_AROUND
        return Part(f"{latex_directive('given')}\n\\[ {body} \\]", height, runs_on=True)

    def _figure(self, figure: b.Figure) -> Part:
        below = self._lines(figure.caption, self.page.width) + _SPACE_AROUND
        width, height = figure.size
        tallest = (self.page.height - below) * _LINE_IN_POINTS
        scale = min(1.0, 10 * self.page.width / width, tallest / height)
        picture = rf"\includegraphics[width={scale * width:.0f}pt]{{figures/{figure.name}.pdf}}"
        latex = rf"\illustration{{{picture}}}{{{self.text(figure.caption)}}}"
        return Part(latex, scale * height / _LINE_IN_POINTS + below)

    def _algorithm(self, algorithm: b.Algorithm) -> list[Part]:
        if has_latexify():
            lines = algorithm_lines(algorithm, self.notation.style)
            rows = [row for line in lines for row in break_formula(line, self.page.width - 2)]
            notice = []
        else:
            wrapped = textwrap.TextWrapper(int(1.7 * self.page.width), subsequent_indent=" " * 12)
            lines = [row for line in algorithm.source.splitlines() for row in wrapped.wrap(line)]
            code = (as_latex((Span("code", line),)).replace(" ", "~") for line in lines)
            rows = [rf"\text{{{line}}}" for line in code]
            notice = self.paragraph(read_prose(WITHOUT_LATEXIFY))
        parts = []
        for chunk in self._chunks(rows):
            array = _table_of("array", chunk, "{l}")
            height = sum(measure(row).height for row in chunk) + _SPACE_AROUND
            parts.append(Part(f"{_SKIP}\n\\[ {array} \\]", height, runs_on=True))
        return notice + parts

    def _chunks(self, rows: list[str], each: float = 1.0) -> list[list[str]]:
        """Rows in runs that fit a page: TeX cannot break an array or a table."""
        count = max(int((self.page.height - _SPACE_AROUND) / each), 1)
        return [rows[at : at + count] for at in range(0, len(rows), count)]

    def _table(self, table: b.Table) -> list[Part]:
        columns = list(zip(*filter(None, (table.header, *table.rows)), strict=True))
        wanted = [max(map(text_width, column)) + 0.1 for column in columns]
        widths = _shared(wanted, self.page.width - 1.3 * len(columns))
        formats = "".join(
            "l" if width == want else rf">{{\raggedright\arraybackslash}}p{{{width:.1f}em}}"
            for width, want in zip(widths, wanted, strict=True)
        )
        tallest = max(
            max(self._lines(cell, width) if text_width(cell) > width else 1 for cell in column)
            for column, width in zip(columns, widths, strict=True)
        )
        header = " & ".join(map(self.text, table.header))
        top, bottom = (rf"\toprule {header} \\ \midrule", r"\bottomrule") if header else ("", "")
        extra = _SPACE_AROUND + 2 * bool(header)
        rows = [" & ".join(map(self.text, row)) + r" \\" for row in table.rows]
        parts = []
        for chunk in self._chunks(rows, tallest + 0.2):
            lines = [rf"\begin{{center}}\begin{{tabular}}{{@{{}}{formats}@{{}}}}", top, *chunk]
            lines.append(rf"{bottom}\end{{tabular}}\end{{center}}")
            parts.append(Part("\n".join(filter(None, lines)), tallest * len(chunk) + extra, True))
        return parts


def _table_of(environment: str, rows: list[str], columns: str = "") -> str:
    body = " \\\\\n  ".join(rows)
    return f"\\begin{{{environment}}}{columns}\n  {body}\n\\end{{{environment}}}"


def _shared(wanted: list[float], total: float) -> list[float]:
    """Narrow columns get what they want, and the wide ones share the rest."""
    widths = list(wanted)
    for done, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[at] = min(wanted[at], total / (len(wanted) - done))
        total -= widths[at]
    return widths
