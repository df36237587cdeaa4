"""One claim and its context in, one verdict out."""

from __future__ import annotations

from functools import lru_cache

from symderive.errors import SymderiveError
from symderive.evaluate.outcomes import Agreement, Counterexample
from symderive.judge.inquiry import REMEMBERED, Inquiry, inquiry_into
from symderive.judge.miniature import evaluated
from symderive.judge.relevance import relevant
from symderive.judge.verdicts import Judgement, Verdict
from symderive.terms import Context, Equation, ShapeError

NO_CONTEXT = Context()


def judge(claim: Equation, context: Context = NO_CONTEXT, *, teach: bool = True) -> Judgement:
    """Without `teach`, a false step is only refuted: no conditions, repair or small numbers."""
    try:
        return _judgement(claim, relevant(claim, context), teach)
    except ShapeError as error:
        return Judgement(Verdict.ILL_SHAPED, str(error))
    except SymderiveError as error:
        return Judgement(Verdict.UNCHECKED, str(error))
    except RecursionError:
        return Judgement(Verdict.UNCHECKED, "the step is nested too deeply")


def is_proved(claim: Equation, context: Context = NO_CONTEXT) -> bool:
    try:
        return inquiry_into(claim, relevant(claim, context)).is_proved
    except (SymderiveError, RecursionError):
        return False


def judgements_made() -> int:
    """How many distinct claims this process has worked on."""
    return inquiry_into.cache_info().misses


def forget() -> None:
    inquiry_into.cache_clear()
    _judgement.cache_clear()


@lru_cache(REMEMBERED)
def _judgement(claim: Equation, context: Context, teach: bool) -> Judgement:
    inquiry = inquiry_into(claim, context)
    if inquiry.by_proof:
        return inquiry.by_proof
    outcome = inquiry.first_look
    if teach or not isinstance(outcome, Counterexample):
        outcome = evaluated(claim, context, shrink=teach)
    if isinstance(inquiry.first_look, Counterexample) and not isinstance(outcome, Counterexample):
        outcome = inquiry.first_look
    if isinstance(outcome, Counterexample):
        return _taught(inquiry, outcome) if teach else _refuted(context, outcome)
    if isinstance(outcome, Agreement):
        unproved = inquiry.obstacle or "no proof was found"
        reason = f"both sides agree at {outcome.points} points, but {unproved}"
        return Judgement(Verdict.TESTED, reason, context.premises)
    return Judgement(Verdict.UNCHECKED, outcome.reason)


def _refuted(context: Context, counterexample: Counterexample) -> Judgement:
    reason = "the two sides differ" + " where the earlier equations hold" * bool(context.premises)
    return Judgement(Verdict.REFUTED, reason, counterexample=counterexample)


def _taught(inquiry: Inquiry, counterexample: Counterexample) -> Judgement:
    # Loaded only for a false step: most documents have none, and start-up is most of their time.
    from symderive.judge.conditions import missing_conditions
    from symderive.judge.repairs import remainder, repair

    claim, context = inquiry.claim, inquiry.context
    judgement = _refuted(context, counterexample)
    if mended := repair(claim, context):
        judgement = judgement.changed(repair=mended[0], reason=mended[1])
    else:
        judgement = judgement.changed(remainder=remainder(claim, context))
    # One edit explains a step better than two unstated properties do.
    if needs := missing_conditions(inquiry, 1 if mended else 2):
        reason = "true only under a condition that the text does not state"
        mend = judgement.repair and judgement.repair.changed(unique=False)
        return judgement.changed(
            verdict=Verdict.CONDITIONAL, reason=reason, needs=needs, repair=mend
        )
    return judgement
