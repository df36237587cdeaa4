"""The signs that an objective's parameters usually have, which a text may leave unsaid."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from symderive import terms as t
from symderive.judge.verdicts import Judgement, Verdict
from symderive.terms import Context, Fact, Property, Symbol, Term


def _usual(symbol: Symbol, parts: set[Term]) -> Iterator[Fact]:
    is_weights = t.Diag(symbol) in parts or any(
        isinstance(part, t.Entry) and part.operand == symbol for part in parts
    )
    if symbol.shape.is_scalar or (symbol.shape.is_vector and is_weights):
        yield Fact(symbol, Property.POSITIVE)
    elif symbol.shape.is_square:
        yield Fact(symbol, Property.POSITIVE_DEFINITE)


def usual_signs(terms: Sequence[Term], context: Context) -> list[Fact]:
    parts = {part for term in terms for part in t.subterms(term)}
    found = (fact for symbol in t.free_symbols(*terms) for fact in _usual(symbol, parts))
    return [fact for fact in found if fact not in (*context.facts, *context.denied)]


def excused(
    false: Judgement, needs: list[Fact], judged_with: Callable[[list[Fact]], Judgement | None]
) -> Judgement:
    """Returns the verdict `conditional`, with the fewest of the facts that make the step right."""

    def verdict_with(facts: list[Fact]) -> Verdict | None:
        found = judged_with(facts)
        return found.verdict if found else None

    if not needs or (verdict := verdict_with(needs)) not in (Verdict.PROVED, Verdict.TESTED):
        return false
    for fact in needs[:]:
        others = [one for one in needs if one != fact]
        weaker = [*others, Fact(fact.term, Property.POSITIVE_SEMIDEFINITE)]
        options = [others, weaker] if fact.property is Property.POSITIVE_DEFINITE else [others]
        needs = next((facts for facts in options if verdict_with(facts) is verdict), needs)
    reason = "true only under a condition that the text does not state"
    return false.changed(verdict=Verdict.CONDITIONAL, reason=reason, needs=tuple(needs))
