"""What a step of each role comes to."""

from __future__ import annotations

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, read_near
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.digits import numeric_sides, to_the_digits, with_right_value
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.deciding.roughly import read_roughly
from symderive.documents.deciding.steps import decide_step
from symderive.documents.roles.steps import EQUALITIES, GIVEN, INEQUALITIES, Role, Source, Step
from symderive.documents.trees import function_named, is_literal
from symderive.documents.triage.alarms import triage
from symderive.documents.triage.excuses import FORCE, Case
from symderive.documents.triage.notes import misplaced_optimum
from symderive.documents.triage.shapes import triage_shapes
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import name_of

_UNJUDGED = {
    Role.UNJUDGED: ("unjudged-relation", "this relation is not judged"),
    Role.ASKS: ("question", f"the text puts it as a question, or as a mistake; {FORCE}"),
}


def outcome_of(env: Environment, step: Step, ahead: Lookahead) -> tuple[Source, Outcome]:
    link, own = step.link, Source(step.link.left)
    is_readable = link.left.node is not None and link.right.node is not None
    if (
        is_readable
        and link.relation.kind in EQUALITIES
        and link.line is None
        and (fault := misplaced_optimum(env, *link.pair))
    ):
        return own, Outcome(fault)
    if step.role in GIVEN:
        return own, (_misshapen(env, step) if is_readable else None) or _given(step)
    if step.role in _UNJUDGED:
        return own, unchecked(*_UNJUDGED[step.role])
    if not is_readable:
        problem = link.left.problem or link.right.problem
        return own, unchecked("unread-formula", problem or "nothing stands on one side of the sign")
    source, outcome = decide_step(env, step, ahead)
    is_approx = link.relation.kind == "approx"
    if is_approx and numeric_sides(outcome.setting) is None:
        return own, unchecked(*_UNJUDGED[Role.UNJUDGED])
    if outcome.is_false:
        case = Case(env, ahead, step, source, outcome)
        written = case.question[:2]
        rounded = to_the_digits(outcome, written, is_approx)
        return source, rounded or with_right_value(triage(case), written[1], is_approx)
    if suspect := _suspect_if_read_roughly(Case(env, ahead, step, source, outcome)):
        return source, suspect
    if outcome.failure is None:
        return source, outcome
    if link.relation.kind in INEQUALITIES and outcome.failure.side is None:
        return source, outcome  # a number may bound each entry of a vector
    if _may_redefine(step):
        return own, _misshapen(env, step._replace(role=Role.DEFINES)) or outcome
    if source.previous or source.left is not link.left:
        # A clash with the line before is no fault of this one.
        return own, _misshapen(env, step) or outcome
    return source, triage_shapes(env, link, outcome)


def _suspect_if_read_roughly(case: Case) -> Outcome | None:
    """What cannot be read exactly is never an alarm, but one edit may make it provable."""
    is_plain = case.step.link.relation.kind == "=" and case.step.link.slot.order != "claim"
    if not is_plain or case.step.role is Role.UNCLEAR:
        return None
    rough = read_roughly(case.env, case.question, case.outcome)
    found = triage(case._replace(outcome=rough)) if rough else None
    return found if found and found.suspect else None


def _given(step: Step) -> Outcome:
    return Outcome(Judgement(Verdict.GIVEN, step.role.value))


def _may_redefine(step: Step) -> bool:
    is_drawn = step.link.cues.stance == "asserted" or step.link.chained
    is_example = step.rule == "inferred-value" and is_literal(step.link.pair[1])
    return is_example or step.rule in ("bound-name", "restated-name") and not is_drawn


def _misshapen(env: Environment, step: Step) -> Outcome | None:
    """What claims nothing must still have shapes that fit, though a name may get a new one."""
    link, (left, right) = step.link, step.link.pair
    is_exempt = step.role in (Role.DENIES, Role.NOTATION) or step.rule == "written-out"
    if is_exempt or link.relation.kind != "=" or (right.kind == "number" and not link.slot.display):
        return None
    failure = read_near(env, Question(left, right))[1]
    if not isinstance(failure, Failure) or failure.kind != "ill-shaped":
        return None
    if link.cues.stance == "defined" and left.kind == "binary":
        return None  # the text may give a sign a meaning of its own, as in M/A
    if step.role is Role.DEFINES and not isinstance(read(env.scope, [right]), Failure):
        declared = env.binding(name_of(left) or function_named(left) or "").declared
        if declared is None or declared.place.paragraph != env.place.paragraph:
            return None
    outcome = triage_shapes(env, link, _given(step)._replace(failure=failure))
    return outcome if outcome.is_blamed else None
