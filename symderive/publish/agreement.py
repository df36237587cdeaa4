"""How closely a computed value agrees with an independent one."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symderive.errors import SymderiveError

Array = NDArray[np.float64]

# Balances truncation against rounding for central differences.
_STEP = float(np.finfo(float).eps) ** (1 / 3)


def relative_error(value: ArrayLike, reference: ArrayLike) -> float:
    """The largest difference over the largest reference entry; absolute if those are all 0."""
    ours, theirs = (np.squeeze(np.asarray(side, dtype=float)) for side in (value, reference))
    if ours.shape != theirs.shape or not ours.size:
        raise SymderiveError(f"cannot compare an array of shape {ours.shape} with {theirs.shape}")
    if not (np.isfinite(ours).all() and np.isfinite(theirs).all()):
        raise SymderiveError("cannot compare values that hold NaN or infinity")
    return float(np.abs(ours - theirs).max() / (np.abs(theirs).max() or 1.0))


def central_differences(function: Callable[[Array], ArrayLike], at: ArrayLike) -> Array:
    """The axes of the function's value, then those of its argument."""
    point = np.array(at, dtype=float)
    slopes = []
    for place in np.ndindex(point.shape):
        step = np.zeros_like(point)
        step[place] = _STEP * max(1.0, abs(point[place]))
        rise = np.subtract(function(point + step), function(point - step))
        slopes.append(np.squeeze(rise) / (2 * step[place]))
    return np.stack(slopes, axis=-1).reshape(np.shape(slopes[0]) + point.shape)


def error_bound(error: float) -> int:
    """An exponent k with error ≤ 10^k. The digits of a rounding error differ between machines."""
    return math.ceil(math.log10(max(error, 1e-15)))
