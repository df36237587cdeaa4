"""What is known where a claim stands."""

from __future__ import annotations

from enum import StrEnum
from typing import Literal

from symderive.terms.algebra import Symbol
from symderive.terms.base import Frozen, Term
from symderive.terms.claims import Equation, Inequality
from symderive.terms.probability import Joint, Separation, StatedMoments
from symderive.terms.sizes import Size


class Property(StrEnum):
    """Each value completes "A is …". The definite kinds include symmetry."""

    SYMMETRIC = "symmetric"
    SKEW = "skew-symmetric"
    POSITIVE_DEFINITE = "positive definite"
    POSITIVE_SEMIDEFINITE = "positive semidefinite"
    DIAGONAL = "diagonal"
    UPPER_TRIANGULAR = "upper triangular"
    LOWER_TRIANGULAR = "lower triangular"
    ORTHOGONAL = "orthogonal"
    ORTHONORMAL_COLUMNS = "orthonormal in its columns"
    ORTHONORMAL_ROWS = "orthonormal in its rows"
    IDEMPOTENT = "idempotent"
    INVERTIBLE = "invertible"
    FULL_COLUMN_RANK = "of full column rank"
    FULL_ROW_RANK = "of full row rank"
    UNIT_NORM = "of unit norm"
    NONZERO = "nonzero"
    # These four hold entry by entry.
    POSITIVE = "positive"
    NONNEGATIVE = "nonnegative"
    BINARY = "0 or 1"
    SIGN = "-1 or 1"


class Fact(Frozen):
    """A free Index in `term` makes the fact hold for every value of it."""

    term: Term
    property: Property


class Definition(Frozen):
    """`symbol` abbreviates `value` everywhere, under derivatives too. No cycles.

    The symbol's positions are the parameters of a family: x_i := (row i of X)ᵀ.
    """

    symbol: Symbol
    value: Term


class Random(Frozen):
    """A random symbol and its stated moments. A family's members are independent if `iid`."""

    symbol: Symbol
    mean: Term | None = None
    covariance: Term | None = None
    gaussian: bool = False
    iid: bool = False


class Curvature(Frozen):
    """What is supposed of the arbitrary function whose Calls have this name, in the Euclidean norm.

    `constant` is the μ of "strongly convex", or the L of "smooth" (the gradient is L-Lipschitz)
    and of "Lipschitz".
    """

    function: str
    kind: Literal["convex", "strictly convex", "strongly convex", "concave", "smooth", "Lipschitz"]
    constant: Term | None = None


class SizeOrder(Frozen):
    smaller: Size
    larger: Size
    strict: bool = False


class Context(Frozen):
    """`premises` and `bounds` hold at one point only: models, constraints, the line before.

    `denied` are properties that the text rules out. Neither they nor the `unoffered` ones, which
    may well hold, are ever offered as a condition.
    Symbols not in `randoms` are constant, and `independent` holds pairs of random names.
    """

    facts: tuple[Fact, ...] = ()
    definitions: tuple[Definition, ...] = ()
    premises: tuple[Equation, ...] = ()
    denied: tuple[Fact, ...] = ()
    randoms: tuple[Random, ...] = ()
    independent: tuple[tuple[str, str], ...] = ()
    size_orders: tuple[SizeOrder, ...] = ()
    unoffered: tuple[Fact, ...] = ()
    bounds: tuple[Inequality, ...] = ()
    curvatures: tuple[Curvature, ...] = ()
    separations: tuple[Separation, ...] = ()
    moments: tuple[StatedMoments, ...] = ()
    counts: tuple[tuple[str, Size], ...] = ()

    @property
    def joint(self) -> Joint:
        return Joint(self.separations, self.moments, self.counts)


def as_fact(bound: Inequality) -> Fact:
    """Returns the property of the bound's gap that says the same."""
    if bound.relation.is_semidefinite:
        kinds = Property.POSITIVE_SEMIDEFINITE, Property.POSITIVE_DEFINITE
    else:
        kinds = Property.NONNEGATIVE, Property.POSITIVE
    return Fact(bound.gap, kinds[bound.relation.is_strict])
