"""Matrices of rationals or of balls, and dual numbers over them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from operator import neg
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from symderive.evaluate.obstacles import MAX_BITS, Undefined, require_small
from symderive.terms import OverBudget

# FLINT mixes rationals with balls freely, which its type stubs do not say.
Real: TypeAlias = Any  # fmpq or arb
Matrix: TypeAlias = Any  # fmpq_mat or arb_mat
Value: TypeAlias = Any  # Matrix or Dual

PRECISION = 256
_TOLERANCE = fmpq(1, 2**70)
_levels = count(1)
_ONE = fmpq_mat(1, 1, [1])


class Dual:
    """`real + ε tangent` with ε² = 0. Both parts may hold the ε's of lower levels."""

    __slots__ = ("level", "real", "tangent")

    def __init__(self, level: int, real: Value, tangent: Value) -> None:
        self.level = level
        self.real = real
        self.tangent = tangent


def new_level() -> int:
    """An ε of its own keeps an inner derivative from seeing an outer one's direction."""
    return next(_levels)


def level_of(value: Value) -> int:
    return value.level if type(value) is Dual else 0


def standard(value: Value) -> Matrix:
    """The value with every ε set to 0."""
    while type(value) is Dual:
        value = value.real
    return value


def order(value: Value) -> int:
    """How many ε's can multiply each other in the value."""
    return 1 + max(order(value.real), order(value.tangent)) if type(value) is Dual else 0


def split(value: Value, level: int) -> tuple[Value, Value]:
    if level_of(value) == level:
        return value.real, value.tangent
    return value, zeros(*dimensions(value))


def dimensions(value: Value) -> tuple[int, int]:
    while type(value) is Dual:
        value = value.real
    return value.nrows(), value.ncols()


def is_exact(plain: Matrix) -> bool:
    return type(plain) is fmpq_mat


def matrix(rows: int, columns: int, entries: Sequence[Real]) -> Matrix:
    """From its entries, row by row."""
    kind: Any = arb_mat if arb in map(type, entries) else fmpq_mat
    return kind(rows, columns, entries)


def scalar(number: Real) -> Matrix:
    return arb_mat(1, 1, [number]) if type(number) is arb else _ONE * number


def zeros(rows: int, columns: int) -> Matrix:
    require_small(rows, columns)
    return fmpq_mat(rows, columns)


def filled(rows: int, columns: int, number: Real = 1) -> Matrix:
    require_small(rows, columns)
    return matrix(rows, columns, [number] * (rows * columns))


def unit(rows: int, columns: int, row: int, column: int) -> Matrix:
    result = zeros(rows, columns)
    result[row, column] = 1
    return result


def identity(size: int) -> Matrix:
    result = zeros(size, size)
    for i in range(size):
        result[i, i] = 1
    return result


def entrywise(change: Callable[[Real], Real], plain: Matrix) -> Matrix:
    rows, columns = plain.nrows(), plain.ncols()
    if rows == columns == 1:
        return scalar(change(plain[0, 0]))
    return matrix(rows, columns, [change(entry) for entry in plain.entries()])


def sign_of(number: Real) -> int:
    if number > 0:
        return 1
    if number < 0:
        return -1
    if number == 0:
        return 0
    raise Undefined("a value is too near 0 to tell its sign")


def may_be_zero(plain: Matrix) -> bool:
    return not any(entry > 0 or entry < 0 for entry in plain.entries())


