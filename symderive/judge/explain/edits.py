"""Small edits of a term, each named after the slip that it would mend."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from symderive import terms as t
from symderive.terms import ShapeError, Term, children, factors_of, map_children, subterms

SIGN, ORDER = "a sign is wrong", "the order of the factors matters"
_HALF = t.Quotient(t.number(1), t.number(2))


class Edit(NamedTuple):
    term: Term
    slip: str


def small_edits(term: Term, other_side: Term) -> list[Edit]:
    """Every edit of one place that keeps the shape, the commonest slips first."""
    sizes = sorted({size for part in subterms(other_side) for size in part.shape if size.letter})
    counts = [t.SizeValue(size) for size in sizes if not str(size).startswith("?")]
    edits: dict[Term, str] = {}
    for edit in _anywhere(term, None, counts):
        if edit.term != term and edit.term not in edits and _fits(edit.term, term):
            edits[edit.term] = edit.slip
    ranked = sorted(edits.items(), key=lambda item: (item[1] != SIGN, _weight(item[0])))
    return [Edit(*item) for item in ranked]


def _weight(term: Term) -> int:
    return 1 + sum(map(_weight, children(term)))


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
        if not (isinstance(term, t.Optimum | t.At | t.Derivative) and child is term.variable):
            for edit in _anywhere(child, term, counts):
                yield Edit(_with_child(term, k, edit.term), edit.slip)


def _with_child(term: Term, place: int, child: Term) -> Term:
    places = count()
    return map_children(term, lambda old: child if next(places) == place else old)


def _negated(term: Term) -> Term:
    if isinstance(term, t.Negate):
        return term.operand
    if isinstance(term, t.Product) and isinstance(factors_of(term)[0], t.Negate):
        return t.Product(_negated(term.left), term.right)
    return t.Negate(term)


def _scaled(by: Term, term: Term) -> Term:
    if isinstance(term, t.Negate):
        return t.Negate(_scaled(by, term.operand))
    if isinstance(term, t.Product):
        return t.Product(_scaled(by, term.left), term.right)
    return t.Product(by, term)


def _of_summand(term: Term, counts: list[t.SizeValue]) -> Iterator[Edit]:
    yield Edit(_negated(term), SIGN)
    yield Edit(_scaled(t.number(2), term), "a factor of 2 is missing")
    yield Edit(_scaled(_HALF, term), "a factor of 1/2 is missing")
    for size in counts:
        yield Edit(_scaled(size, term), f"a factor of {size.size} is missing")
        inverse = t.Quotient(t.number(1), size)
        yield Edit(_scaled(inverse, term), f"a factor of 1/{size.size} is missing")


def _of_product(factors: list[Term]) -> Iterator[Edit]:
    matrices = [k for k, factor in enumerate(factors) if not factor.shape.is_scalar]
    runs = [matrices[a : b + 1] for b in range(len(matrices)) for a in range(b)]
    for run in runs:
        moved = dict(zip(run, reversed(run), strict=True))
        yield Edit(t.product(*(factors[moved.get(k, k)] for k in range(len(factors)))), ORDER)
    for k, factor in enumerate(factors):
        if factor.shape.is_square:
            rest = t.product(*factors[:k], *factors[k + 1 :])
            yield Edit(
                t.Negate(rest) if isinstance(factor, t.Negate) else rest, "a factor is extra"
            )


def _of_operand(term: Term, parent: Term | None) -> Iterator[Edit]:
    match term:
        case t.Number(value):
            for other in (value * 2, value / 2, value + 1, value - 1, -value):
                if (
                    other.denominator == 1
                    and other
                    and (other > 0 or not isinstance(parent, t.Product))
                ):
                    yield Edit(
                        t.Number(Fraction(other)), SIGN if other == -value else "a number is wrong"
                    )
        case t.Transpose(inside):
            yield Edit(inside, "a transpose is extra")
        case t.Inverse(inside):
            yield Edit(inside, "an inverse is extra")
        case t.Power(base, _):
            yield Edit(base, "a power is extra")
        case t.Product(left, t.Transpose(right)) if left.shape == right.shape:
            yield Edit(t.Product(right, t.Transpose(left)), "a product is transposed")
            yield Edit(t.Product(t.Transpose(left), right), "a transpose is on the wrong factor")
        case t.Product(t.Transpose(left), right) if left.shape == right.shape:
            yield Edit(t.Product(t.Transpose(right), left), "a product is transposed")
            yield Edit(t.Product(left, t.Transpose(right)), "a transpose is on the wrong factor")
        case t.Kronecker(left, right):
            yield Edit(t.Kronecker(right, left), ORDER)
        case t.Quotient(top, bottom):
            yield Edit(t.Quotient(bottom, top), "a fraction is upside down")
            yield Edit(top, "a factor is extra")
    if isinstance(term, t.Symbol | t.Add | t.Inverse | t.Norm) and term.shape.is_square:
        if not term.shape.is_scalar and not isinstance(parent, t.Transpose):
            yield Edit(t.Transpose(term), "a transpose is missing")
        if not isinstance(term, t.Inverse) and not isinstance(parent, t.Inverse | t.Power):
            yield Edit(t.Inverse(term), "an inverse is missing")
            yield Edit(t.Power(term, t.number(2)), "a square is missing")
