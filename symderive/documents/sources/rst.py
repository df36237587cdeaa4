"""reStructuredText as passages.

docutils finds the blocks. It is shown each directive as a comment, so that it carries out none and
needs to know none of Sphinx's. Its nodes have no offsets, so their lines are looked up in order.
"""

from __future__ import annotations

import re
import textwrap
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states

from symderive.documents.sources import markdown_formulas as formulas
from symderive.documents.sources.blocks import kind_of_title, plain_name
from symderive.documents.sources.collector import Collector, Includer
from symderive.documents.sources.containers import LITERAL, UNTITLED, passes_gate
from symderive.documents.sources.excerpts import Excerpt
from symderive.documents.sources.markdown_inline import read_role, without_emphasis
from symderive.documents.sources.tex import TexReader
from symderive.latex.macros.stream import Stream

_MARKER = re.compile(r"(?<!\S)(\.\. +(?:\|[^|\n]+\| +)?[\w:+.-]+? ?:):(?=\s|\Z)")
_DIRECTIVE = re.compile(
    r"([\w:+.-]+?) ?::(?=\s|\Z)[ \t]*+([^\n]*+)((?:\n[ \t]*+:[\w-]+:(?!`).*)*+)"
)
_INLINE = re.compile(
    r"``.+?``|(?<!\w)(?::([\w:+.-]+):)?`([^`]+)`(?::([\w:+.-]+):|(_))?|\[[#*\d][\w-]*\]_|\\.|\$",
    re.S,
)
_STRAY = re.compile(r"\n[ \t]*+(?=\.\. +math ?::)")
_LABEL = re.compile(r":(?:label|name):[ \t]*+(\S+)")
_DEEPEST = 30
_BLOCKS = {
    **dict.fromkeys(["bullet_list", "enumerated_list", "definition_list", "field_list"], "list"),
    "block_quote": "quote",
    "footnote": "footnote",
    "table": "table",
}
_ITEMS = ("list_item", "definition_list_item", "field")
_TEXTS = ("paragraph", "term", "classifier", "line", "attribution", "field_name")


class _PlainText(states.Inliner):
    """Leaves inline markup as it is written."""

    def init_customizations(self, settings: Any) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> Any:
        return [nodes.Text(text)], []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**8
    return settings


