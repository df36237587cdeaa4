"""A derivation with its working left out. Every line that remains is judged afresh."""

from __future__ import annotations

from symderive import terms as t
from symderive.derive.lines import Line, Prose, Worked
from symderive.judge.decide import judge
from symderive.judge.verdicts import Verdict

_BRIEFLY = ("in brief",)


def abridged(worked: Worked) -> Worked:
    """With each chain as one line."""
    lines: list[Line] = []
    for line in worked.lines:
        if line.kind == "link":
            first = lines.pop()
            claim = t.Equation(first.claim.left, line.claim.right)
            shown = t.Equation(first.shown.left, line.shown.right)
            line = first.changed(shown=shown, claim=claim, reason=_BRIEFLY, context=line.context)
        lines.append(line)
    judged = [
        line if line in worked.lines else line.changed(judgement=judge(line.claim, line.context))
        for line in lines
    ]
    return worked.changed(lines=tuple(judged))


def in_brief(worked: Worked) -> Worked:
    """Only the definitions, the value of each derivative, the equations and their solutions."""
    lines: list[Line] = []
    lead: Prose = ()
    for line in abridged(worked).lines:
        line = line.changed(lead=(*lead, " ", *line.lead) if lead else line.lead)
        is_working = isinstance(line.claim.left, t.Differential)
        lead = line.lead if is_working else ()
        if is_working:
            continue
        if lines and (merged := _merged(lines[-1], line, worked.unknowns)):
            lines[-1] = merged
        else:
            lines.append(line)
    bare = (
        line if line.kind in ("premise", "definition") else line.changed(reason=())
        for line in lines
    )
    return worked.changed(lines=tuple(bare))


def _merged(first: Line, second: Line, unknowns: tuple[t.Symbol, ...]) -> Line | None:
    """The second of two consequences, if it is proved without the first."""
    is_run = first.kind == second.kind == "consequence" and not second.lead
    is_solution = first.claim.left in unknowns and second.claim.left != first.claim.left
    if not is_run or is_solution or second.context.premises[-1:] != (first.claim,):
        return None
    earlier = first.context.premises
    others = [one for one in second.context.premises[:-1] if one not in earlier]
    context = second.context.changed(premises=(*others, *earlier))
    judgement = judge(second.claim, context, teach=False)
    is_proved = judgement.verdict == Verdict.PROVED
    return (
        second.changed(context=context, judgement=judgement, lead=first.lead) if is_proved else None
    )
