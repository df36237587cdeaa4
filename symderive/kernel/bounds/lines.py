"""The lines of a certificate that yield a poly which is never negative. They are plain data."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.kernel.labels import Label
from symderive.kernel.networks import Poly, Rational
from symderive.terms import Curvature, Shape, Size

Renaming = tuple[tuple[Label, Label], ...]


class Supposed(NamedTuple):
    """One of the theory's suppositions, by its place among them."""

    place: int


class Evident(NamedTuple):
    """Its factors have known signs."""

    poly: Poly


class Metric(NamedTuple):
    """A matrix M that is semidefinite, because `line` yields vᵀMv for the probe v of that size."""

    line: int
    matrix: Poly
    size: Size


class Square(NamedTuple):
    """root², or rootᵀ M root along each label that is given a metric.

    It is positive if the metrics are definite and `nonzero` shows the plain sum of squares to be.
    """

    root: Poly
    through: tuple[tuple[Label, Metric], ...] = ()
    nonzero: int | None = None


class Tangent(NamedTuple):
    """exp(u) less its Taylor polynomial of odd order. It is positive if `nonzero` shows u² is."""

    exponent: Poly
    order: int = 1
    nonzero: int | None = None


class Ceiling(NamedTuple):
    """A power of a maximum, less any one of the values that it is the greatest of.

    The spectral norm is also that of the `transposed` matrix.
    """

    atom: tuple[int, tuple[Label, ...]]
    power: int = 1
    transposed: bool = False


class Supremum(NamedTuple):
    """`above` less the maximum, because `line` yields `above` less any one of those values."""

    ceiling: Ceiling
    above: Poly
    line: int


class Curved(NamedTuple):
    """What a curvature says of its function, whose argument has this shape, between two points.

    "floor" and "roof" are the parabolas that touch the graph at `start`. "least bend" and "most
    bend" bound the second derivative there, along `end`. The rest are Lipschitz bounds.
    """

    curvature: Curvature
    law: Literal["floor", "roof", "least bend", "most bend", "values", "slopes", "steepness"]
    argument: Shape
    returns: Shape
    start: Poly
    end: Poly
    nonzero: int | None = None


class Product(NamedTuple):
    """Two lines, relabelled, multiplied, and summed over the labels that are not negative."""

    left: int
    right: int
    to_left: Renaming = ()
    to_right: Renaming = ()


class Total(NamedTuple):
    """Lines with positive weights, plus a line that is 0."""

    weights: tuple[tuple[int, Rational], ...]
    zero: int | None = None


class Divide(NamedTuple):
    """`product` is the quotient times `divisor`, and one of those two lines is positive."""

    quotient: Poly
    divisor: int
    product: int


class Root(NamedTuple):
    """a - b, where the line `larger` yields a and `difference` yields a^k - b^k."""

    larger: int
    smaller: Poly
    power: int
    difference: int


class Nonzero(NamedTuple):
    """The line is positive, because it is known to be nowhere 0."""

    line: int


class Average(NamedTuple):
    """The expectation of a line."""

    line: int


BoundLine = (
    Supposed
    | Evident
    | Square
    | Tangent
    | Ceiling
    | Supremum
    | Curved
    | Product
    | Total
    | Divide
    | Root
    | Nonzero
    | Average
)
