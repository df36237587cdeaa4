"""Data on which a compiled function gives the right answer or names the cause."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import symderive as sd
from tests.numeric.symbols import body, normal

FIT = "(X^T X)^{-1} X^T y"
DATA, TARGETS = normal((40, 3), 40)
FRAME = pd.DataFrame(DATA, columns=list("abc"))


def refusal(function, *arguments):
    with pytest.raises(sd.SymderiveError) as caught:
        function(*arguments)
    return str(caught.value)


def test_labels_must_agree_along_every_shared_axis():
    predict, fit = sd.lambdify("X, w", "Xw"), sd.lambdify("X, y", FIT)
    weights, targets = pd.Series([1.0, 2, 3], list("abc")), pd.Series(TARGETS)
    assert_allclose(predict(FRAME, weights), FRAME @ weights)
    assert "columns of X and rows of w have their labels in different orders" in refusal(
        predict, FRAME, weights[::-1]
    )
    assert "different labels" in refusal(predict, FRAME, weights.rename({"a": "z"}))
    assert "rows of X and y have different labels" in refusal(fit, FRAME[1:], targets[:-1])
    assert "columns of A and B" in refusal(sd.lambdify("A, B", "A + B"), FRAME, FRAME[list("bac")])


def test_the_axes_of_a_square_frame_may_count_different_things():
    solve = sd.lambdify("A, b", "A^{-1} b")
    system = FRAME[:3].set_axis(list("pqr"))
    assert_allclose(solve(system, system["a"]), [1, 0, 0], atol=1e-12)
    assert "different orders" in refusal(solve, system, system["a"][::-1])
    assert "rows of A and columns of A" in refusal(solve, FRAME.cov()[list("cab")], [1, 2, 3])


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_rank_is_judged_at_the_precision_of_the_data(wrap):
    single = DATA.astype(np.float32)
    collinear = wrap(np.column_stack([single, single[:, 0] / 3 - single[:, 2]]))
    assert "precision of the arguments" in refusal(sd.lambdify("X, y", FIT), collinear, TARGETS)
    gram = wrap(np.asarray(collinear).T @ np.asarray(collinear))
    assert "singular" in refusal(sd.lambdify("G, y", "G^{-1} y"), gram, TARGETS[:4])
    least = np.linalg.pinv(np.asarray(collinear), rtol=1e-5) @ TARGETS
    assert_allclose(sd.lambdify("X, y", "X^+ y")(collinear, TARGETS), least, rtol=1e-4)
    expected = np.linalg.lstsq(DATA, TARGETS)[0]
    assert_allclose(sd.lambdify("X, y", FIT)(wrap(single), TARGETS), expected, rtol=1e-4)


@pytest.mark.parametrize("scale", [1e6, 1e-6])
@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\det(A) / \det(B)", -(2.0**-61)),
        (r"\det(A) \det(B^{-1})", -(2.0**-61)),
        (r"\sqrt{\det(B) / (-\det(A))}", 2**30.5),
        (r"\det(B)^{1/61} / \operatorname{tr}(B) + 0 \operatorname{tr}(A)", 1 / 61),
    ],
)
def test_determinants_may_be_out_of_range_on_the_way(formula, expected, scale):
    one = scale * np.eye(61)
    assert_allclose(sd.lambdify("A, B", formula)(-one, 2 * one), expected)


def test_what_leaves_the_range_is_never_taken_for_0():
    assert "is about 1e-400" in refusal(sd.lambdify("A", r"\det A"), np.eye(200) / 100)
    assert "overflows" in refusal(sd.lambdify("a, b", "e^a / e^b"), 709, 710)
    assert "overflows" in refusal(sd.lambdify("x", r"x / \|x\|"), [1e200, 1e200])
    assert_allclose(sd.lambdify("A, c", r"\det(A) e^c")(np.exp(20) * np.eye(45), -900), 1)
    assert sd.lambdify("x", r"1 / (1 + e^{-x})")(-1000) == 0
    assert sd.lambdify("A", r"\det A")([[1, 2], [2, 4]]) == 0


@pytest.mark.parametrize("held", ["symmetric", "positive definite"])
def test_a_large_entry_hides_no_asymmetry(held):
    function = sd.lambdify("S, x", "S^{-1} x", assume=f"S {held}")
    assert "but it is not" in refusal(function, [[1e12, 0, 0], [0, 3, 1], [0, 0, 3]], [1, 1, 1])
    rounded = [[1e12, 1e-11, 0], [0, 3, 1], [0, 1 + 1e-15, 3]]
    assert_allclose(function(rounded, [1, 1, 1]), np.linalg.solve(rounded, [1, 1, 1]))


def test_a_large_weight_hides_no_asymmetry():
    weight = np.diag([1e17, 3, 3])
    weight[1, 2] = 1
    function = sd.lambdify("X, W, y", "(X^T W X)^{-1} X^T W y")
    assert_allclose(function([[0], [1], [1]], weight, [0, 1, 0]), [3 / 7])


@pytest.mark.parametrize("penalty", [0, 2])
def test_a_fit_with_an_intercept_keeps_its_digits_beside_a_large_offset(penalty):
    objective = r"\|Xw + b\mathbf{1} - y\|^2" + rf" + {penalty} \|w\|^2" * bool(penalty)
    best = sd.minimize(objective, ["w", "b"], assume=r"X \in \mathbb{R}^{n \times p}")
    shifted = DATA + 1e8
    centred = (shifted - 1e8) - (shifted - 1e8).mean(0)
    slopes = np.linalg.solve(centred.T @ centred + penalty * np.eye(3), centred.T @ TARGETS)
    for formula in (best, best.result):
        w, b = sd.lambdify("X, y", formula)(shifted, TARGETS)
        assert_allclose(w, slopes, rtol=1e-9)
        assert_allclose(b, TARGETS.mean() - shifted.mean(0) @ slopes, rtol=1e-8)


@pytest.mark.parametrize(
    "formula",
    [
        r"X^T X - \frac1n X^T \mathbf{1} \mathbf{1}^T X",
        r"X^T (I - \frac1n \mathbf{1} \mathbf{1}^T) X",
    ],
)
def test_a_scatter_matrix_is_made_of_centred_data(formula):
    function = sd.lambdify("X", formula, assume=r"X \in \mathbb{R}^{n \times p}")
    assert body(function).count("centred(") == 1
    assert_allclose(function(DATA + 1e8), 39 * np.cov(DATA.T), rtol=1e-6)


@pytest.mark.parametrize("formula", ["X^T X - X^T u u^T X", "X^T (I - u u^T) X"])
def test_a_difference_that_cancels_is_not_inverted(formula):
    schur = sd.lambdify("X, u", f"({formula})^{{-1}}")
    assert_allclose(schur(DATA + 5, np.full(40, 40**-0.5)), np.linalg.inv(39 * np.cov(DATA.T)))
    assert "cancel" in refusal(schur, DATA + 1e8, np.full(40, 40**-0.5))


@pytest.mark.parametrize(
    ("formula", "assume", "right", "wrong"),
    [
        ("u u^T", "u unit norm", [0.6, 0.8], [3, 4]),
        ("u u^T", "u^T u = 1", [0.6, 0.8], [3, 4]),
        (r"\sum_i u_i u_i^T", r"\|u_i\| = 1", [[0.6, 0.8], [1, 0]], [[0.6, 0.8], [1, 1]]),
        ("u u^T", r"\mathbf{1}^T u = 1", [0.2, 0.8], [0.6, 0.8]),
        ("U^T", "U idempotent", [[1, 5], [0, 0]], [[2, 1], [0, 2]]),
        ("U^T", "U skew-symmetric", [[0, 1], [-1, 0]], [[0, 1], [1, 0]]),
        ("U^T", "U positive definite", [[2, 1], [1, 2]], [[1, 2], [2, 1]]),
        ("U^T", "U positive semidefinite", [[1, 1], [1, 1]], [[1, 2], [2, 1]]),
        ("U^T", "U invertible", [[1e-30, 1], [0, 1]], [[1, 2], [2, 4]]),
        ("U^T", "U has full column rank", [[1], [0]], [[1, 2]]),
        ("U^T", "U^T U = I", [[1], [0]], [[1], [1]]),
        ("u^2", r"u \ne 0", 2, 0),
        (r"\sum_i u_i", r"u_i \in \{0, 1\}", [0, 1], [-1, 1]),
        (r"\sum_i u_i", r"u_i \in \{-1, 1\}", [-1, 1], [0, 1]),
        (r"\sum_i u_i", r"u_i \in \{1, 2, 3\}", [1, 3], [0, 2]),
        (r"\sum_i u_i", "u_i > 0", [1, 2], [1, -2]),
    ],
)
def test_whatever_is_declared_is_checked(formula, assume, right, wrong):
    function = sd.lambdify("U" if "U" in formula else "u", formula, assume=assume)
    assert np.isfinite(function(right)).all()
    assert "the formula assumes that" in refusal(function, wrong)


def test_a_derivation_keeps_its_conditions():
    best = sd.minimize(r"\|Xw - y\|^2 + \lambda \|w\|^2", "w", assume=r"\lambda > 0")
    ridge = sd.lambdify("X, y, lam", best)
    assert_allclose(ridge(np.eye(2), [2, 4], 1), [1, 2])
    assert "lambda is positive" in refusal(ridge, np.eye(2), [2, 4], -0.5)
    least = sd.lambdify("A, b", sd.minimize(r"x^T A x - 2 b^T x", "x", assume="A symmetric"))
    assert "the formula assumes that" in refusal(least, -np.eye(2), [1, 1])
    wrong = sd.Derivation("(AB)^T").equals("-B^T A^T")
    assert "step 1 failed" in refusal(sd.lambdify, "A, B", wrong)


def test_a_function_pickles_with_its_checks():
    fit = sd.lambdify("X, y", FIT, name="fit")
    restored = pickle.loads(pickle.dumps(fit))
    assert (restored.__name__, restored.source) == ("fit", fit.source)
    assert_allclose(restored(DATA, y=TARGETS), fit(DATA, TARGETS), rtol=0)
    assert "full column rank" in refusal(restored, np.ones((3, 2)), [1, 2, 3])


def test_vector_results_line_up():
    variances = sd.lambdify("X", r"\operatorname{diag}((X^T X)^{-1})")(DATA)
    assert variances.shape == sd.lambdify("X, y", FIT)(DATA, TARGETS).shape == (3,)
