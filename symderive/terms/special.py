"""The gamma function and the rank."""

from __future__ import annotations

from symderive.terms.algebra import require
from symderive.terms.base import Term
from symderive.terms.operators import Linearity, Operator, Trait
from symderive.terms.sizes import SCALAR, Shape


class Gamma(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, r"\Gamma")

    def find_shape(self) -> Shape:
        require(self.operand.shape.is_scalar, "Γ needs a number, not {}", self.operand.shape)
        return SCALAR


class Rank(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.JUMPS, r"\operatorname{rank}")

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR
