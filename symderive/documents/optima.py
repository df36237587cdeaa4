"""What words claim of an optimum or of convexity, taken through the stages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symderive.documents.binding.contexts import Setting, reach
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound, read_near
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.findings import finding_of
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.prose.problems import Posed
from symderive.documents.roles.objectives import Meant, Objectives
from symderive.documents.roles.steps import JUDGED, Link, Role, Source, Step
from symderive.documents.trees import mentions, shown
from symderive.documents.triage.steps import outcome_of
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Finding, Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.feasible import is_square_of_name, leading_optimum
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.statements import Relation, Side
from symderive.latex.syntax.tree import Node
from symderive.terms import Call, Optimum, code_of, free_names, subterms

Decided = tuple[Step, Source, Outcome]

_RULE = "optimum-in-words"
_NOUN = re.compile(
    r"(?i)\b(?:(?:m(?:in|ax)im|optim|solution|infim|suprem)\w*|\w+est|least)(?: value)?"
)
_CURVATURE = re.compile(r"(?:strictly\s+)?con(?:vex|cave)")
_LONGEST = 200
_IF = "if"
_UNPOSED = "unclear-objective", "it is not plain what is optimised, or over what"


def _is_claimed(slot: Slot, cues: Cues) -> bool:
    """The "at" of "is least at" supposes nothing, so the stance alone does not tell."""
    is_granted = cues.under_supposition or slot.order == "given"
    return not (is_granted or cues.questioned or cues.stance == "denied")


def _is_name(node: Node | None) -> bool:
    return node is not None and (name_of(node) is not None or is_square_of_name(node))


def _confined(posed: Posed) -> Outcome:
    return unchecked(
        "unread-prose", f'the text\'s "{posed.unread or _IF}" may confine it, and was not read'
    )


def _judged(env: Environment, ahead: Lookahead, link: Link, posed: Posed, meant: Meant) -> Decided:
    source, role = Source(meant.side, posed=True), Role.RESULT if meant.is_plain else Role.UNCLEAR
    step = Step(link, role, _RULE, (source,))
    outcome = _confined(posed) if posed.unread else outcome_of(env, step, ahead)[1]
    if outcome.judgement.verdict is Verdict.ILL_SHAPED and link.left is meant.side:
        outcome = unchecked(*_UNPOSED)
    return step, source, outcome


def as_answer(
    env: Environment, objectives: Objectives, ahead: Lookahead, step: Step
) -> Decided | None:
    """Returns the link judged against its objective, if words present it as the optimum."""
    link, right = step.link, step.link.right.node
    posed = next((one for one in link.cues.posed if one.answers), None)
    is_first = link.line is None and link.relation.kind == "=" and _is_name(link.left.node)
    if not (posed and is_first and right and _is_claimed(link.slot, link.cues)):
        return None
    if leading_optimum(right) or name_of(link.left.node) in mentions(right):
        return None
    if posed.is_loose and objectives.is_variable(env, posed, link.slot):
        posed = posed._replace(wanted="point")
    meant = objectives.meant(env, posed, link.slot)
    if meant is None and posed.wanted == "value":
        return None
    if meant is None:
        is_claim = posed.objective is not None and posed.sense != 0 and step.role not in JUDGED
        unposed = step._replace(role=Role.UNCLEAR, rule=_RULE)
        return (unposed, Source(link.left), unchecked(*_UNPOSED)) if is_claim else None
    found = _judged(env, ahead, link, posed, meant)
    # A step in solving needs no objective, and words that only point back may mean another.
    is_worked = step.role in (Role.CONSEQUENCE, Role.RESULT) and posed.objective is None
    is_settled = found[2].judgement.verdict in (Verdict.PROVED, Verdict.REFUTED)
    if is_worked and not is_settled:
        source, outcome = outcome_of(env, step, ahead)
        if outcome.accepted or (outcome.setting and not found[2].accepted):
            return step, source, outcome
    return found


def claims_in_words(
    env: Environment, objectives: Objectives, ahead: Lookahead, slot: Slot, cues: Cues
) -> Iterator[Finding]:
    """Yields the steps that have no sign: an answer that stands alone, or a claim of convexity."""
    first = slot.statement.sides[0]
    for posed in cues.posed if _is_claimed(slot, cues) and first.node else ():
        is_alone = not slot.statement.relations
        is_value = posed.wanted == "value" and not _is_name(first.node)
        if not (is_alone or is_value or not posed.answers) or _is_only_named(env, posed, first):
            continue
        meant = objectives.meant(env, posed, slot)
        place = first.start if posed.answers else slot.statement.end
        answer = first if posed.answers else Side(None, place, place)
        left = meant.side if meant else Side(None, place, place)
        link = Link(Relation("=", place, place), left, answer, slot, cues)
        step, source = Step(link, Role.UNCLEAR, _RULE), Source(left)
        if meant is None and (posed.objective is None or not posed.sense or not posed.answers):
            continue
        if meant is None:
            outcome = unchecked(*_UNPOSED)
        elif posed.answers:
            found = _judged(env, ahead, link, posed, meant)
            if posed.is_loose and not found[2].accepted:
                point = objectives.meant(env, posed._replace(wanted="point"), slot)
                if point and (other := _judged(env, ahead, link, posed, point))[2].accepted:
                    found = other
            step, source, outcome = found
        else:
            outcome = _of_convexity(env, posed, meant)
            if outcome.is_false and (posed.unread or cues.conditional):
                outcome = _confined(posed)._replace(setting=outcome.setting)
        if outcome.setting or posed.answers:
            yield finding_of(env, step, source, outcome).changed(relation="is")


def as_worded(finding: Finding, text: str) -> Finding:
    """Returns the step with the author's words for its sides, where those are no formulas."""
    if finding.rule != _RULE or finding.relation != "is":
        return finding
    (start, end), sign = finding.right_span, finding.sign
    if start == end:
        said = _CURVATURE.search(text, sign, sign + _LONGEST)
        return finding.changed(right_span=said.span(), fixable=False) if said else finding
    *_, noun = None, *_NOUN.finditer(text, max(0, sign - _LONGEST), sign)
    return finding.changed(left_span=noun.span()) if noun else finding


