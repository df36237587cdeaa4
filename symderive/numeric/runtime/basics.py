"""Types and constants that all the routines share."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
EPSILON = 2.0**-52
# How far, relative to its size, a matrix may be from having a declared property.
SLACK = 1e-6
# The roundoff of the coarsest matrix among the arguments. Widening float32 data adds no digits.
ROUNDOFF = ContextVar("ROUNDOFF", default=EPSILON)


class InputError(ValueError):
    """The arguments do not fit the formula."""


def broken(assumption: str, evidence: str) -> InputError:
    return InputError(f"the formula assumes that {assumption}, but {evidence}")


def precision() -> str:
    """In words, for a message about what rounding hides."""
    if ROUNDOFF.get() == EPSILON:
        return "working precision"
    return "the precision of the arguments, which is less than float64's"


def is_symmetric(matrix: Array, sign: int = 1, slack: float = SLACK) -> bool:
    """Each entry is judged on the scale of its own row and column, which no large entry sets."""
    gaps = np.abs(matrix - sign * np.swapaxes(matrix, -1, -2))
    if not gaps.any():
        return True
    sizes = np.abs(matrix)
    diagonal, largest = np.sqrt(np.diagonal(sizes, 0, -2, -1)), np.sqrt(sizes.max(axis=-1))
    own = np.maximum(sizes, diagonal[..., :, None] * diagonal[..., None, :])
    noise = 16 * ROUNDOFF.get() * largest[..., :, None] * largest[..., None, :]
    return bool((gaps <= slack * own + noise).all())


def is_diagonal(matrix: Array) -> bool:
    return bool(np.count_nonzero(matrix) == np.count_nonzero(np.diagonal(matrix, 0, -2, -1)))


def power_of_two(sizes: Array) -> Array:
    """Just above each size. Scaling by it causes no rounding."""
    return np.ldexp(1.0, np.frexp(sizes)[1])


def in_range(divisor: Any) -> Any:
    """NaN where it has overflowed or underflowed, lest the quotient pass for a number."""
    sizes = np.abs(divisor)
    return np.where((sizes < np.inf) & (sizes >= 2.0**-1022), divisor, np.nan)[()]