def nearest_float(number: Real) -> float:
    """Infinite where the number is beyond the range of floats."""
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def work_of(plain: Matrix) -> int:
    """What computing the value is charged. Its corners show how long its numbers have grown."""
    rows, columns = plain.nrows(), plain.ncols()
    entries: int = rows * columns
    if type(plain) is not fmpq_mat or not entries:
        return entries // 16
    bits: int = plain[0, 0].height_bits() or plain[rows - 1, columns - 1].height_bits()
    if bits < 128:
        return entries // 16
    if bits > 2 * MAX_BITS:
        raise OverBudget(f"a number is over the limit of {MAX_BITS} bits for exact evaluation")
    # Multiplying long fractions and reducing them takes more than linear time.
    return entries * (1 + bits // 128 + (bits // 1024) ** 2 // 2) // 16


def agree(left: Matrix, right: Matrix) -> bool:
    """False only if they certainly differ; balls too wide to tell raise Undefined."""
    if is_exact(left) and is_exact(right):
        return bool(left == right)
    gaps = (left - right).entries()
    if any(gap > 0 or gap < 0 for gap in gaps):
        return False
    for gap, entry in zip(gaps, left.entries(), strict=True):
        if not gap.rad() < _TOLERANCE * (1 + abs(entry)):
            raise Undefined("rounding hides whether the sides agree")
    return True


def linear(change: Callable[[Matrix], Matrix], value: Value) -> Value:
    if type(value) is Dual:
        return Dual(value.level, linear(change, value.real), linear(change, value.tangent))
    return change(value)


def jointly_linear(change: Callable[[Sequence[Matrix]], Matrix], values: Sequence[Value]) -> Value:
    level = max(map(level_of, values))
    if not level:
        return change(values)
    reals, tangents = zip(*(split(value, level) for value in values), strict=True)
    return Dual(level, jointly_linear(change, reals), jointly_linear(change, tangents))


def bilinear(combine: Callable[[Matrix, Matrix], Matrix], a: Value, b: Value) -> Value:
    if type(a) is not Dual and type(b) is not Dual:
        return combine(a, b)
    if level_of(a) > level_of(b):
        return Dual(a.level, bilinear(combine, a.real, b), bilinear(combine, a.tangent, b))
    if level_of(a) < level_of(b):
        return Dual(b.level, bilinear(combine, a, b.real), bilinear(combine, a, b.tangent))
    tangent = plus(bilinear(combine, a.real, b.tangent), bilinear(combine, a.tangent, b.real))
    return Dual(a.level, bilinear(combine, a.real, b.real), tangent)


def plus(a: Value, b: Value) -> Value:
    if type(a) is not Dual and type(b) is not Dual:
        return a + b
    if level_of(a) == level_of(b):
        return Dual(a.level, plus(a.real, b.real), plus(a.tangent, b.tangent))
    high, low = (a, b) if level_of(a) > level_of(b) else (b, a)
    return Dual(high.level, plus(high.real, low), high.tangent)


def negated(value: Value) -> Value:
    return linear(neg, value)


def minus(a: Value, b: Value) -> Value:
    return plus(a, negated(b))


def scaled(value: Value, factor: Real) -> Value:
    return linear(lambda plain: _scale(plain, factor), value)


def _scale(plain: Matrix, factor: Real) -> Matrix:
    return (arb_mat(plain) if type(factor) is arb else plain) * factor


def _multiply(a: Matrix, b: Matrix) -> Matrix:
    if a.ncols() == b.nrows():
        return a * b
    return _scale(b, a[0, 0]) if a.nrows() == a.ncols() == 1 else _scale(a, b[0, 0])


def times(a: Value, b: Value) -> Value:
    """A matrix product, or a scaling by a 1×1 factor."""
    return bilinear(_multiply, a, b)


def _multiply_entries(a: Matrix, b: Matrix) -> Matrix:
    if a.nrows() == a.ncols() == 1:
        return a * b
    products = [x * y for x, y in zip(a.entries(), b.entries(), strict=True)]
    return matrix(a.nrows(), a.ncols(), products)


def hadamard(a: Value, b: Value) -> Value:
    return bilinear(_multiply_entries, a, b)


def transposed(value: Value) -> Value:
    return linear(lambda plain: plain.transpose(), value)


def total(value: Value) -> Value:
    return linear(lambda plain: scalar(sum(plain.entries())), value)


def inner(a: Value, b: Value) -> Value:
    if dimensions(a)[1] == 1:
        return times(transposed(a), b)
    return total(hadamard(a, b))


def trace(value: Value) -> Value:
    return linear(lambda plain: scalar(sum(plain[i, i] for i in range(plain.nrows()))), value)


def reshaped(value: Value, rows: int, columns: int) -> Value:
    """The same entries, row by row."""
    return linear(lambda plain: matrix(rows, columns, plain.entries()), value)


def flattened(value: Value) -> Value:
    rows, columns = dimensions(value)
    return value if columns == 1 else reshaped(value, rows * columns, 1)


def submatrix(value: Value, rows: Sequence[int], columns: Sequence[int]) -> Value:
    def pick(plain: Matrix) -> Matrix:
        return matrix(len(rows), len(columns), [plain[i, j] for i in rows for j in columns])

    return linear(pick, value)


def _stack(parts: Sequence[Matrix]) -> Matrix:
    rows, columns = sum(part.nrows() for part in parts), parts[0].ncols()
    require_small(rows, columns)
    return matrix(rows, columns, [entry for part in parts for entry in part.entries()])


def stacked_down(values: Sequence[Value]) -> Value:
    return values[0] if len(values) == 1 else jointly_linear(_stack, values)


def stacked_across(values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    return transposed(stacked_down([transposed(value) for value in values]))


def _kronecker(a: Matrix, b: Matrix) -> Matrix:
    rows, columns = a.nrows() * b.nrows(), a.ncols() * b.ncols()
    require_small(rows, columns)
    inside = b.tolist()
    entries = [x * y for outer in a.tolist() for row in inside for x in outer for y in row]
    return matrix(rows, columns, entries)


def kronecker(a: Value, b: Value) -> Value:
    return bilinear(_kronecker, a, b)


def diagonal_matrix(entries: Sequence[Real]) -> Matrix:
    size = len(entries)
    require_small(size, size)
    spread: list[Real] = [0] * (size * size)
    spread[:: size + 1] = entries
    return matrix(size, size, spread)
