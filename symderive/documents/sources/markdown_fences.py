"""What a fenced block of Markdown holds: text, mathematics, another format, a file, or code."""

from __future__ import annotations

import re

from symderive.documents.sources.blocks import kind_among, kind_of_title, plain_name
from symderive.documents.sources.collector import Collector
from symderive.documents.sources.containers import LITERAL, UNTITLED, passes_gate
from symderive.documents.sources.markdown_formulas import Extent
from symderive.documents.sources.markdown_inline import InlineReader
from symderive.documents.sources.tex import TexReader
from symderive.latex.macros.stream import Stream

FENCE = re.compile(
    r"(?P<marks>`{3,}+(?![^{\n]*`)|~{3,}+|:{3,}+)[ \t]*+"
    r"(?:\{[ \t]*+(?P<sigil>[.#={]?)(?P<braced>[\w:+-]*+)(?P<more>[^\n]*?)\}|(?P<bare>[\w:+-]*+))"
    r"[ \t]*+(?P<argument>[^\n]*+)"
)

_OPTIONS = re.compile(r"(?:\s*+:[\w-]+:(?!`)[^\n]*+)*+(?:\s*+---\n[^$\\]*?\n[ \t]*+---)?")
_HEADING = re.compile(r"\s*+#{1,6} (.*)")
_LABEL = re.compile(r"(?m)^[ \t>]*+:?(?:label|name):[ \t]*+(\S+)")
_CLASS = re.compile(r"(?m)^[ \t>]*+:?class:(.*)")
_CHILD = re.compile(
    r"""\bchild[ \t]*+[=:][ \t]*+(c\([^()]*+\)|['"][^'"\n]++['"]|[\w./-]++$)""", re.M
)
_FILE = re.compile(r"""[^\s'"(),]+\.\w+""")
_BOXES = ("admonition", "dropdown", "toggle", "card", "topic", "callout", "block", "div")


class Fence:
    """An opening or closing line. `name` is its language, directive, first class or identifier."""

    def __init__(self, found: re.Match[str]) -> None:
        self.found = found
        self.marks, self.sigil = found["marks"], found["sigil"] or ""
        self.name = (found["braced"] or found["bare"] or "").lower()
        self.is_directive = found["braced"] is not None and not self.sigil
        self.is_bare = found[0].strip() == self.marks
        is_literal = self.name in LITERAL
        if self.marks[0] == ":":
            self.holds_text = not (is_literal and (self.is_directive or self.name == "math"))
        else:
            is_named = self.is_directive and self.name != "" and found["more"][:1] != "="
            self.holds_text = is_named and not is_literal


def closes_container(fence: Fence, out: Collector) -> bool:
    """MyST closes by the fence's length. Pandoc closes the innermost, whatever its length."""
    if not fence.is_bare:
        return False
    keys = [key for key, _ in out.blocks if key[0] == fence.marks[0]]
    if fence.marks[0] != ":":
        keys = [key for key in keys[-1:] if len(key) <= len(fence.marks)]
    if keys:
        out.end(fence.marks if fence.marks in keys else keys[-1], fence.found.start())
    return bool(keys) or fence.marks[0] == ":"


def open_container(fence: Fence, inline: InlineReader) -> int:
    """Returns the offset at which its options end."""
    out, found = inline.out, fence.found
    options = _OPTIONS.match(out.text, found.end(), inline.end)
    assert options is not None
    name = fence.name.removeprefix("prf:")
    if passes_gate(out, name, found.start()):
        closer = re.compile(rf"\s*+{fence.marks}").match(out.text, options.end(), inline.end)
        if closer:
            return closer.end()
    heading = _HEADING.match(out.text, options.end(), inline.end)
    block = _name_of(fence, name, options[0], heading[1] if heading else found["argument"])
    out.begin(block, found.start(), fence.marks)
    if fence.is_directive and name not in UNTITLED:
        inline.within(*found.span("argument"))
        out.paragraph(found.end())
    return options.end()


def _name_of(fence: Fence, name: str, options: str, caption: str) -> str:
    found = fence.found
    if fence.sigil:  # Pandoc's attributes, as in {#thm-main .fragment name="Schur"}
        attributes = f"{fence.sigil}{name}{found['more']}"
        classes = re.findall(r"(?<!\S)\.([\w-]+)", attributes)
        prefixes = re.findall(r"(?<!\S)#([a-z]+)-", attributes)
        name = kind_among(" ".join(prefixes + classes)) or next(iter(classes), "div")
    if name.startswith(_BOXES) or not name:
        classes = _CLASS.findall(options) + re.findall(r"type ?= ?(\S+)", found["more"] or "")
        title = re.search(r"title ?= ?(.*)", found["more"] or "")
        kind = kind_of_title(title[1] if title else caption)
        return kind or kind_among(" ".join(classes)) or name or "div"
    return plain_name(name)


def read_literal(fence: Fence, inline: InlineReader, inside: int, after: int) -> None:
    """`inside` is the offset at which the content ends, and `after` the end of the last fence."""
    out, found, name = inline.out, fence.found, fence.name
    argument = found["argument"].strip()
    options = _OPTIONS.match(out.text, found.end(), inside)
    body = options.end() if options else found.end()
    if name == "math":
        first = found.start("argument") if argument and body == found.end() else body
        extent = Extent(inside, after, has_rows=fence.is_directive)
        if argument and not out.text[body:inside].strip():
            first, extent = found.start("argument"), Extent(found.end(), after)
        inline.formula(found.start(), first, extent, display=True)
        if label := _LABEL.search(out.text[found.end() : body]):
            out.label(label[1])
    elif (name if fence.sigil == "=" else argument if name == "raw" else "") in ("latex", "tex"):
        TexReader(out, inline.includer, Stream(out.text, body, inside)).read()
    elif fence.is_directive and name == "eval-rst":
        from symderive.documents.sources.rst import RstReader

        RstReader(out, inline.includer).read(found.end(), inside)
    elif fence.is_directive and name == "include":
        if not re.search(r":(?:literal|code):", out.text[found.end() : body]):
            inline.includer.include(out, "include", [argument], found.start())
    elif fence.is_directive and (child := _CHILD.search(out.text, found.start(), inside)):
        is_option = child.start() < found.end() or "#|" in out.text[child.start() - 4 : child.end()]
        for file in _FILE.findall(child[1]) if is_option else ():
            inline.includer.include(out, "include", [file], child.start())
    out.paragraph(after)
