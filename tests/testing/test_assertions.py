"""How the assertions call a function, what they tolerate, and what they refuse."""

import numpy as np
import pytest
import sympy as sp
from numpy.linalg import inv
from scipy.special import expit, softmax

import symderive as sd
from symderive import ops
from symderive.testing import assert_gradient, assert_hessian, assert_identity, assert_matches
from tests.numeric.symbols import OLS, A, S, b, c, lam, m, n, x

squares = ops.norm(A * x - b) ** 2


def failure(check, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        check(*arguments, **options)
    return str(caught.value)


def test_an_identity_passes_and_its_neighbour_fails_with_a_counterexample():
    assert_identity(x.T * A.T * b, b.T * A * x)
    assert_identity(S.T * x, S * x, assume=sp.Q.symmetric(S))
    assert "symmetric" in failure(assert_identity, S.T * x, S * x)
    assert "refuted" in failure(assert_identity, r"(AB)^T", r"-B^T A^T")
    assert "ill-shaped" in failure(assert_identity, A * x, x)
    assert "unchecked" in failure(assert_identity, sp.gamma(c), c)


def test_a_failure_shows_the_smallest_input():
    def slope(A, x, b):
        return A.T @ (A @ x - b)

    lines = failure(assert_gradient, slope, squares, x).splitlines()
    assert lines[0] == "slope does not match the gradient of ‖A x - b‖² by x"
    shown = {
        name: np.array(eval(text)) for name, text in (x.strip().split(" = ") for x in lines[3:6])
    }
    assert shown["A"].shape == (1, 1)
    assert lines[6:8] == [
        f"  returned: [{slope(**shown)[0]}]",
        f"  expected: [{2 * slope(**shown)[0]}]",
    ]


def test_inputs_are_seeded_unequal_in_size_and_true_to_the_assumptions():
    def seen(seed):
        calls = []

        def record(A, S, lam):
            calls.append((A.shape, lam))
            assert np.linalg.eigvalsh(S).min() > 0 and (S == S.T).all() and lam > 0
            return lam * A @ S

        assert_matches(record, lam * A * S, assume=sp.Q.positive_definite(S), seed=seed)
        return calls

    shapes = {shape for shape, _ in seen(0)}
    assert {np.sign(rows - columns) for rows, columns in shapes} == {-1, 1}
    assert len(shapes) > 4 and max(map(max, shapes)) > 8
    assert seen(0) == seen(0) != seen(1)


def test_parameters_are_matched_by_name_or_by_args():
    assert_matches(lambda b, x, A: A @ x - b, A * x - b)
    assert_matches(lambda a, *, x, verbose=False: a @ x, A * x)
    assert_matches(lambda A, x, strength: strength * A @ x, lam * A * x)
    assert_matches(lambda A, x, m: A @ x / m, A * x / m)
    assert_matches(np.dot, A * x, args=(A, x))
    assert_matches(sd.lambdify((A, b), OLS), OLS)
    with pytest.raises(sd.SymderiveError, match='parameter data stands for.*args="A, x"'):
        assert_matches(lambda data, weights: data @ weights, A * x)
    assert "does not take lambda" in failure(assert_matches, lambda A, x: A @ x, lam * A * x)


def test_a_number_that_may_be_an_unnamed_size_is_refused():
    with pytest.raises(sd.SymderiveError, match="needs n, which the function does not take"):
        assert_matches(lambda x: np.mean(x**2), r"\frac1n \sum_i x_i^2")
    assert_matches(lambda x: np.mean(x**2), r"\frac1n \sum_{i=1}^n x_i^2")
    assert_matches(lambda x: np.mean(x**2), r"\frac1n \sum_i x_i^2", assume=r"x \in \mathbb{R}^n")


def test_a_function_may_change_its_arguments():
    def in_place(A, x, b):
        b -= A @ x
        return b

    assert_matches(in_place, b - A * x)


def test_column_vectors_must_be_asked_for():
    assert "pass columns=True" in failure(assert_matches, lambda b, x: b @ x.T, b * x.T)
    assert_matches(lambda b, x: b @ x.T, b * x.T, columns=True)


def test_several_variables_give_a_tuple():
    def backward(A, x, b, sign=-1):
        residual = 2 * (A @ x - b)
        return np.outer(residual, x), sign * residual

    assert_gradient(backward, squares, (A, b))
    wrong = failure(assert_gradient, lambda A, x, b: backward(A, x, b, 1), squares, (A, b))
    assert "result 2 is negated" in wrong
    assert "not an array of real numbers" in failure(assert_gradient, backward, squares, A)


def test_a_vector_has_a_jacobian():
    assert_gradient(
        lambda A, x: (1 - np.tanh(A @ x) ** 2)[:, None] * A, (A * x).applyfunc(sp.tanh), x
    )
    assert "transposed" in failure(assert_gradient, lambda A, x: A.T, A * x, x)


def test_a_symmetric_variable_fixes_only_the_symmetric_part_of_its_gradient():
    M, held = sp.MatrixSymbol("M", n, n), sp.Q.symmetric(S)
    assert_gradient(lambda M, S: M.T, sp.Trace(M * S), S, assume=held)
    assert_gradient(lambda M, S: (M + M.T) / 2, sp.Trace(M * S), S, assume=held)
    doubled = failure(assert_gradient, lambda M, S: M + M.T, sp.Trace(M * S), S, assume=held)
    assert "factor of 2" in doubled


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_tolerance_follows_conditioning_and_cancellation(seed, dtype):
    options = {"seed": seed, "dtype": dtype}
    assert_matches(lambda A, b: inv(A.T @ A) @ A.T @ b, OLS, **options)
    assert_matches(
        lambda A, b: A.T @ (b - A @ inv(A.T @ A) @ A.T @ b), A.T * (b - A * OLS), **options
    )
    tail = ops.entrywise("log", sp.OneMatrix(m, 1) - ops.sigmoid(5 * A * x))
    assert_matches(lambda A, x: np.log(1 - expit(5 * A @ x)), tail, **options)
    assert_gradient(lambda A, x: A.T @ np.sign(A @ x), ops.norm(A * x, 1), x, **options)
    assert failure(assert_matches, lambda A, b: 1.01 * inv(A.T @ A) @ A.T @ b, OLS, **options)


def test_the_tolerance_follows_the_result_s_type_unless_rtol_is_given():
    assert_matches(lambda x: softmax(x).astype(np.float32), ops.softmax(x))

    def padded(x):
        return x / (np.linalg.norm(x) + 1e-8)

    assert "is close" in failure(assert_gradient, padded, ops.norm(x), x)
    assert_gradient(padded, ops.norm(x), x, rtol=1e-6)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: None, "returned: None"),
        (lambda x: x + 1j, "not an array of real numbers"),
        (lambda x: x * np.nan, "not finite"),
        (lambda x: x[None, :], "transposed"),
        (lambda x: x[7], "raised: IndexError"),
        (lambda x: np.where(np.arange(len(x)) < 8, x, 0), "smallest failing input"),
    ],
)
def test_odd_results_fail(function, words):
    assert words in failure(assert_matches, function, x)


