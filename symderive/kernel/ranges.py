"""Sums whose ranges differ by an end term or two, brought to one range."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.terms import ONE, Size, Term, free_indices, map_children, subterms

_MOST_ADDED = 3
_TOTAL = (
    t.SumOver,
    t.Cases,
    t.Symbol,
    t.Entry,
    t.Add,
    t.Negate,
    t.Product,
    t.Transpose,
    t.Norm,
    t.Inner,
    t.IndexValue,
)


def _limits(term: t.SumOver) -> tuple[Size, Size] | None:
    first, last = term.first or ONE, term.last or term.index.size
    return (first, last) if isinstance(first, Size) and isinstance(last, Size) else None


def ranges_differ(terms: Sequence[Term]) -> bool:
    if not any(t.holds(term, t.SumOver) for term in terms):
        return False
    parts = [part for term in terms for part in subterms(term)]
    sums = (part for part in parts if isinstance(part, t.SumOver))
    limits = set(filter(None, map(_limits, sums)))
    limits |= {(ONE, size) for part in parts for size in part.shape if size.letter}
    return len({last.letters for _, last in limits}) < len(limits)


def on_common_ranges(term: Term) -> Term:
    """A sum from 0 or 2, or to n - 1 or n + 1, is the sum from 1 to n, give or take a term."""
    term = map_children(term, on_common_ranges)
    if not isinstance(term, t.SumOver) or not (limits := _limits(term)):
        return term
    first, last = limits
    base = Size(tuple(monomial for monomial in last.monomials if monomial[0]))
    start, beyond = first.constant, last.minus(base).constant or 0
    if start is None or not base.letter or not 0 <= start <= 2 or beyond > _MOST_ADDED:
        return term
    # Without two terms, the range could run backwards.
    left_out = [ONE] * (start == 2) + [base] * -beyond
    added = [Size.of(0)] * (start == 0) + [base.plus(k + 1) for k in range(beyond)]
    if len(left_out) > 1 or not _is_free_to_move(term, base, bool(left_out)):
        return term
    index = t.fresh_index(t.Index(term.index.name, base), term)

    def at(position: t.Position) -> Term:
        return t.move_indices(term.body, {term.index: position})

    return t.add(t.SumOver(index, at(index)), *map(at, added), *map(t.Negate, map(at, left_out)))


def _is_free_to_move(term: t.SumOver, base: Size, widened: bool) -> bool:
    """A term that is brought in only to be taken away again must be defined."""
    for part in subterms(term.body):
        if term.index not in free_indices(part):
            continue
        if isinstance(part, t.Entry | t.Basis | t.Delta) and term.index.size != base:
            return False
        match part:
            case t.Quotient(_, bottom):
                total = term.index not in free_indices(bottom)
            case t.Power(_, exponent):
                total = t.rational(exponent) in (2, 3, 4)
            case _:
                total = isinstance(part, _TOTAL)
        if widened and not total:
            return False
    return True