def _is_only_named(env: Environment, posed: Posed, side: Side) -> bool:
    """Words may only give the solution a name, or describe a function that has no formula."""
    name = name_of(side.node) if side.node else None
    is_fresh = name is not None and env.definition_of(name) is None
    if posed.answers and posed.objective and (body := posed.objective.statement.sides[-1].node):
        return is_fresh and name not in mentions(body)
    return is_fresh


def _of_convexity(env: Environment, posed: Posed, meant: Meant) -> Outcome:
    from symderive.judge.optima.convexity import judge_convexity

    assert meant.side.node is not None
    scope, alone = read_near(env, question := Question(meant.side.node, meant.side.node))
    if isinstance(alone, Failure):
        return unchecked("unread-formula", alone.reason)
    setting, *rivals = bound(env, question, scope, alone).settings
    optimum = setting.claim.left
    if not isinstance(optimum, Optimum) or _is_arbitrary(optimum):
        return unchecked(*_UNPOSED)
    if rivals:
        return unchecked("ambiguous", "it can be read in several ways")._replace(setting=setting)
    try:
        judgement = judge_convexity(optimum, setting.full, strict=posed.wanted != "convex")
    except SymderiveError as error:
        return unchecked(code_of(error), str(error))._replace(setting=setting)
    outcome = Outcome(judgement, setting, final=True)
    if outcome.accepted:
        assumes = tuple(dict.fromkeys((*judgement.assumes, *setting.assumes)))
        return outcome._replace(judgement=judgement.changed(assumes=assumes))
    doubt = next(_doubts(env, setting, outcome), None) if outcome.is_false else None
    return outcome.withheld(*doubt) if doubt else outcome


def _is_arbitrary(optimum: Optimum) -> bool:
    """What is said of a function with no formula would prove itself."""
    body = optimum.body
    while isinstance(body, Optimum):
        body = body.body
    return isinstance(body, Call) and body.body is None and body.arguments == (optimum.variable,)


def _doubts(env: Environment, setting: Setting, outcome: Outcome) -> Iterator[tuple[str, str]]:
    """Yields the reasons why a function that is not convex as read may be so as meant."""
    for guess in setting.reading.guesses:
        yield guess.kind, guess.message
    terms = [setting.claim.left, *(one.value for one in setting.full.definitions)]
    for call in (part for term in terms for part in subterms(term) if isinstance(part, Call)):
        if call.body is None and all(x.function != call.name for x in setting.full.curvatures):
            yield "unknown-function", f"{shown(call.name)} has no formula"
    for need in outcome.judgement.needs:
        if need.term.shape.is_scalar or not all(map(env.is_declared, free_names(need.term))):
            yield (
                "unstated-property",
                f"it holds if {shown(min(free_names(need.term)))} is {need.property}",
            )
    bound_names = {x.variable.name for x in subterms(terms[0]) if isinstance(x, Optimum)}
    for name in sorted(reach(terms, setting.full.definitions) | bound_names):
        if any(env.said_of(name, field) for field in ("unread", "unreadable", "confined")):
            yield "unread-prose", f"words describe {shown(name)}, and no formula does"
    if any(not bound_names.isdisjoint(free_names(x.gap)) for x in setting.full.bounds):
        yield "unstated-range", "what is supposed of its variable may be meant as its domain"
