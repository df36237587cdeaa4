"""The macros in YAML: a page's front matter, or the settings of its site."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from symderive.documents.sources.collector import Collector, Includer
from symderive.documents.sources.mathjax import define_macro, define_scripted
from symderive.documents.sources.tex import TexReader
from symderive.latex.macros.stream import Stream

if TYPE_CHECKING:
    from yaml import MappingNode, ScalarNode, SequenceNode

    Node = MappingNode | ScalarNode | SequenceNode

_FRONT_MATTER = re.compile(
    r"\s*+(?:(---)[ \t]*+\n(?=\s*+(?:[\w'\"][^\n]*:|#))|\+\+\+\n)"
    r"(.*?\n)(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)",
    re.S,
)
_HEADER_KEY = re.compile(r"(?:in|before)[-_](?:header|body)|header-includes|preamble")
_TABLE_KEYS = ("math", "macros", "Macros")
_FILE = re.compile(r"[^\s\\<]+\.(?:tex|sty|qmd|md|html)")
_MATTERS = re.compile(rf"\\|[Mm]acros|math:|{_HEADER_KEY.pattern}")


def read_front_matter(out: Collector, includer: Includer, end: int) -> int:
    """Returns the offset at which the text begins."""
    header = _FRONT_MATTER.match(out.text, 0, end)
    if header is None:
        return 0
    if header[1]:
        read_configuration(out, includer, *header.span(2))
    return header.end()


def read_configuration(out: Collector, includer: Includer, start: int, end: int) -> None:
    """YAML gives macros as files to include, as TeX, as a script, or as a table for MathJax."""
    if not _MATTERS.search(out.text, start, end):
        return
    import yaml

    try:
        # Only nodes are made, and none of the objects that tags may name.
        root: Any = yaml.compose(out.text[start:end], yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        message = f"this YAML is not valid ({cause or 'unreadable'}), so its macros are not read"
        out.remark(start + (mark.index if mark else 0), "unread-header", message)
        return
    for keys, node in _nodes(root) if root else ():
        offset = start + node.start_mark.index
        if keys and keys[-1] in _TABLE_KEYS and node.id == "mapping":
            for name, meaning in node.value:
                _define(out, str(name.value), meaning)
        elif node.id == "scalar" and any(map(_HEADER_KEY.search, keys)):
            _read_header(out, includer, node.value, offset)


def _nodes(root: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Each node once, in the order written, with the keys that lead to it."""
    pending: list[tuple[tuple[str, ...], Node]] = [((), root)]
    seen = set()
    while pending:
        keys, node = pending.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        yield keys, node
        if node.id == "mapping":
            named = [(key, value) for key, value in node.value if key.id == "scalar"]
            pending += [((*keys, key.value), value) for key, value in reversed(named)]
        elif node.id == "sequence":
            pending += [(keys, item) for item in reversed(node.value)]


def _define(out: Collector, name: str, meaning: Node) -> None:
    """The meaning is a body, `[body, count, default]`, or MyST's `{macro: body}`."""
    if meaning.id == "mapping":
        parts = [value for key, value in meaning.value if key.value == "macro"]
    else:
        parts = meaning.value if meaning.id == "sequence" else [meaning]
    words = [part.value for part in parts if part.id == "scalar"]
    define_macro(out.expander.table, name, words)


def _read_header(out: Collector, includer: Includer, text: str, offset: int) -> None:
    if _FILE.fullmatch(text):
        includer.include(out, "header", [text], offset)
        return
    header = Collector(text, out.expander.table)
    header.quiet = True
    if "<script" in text:
        define_scripted(text, out.expander.table)
    else:
        TexReader(header, includer, Stream(text)).read()
    for remark in header.remarks:
        out.remark(offset, remark.code, remark.message)
