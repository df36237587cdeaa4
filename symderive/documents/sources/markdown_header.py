"""The macros in a Markdown file's front matter."""

from __future__ import annotations

import re

from symderive.documents.sources.collector import Collector
from symderive.documents.sources.sites import define_configured, included_files
from symderive.documents.sources.tex import Includer, TexReader
from symderive.latex.macros.stream import Stream

_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*+\n(?=[\w#'\"][^\n]*:|#)|\+\+\+\n)"
    r"(.*?\n)(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)",
    re.S,
)


def read_front_matter(out: Collector, includer: Includer, end: int) -> int:
    """Returns the offset at which the text begins."""
    header = _FRONT_MATTER.match(out.text, 0, end)
    if header is None:
        return 0
    read_configuration(out, includer, *header.span(1))
    return header.end()


def read_configuration(out: Collector, includer: Includer, start: int, end: int) -> None:
    """YAML gives macros as files to include, as TeX, or as a table for MathJax."""
    text = out.text[start:end]
    for name, offset in included_files(text):
        includer.include(out, "header", [name], start + offset)
    if "\\" in text:
        was_quiet, out.quiet = out.quiet, True
        TexReader(out, includer, Stream(out.text, start, end)).read()
        out.quiet = was_quiet
        define_configured(text, out.expander.table)
