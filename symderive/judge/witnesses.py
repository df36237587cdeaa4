"""A claim about a 784×100 matrix is evaluated at small sizes that are in the same order."""

from __future__ import annotations

from itertools import pairwise

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Counterexample, NoPoint, Outcome
from symderive.terms import Code, Context, Equation, Size, SizeOrder, Term, subterms
from symderive.terms.unify import resize

_LARGEST_SIZE = 12
_LARGEST_NUMBER = 4


def evaluated(
    claim: Equation, context: Context, *, thorough: bool = True, shrink: bool = True
) -> Outcome:
    small_claim, small_context = miniature(claim, context)
    outcome = compare(small_claim, small_context, thorough=thorough, shrink=shrink)
    if small_context is not context and isinstance(outcome, Counterexample):
        parts = _parts(claim, context)
        if any(map(_may_count_entries, parts)):
            size = _large_sizes(parts)[-1]
            reason = f"a number in the step may stand for the size {size}, too large to try"
            return NoPoint(reason, Code.LARGE_SIZE)
    return outcome


def miniature(claim: Equation, context: Context) -> tuple[Equation, Context]:
    large = _large_sizes(_parts(claim, context))
    if not large:
        return claim, context
    letters = {Size.of(count): Size.of(f"?{count}") for count in large}
    orders = [SizeOrder(*pair, strict=True) for pair in pairwise(letters.values())]
    claim = resize(claim, lambda size: letters.get(size, size))
    context = resize(context, lambda size: letters.get(size, size))
    return claim, context.changed(size_orders=(*context.size_orders, *orders))


def _parts(claim: Equation, context: Context) -> list[Term]:
    records = (claim, *context.premises, *context.definitions, *context.facts)
    sides = [side for record in records for side in record.values if isinstance(side, Term)]
    return [part for side in sides for part in subterms(side)]


def _large_sizes(parts: list[Term]) -> list[int]:
    sizes = {size for part in parts for size in part.shape}
    sizes |= {part.index.size for part in parts if isinstance(part, t.SumOver | t.ProductOver)}
    return sorted(count for size in sizes if (count := size.constant or 0) > _LARGEST_SIZE)


def _may_count_entries(term: Term) -> bool:
    return isinstance(term, t.Number) and (
        max(abs(term.value.numerator), term.value.denominator) > _LARGEST_NUMBER
    )
