"""Markdown as passages: GitHub, Jekyll, MyST, Quarto, R Markdown and notebook cells."""

from __future__ import annotations

import re

from symderive.documents.sources import markdown_formulas as formulas
from symderive.documents.sources.collector import DISPLAYS, REFERENCE, Collector
from symderive.documents.sources.markdown_header import read_front_matter
from symderive.documents.sources.sites import define_configured
from symderive.documents.sources.tex import Includer, TexReader
from symderive.latex.macros.definers import DEFINERS
from symderive.latex.macros.stream import MacroError, Stream, spelled
from symderive.latex.tokens.lexer import word_set

_LINE = re.compile(
    r"(?P<quote>(?:[ \t]*+>)*+)(?P<indent>[ \t]*+)(?P<item>(?:[-+*]|\d{1,9}[.)])[ \t]+)?"
    r"(?P<rest>[^\n]*+)"
)
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+|:{3,}+)[ \t]*+(\{?)[ \t]*+[.#=]?([\w:-]*)")
_OPTIONS = re.compile(r"(?:\s*+:[\w-]+:[^\n]*+)*+(?:\s*+---\n[^$\\]*?\n---)?")
_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)|(\d{1,2}(?:\.\d{1,2})*) ([A-Z][^.$=:]{2,70})$")
_UNDERLINE = re.compile(r"\n(=+|-+)[ \t]*+(?=\n|\Z)")
_MARK = re.compile(r"[\\$`<\n]|\{[{%:#]|\{[a-z:]+\}`|:[a-z]+:`|\]\(")
_COMMAND = re.compile(r"\\(?:\\[(\[]|begin\{([A-Za-z]+\*?)\}|[A-Za-z]+|.)?")
_TICKS = re.compile(r"(`++)((?:[^\n]|\n(?![ \t]*+\n)){1,2000}?)(?<!`)\1(?!`)|`+")
_TAG = re.compile(r"</?([A-Za-z][\w-]*+)(?:\s[^<>$\n]*+|/|:[^<>\s]*+)?>")
_SKIPPED = re.compile(
    r"\{\{<\s*include\s+(\S+?)\s*>\}\}|\{%-?\s*(\w+)[^%\n]*+%\}|\{[:#][^{}\n]*+\}"
    r"|\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)"
)
_EMPHASIS = re.compile(r"\*\*+|(?<![\^{ ])\*|\*(?=\w)|(?<!\w)_+|_+(?!\w)|~~|!?\[|\]")
_LABEL = re.compile(r"[ \t]*\([\w:-]+\)[ \t]*(?=\n|\Z)|")

_CODE_TAGS = word_set("pre code script style textarea svg")
_REFERENCES = word_set("eq eqref ref numref cref Cref autoref")
# Fenced directives that hold text. Every other fence of backticks or tildes holds code.
_TEXT_FENCES = word_set(
    "note tip hint important warning caution attention danger error admonition seealso margin "
    "sidebar dropdown toggle card tab-item tab-set topic epigraph exercise solution theorem "
    "lemma corollary proposition definition example proof remark block block2 asis "
    "only div container figure grid grid-item grid-item-card list-table html"
)
# MathJax typesets these even outside dollars.
_INNER_DISPLAYS = word_set("aligned alignedat gathered split")
_SECTIONS = {"\\section": 2, "\\subsection": 3, "\\subsubsection": 4}
_CHILD = re.compile(r"""\bchild[ \t]*+[=:][ \t]*+(?:c\()?['"]([^'"\n]++)""")


class MarkdownReader:
    def __init__(self, out: Collector, includer: Includer, start: int, end: int) -> None:
        self.out = out
        self.includer = includer
        self.text = out.text
        self.position = start
        self.end = end
        self.stream = Stream(self.text, start, end)  # for the arguments of TeX commands
        self.is_quoted = False
        self.after_gap = True
        self.in_container = False  # a list item or the like, where indented text is not code
        self.open_fences: list[tuple[str, str]] = []

    def read(self) -> None:
        if self.position == 0:
            self.position = read_front_matter(self.out, self.includer, self.end)
        while self.position < self.end:
            self._line()
        self.out.boundary("paragraph", self.end)

    def _line(self) -> None:
        line = _LINE.match(self.text, self.position, self.end)
        assert line is not None
        out, rest, start = self.out, line["rest"].rstrip(), line.start("rest")
        self.position = line.end() + 1
        self.is_quoted = bool(line["quote"])
        if not rest and not line["item"]:
            out.boundary("paragraph", start)
            self.after_gap = True
            return
        is_indented = len(line["indent"].expandtabs(4)) >= 4 + self.is_quoted
        if is_indented and self.after_gap and not (self.in_container or self.open_fences):
            return
        starts_block, self.after_gap = self.after_gap, False
        if line["item"] or rest.startswith(("!!!", "???", "<d", "<li", "<center", "<p", "[^")):
            self.in_container = True
        elif starts_block and not line["indent"]:
            self.in_container = False
        if line["item"]:
            out.boundary("item", line.start("item"))
        if fence := _FENCE.match(self.text, start, line.end()):
            self._fence(fence, line.end())
        elif rest.startswith("%"):
            out.comment(start, line.end())
        elif line["item"] or not self._heading(rest, start, line.end(), starts_block):
            self.position = start
            self._inline()

    def _heading(self, rest: str, start: int, end: int, starts_block: bool) -> bool:
        heading = _HEADING.match(rest)
        if heading and heading[1]:
            level, title = len(heading[1]), heading[2].rstrip("# ")
        elif not starts_block or "$" in rest:
            return False
        elif heading and self.text.startswith("\n\n", end):  # "2.1 Title", as converters leave it
            level, title = heading[3].count(".") + 1, heading[4]
        elif underline := _UNDERLINE.match(self.text, end, self.end):
            level, title = 1 if "=" in underline[1] else 2, rest
            self.position = underline.end() + 1
        else:
            return False
        self.out.heading(level, _EMPHASIS.sub("", title), start)
        self.after_gap = True
        return True

    def _fence(self, fence: re.Match[str], line_end: int) -> None:
        marks, brace, name = fence.groups()
        is_raw_tex = name in ("latex", "tex") and "{=" in fence[0]
        holds_text = (brace and name in _TEXT_FENCES) or name.startswith("prf:")
        if not name and self.open_fences and marks.startswith(self.open_fences[-1][0]):
            self.out.boundary("end", fence.start(), self.open_fences.pop()[1])
        elif holds_text or (marks[0] == ":" and name != "math" and "code" not in name):
            self.open_fences.append((marks, name.removeprefix("prf:")))
            self.out.boundary("begin", fence.start(), self.open_fences[-1][1])
            self.position = self._after_options(line_end, self.end) + 1
        else:
            closing = re.compile(rf"\n[ \t>]*+{marks}{marks[0]}*+[ \t]*+(?=\n|\Z)")
            close = closing.search(self.text, line_end, self.end)
            inside, after = close.span() if close else (self.end, self.end)
            self.position, self.after_gap = after + 1, True
            child = _CHILD.search(self.text, fence.end(), inside) if name == "r" else None
            if name == "math":
                first = fence.end() + self.text.startswith("}", fence.end())
                extent = formulas.Extent(inside, after, has_rows=bool(brace))
                self._formula(fence.start(), self._after_options(first, inside), extent, True)
            elif child:
                self.includer.include(self.out, "include", [child[1]], child.start())
            elif is_raw_tex:
                TexReader(self.out, self.includer, Stream(self.text, line_end, inside)).read()

    def _after_options(self, start: int, end: int) -> int:
        options = _OPTIONS.match(self.text, start, end)
        return options.end() if options else start

    def _inline(self) -> None:
        """Read to the end of the line, or of the line on which its last formula ends."""
        while True:
            mark = _MARK.search(self.text, self.position, self.end)
            start = mark.start() if mark else self.end
            if start > self.position:
                self.out.words(_EMPHASIS.sub("", self.text[self.position : start]), self.position)
            if mark is None or mark[0] == "\n":
                self.out.words(" ", start)
                self.position = start + 1
                return
            self.position = self._marked(mark[0], start)

    def _marked(self, mark: str, start: int) -> int:
        if mark == "$":
            return self._dollar(start)
        if mark == "\\":
            return self._command(start)
        if mark == "<":
            return self._tag(start)
        if mark.endswith("`"):
            return self._code(start, start + len(mark) - 1, mark[1:-2])
        skipped = _SKIPPED.match(self.text, start, self.end)
        if skipped is None:
            return start + 1
        if skipped[1]:
            self.includer.include(self.out, "include", [skipped[1].strip("\"'")], start)
        elif skipped[2] in ("highlight", "comment"):
            return self._past(rf"end{skipped[2]}\s*-?%\}}", skipped.end())
        return skipped.end()

    def _past(self, pattern: str, start: int) -> int:
        found = re.compile(pattern, re.IGNORECASE).search(self.text, start, self.end)
        return found.end() if found else self.end

    def _code(self, start: int, ticks: int, role: str) -> int:
        code = _TICKS.match(self.text, ticks, self.end)
        assert code is not None
        if role == "math" and code[2]:
            self._formula(start, code.start(2), formulas.Extent(code.end(2), code.end()), False)
        elif role in _REFERENCES:
            self.out.words(REFERENCE, start)
        return code.end()

    def _tag(self, start: int) -> int:
        if self.text.startswith("<!--", start):
            end = self._past("-->", start + 2)
            inside = self.text[start + 4 : end].removesuffix("-->").rstrip("-")
            self.out.comment(
                end - len(self.text[start + 4 : end].lstrip("-")), start + 4 + len(inside)
            )
            return end
        tag = _TAG.match(self.text, start, self.end)
        if tag is None:
            self.out.words("<", start)
            return start + 1
        if tag[1].lower() in _CODE_TAGS and tag[0][1] != "/" and not tag[0].endswith("/>"):
            end = self._past(f"</{tag[1]}>", tag.end())
            if "math/tex" in tag[0]:
                extent = formulas.Extent(max(tag.end(), end - len("</script>")), end)
                self._formula(start, tag.end(), extent, "display" in tag[0])
            elif tag[1].lower() == "script":
                define_configured(self.text[start:end], self.out.expander.table, is_script=True)
            return end
        return tag.end()

    def _dollar(self, start: int) -> int:
        text = self.text
        if text.startswith("$$", start):
            end = self._delimited(start, "$$", "$$")
            label = _LABEL.match(text, end, self.end)
            return label.end() if label else end
        if text.startswith("$`", start) and (close := text.find("`$", start + 2, start + 4000)) > 0:
            return self._formula(start, start + 2, formulas.Extent(close, close + 2), False)
        if extent := formulas.inline_extent(text, start + 1, self.end):
            return self._formula(start, start + 1, extent, False)
        self.out.words("$", start)
        return start + 1

    def _command(self, start: int) -> int:
        command = _COMMAND.match(self.text, start, self.end)
        assert command is not None
        word, environment = command[0], command[1]
        if environment in DISPLAYS:
            return self._delimited(start, word, f"\\end{{{environment}}}", environment)
        if environment in _INNER_DISPLAYS:
            closer = f"\\end{{{environment}}}"
            extent = formulas.delimited_extent(self.text, command.end(), self.end, word, closer)
            if extent.is_closed:
                return self._formula(start, start, formulas.Extent(extent.end, extent.end), True)
        if environment:
            self.out.boundary("begin", start, environment)
            return command.end()
        if word[-1] in "([":
            return self._delimited(start, word, word[:-1] + (")" if word[-1] == "(" else "]"))
        stream = self.stream
        stream.position, stream.pending = command.end(), []
        try:
            if word in DEFINERS:
                DEFINERS[word](word, stream, self.out.expander.table)
            elif word == "\\input":
                self.includer.include(self.out, word, [spelled(stream.argument())], start)
            elif word == "\\end":
                self.out.boundary("end", start, spelled(stream.argument()))
            elif word in _SECTIONS:
                stream.accept("*")
                self.out.heading(_SECTIONS[word], spelled(stream.argument()), start)
            elif word[1:] in _REFERENCES or word == "\\label":
                stream.argument()
                self.out.words(REFERENCE * (word != "\\label"), start)
            else:
                self.out.words(word if word[-1].isalpha() else word[1:], start)
        except MacroError as error:
            self.out.remark(start, "unread-command", f"{word} cannot be read: {error}")
            return command.end()
        return stream.pending[-1].start if stream.pending else stream.position

    def _delimited(self, start: int, opener: str, closer: str, environment: str = "") -> int:
        first = start + len(opener)
        extent = formulas.delimited_extent(self.text, first, self.end, opener, closer)
        if not extent.is_closed and opener[-1] in "([":  # only an escaped bracket
            return first
        if environment.startswith("alignat") and self.text.startswith("{", first):
            first = min(first + len("{2}"), extent.inside)
        problem = "" if extent.is_closed else self.out.unclosed(start, opener, closer)
        return self._formula(start, first, extent, opener[-1] != "(", environment, problem)

    def _formula(
        self,
        start: int,
        first: int,
        extent: formulas.Extent,
        display: bool,
        environment: str = "",
        problem: str = "",
    ) -> int:
        tokens = formulas.formula_tokens(self.out, first, extent, self.is_quoted)
        span = start, extent.end
        self.out.formula(tokens, span, display=display, environment=environment, problem=problem)
        return extent.end
