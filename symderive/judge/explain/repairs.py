"""A small edit with which a false step is proved, or else what is left over."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.outcomes import Agreement
from symderive.evaluate.points import Point, sample
from symderive.judge.explain.bounds import other_sign
from symderive.judge.explain.edits import ORDER, SIGN, Edit, answer_side, small_edits, weight
from symderive.judge.inquiry import Inquiry, inquiry_into
from symderive.judge.verdicts import Repair
from symderive.search.simplify import simplify
from symderive.terms import (
    Claim,
    Context,
    Equation,
    Inequality,
    Term,
    subterms,
)

_WORK, _MOST_TRIED = 6000, 4
_LONGEST_REMAINDER = 60


def repair(claim: Claim, context: Context, budget: Budget) -> tuple[Repair, str] | None:
    """The repair and the name of the slip. The problem's own side is tried last."""
    if isinstance(claim, Inequality):
        return other_sign(claim, context, budget)
    answer, search = answer_side(claim), _Search(claim, context, budget)
    for side in (answer, "left" if answer == "right" else "right"):
        working = search.working(side)
        if context.definitions:
            working = search.general_first(working, side)
        if first := next(working, None):
            unique = side == answer and not any(search.rivals(edit, first) for edit in working)
            return Repair(side, first.term, unique), _named(first.slip, claim)
    return None


class _Search:
    def __init__(self, claim: Claim, context: Context, budget: Budget) -> None:
        self.claim, self.context, self.budget = claim, context, budget
        self.bare = context.changed(definitions=(), premises=())
        self.sides = [t.unfold(side, context.definitions) for side in claim.sides]
        indices = sorted(t.free_indices(self.sides[0]) | t.free_indices(self.sides[1]))
        self.places = {index: k % 2 + 1 for k, index in enumerate(indices)}

    def _proves(self, claim: Claim, context: Context) -> bool:
        return Inquiry(claim, context, self.budget).is_proved

    def rivals(self, edit: Edit, first: Edit) -> bool:
        """Whether it mends another slip as briefly, or has another value but for earlier lines."""
        if edit.slip != first.slip and weight(edit.term) <= weight(first.term):
            return True
        alike = Equation(first.term, edit.term)
        return self.bare != self.context and not self._proves(alike, self.bare)

    def working(self, side: str) -> Iterator[Edit]:
        own, other = self.claim.sides if side == "left" else reversed(self.claim.sides)
        if (listing := _work_of_listing(own)) > self.budget.left // 2:
            return
        self.budget.left -= listing
        most = _WORK // inquiry_into(self.claim, self.context).bulk
        edits = (e for e in small_edits(own, other)[:most] if self._is_plausible(e, other))
        for edit in islice(edits, _MOST_TRIED):
            if self._proves(self.claim.changed(**{side: edit.term}), self.context):
                yield edit

    def general_first(self, edits: Iterator[Edit], side: str) -> Iterator[Edit]:
        """Where a definition makes both sides vanish, the opposite of the right edit works too."""
        special = []
        for edit in edits:
            if self._proves(self.claim.changed(**{side: edit.term}), self.bare):
                yield edit
            else:
                special.append(edit)
        yield from special

    @cached_property
    def _point(self) -> Point | None:
        """Finding a point is what costs, so one serves every edit of both sides."""
        places = {index: t.Size.of(place) for index, place in self.places.items()}
        sides = [t.move_indices(side, places) for side in self.sides]
        point = sample(sides, self.context, seed=0, within=self.budget)
        return None if point is None or self.budget.is_spent else point.at(self.places)

    def _is_plausible(self, edit: Edit, wanted: Term) -> bool:
        """Whether it gives the wanted value at one point; with no point, whether it is usual."""
        term = edit.term
        if self.budget.is_spent:
            return False
        if self._point is None and self.context.premises:
            return edit.slip == SIGN or _unscaled(term) in map(_unscaled, self.claim.sides)
        if self._point is None:
            inquiry = Inquiry(Equation(term, wanted), self.context, self.budget)
            return isinstance(inquiry.first_look, Agreement)
        try:
            return self._point.may_vanish(t.subtract(term, wanted))
        except SymderiveError:
            return False


def _unscaled(term: Term) -> list[Term]:
    """The factors of a product, without its numbers and its sign."""
    factors = t.factors_of(term.operand if isinstance(term, t.Negate) else term)
    return [factor for factor in factors if t.rational(factor) is None]


def _work_of_listing(side: Term) -> int:
    """Each edit rebuilds the side. Each part has a few, and a product one for each run in it."""
    length, edits, pending = 0, 0, [side]
    while pending and length < _WORK:
        part = pending.pop()
        inside = t.factors_of(part) if isinstance(part, t.Product) else t.children(part)
        runs = len(inside) ** 2 // 2 if isinstance(part, t.Product) else 0
        length, edits = length + 1, edits + 2 + runs
        pending += inside
    return length * edits // 2


def _named(slip: str, claim: Claim) -> str:
    if slip == ORDER:
        for part in (part for side in claim.sides for part in subterms(side)):
            if isinstance(part, t.Transpose | t.Inverse) and _holds_product(part.operand):
                verb = "transposing" if isinstance(part, t.Transpose) else "inverting"
                return f"{verb} reverses a product" if _alone(part, claim) else slip
    return slip


def _holds_product(term: Term) -> bool:
    parts = term.terms if isinstance(term, t.Add) else (term,)
    return any(sum(not f.shape.is_scalar for f in t.factors_of(part)) > 1 for part in parts)


def _alone(part: Term, claim: Claim) -> bool:
    """On one side only, so that the step is what opened it."""
    return sum(part in subterms(side) for side in claim.sides) == 1


def remainder(claim: Equation, context: Context, budget: Budget) -> Term | None:
    """Left minus right, if it is short enough to help."""
    gap, plain = t.subtract(claim.left, claim.right), context.changed(premises=())
    rest = (
        None if context.premises or inquiry_into(claim, context).obstacle else simplify(gap, plain)
    )
    if rest is None or len(subterms(rest)) > _LONGEST_REMAINDER:
        return None
    return rest if Inquiry(Equation(gap, rest), plain, budget).is_proved else None
