"""Macros that a site or a book keeps for all of its Markdown pages."""

from __future__ import annotations

import os
import re
from pathlib import Path

from symderive.latex.macros.definers import body_of
from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import Macro, MacroTable, Parameter

# Jupyter Book, MyST, Quarto and bookdown, whose first page is the preamble of the others.
CONFIGURATIONS = ("_config.yml", "myst.yml", "_quarto.yml", "_output.yml", "_bookdown.yml")
FIRST_PAGE = "index.Rmd"

_BLOCK = re.compile(r"""\b(?:[Mm]acros|math)['"]?[ \t]*+:""")
# `name: "body"` or `name: ["body", 2]`, which YAML and JavaScript write alike.
_ENTRY = re.compile(
    r"""(?:[\s,{\]\d]|(?://|\#)[^\n]*+)*+['"]?\\{0,2}([A-Za-z]++)['"]?[ \t]*+:[ \t]*+\[?[ \t]*+"""
    r"""(?:"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'|(\\[^\n]*+))"""
)
# A bare `file:` also lists the pages of a book, which are no header.
_INCLUDED = re.compile(
    r"""(?:in[-_]header|before[-_]body|\bfile(?![^\n]{0,200}md\b))[ \t]*+:[\[\-\s'"]*+"""
    r"""([^\s'"\]]+\.(?:tex|sty|qmd|md|html))\b"""
)


def define_configured(text: str, table: MacroTable, *, is_script: bool = False) -> None:
    """The macros of a MathJax or KaTeX configuration, in YAML or in a script."""
    for block in _BLOCK.finditer(text):
        position = block.end()
        while entry := _ENTRY.match(text, position):
            position = entry.end()
            name, double, single, bare = entry.groups("")
            source = double or single or bare
            body = body_of(
                list(Stream(source.replace("\\\\", "\\") if double or is_script else source))
            )
            count = max((word + 1 for word in body if isinstance(word, int)), default=0)
            table.define(f"\\{name}", Macro(body, (Parameter(),) * count))


def included_files(text: str) -> list[tuple[str, int]]:
    """What YAML puts in the header of a page, each with its offset."""
    return [(found[1], found.start(1)) for found in _INCLUDED.finditer(text)]


def configurations_for(page: Path, top: Path) -> list[Path]:
    """Those of the nearest folder that has any, from the page's own up to `top`."""
    for folder in page.parents:
        if not folder.is_relative_to(top):
            break
        if found := [folder / name for name in CONFIGURATIONS if os.path.isfile(folder / name)]:
            return found
    return []
