"""A derivation as text for its author's own document, which already declares its symbols."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from symderive.derive.lines import Worked
from symderive.derive.writer import supposing
from symderive.latex.print.base import Style
from symderive.publish.aligning import Aligned, align
from symderive.publish.directives import directives_beyond
from symderive.publish.displays import Display, closing_of, shapes_of, words
from symderive.publish.fitting import NORMAL, Type
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, Span, as_latex, as_markdown, text_width
from symderive.publish.typeset import (
    displays_in,
    latex_display,
    markdown_directives,
    markdown_display,
)
from symderive.terms import Context

# The room that an equation's number takes, in ems.
_NUMBER = 3.5


class _Part(NamedTuple):
    """A display with what stands before it. `numbered` is the step that gets the label, or 0."""

    lead: Prose
    directives: list[str]
    aligned: Aligned
    numbered: int


class Insertion:
    """`known` is what the document says at this place, and `spelling` puts in its macros.

    Unless the text `is_explicit`, its directives repeat nothing of `known`.
    """

    def __init__(
        self,
        worked: Worked,
        known: Context,
        style: Style,
        spelling: Callable[[str], str],
        width: float,
        label: str = "",
        size: Type = NORMAL,
    ) -> None:
        self.worked, self.label, self.size = worked, label, size
        self.known = known.changed(definitions=worked.context.definitions)
        self.notation = Notation(style, (), spelling)
        self.width = width / size.width

    def height(self) -> float:
        """An estimate, in lines of normal type."""
        parts = list(self._parts(False))
        texts = (*(part.lead for part in parts), self._closing())
        lines = sum(math.ceil(text_width(text) / self.width) for text in texts)
        lines += sum(not part.lead for part in parts[1:])  # TeX's empty line between displays
        return self.size.height * (lines + sum(part.aligned.height for part in parts))

    def latex(self, is_explicit: bool) -> str:
        notation, texts = self.notation, []
        for lead, directives, aligned, numbered in self._parts(is_explicit):
            texts.append(as_latex(lead, notation.dress))
            labelled = aligned.labelled({numbered: self.label})
            texts.append(latex_display(labelled, directives, notation, self.size.reasons))
        texts.append(as_latex(self._closing(), notation.dress))
        if self.size.switch:
            texts = ["{" + self.size.switch, *texts, r"\par}"]
        return "\n".join(filter(None, texts))

    def markdown(self, is_explicit: bool, is_quarto: bool) -> str:
        notation, texts = self.notation, []
        for lead, directives, aligned, numbered in self._parts(is_explicit):
            texts.append(as_markdown(lead, notation.dress))
            texts.append(markdown_directives(directives, notation))
            label = self.label * bool(numbered)
            display = markdown_display(aligned, notation, "" if is_quarto else label)
            texts.append(display + f" {{#{label}}}" * bool(is_quarto and label))
        texts.append(as_markdown(self._closing(), notation.dress))
        return "\n\n".join(filter(None, texts))

    def _closing(self) -> Prose:
        """The shapes come last, since the author's sentence may lead into the first display."""
        closing, shapes = (part(self.worked, self.notation) for part in (closing_of, shapes_of))
        return (*shapes, *[Span("plain", " ")] * bool(shapes and closing), *closing)

    def _parts(self, is_explicit: bool) -> Iterator[_Part]:
        notation, known = self.notation, self.known
        result = self._result() if self.label else 0
        for display in self._displays(result):
            if is_explicit:
                directives = [one for one in display.directives(notation) if one != "reset"]
            else:
                directives = directives_beyond(known, display.context, display.sides, notation)
                if display.first == 1 and self.worked.inferred:
                    shapes = (f"${notation.membership(one)}$" for one in self.worked.inferred)
                    directives.insert(0, ", ".join(shapes))
            numbered = result if 0 <= result - display.first < len(display.lines) else 0
            aligned, order = self._aligned(display, bool(numbered))
            directives = [*directives, *order]
            yield _Part(words(display.lines[0].lead, notation), directives, aligned, numbered)
            # The equation just above needs no directive.
            last = display.lines[-1]
            above = (last.claim,) if last.kind in ("premise", "consequence") else ()
            known = supposing(self.known, above)

    def _displays(self, result: int) -> Iterator[Display]:
        """A row takes one tag, so where reasons are tags, the numbered step stands apart."""
        for display in displays_in(self.worked, self.notation, self.width):
            if result not in display.steps or self._aligned(display, True)[0].room:
                yield display
                continue
            before, rest = display.split(result - display.first)
            yield from (part for part in (before, *rest.split(1)) if part.lines)

    def _aligned(self, display: Display, is_numbered: bool) -> tuple[Aligned, list[str]]:
        """An order that holds for every row is given once, above the display."""
        width = self.width - _NUMBER * is_numbered
        aligned = align(display, self.notation, width)
        needs_column = is_numbered and not display.lines[1:]
        if not needs_column and any(aligned.reason_lines(row) > 1 for row in aligned.rows):
            # A reason that is broken into lines takes markup that nobody would want to edit.
            aligned = aligned._replace(room=0.0)
        marks = {row.mark for row in aligned.rows} - {""}
        order = sorted(marks) if len(marks) == 1 else []
        rows = [row._replace(mark="") for row in aligned.rows] if order else aligned.rows
        return aligned._replace(rows=rows, tag_room=width), order

    def _result(self) -> int:
        """The number of the step that gives the answer: the solution, or else the last."""
        numbered = list(enumerate(self.worked.lines, 1))
        solved = [n for n, line in numbered if line.claim.left in self.worked.unknowns]
        drawn = [n for n, line in numbered if line.kind in ("premise", "consequence")]
        return (solved or drawn or [len(numbered)])[-1]
