"""Integrals, and the infinity that their limits may be."""

from __future__ import annotations

from symderive.terms.algebra import Negate, Scalar, Symbol, require
from symderive.terms.analysis import VariableBinder
from symderive.terms.base import Term
from symderive.terms.operators import LAID_OUT, Linearity, Operator, Trait
from symderive.terms.sizes import Shape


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

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, LAID_OUT)

    def find_shape(self) -> Shape:
        for limit in self.limits or ():
            require(limit.shape.is_scalar, "the limit of an integral cannot be {}", limit.shape)
        return self.body.shape
