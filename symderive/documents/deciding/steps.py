"""A step tried against each thing that it may follow from."""

from __future__ import annotations

import re

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.binding.notation import is_about_chance
from symderive.documents.deciding.antiderivatives import of_antiderivatives
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.constants import up_to_constant
from symderive.documents.deciding.decide import with_repair
from symderive.documents.deciding.expansions import of_expansion
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.roles.steps import INEQUALITIES, Link, Role, Source, Step
from symderive.documents.trees import is_zero, mentions
from symderive.latex.syntax.chance import distribution_of
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.tree import Node, replaced, spanning
from symderive.terms import Call, Relation, Term, children


def decide_step(env: Environment, step: Step, ahead: Lookahead) -> tuple[Source, Outcome]:
    """The first source that proves the step; or else the one that it comes nearest to."""
    link, tried = step.link, []
    for source in step.sources:
        outcome = _ask(env, link, source, ahead)
        if outcome.accepted:
            return source, _with_converse(env, link, source, outcome)
        tried.append((source, outcome))
    false = [(source, outcome) for source, outcome in tried if outcome.is_false]
    if not false and step.role is Role.UNCLEAR and all(one.previous for one in step.sources):
        # The line before may be of no use, and the step a near miss without it.
        alone = with_repair(_ask(env, link, own := Source(link.left), ahead))
        false = [(own, alone)] * bool(alone.judgement.repair)
    if len(false) > 1:
        repaired = ((source, with_repair(outcome)) for source, outcome in false)
        return next((pair for pair in repaired if pair[1].judgement.repair), false[0])
    return (false or tried)[0]


def labels_cited(link: Link) -> list[str]:
    """Those before the formula, and on the sign itself."""
    stacked = re.findall(r"ref\{([^{}]+)\}|\((\d[\d.]*[a-z]?)\)", link.relation.note)
    return [*link.cues.cites, *("".join(groups) for groups in stacked)]


def question_for(env: Environment, link: Link, source: Source) -> Question:
    left, right = source.left.node, link.right.node
    assert left is not None and right is not None
    cited = (env.labelled.get(label) for label in labels_cited(link))
    extra = tuple(one for one in cited if one and _may_be_cited(env, one, link))
    head = link.line.head.node if link.line else link.left.node
    of_slope = head is not None and env.differentiates(head) and not is_zero(right)
    if link.relation.kind == "propto":
        varying = tuple(laws.varying_in(env, head, link.cues.variables))
        return Question(left, right, extra=extra, slack="factor", varying=varying)
    subject = laws.subject_in(link.slot.statement, left)
    if pairs := laws.as_densities(env, subject, right, link.relation.kind):
        # The sentence has declared the law already, with all that it implies.
        return Question(*pairs[0], extra=extra, own=range(link.right.start, link.right.end))
    if link.relation.kind in INEQUALITIES or not link.right.tokens:
        return _of_bound(link, left, right, extra)
    if source.is_tried:
        value, (before, after) = {left: spanning("group", "(", right)}, source.previous[0]
        return Question(replaced(before, value), replaced(after, value), until=before.start)
    if link.slot.statement.opener == "implied" and source.previous:
        until = min(node.start for node in source.previous[0])
        return Question(*source.previous[0], ((left, right),), source.aliases, until=until)
    return Question(left, right, source.previous, source.aliases, extra, of_slope)


def _of_bound(link: Link, left: Node, right: Node, cited: tuple[Hypothesis, ...]) -> Question:
    """The question of an inequality, or of a claim in words. Either may have been declared."""
    statement, relation = link.slot.statement, Relation(link.relation.kind)
    own = range(min(statement.start, link.left.start), max(statement.end, link.right.end))
    question = Question(left, right, extra=cited, relation=relation, own=own)
    before = link.before and link.before.bound
    if statement.opener == "implied" and before and link.line is None:
        return _converse(question, before)
    return question


def _converse(question: Question, before: Hypothesis) -> Question:
    start, sides = min(node.start for node in before.nodes), (question.left, question.right)
    later = before._replace(nodes=sides, detail=question.relation.value, support="supposed")
    own = range(start, question.own.stop)
    (left, right), relation = before.nodes, Relation(before.detail)
    return Question(left, right, extra=(later,), until=start, relation=relation, own=own)


def _may_be_cited(env: Environment, line: Hypothesis, link: Link) -> bool:
    """What is yet to be shown, or was refuted, proves nothing; nor does a line prove itself."""
    is_pending = line.extent in ("nowhere", "statement") and line.support == "unproved"
    # A letter that was declared anew has left behind what the line supposed of it.
    marks = filter(None, (env.binding(name).declared for name in line.names()))
    is_rebound = any(mark.place.ordinal > line.place.ordinal for mark in marks)
    is_rebound &= not env.holds(line)
    return not (
        is_pending
        or is_rebound
        or env.holds(line)
        and line.kind in ("premise", "bound")
        or line.nodes[1] is link.right.node
    )


