"""Sums whose limits are other indices, and class labels, restated with indicators."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.kernel.indicators import is_member
from symderive.terms import Equation, Term, Unsupported, free_indices, subterms
from symderive.terms.labels import is_class, label_of

_TOTAL = (
    *(t.Symbol, t.Entry, t.IndexValue, t.Delta, t.Add, t.Negate, t.Product, t.Transpose),
    *(t.Inner, t.Norm, t.Hadamard, t.Trace, t.SumOver, t.Call, t.Cases),
)
_PASSING = (t.Add, t.Negate, t.SumOver, t.Stack, t.Transpose)


def with_indicators(term: Term, premises: Sequence[Equation]) -> Term:
    labels = list(filter(None, map(label_of, premises)))
    term = _over_whole_ranges(term) if t.holds(term, t.SumOver) else term
    return _by_class(term, labels) if labels else term


def _over_whole_ranges(term: Term) -> Term:
    """A sum up to i, or from i + 1, is the whole sum with an indicator on each term."""
    term = t.map_children(term, _over_whole_ranges)
    if not isinstance(term, t.SumOver):
        return term
    for field, end, side in (("first", term.first, 1), ("last", term.last, -1)):
        if not isinstance(end, t.Index | t.Shifted):
            continue
        other, by = (end, 0) if isinstance(end, t.Index) else end
        if other.size != term.index.size or by not in (0, side) or other == term.index:
            return term
        _require_total(term.body, {term.index, other})
        later, earlier = (term.index, other)[::side]
        gap = t.subtract(t.IndexValue(later), t.IndexValue(earlier))
        weight = t.Cases(gap, ">" if by else ">=", t.Ones(t.SCALAR), t.Zero(t.SCALAR))
        term = term.changed(body=t.Product(weight, term.body), **{field: None})
    return term


def _require_total(body: Term, pair: set[t.Index]) -> None:
    """A term that is brought in only to be multiplied by 0 must be defined, as 1/(i - j) is not."""
    for part in (part for part in subterms(body) if pair <= free_indices(part)):
        match part:
            case t.Quotient(_, bottom):
                is_total = not pair <= free_indices(bottom)
            case t.Power(base, exponent):
                is_apart = base.shape.is_scalar and not pair <= free_indices(base)
                is_total = is_apart or t.rational(exponent) in (2, 3, 4)
            case t.Apply(function):
                is_total = function not in ("log", "sqrt", "tan")
            case _:
                is_total = isinstance(part, _TOTAL)
        if not is_total:
            raise Unsupported("the terms beyond the limit of a sum may not be defined")


def _by_class(term: Term, labels: Sequence[tuple[t.Symbol, t.Size]]) -> Term:
    """What holds a label y in 1, …, K is the sum over c of 1[c = y] times its value at y = c."""
    if all(family.name not in t.free_names(term) for family, _ in labels):
        return term
    for part in () if isinstance(term, _PASSING) else _free_members(term):
        for size in (size for family, size in labels if is_member(part, family)):
            taken = {index.name for one in subterms(term) for index in free_indices(one)}
            name = next(name for k in range(len(taken) + 1) if (name := "∈" + "'" * k) not in taken)
            index = t.Index(name, size)
            value = _by_class(t.rename(term, part, t.IndexValue(index)), labels)
            return t.SumOver(index, t.Product(is_class(index, part), value))
    return t.map_children(term, lambda child: _by_class(child, labels))


def _free_members(term: Term) -> list[t.Symbol]:
    parts = subterms(term)
    if any(isinstance(part, t.VariableBinder | t.Expectation | t.Covariance) for part in parts):
        return []
    bound = {part.values[0] for part in parts if isinstance(part, t.Binder)}
    return [x for x in parts if isinstance(x, t.Symbol) and bound.isdisjoint(free_indices(x))]
