"""The evaluator's answer for a claim whose written sizes may be too large to try."""

from __future__ import annotations

from functools import partial

from symderive.evaluate.compare import compare
from symderive.evaluate.miniatures import Miniature
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.outcomes import Counterexample, NoPoint, Outcome
from symderive.terms import Claim, Code, Context


def evaluated(
    claim: Claim,
    context: Context,
    *,
    thorough: bool = True,
    shrink: bool = True,
    brief: bool = False,
    within: Budget | None = None,
) -> Outcome:
    small = Miniature(claim, context)
    compared = partial(compare, thorough=thorough, shrink=shrink, brief=brief, within=within)
    outcome = compared(small.claim, small.context)
    if not (small.replaced and isinstance(outcome, Counterexample) and small.may_count_entries):
        return outcome
    if small.original_is_small_enough:
        outcome = compared(claim, context)
        if not isinstance(outcome, NoPoint):
            return outcome
    reason = f"a number in the step may stand for the size {small.replaced[-1]}, too large to try"
    return NoPoint(reason, Code.LARGE_SIZE)
