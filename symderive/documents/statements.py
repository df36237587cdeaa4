"""One statement taken link by link through the stages: classify, bind, decide, triage, record."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.documents.binding.entering import assume
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.binding.recurrences import note_recurrence
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.extending import extended
from symderive.documents.findings import RELATIONS, finding_of
from symderive.documents.optima import as_answer, claims_in_words
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.cues import Cues
from symderive.documents.recording import record_bound, record_link, record_name
from symderive.documents.recording_laws import record_law
from symderive.documents.roles.classify import classify
from symderive.documents.roles.features import Features
from symderive.documents.roles.lines import Lines
from symderive.documents.roles.steps import EQUALITIES, Line, Link, Role, Source
from symderive.documents.triage.steps import outcome_of
from symderive.judge.verdicts import Finding, Verdict
from symderive.terms import Derivative, subterms


def take(
    env: Environment, lines: Lines, ahead: Lookahead, slot: Slot, cues: Cues, extent: Extent
) -> Iterator[Finding]:
    """`extent` is how far the statement reaches, by the words of its sentence."""
    statement, before = slot.statement, lines.before(env, slot)
    line, first, kept = lines.continued(env, slot, cues), None, None
    last = max((n for n, r in enumerate(statement.relations) if r.kind in EQUALITIES), default=0)
    signs = zip(statement.relations, statement.sides, statement.sides[1:], strict=False)
    for number, (relation, left, right) in enumerate(signs):
        if right.is_missing:
            continue
        left = line.last if line else left
        link = Link(relation, left, right, slot, cues, number < last, line, before)
        zeros = [] if line else lines.stationary.zeros(env, link)
        features = Features(env, link, zeros, lines.resumed(env, link))
        step = classify(features)
        answered = as_answer(env, lines.objectives, ahead, step) if cues.posed else None
        step, source, outcome = answered or (step, *outcome_of(env, step, ahead))
        if relation.kind in RELATIONS and (
            slot.display or outcome.judgement.verdict != Verdict.GIVEN
        ):
            yield finding_of(env, step, Source(left) if source.posed else source, outcome)
        _learn(env, outcome)
        if line is None and relation.kind in (*EQUALITIES, "gets") and left.node and right.node:
            is_stated = step.role not in (Role.ASKS, Role.DENIES) and not outcome.is_blamed
            if is_stated and step.rule != "unrolled":
                note_recurrence(env, left.node, right.node, is_new=not outcome.accepted)
        record_law(env, step, outcome, extent)
        if source.zeroed:
            for zero in lines.stationary.use(link):
                assume(env, Hypothesis("stationary", zero, env.place, None, "section"))
        names = line is None and features.subject is not None and not features.recurs
        names &= step.role not in (Role.ASSUMES, Role.NAMES) and relation.kind in EQUALITIES
        if not names:
            kept = record_link(env, step, source, outcome, extent) or kept
        line, first = extended(env, step, source, outcome), first or link
        line = line._replace(names=line.names or names, extent=extent)
    lines.stationary.note_expression(env, slot, cues)
    lines.objectives.note(env, slot, cues)
    if line is not None and first is not None:
        kept = record_name(env, line, first, extent) if line.names else _whole(line, kept)
        if line.bound and line.links > 1 and line.role is not Role.ASSUMES:
            reach = "nowhere" if line.is_false else extent
            kept = record_bound(
                env, line.bound, reach, keep=not statement.is_one_row or bool(first.line)
            )
        env.labelled.update(dict.fromkeys(statement.labels, kept) if kept else {})
        lines.finish(env, line, cues)
    yield from claims_in_words(env, lines.objectives, ahead, slot, cues)


def _whole(line: Line, link: Hypothesis | None) -> Hypothesis | None:
    """A label names the two ends of its chain."""
    head, last = line.head.node, line.last.node
    if link is None or head is None or last is None or not (line.exact and line.is_equal):
        return link
    is_proved = line.support == link.support == "proved" and not line.is_false
    support = link.support if is_proved or line.links == 1 else "unproved"
    return link._replace(
        nodes=(head, last), support=support, extent="nowhere" if line.is_false else link.extent
    )


def _learn(env: Environment, outcome: Outcome) -> None:
    """What a step shows of undeclared shapes, and of the layout, is the first guess after it."""
    setting = outcome.setting
    if setting is None or outcome.is_blamed:
        return
    if not setting.reading.reshaped:
        env.scope.learn(setting.reading)
    parts = (part for side in setting.claim.sides for part in subterms(side))
    slopes = (part for part in parts if isinstance(part, Derivative))
    has_jacobian = any(
        not (one.body.shape.is_scalar or one.variable.shape.is_scalar) for one in slopes
    )
    if outcome.accepted and has_jacobian:
        env.layout = env.layout or setting.reading.layout
