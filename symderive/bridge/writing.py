"""Terms as the SymPy expressions that a user would have typed."""

from __future__ import annotations

from typing import Any

import sympy as sp

from symderive import ops
from symderive import terms as t
from symderive.bridge.names import Names
from symderive.bridge.reading import FUNCTIONS, OPERATORS
from symderive.bridge.spelling import plain_name
from symderive.terms import Index, Position, Shifted, Term, Unsupported

_FUNCTIONS = {name: function for function, name in FUNCTIONS.items()} | {"sqrt": sp.sqrt}
_OPERATORS = {node: operator for operator, node in OPERATORS.items()}


def to_sympy(term: Term, names: Names | None = None) -> Any:
    """A scalar made of matrices, such as xᵀx, is a 1×1 matrix. Raises Unsupported."""
    return _Writer(names or Names()).of(t.unfold(term))


class _Writer:
    def __init__(self, names: Names) -> None:
        self.names = names

    def scalar(self, term: Term) -> Any:
        return ops.scalar(self.of(term))

    def matrix(self, term: Term) -> Any:
        return _as_matrix(self.of(term))

    def of(self, term: Term) -> Any:
        for part in (self._leaf, self._algebra, self._entrywise, self._structure):
            if (found := part(term)) is not None:
                return found
        raise Unsupported(f"SymPy has no form for this {type(term).__name__}")

    def _leaf(self, term: Term) -> Any:
        match term:
            case t.Symbol(_, shape, positions):
                base, subscripts = self.names.sympy(term), list(map(self._position, positions))
                if not positions:
                    return base
                return base[subscripts] if shape.is_scalar else ops.Member(base, *subscripts)
            case t.Number(value):
                return sp.Rational(*value.as_integer_ratio())
            case t.Pi():
                return sp.pi
            case t.SizeValue(size):
                return self.names.sympy_size(size)
            case t.IndexValue(index):
                return self._position(index) + 1
            case t.Identity() | t.Ones() | t.Zero() if term.shape.is_scalar:
                return sp.Integer(not isinstance(term, t.Zero))
            case t.Identity(size):
                return sp.Identity(self.names.sympy_size(size))
            case t.Ones(shape):
                return sp.OneMatrix(*map(self.names.sympy_size, shape))
            case t.Zero(shape):
                return sp.ZeroMatrix(*map(self.names.sympy_size, shape))
        return None

    def _algebra(self, term: Term) -> Any:
        match term:
            case t.Add(summands):
                parts = list(map(self.of, summands))
                if not all(part.is_Matrix for part in parts):
                    parts = list(map(ops.scalar, parts))
                return sum(parts[1:], parts[0])
            case t.Negate(operand):
                return -self.of(operand)
            case t.Product():
                return _times(self.of(term.left), self.of(term.right))
            case t.Quotient(top, bottom) if bottom.shape.is_scalar:
                divisor = self.scalar(bottom)
                return (self.of(top) if divisor.is_Number else self._loose(top)) / divisor
            case t.Power(base, exponent) if base.shape.is_scalar:
                return self.scalar(base) ** self.scalar(exponent)
            case t.Power(base, exponent):
                matrix, power = self.of(base), self.scalar(exponent)
                # SymPy would turn the root of A² into A.
                is_safe = power.is_Integer or isinstance(matrix, sp.MatrixSymbol)
                return (matrix if is_safe else ops.hold(matrix)) ** power
            case t.Transpose(operand):
                inner = self.of(operand)
                return inner.T if inner.is_Matrix else inner
            case t.Inverse(operand):
                inner = self.of(operand)
                return inner.inverse() if inner.is_Matrix else 1 / inner
            case t.Norm(operand, kind):
                return ops.norm(self.of(operand), kind)
            case t.MatrixFunction(function, operand):
                return (ops.expm if function == "exp" else ops.logm)(self.matrix(operand))
            case t.Kronecker(left, right):
                return sp.KroneckerProduct(self.matrix(left), self.matrix(right))
            case t.Derivative(body, variable, transposed):
                result = ops.derivative(self.of(body), self.of(variable))
                return result.T if transposed and result.is_Matrix else result
            case t.Call(name, arguments):
                function = sp.Function(plain_name(name))
                return function(*map(self.of, arguments)) if term.shape.is_scalar else None
        return None

    def _loose(self, term: Term) -> Any:
        return self.scalar(term) if term.shape.is_scalar else self.of(term)

    def _entrywise(self, term: Term) -> Any:
        match term:
            case t.Apply(function, operand) if operand.shape.is_scalar and function in _FUNCTIONS:
                return _FUNCTIONS[function](self.scalar(operand))
            case t.Apply(function, operand):
                return ops.entrywise(function, self._loose(operand))
            case t.Quotient(top, bottom):
                reciprocal = t.HadamardPower(bottom, t.number(-1))
                return self.of((t.Product if top.shape.is_scalar else t.Hadamard)(top, reciprocal))
            case t.Hadamard(left, right) if term.shape.is_scalar:
                return self.scalar(left) * self.scalar(right)
            case t.Hadamard(left, right):
                return sp.HadamardProduct(self.of(left), self.of(right))
            case t.HadamardPower(base, exponent):
                return sp.HadamardPower(self._loose(base), self.scalar(exponent))
        return None

    def _structure(self, term: Term) -> Any:
        match term:
            case t.Blocks(rows) if all(block.shape.is_scalar for row in rows for block in row):
                return sp.ImmutableMatrix([list(map(self.scalar, row)) for row in rows])
            case t.Blocks(rows):
                return sp.BlockMatrix([list(map(self.matrix, row)) for row in rows])
            case t.Entry(operand, row, column):
                return self._entry(self.matrix(operand), row, column, term.shape.is_scalar)
            case t.Basis(size, position):
                return self.of(t.Entry(t.Identity(size), None, position))
            case t.Delta(left, right):
                return sp.KroneckerDelta(self._position(left), self._position(right))
            case t.SumOver(index, body, first, last) | t.ProductOver(index, body, first, last):
                ends = self._position(first or t.ONE), self._position(last or index.size)
                kind = sp.Sum if isinstance(term, t.SumOver) else sp.Product
                total = kind(self._loose(body), (self._position(index), *ends))
                return total if body.shape.is_scalar else ops.Summed(total)
        if type(term) in _OPERATORS:
            return _OPERATORS[type(term)](*map(self.matrix, t.children(term)))
        return None

    def _entry(self, matrix: Any, row: Position | None, column: Position | None, one: bool) -> Any:
        if one:
            at = (self._position(position or t.ONE) for position in (row, column))
            return sp.matrices.expressions.matexpr.MatrixElement(matrix, *at)
        starts = (None if at is None else self._position(at) for at in (row, column))
        return sp.MatrixSlice(matrix, *(slice(None) if at is None else at for at in starts))

    def _position(self, position: Position) -> Any:
        if isinstance(position, Shifted):
            return self._position(position.variable) + position.by
        if isinstance(position, Index):
            letter = self.names.known(position.name)
            if letter not in self.names.indices:
                letter = sp.Symbol(plain_name(position.name), integer=True)
            return letter
        return self.names.sympy_size(position) - 1


def _as_matrix(value: Any) -> Any:
    return value if value.is_Matrix else value * sp.Identity(1)


def _times(left: Any, right: Any) -> Any:
    if left.is_Matrix and right.is_Matrix and left.cols != right.rows:
        return ops.scalar(left) * right if left.shape == (1, 1) else ops.scalar(right) * left
    return left * right
