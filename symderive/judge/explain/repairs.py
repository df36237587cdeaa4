"""A small edit with which a false step is proved, or else what is left over."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.outcomes import Agreement
from symderive.evaluate.points import sample
from symderive.judge.explain.edits import ORDER, Edit, answer_side, small_edits, weight
from symderive.judge.inquiry import Inquiry, inquiry_into
from symderive.judge.verdicts import Repair
from symderive.search.simplify import simplify
from symderive.terms import Context, Equation, Term, subterms

_WORK, _MOST_TRIED = 6000, 4
_TOLERANCE = 1e-12
_LONGEST_REMAINDER = 60


def repair(claim: Equation, context: Context) -> tuple[Repair, str] | None:
    """The repair and the name of the slip. The problem's own side is tried last."""
    answer = answer_side(claim)
    for side in (answer, "left" if answer == "right" else "right"):
        working = _working(claim, context, side)
        if context.definitions:
            working = _general_first(working, claim, context, side)
        if first := next(working, None):
            unique = side == answer and not any(_rivals(e, first, context) for e in working)
            return Repair(side, first.term, unique), _named(first.slip, claim)
    return None


def _rivals(edit: Edit, first: Edit, context: Context) -> bool:
    """Whether it mends another slip with as little, or has another value but for earlier lines."""
    if edit.slip != first.slip and weight(edit.term) <= weight(first.term):
        return True
    bare = context.changed(definitions=(), premises=())
    return bare != context and not Inquiry(Equation(first.term, edit.term), bare).is_proved


def _working(claim: Equation, context: Context, side: str) -> Iterator[Edit]:
    own, other = claim.values if side == "left" else reversed(claim.values)
    is_plausible = _screen(claim, context, other)
    most = _WORK // inquiry_into(claim, context).bulk
    edits = (edit for edit in small_edits(own, other)[:most] if is_plausible(edit.term))
    for edit in islice(edits, _MOST_TRIED):
        if Inquiry(claim.changed(**{side: edit.term}), context).is_proved:
            yield edit


def _general_first(
    edits: Iterator[Edit], claim: Equation, context: Context, side: str
) -> Iterator[Edit]:
    """Where a definition makes both sides vanish, the opposite of the right edit works too."""
    bare = context.changed(definitions=(), premises=())
    special = []
    for edit in edits:
        if Inquiry(claim.changed(**{side: edit.term}), bare).is_proved:
            yield edit
        else:
            special.append(edit)
    yield from special


def _screen(claim: Equation, context: Context, wanted: Term) -> Callable[[Term], bool]:
    """Whether a term has the wanted value at one point. Finding a point is what costs."""
    indices = sorted(t.free_indices(claim.left) | t.free_indices(claim.right))
    places = {index: t.Size.of(k % 2 + 1) for k, index in enumerate(indices)}
    point = sample([t.move_indices(side, places) for side in claim.values], context, seed=0)
    if point is None:
        return lambda term: (
            not context.premises
            and isinstance(Inquiry(Equation(term, wanted), context).first_look, Agreement)
        )

    def is_plausible(term: Term) -> bool:
        try:
            rows = point.floats(t.move_indices(t.subtract(term, wanted), places))
        except SymderiveError:
            return False
        return all(abs(entry) < _TOLERANCE for row in rows for entry in row)

    return is_plausible


def _named(slip: str, claim: Equation) -> str:
    if slip == ORDER:
        for part in (part for side in claim.values for part in subterms(side)):
            if isinstance(part, t.Transpose | t.Inverse) and _holds_product(part.operand):
                verb = "transposing" if isinstance(part, t.Transpose) else "inverting"
                return f"{verb} reverses a product" if _alone(part, claim) else slip
    return slip


def _holds_product(term: Term) -> bool:
    parts = term.terms if isinstance(term, t.Add) else (term,)
    return any(sum(not f.shape.is_scalar for f in t.factors_of(part)) > 1 for part in parts)


def _alone(part: Term, claim: Equation) -> bool:
    """On one side only, so that the step is what opened it."""
    return sum(part in subterms(side) for side in claim.values) == 1


def remainder(claim: Equation, context: Context) -> Term | None:
    """Left minus right, if it is short enough to help."""
    gap, plain = t.subtract(claim.left, claim.right), context.changed(premises=())
    rest = None if context.premises else simplify(gap, plain)
    if rest is None or len(subterms(rest)) > _LONGEST_REMAINDER:
        return None
    return rest if Inquiry(Equation(gap, rest), plain).is_proved else None
