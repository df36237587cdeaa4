"""What a proof rests on, in the terms that the author wrote."""

from __future__ import annotations

from symderive import terms as t
from symderive.kernel.domains import as_written
from symderive.kernel.induced import Induced
from symderive.kernel.proof import Proved
from symderive.terms import (
    Claim,
    Curvature,
    Fact,
    Property,
    Term,
    Unsupported,
    free_names,
    subterms,
)

_RANKS = (
    Property.INVERTIBLE,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
)


def assumptions_of(claim: Claim, proof: Proved | Induced) -> tuple[Fact | Claim | Curvature, ...]:
    theory = proof.theory
    parts = [part for side in claim.sides for part in subterms(side)]
    written: dict[Term, Term] = {}
    if proof.presupposed and (theory.context.definitions or theory.substituted):
        for part in (one for one in parts if free_names(one)):
            try:
                written.setdefault(theory.prepared(part), part)
            except Unsupported:
                continue
    presupposed = [
        f.changed(term=as_written(written.get(f.term, f.term))) for f in proof.presupposed
    ]
    ranks = [fact for fact in theory.context.facts if fact.property in _RANKS]
    inverts = any(theory.atoms.heads[head].kind == "inverse" for head, _ in theory.atoms.made)
    found = (*_strongest(presupposed), *(ranks if inverts else ()), *proof.used)
    return tuple(dict.fromkeys(found))


def _strongest(facts: list[Fact]) -> list[Fact]:
    """Positive says both nonzero and nonnegative, and constants need no mention."""
    weaker = (Property.NONZERO, Property.NONNEGATIVE)
    both = {f.term for f in facts if all(Fact(f.term, one) in facts for one in weaker)}
    positive = both | {fact.term for fact in facts if fact.property is Property.POSITIVE}
    return [
        Fact(fact.term, Property.POSITIVE)
        if fact.term in positive and fact.property in weaker
        else fact
        for fact in facts
        if any(isinstance(part, t.Symbol | t.Call | t.SizeValue) for part in subterms(fact.term))
    ]
