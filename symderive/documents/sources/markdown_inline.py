"""The lines of a Markdown paragraph as prose, formulas and references."""

from __future__ import annotations

import re

from symderive.documents.sources import markdown_formulas as formulas
from symderive.documents.sources import tex_vocabulary as vocabulary
from symderive.documents.sources.blocks import kind_among, kind_of_title
from symderive.documents.sources.collector import DISPLAYS, Collector, Includer
from symderive.documents.sources.mathjax import define_scripted
from symderive.latex.macros.definers import DEFINERS
from symderive.latex.macros.stream import MacroError, Stream, spelled
from symderive.latex.tokens.lexer import word_set

# The first line of a quote that GitHub or Obsidian shows as a box.
ALERT = re.compile(r"[> \t]*+\[!([\w-]+)\][+-]?")
_MARK = re.compile(
    r"[\\$`<\n|]|\{[{%:#]|\{[a-z:]+\}`|:[a-z:]+:`|\]\(|\^\[|\[\^[^\]\s]+\]"
    r"|(?<![\w@])@(?:eq|thm|lem|cor|prp|cnj|def|exm|exr|sec|fig|tbl)[-:][\w:-]*\w"
)
_COMMAND = re.compile(r"\\(?:\\[(\[]|begin\{([A-Za-z]+\*?)\}|@ref\(([^()\s]+)\)|[A-Za-z]+|.)?")
_TICKS = re.compile(r"(`++)(.{1,2000}?)(?<!`)\1(?!`)|`+", re.S)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*+)(?:\s[^<>$\n]*+|/|:[^<>\s]*+)?>")
_SKIPPED = re.compile(
    r"\{\{<\s*include\s+(\S+?)\s*>\}\}|\{%-?\s*(\w+)[^%\n]*+%\}|\{[:#][^{}\n]*+\}"
    r"|\]\(((?:[^()\s]|\([^()\s]*+\))*+)(?: \"[^\"\n]*+\")?\)"
)
_EMPHASIS = re.compile(r"\*\*+|(?<![\^{ ])\*|\*(?=\w)|(?<!\w)_+|_+(?!\w)|~~|!?\[|\]")
_LABEL = re.compile(r"[ \t]*+\(([\w:.-]+)\)[ \t]*+(?=\n|\Z)|\s{0,9}\{[ \t]*#([\w:.-]+)[^{}\n]*+\}")
_TARGET = re.compile(r"\(([\w:.-]+)\)=[ \t]*+(?=\n|\Z)")
_CLASS = re.compile(r"""\bclass=["']([^"']*)""")
_SUMMARY = re.compile(r"\s*+<summary[^<>]*+>(?:\s*+<[^<>]*+>)*+([^<]*+)")
_BRACKET = re.compile(r"(?<!\\)[\[\]]")

_CODE_TAGS = word_set("pre code script style textarea svg")
# Authors indent what these hold, and do not mean it as code.
_BLOCK_TAGS = word_set("div details center section ol ul table blockquote figure")
_HTML_BLOCKS = {"ol": "list", "ul": "list", "table": "table", "blockquote": "quote"}
# MathJax typesets these even outside dollars.
_INNER_DISPLAYS = word_set("aligned alignedat gathered split")
_SECTIONS = {"\\section": 2, "\\subsection": 3, "\\subsubsection": 4}


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub("", text)


def read_role(out: Collector, role: str, content: str, start: int) -> None:
    """A role of Sphinx or MyST other than `math`: a pointer to a label, a label, or neither."""
    name = role.rpartition(":")[2]
    if name == "eqlabel":
        out.label(content)
    elif name == "eq" or f"\\{name}" in vocabulary.REFERENCES:
        out.reference(content.rpartition("<")[2].rstrip(">"), start)


