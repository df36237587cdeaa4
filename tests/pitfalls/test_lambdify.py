"""Where `sympy.lambdify` or `numpy.linalg.lstsq` gives a wrong value, or none."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symderive as sd
from tests.pitfalls.values import VALUES, A, B, a, assert_close, b, m, n, t, value, x

W, y = sp.MatrixSymbol("W", m, n), sp.MatrixSymbol("y", m, 1)


def test_an_identity_of_symbolic_size():
    N = sp.MatrixSymbol("N", n, n)
    assert_close(sd.lambdify(N, N + sp.Identity(n))(VALUES[A]), [[2, 2], [3, 5]])
    assert_close(sd.lambdify((N, n), N + sp.Identity(n))(VALUES[A], 2), [[2, 2], [3, 5]])


def test_names_that_are_not_identifiers_leave_a_product_alone():
    S, P, Q = (sp.MatrixSymbol(name, 2, 2) for name in ("A_{1}", "Z_{1}", "B_{1}"))
    assert_close(sd.lambdify((t, S), S * sp.Matrix([t, 1]))(2, VALUES[A]), [4, 10])
    assert_close(sd.lambdify((P, Q), P * Q)(VALUES[A], VALUES[B]), [[2, 3], [4, 7]])


def test_a_dummy_argument_leaves_a_product_alone():
    assert_close(sd.lambdify((A, x, sp.Dummy()), A * x)(VALUES[A], [[1], [2]], 0), [[5], [11]])


def test_an_outer_product_of_flat_vectors():
    assert_close(value(a * x.T), [[3, 6], [1, 2]])


def test_a_column_and_a_flat_vector_do_not_broadcast():
    assert_close(sd.lambdify((A, x, b), A * x - b)(VALUES[A], [[1], [2]], [1, -1]), [4, 12])


def test_a_sum_neither_broadcasts_nor_concatenates():
    total = sd.lambdify((A, B), A + B)
    assert_close(total(VALUES[A], VALUES[B]), [[1, 3], [4, 5]])
    with pytest.raises(sd.SymderiveError, match=r"B must be 2 by 2, but it has shape \(1, 2\)"):
        total(VALUES[A], np.ones((1, 2)))


def test_integers_do_not_overflow():
    assert sd.lambdify(x, x.T * x)(np.array([[4_000_000_000], [0]])) == 1.6e19


def test_rank_deficiency_is_an_error():
    solve = sd.lambdify((W, y), (W.T * W).I * W.T * y)
    with pytest.raises(sd.SymderiveError, match="W has full column rank"):
        solve([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]], [1, 2, 7])


def test_operators_that_sympy_cannot_print():
    assert_close(value(sp.Trace(A)), 5)
    assert_close(value(sp.Determinant(A)), -2)
    assert_close(value(sp.HadamardPower(A, 2)), [[1, 4], [9, 16]])


def test_a_badly_scaled_polynomial_fit_keeps_its_rank():
    inputs = np.vander(np.linspace(-9, -3, 82), 11)
    outputs = np.sin(inputs[:, -2])
    exact, target = (
        sp.Matrix(v).applyfunc(lambda e: Fraction(float(e))) for v in (inputs, outputs)
    )
    expected = (exact.T * exact).to_DM().to_field().lu_solve((exact.T * target).to_DM().to_field())
    assert np.linalg.lstsq(inputs, outputs)[2] < 11
    got = sd.lambdify((W, y), (W.T * W).I * W.T * y)(inputs, outputs)
    np.testing.assert_allclose(got, np.array(expected.to_Matrix(), dtype=float).ravel(), rtol=1e-10)
