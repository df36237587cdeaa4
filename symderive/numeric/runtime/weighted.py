"""Least squares with weights or a penalty whose signs are known only at run time."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy.linalg

from symderive.numeric.runtime.basics import EPSILON, Array, is_diagonal, is_symmetric
from symderive.numeric.runtime.factorisations import (
    CholeskyInverse,
    Inverse,
    LUInverse,
    TriangularInverse,
)
from symderive.numeric.runtime.least_squares import NormalEquations
from symderive.numeric.runtime.operators import Diagonal, Operator, add_diagonal


class WeightedNormalEquations(Inverse):
    """The inverse of scale A^T W A + ridge I, called `name`; `fit` is that inverse times A^T W.

    With W = C^T C it is plain least squares in C A. If W or the sum is indefinite, it is LU.
    """

    def __init__(
        self, A: Array, name: str, weight: Any = None, scale: float = 1.0, ridge: float = 0.0
    ) -> None:
        self.name, self.shape = name, (A.shape[1], A.shape[1])
        root = None if weight is None else weight_root(weight)
        self.inverse: Inverse
        if scale and ridge / scale >= 0 and (weight is None or root is not None):
            whitened = A if root is None else root @ A
            self.inverse = NormalEquations(whitened, f"{name} is invertible", ridge / scale)
            fit = self.inverse.fit if root is None else Composed(self.inverse.fit, root)
            self.scale = scale
        else:
            weighted = A.T if weight is None else A.T @ weight
            self.inverse = LUInverse(add_diagonal(scale * (weighted @ A), ridge), name)
            fit, self.scale = Composed(self.inverse, weighted), 1.0
        self.fit = Composed(Diagonal(np.full(A.shape[1], 1 / self.scale)), fit)

    def pivots(self) -> Array:
        return np.append(self.inverse.pivots(), np.full(self.shape[0], self.scale))

    def apply(self, other: Array) -> Array:
        return self.inverse.apply(other) / self.scale

    def apply_transposed(self, other: Array) -> Array:
        return self.inverse.apply_transposed(other) / self.scale


class Composed(Operator):
    def __init__(self, left: Operator, right: Any) -> None:
        self.left, self.right, self.shape = left, right, (left.shape[0], right.shape[1])

    def apply(self, other: Array) -> Array:
        return self.left.apply(self.right @ other)

    def apply_transposed(self, other: Array) -> Array:
        product: Array = self.right.T @ (self.left.T @ other)
        return product


def weight_root(weight: Any) -> Array | Operator | None:
    """C with C^T C = weight, or None if none is found."""
    if isinstance(weight, np.ndarray) and is_diagonal(weight):
        weight = Diagonal(weight.diagonal())
    if isinstance(weight, Diagonal):
        return Diagonal(np.sqrt(weight.entries)) if weight.entries.min() >= 0 else None
    if isinstance(weight, CholeskyInverse):
        return TriangularInverse(weight.upper.T, weight.name, lower=True)
    matrix = weight.matrix if isinstance(weight, LUInverse) else weight
    if isinstance(matrix, Operator):
        return None
    if not is_symmetric(matrix, slack=len(matrix) * EPSILON):
        return None
    upper, failed = scipy.linalg.lapack.dpotrf(matrix)
    if failed:
        return None
    return upper if matrix is weight else TriangularInverse(upper.T, weight.name, lower=True)
