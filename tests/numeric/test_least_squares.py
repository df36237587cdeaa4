"""Least-squares forms against their exact rational solutions."""

import numpy as np
import pytest
import sympy as sp
from flint import fmpq, fmpq_mat
from numpy.testing import assert_allclose

import symderive as sd
from symderive import ops
from tests.numeric.symbols import OLS, A, W, Y, b, body, c, lam, m, n, normal, w, with_peak, x

solve = sd.lambdify((A, b), OLS)


def exact(array):
    rows = np.reshape(array, (len(array), -1)).tolist()
    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in rows])


def digits(estimate, truth):
    truth = np.array(truth.tolist(), dtype=float).reshape(estimate.shape)
    return -np.log10(max(1e-16, np.linalg.norm(estimate - truth) / np.linalg.norm(truth)))


def problem(rows, condition):
    left, right, solution, noise = normal((rows, 8), (8, 8), 8, rows)
    data = np.linalg.qr(left)[0] * np.geomspace(1, 1 / condition, 8) @ np.linalg.qr(right)[0]
    return data, data @ solution + noise / condition


@pytest.mark.parametrize("rows", [40, 5000])
@pytest.mark.parametrize("condition", [1, 30, 1e4, 1e7, 1e9])
def test_every_route_is_accurate(rows, condition):
    data, targets = problem(rows, condition)
    design = exact(data)
    truth = (design.transpose() * design).solve(design.transpose() * exact(targets))
    assert digits(solve(data, targets), truth) > 14


@pytest.mark.parametrize(
    ("formula", "weight", "scale", "ridge"),
    [
        ((A.T * W * A).I * A.T * W * b, "W", 1, 0),
        ((A.T * sp.DiagMatrix(w) * A).I * A.T * sp.DiagMatrix(w) * b, "W", 1, 0),
        ((A.T * W.I * A).I * A.T * W.I * b, "inverse", 1, 0),
        ((A.T * A + lam * sp.Identity(n)).I * A.T * b, None, 1, 2.0**-50),
        ((A.T * A / 4 + lam * sp.Identity(n)).I * A.T * b, None, 0.25, 2.0**-50),
        (A.T * (A * A.T + lam * sp.Identity(m)).I * b, None, 1, 2.0**-50),
        (ops.pinv(A) * b, None, 1, 0),
    ],
    ids=str,
)
def test_each_form_avoids_squaring_the_condition_number(formula, weight, scale, ridge):
    data, targets = problem(30, 1e7)
    weights = np.linspace(1, 3, 30)
    got = sd.lambdify((A, b, W, w, lam), formula)(
        data, targets, np.diag(weights), weights, 2.0**-50
    )
    middle = exact(np.diag(weights) if weight else np.eye(30))
    side = exact(data.T) * (middle.inv() if weight == "inverse" else middle)
    gram = exact(scale * np.eye(8)) * side * exact(data) + exact(ridge * np.eye(8))
    assert digits(got, gram.solve(side * exact(targets))) > 7


def test_the_solution_of_least_norm():
    data, (targets,) = problem(30, 1e7)[0].T, normal(8)
    wide = exact(data)
    truth = wide.transpose() * (wide * wide.transpose()).solve(exact(targets))
    assert digits(sd.lambdify((A, b), A.T * (A * A.T).I * b)(data, targets), truth) > 8


def test_several_right_hand_sides_share_one_factorisation():
    function = sd.lambdify((A, Y, x), ((A.T * A).I * A.T * Y, (A.T * A).I * x))
    data, targets, vector = normal((20, 3), (20, 4), 3)
    assert body(function).count("NormalEquations") == 1
    fits, solution = function(data, targets, vector)
    assert_allclose(fits, np.linalg.lstsq(data, targets)[0])
    assert_allclose(solution, np.linalg.solve(data.T @ data, vector))


@pytest.mark.parametrize("scale", [2, 0, -3])
def test_a_scale_of_any_sign(scale):
    data, targets = normal((9, 3), 9)
    function = sd.lambdify((A, b, c), (c * A.T * A + sp.Identity(n)).I * A.T * b)
    expected = np.linalg.solve(scale * data.T @ data + np.eye(3), data.T @ targets)
    assert_allclose(function(data, targets, scale), expected)


def test_a_large_problem_needs_little_memory():
    data, targets = normal((100_000, 100), 100_000)
    solution, peak = with_peak(solve, data, targets)
    assert peak < 10
    assert np.abs(data.T @ (targets - data @ solution)).max() < 1e-9


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_pass_for_rank_deficiency(unit):
    data, targets = normal((9, 2), 9)
    assert_allclose(solve(data * [unit, 1], targets) * [unit, 1], solve(data, targets))


@pytest.mark.parametrize(
    "data", [[[1, 2], [2, 4], [3, 6]], [[1, 0], [2, 0], [3, 0]], np.eye(3, 4), np.zeros((3, 2))]
)
def test_rank_deficiency_is_an_error_unless_the_formula_has_a_pseudo_inverse(data):
    with pytest.raises(sd.SymderiveError, match="assumes that A has full column rank"):
        solve(data, [1, 2, 4])
    least = sd.lambdify((A, b), ops.pinv(A) * b)(data, [1, 2, 4])
    assert_allclose(least, np.linalg.pinv(data) @ [1, 2, 4], atol=1e-14)
