"""A gradebook as one HTML file that works offline, with feedback for each submission."""

from __future__ import annotations

from pathlib import Path

from symderive.grading.results import Gradebook
from symderive.grading.tables import summary
from symderive.report.pages import rendered
from symderive.report.wording import latex_matrix


def page(book: Gradebook) -> str:
    template = Path(__file__).parent / "templates" / "gradebook.html"
    return rendered(template, {"matrix": latex_matrix}, book=book, summary=summary(book))