def test_a_formula_with_no_value_never_passes():
    with pytest.raises(sd.SymderiveError, match="cannot be tested"):
        assert_matches(lambda x: x, ops.hold(x * x.T).I * x)
    with pytest.raises(sd.SymderiveError, match="cannot be tested"):
        assert_matches(lambda lam: 0, sp.log(-lam, evaluate=False))


@pytest.mark.parametrize(
    ("check", "arguments", "options", "complaint"),
    [
        (assert_matches, (x, x), {}, "must be a function"),
        (assert_matches, (abs, x), {"dtype": int}, "floating-point"),
        (assert_matches, (abs, x), {"rtol": -1}, "between 0 and 1"),
        (assert_gradient, (abs, squares, lam), {}, "lambda is not a variable"),
        (assert_gradient, (abs, abs, x), {}, "expected a SymPy expression"),
        (assert_gradient, (abs, A * S, S), {}, "is not a matrix"),
        (assert_hessian, (abs, squares, A), {}, "a Hessian needs a scalar and a vector"),
    ],
)
def test_a_misuse_is_named(check, arguments, options, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        check(*arguments, **options)


def test_an_undeclared_capital_is_a_matrix_and_the_message_says_so():
    words = failure(assert_matches, lambda Z, w: np.exp(Z) / np.exp(Z).sum() @ w, "softmax(Z) w")
    assert words.endswith("shapes: Z is n×m, w is a vector of m")
    with pytest.raises(sd.SymderiveError, match="a capital is a matrix"):
        assert_gradient(lambda X, W, b, Y: 2 * (X @ W + b - Y), r"\|XW + b - Y\|_F^2", "b")
    assert_matches(lambda C, w: w @ w + C * w.sum(), r"\|w\|^2 + C \sum_i w_i")


def test_no_values_are_invented_for_a_function():
    assert_matches(np.arctan, r"\arctan(x)")
    with pytest.raises(sd.SymderiveError, match=r"bessel\(x\) has no definition"):
        assert_matches(np.i0, r"\operatorname{bessel}(x)")


def test_labels_are_integers_that_start_where_they_are_declared_to():
    classes = r"z \in \mathbb{R}^K, y \in \{1, \dots, K\}"
    assert_matches(lambda z, y: z[y], "z_y")
    assert_matches(lambda z, y: z[y - 1], "z_y", assume=classes)
    assert "(labels from 1)" in failure(assert_matches, lambda z, y: z[y], "z_y", assume=classes)


def test_an_unknown_option_is_refused():
    with pytest.raises(TypeError, match="atol is not one of"):
        assert_matches(lambda x: x, x, atol=1)


def test_a_family_is_passed_and_varied_as_one_array():
    assert_gradient(lambda z: softmax(z), r"\log \sum_i \exp(z_i)", "z")
    assert_hessian(lambda z: np.diag(6 * z), r"\sum_i z_i^3", "z")
    assert_gradient(lambda A: 3 * A**2, r"\sum_i \sum_j A_{ij}^3", "A")
    margins = r"L(w) = \sum_{i=1}^n y_i w^T x_i"
    assert_gradient(lambda X, y, w: X.T @ y, margins, "w")
    assert_gradient(lambda X, y, w: np.outer(y, w), margins, "X")
    assert "transposed" in failure(assert_gradient, lambda X, y, w: np.outer(w, y), margins, "X")
