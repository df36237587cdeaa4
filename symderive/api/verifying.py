"""`verify`: the verdict on one claim."""

from __future__ import annotations

from typing import Any

from symderive.api.inputs import listed, read_inputs
from symderive.api.relations import relation_named
from symderive.judge.decide import judge
from symderive.judge.verdicts import Verdict
from symderive.latex.print.printer import latex
from symderive.report.describe import describe_judgement
from symderive.report.steps import Step
from symderive.terms import ShapeError, Unsupported, claim_of


def verify(left: Any, right: Any, assume: Any = (), relation: str = "=") -> Step:
    """Judge `left = right` for all sizes. Each side is a SymPy expression or a LaTeX string.

    `relation` may instead be "<=", "<", ">=" or ">", which compare entry by entry, or "preceq",
    "prec", "succeq" or "succ", the semidefinite order. `assume` holds SymPy predicates, equations
    and inequalities, or directives such as "A symmetric". The step is true, as a Python value,
    only if it is proved. Input that is no formula raises SymderiveError.
    """
    sign = relation_named(relation)
    try:
        sides, context, _ = read_inputs([left, right], assume, equal=True, relation=sign)
    except (ShapeError, Unsupported) as error:
        verdict = Verdict.ILL_SHAPED if isinstance(error, ShapeError) else Verdict.UNCHECKED
        return Step(
            verdict,
            _shown(left),
            _shown(right),
            str(error),
            code=verdict.value,
            relation=sign.value,
        )
    claim = claim_of(sides[0], sign, sides[1])
    judgement = judge(claim, context)
    is_false = judgement.verdict in (Verdict.REFUTED, Verdict.CONDITIONAL)
    if is_false and (isinstance(left, str) or isinstance(right, str)):
        from symderive.api.settling import doubts_about

        if doubt := next(doubts_about(sides, " ".join(map(str, listed(assume)))), None):
            return Step(Verdict.UNCHECKED, _shown(left), _shown(right), doubt, relation=sign.value)
    return describe_judgement(claim, judgement)


def _shown(side: Any) -> str:
    """A side of a claim that could not be read as a whole."""
    if isinstance(side, str):
        return side
    try:
        return latex(read_inputs([side]).terms[0])
    except (ShapeError, Unsupported):
        return str(side)
