"""`verify`: the verdict on one claim."""

from __future__ import annotations

from typing import Any

from symderive.api.inputs import listed, read_inputs
from symderive.judge.decide import judge
from symderive.judge.verdicts import Verdict
from symderive.latex.print.printer import latex
from symderive.report.describe import describe_judgement
from symderive.report.steps import Step
from symderive.terms import Equation, ShapeError, Unsupported


def verify(left: Any, right: Any, assume: Any = ()) -> Step:
    """Judge `left = right` for all sizes. Each side is a SymPy expression or a LaTeX string.

    `assume` holds SymPy predicates and equations, or directives such as "A symmetric". The step
    is true, as a Python value, only if it is proved. Input that is no formula raises
    SymderiveError.
    """
    try:
        sides, context, _ = read_inputs([left, right], assume, equal=True)
    except (ShapeError, Unsupported) as error:
        verdict = Verdict.ILL_SHAPED if isinstance(error, ShapeError) else Verdict.UNCHECKED
        return Step(verdict, _shown(left), _shown(right), str(error), code=verdict.value)
    claim = Equation(*sides)
    judgement = judge(claim, context)
    is_false = judgement.verdict in (Verdict.REFUTED, Verdict.CONDITIONAL)
    if is_false and (isinstance(left, str) or isinstance(right, str)):
        from symderive.api.settling import doubts_about

        if doubt := next(doubts_about(sides, " ".join(map(str, listed(assume)))), None):
            return Step(Verdict.UNCHECKED, _shown(left), _shown(right), doubt)
    return describe_judgement(claim, judgement)


def _shown(side: Any) -> str:
    """A side of a claim that could not be read as a whole."""
    if isinstance(side, str):
        return side
    try:
        return latex(read_inputs([side]).terms[0])
    except (ShapeError, Unsupported):
        return str(side)
