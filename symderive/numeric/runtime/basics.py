"""Types and constants that all the routines share."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
EPSILON = 2.0**-52
# How far, relative to its size, a matrix may be from having a declared property.
SLACK = 1e-6


class InputError(ValueError):
    """The arguments do not fit the formula."""


def broken(assumption: str, evidence: str) -> InputError:
    return InputError(f"the formula assumes that {assumption}, but {evidence}")


def is_symmetric(matrix: Array) -> bool:
    return bool(np.abs(matrix - matrix.T).max() <= SLACK * np.abs(matrix).max())


def is_diagonal(matrix: Array) -> bool:
    return bool(np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal()))


def power_of_two(sizes: Array) -> Array:
    """Just above each size. Scaling by it causes no rounding."""
    return np.ldexp(1.0, np.frexp(sizes)[1])
