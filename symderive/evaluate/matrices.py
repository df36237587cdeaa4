"""Random rational matrices that have given properties."""

from __future__ import annotations

import operator
from collections.abc import Collection
from enum import Enum, auto
from random import Random

from flint import fmpq

from symderive.evaluate import values
from symderive.evaluate.linear_algebra import pseudo_inverse
from symderive.evaluate.properties import BANDS, band
from symderive.evaluate.values import Matrix, identity, matrix
from symderive.terms import Property


class Style(Enum):
    """A leaning, which a symbol's properties override."""

    GENERIC = auto()
    POSITIVE = auto()
    NEGATIVE = auto()
    TINY = auto()
    LARGE = auto()
    NATURAL = auto()
    DEFINITE = auto()
    DOMINANT = auto()
    DEFICIENT = auto()
    ZERO = auto()


Pool = tuple[fmpq, ...]


def _pool(*numerators: int, over: int = 1) -> Pool:
    return tuple(fmpq(numerator, over) for numerator in numerators)


INTEGERS = _pool(*range(-13, -1), *range(2, 14))
# Small enough that exponentials and sigmoids do not saturate.
FRACTIONS = _pool(*range(-13, 0), *range(1, 14), over=14)
# Wide enough to fall on both sides of a corner such as that of |x + 20|.
HUGE = _pool(*range(-9000, -999, 1100), *range(1000, 9001, 1100))
SCATTERED = (
    *_pool(-300, -40, -9, -3, 2, 7, 30, 500),
    *_pool(-150, -70, -9, -1, 2, 30, 90, over=101),
)
BITS = _pool(0, 1)
DIGITS = _pool(0, 1, -1, 2)
_STYLE_POOLS = {
    Style.TINY: _pool(*range(1, 10), over=100),
    Style.LARGE: _pool(*range(10, 60)),
    Style.NATURAL: _pool(1, 2, 3, 4),
    Style.ZERO: _pool(0),
}
_ORTHONORMAL = {Property.ORTHOGONAL, Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS}
_SEMIDEFINITE = {Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE}


class Sampler:
    """Draws the value of one symbol. Rare mixtures of properties are left to the solver."""

    def __init__(self, choose: Random, pool: Pool, style: Style, held: Collection[Property]):
        self.choose = choose
        self.style = style
        self.held = held
        self.simple = pool is BITS or pool is DIGITS
        self.pool = _STYLE_POOLS.get(style, pool)
        if Property.BINARY in held:
            self.pool = BITS
        elif Property.SIGN in held:
            self.pool = _pool(-1, 1)
        elif Property.POSITIVE in held or style in (Style.POSITIVE, Style.DEFINITE):
            self.pool = tuple(abs(entry) or fmpq(1) for entry in self.pool)
        elif Property.NONNEGATIVE in held:
            self.pool = tuple(map(abs, self.pool))
        elif style is Style.NEGATIVE:
            self.pool = tuple(-abs(entry) or fmpq(-1) for entry in self.pool)

    def draw(self, rows: int, columns: int) -> Matrix:
        held = set(self.held)
        if held & _ORTHONORMAL:
            return values.submatrix(
                self._orthogonal(max(rows, columns)), range(rows), range(columns)
            )
        if Property.UNIT_NORM in held:
            return values.reshaped(self._unit(rows * columns), rows, columns)
        if Property.IDEMPOTENT in held:
            return self._projection(rows, symmetric=bool(held - {Property.IDEMPOTENT}))
        if Property.SKEW in held:
            return self._skew(rows)
        if self.style is Style.DOMINANT and rows == columns:
            value = self._gram(rows) + identity(rows) * (4 * rows * max(map(abs, self.pool)) + 1)
        elif held & _SEMIDEFINITE or (self.style is Style.DEFINITE and rows == columns):
            value = self._gram(rows)
        elif self.style is Style.DEFICIENT and min(rows, columns) > 1:
            rank = min(rows, columns) - 1
            value = self._any(rows, rank) * self._any(rank, columns)
            if Property.SYMMETRIC in held:
                value *= value.transpose()
            if held & BANDS.keys():
                value[0, 0] = 0
        else:
            value = self._any(rows, columns)
            if Property.SYMMETRIC in held:
                entries = [value[min(i, j), max(i, j)] for i in range(rows) for j in range(rows)]
                value = matrix(rows, rows, entries)
        return self._banded(value)

    def _any(self, rows: int, columns: int) -> Matrix:
        return matrix(rows, columns, self.choose.choices(self.pool, k=rows * columns))

    def _banded(self, value: Matrix) -> Matrix:
        for held, inside in BANDS.items():
            if held in self.held:
                value = values.hadamard(value, band(*values.dimensions(value), inside))
        return value

    def _is_banded(self) -> bool:
        return any(held in self.held for held in BANDS)

    def _skew(self, size: int) -> Matrix:
        upper = values.hadamard(self._any(size, size), band(size, size, operator.lt))
        return upper - upper.transpose()

    def _gram(self, size: int) -> Matrix:
        singular = self.style in (Style.DEFICIENT, Style.ZERO)
        singular &= Property.POSITIVE_DEFINITE not in self.held
        if size == 1:
            return values.scalar(0 if singular else abs(self.choose.choice(self.pool)) or 1)
        factor = self._any(size - singular, size)
        if singular and self._is_banded():
            factor *= values.diagonal_matrix([0] + [1] * (size - 1))
        gram = factor.transpose() * factor
        return gram if singular or gram.det() else gram + identity(size) * (max(self.pool) or 1)

    def _projection(self, size: int, *, symmetric: bool) -> Matrix:
        if self._is_banded() or size == 1:
            return values.diagonal_matrix(self.choose.choices(BITS, k=size))
        invertible = {Property.INVERTIBLE, Property.POSITIVE_DEFINITE} & set(self.held)
        if invertible or self.style is Style.LARGE:
            return identity(size)
        rank = self.choose.randrange(1, size)
        onto = self._any(size, rank)
        along = onto.transpose() if symmetric else self._any(rank, size)
        inside = along * onto
        return onto * inside.inv() * along if inside.det() else onto * pseudo_inverse(onto)

    def _unit(self, length: int) -> Matrix:
        """By stereographic projection, which reaches every rational point of the sphere."""
        sign = self.choose.choice((-1, 1))
        flat = self.choose.choices(self.pool, k=length - 1)
        square = sum((entry**2 for entry in flat), fmpq(0))
        entries = [2 * entry / (square + 1) for entry in flat] + [
            sign * (square - 1) / (square + 1)
        ]
        if Property.POSITIVE in self.held or Property.NONNEGATIVE in self.held:
            entries = list(map(abs, entries))
        return matrix(length, 1, entries)

    def _orthogonal(self, size: int) -> Matrix:
        one = identity(size)
        if {Property.POSITIVE_DEFINITE, Property.IDEMPOTENT} & set(self.held):
            return one
        if Property.SYMMETRIC in self.held:
            return one - 2 * self._projection(size, symmetric=True)
        signs = values.diagonal_matrix(self.choose.choices((-1, 1), k=size))
        if self._is_banded():
            value = signs
        elif Property.BINARY in self.held or Property.NONNEGATIVE in self.held:
            return values.submatrix(one, self.choose.sample(range(size), size), range(size))
        elif self.simple and self.choose.random() < 0.7:
            value = values.submatrix(signs, self.choose.sample(range(size), size), range(size))
        else:
            skew = self._skew(size)
            value = (one - skew) * (one + skew).inv() * signs
        if self.style is Style.NEGATIVE and value.det() > 0:
            value *= one - 2 * values.unit(size, size, 0, 0)
        return value
