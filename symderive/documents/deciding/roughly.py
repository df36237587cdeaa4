"""A step that cannot be read exactly, evaluated under a reading that stands in for it."""

from __future__ import annotations

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound
from symderive.documents.deciding.decide import evaluate
from symderive.documents.deciding.outcomes import Outcome
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.elaborate.runs import is_dots
from symderive.latex.syntax.tree import Node, replaced, spanning


def read_roughly(env: Environment, question: Question, undecided: Outcome) -> Outcome | None:
    """Its outcome if it is false so: over the real numbers, or with unread parts as unknowns."""
    code, scope = undecided.judgement.code, env.scope.copy()
    if code == "complex":
        scope.star, doubt = "adjoint", "it was tried with real numbers, and may be about others"
    elif code != "unread-formula":
        return None
    elif (signed := _with_signs_as_shown(question.right)) != question.right:
        question, doubt = question._replace(right=signed), "the signs of its dots are a guess"
    else:
        scope.opaque, doubt = True, f"a part of it was not read: {undecided.judgement.reason}"
    alone = read(scope, *question.chains)
    if isinstance(alone, Failure):
        return None
    outcome = evaluate(bound(env, question, scope, alone))
    return outcome._replace(rough=(code, doubt)) if outcome.is_false else None


def _with_signs_as_shown(side: Node) -> Node:
    """In a_1 - a_2 + … + a_n, each term has its own sign, and those left out are added."""
    changes = {}
    for total in (part for part in side.walk() if part.kind == "sum"):
        kinds = [term.kind for term in total.parts]
        if kinds.count("dots") == 1 and "negate" in kinds:
            plain = [term.parts[0] if term.kind == "negate" else term for term in total.parts]
            shown = [spanning("negate", "", term) for term in plain if not is_dots(term)]
            whole = spanning("group", "(", spanning("sum", "", *plain))
            rest = spanning("group", "(", spanning("sum", "", whole, *shown))
            terms = (rest if is_dots(term) else term for term in total.parts)
            changes[total] = spanning("sum", "", *terms)
    return replaced(side, changes)
