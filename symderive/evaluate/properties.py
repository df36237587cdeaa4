"""What each property asks of a value: an equation, an inequality, or both."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from symderive.evaluate import values
from symderive.evaluate.linear_algebra import has_independent_columns, is_definite, squares_of
from symderive.evaluate.values import Matrix, Value, dimensions, hadamard, minus, times, transposed
from symderive.terms import Property


class Demand(NamedTuple):
    """`residual` is a polynomial of this degree, and is 0 where the property holds."""

    residual: Callable[[Value], Value]
    degree: int = 1


@cache
def band(rows: int, columns: int, inside: Callable[[int, int], bool]) -> Matrix:
    marks = [int(inside(i, j)) for i in range(rows) for j in range(columns)]
    return values.matrix(rows, columns, marks)


def _zero_outside(inside: Callable[[int, int], bool]) -> Demand:
    return Demand(lambda value: minus(value, hadamard(value, band(*dimensions(value), inside))))


def _off_orthonormal(value: Value) -> Value:
    return minus(times(transposed(value), value), values.identity(dimensions(value)[1]))


BANDS: dict[Property, Callable[[int, int], bool]] = {
    Property.DIAGONAL: lambda i, j: i == j,
    Property.UPPER_TRIANGULAR: lambda i, j: i <= j,
    Property.LOWER_TRIANGULAR: lambda i, j: i >= j,
}
_SYMMETRY = Demand(lambda value: minus(value, transposed(value)))

EQUATIONS = {
    Property.SYMMETRIC: _SYMMETRY,
    Property.POSITIVE_DEFINITE: _SYMMETRY,
    Property.POSITIVE_SEMIDEFINITE: _SYMMETRY,
    Property.SKEW: Demand(lambda value: values.plus(value, transposed(value))),
    **{held: _zero_outside(inside) for held, inside in BANDS.items()},
    Property.ORTHOGONAL: Demand(_off_orthonormal, 2),
    Property.ORTHONORMAL_COLUMNS: Demand(_off_orthonormal, 2),
    Property.ORTHONORMAL_ROWS: Demand(lambda value: _off_orthonormal(transposed(value)), 2),
    Property.IDEMPOTENT: Demand(lambda value: minus(times(value, value), value), 2),
    Property.UNIT_NORM: Demand(lambda value: _off_orthonormal(values.flattened(value)), 2),
    Property.BINARY: Demand(lambda value: minus(hadamard(value, value), value), 2),
    Property.SIGN: Demand(
        lambda value: minus(hadamard(value, value), values.filled(*dimensions(value))), 2
    ),
}

INEQUALITIES: dict[Property, Callable[[Matrix], bool]] = {
    Property.POSITIVE_DEFINITE: is_definite,
    Property.POSITIVE_SEMIDEFINITE: lambda plain: squares_of(plain) is not None,
    Property.INVERTIBLE: has_independent_columns,
    Property.FULL_COLUMN_RANK: has_independent_columns,
    Property.FULL_ROW_RANK: lambda plain: has_independent_columns(plain.transpose()),
    Property.NONZERO: lambda plain: any(abs(entry) > 0 for entry in plain.entries()),
    Property.POSITIVE: lambda plain: all(entry > 0 for entry in plain.entries()),
    Property.NONNEGATIVE: lambda plain: all(entry >= 0 for entry in plain.entries()),
}

NEEDS_SQUARE = frozenset(
    [
        Property.SYMMETRIC,
        Property.SKEW,
        Property.POSITIVE_DEFINITE,
        Property.POSITIVE_SEMIDEFINITE,
        Property.ORTHOGONAL,
        Property.IDEMPOTENT,
        Property.INVERTIBLE,
    ]
)
INDEPENDENT_COLUMNS = frozenset(
    [
        Property.POSITIVE_DEFINITE,
        Property.ORTHOGONAL,
        Property.ORTHONORMAL_COLUMNS,
        Property.INVERTIBLE,
        Property.FULL_COLUMN_RANK,
    ]
)
INDEPENDENT_ROWS = frozenset([Property.ORTHONORMAL_ROWS, Property.FULL_ROW_RANK])
ENTRYWISE = frozenset([Property.POSITIVE, Property.NONNEGATIVE, Property.BINARY, Property.SIGN])

_MIRRORED = {
    Property.UPPER_TRIANGULAR: Property.LOWER_TRIANGULAR,
    Property.ORTHONORMAL_COLUMNS: Property.ORTHONORMAL_ROWS,
    Property.FULL_COLUMN_RANK: Property.FULL_ROW_RANK,
}
_MIRRORED |= {after: before for before, after in _MIRRORED.items()}


def of_transpose(held: Property) -> Property:
    return _MIRRORED.get(held, held)


def is_zero(plain: Matrix) -> bool:
    return values.agree(plain, values.zeros(*dimensions(plain)))


def holds(held: Property, plain: Matrix) -> bool:
    if held in NEEDS_SQUARE and plain.nrows() != plain.ncols():
        return False
    if held in EQUATIONS and not is_zero(EQUATIONS[held].residual(plain)):
        return False
    return held not in INEQUALITIES or INEQUALITIES[held](plain)
