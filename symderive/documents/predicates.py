"""A claim in words taken through the stages, as the formulas that say the same."""

from __future__ import annotations

import re

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound, read_near
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.deciding.words import Formula, formulas_for
from symderive.documents.findings import finding_of, internal_error
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.annotation import Predicate
from symderive.documents.prose.cues import Cues
from symderive.documents.prose.stances import CLAIMING
from symderive.documents.recording import settle_facts
from symderive.documents.roles.steps import Link, Role, Source, Step
from symderive.documents.triage.steps import outcome_of
from symderive.judge.verdicts import Finding, Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.statements import Relation, Side

_LONGEST = 120
_UNJUDGED = "unjudged-relation", "no formula is known that says the same as these words"


def take_predicate(
    env: Environment, ahead: Lookahead, predicate: Predicate, cues: Cues, text: str
) -> Finding:
    """Each property that the words name must hold. No fix is offered for words."""
    slot, subject = predicate.slot, predicate.slot.statement.sides[0]
    following = text[subject.end : subject.end + _LONGEST]
    pattern = rf"\b(?:is|are)\s+((?s:.*?){re.escape(predicate.last_word)})"
    verb = re.search(pattern, following, re.IGNORECASE)
    sign, start, end = (
        subject.end + x for x in ((verb.start(), *verb.span(1)) if verb else (0, 0, 0))
    )
    # Nothing that was read could give a free symbol a property, so something unread does.
    name = name_of(subject.node) if subject.node else None
    is_free = name is not None and env.definition_of(name) is None
    # "Since Q is definite" recalls what is known of Q, and owes nothing to a formula for it.
    is_free |= name is not None and predicate.stance == "cited"
    role = Role.IDENTITY if predicate.stance in CLAIMING and not is_free else Role.UNCLEAR
    role = Role.ASKS if cues.questioned else role

    def step_of(formula: Formula | None) -> Step:
        left, kind, right = formula or (subject.node, "=", None)
        sides = subject._replace(node=left), Side(right, start, end)
        return Step(Link(Relation(kind, sign, start), *sides, slot, cues), role, "claim-in-words")

    step, outcome = step_of(None), unchecked(*_UNJUDGED)
    try:
        for formulas in _formulas(env, predicate, slot):
            step, outcome = _decided(env, ahead, list(map(step_of, formulas)))
            if not outcome.accepted:
                break
    except Exception as error:  # one bad claim never costs the rest of the file
        outcome = Outcome(internal_error(error))
    judgement = outcome.judgement.changed(repair=None, remainder=None)
    if outcome.suspect:
        judgement = judgement.changed(counterexample=None)
    outcome = outcome._replace(judgement=judgement, suspect=False)
    settle_facts(env, step.link, outcome)
    return finding_of(env, step, Source(subject), outcome).changed(relation="is", fixable=False)


def _formulas(env: Environment, predicate: Predicate, slot: Slot) -> list[list[Formula]]:
    """Returns those of each property, or none unless all of them have some."""
    subject = slot.statement.sides[0].node
    if subject is None or not predicate.properties:
        return []
    scope, alone = read_near(env, question := Question(subject, subject))
    if isinstance(alone, Failure):
        return []
    shape = bound(env, question, scope, alone).settings[0].claim.left.shape
    found = [formulas_for(subject, one, shape) for one in predicate.properties]
    return found if all(found) else []


def _decided(env: Environment, ahead: Lookahead, steps: list[Step]) -> tuple[Step, Outcome]:
    """Any of the steps may prove the property, and only the last can refute it."""
    for step in steps:
        step = step._replace(sources=(Source(step.link.left),))
        outcome = outcome_of(env, step, ahead)[1]
        if outcome.accepted:
            break
    if outcome.judgement.verdict is Verdict.ILL_SHAPED:
        return step, unchecked(*_UNJUDGED)
    return step, outcome
