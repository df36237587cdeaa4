"""A claim about a 784×100 matrix is evaluated at small sizes that are in the same order."""

from __future__ import annotations

from symderive import terms as t
from symderive.evaluate.sizing import STAND_IN
from symderive.evaluate.survey import Survey
from symderive.terms import (
    Claim,
    Context,
    Size,
    Term,
    subterms,
)
from symderive.terms.unify import resize

_LARGEST_SIZE = 12
_LARGEST_NUMBER = 4
_MOST_ENTRIES = 400
# Sizes this close, as are the n and n + 1 of a bias term, stay as close.
_NEAR = 2
_COMPOSED = (t.Blocks, t.Kronecker, t.Vec, t.Stack)


class Miniature:
    """`claim` and `context` have a size that varies for each of the `replaced` ones."""

    def __init__(self, claim: Claim, context: Context) -> None:
        stated = (*context.premises, *context.bounds, *context.facts, *context.curvatures)
        records = (claim, *stated, *context.definitions, *context.randoms)
        self._sides = [x for record in records for x in record.values if isinstance(x, Term)]
        self.claim, self.context = claim, context
        self.replaced: list[int] = []
        self._small: dict[Size, Size] = {}
        written = sorted({count for side in self._sides for count in _written_sizes(side)})
        for below, count in zip([0, *written], written, strict=False):
            if count > _LARGEST_SIZE and (small := self._stand_in(below, count)).letters:
                self._small[Size.of(count)] = small
                self.replaced.append(count)
        if self.replaced:
            self.claim, self.context = resize(claim, self._of), resize(context, self._of)

    def _of(self, size: Size) -> Size:
        return self._small.get(size, size)

    @property
    def _parts(self) -> list[Term]:
        return [part for side in self._sides for part in subterms(side)]

    def _stand_in(self, below: int, count: int) -> Size:
        """Returns the next smaller size and a gap that varies, unless other sizes decide it."""
        for part in self._parts:
            if isinstance(part, _COMPOSED) and Size.of(count) in part.shape:
                axis = part.shape.index(Size.of(count))
                if small := self._composed(part, axis, count):
                    return small
        before, gap = self._of(Size.of(below)), count - below
        if gap <= _NEAR:
            return before.plus(gap)
        letter = Size.of(f"{STAND_IN}{count}")
        if any(map(_may_depend_on_parity, self._parts)):
            return before.plus(letter.times(2)).minus(gap % 2)
        return before.plus(letter)

    def _composed(self, part: Term, axis: int, count: int) -> Size | None:
        """Returns the size along an axis that is a sum or a product of smaller ones."""
        inner = [size for child in t.children(part) for size in child.shape]
        inner += [part.index.size] if isinstance(part, t.Stack) else []
        try:
            return None if Size.of(count) in inner else resize(part, self._of).shape[axis]
        except t.ShapeError:
            return None

    @property
    def may_count_entries(self) -> bool:
        """Whether a number may stand for a size, as the 100 of 1/100 does."""
        numbers = (part.value for part in self._parts if isinstance(part, t.Number))
        return any(max(abs(x.numerator), x.denominator) > _LARGEST_NUMBER for x in numbers)

    @property
    def original_is_small_enough(self) -> bool:
        """Whether a counterexample at the written sizes could still be printed."""
        lengths = [part.shape.length for part in self._parts]
        members = [
            x.size for part in self._parts for x in t.free_indices(part) if t.free_names(part)
        ]
        counts = (count for size in (*lengths, *members) for _, count in size.monomials)
        return all(count <= _MOST_ENTRIES for count in counts)


def _written_sizes(side: Term) -> frozenset[int]:
    known: frozenset[int] | None = side.__dict__.get("_written_sizes")
    if known is None:
        sizes = {size for part in subterms(side) for size in part.shape}.union(Survey([side]).sizes)
        counts = frozenset(count for size in sizes if (count := size.constant or 0) > 1)
        known = side.__dict__["_written_sizes"] = counts
    return known


def _may_depend_on_parity(term: Term) -> bool:
    counts = isinstance(term, t.Power | t.Apply) and t.holds(term, t.SizeValue, t.IndexValue)
    return counts or isinstance(term, t.Determinant | t.ProductOver)
