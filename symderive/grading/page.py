"""A gradebook as one HTML file that works offline, with feedback for each submission."""

from __future__ import annotations

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from symderive.grading.results import Gradebook
from symderive.grading.tables import summary
from symderive.report.mathml import math_font, mathml
from symderive.report.wording import latex_matrix

_FONT = "<font>"  # escaped everywhere but in the style sheet


def page(book: Gradebook) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"math": _typeset, "matrix": latex_matrix}
    template = environment.get_template("gradebook.html")
    text = template.render(book=book, summary=summary(book), font=Markup(_FONT))
    return text.replace(_FONT, math_font(text), 1)


def _typeset(latex: str) -> Markup:
    return Markup(mathml(latex) or Markup("<code>{}</code>").format(latex))
