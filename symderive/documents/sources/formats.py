"""Text of any supported kind as a Document."""

from __future__ import annotations

import re
from typing import NamedTuple

from symderive.documents.passages import Document
from symderive.documents.sources.collector import Collector, Includer
from symderive.documents.sources.files import require_size
from symderive.documents.sources.markdown_formulas import blanked, settle_double_dollars
from symderive.documents.sources.markdown_header import read_configuration, read_front_matter
from symderive.documents.sources.notebook import text_cells
from symderive.documents.sources.tex import TexReader
from symderive.errors import SymderiveError
from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import MacroTable

TEX_DOCUMENTS = ("tex", "ltx", "rnw")
TEX_KINDS = (*TEX_DOCUMENTS, "sty", "cls")
MARKDOWN_KINDS = ("md", "markdown", "qmd", "rmd")
# These are read only for the macros that they give to pages.
SITE_KINDS = ("yml", "html")
# What is looked for in a folder. A .txt file is read, as Markdown, only if it is named.
KINDS = (*TEX_DOCUMENTS, *MARKDOWN_KINDS, "rst", "py", "ipynb")
ENDINGS = ".tex, .ltx, .Rnw, .md, .qmd, .Rmd, .rst, .py or .ipynb"

# The code of Sweave and knitr, from `<<name>>=` to `@`.
_CHUNK = re.compile(r"(?ms)^[ \t]*<<[^\n]*>>=.*?(?:^[ \t]*@(?=\s)|\Z)")


class Part(NamedTuple):
    """A stretch of the text in one format: a notebook's cell, with its number, or a whole file."""

    kind: str
    start: int
    end: int
    cell: int = 0


def cells_of(parts: list[Part]) -> tuple[tuple[int, int], ...]:
    return tuple((part.cell, part.start) for part in parts if part.cell)


class _NoFiles:
    def include(self, out: Collector, command: str, names: list[str], offset: int) -> None:
        pass


def read_text(text: str, kind: str, file: str = "<text>") -> Document:
    """`kind` is a file ending, such as "tex" or "Rmd". No other file is read."""
    kind = kind.lstrip(".").lower()
    out, parts = start_reading(text, kind, MacroTable())
    read_into(out, parts, _NoFiles())
    return Document(file, out.text, tuple(out.passages), (), cells_of(parts), tuple(out.remarks))


def read_part(text: str, kind: str, table: MacroTable, start: int, end: int) -> Document:
    """Returns the passages between two offsets of the document's text. No other file is read."""
    out, parts = start_reading(text, kind, table)
    cut = (part._replace(start=max(part.start, start), end=min(part.end, end)) for part in parts)
    read_into(out, [part for part in cut if part.start < part.end], _NoFiles())
    passages = tuple(passage for passage in out.passages if start <= passage.start <= end)
    return Document("", out.text, passages, (), cells_of(parts))


def guess_kind(text: str) -> str:
    """For standard input, which has no file ending."""
    if text.lstrip().startswith("{") and '"cells"' in text:
        return "ipynb"
    if re.search(r"(?m)^\.\. math::|:math:`", text) and "```" not in text:
        return "rst"
    if re.search(r"(?m)^(?:#+ |```|<!--)", text):
        return "md"
    signs = r"(?m)^\s*\\(?:documentclass|(?:sub)*section|input|begin\{(?!align|equation))|(?:^| )%"
    return "tex" if re.search(signs, text) else "md"


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def start_reading(
    text: str, kind: str, table: MacroTable, quiet: bool = False
) -> tuple[Collector, list[Part]]:
    if kind not in (*KINDS, *TEX_KINDS, "txt", *SITE_KINDS * quiet):
        raise SymderiveError(f"cannot read .{kind} files, only {ENDINGS}")
    is_empty = not text.strip()
    if kind == "ipynb" and not is_empty:
        sources, parts, length = [], [], 0
        for cell in text_cells(text):
            sources.append(unix_lines(cell.source) + "\n\n")
            parts.append(Part(cell.kind, length, length := length + len(sources[-1]), cell.number))
        text = "".join(sources)
    else:
        text = unix_lines(text)
        parts = [Part(kind, 0, len(text))]
    require_size(len(text), what="its text")
    out = Collector(text, table)
    out.quiet = quiet
    if is_empty and not quiet and kind != "py":
        out.remark(0, "empty-file", "the file is empty, so nothing was checked")
    return out, parts


def read_into(out: Collector, parts: list[Part], includer: Includer) -> None:
    """Each library is imported only for a file that needs it, which keeps a short check quick."""
    for kind, start, end, _ in parts:
        if kind in TEX_KINDS:
            text = _CHUNK.sub(blanked, out.text) if kind == "rnw" else out.text
            TexReader(out, includer, Stream(text, start, end)).read()
            out.paragraph(end)
        elif kind == "yml":
            read_configuration(out, includer, start, end)
        elif kind == "rst":
            from symderive.documents.sources.rst import RstReader

            RstReader(out, includer).read(start, end)
        elif kind == "py":
            from symderive.documents.sources.docstrings import read_docstrings

            read_docstrings(out, includer)
        else:
            from symderive.documents.sources.markdown import MarkdownReader

            start = start or read_front_matter(out, includer, end)
            MarkdownReader(out, includer, (start, end)).read()
    if any(part.kind not in (*TEX_KINDS, "rst") for part in parts):
        settle_double_dollars(out)
    out.finish()
