"""An optimum ends in a judged step: each claim beside a neighbour for which it is false."""

import numpy as np
import pytest
import scipy.linalg
import sympy as sp

import symderive as sd

STATIONARY = "only known to be stationary"
rng = np.random.default_rng(0)


def verdicts(derivation):
    return {step.verdict for step in derivation.steps} - {"given"}


@pytest.mark.parametrize(
    ("formula", "unknowns", "assume", "words"),
    [
        (r"\|Ax - b\|^2 + c \|x\|^2", "x", "c > 0", "the unique global minimum"),
        (r"\|Ax - b\|^2 + c \|x\|^2", "x", (), "if c is positive"),
        (r"\|Ax - b\|^2", "x", (), "global minimum"),
        ("x^T A x + b^T x", "x", "A positive definite", "the unique global minimum"),
        ("x^T A x + b^T x", "x", "A symmetric", "if A is positive semidefinite"),
        ("x^2 + y^2 + xy", ["x", "y"], (), "global minimum"),
        (r"x \log x", "x", (), "global minimum"),
        (r"x + \frac{1}{x}", "x", "x > 0", "global minimum"),
        (r"\|X - UV^T\|_F^2", "U", (), "global minimum"),
    ],
)
def test_a_minimum_is_a_proved_step(formula, unknowns, assume, words):
    derivation = sd.minimize(formula, unknowns, assume=assume)
    last = derivation.steps[-1]
    assert last.left.startswith(r"\arg\min") and last.verdict == "proved"
    assert words in str(derivation)


@pytest.mark.parametrize(
    ("formula", "unknowns", "assume", "words"),
    [
        (r"\|Ax - b\|^2 - c \|x\|^2", "x", "c > 0", "Other points do better"),
        (r"-\|Ax - b\|^2", "x", (), "is a maximum"),
        ("x^2 + y^2 + 3xy + x", ["x", "y"], (), "Other points do better"),
        (r"-2 \log x - 3x", "x", (), "not known to be feasible"),
        (r"\|X - UV^T\|_F^2", ["U", "V"], (), STATIONARY),
    ],
)
def test_a_point_that_is_beaten_or_infeasible_is_no_result(formula, unknowns, assume, words):
    derivation = sd.minimize(formula, unknowns, assume=assume)
    assert derivation.result is None and words in str(derivation)


@pytest.mark.parametrize(
    ("formula", "unknown", "assume", "result"),
    [
        (r"(x + 2)^2", "x", r"x \ge 0", "0"),
        (r"\|S - A\|_F^2", "S", "S symmetric", r"\frac{1}{2} (A + A^T)"),
        (r"\|v - c\|^2", "v", "v unit norm", r"\frac{c}{\|c\|}"),
    ],
)
def test_the_point_has_every_declared_property(formula, unknown, assume, result):
    last = sd.minimize(formula, unknown, assume=assume).steps[-1]
    assert last.verdict == "proved" and sd.verify(last.right, result).verdict == "proved"


def test_without_a_closed_form_the_stationarity_condition_is_given():
    derivation = sd.minimize(r"\sum_{i=1}^n \log(1 + e^{-y_i w^T x_i})", "w")
    last = derivation.steps[-1]
    assert (last.left, last.right) == (r"\sum_{i=1}^n y_i \sigma(-y_i w^T x_i) x_i", "0")
    assert derivation.result is None
    assert "No closed form" in str(derivation) and "global minimum" in str(derivation)


def test_a_likelihood_is_maximised():
    best = sd.maximize(r"a \log p + b \log(1 - p)", "p", assume=["a > 0", "b > 0"])
    assert (best.steps[-1].right, verdicts(best)) == (r"\frac{a}{a + b}", {"proved"})
    assert sd.minimize(r"a \log p + b \log(1 - p)", "p", assume=["a > 0", "b > 0"]).result is None


@pytest.mark.parametrize("constraint", [r"0 \le x \le 1", "x <= 1", sp.Symbol("x") <= 1])
def test_a_bound_that_binds_is_the_solution(constraint):
    assert sd.minimize("(x - 3)^2", "x", subject_to=constraint).result == 1
    assert sd.minimize("(2x - 1)^2", "x", subject_to=constraint).result == sp.Rational(1, 2)


def test_a_constraint_is_an_equation_or_an_inequality():
    with pytest.raises(sd.SymderiveError, match="an equation or an inequality"):
        sd.minimize("x^2", "x", subject_to=r"x \in C")


def test_a_point_is_projected_onto_a_half_space():
    best = sd.minimize(r"\|x - z\|^2", "x", subject_to=r"a^T x \le b")
    assert verdicts(best) == {"proved"}
    project, normal = sd.lambdify(["z", "a", "b"], best.result), np.array([3.0, 4.0])
    assert np.allclose(np.ravel(project(normal, normal, 5.0)), normal / 5)
    assert np.allclose(np.ravel(project(-normal, normal, 5.0)), -normal)


def test_the_lasso_penalty_thresholds_each_entry():
    best = sd.minimize(r"\|x - z\|^2 + c \|x\|_1", "x", assume="c > 0")
    assert verdicts(best) == {"proved"}
    shrunk = sd.lambdify(["z", "c"], best.result)(np.array([3.0, 0.5, -2.0]), 2.0)
    assert np.allclose(np.ravel(shrunk), [2, 0, -1])


@pytest.mark.parametrize(
    ("solve", "formula", "constraint", "value"),
    [
        (sd.maximize, "x^T A x", "x^T x = 1", r"\lambda_{\max}(A)"),
        (sd.minimize, r"\frac{x^T A x}{x^T x}", (), r"\lambda_{\min}(A)"),
        (sd.maximize, r"\frac{x^T A x}{x^T B x}", (), r"\lambda_{\max}(B^{-1/2} A B^{-1/2})"),
    ],
)
def test_a_rayleigh_quotient_ends_in_an_eigenvector(solve, formula, constraint, value):
    known = ["A symmetric", "B positive definite"]
    best = solve(formula, "x", subject_to=constraint, assume=known)
    assert (best.steps[-1].right, verdicts(best)) == (value, {"proved"})
    assert "eigenvector" in str(best)


def test_two_classes_have_a_discriminant_in_closed_form():
    best = sd.maximize(r"\frac{(w^T d)^2}{w^T S w}", "w", assume="S positive definite")
    assert (best.steps[-1].right, verdicts(best)) == ("S^{-1} d", {"proved"})


def test_procrustes_is_solved_by_the_svd():
    square = r"Q \in \mathbb{R}^{d \times d}"
    best = sd.minimize(r"\|AQ - B\|_F^2", "Q", subject_to="Q^T Q = I", assume=square)
    assert (best.steps[1].right, best.steps[1].verdict) == ("U V^T", "proved")
    A, B = rng.normal(size=(2, 6, 3))
    rotation = sd.lambdify(["A", "B"], best.result)(A, B)
    assert np.allclose(rotation, scipy.linalg.orthogonal_procrustes(A, B)[0])


def test_a_margin_for_each_sample_leads_to_the_dual():
    best = sd.minimize(r"\frac12 \|w\|^2", ["w", "b"], subject_to=r"y_i (w^T x_i + b) \ge 1")
    dual = r"\sum_i \alpha_i - \frac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j x_i^T x_j"
    assert best.result is None and verdicts(best) == {"proved"}
    assert sd.verify(best.steps[-1].right, dual).verdict == "proved"
    assert "The dual problem is to maximise" in str(best)
