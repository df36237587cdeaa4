"""Formulas given as LaTeX, whose shapes come from use."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import symderive as sd
from tests.numeric.symbols import body, normal

X, y, w, SQUARE = normal((7, 3), 7, 3, (3, 3))


@pytest.mark.parametrize(
    ("args", "formula", "values", "expected"),
    [
        ("X y w", r"\frac1n \sum_{i=1}^n (y_i - w^T x_i)^2", (X, y, w), np.mean((y - X @ w) ** 2)),
        (
            "X y w",
            r"\sum_i \log(1 + \exp(-y_i w^T x_i))",
            (X, y, w),
            np.logaddexp(0, -y * (X @ w)).sum(),
        ),
        ("X w", r"\sum_i \|x_i - w\|_2^2", (X, w), ((X - w) ** 2).sum()),
        ("X w", r"\sum_i (x_i - w)(x_i - w)^T", (X, w), (X - w).T @ (X - w)),
        ("X M", r"\sum_i x_i^T M x_i", (X, SQUARE), np.trace(X @ SQUARE @ X.T)),
        ("X y", r"\sum_i y_i x_i x_i^T", (X, y[:, None]), X.T * y @ X),
        ("X y", r"(\sum_i x_i x_i^T)^{-1} \sum_i y_i x_i", (X, y), np.linalg.lstsq(X, y)[0]),
    ],
)
def test_a_sum_over_a_family_runs_no_python_loop(args, formula, values, expected):
    function = sd.lambdify(args, formula, assume=r"x_i \in \mathbb{R}^d")
    assert " for " not in body(function)
    assert_allclose(function(*values), expected, strict=True)


def test_a_named_formula_with_definitions():
    function = sd.lambdify("X, y", "s = r^T r", assume=["r := X w - y", "w := X^+ y"])
    assert_allclose(function(X, y), np.linalg.lstsq(X, y)[1][0])


def test_an_undeclared_right_hand_side_may_be_a_vector_or_a_matrix():
    function = sd.lambdify("A, B", "A^{-1} B")
    assert_allclose(function(SQUARE, w), np.linalg.solve(SQUARE, w), strict=True)
    assert_allclose(function(SQUARE, X.T), np.linalg.solve(SQUARE, X.T), strict=True)
    with pytest.raises(sd.SymderiveError, match="A must be m by m"):
        function(w, w)


def test_a_log_density_is_computed_by_cholesky_far_out_in_the_tail():
    density = r"\log \mathcal{N}(x \mid \mu, \Sigma)"
    function = sd.lambdify("x, mu, Sigma", density, assume=r"x \in \mathbb{R}^d")
    assert_allclose(
        function(1000 * w, w, X.T @ X), multivariate_normal(w, X.T @ X).logpdf(1000 * w)
    )
    with pytest.raises(sd.SymderiveError, match="Sigma is positive definite"):
        function(w, w, np.diag([1, -1, -1]))