class RstReader:
    """In a docstring, an indented block is text, and `has_quotes` is off."""

    def __init__(self, out: Collector, includer: Includer, *, has_quotes: bool = True) -> None:
        self.out = out
        self.includer = includer
        self.has_quotes = has_quotes
        self.default_role = ""
        self._shown = out.text  # as docutils sees it, at the same offsets
        self._position = self._end = self._depth = self._level = 0
        self._cells: set[int] | None = None  # within a table, where the lines already found are

    def read(self, start: int, end: int) -> None:
        text = self.out.text
        masked = _MARKER.sub(r"\1;", text[start:end]).replace("\t", " ").replace("\0", " ")
        self._shown = text[:start] + re.sub(r"[^\S\n]", " ", masked)
        self._blocks(start, end)

    def _blocks(self, start: int, end: int) -> None:
        indents = re.findall(r"(?m)^[ \t]*", self.out.text[start:end])
        lines = self._shown[start:end].split("\n")
        source = "\n".join(a + line.lstrip(" ") for a, line in zip(indents, lines, strict=True))
        document = utils.new_document("", _settings())
        outer, self._position, self._end = self._end, start, end
        self._depth += 1
        try:
            if self._depth > _DEEPEST:
                raise RecursionError
            rst.Parser(inliner=_PlainText()).parse(textwrap.dedent(source.expandtabs()), document)
            self._children(document)
        except RecursionError:
            self.out.remark(start, "unread-block", "blocks nest too deeply here, so it is not read")
        self._depth -= 1
        self._position, self._end = end, outer

    def _children(self, parent: nodes.Element) -> None:
        for node in parent.children:
            if isinstance(node, nodes.Element):
                self._node(node)

    def _node(self, node: nodes.Element) -> None:
        out, kind = self.out, node.tagname
        if kind == "system_message":
            self._fault(node)
        elif kind == "section":
            self._level += 1
            self._children(node)
            self._level -= 1
        elif isinstance(node, nodes.TextElement):
            self._leaf(kind, self._lines(node.astext() or node.rawsource))
        elif kind in _BLOCKS and (self.has_quotes or kind != "block_quote"):
            depth, cells = len(out.blocks), self._cells
            self._cells = set() if kind == "table" and cells is None else cells
            out.begin(_BLOCKS[kind], self._position)
            self._children(node)
            if cells is None and self._cells:
                self._position = max(self._cells)
            self._cells = cells
            out.end_to(depth, self._position)
        else:
            if kind in _ITEMS:
                out.item(self._position)
            self._children(node)

    def _fault(self, message: nodes.Element) -> None:
        """A fault that comes with a block of source has cost that block."""
        lost = next(iter(message.findall(nodes.literal_block)), None)
        if lost and message["level"] > 2 and re.search(r":math:|math:;|\$", lost.astext()):
            start = self._shown.find(lost.astext().strip().split("\n")[0], self._position)
            cause = " ".join(message.children[0].astext().split())
            self.out.remark(max(start, self._position), "unread-block", f"not read: {cause}")

    def _lines(self, text: str) -> list[tuple[int, int]]:
        """Where each line of a node is. The cells of a table stand side by side."""
        spans, position = [], self._position
        for line in filter(None, map(str.strip, text.split("\n"))):
            start = self._shown.find(line, position, self._end)
            while self._cells and start in self._cells:
                start = self._shown.find(line, start + 1, self._end)
            if start >= 0:
                position = start + len(line)
                spans.append((start, position))
        if self._cells is None:
            self._position = position
        else:
            self._cells.update(offset for span in spans for offset in range(*span))
        return spans

    def _leaf(self, kind: str, lines: list[tuple[int, int]]) -> None:
        if not lines or kind not in (*_TEXTS, "title", "comment"):
            return
        out, start, end = self.out, lines[0][0], lines[-1][1]
        if kind == "title":
            out.heading(self._level, without_emphasis(out.text[start:end]), start)
        elif self._cells is not None and len(lines) > 1:
            excerpt = Excerpt()
            indent = "   " if kind == "comment" else ""
            for number, (first, last) in enumerate(lines):
                for character in f"\n{indent}" if number else "":
                    excerpt.put(character, first, first)
                excerpt.copy(out.text, first, last)
            with excerpt.read_into(out) as inner:
                cell = RstReader(inner, self.includer)
                cell.default_role, cell._depth = self.default_role, self._depth
                cell._leaf(kind, [(0, len(inner.text))])
        elif kind != "comment":
            self._inline(start, end)
            if stray := _STRAY.search(out.text, start, end):
                message = "with no blank line before it, this is no directive: it is not checked"
                out.remark(stray.end(), "unread-block", message)
        elif directive := _DIRECTIVE.match(out.text, start, end):
            self._directive(directive, end)
        else:
            out.comment(start, end)
        out.paragraph(end)

    def _directive(self, found: re.Match[str], end: int) -> None:
        out, start, body = self.out, found.start(), found.end()
        name, argument, options = found[1].lower(), found[2].strip(), found[3]
        if name == "math":
            has_body = bool(out.text[body:end].strip())
            first = found.start(2) if argument and not (options and has_body) else body
            last = end if has_body else found.end(2)
            self._formula(start, first, formulas.Extent(last, end, has_rows=True), True)
            if label := _LABEL.search(options):
                out.label(label[1])
        elif name == "default-role":
            self.default_role = argument
        elif name == "include" and not re.search(":(?:literal|code):", options):
            if not argument.startswith("<"):  # one of docutils's own files
                self.includer.include(out, "include", [argument], start)
        elif name == "raw" and argument == "latex":
            TexReader(out, self.includer, Stream(out.text, body, end)).read()
        elif name not in LITERAL and not passes_gate(out, name, start):
            depth = len(out.blocks)
            is_box = name in ("admonition", "topic", "dropdown")
            kind = kind_of_title(argument) if is_box else ""
            out.begin(kind or plain_name(name.rpartition(":")[2]), start)
            # The argument runs on to the first blank line.
            gap = re.compile(r"\n[ \t]*+\n|\Z").search(out.text, body, end)
            rest = gap.start() if gap and argument and not options else body
            if name not in UNTITLED:
                self._inline(found.start(2), found.end(2) if options else rest)
                out.paragraph(rest)
            if rest < end:
                self._blocks(rest, end)
            out.end_to(depth, end)

    def _inline(self, position: int, end: int) -> None:
        out = self.out
        while position < end:
            mark = _INLINE.search(out.text, position, end)
            start = mark.start() if mark else end
            out.words(without_emphasis(out.text[position:start]), position)
            if mark is None:
                return
            position = mark.end()
            role = mark[1] or mark[3] or ("" if mark[4] else self.default_role)
            if mark[0] == "$":
                position = self._dollar(start, end)
            elif mark[2] and role == "math":
                self._formula(start, mark.start(2), formulas.Extent(mark.end(2), position), False)
            elif mark[2] and role:
                read_role(out, role, mark[2], start)
            elif mark[2]:
                out.words(mark[2].partition("<")[0], start)

    def _dollar(self, start: int, end: int) -> int:
        """Sphinx has extensions that typeset dollars."""
        text = self.out.text
        is_display = text.startswith("$$", start, end)
        first = start + 1 + is_display
        if is_display:
            extent: formulas.Extent | None = formulas.delimited_extent(text, first, end, "$$", "$$")
        else:
            extent = formulas.inline_extent(text, first, end)
        if extent is None or not extent.is_closed:
            if is_display:
                self.out.unclosed(start, "$$", "$$")
            return first
        self._formula(start, first, extent, is_display)
        return extent.end

    def _formula(self, start: int, first: int, extent: formulas.Extent, display: bool) -> None:
        tokens = formulas.formula_tokens(self.out, first, extent)
        self.out.formula(tokens, (start, extent.end), display=display)
