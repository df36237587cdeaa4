"""The directives that MyST and reStructuredText share, by what they hold."""

from __future__ import annotations

from symderive.documents.sources.blocks import plain_name
from symderive.documents.sources.collector import Collector
from symderive.latex.tokens.lexer import word_set

# The engines of knitr and Quarto, and the directives of Sphinx, whose content is no text.
# Whatever else is named in braces is a container, and is read.
LITERAL = word_set(
    "r rscript rcpp python python3 ipython ipython3 julia bash sh zsh shell sql mysql psql stan js "
    "ojs node css sass scss c cc cpp go rust java scala groovy haskell lein perl php ruby coffee "
    "awk gawk sed octave matlab maxima sage sas stata eviews fortran fortran95 asy tikz dot ditaa "
    "d3 mermaid graphviz uml plantuml cat comment embed exec highlight targets verbatim glue "
    "webr webr-r pyodide pyodide-python code code-block code-cell sourcecode literalinclude "
    "parsed-literal raw raw-cell doctest testcode testoutput testsetup jupyter-execute plot "
    "toctree bibliography autosummary index meta math include eval-rst"
)
# The argument of these is a file, a label or a setting.
UNTITLED = word_set("figure image solution only grid div container class glue:figure")


def passes_gate(out: Collector, name: str, start: int) -> bool:
    """`exercise-start` and `exercise-end` stand round text that may hold code cells."""
    stem, _, edge = name.rpartition("-")
    if edge == "start":
        out.begin(plain_name(stem), start, f"gated {stem}")
    elif edge == "end":
        out.end(f"gated {stem}", start)
    return edge in ("start", "end")
