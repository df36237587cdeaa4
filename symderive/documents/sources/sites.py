"""The files in which a site or a book keeps macros for all of its Markdown pages."""

from __future__ import annotations

import os
from pathlib import Path

# Jupyter Book, MyST, Quarto and bookdown, whose first page is the preamble of the others.
CONFIGURATIONS = ("_config.yml", "myst.yml", "_quarto.yml", "_output.yml", "_bookdown.yml")
FIRST_PAGE = "index.Rmd"


def configurations_for(page: Path, top: Path) -> list[Path]:
    """Those of the nearest folder that has any, from the page's own up to `top`."""
    for folder in page.parents:
        if not folder.is_relative_to(top):
            break
        if found := [folder / name for name in CONFIGURATIONS if os.path.isfile(folder / name)]:
            return found
    return []
