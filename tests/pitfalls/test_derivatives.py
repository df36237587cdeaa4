"""Derivatives that SymPy's `diff` gets silently wrong, or cannot take."""

import numpy as np
import pytest
import sympy as sp
from sympy import Determinant, HadamardProduct, Trace

import symderive as sd
from symderive import ops
from tests.pitfalls.values import A, B, X, a, assert_close, b, s, t, value, x

residual = A * x - b
GRADIENTS = [
    (Trace(A * X) + 5, X, [[1, 3], [2, 4]]),
    (Trace(X.T * X) + Trace(A * X), X, [[5, 5], [2, 10]]),
    (sp.log(sp.det(X)), X, [[1 / 2, 0], [-1 / 6, 1 / 3]]),
    ((x.T * A * x)[0, 0], x, [12, 21]),
    (X[0, 1], X, [[0, 1], [0, 0]]),
    (Trace(HadamardProduct(A, X)), X, [[1, 0], [0, 4]]),
    (sp.log(Trace(X)), X, 0.2 * np.eye(2)),
    (Trace((x - t * a).T * (x - t * a)), t, 30),
    (Determinant(X**s), X, [[324, 0], [-108, 216]]),
    (Trace(x.T * A * x) / Trace(x.T * x), x, [0.24, -0.12]),
    (1 / Trace(X), X, -0.04 * np.eye(2)),
    (2 * sp.det(X), X, [[6, 0], [-2, 4]]),
    (sp.det(X) * Trace(X), X, [[21, 0], [-5, 16]]),
    (Trace(a.T * HadamardProduct(b, x)), x, [3, -1]),
    (Trace(residual.T * residual) + t * Trace(x.T * x), x, [84, 120]),
    (Trace(X.T * X) * Trace(A + X), X, [[54, 20], [0, 74]]),
    ((a.T * X * a) ** 2, X, [[432, 144], [144, 48]]),
    (sp.sqrt(Trace(x.T * x)), x, np.array([1, 2]) / 5**0.5),
    (Trace((A + t * B).I), t, 3 / 14),
]
each_gradient = pytest.mark.parametrize(("objective", "wrt", "expected"), GRADIENTS, ids=str)


@each_gradient
def test_the_derived_gradient_has_the_right_value(objective, wrt, expected):
    assert_close(value(sd.gradient(objective, wrt).result), expected)


@each_gradient
def test_the_compiled_derivative_has_the_right_value(objective, wrt, expected):
    assert_close(value(ops.derivative(objective, wrt)), expected)


def test_a_matrix_is_differentiated_by_a_scalar():
    assert_close(value(sd.jacobian((t * A) * (t * A), t).result), [[28, 40], [60, 88]])


def test_an_explicit_constant_drops_out_of_a_derivative():
    slope = sd.gradient(Trace(A * (X + sp.eye(2))), X).result
    assert_close(value(slope), [[1, 3], [2, 4]])
    assert sd.verify(ops.derivative(X + sp.eye(2), X[0, 1]), ops.derivative(X, X[0, 1]))
