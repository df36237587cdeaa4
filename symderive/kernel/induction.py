"""Induction on a size letter, and the value of a recurrence after that many steps."""

from __future__ import annotations

from typing import Any

from symderive import terms as t
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import Head, Poly, certainly_positive
from symderive.kernel.spelling import spelled_out
from symderive.terms import ONE, Equation, Size, Term, Unsupported, size_letters, subterms
from symderive.terms.unify import resize

_MOST_WRITTEN = 6


def unrolled(low: Lowering, term: t.Unrolled) -> Poly:
    """The last steps are taken, and those before them are one unknown."""
    if (plainer := spelled_out(term)) is not None:
        return low.of(plainer)
    atoms, key = low.atoms, ("unrolled", term)
    labels = *map(low.positions.of, sorted(t.free_indices(term))), *atoms.axes(term.shape)
    head = atoms.head(key, Head(*key, names=t.free_names(term)))
    return low.entry_by_entry(atoms.network((head, labels, 1)), term.shape)


def counting_letters(claim: Equation) -> list[str]:
    """Returns the letters that say how far a sum or a recurrence goes, and size no array."""
    parts = [part for side in claim.sides for part in subterms(side)]
    ends = [
        _end(part) for part in parts if isinstance(part, t.SumOver | t.ProductOver | t.Unrolled)
    ]
    letters = {x for end in ends if isinstance(end, Size) for x in end.letters}
    sizes = [size for part in parts for size in part.shape]
    sizes += [index.size for side in claim.sides for index in t.free_indices(side)]
    return sorted(letters.difference(*(size.letters for size in sizes)))


def _end(term: t.SumOver | t.ProductOver | t.Unrolled) -> t.Position:
    if isinstance(term, t.Unrolled):
        return term.count
    return term.index.size if term.last is None else term.last


def base_and_step(claim: Equation, letter: str, at_start: bool) -> tuple[Equation, Equation]:
    """Returns the claim where the letter is 1, and where it is one more than it is.

    The term that a sum gains is taken from its end, or else from its start.
    """
    if letter not in counting_letters(claim):
        raise Unsupported(f"there is no induction on {letter}")
    first = resize(claim, lambda size: size.replace({letter: ONE}))
    return first.mapped(_written_out), claim.mapped(lambda side: _advanced(side, letter, at_start))


def _joined(term: t.SumOver | t.ProductOver, parts: list[Term]) -> Term:
    if isinstance(term, t.SumOver):
        return t.add(t.Zero(term.shape), *parts)
    return t.product(t.number(1), *parts)


def _written_out(term: Term) -> Term:
    if isinstance(term, t.SumOver | t.ProductOver):
        ends = (ONE if term.first is None else term.first, _end(term))
        first, last = (end.constant if isinstance(end, Size) else None for end in ends)
        if first is not None and last is not None and -1 <= last - first < _MOST_WRITTEN:
            places = map(Size.of, range(first, last + 1))
            terms = [_written_out(t.move_indices(term.body, {term.index: at})) for at in places]
            return _joined(term, terms)
    return t.map_children(term, _written_out)


def _advanced(term: Term, letter: str, at_start: bool) -> Term:
    """Each sum keeps its range, as the claim itself has it, and gains a term."""
    if letter not in size_letters(term):
        return term

    def changed(value: Any) -> Any:
        if isinstance(value, Size):
            return value.replace({letter: Size.of(letter).plus(1)})
        if isinstance(value, Term):
            return _advanced(value, letter, at_start)
        return tuple(map(changed, value)) if type(value) is tuple else value

    if not isinstance(term, t.Binder) or isinstance(term, t.Unrolled):
        return type(term)(*map(changed, term.values))
    if not isinstance(term, t.SumOver | t.ProductOver):
        if letter in term.values[0].size.letters:
            raise Unsupported(f"there is no induction on {letter}")
        return type(term)(*map(changed, term.values))
    first, last = ONE if term.first is None else term.first, _end(term)
    if not isinstance(first, Size) or letter in first.letters:
        raise Unsupported("where a sum starts depends on another index")
    kept = term.changed(body=changed(term.body))
    if not isinstance(last, Size) or letter not in last.letters:
        return kept
    if changed(last) != last.plus(1) or not certainly_positive(last.minus(first).plus(2)):
        raise Unsupported(f"a sum does not gain one term with {letter}")
    if at_start:
        later = t.move_indices(kept.body, {term.index: t.Shifted(term.index, 1)})
        return _joined(
            term, [t.move_indices(kept.body, {term.index: first}), kept.changed(body=later)]
        )
    return _joined(term, [kept, t.move_indices(kept.body, {term.index: last.plus(1)})])
