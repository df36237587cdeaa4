"""The macros in a Markdown file's front matter."""

from __future__ import annotations

import re

from symderive.documents.sources.collector import Collector
from symderive.documents.sources.tex import Includer, TexReader
from symderive.latex.macros_definers import body_of
from symderive.latex.macros_stream import Stream
from symderive.latex.macros_table import Macro, Parameter

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=[\w#'\"][^\n]*:|#)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_MYST_MACRO = r"""(?m)^\s+['"]?\\{1,2}([A-Za-z]+)['"]?\s*:\s*(['"]?)(.+?)\2\s*$"""
_HEADER_FILE = r"""(?:in_header|include-in-header|file)\s*:\s*[\[\-\s'"]*([^\s'"\]]+\.tex)"""


def read_front_matter(out: Collector, includer: Includer, end: int) -> int:
    """Returns the offset at which the text begins."""
    header = _FRONT_MATTER.match(out.text, 0, end)
    if header is None:
        return 0
    for name in re.findall(_HEADER_FILE, header[1]) if ".tex" in header[1] else ():
        includer.include(out, "header", [name], header.start(1) + header[1].find(name))
    if "\\" in header[1]:
        was_quiet, out.quiet = out.quiet, True
        TexReader(out, includer, Stream(out.text, *header.span(1))).read()
        out.quiet = was_quiet
        for name, quote, text in re.findall(_MYST_MACRO, header[1]):
            body = body_of(list(Stream(text.replace("\\\\", "\\") if quote == '"' else text)))
            count = max((word + 1 for word in body if isinstance(word, int)), default=0)
            out.expander.table.define(f"\\{name}", Macro(body, (Parameter(),) * count))
    return header.end()
