"""Steps with their outcomes, as the findings that a report shows."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.documents.binding.environment import Environment
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.outline.blocks import Slot
from symderive.documents.roles.steps import ASSERTED, INEQUALITIES, Source, Step
from symderive.judge.verdicts import Finding, Judgement, Verdict
from symderive.terms import free_names

# The signs that are steps, each with the relation that a report gives it.
RELATIONS = dict.fromkeys(("=", ":=", "=:", "equiv"), "=") | {
    kind: kind for kind in (*INEQUALITIES, "propto", "sim", "approx")
}


def finding_of(env: Environment, step: Step, source: Source, outcome: Outcome) -> Finding:
    link, setting, judgement = step.link, outcome.setting, outcome.judgement
    names = frozenset().union(*map(free_names, setting.claim.sides)) if setting else ()
    return Finding(
        link.relation.start,
        (source.left.start, source.left.end),
        (link.right.start, link.right.end),
        judgement,
        setting and setting.claim,
        setting and setting.full,
        "; ".join([step.role.value, *(setting.reading.choices if setting else ())]),
        rule=step.rule,
        relation=RELATIONS[link.relation.kind],
        suspect=outcome.suspect,
        fixable=step.role in ASSERTED
        and not any(env.said_of(name, "unread") == "foreign" for name in names),
        leans=outcome.accepted and _leans(step, source, outcome),
    )


def _leans(step: Step, source: Source, outcome: Outcome) -> bool:
    """Whether a proof rests on a guess, or on a line that is claimed and not proved."""
    setting, before = outcome.setting, step.link.before
    assert setting is not None
    is_derived = source.previous and setting.full.premises and not source.zeroed
    after_unproved = is_derived and before and (before.support == "unproved" or before.is_false)
    uses_unproved = not setting.unproved.isdisjoint(outcome.judgement.assumes)
    return bool(setting.reading.guesses or uses_unproved or after_unproved)


def internal_error(error: Exception) -> Judgement:
    reason = f"internal error, please report it: {type(error).__name__}: {error}"
    return Judgement(Verdict.UNCHECKED, reason, code="internal-error")


def abandoned(slot: Slot, after: int, error: Exception) -> Iterator[Finding]:
    """The signs of a statement that an internal error kept from being judged."""
    statement = slot.statement
    for sign, left, right in zip(
        statement.relations, statement.sides, statement.sides[1:], strict=False
    ):
        if sign.kind in RELATIONS and sign.start > after:
            spans = (left.start, left.end), (right.start, right.end)
            yield Finding(sign.start, *spans, internal_error(error), relation=RELATIONS[sign.kind])
