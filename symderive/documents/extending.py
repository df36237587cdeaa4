"""A chain grown by one judged link."""

from __future__ import annotations

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis, Support
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.roles.steps import (
    EQUALITIES,
    GIVEN,
    INEQUALITIES,
    JUDGED,
    SILENT,
    Line,
    Link,
    Role,
    Source,
    Step,
)
from symderive.documents.trees import is_literal, is_zero, mentions, names_of
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import call_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Call, Equation, Optimum, Relation, subterms


def extended(env: Environment, step: Step, source: Source, outcome: Outcome) -> Line:
    link, right, is_false = step.link, step.link.right.node, outcome.is_blamed
    left, before = link.left.node, link.before
    pair = (left, right) if left is not None and right is not None else None
    line = link.line or Line(link.left, link.left, link.slot, env.place, 0, step.role)
    head = line.head.node
    if link.relation.kind not in EQUALITIES or step.role in SILENT:
        line = line._replace(exact=link.relation.kind in EQUALITIES, equation=None)
    elif link.line is None:
        line = line._replace(
            equation=None if outcome.accepted and not _is_contingent(source, outcome) else pair,
            earlier=before.equation if before and is_false and source.previous else None,
            value=None if is_false else right,
            support=support_of(step, outcome),
        )
    elif _ends_in_condition(step, outcome):
        role = Role.STATIONARY if head and env.differentiates(head) else line.role
        line = line._replace(equation=pair, exact=False, role=role)
    elif line.exact and head is not None and right is not None:
        line = line._replace(equation=(head, right) if line.equation or is_false else None)
        is_open = line.names and step.role in JUDGED and not (is_false or line.is_false)
        if is_open and _says_more(env, head, line.value, right, outcome):
            support = line.support if outcome.accepted else "unproved"
            line = line._replace(value=right, support=support)
    is_shown = line.is_shown and (outcome.accepted or step.role in GIVEN)
    return line._replace(
        bound=_bound(env, line, step, is_shown),
        is_shown=is_shown,
        narrowest=line.narrowest or _narrowest(outcome),
        is_equal=line.is_equal and link.relation.kind in EQUALITIES,
        is_plain=line.is_plain and link.relation.kind != "propto" and not link.right.constant,
        last=link.right,
        slot=link.slot,
        place=env.place,
        row=link.relation.row,
        links=line.links + 1,
        sound=source.left if is_false else None,
        is_false=line.is_false or is_false,
        is_stationary=line.is_stationary or is_stationary(env, link, source),
    )


def _narrowest(outcome: Outcome) -> Hypothesis | None:
    """The special case, or the passing supposition, that a proof was made under."""
    sources = outcome.setting.sources if outcome.accepted and outcome.setting else ()
    passing = (one for one in sources if one.extent in ("sentence", "paragraph", "item"))
    return next(passing, None) or next((one for one in sources if one.special), None)


def _bound(env: Environment, line: Line, step: Step, is_shown: bool) -> Hypothesis | None:
    """Returns the inequality between the ends of the chain, if its signs all point one way."""
    kind, head, last = step.link.relation.kind, line.head.node, step.link.right.node
    before = step.link.line
    is_mixed = before is not None and not (before.bound or before.is_equal)
    if head is None or last is None or is_mixed or step.role in SILENT:
        return None
    signs = [Relation(line.bound.detail)] if line.bound else []
    signs += [Relation(kind)] if kind in INEQUALITIES else []
    is_ordered = len({(sign.descends, sign.is_semidefinite) for sign in signs}) == 1
    if not is_ordered or kind not in (*EQUALITIES, *INEQUALITIES):
        return None
    sign = max(signs, key=lambda one: one.is_strict)
    support: Support = "proved" if is_shown else "unproved"
    return Hypothesis("bound", (head, last), env.place, support=support, detail=sign.value)


def support_of(step: Step, outcome: Outcome) -> Support:
    if step.role in JUDGED:
        return "proved" if outcome.accepted else "unproved"
    is_supposed = step.link.cues.stance in ("imposed", "supposed", "mentioned")
    return "supposed" if is_supposed and step.link.relation.kind == "=" else "given"


def is_stationary(env: Environment, link: Link, source: Source) -> bool:
    """Whether the link holds only where a derivative is zero."""
    head, right = (link.line.head if link.line else link.left).node, link.right.node
    if head is not None and env.differentiates(head):
        return right is not None and is_zero(right)
    follows = bool(source.previous) and link.before is not None and link.before.is_stationary
    return follows or source.zeroed or (link.cues.zeroing and link.line is None)


def _ends_in_condition(step: Step, outcome: Outcome) -> bool:
    right, is_open = step.link.right.node, not (outcome.accepted or outcome.is_blamed)
    is_granted = step.role in GIVEN and step.role is not Role.NAMES
    return is_granted or (right is not None and is_zero(right) and is_open)


def _rests_on_equations(outcome: Outcome) -> bool:
    return any(isinstance(one, Equation) for one in outcome.judgement.assumes)


def _is_contingent(source: Source, outcome: Outcome) -> bool:
    """Whether a proved equation holds only where others do, so that it says something."""
    has_premises = outcome.setting is not None and bool(outcome.setting.full.premises)
    is_new_value = source.posed or source.is_tried or bool(source.aliases and not source.previous)
    return is_new_value or _rests_on_equations(outcome) or (bool(source.previous) and has_premises)


def _says_more(env: Environment, head: Node, old: Node | None, new: Node, outcome: Outcome) -> bool:
    """Whether a later side of a chain says more of the name that the chain defines."""
    if old is None or _is_vague(env, old):
        return True
    if outcome.failure:
        return False
    arguments = names_of(*(call_of(head) or (None, ()))[1]).keys()
    shown = [len(arguments & mentions(value)) for value in (old, new)]
    if shown[0] != shown[1]:
        return shown[1] > shown[0]
    if outcome.accepted and not _rests_on_equations(outcome):
        return not _is_vague(env, new)
    return len(names_of(new)) >= len(names_of(old)) and not is_literal(new)


def _is_vague(env: Environment, value: Node) -> bool:
    readings = read(env.scope, [value])
    if isinstance(readings, Failure):
        return True
    parts = subterms(readings[0].terms[0])
    return any(isinstance(p, Optimum) or (isinstance(p, Call) and p.body is None) for p in parts)
