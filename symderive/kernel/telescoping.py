"""A sum of shifted terms is the sum of the unshifted ones, but for its two ends."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symderive import terms as t
from symderive.terms import ONE, Equation, Index, Shifted, Size, Term, free_indices, subterms

# Wherever their symbols have values, so do these.
_TOTAL = (t.Symbol, t.Add, t.Negate, t.Product, t.Transpose, t.Norm, t.Inner, t.Call, t.Trace)


def shifts_of(term: Term, index: Index) -> set[int]:
    """How far from the index lie the positions that follow it."""
    places: list[object] = []
    for part in subterms(term):
        if index in free_indices(part):
            places += part.positions if isinstance(part, t.Symbol) else part.values
    shifted = {place.by for place in places if isinstance(place, Shifted) and place[0] == index}
    return shifted | {0 for place in places if isinstance(place, Index) and place == index}


def telescoping(sums: Iterable[t.SumOver]) -> Iterator[Equation]:
    """One equation for each term of a sum in which the index is shifted by 1 throughout."""
    for total in sums:
        index, first, last = total.index, total.first or ONE, total.last or total.index.size
        if not (isinstance(first, Size) and isinstance(last, Size)) or not _runs_up(first, last):
            continue
        parts = list(_parts(total.body, index))
        for part in parts:
            shifts = shifts_of(part, index)
            by = 1 if min(shifts, default=0) > 0 else -1 if max(shifts, default=0) < 0 else 0
            moved = t.move_indices(part, {index: Shifted(index, -by)}) if by else None
            if moved is None or not (moved in parts or _is_total(part, index)):
                continue
            gained, lost = (last.plus(1), first) if by > 0 else (first.minus(1), last)
            ends = (t.move_indices(moved, {index: end}) for end in (gained, lost))
            whole = t.add(total.changed(body=moved), t.subtract(*ends))
            yield Equation(total.changed(body=part), whole)


def _runs_up(first: Size, last: Size) -> bool:
    """The range may be empty, but not backwards. Size letters are at least 1."""
    count = last.minus(first).plus(1)
    grows = all(times > 0 for letters, times in count.monomials if letters)
    return grows and sum(times for _, times in count.monomials) >= 0


def _parts(body: Term, index: Index) -> Iterator[Term]:
    """What the body is a combination of, with weights that are free of the index."""
    varying = [part for part in t.children(body) if index in free_indices(part)]
    is_scaled = isinstance(body, t.Product) and len(varying) == 1
    is_scaled |= isinstance(body, t.Quotient) and varying == [body.numerator]
    if isinstance(body, t.Add | t.Negate) or is_scaled:
        for part in varying:
            yield from _parts(part, index)
    else:
        yield body


def _is_total(term: Term, index: Index) -> bool:
    return all(
        isinstance(part, _TOTAL) or isinstance(part, t.Power) and t.rational(part.exponent) == 2
        for part in subterms(term)
        if index in free_indices(part)
    )
