"""Residuals to about twice the working precision, from float64 operations alone.

Each factor is cut into slices so short that BLAS multiplies them with no rounding (Ozaki's
splitting), and the partial products are added with their rounding errors kept (Knuth's two-sum).
"""

from __future__ import annotations

from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import Array, power_of_two


def normal_residual(A: Array, scales: Array, x: Array, b: Array) -> Array:
    """S^T (b - S x) for S = A / scales, a strip of rows at a time."""
    total = [np.zeros_like(x)]
    height = max(64, min(2048, 2**16 // A.shape[1]))
    bits = (53 - max(min(height, len(A)), A.shape[1]).bit_length()) // 2
    minus_x = sliced(-x, bits, axis=0)
    for start in range(0, len(A), height):
        strip = A[start : start + height] / scales
        slices = sliced(strip, bits, axis=None)
        high, low = compensated_sum([b[start : start + height], *products(slices, minus_x)])
        parts = products([part.T for part in slices], sliced(high, bits, axis=0))
        total = compensated_sum([*total, *parts, strip.T @ low])
    return total[0]


def sliced(matrix: Array, bits: int, axis: int | None) -> list[Array]:
    """Two slices of `bits` bits each, counted from the largest entry, and the rest."""
    shift = 1.5 * 2.0 ** (52 - bits) * power_of_two(np.abs(matrix).max(axis=axis))
    first = (matrix + shift) - shift
    rest = matrix - first
    shift = shift * 2.0**-bits
    second = (rest + shift) - shift
    return [first, second, rest - second]


def products(a: list[Array], b: list[Array]) -> list[Array]:
    """Parts that add up to the product. The first three are exact, and the last is tiny."""
    tail = b[1] + b[2]
    return [a[0] @ b[0], a[0] @ b[1], a[1] @ b[0], a[0] @ b[2] + a[1] @ tail + a[2] @ (b[0] + tail)]


def compensated_sum(parts: list[Array]) -> list[Array]:
    """The rounded sum, and what the rounding lost."""
    total = parts[0]
    lost: Any = 0.0
    for part in parts[1:]:
        total, error = two_sum(total, part)
        lost = lost + error
    return two_sum(total, lost)


def two_sum(a: Array, b: Array) -> list[Array]:
    total = a + b
    share = total - a
    return [total, (a - (total - share)) + (b - share)]
