"""A step that is judged through another claim, which says what its notation means."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from symderive.documents.binding.contexts import Setting
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound, read_near
from symderive.documents.deciding.outcomes import ACCEPTED, Outcome
from symderive.judge.decide import is_proved
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.terms import Equation, Term

_MOST_EDITS = 60


def only_setting(env: Environment, question: Question) -> Setting | None:
    """The question with its definitions, if it has one reading and is between numbers."""
    scope, alone = read_near(env, question)
    if isinstance(alone, Failure):
        return None
    setting, *others = bound(env, question, scope, alone).settings
    return None if others or not setting.claim.left.shape.is_scalar else setting


def concluded(
    setting: Setting,
    judgement: Judgement,
    meaning: str,
    fault: str,
    restate: Callable[[Term], Sequence[Equation | None]],
) -> Outcome:
    """`restate` gives the claims that the step would make with another right side."""
    if judgement.verdict in ACCEPTED:
        assumes = (*judgement.assumes, *setting.assumes, meaning)
        return Outcome(judgement.changed(assumes=assumes), setting)
    if judgement.verdict is not Verdict.REFUTED:
        return Outcome(judgement, setting)
    from symderive.judge.explain.edits import small_edits

    for edit in islice(small_edits(setting.claim.right, setting.claim.left), _MOST_EDITS):
        if all(claim and is_proved(claim, setting.lean) for claim in restate(edit.term)):
            repair = Repair("right", edit.term, unique=False)
            judgement, fault = judgement.changed(repair=repair), f"{edit.slip}: {fault}"
            break
    return Outcome(judgement.changed(reason=fault), setting, final=True)
