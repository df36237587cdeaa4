"""The lines of a derivation, each with its reason and its verdict."""

from __future__ import annotations

from typing import Literal

from symderive.judge.verdicts import Judgement, Verdict
from symderive.terms import Claim, Context, Curvature, Fact, Frozen, Symbol, Term

# Words, with `$…$` around any LaTeX, and the terms that they mention.
Phrase = str | Term | Fact | Claim | Curvature
Prose = tuple[Phrase, ...]

FAILED = (Verdict.REFUTED, Verdict.ILL_SHAPED, Verdict.CONDITIONAL)


class Line(Frozen):
    """One relation of a derivation.

    An identity opens a chain and a link continues it, so a link's left side is not shown again.
    A consequence follows from the premises of its context, the last being the equation before.
    `shown` differs from `claim` only in writing a solution as x^*. `lead` is said before the
    line, and `place` is the file and line of the script that wrote it by hand.
    """

    kind: Literal["identity", "link", "definition", "premise", "consequence"]
    shown: Claim
    reason: Prose
    claim: Claim
    context: Context
    judgement: Judgement
    lead: Prose = ()
    place: str = ""


class Worked(Frozen):
    """A derivation as terms. `results` is empty if there is no closed form.

    `task`, `objective` and `unknowns` record what was asked, unless it was written by hand.
    `inferred` are the symbols whose shapes were not declared, but follow from their use.
    """

    lines: tuple[Line, ...]
    context: Context
    results: tuple[Term, ...]
    assumes: tuple[Fact | Claim | Curvature | str, ...] = ()
    conclusion: Prose = ()
    task: Literal["gradient", "jacobian", "hessian", "minimize", "maximize", "solve", ""] = ""
    objective: Term | None = None
    unknowns: tuple[Symbol, ...] = ()
    constraints: tuple[Claim, ...] = ()
    inferred: tuple[Symbol, ...] = ()
