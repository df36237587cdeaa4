"""One claim and its context in, one verdict out."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.outcomes import BOTH_SIDES, Agreement, Counterexample
from symderive.judge.inquiry import REMEMBERED, Inquiry, inquiry_into
from symderive.judge.relevance import relevant
from symderive.judge.sharing import shared
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.judge.witnesses import evaluated
from symderive.terms import (
    Call,
    Claim,
    Code,
    Context,
    Covariance,
    Curvature,
    Equation,
    Expectation,
    Fact,
    Inequality,
    Optimum,
    Property,
    ShapeError,
    Term,
    code_of,
    free_names,
    holds,
    subterms,
    unfold,
)

NO_CONTEXT = Context()
_PROVED = Judgement(Verdict.PROVED)
# What explaining one false step may cost, in steps of the evaluator.
_REPAIR_WORK, _CONDITION_WORK, _SHRINKING_WORK = 50_000, 40_000, 40_000
_SIDE_WORK = 4_000


@shared(_PROVED)
def judge(claim: Claim, context: Context = NO_CONTEXT, *, teach: bool = True) -> Judgement:
    """Without `teach`, a false step is only refuted: no conditions, repair or small numbers."""
    return _guarded(lambda: _by(_taught if teach else _judgement, claim, context))


@shared(_PROVED)
def judge_and_mend(claim: Claim, context: Context) -> Judgement:
    """A false step gets its repair, if there is one, and nothing else that takes long."""
    return _guarded(lambda: _by(_mended, claim, context))


def _by(
    judging: Callable[[Claim, Context], Judgement], claim: Claim, context: Context
) -> Judgement:
    context = relevant(claim, context)
    if not _holds(claim, context, Optimum):
        return judging(claim, context)
    from symderive.judge.optima.deciding import decided

    return decided(claim, context, judging)


def _holds(claim: Claim, context: Context, *kinds: type[Term]) -> bool:
    terms = (*claim.sides, *(one.value for one in context.definitions))
    return any(holds(term, *kinds) for term in terms)


def _guarded(work: Callable[[], Judgement]) -> Judgement:
    try:
        return work()
    except ShapeError as error:
        return Judgement(Verdict.ILL_SHAPED, str(error))
    except SymderiveError as error:
        return Judgement(Verdict.UNCHECKED, str(error), code=code_of(error))
    except RecursionError:
        return Judgement(Verdict.UNCHECKED, "the step is nested too deeply", code=Code.OVER_BUDGET)


@shared(True)
def is_proved(claim: Claim, context: Context = NO_CONTEXT) -> bool:
    try:
        context = relevant(claim, context)
        if _holds(claim, context, Optimum):
            return _by(_judgement, claim, context).verdict is Verdict.PROVED
        return inquiry_into(claim, context).is_proved
    except (SymderiveError, RecursionError):
        return False


@shared(True)
def is_readily_proved(claim: Claim, context: Context) -> bool:
    """For a question on which no verdict hangs, and that is worth no long search."""
    try:
        context = relevant(claim, context)
        if _holds(claim, context, Optimum):
            return is_proved(claim, context)
        return Inquiry(claim, context, Budget(_SIDE_WORK)).is_proved
    except (SymderiveError, RecursionError):
        return False


def judgements_made() -> int:
    """How many distinct claims this process has worked on."""
    return inquiry_into.cache_info().misses


def forget() -> None:
    for remembering in (inquiry_into, _judgement, _mended, _taught):
        remembering.cache_clear()


@lru_cache(REMEMBERED)
def _judgement(claim: Claim, context: Context) -> Judgement:
    inquiry = inquiry_into(claim, context)
    if inquiry.by_proof:
        return inquiry.by_proof
    outcome = inquiry.brief_look
    if not (_constrains_a_function(context) or isinstance(outcome, Counterexample)):
        outcome = inquiry.close_look
    if isinstance(outcome, Counterexample):
        return _refuted(claim, context, outcome)
    if isinstance(outcome, Agreement) and (untestable := _why_untestable(claim, context)):
        return untestable
    if isinstance(outcome, Agreement) and _is_zero_by_chance(claim, context, outcome):
        reason = "both sides were 0 at every point tried, so a slip would agree as well"
        return Judgement(Verdict.UNCHECKED, reason, code=Code.SPECIAL_POINTS)
    if isinstance(outcome, Agreement):
        unproved = inquiry.obstacle or "no proof was found"
        holds = "both sides agree" if isinstance(claim, Equation) else "it holds"
        where = f"at {outcome.points} points" if outcome.points > 1 else "in value"
        reason = f"{holds} {where}, but {unproved}"
        supposed: tuple[Claim | Curvature, ...] = (*context.premises, *context.bounds)
        supposed += context.curvatures
        return inquiry.at_negative_bases or Judgement(Verdict.TESTED, reason, supposed)
    return Judgement(Verdict.UNCHECKED, outcome.reason, code=outcome.code)


def _is_zero_by_chance(claim: Claim, context: Context, agreement: Agreement) -> bool:
    is_open = all(free_names(unfold(side, context.definitions)) for side in claim.sides)
    return BOTH_SIDES in agreement.zeros and is_open and bool(context.premises)


def _constrains_a_function(context: Context) -> bool:
    stated = (*context.premises, *context.bounds)
    parts = (part for one in stated for side in one.sides for part in subterms(side))
    return any(isinstance(part, Call) and part.body is None for part in parts)


def _why_untestable(claim: Claim, context: Context) -> Judgement | None:
    """The evaluator draws only a few kinds of function and of distribution."""
    if _constrains_a_function(context):
        reason = (
            "the sides agree, but only the simplest functions that meet the premises were tried"
        )
        return Judgement(Verdict.UNCHECKED, reason, code=Code.UNKNOWN_FUNCTION)
    if isinstance(claim, Inequality) and _holds(claim, context, Expectation, Covariance):
        reason = "no proof was found, and it may fail for a distribution that was not tried"
        return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED)
    return None


def _refuted(claim: Claim, context: Context, counterexample: Counterexample) -> Judgement:
    reason = "the two sides differ" if isinstance(claim, Equation) else "the inequality fails"
    if context.bounds or context.premises:
        reason += f" where the earlier {'lines' if context.bounds else 'equations'} hold"
    return Judgement(Verdict.REFUTED, reason, counterexample=counterexample)


@lru_cache(REMEMBERED)
def _taught(claim: Claim, context: Context) -> Judgement:
    if _judgement(claim, context).verdict != Verdict.REFUTED:
        return _judgement(claim, context)
    # Loaded only for a false step: most documents have none, and start-up is most of their time.
    from symderive.judge.explain.bounds import other_bound
    from symderive.judge.explain.conditions import missing_conditions
    from symderive.judge.explain.repairs import remainder

    judgement = _mended(claim, context)
    if isinstance(claim, Inequality) and not judgement.repair:
        # Some edit mends almost any bound, so only an alarm is worth the search.
        judgement = _edited(judgement, claim, context, partial(other_bound, claim, context))
    small = evaluated(claim, context, within=Budget(_SHRINKING_WORK))
    if isinstance(small, Counterexample):
        judgement = judgement.changed(counterexample=small)
    if judgement.repair:
        return judgement
    budget = Budget(_CONDITION_WORK)
    if isinstance(claim, Equation):
        judgement = judgement.changed(remainder=remainder(claim, context, budget))
    return _under(
        judgement, claim, context, missing_conditions(inquiry_into(claim, context), 2, budget)
    )


@lru_cache(REMEMBERED)
def _mended(claim: Claim, context: Context) -> Judgement:
    from symderive.judge.explain.repairs import repair

    judgement = _judgement(claim, context)
    if judgement.verdict != Verdict.REFUTED:
        return judgement
    return _edited(judgement, claim, context, partial(repair, claim, context))


def _edited(
    judgement: Judgement,
    claim: Claim,
    context: Context,
    search: Callable[[Budget], tuple[Repair, str] | None],
) -> Judgement:
    from symderive.judge.explain.conditions import missing_conditions

    repairing, excusing = Budget(_REPAIR_WORK), Budget(_CONDITION_WORK)
    if (found := search(repairing)) is None:
        return judgement
    edit, slip = found
    # One edit explains a step better than two unstated properties do, and a new sign than one.
    needs = () if edit.relation else missing_conditions(inquiry_into(claim, context), 1, excusing)
    if repairing.is_spent or excusing.is_spent:
        # Another edit, or a condition, may lie in what was not tried.
        edit = edit.changed(unique=False)
    return _under(judgement.changed(repair=edit, reason=slip), claim, context, needs)


def _under(
    judgement: Judgement, claim: Claim, context: Context, needs: tuple[Fact, ...]
) -> Judgement:
    if not needs:
        return judgement
    is_bound = not isinstance(claim, Equation)
    if is_bound and any(Fact(one.term, Property.NONZERO) in context.facts for one in needs):
        # Whoever says that a number is not 0 has said all that is meant of its sign.
        return judgement.changed(needs=needs, repair=None)
    reason = "true only under a condition that the text does not state"
    repair = judgement.repair and judgement.repair.changed(unique=False)
    return judgement.changed(verdict=Verdict.CONDITIONAL, reason=reason, needs=needs, repair=repair)
