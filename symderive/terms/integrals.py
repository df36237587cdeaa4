"""Integrals, infinite sums and limits, and the infinity that their ends may be."""

from __future__ import annotations

from symderive.terms.algebra import Negate, Scalar, Symbol, require
from symderive.terms.analysis import VariableBinder
from symderive.terms.base import Term
from symderive.terms.indexed import Binder
from symderive.terms.operators import LAID_OUT, Linearity, Operator, Trait
from symderive.terms.sizes import Index, Shape, Size

_LIMITING = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, LAID_OUT)


class Infinity(Scalar):
    """It has no value, and stands only as a limit, alone or negated."""


WHOLE_LINE = (Negate(Infinity()), Infinity())


def infinite_sign(limit: Term) -> int:
    """Returns 1 for ∞, -1 for -∞, and 0 for any other limit."""
    return -infinite_sign(limit.operand) if isinstance(limit, Negate) else int(limit == Infinity())


class Integral(VariableBinder):
    """Each entry of `variable` runs between the `limits`, which are outside its scope.

    With no limits it runs over all the values that it can take, which the term does not name.
    """

    variable: Symbol
    body: Term
    limits: tuple[Term, Term] | None = None

    operator = _LIMITING

    def find_shape(self) -> Shape:
        return _with_limits(self.body, *self.limits or ())


class Between(VariableBinder):
    """[F]ₐᵇ: the body at the upper limit less that at the lower, each approached from inside."""

    variable: Symbol
    body: Term
    limits: tuple[Term, Term]

    operator = _LIMITING

    def find_shape(self) -> Shape:
        return _with_limits(self.body, self.variable, *self.limits)


class Limit(VariableBinder):
    """As `variable` nears `point`: from above if `side` is 1, below if -1, and both ways if 0."""

    variable: Symbol
    body: Term
    point: Term
    side: int = 0

    operator = _LIMITING

    def find_shape(self) -> Shape:
        return _with_limits(self.body, self.variable, self.point)


class Series(Binder):
    """The sum from `first` on without end. The index stands only as a number, and has size 1."""

    index: Index
    body: Term
    first: Size

    operator = Operator(Linearity.LINEAR, Trait.TRANSCENDENTAL, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.body.shape


def _with_limits(body: Term, *numbers: Term) -> Shape:
    for number in numbers:
        require(number.shape.is_scalar, "a limit cannot be {}", number.shape)
    return body.shape
