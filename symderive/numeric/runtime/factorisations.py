"""Inverses that solve with a factorisation."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy.linalg

from symderive.numeric.runtime.basics import (
    EPSILON,
    ROUNDOFF,
    Array,
    InputError,
    broken,
    is_symmetric,
    power_of_two,
    precision,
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

    def require_regular(self, reciprocal_condition: float) -> None:
        if not reciprocal_condition > ROUNDOFF.get():
            raise broken(f"{self.name} is invertible", f"it is singular to {precision()}")


def pivots_of(matrix: Array) -> Array:
    """Numbers whose product is the determinant of a matrix, which may be singular."""
    lu, swaps, _ = scipy.linalg.lapack.dgetrf(matrix)
    pivots: Array = np.where(swaps == np.arange(len(lu)), 1, -1) * lu.diagonal()
    return pivots


def difference(total: Array, subtracted: Array, name: str) -> Array:
    """`total`, if each row has kept some digits after a row of size `subtracted` was taken off."""
    left = np.abs(total).sum(axis=1, keepdims=True)
    if ((left > 0) & (left < 1e-11 * np.abs(subtracted))).any():
        raise InputError(
            f"the terms of {name} cancel and leave too few digits to invert it; "
            "if the data have a large offset, centre them first"
        )
    return total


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
    values, vectors = spectrum(matrix, f"{name} has no power {exponent}")
    root: Array = vectors * values**exponent @ vectors.T
    return root


def matrix_logarithm(matrix: Array, name: str) -> Array:
    values, vectors = spectrum(matrix, f"{name} has no logarithm")
    if not values.all():
        raise broken(f"{name} is positive definite", f"it is singular to {precision()}")
    logarithm: Array = vectors * np.log(values) @ vectors.T
    return logarithm


def spectrum(matrix: Array, complaint: str) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of a semidefinite matrix. Rounding noise becomes 0."""
    values, vectors = np.linalg.eigh(matrix)
    noise = max(len(values) * EPSILON, ROUNDOFF.get()) * abs(values[-1])
    if not is_symmetric(matrix) or values[0] < -noise:
        raise InputError(f"{complaint}: it is not positive semidefinite")
    return np.where(values > noise, values, 0.0), vectors
