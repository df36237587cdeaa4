"""The planner picks the routine that the structure allows, and forms no needless matrix."""

import numpy as np
import pytest
import sympy as sp
from numpy.linalg import inv, slogdet, solve
from numpy.testing import assert_allclose

import symderive as sd
from symderive import ops
from symderive.numeric import rewriting
from tests.numeric.symbols import OLS, A, B, S, W, b, body, lam, m, n, normal, w, with_peak, x

(SQUARE, VECTOR) = normal((5, 5), 5)
DEFINITE = SQUARE @ SQUARE.T + np.eye(5)
LARGE = 20_000  # a square matrix of this size would take 3.2 GB


@pytest.mark.parametrize(
    ("held", "matrix", "routine"),
    [
        (None, SQUARE, "LUInverse(S"),
        (sp.Q.positive_definite, DEFINITE, "CholeskyInverse(S"),
        (sp.Q.lower_triangular, np.tril(SQUARE), "TriangularInverse(S"),
        (sp.Q.upper_triangular, np.triu(SQUARE), "TriangularInverse(S"),
        (sp.Q.diagonal, np.diag(VECTOR), "DiagonalInverse("),
        (sp.Q.orthogonal, np.linalg.qr(SQUARE)[0], "S.T @ x"),
    ],
)
def test_an_inverse_becomes_the_most_specific_solve(held, matrix, routine):
    function = sd.lambdify((S, x), S.I * x, assume=[held(S)] if held else [])
    assert routine in body(function)
    assert "inv(" not in function.source
    assert_allclose(function(matrix, VECTOR), solve(matrix, VECTOR))


def test_one_factorisation_serves_solves_and_determinants():
    formulas = S.I * x + S.T.I * S.I * x, sp.log(abs(sp.Determinant(S))), sp.Determinant(S)
    function = sd.lambdify((S, x), formulas)
    assert body(function).count("LUInverse") == 1
    assert "linalg.det" not in body(function)
    solution, logarithm, determinant = function(SQUARE, VECTOR)
    assert_allclose(solution, (np.eye(5) + inv(SQUARE).T) @ solve(SQUARE, VECTOR))
    assert_allclose([logarithm, determinant], [slogdet(SQUARE)[1], np.linalg.det(SQUARE)])


def test_a_product_of_triangles_is_its_own_factorisation():
    function = sd.lambdify((S, x), ops.hold(S * S.T).I * x, assume=sp.Q.lower_triangular(S))
    assert body(function).count("Inverse(") == body(function).count("TriangularInverse(") == 1
    lower = np.linalg.cholesky(DEFINITE)
    assert_allclose(function(lower, VECTOR), solve(DEFINITE, VECTOR))


def test_a_common_factor_is_pulled_out_only_with_a_proof(monkeypatch):
    gradient = 2 * A.T * A * x - 2 * A.T * b
    assert "2 * (A.T @ (A @ x - b))" in body(sd.lambdify((A, x, b), gradient))
    monkeypatch.setattr(rewriting, "is_proved", lambda claim, context: False)
    assert body(sd.lambdify((A, x, b), gradient)).count("A.T @") == 2


@pytest.mark.parametrize(("rows", "columns"), [(LARGE, 2), (2, LARGE)])
def test_a_chain_is_ordered_for_the_sizes_that_it_is_given(rows, columns):
    (data,) = normal((rows, columns))
    result, peak = with_peak(sd.lambdify(A, A * A.T * A), data)
    assert peak < 5
    assert_allclose(result, np.linalg.multi_dot([data, data.T, data]))


