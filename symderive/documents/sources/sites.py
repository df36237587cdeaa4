"""The files in which a site or a book keeps macros for all of its Markdown pages."""

from __future__ import annotations

import os
from pathlib import Path

# Sphinx, Jupyter Book, MyST, Quarto and bookdown, whose first page is the preamble of the others.
CONFIGURATIONS = (
    "conf.py",
    "_config.yml",
    "myst.yml",
    "_quarto.yml",
    "_output.yml",
    "_bookdown.yml",
)
FIRST_PAGE = "index.Rmd"


def configurations_for(page: Path, top: Path) -> list[Path]:
    """Those of the nearest folder that has any, from the page's own up to `top`.

    After them come Quarto's settings for the folders in between.
    """
    between: list[Path] = []
    for folder in page.parents:
        if not folder.is_relative_to(top):
            break
        between = [*filter(os.path.isfile, [folder / "_metadata.yml"]), *between]
        if found := [folder / name for name in CONFIGURATIONS if os.path.isfile(folder / name)]:
            return found + between
    return []