class InlineReader:
    """Nothing is read past `end`. `quotes` counts the block quotes round the present line."""

    def __init__(self, out: Collector, includer: Includer, end: int) -> None:
        self.out = out
        self.includer = includer
        self.text = out.text
        self.end = end
        self.quotes = 0
        self.open_tags = 0
        self._stream = Stream(self.text, 0, end)  # for the arguments of TeX commands
        self._paragraph_end = end
        self._absent: set[tuple[str, int]] = set()
        self._target = ""

    def line(self, position: int, paragraph_end: int, is_row: bool = False) -> int:
        """Read to the end of the line, or of the line on which its last formula ends."""
        self._paragraph_end = paragraph_end
        if target := _TARGET.match(self.text, position, self.end):
            self._target = target[1]  # MyST's label for the block below
            return target.end()
        if self.out.inside == "choices" and self.text.startswith(("[x]", "[X]"), position):
            position += len("[x]")
        if alert := ALERT.match(self.text, position, self.end):
            position = alert.end()
        while True:
            mark = _MARK.search(self.text, position, self.end)
            start = mark.start() if mark else self.end
            if start > position:
                self._target = ""
                self.out.words(without_emphasis(self.text[position:start]), position)
            if mark is None or mark[0] == "\n":
                self.out.words(" ", start)
                return start
            if mark[0] == "|" and is_row:
                self.out.paragraph(start)
                position = start + 1
            else:
                position = self._marked(mark[0], start)

    def within(self, start: int, end: int, is_row: bool = False) -> None:
        """Read a stretch that nothing reaches out of, such as a title or a table's row."""
        outer = self.end, self._paragraph_end
        self.end = end
        while start < end:
            start = self.line(start, end, is_row) + 1
        self.end, self._paragraph_end = outer

    def _marked(self, mark: str, start: int) -> int:
        if mark == "$":
            return self._dollar(start)
        if mark == "\\":
            return self._command(start)
        if mark == "<":
            return self._tag(start)
        if mark.endswith("`"):
            return self._code(start, start + len(mark) - 1, mark[1:-2])
        if mark == "^[":
            return self._footnote(start)
        if mark[0] == "{" or mark == "](":
            return self._template_or_link(start)
        if mark[0] == "@":
            self.out.reference(mark[1:], start)
        elif mark == "|":
            self.out.words(mark, start)
        return start + len(mark)

    def _footnote(self, start: int) -> int:
        depth, limit = 0, min(self._paragraph_end, self.end, start + 2000)
        is_nested = self.out.inside == "footnote" or self.out.quiet
        for bracket in () if is_nested else _BRACKET.finditer(self.text, start, limit):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                self.out.begin("footnote", start)
                self.within(start + 2, bracket.start())
                self.out.end("footnote", bracket.start())
                return bracket.end()
        return start + 2

    def _template_or_link(self, start: int) -> int:
        skipped = _SKIPPED.match(self.text, start, self.end)
        if skipped is None:
            return start + 1
        if skipped[1]:
            self.includer.include(self.out, "include", [skipped[1].strip("\"'")], start)
        elif skipped[2] in ("highlight", "comment"):
            return self._past(rf"end{skipped[2]}\s*-?%\}}", skipped.end()) or skipped.end()
        elif (skipped[3] or "").startswith("#"):
            self.out.reference(skipped[3][1:], start)
        return skipped.end()

    def _past(self, pattern: str, start: int, limit: int | None = None) -> int | None:
        key = pattern, limit or self.end
        if key not in self._absent:
            if found := re.compile(pattern, re.IGNORECASE).search(self.text, start, key[1]):
                return found.end()
            self._absent.add(key)
        return None

    def _code(self, start: int, ticks: int, role: str) -> int:
        line_end = self.text.find("\n", ticks, ticks + 2000)
        code = _TICKS.match(self.text, ticks, min(max(self._paragraph_end, line_end), self.end))
        if code is None:
            return ticks + 1
        if role == "math" and code[2]:
            extent = formulas.Extent(code.end(2), code.end())
            self.formula(start, code.start(2), extent, display=False)
        elif code[2]:
            read_role(self.out, role, code[2], start)
        return code.end()

    def _tag(self, start: int) -> int:
        if self.text.startswith("<!--", start) and (end := self._past("-->", start + 2)):
            inside = self.text[start + 4 : end].removesuffix("-->").rstrip("-")
            self.out.comment(
                end - len(self.text[start + 4 : end].lstrip("-")), start + 4 + len(inside)
            )
            return end
        tag = _TAG.match(self.text, start, self.end)
        if tag is None:
            self.out.words("<", start)
            return start + 1
        name = tag[2].lower()
        if tag[0].endswith("/>"):
            return tag.end()
        if name in _CODE_TAGS and not tag[1]:
            return self._literal_element(tag, name)
        if name in _BLOCK_TAGS:
            self.open_tags = max(0, self.open_tags + (-1 if tag[1] else 1))
        if name in _BLOCK_TAGS and tag[1]:
            self.out.end(f"<{name}>", start)
        elif name in _BLOCK_TAGS:
            classes = " ".join(_CLASS.findall(tag[0]))
            summary = _SUMMARY.match(self.text, tag.end(), self.end)
            kind = kind_of_title(summary[1]) if summary else kind_among(classes)
            self.out.begin(kind or _HTML_BLOCKS.get(name, name), start, f"<{name}>")
        elif name == "li" and not tag[1]:
            self.out.item(start)
        elif name in ("td", "th", "p"):
            self.out.paragraph(start)
        return tag.end()

    def _literal_element(self, tag: re.Match[str], name: str) -> int:
        """One that starts in the middle of a line ends with its paragraph, or is only a word."""
        start = tag.start()
        opens_line = not self.text[max(0, start - 80) : start].rpartition("\n")[2].strip()
        limit = self.end if opens_line or name != "code" else min(self._paragraph_end, self.end)
        end = self._past(f"</{name}>", tag.end(), limit)
        if end and "math/tex" in tag[0]:
            extent = formulas.Extent(end - len(f"</{name}>"), end)
            self.formula(start, tag.end(), extent, display="display" in tag[0])
        elif end and name == "script":
            define_scripted(self.text[start:end], self.out.expander.table)
        return end or tag.end()

    def _dollar(self, start: int) -> int:
        text = self.text
        if text.startswith("$$", start, self.end):
            return self._delimited(start, "$$", "$$")
        is_ticked = text.startswith("$`", start)
        if is_ticked and (close := text.find("`$", start + 2, min(start + 4000, self.end))) > 0:
            return self.formula(start, start + 2, formulas.Extent(close, close + 2), display=False)
        if extent := formulas.inline_extent(text, start + 1, self.end):
            return self.formula(start, start + 1, extent, display=False)
        self.out.words("$", start)
        return start + 1

    def _command(self, start: int) -> int:
        command = _COMMAND.match(self.text, start, self.end)
        assert command is not None
        word, environment = command[0], command[1]
        if command[2]:
            self.out.reference(command[2], start)
            return command.end()
        if environment in DISPLAYS:
            return self._delimited(start, word, f"\\end{{{environment}}}", environment)
        if environment in _INNER_DISPLAYS:
            closer = f"\\end{{{environment}}}"
            extent = formulas.delimited_extent(self.text, command.end(), self.end, word, closer)
            if extent.is_closed:
                whole = formulas.Extent(extent.end, extent.end)
                return self.formula(start, start, whole, display=True)
        if environment in vocabulary.NOT_TEXT or word == "\\iffalse":
            closer = rf"\\end\{{{environment}\}}" if environment else r"\\fi\b"
            return self._past(closer, start) or command.end()
        if environment:
            name = vocabulary.block_name(environment, self.out.expander.table)
            self.out.begin(name, start, f"\\{environment}")
            return command.end()
        if word[-1] in "([":
            return self._delimited(start, word, word[:-1] + (")" if word[-1] == "(" else "]"))
        stream = self._stream
        stream.position, stream.pending = command.end(), []
        try:
            self._raw_tex(word, start)
        except MacroError as error:
            self.out.remark(start, "unread-command", f"{word} cannot be read: {error}")
            return command.end()
        return stream.pending[-1].start if stream.pending else stream.position

    def _raw_tex(self, word: str, start: int) -> None:
        out, stream = self.out, self._stream
        if word in DEFINERS:
            DEFINERS[word](word, stream, out.expander.table)
        elif word == "\\input":
            self.includer.include(out, word, [spelled(stream.argument())], start)
        elif word == "\\end":
            out.end(f"\\{spelled(stream.argument())}", start)
        elif word == "\\item":
            out.item(start)
        elif word in _SECTIONS:
            stream.accept("*")
            out.heading(_SECTIONS[word], spelled(stream.argument()), start)
        elif word in vocabulary.REFERENCES:
            out.reference(spelled(stream.argument()), start)
        elif word == "\\label":
            stream.argument()
        else:
            out.words(word if word[-1].isalpha() else word[1:], start)

    def _delimited(self, start: int, opener: str, closer: str, environment: str = "") -> int:
        first = start + len(opener)
        extent = formulas.delimited_extent(self.text, first, self.end, opener, closer)
        if not extent.is_closed and opener[-1] in "([":  # only an escaped bracket
            return first
        if environment.startswith("alignat") and self.text.startswith("{", first):
            first = min(first + len("{2}"), extent.inside)
        problem = "" if extent.is_closed else self.out.unclosed(start, opener, closer)
        display = opener[-1] != "("
        end = self.formula(start, first, extent, display, environment, problem)
        if display and (label := _LABEL.match(self.text, end, self.end)):
            self.out.label(label[1] or label[2])
            return label.end()
        return end

    def formula(
        self,
        start: int,
        first: int,
        extent: formulas.Extent,
        display: bool,
        environment: str = "",
        problem: str = "",
    ) -> int:
        """`start` is where the opening delimiter is, and `first` where the mathematics begins."""
        tokens = formulas.formula_tokens(self.out, first, extent, self.quotes)
        span = start, extent.end
        self.out.formula(tokens, span, display=display, environment=environment, problem=problem)
        if self._target:
            self.out.label(self._target)
            self._target = ""
        return extent.end
