"""A link with its role, and what it is to be judged against."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.rules import (
    chains,
    chance,
    consequences,
    equations,
    inequalities,
    names,
    signs,
)
from symderive.documents.roles.steps import EQUALITIES, INEQUALITIES, JUDGED, Role, Source, Step
from symderive.documents.trees import is_closed
from symderive.latex.syntax.names import name_of


def classify(features: Features) -> Step:
    link = features.link
    if link.relation.kind in INEQUALITIES:
        rules: tuple[Rule, ...] = (*signs.INEQUALITY, *inequalities.RULES)
    elif link.relation.kind not in EQUALITIES:
        own = {"propto": chance.PROPORTION, "sim": chance.LAW}.get(link.relation.kind, ())
        rules = (*signs.OTHER_RELATION, *own, *signs.UNJUDGED)
    elif link.line is not None:
        rules = (*signs.EQUALITY, *chains.RULES)
    else:
        by_left_side = names.RULES if features.subject else equations.RULES
        rules = (
            *signs.EQUALITY,
            *chance.EQUALITY,
            *consequences.RULES,
            *chance.EXPRESSIONS,
            *by_left_side,
        )
    name, _, role = next(rule for rule in rules if rule.when(features))
    if role in JUDGED and (name == "unrolled" or name in chance.SELF_CONTAINED):
        return Step(link, role, name, (Source(link.left),))  # it owes nothing to the line before
    return Step(link, role, name, _sources(features, role) if role in JUDGED else ())


def _sources(f: Features, role: Role) -> tuple[Source, ...]:
    """An identity owes nothing to the equation before, but may go on from an earlier chain."""
    if f.link.relation.kind not in EQUALITIES:
        return (Source(f.link.left),)  # what it follows from is among the hypotheses
    resumed = [Source(f.resumed.last)] if f.resumed and f.resumed.last.node != f.right else []
    if f.exchange and role is Role.IDENTITY and f.link.line is None:
        return (Source(f.link.left, aliases=(f.exchange,)),)
    if role is Role.CONSEQUENCE and f.cues.exhibits and name_of(f.left) and is_closed(f.right):
        return tuple(source._replace(is_tried=not source.zeroed) for source in f.sources)
    if role in (Role.CONSEQUENCE, Role.RESULT):
        return (*f.sources, *resumed)
    derived = f.sources if role is Role.UNCLEAR or not f.is_balanced else []
    if derived and not (f.old or f.is_computed or resumed):
        return tuple(derived)
    return (*resumed, Source(f.link.left), *derived)
