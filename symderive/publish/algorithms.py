"""Pseudocode where latexify is installed, and an explanation where it is not."""

from __future__ import annotations

from importlib.util import find_spec

from symderive.latex.print.base import AS_WRITTEN, Style
from symderive.latex.print.names import restyled
from symderive.publish.blocks import Algorithm

WITHOUT_LATEXIFY = (
    "Pseudocode needs the package latexify-py, which is not installed (it supports Python up to "
    "3.13), so the Python source is shown instead."
)


def has_latexify() -> bool:
    return find_spec("latexify") is not None


def algorithm_lines(algorithm: Algorithm, style: Style = AS_WRITTEN) -> list[str]:
    """Lines of LaTeX maths."""
    from symderive.publish.pseudocode import pseudocode

    def dress(name: str) -> str:
        return name if style.vectors == "as written" else restyled(name, style.vectors)

    return pseudocode(algorithm.function, algorithm.axes, dress, style.transpose)
