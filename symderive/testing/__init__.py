"""Assertions that hold NumPy, PyTorch or JAX code to the formula that it implements."""

from symderive.testing.assertions import (
    assert_gradient,
    assert_hessian,
    assert_identity,
    assert_inequality,
    assert_matches,
)

__all__ = [
    "assert_gradient",
    "assert_hessian",
    "assert_identity",
    "assert_inequality",
    "assert_matches",
]