hat = A * (A.T * A).I * A.T
ones = sp.OneMatrix(m, 1)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ((sp.Identity(m) - hat) * b, lambda A, b, w: b - A @ np.linalg.lstsq(A, b)[0]),
        (sp.Trace(hat), lambda A, b, w: 3),
        (sp.DiagonalOf(hat), lambda A, b, w: (np.linalg.qr(A)[0] ** 2).sum(axis=1)),
        (A.T * sp.DiagMatrix(w) * A, lambda A, b, w: A.T * w @ A),
        ((sp.Identity(m) - ones * ones.T / m) * A, lambda A, b, w: A - A.mean(axis=0)),
        ((sp.DiagMatrix(w) + 9 * sp.Identity(m)).I * b, lambda A, b, w: b / (w + 9)),
        ((sp.DiagMatrix(w) + A * A.T) * b, lambda A, b, w: w * b + A @ (A.T @ b)),
        (sp.Trace(A * A.T), lambda A, b, w: (A**2).sum()),
        (A.T * (A * A.T + sp.Identity(m)).I * b, lambda A, b, w: solve(A.T @ A + np.eye(3), b @ A)),
    ],
    ids=lambda item: "" if callable(item) else str(item),
)
def test_no_large_square_matrix_is_formed(formula, expected):
    values = normal((LARGE, 3), LARGE, LARGE)
    result, peak = with_peak(sd.lambdify((A, b, w), formula), *values)
    assert peak < 10
    assert_allclose(result, expected(*values), atol=1e-9)


def test_a_kronecker_product_is_applied_and_inverted_by_its_factors():
    left, right, middle = normal((150, 150), (120, 120), (120, 150))
    both = sp.KroneckerProduct(S, W)
    function = sd.lambdify((S, W, A), (both * ops.vec(A), ops.hold(both).I * ops.vec(A)))
    (product, solution), peak = with_peak(function, left, right, middle)
    assert peak < 10
    assert_allclose(product.ravel(), (right @ middle @ left.T).ravel("F"), atol=1e-9)
    assert_allclose(solution.ravel(), (inv(right) @ middle @ inv(left).T).ravel("F"), atol=1e-7)


def test_the_trace_of_a_product_takes_only_its_diagonal():
    left, right = normal((1000, 1000), (1000, 1000))
    result, peak = with_peak(sd.lambdify((A, B), sp.Trace(A * B)), left, right)
    assert peak < 1
    assert_allclose(result, (left * right.T).sum())


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (sp.log(sp.Determinant(S)), 1),
        (sp.log(sp.sqrt(sp.Determinant(S))), 0.5),
        (sp.log(sp.Determinant(S) ** 2), 2),
        (sp.log(sp.Determinant(1000 * S)), 2),
        (sp.log(sp.Determinant(S.T * S)), 2),
    ],
    ids=str,
)
def test_log_det_does_not_overflow(formula, expected):
    assert_allclose(sd.lambdify(S, formula)(1000 * np.eye(200)), expected * 200 * np.log(1000))


def test_logistic_forms_do_not_overflow():
    z = sp.Symbol("z")
    forms = sp.log(1 + sp.exp(z)), sp.log(ops.sigmoid(-z)), sp.log(1 - ops.sigmoid(z))
    assert sd.lambdify(z, forms)(1000) == (1000, -1000, -1000)


def test_a_sum_over_rows_runs_no_python_loop():
    i = sp.Symbol("i", integer=True)
    total = sp.Sum((ops.scalar(A[i, :] * x) - b[i, 0]) ** 2, (i, 0, m - 1)) + lam
    function = sd.lambdify((A, x, b, lam), total)
    data, weights, targets = normal((7, 3), 3, 7)
    assert " for " not in body(function)
    assert_allclose(
        function(data, weights, targets, 2), ((data @ weights - targets) ** 2).sum() + 2
    )


def test_least_squares_is_found_inside_a_larger_formula():
    function = sd.lambdify((A, b), ops.norm(b - A * OLS) ** 2 / (m - n))
    data, targets = normal((9, 3), 9)
    assert "normal.fit @ b" in body(function)
    assert_allclose(function(data, targets), np.linalg.lstsq(data, targets)[1][0] / 6)


def test_pulling_out_a_factor_does_not_tear_least_squares_apart():
    inverse = (A.T * A).I
    assert "normal.fit @ b" in body(sd.lambdify((A, b, x), OLS - inverse * x))
    assert "normal.fit @ (b - w)" in body(sd.lambdify((A, b, w), OLS - inverse * A.T * w))


def test_large_fixed_sizes_are_planned_like_letters():
    data, targets = sp.MatrixSymbol("A", 5000, 80), sp.MatrixSymbol("b", 5000, 1)
    residual = (sp.Identity(5000) - data * (data.T * data).I * data.T) * targets
    assert "b - A @ (normal.fit @ b)" in body(sd.lambdify((data, targets), residual))
