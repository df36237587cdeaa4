"""Work on each entry of arrays that have an axis for each index."""

from __future__ import annotations

from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import Array, InputError


def not_before_start(offset: int) -> int:
    """NumPy would count a negative position from the end."""
    if offset < 0:
        raise IndexError("a position is before the first entry")
    return offset


def choose(test: Any, relation: Any, then: Any, otherwise: Any) -> Any:
    """Only the case that holds needs a value, but the test always does."""
    return np.where(np.isnan(test), np.nan, np.where(relation(test, 0), then, otherwise))[()]


def pick(array: Array, positions: Any, axis: int) -> Array:
    """Along `axis`, the entries at `positions`, which count from 1."""
    positions = np.array(positions, ndmin=array.ndim)
    if not np.isin(positions, np.arange(1, array.shape[axis] + 1)).all():
        raise IndexError("a label is not among the classes")
    return np.take_along_axis(array, positions.astype(np.intp) - 1, axis).squeeze(axis)


def product_of_powers(name: str, *factors: tuple[Any, Any]) -> np.float64:
    """Each factor is some numbers to multiply, and a power. No partial product is formed."""
    sign = np.prod([np.float_power(np.sign(numbers).prod(), power) for numbers, power in factors])
    logarithm = sum(power * np.log(np.abs(numbers)).sum() for numbers, power in factors)
    if np.isfinite(logarithm) and not -708 < logarithm < 709.7:
        raise InputError(
            f"{name} is about 1e{logarithm / np.log(10):.0f}, which is outside the range of "
            "float64; compute its logarithm"
        )
    return np.float64(sign * np.exp(logarithm))


def centred(matrix: Array) -> Array:
    """Each column less its mean. The second pass takes off the rounding error of the first."""
    result: Array = matrix - matrix.mean(axis=0)
    result -= result.mean(axis=0)
    return result
