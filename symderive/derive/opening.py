"""Which names hide an unknown, and how the author's functions and names are opened."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symderive import terms as t
from symderive.derive.activations import is_by_lines
from symderive.derive.algebra import Algebra
from symderive.derive.dependence import mentions
from symderive.terms import Context, Definition, Symbol, Term
from symderive.terms.unify import rebuilt


def hiding(context: Context, *unknowns: Symbol) -> list[Definition]:
    """The definitions through which the unknowns enter, each before those that it uses."""
    found = [
        definition
        for definition in context.definitions
        if not mentions(definition.symbol, *unknowns)
        and mentions(t.unfold(definition.value, context.definitions), *unknowns)
    ]
    return sorted(found, key=lambda one: -len(reached(one.value, context.definitions)))


def reached(term: Term, definitions: Sequence[Definition]) -> set[str]:
    """The names in the term, and in the definitions that it uses."""
    names = set(t.free_names(term))
    for definition in definitions:
        if definition.symbol.name in t.free_names(term):
            names |= reached(definition.value, [d for d in definitions if d is not definition])
    return names


def without_names(term: Term, context: Context, but: Collection[str] = ()) -> Term:
    """The term in symbols that have no definition, apart from those that are named in `but`."""
    names = [one for one in context.definitions if one.symbol.name not in but]
    if t.free_names(term).isdisjoint(one.symbol.name for one in names):
        return term
    return Algebra(context.facts).tidy(opened(term, names, context))


def opened(term: Term, definitions: Sequence[Definition], context: Context) -> Term:
    """The term without these names, and with the author's functions written out.

    A name in a function's body is opened too if the function is given another value for it.
    """
    parts = [p for whole in (term, *(d.value for d in definitions)) for p in t.subterms(whole)]
    calls = [part for part in parts if isinstance(part, t.Call) and part.body is not None]
    kept = {(call.name, call.shape): call for call in calls if is_by_lines(call)}

    def shielded(part: Term) -> Term:
        is_kept = isinstance(part, t.Call) and is_by_lines(part)
        return part.changed(parameters=(), body=None, returns=part.shape) if is_kept else part

    def restored(part: Term) -> Term:
        if isinstance(part, t.Call) and (call := kept.get((part.name, part.shape))):
            return call.changed(arguments=part.arguments)
        return part

    def called(part: Term) -> Term:
        if not isinstance(part, t.Call) or part.body is None or part.parameters == part.arguments:
            return part
        pairs = zip(part.parameters, part.arguments, strict=True)
        names = hiding(context, *(own for own, given in pairs if own != given))
        return part.changed(body=t.unfold(part.body, names))

    term = rebuilt(rebuilt(term, shielded), called)
    names = [rebuilt(rebuilt(one, shielded), called) for one in definitions]
    return rebuilt(t.unfold(term, names), restored)
