"""Visiting and rebuilding terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import is_
from typing import Any

from symderive.terms.algebra import Symbol
from symderive.terms.analysis import Call, VariableBinder
from symderive.terms.base import Frozen, Term
from symderive.terms.indexed import Binder
from symderive.terms.sizes import Index, Shape, Shifted, Size


def children(term: Term) -> tuple[Term, ...]:
    """Every term among the fields, bound variables included."""
    known: tuple[Term, ...] | None = term.__dict__.get("_children")
    if known is None:
        known = term.__dict__["_children"] = _terms_in(term.values)
    return known


def _terms_in(values: tuple[Any, ...]) -> tuple[Term, ...]:
    found: tuple[Term, ...] = ()
    for value in values:
        if isinstance(value, Term):
            found += (value,)
        elif value and type(value) is tuple:
            found += _terms_in(value)
    return found


def subterms(term: Term) -> tuple[Term, ...]:
    """The term and its parts in reading order; a repeated part comes once."""
    known: tuple[Term, ...] | None = term.__dict__.get("_parts")
    if known is None:
        pending = [term]
        seen: dict[Term, Term] = {}
        while pending:
            part, count = pending.pop(), len(seen)
            seen.setdefault(part, part)
            if len(seen) > count:
                pending += children(part)[::-1]
        known = term.__dict__["_parts"] = tuple(seen)
    return known


def holds(term: Term, *kinds: type[Term]) -> bool:
    """Whether any part is of one of these exact types."""
    known: frozenset[type[Term]] | None = term.__dict__.get("_kinds")
    if known is None:
        known = term.__dict__["_kinds"] = frozenset(map(type, subterms(term)))
    return not known.isdisjoint(kinds)


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term itself, span and all, if no child changes."""
    old = children(term)
    new = list(map(change, old))
    if all(map(is_, old, new)):
        return term
    if len(old) == len(term.values) and all(map(is_, old, term.values)):
        return type(term)(*new)
    return type(term)(*_refill(term.values, iter(new)))


def _refill(value: Any, terms: Iterator[Term]) -> Any:
    if isinstance(value, Term):
        return next(terms)
    return tuple([_refill(part, terms) for part in value]) if type(value) is tuple else value


def bound_symbols(term: Term) -> tuple[Symbol, ...]:
    """The symbols that this node binds in its `body`."""
    if isinstance(term, VariableBinder):
        return (term.bound,)
    return term.parameters if isinstance(term, Call) else ()


def free_names(term: Term) -> frozenset[str]:
    known: frozenset[str] | None = term.__dict__.get("_names")
    if known is None:
        known = term.__dict__["_names"] = _free_names(term)
    return known


def _free_names(term: Term) -> frozenset[str]:
    outside: Sequence[Term]
    match term:
        case Symbol(name):
            return frozenset([name])
        case VariableBinder():
            scoped, outside = term.operands(inside=True), term.operands(inside=False)
        case Call(_, outside, _, Term() as body):
            scoped = [body]
        case _:
            return frozenset().union(*map(free_names, children(term)))
    # Binding one member leaves the rest of its family free.
    bound = {symbol.name for symbol in bound_symbols(term) if not symbol.positions}
    inside = frozenset().union(*map(free_names, scoped)) - bound
    return inside.union(*map(free_names, outside))


def free_symbols(*terms: Term) -> list[Symbol]:
    """One symbol for each free name, in reading order."""
    found: dict[str, Symbol] = {}
    for term in terms:
        for part in subterms(term):
            if isinstance(part, Symbol) and part.name in free_names(term):
                found.setdefault(part.name, part)
    return list(found.values())


def free_indices(term: Term) -> frozenset[Index]:
    known: frozenset[Index] | None = term.__dict__.get("_indices")
    if known is None:
        bound = {term.values[0]} if isinstance(term, Binder) else set()
        found = {*_indices_in(term.values)}.union(*map(free_indices, children(term)))
        known = term.__dict__["_indices"] = frozenset(found - bound)
    return known


def _indices_in(values: tuple[Any, ...]) -> Iterator[Index]:
    for value in values:
        if isinstance(value, Index):
            yield value
        elif isinstance(value, Shifted) or type(value) is tuple:
            yield from _indices_in(value)


def size_letters(*records: Frozen) -> frozenset[str]:
    """The size letters in terms, equations or a whole context."""
    letters: set[str] = set()
    pending: list[Any] = list(records)
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, Size):
            letters |= value.letters
        elif isinstance(value, Frozen) and id(value) not in seen:
            seen.add(id(value))
            pending.extend(value.values)
        elif isinstance(value, Shape | Index | Shifted) or type(value) is tuple:
            pending.extend(value)
    return frozenset(letters)
