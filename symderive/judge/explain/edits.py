"""Small edits of a term, each named after the slip that it would mend."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from symderive import terms as t
from symderive.judge.explain.tidying import over, tidied, times, written_form
from symderive.terms import (
    Claim,
    ShapeError,
    Term,
    children,
    factors_of,
    map_children,
    subterms,
)

SIGN, ORDER = "a sign is wrong", "the order of the factors matters"
_TURNED = "a condition is the wrong way round"
_NUMBER = "a number is wrong"
_TASKS = t.Derivative, t.Differential, t.Optimum, t.Expectation, t.Covariance


class Edit(NamedTuple):
    term: Term
    slip: str


def small_edits(term: Term, other_side: Term) -> list[Edit]:
    """Every edit of one place that keeps the shape, the commonest slips first."""
    sizes = sorted({size for part in subterms(other_side) for size in part.shape if size.letter})
    counts = [t.SizeValue(size) for size in sizes if not str(size).startswith("?")]
    edits = {written_form(term): Edit(term, "")}
    for edit in _anywhere(term, None, counts):
        if _fits(edit.term, term):
            edits.setdefault(written_form(edit.term), edit)
    return sorted(list(edits.values())[1:], key=lambda edit: (edit.slip != SIGN, weight(edit.term)))


def answer_side(claim: Claim) -> Literal["left", "right"]:
    """The side that a fix may change. The other is the line before, or else poses the problem."""
    left, right = claim.left, claim.right
    is_posed_last = t.holds(right, *_TASKS) and not t.holds(left, *_TASKS)
    is_worked_out = bool(children(left)) and not isinstance(left, t.Call | t.Entry)
    return "left" if is_posed_last and is_worked_out else "right"


def weight(term: Term) -> int:
    """How much there is to read. Of x - y and -x + y, the first is the lighter."""
    opens_with_minus = isinstance(term, t.Add) and isinstance(term.terms[0], t.Negate)
    return 2 + opens_with_minus + sum(map(weight, children(term)))


def _fits(term: Term, original: Term) -> bool:
    try:
        return term.shape == original.shape
    except ShapeError:
        return False


def _anywhere(term: Term, parent: Term | None, counts: list[t.SizeValue]) -> Iterator[Edit]:
    stands_alone = parent is None or isinstance(parent, t.Add | t.Blocks | t.Apply | t.SumOver)
    if stands_alone and not isinstance(term, t.Number | t.Zero):
        yield from _of_summand(term, counts)
    if isinstance(term, t.Product) and not isinstance(parent, t.Product):
        yield from _of_product(factors_of(term))
    yield from _of_operand(term, parent)
    if isinstance(term, t.Call):
        return
    if isinstance(term, t.Covariance) and term.left == term.right:
        # Cov(u) is written with one operand, so its two change together.
        for edit in _anywhere(term.left, term, counts):
            yield Edit(t.Covariance(edit.term, edit.term), edit.slip)
        return
    for k, child in enumerate(children(term)):
        if child is not vars(term).get("variable"):
            for edit in _anywhere(child, term, counts):
                yield Edit(_with_child(term, k, edit.term), edit.slip)


def _with_child(term: Term, place: int, child: Term) -> Term:
    places = count()
    return tidied(map_children(term, lambda old: child if next(places) == place else old))


def _negated(term: Term) -> Term:
    if isinstance(term, t.Negate):
        return term.operand
    if isinstance(term, t.Product) and isinstance(factors_of(term)[0], t.Negate):
        return t.Product(_negated(term.left), term.right)
    return t.Negate(term)


def _stepped(exponent: Term, by: int) -> Term:
    terms = exponent.terms if isinstance(exponent, t.Add) else (exponent,)
    kept = [term for term in terms if t.rational(term) is None]
    total = sum(filter(None, map(t.rational, terms)), by)
    last = t.number(total) if total > 0 else t.Negate(t.number(-total))
    return t.add(*kept, *[last] * bool(total))


def _flipped(term: Term) -> Term:
    return tidied(t.Transpose(term))


def _of_summand(term: Term, counts: list[t.SizeValue]) -> Iterator[Edit]:
    yield Edit(_negated(term), SIGN)
    for scaled, factor in (times(term, t.number(2)), "2"), (over(term, t.number(2)), "1/2"):
        is_added = weight(scaled) > weight(term)
        yield Edit(scaled, f"a factor of {factor} is missing" if is_added else _NUMBER)
    for size in counts:
        yield Edit(times(term, size), f"a factor of {size.size} is missing")
        yield Edit(over(term, size), f"a factor of 1/{size.size} is missing")


def _of_product(factors: list[Term]) -> Iterator[Edit]:
    matrices = [k for k, factor in enumerate(factors) if not factor.shape.is_scalar]
    runs = [matrices[a : b + 1] for b in range(len(matrices)) for a in range(b)]
    for run in runs:
        moved = dict(zip(run, reversed(run), strict=True))
        yield Edit(t.product(*(factors[moved.get(k, k)] for k in range(len(factors)))), ORDER)
    for k, factor in enumerate(factors):
        if factor.shape.is_square and matrices != [k]:
            rest = t.product(*factors[:k], *factors[k + 1 :])
            yield Edit(
                t.Negate(rest) if isinstance(factor, t.Negate) else rest, "a factor is extra"
            )


def _of_operand(term: Term, parent: Term | None) -> Iterator[Edit]:
    match term:
        case t.Number(value):
            may_be_negative = not isinstance(parent, t.Product | t.Quotient | t.Negate)
            for other in (value * 2, value / 2, value + 1, value - 1, -value):
                if other.denominator == 1 and other and (other > 0 or may_be_negative):
                    yield Edit(t.number(other), SIGN if other == -value else _NUMBER)
        case t.Transpose(inside):
            yield Edit(inside, "a transpose is extra")
            yield Edit(t.Inverse(inside), "a transpose stands for an inverse")
        case t.Inverse(inside):
            yield Edit(inside, "an inverse is extra")
        case t.Power(base, exponent):
            yield Edit(base, "a power is extra")
            is_count = t.rational(exponent) is None and not t.free_names(exponent)
            for by in (1, -1) if is_count else ():
                yield Edit(t.Power(base, _stepped(exponent, by)), "an exponent is off by one")
        case t.Cases(t.Add((left, t.Negate(right))), ">" | ">="):
            yield Edit(term.changed(test=t.subtract(right, left)), _TURNED)
        case t.Cases(test, ">" | ">=") if not isinstance(test, t.Delta):
            yield Edit(term.changed(test=_negated(test)), _TURNED)
        case t.Apply("sqrt", inside):
            yield Edit(inside, "a square root is extra")
        case t.Product(left, t.Transpose(right)) if left.shape == right.shape:
            yield Edit(t.Product(right, _flipped(left)), "a product is transposed")
            yield Edit(t.Product(_flipped(left), right), "a transpose is on the wrong factor")
        case t.Product(t.Transpose(left), right) if left.shape == right.shape:
            yield Edit(t.Product(_flipped(right), left), "a product is transposed")
            yield Edit(t.Product(left, _flipped(right)), "a transpose is on the wrong factor")
        case t.Kronecker(left, right):
            yield Edit(t.Kronecker(right, left), ORDER)
        case t.Quotient(top, bottom):
            yield Edit(tidied(t.Quotient(bottom, top)), "a fraction is upside down")
            yield Edit(top, "a factor is extra")
    if isinstance(term, t.Symbol | t.Add | t.Inverse | t.Norm) and term.shape.is_square:
        if not term.shape.is_scalar and not isinstance(parent, t.Transpose):
            yield Edit(t.Transpose(term), "a transpose is missing")
        if not isinstance(term, t.Inverse) and not isinstance(parent, t.Inverse | t.Power):
            yield Edit(t.Inverse(term), "an inverse is missing")
            yield Edit(t.Power(term, t.number(2)), "a square is missing")
    is_divisor = isinstance(parent, t.Quotient) and children(parent)[1] is term
    if is_divisor and term.shape.is_scalar and isinstance(term, t.Symbol | t.SizeValue):
        yield Edit(t.Apply("sqrt", term), "a square root is missing")
