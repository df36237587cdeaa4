"""Obeying a directive that declares something."""

from __future__ import annotations

from itertools import pairwise

from symderive.documents.binding.declaring import declare
from symderive.documents.binding.entering import assume, assume_bound, define
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose.annotation import annotate
from symderive.documents.prose.declarations import is_entry_notation
from symderive.documents.trees import function_named, mentions, symbols_in
from symderive.judge.verdicts import Remark
from symderive.latex.syntax.names import name_of
from symderive.terms import Relation


def obey(env: Environment, directive: Sentence, *, models: bool = True) -> list[Remark]:
    """Without `models`, every plain equation is a premise."""
    place, env.place = env.place, env.place._replace(chapter=0, item=0)
    annotation = annotate(directive)
    declare(env, directive, annotation)
    understood = bool(annotation.said or annotation.conventions)
    problems = []
    for _, slot in directive.slots():
        statement = slot.statement
        problems += [side.problem for side in statement.sides if side.problem]
        nodes = tuple(side.node for side in statement.sides if side.node is not None)
        kinds = [relation.kind for relation in statement.relations]
        if len(nodes) == len(kinds) + 1 and kinds and set(kinds) <= {*Relation} - {"="}:
            understood = True
            for kind, sides in zip(kinds, pairwise(nodes), strict=True):
                assume_bound(env, Hypothesis("bound", sides, env.place, detail=kind))
        if len(nodes) != 2 or kinds not in (["="], [":="]):
            continue
        understood = True
        if statement.role == "range" or is_entry_notation(*nodes):
            continue
        # ‖u‖ = 1 and f(x) = c are about one u or x.
        is_formula = not symbols_in(nodes[0]).isdisjoint(mentions(nodes[1]))
        is_function = function_named(nodes[0]) and (kinds == [":="] or is_formula)
        if is_function or (name_of(nodes[0]) and (models or kinds == [":="])):
            define(env, Hypothesis("model" if kinds == ["="] else "definition", nodes, env.place))
        else:
            assume(env, Hypothesis("premise", nodes, env.place))
    env.place = place
    if understood and not problems:
        return []
    cause = (
        problems[0] if problems else "it declares nothing, and is not given, claim, skip or reset"
    )
    return [Remark(directive.start, "bad-directive", f"this directive was not understood: {cause}")]
