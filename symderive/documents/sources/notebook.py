"""A Jupyter notebook's text cells."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from symderive.errors import SymderiveError

_MAGICS = {"%%latex": "tex", "%%markdown": "md"}
_RAW_FORMATS = {"latex": "tex", "markdown": "md", "rst": "rst", "restructuredtext": "rst"}


class Cell(NamedTuple):
    """`number` counts all of the notebook's cells, from 1. `kind` is the ending of its format."""

    number: int
    source: str
    kind: str


def text_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SymderiveError(f"not a notebook: its JSON is broken ({error})") from None
    try:
        cells = [_cell(number, cell) for number, cell in enumerate(notebook["cells"], 1)]
    except (KeyError, TypeError, AttributeError):
        raise SymderiveError("not a notebook of format 4: it has no list of cells") from None
    return [cell for cell in cells if cell.kind]


def _cell(number: int, cell: Any) -> Cell:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        return Cell(number, source, "md")
    if cell["cell_type"] == "raw":
        metadata = cell.get("metadata") or {}
        named = str(metadata.get("format") or metadata.get("raw_mimetype") or "")
        # One with no format goes into every export: Quarto keeps front matter there, LaTeX macros.
        unnamed = "md" if source.startswith("---") else "tex" if "\\" in source else ""
        kind = _RAW_FORMATS.get(named.rpartition("/")[2].removeprefix("x-"), "")
        return Cell(number, source, kind if named else unnamed)
    kind = next((kind for magic, kind in _MAGICS.items() if source.startswith(magic)), "")
    return Cell(number, source, kind)
