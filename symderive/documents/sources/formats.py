"""Text of any supported kind as a Document."""

from __future__ import annotations

import re

from symderive.documents.passages import Document
from symderive.documents.sources.collector import Collector
from symderive.documents.sources.markdown import MarkdownReader
from symderive.documents.sources.markdown_formulas import settle_double_dollars
from symderive.documents.sources.markdown_header import read_configuration
from symderive.documents.sources.notebook import text_cells
from symderive.documents.sources.tex import Includer, TexReader
from symderive.errors import SymderiveError
from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import MacroTable

TEX_KINDS = ("tex", "sty", "cls")
MARKDOWN_KINDS = ("md", "markdown", "qmd", "rmd")
# These are read only for the macros that they give to pages.
SITE_KINDS = ("yml", "html")
KINDS = ("tex", *MARKDOWN_KINDS, "ipynb")

Cells = tuple[tuple[int, int], ...]


class _NoFiles:
    def include(self, out: Collector, command: str, names: list[str], offset: int) -> None:
        pass


def read_text(text: str, kind: str, file: str = "<text>") -> Document:
    """`kind` is a file ending, such as "tex" or "Rmd". No other file is read."""
    kind = kind.lstrip(".").lower()
    out, cells = start_reading(text, kind, MacroTable())
    read_into(out, kind, cells, _NoFiles())
    return Document(file, out.text, tuple(out.passages), (), cells, tuple(out.remarks))


def guess_kind(text: str) -> str:
    """For standard input, which has no file ending."""
    if text.lstrip().startswith("{") and '"cells"' in text:
        return "ipynb"
    if re.search(r"(?m)^(?:#+ |```|<!--)", text):
        return "md"
    signs = r"(?m)^\s*\\(?:documentclass|(?:sub)*section|input|begin\{(?!align|equation))|(?:^| )%"
    return "tex" if re.search(signs, text) else "md"


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def start_reading(
    text: str, kind: str, table: MacroTable, quiet: bool = False
) -> tuple[Collector, Cells]:
    if kind not in KINDS + TEX_KINDS + SITE_KINDS * quiet:
        raise SymderiveError(f"cannot read .{kind} files, only .tex, .md, .qmd, .Rmd and .ipynb")
    is_empty = not text.strip()
    parts, cells, length = [], [], 0
    for number, source in text_cells(text) if kind == "ipynb" and not is_empty else ():
        cells.append((number, length))
        parts.append(unix_lines(source) + "\n\n")
        length += len(parts[-1])
    out = Collector("".join(parts) if kind == "ipynb" else unix_lines(text), table)
    out.quiet = quiet
    if is_empty and not quiet:
        out.remark(0, "empty-file", "the file is empty, so nothing was checked")
    return out, tuple(cells)


def read_into(out: Collector, kind: str, cells: Cells, includer: Includer) -> None:
    if kind in TEX_KINDS:
        TexReader(out, includer, Stream(out.text)).read()
        return
    if kind == "yml":
        read_configuration(out, includer, 0, len(out.text))
        return
    starts = [offset for _, offset in cells] or [0]
    for start, end in zip(starts, [*starts[1:], len(out.text)], strict=True):
        MarkdownReader(out, includer, start, end).read()
    settle_double_dollars(out)
