"""Symbols, constants, and the operators of matrix algebra, each with its shape rule."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from symderive.terms.base import Term
from symderive.terms.operators import (
    BILINEAR,
    LAID_OUT,
    LEAF,
    LINEAR,
    NONLINEAR,
    Linearity,
    Operator,
    Trait,
)
from symderive.terms.sizes import ONE, SCALAR, Index, Position, Shape, ShapeError, Size

Elementwise = Literal[
    "exp", "log", "sqrt", "abs", "sign", "sin", "cos", "tan", "sinh", "cosh", "tanh",
    "sigmoid", "softplus", "relu", "arctan", "erf",
]  # fmt: skip


def require(holds: bool, complaint: str, *shapes: Shape) -> None:
    if not holds:
        raise ShapeError(complaint.format(*shapes))


def square(term: Term, what: str) -> Shape:
    require(term.shape.is_square, f"{what} needs a square matrix, not {{}}", term.shape)
    return term.shape


class Symbol(Term):
    """A named value; `name` is the author's LaTeX.

    A member of a family has `positions`, and `#1`, `#2` stand for them in the name, as in
    `x^{(#1)}`. A name has one shape throughout a claim and its context.
    """

    name: str
    declared: Shape = SCALAR
    positions: tuple[Position, ...] = ()

    operator = LEAF

    def find_shape(self) -> Shape:
        return self.declared


class Scalar(Term):
    """Base of the leaves that are always 1×1."""

    operator = LEAF

    def find_shape(self) -> Shape:
        return SCALAR


class Number(Scalar):
    value: Fraction


class Pi(Scalar):
    pass


class SizeValue(Scalar):
    """A size used as a number: the n of 1/n."""

    size: Size


class IndexValue(Scalar):
    """An index used as a number: the t of γ^t."""

    index: Index


class Identity(Term):
    size: Size

    operator = LEAF

    def find_shape(self) -> Shape:
        return Shape(self.size, self.size)


class Zero(Term):
    declared: Shape

    operator = LEAF

    def find_shape(self) -> Shape:
        return self.declared


class Ones(Term):
    declared: Shape

    operator = LEAF

    def find_shape(self) -> Shape:
        return self.declared


class Add(Term):
    """`a - b` is `Add((a, Negate(b)))`. Nothing broadcasts: 1 - h needs Ones."""

    terms: tuple[Term, ...]

    operator = LINEAR

    def find_shape(self) -> Shape:
        first = self.terms[0].shape
        for term in self.terms:
            require(term.shape == first, "cannot add {} and {}", first, term.shape)
        return first


class Negate(Term):
    operand: Term

    operator = LINEAR

    def find_shape(self) -> Shape:
        return self.operand.shape


class Product(Term):
    """A matrix product, or a scaling if either factor is 1×1."""

    left: Term
    right: Term

    operator = BILINEAR

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        if left.is_scalar or right.is_scalar:
            return right if left.is_scalar else left
        require(left.columns == right.rows, "cannot multiply {} by {}", left, right)
        return Shape(left.rows, right.columns)


class Quotient(Term):
    """Division by a scalar, or entry by entry if the shapes are equal or the top is a scalar."""

    numerator: Term
    denominator: Term

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        top, bottom = self.numerator.shape, self.denominator.shape
        fits = bottom.is_scalar or top.is_scalar or top == bottom
        require(fits, "cannot divide {} by {}", top, bottom)
        return top if bottom.is_scalar else bottom


class Power(Term):
    """A real power of a scalar; an integer power of a matrix; ±1/2 of a semidefinite one."""

    base: Term
    exponent: Term

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        require(self.exponent.shape.is_scalar, "an exponent cannot be {}", self.exponent.shape)
        return square(self.base, "a power")


class Transpose(Term):
    operand: Term

    operator = LINEAR

    def find_shape(self) -> Shape:
        return self.operand.shape.transposed


class Inverse(Term):
    operand: Term

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        return square(self.operand, "an inverse")


class PseudoInverse(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.JUMPS, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.operand.shape.transposed


class Trace(Term):
    operand: Term

    operator = Operator(Linearity.LINEAR, Trait.PLAIN, r"\operatorname{tr}")

    def find_shape(self) -> Shape:
        square(self.operand, "a trace")
        return SCALAR


class Determinant(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.PLAIN, r"\det")

    def find_shape(self) -> Shape:
        square(self.operand, "a determinant")
        return SCALAR


class Norm(Term):
    """On a matrix, "2" is the spectral norm, and "1" and "inf" are the induced norms."""

    operand: Term
    kind: Literal["2", "F", "1", "inf"] = "2"

    operator = Operator(Linearity.NONE, Trait.CORNERS, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR


class Inner(Term):
    """The sum of the products of matching entries."""

    left: Term
    right: Term

    operator = BILINEAR

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        require(left == right, "no inner product of {} with {}", left, right)
        return SCALAR


class Apply(Term):
    """A standard function, applied to each entry."""

    function: Elementwise
    operand: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.operand.shape


class MatrixFunction(Term):
    """The exponential of a square matrix, or the logarithm of a positive definite one."""

    function: Literal["exp", "log"]
    operand: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, LAID_OUT)

    def find_shape(self) -> Shape:
        return square(self.operand, f"{self.function}m")


class Cases(Term):
    """Entry by entry, `then` where `test` stands in the relation to 0, and `otherwise` elsewhere.

    A 1×1 test chooses between whole values, and the one that it passes over need not be defined.
    With no `otherwise`, there is a value only where the condition holds.
    """

    test: Term
    relation: Literal[">", ">=", "="]
    then: Term
    otherwise: Term | None

    operator = Operator(Linearity.NONE, Trait.CORNERS | Trait.JUMPS, LAID_OUT)

    def find_shape(self) -> Shape:
        test, then, otherwise = (
            self.test.shape,
            self.then.shape,
            (self.otherwise or self.then).shape,
        )
        require(then == otherwise, "one case is {} and another is {}", then, otherwise)
        require(test.is_scalar or test == then, "a {} condition cannot choose a {}", test, then)
        return then


class Softmax(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, r"\operatorname{softmax}")

    def find_shape(self) -> Shape:
        require(self.operand.shape.is_vector, "softmax needs a vector, not {}", self.operand.shape)
        return self.operand.shape


class LogSumExp(Term):
    operand: Term

    operator = Operator(Linearity.NONE, Trait.TRANSCENDENTAL, r"\operatorname{logsumexp}")

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR


class Largest(Term):
    """The largest entry."""

    operand: Term

    operator = Operator(Linearity.NONE, Trait.CORNERS, r"\max")

    def find_shape(self) -> Shape:
        return self.operand.shape and SCALAR


class Hadamard(Term):
    left: Term
    right: Term

    operator = BILINEAR

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        require(left == right, "no entrywise product of {} with {}", left, right)
        return left


class HadamardPower(Term):
    base: Term
    exponent: Term

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        require(self.exponent.shape.is_scalar, "an exponent cannot be {}", self.exponent.shape)
        return self.base.shape


class Kronecker(Term):
    left: Term
    right: Term

    operator = BILINEAR

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        return Shape(left.rows.times(right.rows), left.columns.times(right.columns))


class Vec(Term):
    """The columns, stacked."""

    operand: Term

    operator = Operator(Linearity.LINEAR, Trait.PLAIN, r"\operatorname{vec}")

    def find_shape(self) -> Shape:
        return Shape(self.operand.shape.length, ONE)


class Diag(Term):
    """The diagonal matrix of a vector."""

    operand: Term

    operator = Operator(Linearity.LINEAR, Trait.PLAIN, r"\operatorname{diag}")

    def find_shape(self) -> Shape:
        shape = self.operand.shape
        require(shape.is_vector, "diag needs a vector, not {}", shape)
        return Shape(shape.length, shape.length)


class DiagonalOf(Term):
    """The diagonal of a matrix, as a column."""

    operand: Term

    operator = Operator(Linearity.LINEAR, Trait.PLAIN, r"\operatorname{diag}")

    def find_shape(self) -> Shape:
        return Shape(square(self.operand, "a diagonal").rows, ONE)


class Blocks(Term):
    """A written-out matrix, whose entries may be matrices."""

    rows: tuple[tuple[Term, ...], ...]

    operator = LINEAR

    def find_shape(self) -> Shape:
        height = width = Size.of(0)
        for row in self.rows:
            require(len(row) == len(self.rows[0]), "the rows of a matrix differ in length")
            for block, top in zip(row, self.rows[0], strict=True):
                shape, first = block.shape, row[0].shape
                require(shape.rows == first.rows, "a {} block is beside a {} one", shape, first)
                fits = shape.columns == top.shape.columns
                require(fits, "a {} block is below a {} one", shape, top.shape)
            height = height.plus(row[0].shape.rows)
        for top in self.rows[0]:
            width = width.plus(top.shape.columns)
        return Shape(height, width)
