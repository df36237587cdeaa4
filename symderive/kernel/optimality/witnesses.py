"""Points that are known to exist, though no formula gives them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.optimality.programs import Hypothesis, Point, fresh
from symderive.terms import Equation, Fact, Property, Symbol, Term, free_names


class Existing(NamedTuple):
    """Wherever `needs` hold, some value of the new `symbol` has these `properties`.

    It is the direction `of` a vector, or an eigenvector `of` a matrix. The `truths` hold there
    too, and do not mention it.
    """

    symbol: Symbol
    of: Term
    properties: tuple[Hypothesis, ...]
    needs: tuple[Hypothesis, ...] = ()
    truths: tuple[Hypothesis, ...] = ()


class Witness(NamedTuple):
    """A point, and the objective's value there, which does not hold the `existing` symbol."""

    point: Point
    value: Term
    existing: Existing | None = None


def direction(vector: Term, taken: Iterable[str]) -> Existing:
    """Every vector, 0 too, has its length for its inner product with some unit vector."""
    unit = fresh("u", vector.shape, {*taken, *free_names(vector)})
    aligned = Equation(t.Inner(unit, vector), t.Norm(vector))
    return Existing(unit, vector, (Fact(unit, Property.UNIT_NORM), aligned))


def eigenvector(
    matrix: Term, metric: Term | None, sense: int, taken: Iterable[str]
) -> tuple[Term, Existing]:
    """A symmetric matrix has a unit eigenvector for its least eigenvalue, and for its greatest.

    So it has in a positive definite metric B, where Av = λBv and vᵀBv = 1.
    """
    unit = fresh("v", t.Shape(matrix.shape.rows, t.ONE), {*taken, *free_names(matrix)})
    kind = t.SmallestEigenvalue if sense > 0 else t.LargestEigenvalue
    needs: tuple[Hypothesis, ...] = (Fact(matrix, Property.SYMMETRIC),)
    if metric is None:
        stretched = Equation(t.Product(matrix, unit), t.Product(kind(matrix), unit))
        return kind(matrix), Existing(
            unit, matrix, (Fact(unit, Property.UNIT_NORM), stretched), needs
        )
    whitening = t.Power(metric, t.Negate(t.Quotient(t.number(1), t.number(2))))
    extreme = kind(t.product(whitening, matrix, whitening))
    properties = (
        Fact(unit, Property.NONZERO),
        Equation(t.Inner(unit, t.Product(metric, unit)), t.number(1)),
        Equation(t.Inner(unit, t.Product(matrix, unit)), extreme),
    )
    order = t.Relation.SUCCEQ if sense > 0 else t.Relation.PRECEQ
    beyond = t.Inequality(matrix, t.Product(extreme, metric), order)
    needs += (Fact(metric, Property.POSITIVE_DEFINITE),)
    return extreme, Existing(
        unit, t.Product(t.Inverse(metric), matrix), properties, needs, (beyond,)
    )
