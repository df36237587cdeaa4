"""Least squares: a triangular factor by Cholesky or QR, then iterative refinement."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import scipy.linalg

from symderive.numeric.runtime.basics import (
    EPSILON,
    ROUNDOFF,
    Array,
    InputError,
    broken,
    power_of_two,
    precision,
)
from symderive.numeric.runtime.compensated import normal_residual
from symderive.numeric.runtime.factorisations import Inverse
from symderive.numeric.runtime.operators import Formed, Operator

# Reciprocal condition numbers of A with balanced columns. Above the first, Cholesky's factor is
# good enough to refine with; above the second, one step in working precision is enough; above the
# third, Cholesky alone is as accurate as QR.
CHOLESKY_LIMIT, ONE_STEP_LIMIT, NO_STEP_LIMIT = 1e-5, 1e-3, 0.2
# Below this many multiplications, compensated residuals cost too little to forgo.
SMALL_PROBLEM = 20_000


class NormalEquations(Inverse):
    """The inverse of A^T A + ridge I. `assumption` says in words that it exists."""

    def __init__(self, A: Array, assumption: str, ridge: float = 0.0) -> None:
        self.A, self.assumption, self.ridge = A, assumption, ridge
        self.shape = (A.shape[1], A.shape[1])

    @cached_property
    def factor(self) -> tuple[Array, Array, float]:
        """R with balanced columns, their scales, and R's reciprocal condition number."""
        noise = rank_noise(self.A)
        gram = self.A.T @ self.A
        gram[np.diag_indices(len(gram))] += self.ridge
        if gram.diagonal().min() > 1e-250 and np.isfinite(gram).all():
            upper, failed = scipy.linalg.lapack.dpotrf(gram)
            if not failed and (factor := balanced(upper))[2] > max(CHOLESKY_LIMIT, noise):
                return factor
        # Householder QR, a strip at a time, so that A is never copied whole.
        upper = np.sqrt(self.ridge) * np.eye(len(gram))
        height = max(4096, 8 * len(gram))
        for start in range(0, len(self.A), height):
            upper = np.linalg.qr(np.vstack([self.A[start : start + height], upper]), mode="r")
        factor = balanced(upper)
        if not factor[2] > noise:
            raise broken(self.assumption, f"it is rank-deficient to {precision()}")
        return factor

    def solve_balanced(self, other: Array) -> Array:
        solution: Array = scipy.linalg.lapack.dpotrs(self.factor[0], other)[0]
        return solution

    def apply(self, other: Array) -> Array:
        scales = self.factor[1]
        return self.solve_balanced(other / scales) / scales

    def pivots(self) -> Array:
        upper, scales, _ = self.factor
        return np.tile(np.abs(upper.diagonal()) * scales.ravel(), 2)

    @cached_property
    def fit(self) -> Operator:
        """This inverse times A^T."""
        if self.ridge > 0 and len(self.A) < self.shape[0]:  # the dual system is the smaller
            return LeastSquares(NormalEquations(self.A.T, self.assumption, self.ridge)).T
        return LeastSquares(self)


def rank_noise(A: Array) -> float:
    """The reciprocal condition number that rounding alone gives to dependent columns."""
    return float(max(8 * EPSILON * max(A.shape[1], len(A) ** 0.5), 2 * ROUNDOFF.get()))


def balanced(upper: Array) -> tuple[Array, Array, float]:
    scales = power_of_two(np.abs(upper).max(axis=0))
    upper = upper / scales
    unit = upper / np.linalg.norm(upper, axis=0)
    # An LU factorisation with L = I gives LAPACK's estimate for a triangular matrix.
    reciprocal_condition = scipy.linalg.lapack.dgecon(unit, np.linalg.norm(unit, 1))[0]
    return upper, scales[:, None], reciprocal_condition


class LeastSquares(Operator):
    """(A^T A + ridge I)^-1 A^T. Its transpose gives the solutions of least norm."""

    def __init__(self, normal: NormalEquations) -> None:
        self.normal, self.shape = normal, normal.A.shape[::-1]

    def apply(self, other: Array) -> Array:
        normal, A = self.normal, self.normal.A
        upper, scales, reciprocal_condition = normal.factor
        unit = power_of_two(np.abs(other).max(axis=0))
        b = other / unit
        x = normal.apply(A.T @ b)
        if reciprocal_condition > ONE_STEP_LIMIT and A.size * b.shape[1] > SMALL_PROBLEM:
            if reciprocal_condition < NO_STEP_LIMIT:
                x += normal.apply(A.T @ (b - A @ x) - normal.ridge * x)
            return x * unit
        x, ridge, last = x * scales, normal.ridge / scales / scales, np.inf
        for _ in range(30):
            step = normal.solve_balanced(normal_residual(A, scales.T, x, b) - ridge * x)
            x += step
            size = np.abs(upper @ step).max()
            if (np.abs(step) <= 4 * EPSILON * np.abs(x)).all() or not size < last / 2:
                break
            last = size
        return x / scales * unit

    def apply_transposed(self, other: Array) -> Array:
        normal, A = self.normal, self.normal.A
        multipliers = normal.apply(other)
        x = A @ multipliers
        return x + A @ normal.apply(other - A.T @ x - normal.ridge * multipliers)


def pseudo_inverse(A: Array) -> Operator:
    """By least squares if A has full rank, and otherwise by the singular value decomposition."""
    A, is_tall = A.astype(np.float64, copy=False), len(A) >= A.shape[1]
    normal = NormalEquations(A if is_tall else A.T, "A has full rank")
    try:
        _ = normal.factor
    except InputError:
        return Formed(np.linalg.pinv(A, rcond=max(max(A.shape) * EPSILON, 2 * ROUNDOFF.get())))
    return normal.fit if is_tall else normal.fit.T
