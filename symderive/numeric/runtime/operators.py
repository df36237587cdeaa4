"""Matrices that are multiplied with and never formed, and the cheapest order of a product."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import Array


class Operator:
    """A matrix known by its action."""

    __array_ufunc__ = None  # makes `array @ operator` come to __rmatmul__
    shape: tuple[int, ...]

    def apply(self, other: Array) -> Array:
        raise NotImplementedError

    def apply_transposed(self, other: Array) -> Array:
        return self.apply(other)

    def dense(self) -> Array:
        rows, columns = self.shape
        if rows < columns:
            return self.apply_transposed(np.eye(rows)).T
        return self.apply(np.eye(columns))

    @property
    def T(self) -> Operator:
        return Transposed(self)

    def __matmul__(self, other: Any) -> Array:
        return self.apply(dense(other))

    def __rmatmul__(self, other: Array) -> Array:
        return self.apply_transposed(other.T).T


class Transposed(Operator):
    def __init__(self, operator: Operator) -> None:
        self.operator, self.shape = operator, operator.shape[::-1]

    def apply(self, other: Array) -> Array:
        return self.operator.apply_transposed(other)

    def apply_transposed(self, other: Array) -> Array:
        return self.operator.apply(other)


def dense(matrix: Array | Operator) -> Array:
    return matrix.dense() if isinstance(matrix, Operator) else matrix


class Formed(Operator):
    def __init__(self, matrix: Any) -> None:
        self.matrix: Array = matrix
        self.shape = matrix.shape

    def apply(self, other: Array) -> Array:
        return self.matrix @ other

    def apply_transposed(self, other: Array) -> Array:
        return self.matrix.T @ other


class Diagonal(Operator):
    def __init__(self, entries: Array) -> None:
        self.entries = entries.reshape(-1, 1)
        self.shape = (entries.size, entries.size)

    def apply(self, other: Array) -> Array:
        return self.entries * other


class Kronecker(Operator):
    def __init__(self, left: Any, right: Any) -> None:
        self.left, self.right = left, right
        self.shape = (left.shape[0] * right.shape[0], left.shape[1] * right.shape[1])

    def apply(self, other: Array) -> Array:
        result = other.reshape(self.left.shape[1], self.right.shape[1], -1)
        for factor in (self.left, self.right):
            product = factor @ result.reshape(len(result), -1)
            result = product.reshape(len(product), *result.shape[1:]).swapaxes(0, 1)
        return result.reshape(self.shape[0], -1)

    def apply_transposed(self, other: Array) -> Array:
        return Kronecker(self.left.T, self.right.T).apply(other)

    def dense(self) -> Array:
        return np.asarray(np.kron(dense(self.left), dense(self.right)), dtype=np.float64)


def chain(*factors: Any) -> Array:
    """The product, bracketed in the way that is cheapest for these sizes."""
    sizes = [factors[0].shape[0], *(factor.shape[1] for factor in factors)]

    @cache
    def best(start: int, stop: int) -> tuple[int, int]:
        cuts = range(start + 1, stop)
        return min(((cost(start, cut, stop), cut) for cut in cuts), default=(0, start))

    def cost(start: int, cut: int, stop: int) -> int:
        alone = [factors[a] for a, b in ((start, cut), (cut, stop)) if b == a + 1]
        is_scaling = sum(isinstance(factor, Diagonal) for factor in alone) == 1
        work: int = sizes[start] * sizes[stop] * (1 if is_scaling else sizes[cut])
        return work + best(start, cut)[0] + best(cut, stop)[0]

    def multiply(start: int, stop: int) -> Any:
        cut = best(start, stop)[1]
        return factors[start] if cut == start else multiply(start, cut) @ multiply(cut, stop)

    return dense(multiply(0, len(factors)))


def diagonal_of(*factors: Any) -> Array:
    """The diagonal of a product of two or more factors, with no other entry worked out."""
    cut = min(range(1, len(factors)), key=lambda k: factors[k].shape[0])
    left, right = chain(*factors[:cut]), chain(*factors[cut:])
    # Narrow strips keep both operands in the cache.
    strips = [slice(start, start + 64) for start in range(0, len(right), 64)]
    total = sum(np.einsum("ij,ji->i", left[:, strip], right[strip]) for strip in strips)
    return np.reshape(total, (-1, 1))


def trace_of(*factors: Any) -> np.float64:
    """The trace of a product, rotated to begin at its narrowest point."""
    start = min(range(len(factors)), key=lambda k: factors[k].shape[0])
    return np.float64(diagonal_of(*factors[start:], *factors[:start]).sum())


def add_diagonal(matrix: Array, entries: Any) -> Array:
    result = matrix.astype(np.float64)
    result[np.diag_indices(len(result))] += np.ravel(entries)
    return result
