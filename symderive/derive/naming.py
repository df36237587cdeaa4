"""Letters for the sizes that the author never named, and for indices that would clash."""

from __future__ import annotations

import re
from collections.abc import Iterable
from string import ascii_letters

from symderive import terms as t
from symderive.derive.lines import Prose, Worked
from symderive.terms import Size, Term
from symderive.terms.unify import is_unknown, resize


def letters_for(sizes: Iterable[str], terms: Iterable[Term]) -> dict[str, Size]:
    """A letter for each unnamed size, that is in none of the terms' names and sizes."""
    parts = [part for term in terms for part in t.subterms(term)]
    names = [part.name for part in parts if isinstance(part, t.Symbol | t.Call)]
    names += [index.name for part in parts for index in t.free_indices(part)]
    used = {*re.findall(r"\\[A-Za-z]+|.", " ".join([*names, *t.size_letters(*parts)])), *"deijEIT"}
    free = dict.fromkeys(letter for letter in "nmpqr" + ascii_letters if letter not in used)
    return dict(zip(sorted(filter(is_unknown, sizes)), map(Size.of, free), strict=False))


def with_named_sizes(worked: Worked) -> tuple[Worked, dict[str, Size]]:
    """A size that shows in a formula, as in 1/n, gets a letter and a sentence that explains it."""
    sides = [side for line in worked.lines for side in line.claim.values]
    parts = [part for side in sides for part in t.subterms(side)]
    blocks = [
        child for part in parts if isinstance(part, t.Kronecker) for child in t.children(part)
    ]
    shown = [part for part in parts if isinstance(part, t.SizeValue)]
    letters = letters_for(t.size_letters(*shown, *filter(_is_constant, blocks)), sides)
    if not letters:
        return worked, letters
    first, *rest = worked.lines
    symbols = t.free_symbols(*sides)
    lead = [word for size in letters for word in _explained(Size.of(size), symbols)]
    lines = (first.changed(lead=(*lead, *first.lead)), *rest)
    return resize(worked.changed(lines=lines), lambda size: size.replace(letters)), letters


def with_distinct_indices(term: Term, outer: frozenset[str] = frozenset()) -> Term:
    """A sum inside a sum over the same letter gets another."""
    if isinstance(term, t.SumOver | t.ProductOver):
        taken = outer | t.free_names(term) | {index.name for index in t.free_indices(term)}
        if term.index.name in outer:
            name = next(name for name in "jklrst" + ascii_letters if name not in taken)
            fresh = term.index._replace(name=name)
            term = term.changed(index=fresh, body=t.move_indices(term.body, {term.index: fresh}))
        outer |= {term.index.name}
    return t.map_children(term, lambda child: with_distinct_indices(child, outer))


def _is_constant(term: Term) -> bool:
    return isinstance(term, t.Identity | t.Ones)


def _explained(size: Size, symbols: list[t.Symbol]) -> Prose:
    for symbol in sorted(symbols, key=lambda symbol: not symbol.shape.is_vector):
        if size in symbol.shape:
            axis = "rows" if symbol.shape.rows == size else "columns"
            what = "entries" if symbol.shape.is_vector else axis
            return "Let ", t.SizeValue(size), f" be the number of {what} of ", symbol, ". "
    return "Let ", t.SizeValue(size), " be the number of terms in the sum. "
