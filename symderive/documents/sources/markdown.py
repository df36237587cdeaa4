"""Markdown's blocks: CommonMark, with what Pandoc, Quarto, bookdown, MyST and MkDocs add.

markdown-it finds the structure. A display may hold lines that look like lists, quotes or
headings, so each paragraph is read as the parser comes to it, and tells the parser where it ends.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from symderive.documents.sources import markdown_fences as fences
from symderive.documents.sources.blocks import kind_of_title, plain_name
from symderive.documents.sources.collector import Collector, Includer
from symderive.documents.sources.markdown_inline import ALERT, InlineReader, without_emphasis

_DEEPEST = 100
_NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*) ([A-Z][^.$=:\n]{2,70})\n\n")
_ATTRIBUTES = re.compile(r"\s*\{[#.-][^{}]*\}$")
_TASK = re.compile(r"(?:[-+*]|\d{1,9}[.)])[ \t]+\[[ xX]\][ \t]")
# These own the indented lines below them: a footnote, MkDocs's boxes and tabs, a definition.
_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]:[ \t]*")
_BOX = re.compile(r"""(?:(?:!!!|\?\?\?\+?)[ \t]*([\w-]+)|===(?=[ \t]+"))[^"\n]*+(.*)""")
_DEFINITION = re.compile(r"[:~][ \t]+(?=\S)")
# Pandoc's further lists: (a), a), (iv), #. and (@).
_LETTERED = re.compile(r"(?:\(?(?:[a-z]|[ivx]{2,4}|@[\w-]*)\)|\(\d{1,2}\)|[a-z#]\.)[ \t]+(?=\S)")
_DISPLAY = re.compile(r"\$\$|\\begin\{(?:align|equation|gather)")
_LISTS = ("bullet_list", "ordered_list")

Rule = Callable[["MarkdownReader", int, int, bool], bool]


class MarkdownReader:
    """Reads `out.text[start:end]`. With `has_indented_code` off, indented lines are text."""

    def __init__(
        self,
        out: Collector,
        includer: Includer,
        span: tuple[int, int],
        *,
        has_indented_code: bool = True,
    ) -> None:
        self.out = out
        self.base, self.end = span
        self.inline = InlineReader(out, includer, self.end)
        self.has_indented_code = has_indented_code
        self.state = StateBlock(out.text[self.base : self.end], _parser(), {"reader": self}, [])
        self._handled = 0
        self._depths: list[int] = []
        self._reached = self.base

    def read(self) -> None:
        self.state.md.block.tokenize(self.state, 0, self.state.lineMax)
        self._catch_up()
        self.out.paragraph(self.end)

    def _start(self, line: int) -> int:
        """The offset of a line's text, past the marks of its containers."""
        return self.base + self.state.bMarks[line] + self.state.tShift[line]

    def _stop(self, line: int) -> int:
        return self.base + self.state.eMarks[line]

    def _match(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        return pattern.match(self.out.text, self._start(line), self._stop(line))

    def _catch_up(self) -> None:
        """Pass on the edges of lists and quotes that the parser has found since the last call."""
        out, tokens = self.out, self.state.tokens
        for token in tokens[self._handled :]:
            name, _, edge = token.type.rpartition("_")
            if name not in (*_LISTS, "list_item", "blockquote"):
                continue
            self.inline.quotes += token.nesting * (name == "blockquote")
            if edge == "close":
                out.end_to(self._depths.pop(), self._reached)
                continue
            self._depths.append(len(out.blocks))
            line = token.map[0] if token.map else 0
            start = self._stop(line - 1) + 1 if line else self.base
            self._reached = max(self._reached, start)
            if token.level == _DEEPEST - 1:
                message = f"blocks nest past the limit of {_DEEPEST}, so the rest is not read"
                out.remark_once(self._reached, "unread-block", message)
            if name == "list_item":
                out.item(self._reached)
            elif name == "blockquote":
                alert = ALERT.match(out.text, start)
                out.begin(plain_name(alert[1]) if alert else "quote", self._reached)
            else:
                is_task = _TASK.search(out.text, start, max(start, self._start(line)) + 5)
                out.begin("choices" if is_task else "list", self._reached)
        self._handled = len(tokens)

    def _go_on(self, line: int) -> bool:
        self.state.line = line
        self._reached = max(self._reached, self._stop(line - 1))
        return True

    def _paragraph_end(self, line: int, last: int) -> int:
        state = self.state
        enders = state.md.block.ruler.getRules("paragraph")
        parent, state.parentType = state.parentType, "paragraph"
        line += 1
        while line < last and not state.isEmpty(line):
            is_lazy = state.sCount[line] < 0 or state.sCount[line] - state.blkIndent > 3
            if not is_lazy and any(ends(state, line, last, True) for ends in enders):
                break
            line += 1
        state.parentType = parent
        return line

    def paragraph(self, line: int, last: int, silent: bool) -> bool:
        self._catch_up()
        out, start = self.out, self._start(line)
        if title := _NUMBERED_HEADING.match(out.text, start, self.end):  # as converters leave it
            out.heading(title[1].count(".") + 1, title[2], start)
            return self._go_on(line + 1)
        stop = self._paragraph_end(line, last)
        while line < stop:
            start = self._start(line)
            if out.text.startswith("%", start) and not self._follows_marker(line):
                out.comment(start, self._stop(line))
            else:
                reached = self.inline.line(start, self._stop(stop - 1)) - self.base
                line = min(bisect_left(self.state.eMarks, reached), self.state.lineMax - 1)
                stop = stop if line < stop else self._paragraph_end(line, last)
            line += 1
        out.paragraph(self._stop(line - 1))
        return self._go_on(line)

    def _follows_marker(self, line: int) -> bool:
        before = self.out.text[self._stop(line - 1) + 1 if line else self.base : self._start(line)]
        return bool(before.strip(" \t>"))

    def code(self, line: int, last: int, silent: bool) -> bool:
        is_code = self.has_indented_code and not self.inline.open_tags
        if not (is_code and rules_block.code(self.state, line, last, silent)):
            return False
        if display := _DISPLAY.search(
            self.out.text, self._start(line), self._stop(self.state.line - 1)
        ):
            message = "this display is indented, so Markdown shows it as code: it is not checked"
            self.out.remark(display.start(), "unread-block", message)
        return True

    def heading(self, line: int, last: int, silent: bool) -> bool:
        state, start = self.state, self._start(line)
        if not rules_block.heading(state, line, last, silent):
            if silent or re.search(r"[$\\]|<!--", self.out.text[start : self._stop(line)]):
                return False
            parent = state.parentType
            is_underlined = rules_block.lheading(state, line, min(line + 2, last), False)
            state.parentType = parent
            if not is_underlined:
                return False
        if not silent:
            self._catch_up()
            opening, title = state.tokens[-3:-1]
            words = without_emphasis(_ATTRIBUTES.sub("", title.content)).rstrip("#")
            self.out.heading(int(opening.tag[1]), words, start)
        return silent or self._go_on(state.line)

    def table(self, line: int, last: int, silent: bool) -> bool:
        if not rules_block.table(self.state, line, last, silent):
            return False
        if not silent:
            self._catch_up()
            self.out.begin("table", self._start(line))
            for row in (line, *range(line + 2, self.state.line)):
                self.inline.within(self._start(row), self._stop(row), is_row=True)
                self.out.paragraph(self._stop(row))
            self.out.end("table", self._stop(self.state.line - 1))
        return silent or self._go_on(self.state.line)

    def fence(self, line: int, last: int, silent: bool) -> bool:
        state = self.state
        found = self._match(fences.FENCE, line)
        if found is None or silent:
            return found is not None
        self._catch_up()
        fence = fences.Fence(found)
        if fences.closes_container(fence, self.out):
            return self._go_on(line + 1)
        if fence.holds_text:
            body = fences.open_container(fence, self.inline) - self.base
            return self._go_on(min(bisect_left(state.eMarks, body) + 1, last))
        after, is_closed = self._fenced_lines(fence, line, last)
        inside = self._stop(after - 1 - is_closed)
        fences.read_literal(fence, self.inline, inside, self._stop(after - 1))
        return self._go_on(after)

    def _fenced_lines(self, fence: fences.Fence, line: int, last: int) -> tuple[int, bool]:
        """The line after a literal block, and whether a fence closes it."""
        closer = re.compile(rf"{fence.marks}{fence.marks[0]}*+[ \t]*$")
        if rules_block.fence(self.state, line, last, False):
            after = self.state.line
        else:  # of colons, or indented
            after = next((n + 1 for n in range(line + 1, last) if self._match(closer, n)), last)
        return after, after > line + 1 and self._match(closer, after - 1) is not None

    def owner(self, line: int, last: int, silent: bool) -> bool:
        """A line that owns the indented lines below it."""
        patterns = (_FOOTNOTE, _BOX, _DEFINITION, _LETTERED)
        found = next(filter(None, (self._match(pattern, line) for pattern in patterns)), None)
        if found is None or self.state.level > _DEEPEST // 2:
            return False
        if silent:  # a line of a paragraph may well start with "(a)"
            return found.re is not _LETTERED or self.out.inside == "list"
        self._catch_up()
        out, depth = self.out, len(self.out.blocks)
        if found.re is _BOX:
            out.begin(kind_of_title(found[2]) or plain_name(found[1] or "tab"), found.start())
        elif found.re is _FOOTNOTE:
            out.begin("footnote", found.start())
        else:
            out.begin("list", found.start())
            out.item(found.start())
        while True:
            self._owned(line, last, found.end())
            line = self.state.skipEmptyLines(self.state.line)
            is_level = line < last and 0 <= self.state.sCount[line] - self.state.blkIndent < 4
            is_list = found.re in (_LETTERED, _DEFINITION)
            if not (is_level and is_list and (following := self._match(found.re, line))):
                break
            found = following
            out.end_to(depth + 1, found.start())
            out.item(found.start())
        out.end_to(depth, self._reached)
        return True

    def _owned(self, line: int, last: int, text_start: int) -> None:
        """Parse from a place in a line as the parser does a list item."""
        state = self.state
        saved = state.tShift[line], state.sCount[line], state.blkIndent
        state.blkIndent = state.sCount[line] + min(text_start - self._start(line), 4)
        state.tShift[line] += text_start - self._start(line)
        state.sCount[line] = state.blkIndent
        state.level += 1
        state.md.block.tokenize(state, line, last)
        state.level -= 1
        state.tShift[line], state.sCount[line], state.blkIndent = saved
        self._catch_up()
        self._go_on(max(state.line, line + 1))


@cache
def _parser() -> MarkdownIt:
    def rule(method: Rule) -> Callable[[StateBlock, int, int, bool], bool]:
        return lambda state, *place: method(state.env["reader"], *place)

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table")
    # MathJax typesets inside HTML blocks too, and a link's definition is harmless as text.
    parser.disable(["html_block", "reference", "lheading"])
    ruler, ends = parser.block.ruler, ["paragraph", "blockquote"]
    ruler.at("table", rule(MarkdownReader.table), {"alt": ["paragraph"]})
    ruler.at("code", rule(MarkdownReader.code))
    ruler.at("fence", rule(MarkdownReader.fence), {"alt": [*ends, "list"]})
    ruler.at("heading", rule(MarkdownReader.heading), {"alt": ends})
    ruler.before("heading", "owner", rule(MarkdownReader.owner), {"alt": ["paragraph"]})
    ruler.at("paragraph", rule(MarkdownReader.paragraph))
    return parser
