"""Hypotheses that make things vanish, and so would prove a slip as readily as the right step."""

from __future__ import annotations

from symderive import terms as t
from symderive.evaluate.compare import always_zero
from symderive.evaluate.miniatures import Miniature
from symderive.evaluate.outcomes import BOTH_SIDES, Agreement
from symderive.judge.witnesses import evaluated
from symderive.terms import (
    Claim,
    Context,
    Equation,
    Term,
    free_names,
    subterms,
)


def forced_to_vanish(
    claim: Claim, stated: Context, context: Context, tried: Claim, witness: Agreement
) -> str | None:
    """Returns the symbol, or BOTH_SIDES, that is 0 wherever `context` holds, if there is one.

    What the step says to be 0 does not count, nor do the numerical values among the `stated`
    premises. The witness is a point of `tried`: the claim, unless that cannot be evaluated.
    """
    if not witness.zeros:
        return None
    unfolded = t.unfolding(context.definitions)
    sides = [unfolded(side) for side in claim.sides]
    premises = [Equation(*map(unfolded, premise.values)) for premise in context.premises]
    numbers = _given_numbers([Equation(*map(unfolded, one.values)) for one in stated.premises])
    names = _names(*sides) - numbers
    if not names:
        return None
    names |= _names(*(side for premise in premises for side in premise.values)) - numbers
    suspects = witness.zeros & (names | {BOTH_SIDES} if premises and tried is claim else names)
    if suspects and BOTH_SIDES in witness.zeros:
        suspects &= _beyond_the_step(sides, context, suspects)
    if not suspects:
        return None
    small = Miniature(tried, context)
    forced = always_zero(small.claim, small.context, suspects)
    return min(forced - {BOTH_SIDES} or forced, default=None)


def _names(*terms: Term) -> frozenset[str]:
    return frozenset().union(*map(free_names, terms))


def _given_numbers(premises: list[Equation]) -> frozenset[str]:
    """Returns the symbols to which the premises give a numerical value, as x = 0 does."""
    values = [
        (symbol.name, free_names(value))
        for premise in premises
        for symbol, value in (premise.values, reversed(premise.values))
        if isinstance(symbol, t.Symbol)
    ]
    numbers: set[str] = set()
    while more := {name for name, needs in values if needs <= numbers} - numbers:
        numbers |= more
    return frozenset(numbers)


def _beyond_the_step(
    sides: list[Term], context: Context, suspects: frozenset[str]
) -> frozenset[str]:
    """A step with 0 for a side says that the other vanishes, but not that each of its terms do."""
    for zero, other in (sides[::-1], sides):
        if _is_plainly_zero(zero, context):
            return _names(*(part for part in subterms(other) if isinstance(part, t.Add)))
    return suspects


def _is_plainly_zero(side: Term, context: Context) -> bool:
    if not free_names(side):
        return True
    claim, plain = Equation(side, t.Zero(side.shape)), context.changed(premises=())
    return isinstance(evaluated(claim, plain, thorough=False, shrink=False), Agreement)
