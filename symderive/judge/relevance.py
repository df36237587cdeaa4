"""The hypotheses that can bear on a claim."""

from __future__ import annotations

from collections.abc import Iterable

from symderive import terms as t
from symderive.terms import (
    Claim,
    Context,
    Frozen,
    Term,
    subterms,
)

# Stands for every size that is used as a number, so that n = 2m reaches a claim about n.
_SIZES = "#"


def names_of(term: Term) -> frozenset[str]:
    """Symbols and unknown functions, bound or free."""
    known: frozenset[str] | None = term.__dict__.get("_mentions")
    if known is None:
        parts = list(subterms(term))
        names = {p.name for p in parts if isinstance(p, t.Symbol | t.Call)}
        sizes = {_SIZES for p in parts if isinstance(p, t.SizeValue)}
        known = term.__dict__["_mentions"] = frozenset(names | sizes)
    return known


def _mentions(record: Frozen) -> set[str]:
    own = {record.function} if isinstance(record, t.Curvature) else set()
    return own.union(*(names_of(value) for value in record.values if isinstance(value, Term)))


def relevant(claim: Claim, context: Context) -> Context:
    """What shares no name with the claim, even through others, can always be satisfied apart."""
    if not any(context.values):
        return context

    def expanded(names: Iterable[str]) -> set[str]:
        found, count = set(names), -1
        while count < len(found):
            count = len(found)
            for definition in context.definitions:
                if definition.symbol.name in found:
                    found |= names_of(definition.value)
        return found

    records = (
        *context.facts,
        *context.premises,
        *context.denied,
        *context.randoms,
        *context.bounds,
        *context.curvatures,
    )
    pending = {record: expanded(_mentions(record)) for record in records}
    names = expanded(_mentions(claim).union(*map(names_of, context.joint.terms)))
    while near := [r for r, own in pending.items() if own <= {_SIZES} or own & names - {_SIZES}]:
        names = names.union(*map(pending.pop, near))
    return context.changed(
        facts=tuple(dict.fromkeys(one for one in context.facts if one not in pending)),
        definitions=tuple(one for one in context.definitions if one.symbol.name in names),
        premises=tuple(one for one in context.premises if one not in pending),
        bounds=tuple(one for one in context.bounds if one not in pending),
        curvatures=tuple(one for one in context.curvatures if one not in pending),
        denied=tuple(one for one in context.denied if one not in pending),
        randoms=tuple(one for one in context.randoms if one not in pending),
        independent=tuple(pair for pair in context.independent if names.issuperset(pair)),
    )
