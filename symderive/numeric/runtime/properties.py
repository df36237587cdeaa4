"""Whether an argument has a declared property. Axes before the last two count a family."""

from __future__ import annotations

from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import (
    EPSILON,
    ROUNDOFF,
    SLACK,
    Array,
    broken,
    is_symmetric,
    power_of_two,
)


def require(holds: Any, assumption: str, evidence: str = "it is not") -> None:
    if not np.all(holds):
        raise broken(assumption, evidence)


def leeway() -> float:
    return max(10 * SLACK, 16 * ROUNDOFF.get())


def generic_column(matrix: Array) -> Array:
    """An identity of matrices is tried on this, which costs far less than their product."""
    return np.random.default_rng(0).standard_normal((matrix.shape[-1], 1))


def has_orthonormal_columns(matrix: Array) -> bool:
    probe = generic_column(matrix)
    return bool(np.abs(matrix.mT @ (matrix @ probe) - probe).max() <= leeway())


def is_idempotent(matrix: Array) -> bool:
    once = matrix @ generic_column(matrix)
    return bool(np.abs(matrix @ once - once).max() <= leeway() * max(1.0, np.abs(once).max()))


def has_unit_norm(matrix: Array) -> bool:
    return bool(np.abs(np.linalg.norm(matrix, axis=(-2, -1)) - 1).max() <= leeway())


def is_definite(matrix: Array, strictly: bool) -> bool:
    """By Cholesky's factorisation. Rounding may make a semidefinite matrix slightly indefinite."""
    diagonal = np.diagonal(matrix, 0, -2, -1)
    if not strictly:
        floor = 16 * ROUNDOFF.get() * np.abs(diagonal).max() + 2.0**-1000
        matrix = matrix + (leeway() * diagonal[..., None] + floor) * np.eye(matrix.shape[-1])
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return is_symmetric(matrix)


def has_independent_columns(matrix: Array) -> bool:
    """Rows and columns are balanced first, so that units do not pass for dependence."""
    for axis in (-2, -1):
        matrix = matrix / power_of_two(np.abs(matrix).max(axis=axis, keepdims=True))
    noise = max(max(matrix.shape[-2:]) * EPSILON, ROUNDOFF.get())
    return bool(np.all(np.linalg.matrix_rank(matrix, rtol=noise) == matrix.shape[-1]))


def cancels(*parts: Any) -> bool:
    """Whether the parts add up to 0."""
    size = max(1.0, *(np.abs(part).max() for part in parts))
    return bool(np.abs(sum(parts)).max() <= leeway() * size)


def require_labels(values: Any, name: str, first: int, count: float) -> None:
    values = np.ravel(values)
    stray = values[(values % 1 != 0) | (values < first) | (values >= first + count)]
    if stray.size:
        last = "up" if count == np.inf else f"to {first + count - 1}"
        raise broken(f"{name} holds labels from {first} {last}", f"it holds {stray[0]:g}")
