"""Inverses that solve with a factorisation."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy.linalg

from symderive.numeric.runtime.basics import (
    EPSILON,
    Array,
    InputError,
    broken,
    is_symmetric,
    power_of_two,
)
from symderive.numeric.runtime.operators import Diagonal, Operator


class Inverse(Operator):
    """The inverse of the matrix called `name`, which is factorised once."""

    name: str

    def pivots(self) -> Array:
        """Numbers whose product is the determinant of the matrix."""
        raise NotImplementedError

    def log_det(self, absolute: bool = False) -> np.float64:
        """Of the matrix itself. A sum of logarithms, where the determinant would overflow."""
        pivots = self.pivots()
        if not absolute and np.count_nonzero(pivots < 0) % 2:
            raise broken(f"the determinant of {self.name} is positive", "it is negative")
        return np.float64(np.log(np.abs(pivots)).sum())

    def det(self) -> np.float64:
        """Of the matrix itself."""
        return np.float64(np.sign(self.pivots()).prod() * np.exp(self.log_det(absolute=True)))

    def require_regular(self, reciprocal_condition: float) -> None:
        if not reciprocal_condition > EPSILON:
            raise broken(f"{self.name} is invertible", "it is singular to working precision")


class DiagonalInverse(Diagonal, Inverse):
    def __init__(self, entries: Array, name: str) -> None:
        self.name = name
        self.require_regular(float(entries.all()))
        super().__init__(1 / entries)

    def pivots(self) -> Array:
        return 1 / self.entries


class TriangularInverse(Inverse):
    def __init__(self, matrix: Array, name: str, lower: bool) -> None:
        self.name, self.shape, self.matrix, self.lower = name, matrix.shape, matrix, lower
        self.require_regular(float(self.pivots().all()))

    def pivots(self) -> Array:
        return self.matrix.diagonal()

    def apply(self, other: Array, transposed: bool = False) -> Array:
        solution: Array = scipy.linalg.solve_triangular(
            self.matrix, other, int(transposed), self.lower, check_finite=False
        )
        return solution

    def apply_transposed(self, other: Array) -> Array:
        return self.apply(other, transposed=True)


class CholeskyInverse(Inverse):
    def __init__(self, matrix: Array, name: str) -> None:
        self.name, self.shape = name, matrix.shape
        if not is_symmetric(matrix):
            raise broken(f"{name} is positive definite", "it is not symmetric")
        self.upper, failed = scipy.linalg.lapack.dpotrf(matrix)
        if failed:
            raise broken(f"{name} is positive definite", "it has an eigenvalue of 0 or less")
        balanced = self.upper / np.sqrt(matrix.diagonal())
        self.require_regular(scipy.linalg.lapack.dpocon(balanced, 1.0)[0] / 2)

    def pivots(self) -> Array:
        return np.array(self.upper.diagonal() ** 2)

    def apply(self, other: Array) -> Array:
        solution: Array = scipy.linalg.lapack.dpotrs(self.upper, other)[0]
        return solution


class LUInverse(Inverse):
    """Rows and columns are balanced first, so that units do not pass for ill-conditioning."""

    def __init__(self, matrix: Array, name: str) -> None:
        self.name, self.shape, self.matrix = name, matrix.shape, matrix
        self.rows = power_of_two(np.abs(matrix).max(axis=1))[:, None]
        if not np.isfinite(matrix).all():
            raise OverflowError(f"an entry of {name} overflows or is undefined")
        balanced = matrix / self.rows
        self.columns = power_of_two(np.abs(balanced).max(axis=0))[:, None]
        balanced /= self.columns.T
        self.lu, self.swaps, _ = scipy.linalg.lapack.dgetrf(balanced)
        self.require_regular(scipy.linalg.lapack.dgecon(self.lu, np.linalg.norm(balanced, 1))[0])

    def pivots(self) -> Array:
        signs = np.where(self.swaps == np.arange(len(self.lu)), 1, -1)
        return np.column_stack([signs * self.lu.diagonal(), self.rows, self.columns])

    def apply(self, other: Array) -> Array:
        solution: Array = scipy.linalg.lapack.dgetrs(self.lu, self.swaps, other / self.rows)[0]
        return solution / self.columns

    def apply_transposed(self, other: Array) -> Array:
        scaled = other / self.columns
        solution: Array = scipy.linalg.lapack.dgetrs(self.lu, self.swaps, scaled, trans=1)[0]
        return solution / self.rows


def matrix_power(matrix: Array, exponent: Any, name: str) -> Array:
    """Any whole power; other powers of a positive semidefinite matrix."""
    if exponent == int(exponent):
        base = matrix if exponent >= 0 else LUInverse(matrix, name).dense()
        return np.array(np.linalg.matrix_power(base, abs(int(exponent))), dtype=np.float64)
    values, vectors = np.linalg.eigh(matrix)
    noise = len(values) * EPSILON * abs(values[-1])
    if not is_symmetric(matrix) or values[0] < -noise:
        raise InputError(f"{name} has no power {exponent}: it is not positive semidefinite")
    root: Array = vectors * np.where(values > noise, values, 0.0) ** exponent @ vectors.T
    return root
