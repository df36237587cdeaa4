"""The independences that a factorisation of a density states."""

from __future__ import annotations

from symderive import terms as t
from symderive.judge.probability.model import Law
from symderive.terms.probability import PLAIN_LAW, Separation


def implied_separations(law: Law) -> list[Separation]:
    """p(x, y | z) = p(x | z) p(y | x) says that y is independent of z given x, and no more.

    Returns none unless the formula is a product of conditionals that can be put in such an order.
    """
    whole = law.density
    pending = [one for one in t.factors_of(law.formula) if isinstance(one, t.Density)]
    is_general = all(isinstance(x, t.Symbol) and not x.positions for x in whole.points)
    if len(pending) < len(t.factors_of(law.formula)) or not (is_general and law.normalised):
        return []
    name = "q" if whole.law[0] in "qQ" else PLAIN_LAW
    known, found = set(whole.given), []
    while pending:
        ready = (x for x in pending if known.issuperset(x.given) and known.isdisjoint(x.targets))
        if (factor := next(ready, None)) is None or factor.law != whole.law:
            return []
        groups = factor.targets, known.difference(factor.given), factor.given
        found.append(Separation(name, *(frozenset(x.variable for x in group) for group in groups)))
        known.update(factor.targets)
        pending.remove(factor)
    return [one for one in found if one.right] if known == {*whole.assignments} else []
