"""A lecture's blocks as LaTeX, each with the height that it will take."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Iterator
from typing import NamedTuple

from symderive.derive.lines import Worked
from symderive.latex.print.printer import sentence
from symderive.publish import blocks as b
from symderive.publish.algorithms import WITHOUT_LATEXIFY, algorithm_lines, has_latexify
from symderive.publish.aligning import Aligned, align, fitted
from symderive.publish.breaking import break_formula
from symderive.publish.displays import Display, closing_of, displays_of, words
from symderive.publish.macros import expanded, for_tex
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, Span, as_latex, read_prose, sentences_of, text_width
from symderive.publish.tables import as_table
from symderive.publish.typeset import latex_directive, latex_display
from symderive.publish.widths import measure
from symderive.terms import Equation

_LINE_IN_POINTS = 12.0
_SPACE_AROUND = 1.6
# The ems that an equation's number takes, and the lines that are kept free for a recap.
_NUMBER, _RECAP = 3.0, 2.0
_SKIP = latex_directive("skip")


class Page(NamedTuple):
    """The room for text, in ems across and lines down. Slides show one step at a time."""

    width: float
    height: float
    is_slide: bool = False


class Part(NamedTuple):
    """What no slide divides. A part that `runs_on` continues the paragraph before it.

    A slide that opens with this part shows the `recap` first: the line that it goes on from.
    """

    latex: str
    height: float
    runs_on: bool = False
    is_words: bool = False
    recap: Part | None = None
    is_display: bool = False


def joined(parts: list[Part]) -> str:
    return "".join(("\n" if part.runs_on else "\n\n") + part.latex for part in parts).lstrip()


class Typesetter:
    def __init__(self, notation: Notation, page: Page) -> None:
        self.notation, self.page = notation, page

    def text(self, prose: Prose) -> str:
        """The author's own formulas keep their spelling."""
        return as_latex(self.notation.resolved(prose), self.notation.restyled)

    def parts(self, block: b.Content) -> list[Part]:
        match block:
            case b.Heading(text):
                return [Part(rf"\subsection*{{{self.text(text)}}}", 2.0)]
            case b.Paragraph(text):
                return self.paragraph(text)
            case b.Items():
                return list(self._items(block))
            case b.Raw(latex, height=height):
                return [Part(latex + "\n", height)]
            case b.Formula(latex, label):
                return [self._formula(latex, label)]
            case b.Steps():
                return [*self.steps(block), *self.closing(block.in_place)]
            case b.Figure():
                return [self._figure(block)]
            case b.Algorithm():
                return self._algorithm(block)
        return self._table(as_table(block, self.notation))

    def paragraph(self, text: Prose, runs_on: bool = False) -> list[Part]:
        """A slide takes a long paragraph in several parts, each of whole sentences."""
        runs: list[Prose] = [()]
        for more in sentences_of(text):
            is_full = self._lines(runs[-1] + more, self.page.width) > self.page.height / 3
            runs += [()] * (is_full and self.page.is_slide)
            runs[-1] += more
        return [
            Part(self.text(run), self._lines(run, self.page.width) + 0.5, runs_on or at > 0, True)
            for at, run in enumerate(filter(None, runs))
        ]

    def steps(
        self, block: b.Steps, answers: Collection[int] = (), blank: bool = False
    ) -> Iterator[Part]:
        labels = dict(block.labels)
        for whole in displays_of(block.worked):
            width = self.page.width - _NUMBER * any(step in labels for step in whole.steps)
            tallest = self.page.height - _RECAP if self.page.is_slide else math.inf
            lead = self._worked_out(words(whole.lines[0].lead, self.notation), whole.first > 1)
            for display in fitted(whole, self.notation, width, tallest):
                aligned = align(display, self.notation, width, answers, blank).labelled(labels)
                # A link shows the side that it goes on from, and words introduce a new chain.
                kind = display.lines[0].kind
                goes_on = kind in ("consequence", "premise") or (kind == "identity" and not lead)
                recap = self._recap(block.worked, display.first - 1) if goes_on else None
                parts, lead = [*lead, self._display(display, aligned, blank)], []
                yield from (part._replace(recap=recap) for part in parts)

    def _worked_out(self, text: Prose, runs_on: bool) -> list[Part]:
        spell = self.notation.spelling
        spans = (one._replace(text=spell(one.text)) if one.kind == "maths" else one for one in text)
        return self.paragraph(tuple(spans), runs_on)

    def closing(self, worked: Worked) -> list[Part]:
        recap = self._recap(worked, len(worked.lines))
        parts = self._worked_out(closing_of(worked, self.notation), runs_on=True)
        return [part._replace(recap=recap) for part in parts]

    def _recap(self, worked: Worked, step: int) -> Part | None:
        """Returns the step once more, from the start of its chain if that has only equations."""
        if not (self.page.is_slide and step):
            return None
        start = max(at for at, line in enumerate(worked.lines[:step]) if line.kind != "link")
        chain = [line.shown for line in worked.lines[start:step]]
        is_exact = all(isinstance(claim, Equation) for claim in chain)
        shown = Equation(chain[0].left, chain[-1].right) if is_exact else chain[-1]
        latex = sentence(shown, self.notation.style)
        body, height = self._broken(self.notation.spelling(latex), self.page.width)
        return Part(f"{_SKIP}\n\\[ \\color{{sdmuted}} {body} \\]", height, is_display=True)

    def _display(self, display: Display, aligned: Aligned, blank: bool) -> Part:
        directives = display.directives(self.notation)
        if blank and any(row.is_answer for row in aligned.rows):
            rows = [row._replace(mark="", is_answer=False) for row in aligned.rows]
            aligned, directives = aligned._replace(rows=rows), ["skip"]
        latex = latex_display(aligned, directives, self.notation, r"\sdreason", self.page.is_slide)
        return Part(latex, aligned.height, runs_on=True, is_display=True)

    def _lines(self, text: Prose, width: float) -> int:
        return math.ceil(1.03 * text_width(text) / width)

    def _broken(self, latex: str, width: float) -> tuple[str, float]:
        """Returns a display's body and height. It is measured and broken without its macros."""
        restyled = self.notation.restyled
        lines = break_formula(restyled(expanded(latex)), width)
        rows = [f"&{line}" for line in lines]
        body = _table_of("aligned", rows) if lines[1:] else restyled(for_tex(latex))
        return body, sum(measure(line).height + 0.3 for line in lines) + _SPACE_AROUND

    def _formula(self, latex: str, label: str) -> Part:
        body, height = self._broken(latex, self.page.width - _NUMBER * bool(label))
        if label:
            display = rf"\begin{{equation}} {body} {self.notation.tag(label)} \end{{equation}}"
        else:
            display = rf"\[ {body} \]"
        return Part(f"{latex_directive('given')}\n{display}", height, runs_on=True, is_display=True)

    def _items(self, items: b.Items) -> Iterator[Part]:
        """A slide takes a long list in several parts, whose numbers run on."""
        runs: list[list[tuple[Prose, float]]] = [[]]
        for text in items.texts:
            height = self._lines(text, self.page.width - 2.5) + 0.2
            is_full = height + sum(one for _, one in runs[-1]) > self.page.height - _RECAP
            runs += [[]] * (is_full and self.page.is_slide)
            runs[-1].append((text, height))
        name, done = "enumerate" if items.is_numbered else "itemize", 0
        for run in filter(None, runs):
            lines = [rf"\begin{{{name}}}", *(rf"\item {self.text(text)}" for text, _ in run)]
            lines[0] += rf"\setcounter{{enumi}}{{{done}}}" * (items.is_numbered and done > 0)
            height, done = sum(one for _, one in run) + 0.8, done + len(run)
            yield Part("\n".join([*lines, rf"\end{{{name}}}"]), height, runs_on=True)

    def _figure(self, figure: b.Figure) -> Part:
        below = self._lines(figure.caption, self.page.width) + _SPACE_AROUND
        width, height = figure.size
        tallest = (self.page.height - below) * _LINE_IN_POINTS
        scale = min(1.0, 10 * self.page.width / width, tallest / height)
        picture = rf"\includegraphics[width={scale * width:.0f}pt]{{figures/{figure.name}.pdf}}"
        latex = rf"\sdfigure{{{picture}}}{{{self.text(figure.caption)}}}"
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
        count = math.ceil(len(rows) / math.ceil(len(rows) / count))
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
