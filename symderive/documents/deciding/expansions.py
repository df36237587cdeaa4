"""Power series that end in dots or in an order term: each written coefficient must be right."""

from __future__ import annotations

from typing import NamedTuple

from symderive import terms as t
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.deciding.outcomes import ACCEPTED, Outcome
from symderive.documents.deciding.restated import concluded, only_setting
from symderive.documents.trees import remainder_of
from symderive.judge.decide import is_proved, judge
from symderive.latex.print.printer import latex
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Equation, Term

_HIGHEST_ORDER = 9
_COUNTS = frozenset("nNmMkKdDT")


class _Small(NamedTuple):
    """The h or the x - a whose powers are taken, with its variable and where it is 0."""

    base: Term
    variable: t.Symbol
    point: Term

    def degree(self, term: Term) -> int | None:
        if self.variable.name not in t.free_names(term):
            return 0
        match term:
            case self.base:
                return 1
            case t.Negate(inner):
                return self.degree(inner)
            case t.Quotient(top, bottom) if self.degree(bottom) == 0:
                return self.degree(top)
            case t.Product(left, right):
                one, other = self.degree(left), self.degree(right)
                return None if one is None or other is None else one + other
            case t.Power(base, t.Number(count)) if count.denominator == 1:
                return (own := self.degree(base)) and own * int(count)
        return None

    def limit(self, term: Term, order: int) -> Term:
        scaled = t.Quotient(term, t.Power(self.base, t.number(order))) if order else term
        return t.Limit(self.variable, scaled, self.point, 1)

    def coefficients(self, function: Term, series: Term, order: int) -> Equation | None:
        """The true and the written coefficient of one power, if those before it are right."""
        degrees = [(self.degree(part), part) for part in _summands(series)]
        if any(degree is None for degree, _ in degrees):
            return None
        lower = [t.Negate(part) for degree, part in degrees if (degree or 0) < order]
        own = [part for degree, part in degrees if degree == order] or [t.number(0)]
        return Equation(self.limit(t.add(function, *lower), order), self.limit(t.add(*own), order))


def _summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, t.Add) else (term,)


def _smalls(term: Term) -> list[_Small]:
    found = []
    for part in t.subterms(term):
        match part:
            case t.Add((t.Symbol() as x, t.Negate(point))) if x.name not in t.free_names(point):
                found.append(_Small(part, x, point))
            case t.Symbol(_, t.SCALAR, ()):
                found.append(_Small(part, part, t.number(0)))
    return found


def of_expansion(env: Environment, question: Question) -> Outcome | None:
    """Returns None unless just one side is such a series."""
    function, series = question.left, question.right
    is_reversed = remainder_of(function) is not None
    function, series = (series, function) if is_reversed else (function, series)
    if (rest := remainder_of(series)) is None or remainder_of(function):
        return None
    # The inside of an order term is read as one more term, to learn its variable and degree.
    is_order = rest.kind != "dots"
    parts = [*series.parts[:-1], *rest.parts[1:]]
    setting = only_setting(env, question._replace(left=function, right=_sum(parts)))
    if setting is None or len(terms := _summands(setting.claim.right)) != len(parts):
        return None
    for small in _smalls(terms[-1]):
        degrees = [small.degree(term) for term in terms]
        known = [degree for degree in degrees if degree is not None]
        if degrees == sorted(known) and known[0] < known[-1] <= _HIGHEST_ORDER:
            break
    else:
        return None
    if is_order and small.variable.name in _COUNTS:
        return None  # its order is meant as it grows
    is_bounded = is_order and rest.parts[0].text != "o"
    last, left = known[-1] - is_bounded, setting.claim.left
    written = t.add(*terms[: len(terms) - is_order])
    setting = setting._replace(claim=Equation(left, written))

    def error(right: Term, order: int = last) -> Term:
        return small.limit(t.subtract(left, right), order)

    judgement, order = judge(Equation(error(written), t.number(0)), setting.lean, teach=False), last
    for order in range(last + 1) if judgement.verdict not in ACCEPTED else ():
        claim = small.coefficients(left, written, order)
        if claim and (one := judge(claim, setting.lean, teach=False)).verdict not in ACCEPTED:
            judgement = one
            break
    if is_bounded and judgement.verdict in ACCEPTED:
        # It is enough that the next coefficient exists.
        following = error(written, last + 1)
        if not is_proved(Equation(following, following), setting.lean):
            return None
    base = latex(small.base)
    meaning = f"the terms that are left out are of higher order in {base}"
    fault = f"the coefficients of {latex(t.Power(small.base, t.number(order)))} differ"

    def restated(right: Term) -> list[Equation | None]:
        at_fault = None if is_reversed else small.coefficients(left, right, order)
        return [at_fault, Equation(error(right), t.number(0))]

    return concluded(setting, judgement, meaning, fault, restated)


def _sum(parts: list[Node]) -> Node:
    return spanning("sum", "", *parts) if parts[1:] else parts[0]
