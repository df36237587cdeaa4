"""Homework respelt so that the reader sees all of it. Every line keeps its number.

A label such as "Q2" becomes a heading, and mathematics in a plain line gets delimiters.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from symderive.documents.passages import Formula
from symderive.documents.sources import read_text
from symderive.documents.sources.formats import MARKDOWN_KINDS, TEX_DOCUMENTS, unix_lines
from symderive.documents.sources.notebook import text_cells
from symderive.grading.labels import label_at
from symderive.grading.plain import COVERED, formulas_in
from symderive.latex.syntax.typed import is_typed

# The word that stands for a picture or for code, which may hold an answer that is not read.
ATTACHMENT = "unreadattachment"
# The level of a label that opens a line, and that was no heading.
LINE_LEVEL = 4
_COMMANDS = {False: "\\subsubsection", True: "\\section"}

_LONGEST_LINE = 2000
_PICTURE = re.compile(r"!\[[^\]\n]*\]\([^)\n]*\)|<img\b[^>\n]*>|\\include(?:graphics|pdf)\b")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})[ \t]*([^`\s]*)[^`]*$")
_TEXT_FENCES = ("", "text", "txt", "plain", "plaintext", "latex", "tex")
_PAGE_COMMENT = re.compile(
    r"(?s:<!--.*?(?:-->|\Z))|(?m:^[ \t]*%.*)|(?s:\A---\n\w+:.*?\n---\n)"
    r"|(?m:^.*\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*)"
)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*|(?s:\A.*?\\begin\{document\})")
_PAGE_LEAD = re.compile(
    r"[ \t>]*(?P<heading>#{1,6}[ \t]+)?(?P<bullet>[-*+•][ \t]+)?(?:[*_]{1,3}|<b>)?"
)
_TEX_LEAD = re.compile(
    r"(?:\s|\\(?:noindent|medskip|bigskip|newpage|[lL]arge|bf(?:series)?)\b|\\item\s*\[|\{"
    r"|\\(?:textbf|textit|emph|underline|(?:sub)?paragraph\*?)\{)*(?P<heading>$^)?(?P<bullet>$^)?"
)
_LATER_PART = re.compile(
    r"(?<=\s)(?<!part )(?<!from )(?<!in )(?<!by )(?<![-+*=] )\([a-h]\)(?= +[^\sa-z=+*]| [a-z]\W)"
)
_TEX_ITEM = re.compile(r"\s*\\(?:item|question|part)\b")
_EMPHASIS = re.compile(
    r"(?<!\S)\*{1,3}(?=[^\s*])|(?<=[^\s*])\*{2,3}(?=[\s.,:]|$)|`|\\\\\s*$"
    r"|(?:(?<=[.:!?\0])|(?<=[a-z]{3})(?<!eta)(?<!bda))\*(?=\s+[^\s=]|[.,:]|$)"
)
_ROW = re.compile(r"^\| *((?:Q|Problem |Question )?\d{1,2}[a-h]?)\.? *\|(.*)\| *$")


def marked_up(text: str, kind: str, *, is_key: bool = False) -> str:
    """A key that marks any of its formulas is taken to mark them all."""
    if kind == "ipynb" and text.strip():
        return _notebook(text, is_key)
    if kind not in (*TEX_DOCUMENTS, *MARKDOWN_KINDS, "txt"):
        return text
    is_tex = kind in TEX_DOCUMENTS
    text = _without_fences(unix_lines(text), is_tex)
    text = _PICTURE.sub(lambda found: f" {ATTACHMENT} {found[0] * is_tex}", text)
    formulas = [one for one in read_text(text, kind).passages if isinstance(one, Formula)]
    covered = list(text)
    comments = (_TEX_COMMENT if is_tex else _PAGE_COMMENT).finditer(text)
    for start, end in (*((f.start, f.end) for f in formulas), *(c.span() for c in comments)):
        covered[start:end] = re.sub(r"[^\n]", COVERED, text[start:end])
    page = _Page(is_tex, is_bare=not formulas, reads_plain=not (is_key and formulas))
    for line, seen in zip(text.split("\n"), "".join(covered).split("\n"), strict=True):
        page.add(line, seen)
    return "\n".join(page.lines)


def _notebook(text: str, is_key: bool) -> str:
    written = {cell.number: cell for cell in text_cells(text)}
    cells = []
    for number, cell in enumerate(json.loads(text)["cells"], 1):
        if (own := written.get(number)) is None:
            has_code = re.search(r"(?m)^\s*(?!import|from|[#%])\S", "".join(cell["source"]))
            cell = {"cell_type": "markdown", "source": ATTACHMENT if has_code else ""}
        else:
            cell = {**cell, "source": marked_up(own.source, own.kind, is_key=is_key)}
        cells.append(cell)
    return json.dumps({"cells": cells})


def _without_fences(text: str, is_tex: bool) -> str:
    """What is fenced or indented for want of a better way to show it is text all the same."""
    if is_tex:
        return re.sub(r"\\(?:begin|end)\{verbatim\}", "", text)
    lines, opened, is_text = [], "", False
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        if fence and not opened:
            opened, is_text = fence[1], fence[2].lower() in _TEXT_FENCES
            if fence[2].startswith(("math", "{")):
                opened = f" {opened}"
            else:
                line = ATTACHMENT * (not is_text)
        elif fence and fence[1].startswith(opened.strip()) and not fence[2]:
            line, opened = line * opened.startswith(" "), ""
        elif opened and not (is_text or opened.startswith(" ")):
            line = ""
        line = _ROW.sub(r"\1. \2", line)
        # Two spaces still tell a nested list, and Markdown takes four for code.
        lines.append(re.sub(r"^(?: {3,}|[ ]*\t)[ \t]*", "  ", line))
    return "\n".join(lines)


class _Page:
    def __init__(self, is_tex: bool, *, is_bare: bool, reads_plain: bool) -> None:
        self.is_tex, self.is_bare, self.reads_plain = is_tex, is_bare, reads_plain
        self.lines: list[str] = []
        self._indent: int | None = None
        # Whether the last line ends in a display that was made here, and opens with a bullet.
        self._is_open = self._was_bullet = False

    def add(self, line: str, seen: str) -> None:
        """`seen` is the line with its formulas and comments covered. It may hold several parts."""
        lead = (_TEX_LEAD if self.is_tex else _PAGE_LEAD).match(seen)
        label = label_at(seen, lead.end() if lead else 0)
        cuts = [found.start() for found in _LATER_PART.finditer(seen, label.end)] if label else []
        for start, end in pairwise([0, *cuts, len(line)]):
            self._add(line[start:end], seen[start:end])
        self.lines[-len(cuts) - 1 :] = [" ".join(self.lines[-len(cuts) - 1 :])]

    def _add(self, line: str, seen: str) -> None:
        lead = (_TEX_LEAD if self.is_tex else _PAGE_LEAD).match(seen)
        assert lead is not None
        is_heading, is_bullet = bool(lead["heading"]), bool(lead["bullet"])
        goes_on = self._is_open and is_bullet and not self._was_bullet and lead["bullet"][0] in "+-"
        is_bullet &= not (goes_on and "=" not in seen)
        label = label_at(seen, lead.end(), is_heading=is_heading)
        heading, start = "", lead.end("bullet") if is_bullet else 0
        if label and self._is_nested(seen, label.is_named or not label.number or is_heading):
            start, label = label.end, None
        if label:
            heading = f"{_COMMANDS[is_heading]}{{{label.title}}} "
            kept = line[: lead.end()] if self.is_tex else ""
            rest = [line[label.end :], seen[label.end :]]
            if not self.is_tex:
                rest = [re.sub(r"^[*_]*(?:</b>)?[.:]?(?: [-–—] )?", "", one) for one in rest]
                rest = [one + "." * is_heading for one in rest]
            line, seen, start = kept + rest[0], kept + rest[1], len(kept)
        was_open, self._is_open = self._is_open and not (label or is_bullet), False
        if self.reads_plain and (label or not is_heading) and len(line) < _LONGEST_LINE:
            line = self._with_formulas(line, seen, start, was_open)
        self._was_bullet = is_bullet
        self.lines.append(heading + line)

    def _is_nested(self, seen: str, is_plain_label: bool) -> bool:
        """A number that is set in from the numbers before it counts steps."""
        indent = len(seen) - len(seen.lstrip(" "))
        if is_plain_label or self.is_tex:
            return False
        if self._indent is not None and indent >= self._indent + 2:
            return True
        self._indent = indent
        return False

    def _with_formulas(self, line: str, seen: str, start: int, was_open: bool) -> str:
        if self.is_tex and (item := _TEX_ITEM.match(seen)):
            start = max(start, item.end())
        start = max(start, len(seen) - len(seen.lstrip("> \t")))
        seen = COVERED * start + _EMPHASIS.sub(lambda found: " " * len(found[0]), seen[start:])
        if self.is_tex and not is_typed(seen) or re.match(r"\s*\| .*\|\s*$|[-=*_ ]+$", line):
            return line
        found = list(
            formulas_in(seen.replace(COVERED * start, " " * start, 1), is_bare=self.is_bare)
        )
        return "".join(self._pieces(line, seen, found, was_open)) if found else line

    def _pieces(
        self, line: str, seen: str, found: list[tuple[int, int, str]], was_open: bool
    ) -> Iterator[str]:
        """Lines of nothing but mathematics are the rows of one display."""
        done = 0
        for start, end, tex in found:
            before, after = line[done:start].replace("`", ""), seen[end:]
            is_row = was_open and not done and not before.strip()
            is_display = not after.strip(" .") and (is_row or "=" in tex or not before.strip())
            if is_row and is_display:
                self.lines[-1] = self.lines[-1].rstrip().removesuffix("\\]")
                yield f" \\\\ {tex} \\]"
            else:
                yield f"{before}\\[ {tex} \\]" if is_display else f"{before}\\({tex}\\)"
            self._is_open, done = is_display and not after.strip(), end
        yield "" if self._is_open else line[done:].replace("`", "")
