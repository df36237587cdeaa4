"""A template as one HTML page that works offline."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from symderive.report.mathml import math_font, mathml

_FONT = "<font>"  # escaped everywhere but in the style sheet


def rendered(template: Path, filters: Mapping[str, Callable[..., Any]], **values: Any) -> str:
    """The template also gets the filter `math`, and as `font` the glyphs that the page uses."""
    environment = Environment(
        loader=FileSystemLoader(template.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"math": typeset, **filters}
    text = environment.get_template(template.name).render(font=Markup(_FONT), **values)
    return text.replace(_FONT, math_font(text), 1)


def typeset(latex: str, source: str | None = None) -> Markup:
    markup = mathml(latex)
    return Markup(markup) if markup else Markup("<code>{}</code>").format(source or latex)
