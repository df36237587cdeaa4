"""SymPy expressions for the few things that SymPy cannot say, or would rewrite at once."""

from __future__ import annotations

from typing import Any, get_args

import sympy as sp

from symderive.errors import SymderiveError
from symderive.terms import Elementwise

__all__ = [
    "derivative", "entrywise", "expm", "hold", "inner", "logm", "logsumexp", "norm", "pinv",
    "relu", "scalar", "sigmoid", "softmax", "softplus", "vec",
]  # fmt: skip


class ScalarOperator(sp.Expr):  # type: ignore[misc]
    """A real number made from matrices. `doit` leaves it alone, since SymPy calls that unasked."""

    is_commutative = True
    is_real = True
    is_number = False

    def doit(self, **hints: Any) -> Any:
        return self

    def _eval_transpose(self) -> Any:
        return self


class MatrixOperator(sp.MatrixExpr):  # type: ignore[misc]
    """A matrix with the shape of its first argument, unless a subclass says otherwise."""

    @property
    def shape(self) -> Any:
        return _shape(self.args[0])

    def doit(self, **hints: Any) -> Any:
        return self

    def _entry(self, i: Any, j: Any, **hints: Any) -> Any:
        return sp.matrices.expressions.matexpr.MatrixElement(self, i, j)


class Scalar(ScalarOperator):
    pass


class Norm(ScalarOperator):
    pass


class Inner(ScalarOperator):
    pass


class LogSumExp(ScalarOperator):
    pass


class Hold(MatrixOperator):
    pass


class Entrywise(MatrixOperator):
    pass


class MatrixFunction(MatrixOperator):
    pass


class Softmax(MatrixOperator):
    pass


class Pinv(MatrixOperator):
    @property
    def shape(self) -> Any:
        return _shape(self.args[0])[::-1]


class Vec(MatrixOperator):
    @property
    def shape(self) -> Any:
        return sp.Mul(*_shape(self.args[0])), sp.S.One


class HeldDerivative(MatrixOperator):
    @property
    def shape(self) -> Any:
        body, variable = map(_shape, self.args)
        if (1, 1) in (body, variable):
            return variable if body == (1, 1) else body
        return sp.Mul(*body), sp.Mul(*variable)


class Member(MatrixOperator):
    """One of a family of matrices: a MatrixSymbol, then its subscripts."""


class Summed(MatrixOperator):
    """A Sum of matrices, which SymPy alone takes for a scalar."""

    @property
    def shape(self) -> Any:
        return _shape(self.args[0].function)


def _shape(expression: Any) -> Any:
    return expression.shape if expression.is_Matrix else (sp.S.One, sp.S.One)


def _operand(value: Any) -> Any:
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise SymderiveError(f"ops takes SymPy expressions, not {value!r}") from None


def scalar(matrix: Any) -> Any:
    """A 1×1 matrix as a number, to divide by, add to a number, or scale a matrix with."""
    matrix = _operand(matrix)
    if _shape(matrix) != (1, 1):
        raise SymderiveError(f"scalar needs a 1×1 matrix, and {matrix} is {_shape(matrix)}")
    return Scalar(matrix) if matrix.is_Matrix else matrix


def hold(expression: Any) -> Any:
    """Brackets that SymPy cannot open: `hold(A*B).T` stays the transpose of a product."""
    expression = _operand(expression)
    return Hold(expression) if expression.is_Matrix else Scalar(expression)


def norm(matrix: Any, kind: str | int = "2") -> Any:
    """The kinds are "2" (on a matrix, the spectral norm), "F", "1" and "inf"."""
    if str(kind) not in ("2", "F", "1", "inf"):
        raise SymderiveError(f'the kinds of norm are "2", "F", "1" and "inf", not {kind!r}')
    return Norm(_operand(matrix), sp.core.symbol.Str(str(kind)))


def inner(left: Any, right: Any) -> Any:
    """The sum of the products of matching entries."""
    return Inner(_operand(left), _operand(right))


def pinv(matrix: Any) -> Any:
    """The Moore–Penrose pseudo-inverse."""
    return Pinv(_operand(matrix))


def vec(matrix: Any) -> Any:
    """The columns, stacked."""
    return Vec(_operand(matrix))


def entrywise(function: str, operand: Any) -> Any:
    """A standard function, such as "exp" or "log", of each entry."""
    if function not in get_args(Elementwise):
        raise SymderiveError(
            f"entrywise knows {', '.join(get_args(Elementwise))}: not {function!r}"
        )
    operand = _operand(operand)
    applied = Entrywise(operand, sp.core.symbol.Str(function))
    return applied if operand.is_Matrix else Scalar(applied)


def expm(matrix: Any) -> Any:
    """The exponential of a square matrix."""
    return MatrixFunction(_operand(matrix), sp.core.symbol.Str("exp"))


def logm(matrix: Any) -> Any:
    """The logarithm of a positive definite matrix."""
    return MatrixFunction(_operand(matrix), sp.core.symbol.Str("log"))


def sigmoid(operand: Any) -> Any:
    return entrywise("sigmoid", operand)


def softplus(operand: Any) -> Any:
    return entrywise("softplus", operand)


def relu(operand: Any) -> Any:
    return entrywise("relu", operand)


def softmax(vector: Any) -> Any:
    return Softmax(_operand(vector))


def logsumexp(vector: Any) -> Any:
    return LogSumExp(_operand(vector))


def derivative(body: Any, variable: Any) -> Any:
    """Left unevaluated: a gradient in the variable's shape, or a Jacobian with a row an output."""
    body, variable = _operand(body), _operand(variable)
    result = HeldDerivative(body, variable)
    return Scalar(result) if result.shape == (1, 1) and not body.is_Matrix else result
