"""The ends of a spectrum."""

from __future__ import annotations

from symderive.terms.algebra import square
from symderive.terms.base import Term
from symderive.terms.operators import Linearity, Operator, Trait
from symderive.terms.sizes import SCALAR, Shape


class LargestEigenvalue(Term):
    """Of a symmetric matrix. Another matrix has none."""

    operand: Term

    operator = Operator(Linearity.NONE, Trait.CORNERS, r"\lambda_{\max}")

    def find_shape(self) -> Shape:
        return square(self.operand, "an eigenvalue") and SCALAR


class SmallestEigenvalue(Term):
    """Of a symmetric matrix. Another matrix has none."""

    operand: Term

    operator = Operator(Linearity.NONE, Trait.CORNERS, r"\lambda_{\min}")

    def find_shape(self) -> Shape:
        return square(self.operand, "an eigenvalue") and SCALAR


class LargestSingularValue(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.CORNERS, r"\sigma_{\max}")

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR


class SmallestSingularValue(Term):
    """An m×n matrix has min(m, n) singular values, of which some may be 0."""

    operand: Term

    operator = Operator(Linearity.NONE, Trait.CORNERS, r"\sigma_{\min}")

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR
