"""The one rule that makes a false step an alarm, a suspect, or unchecked."""

from __future__ import annotations

from symderive.documents.deciding.decide import explained, with_repair
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.roles.steps import Role
from symderive.documents.triage.doubts import Doubt, doubts_about
from symderive.documents.triage.excuses import QUICK, SLOW, Case, excuse_for
from symderive.documents.triage.slips import changed_numbers, edited_names, is_mended_to_nothing
from symderive.judge.verdicts import Verdict


def triage(case: Case) -> Outcome:
    """An alarm needs a step that no allowed reading makes right, and no doubt about its failure."""
    if case.step.link.slot.order == "claim":
        return explained(case.outcome)
    case = case._replace(outcome=with_repair(case.outcome))
    if excuse := excuse_for(case, QUICK):
        return case.outcome.withheld(*excuse)
    if (doubt := _doubt(case)) and not _is_near_miss(case.outcome, doubt):
        return case.outcome.withheld(doubt.code, doubt.message)
    if excuse := excuse_for(case, SLOW):
        return case.outcome.withheld(*excuse)
    # A missing condition comes to light only with the full explanation, and has its own doubts.
    outcome = explained(case.outcome)
    if (doubt := _doubt(case._replace(outcome=outcome))) is None:
        return _without_edit_of_proved_line(case, outcome)
    if not _is_near_miss(outcome, doubt):
        return outcome.withheld(doubt.code, doubt.message)
    reason = f"{outcome.judgement.reason}, but {doubt.message}"
    unchecked = outcome.judgement.changed(verdict=Verdict.UNCHECKED, reason=reason, code=doubt.code)
    return outcome._replace(judgement=unchecked, suspect=True)


def _without_edit_of_proved_line(case: Case, outcome: Outcome) -> Outcome:
    """The slip is not in a side that the chain has proved, whatever edit of it would fit."""
    line, judgement = case.step.link.line, outcome.judgement
    is_proved = line is not None and line.is_shown and line.role is Role.IDENTITY
    is_earlier = is_proved or case.source.left is not case.step.link.left
    if not (is_earlier and judgement.repair and judgement.repair.side == "left"):
        return outcome
    reason = "the two sides differ" if judgement.verdict is Verdict.REFUTED else judgement.reason
    return outcome._replace(judgement=judgement.changed(repair=None, reason=reason))


def _doubt(case: Case) -> Doubt | None:
    edited = edited_names(case.outcome)
    return next((doubt for doubt in doubts_about(case) if doubt.bears_on(edited)), None)


def _is_near_miss(outcome: Outcome, doubt: Doubt) -> bool:
    edited = edited_names(outcome)
    is_mended = edited is not None and not (edited and is_mended_to_nothing(outcome))
    return is_mended and (doubt.code != "loose-equality" or changed_numbers(outcome) == set())
