"""A Jupyter notebook's text cells, joined."""

from __future__ import annotations

import json
from typing import NamedTuple

from symderive.errors import SymderiveError

_MAGICS = ("%%latex", "%%markdown")


class Cell(NamedTuple):
    """`number` counts all of the notebook's cells, from 1."""

    number: int
    source: str


def text_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SymderiveError(f"not a notebook: its JSON is broken ({error})") from None
    try:
        found = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    except (KeyError, TypeError):
        raise SymderiveError("not a notebook of format 4: it has no list of cells") from None
    return [
        Cell(number, source)
        for number, (kind, source) in enumerate(found, 1)
        if kind == "markdown" or source.startswith(_MAGICS)
    ]
