"""A claim about a 784×100 matrix is evaluated at small sizes that are in the same order."""

from __future__ import annotations

from itertools import pairwise

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Counterexample, NoPoint, Outcome
from symderive.terms import Context, Equation, Size, SizeOrder, Term, subterms
from symderive.terms.unify import resize

_LARGEST_SIZE = 12
_LARGEST_NUMBER = 4


def evaluated(
    claim: Equation, context: Context, *, thorough: bool = True, shrink: bool = True
) -> Outcome:
    records = (claim, *context.premises, *context.definitions, *context.facts)
    sides = [side for record in records for side in record.values if isinstance(side, Term)]
    parts = [part for side in sides for part in subterms(side)]
    sizes = {size for part in parts for size in part.shape}
    sizes |= {part.index.size for part in parts if isinstance(part, t.SumOver | t.ProductOver)}
    large = sorted(count for size in sizes if (count := size.constant or 0) > _LARGEST_SIZE)
    if not large:
        return compare(claim, context, thorough=thorough, shrink=shrink)
    letters = {Size.of(count): Size.of(f"?{count}") for count in large}
    orders = [SizeOrder(*pair, strict=True) for pair in pairwise(letters.values())]
    claim = resize(claim, lambda size: letters.get(size, size))
    context = resize(context, lambda size: letters.get(size, size))
    context = context.changed(size_orders=(*context.size_orders, *orders))
    outcome = compare(claim, context, thorough=thorough, shrink=shrink)
    if isinstance(outcome, Counterexample) and any(map(_may_count_entries, parts)):
        return NoPoint(f"a number in the step may stand for the size {large[-1]}, too large to try")
    return outcome


def _may_count_entries(term: Term) -> bool:
    return isinstance(term, t.Number) and (
        max(abs(term.value.numerator), term.value.denominator) > _LARGEST_NUMBER
    )
