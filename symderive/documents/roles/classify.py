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
    if role in (Role.CONSEQUENCE, Role.RESULT):
        return (*f.sources, *resumed)
    derived = f.sources if role is Role.UNCLEAR or not f.is_balanced else []
    if derived and not (f.old or f.is_computed or resumed):
        return tuple(derived)
    return (*resumed, Source(f.link.left), *derived)
