"""A small edit with which a false inequality is proved: of its sign, or else of one side."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.points import Point, sample
from symderive.judge.explain.edits import Edit, small_edits, weight
from symderive.judge.explain.tidying import times, written_form
from symderive.judge.inquiry import Inquiry
from symderive.judge.verdicts import Repair
from symderive.terms import Context, Inequality, Relation, Term, subterms

_POINTS, _MOST_EDITS, _MOST_TRIED, _MOST_PARTS = 6, 120, 8, 80
_ROUNDING = 1e-9
_WEAK = {"<": "<=", ">": ">=", "prec": "preceq", "succ": "succeq"}
_REVERSED = "the inequality points the wrong way"


def other_sign(claim: Inequality, context: Context, budget: Budget) -> tuple[Repair, str] | None:
    relation = claim.relation
    weak = Relation(_WEAK.get(relation, relation))
    signs = {weak: "the sides can be equal", relation.reversed: _REVERSED, weak.reversed: _REVERSED}
    for other, slip in signs.items():
        if other != relation and Inquiry(claim.changed(relation=other), context, budget).is_proved:
            return Repair("right", claim.right, relation=other), slip
    return None


def other_bound(claim: Inequality, context: Context, budget: Budget) -> tuple[Repair, str] | None:
    """Many an edit loosens a bound, so the tightest is taken, and is never `unique`."""
    if len(subterms(claim.right)) > _MOST_PARTS:
        return None
    places = dict.fromkeys(t.free_indices(t.unfold(claim.gap, context.definitions)), t.ONE)
    sides = [t.move_indices(side, places) for side in claim.sides]
    points = list(filter(None, (sample(sides, context, k, within=budget) for k in range(_POINTS))))
    ranked: list[tuple[float, int, int, Edit]] = []
    for edit in islice(_edits(claim), _MOST_EDITS) if points else ():
        edited = claim.changed(right=edit.term).mapped(lambda x: t.move_indices(x, places))
        if written_form(edit.term) != written_form(claim.left):
            slacks = [_slack(edited, point) for point in points]
            if min(slacks) > -_ROUNDING:
                ranked.append((round(sum(slacks), 6), weight(edit.term), len(ranked), edit))
    for *_, edit in sorted(ranked)[:_MOST_TRIED]:
        if Inquiry(claim.changed(right=edit.term), context, budget).is_proved:
            return Repair("right", edit.term, unique=False), edit.slip
    return None


def _slack(claim: Inequality, point: Point) -> float:
    """The least share of the sides by which it holds. Of an order, only the diagonal counts."""
    try:
        left, right = map(point.floats, claim.sides)
    except SymderiveError:
        return -1
    sign, is_order = 1 if claim.relation.descends else -1, claim.relation.is_semidefinite
    return min(
        sign * (a - b) / (abs(a) + abs(b) or 1)
        for i, rows in enumerate(zip(left, right, strict=True))
        for j, (a, b) in enumerate(zip(*rows, strict=True))
        if i == j or not is_order
    )


def _edits(claim: Inequality) -> Iterator[Edit]:
    right, two = claim.right, t.number(2)
    if right.shape.is_scalar and t.free_names(right):
        yield Edit(t.Power(right, two), "a square is missing")
        yield Edit(t.Apply("sqrt", right), "a square root is missing")
    parts = subterms(claim.left)
    sizes = sorted({size for part in parts for size in part.shape if size.letter})
    factors: list[Term] = [t.Apply("sqrt", t.SizeValue(x)) for x in sizes if "?" not in str(x)]
    factors += [x for x in parts if isinstance(x, t.Symbol | t.Norm) and x.shape.is_scalar]
    summands = right.terms if isinstance(right, t.Add) else (right,)
    for place, summand in enumerate(summands):
        is_taken = isinstance(summand, t.Negate)
        inner = summand.operand if isinstance(summand, t.Negate) else summand
        scaled = [t.Product(x, inner) for x in factors if not t.free_indices(x)]
        for term in (*scaled, times(inner, t.number(3)), times(inner, t.number(4))):
            own = t.Negate(term) if is_taken else term
            yield Edit(t.add(*summands[:place], own, *summands[place + 1 :]), "a factor is missing")
    for norm in (part for part in subterms(right) if isinstance(part, t.Norm)):
        kinds = ("1", "2", "inf") if norm.operand.shape.is_vector else ("2", "F")
        for other in (norm.changed(kind=kind) for kind in kinds if kind != norm.kind):
            yield Edit(_replaced(right, norm, other), "a norm is of the wrong kind")
    yield from small_edits(right, claim.left)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else t.map_children(term, lambda part: _replaced(part, old, new))
