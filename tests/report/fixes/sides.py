"""One side of a step, read from TeX as a document's would be."""

from symderive.documents.passages import Formula
from symderive.documents.sources import read_text
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.layout import split_formula
from symderive.report.fixes.source import Source
from tests.latex.reading import scope_of

MACROS = (
    r"\newcommand{\T}{^\top} \newcommand{\hl}[1]{\textcolor{red}{#1}} \newcommand{\half}{\frac12}"
    r"\newcommand{\norm}[1]{\left\|#1\right\|} \newcommand{\inv}[1]{#1^{-1}}"
    r"\newcommand{\todo}[1]{}"
    r"\newcommand{\resid}{(A x - y)} \newcommand{\gram}[1]{#1^T #1} \newcommand{\AB}{A B}"
)
OPENING, CLOSING = MACROS + "\n\\begin{align} Z &= ", " \\end{align}"
SHAPES = r"A \in n \times n; B \in n \times n; C \in n \times n; x \in n; y \in n; c \in 1; d \in 1"


def side_of(formula):
    """The term and its source, or None if the formula cannot be read."""
    text = OPENING + formula + CLOSING
    (display,) = [p for p in read_text(text, "tex", "a.tex").passages if isinstance(p, Formula)]
    side = split_formula(display.tokens, "align")[0].sides[-1]
    readings = read(scope_of(SHAPES), [side.node]) if side.node else None
    if readings is None or isinstance(readings, Failure):
        return None
    (term,) = readings[0].terms
    tokens = [t for t in display.tokens if side.start <= t.start and t.end <= side.end]
    return term, Source(text, (side.start, side.end), tokens, term)


def with_changes(source, changes):
    text = source.text
    for start, end, new in reversed(changes):
        text = text[:start] + new + text[end:]
    return text.removeprefix(OPENING).removesuffix(CLOSING)