def _ask(env: Environment, link: Link, source: Source, ahead: Lookahead) -> Outcome:
    """A name that nothing has bound yet may take the definition that comes later."""
    question = question_for(env, link, source)
    if link.relation.kind in INEQUALITIES and (source.left.constant or link.right.constant):
        return unchecked("unstated-constant", "a bound up to a constant says too little to judge")
    is_equation = link.relation.kind not in INEQUALITIES and not source.previous
    if is_equation and (found := of_antiderivatives(env, question) or of_expansion(env, question)):
        return found
    if rest := _without_named_constant(env, link):
        return _up_to_term(env, link, question._replace(right=rest), on_right=True)
    if (source.left.constant or link.right.constant) and not question.slack:
        return _up_to_term(env, link, question, on_right=link.right.constant)
    outcome = examine(env, question)
    if source.is_tried:
        reason = "it does not solve the equation before" * outcome.is_false
        judgement = outcome.judgement.changed(reason=reason or outcome.judgement.reason)
        return outcome._replace(judgement=judgement, final=True)
    if question.right is not link.right.node:
        return _without_point(outcome, link)
    names = question.names - {name_of(link.left.node) if link.left.node else ""}
    coming = [] if outcome.accepted else ahead(env, names, link.right.end)
    later = [one for one in coming if not env.binding(name_of(one.nodes[0]) or "").declared]
    if not later:
        return outcome
    second = examine(env, question._replace(extra=(*question.extra, *later)))
    if second.accepted or (second := with_repair(second)).judgement.repair:
        return second if second.accepted or not with_repair(outcome).judgement.repair else outcome
    return outcome


def _up_to_term(env: Environment, link: Link, question: Question, *, on_right: bool) -> Outcome:
    head = (link.line.head if link.line else link.left).node
    varying = tuple(laws.varying_in(env, head, link.cues.variables))
    is_one = len(varying) == 1 == len(varying[0])
    plain = up_to_constant(
        env, question, varying[0][0] if is_one else link.cues.by, on_right=on_right
    )
    if plain.accepted or plain.is_false and not is_about_chance(env, question.left, question.right):
        return plain
    outcome = examine(env, question._replace(slack="term", varying=varying))
    return outcome if outcome.accepted or outcome.is_false else plain


def _without_point(outcome: Outcome, link: Link) -> Outcome:
    """A distribution that is written N(m, S) is shown so, though it was judged as N(x | m, S)."""
    setting, repair, law = outcome.setting, outcome.judgement.repair, distribution_of(link.pair[1])
    if (
        setting is None
        or law is None
        or len(children(setting.claim.right)) != len(law.parameters) + 1
    ):
        return outcome
    slots = ", ".join(f"#{k + 1}" for k in range(len(law.parameters)))
    written = link.pair[1].parts[0] if link.pair[1].kind == "product" else None
    name = f"{spelt(written)}({slots})" if written else rf"\chi^2_{{{slots}}}"

    def bare(density: Term) -> Term:
        return Call(name, children(density)[1:])

    claim = setting.claim.changed(right=bare(setting.claim.right).at_span(*link.right[1:3]))
    judgement = outcome.judgement.changed(repair=repair and repair.changed(term=bare(repair.term)))
    return outcome._replace(judgement=judgement, setting=setting._replace(claim=claim))


def _without_named_constant(env: Environment, link: Link) -> Node | None:
    """Where words say what does not depend on a variable, a new name that is added is that."""
    left, right = link.pair
    is_said = link.cues.by and link.cues.constant and link.relation.kind not in INEQUALITIES
    if not is_said or right.kind != "sum":
        return None
    names = {term: name_of(term) for term in right.parts}
    kept = [
        term
        for term, name in names.items()
        if name is None
        or name in mentions(left)
        or env.definition_of(name)
        or env.binding(name).used
    ]
    return spanning("sum", "", *kept) if 0 < len(kept) == len(names) - 1 else None


def _with_converse(env: Environment, link: Link, source: Source, forward: Outcome) -> Outcome:
    """⟺ claims both directions, and the line before must not help to prove itself."""
    if link.slot.statement.opener != "iff":
        return forward
    if link.relation.kind in INEQUALITIES and link.line is None:
        if not (link.before and link.before.bound):
            return forward.withheld("one-direction", "what stands before the ⟺ is no inequality")
        back = examine(env, _converse(question_for(env, link, source), link.before.bound))
    elif len(source.previous) != 1 or source.zeroed:
        return forward
    else:
        before = source.previous[0]
        until = min(link.slot.formula, *(node.start for node in before))
        back = examine(env, Question(*before, (link.pair,), source.aliases, until=until))
    if back.accepted:
        assumes = (one for one in back.judgement.assumes if one != _claim(forward))
        merged = tuple(dict.fromkeys((*forward.judgement.assumes, *assumes)))
        weaker = max(forward.judgement, back.judgement, key=lambda one: one.verdict == "tested")
        return forward._replace(judgement=weaker.changed(assumes=merged))
    how = "does not follow from it" if back.is_false else "could not be shown from it"
    reason = f"it follows from the line before, but that line {how}; write ⟹ if that is meant"
    return forward.withheld("one-direction", reason)


def _claim(outcome: Outcome) -> object:
    return outcome.setting and outcome.setting.claim
