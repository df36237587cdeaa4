"""Objectives from outside the course, each with the result as a textbook prints it."""

import pytest

import symderive as sd
from symderive.api.deriving import derivative

DERIVATIVES = {
    "x^T A x": ("x", "(A + A^T) x"),
    "x^T A x + 1": ("A", "x x^T"),
    r"\|Ax - b\|": ("x", r"\frac{A^T (A x - b)}{\|A x - b\|}"),
    r"\|x\|_2^3": ("x", r"3 \|x\| x"),
    "(a^T x)(b^T x)": ("x", "(b^T x) a + (a^T x) b"),
    r"\log\det X - \operatorname{tr}(SX)": ("X", "X^{-T} - S^T"),
    "a^T X^{-1} b": ("X", "-X^{-T} a b^T X^{-T}"),
    r"\operatorname{tr}(AXBX^T)": ("X", "A^T X B^T + A X B"),
    r"\operatorname{tr}(X^3)": ("X", "3 (X^T)^2"),
    r"\det(X^T X)": ("X", r"2 \det(X^T X) X (X^T X)^{-1}"),
    r"\|AXB - C\|_F^2": ("X", "2 A^T (A X B - C) B^T"),
    r"\|X^T X - I\|_F^2": ("X", "4 X (X^T X - I)"),
    r"\log \sum_{i=1}^n e^{x_i}": ("x", r"\frac{\exp(x)}{\mathbf{1}^T \exp(x)}"),
    r"\log \sum_{k=1}^K e^{z_k} - z_y": ("z", r"\frac{\exp(z)}{\mathbf{1}^T \exp(z)} - e_y"),
    r"\sum_{i=1}^n \sum_{j=1}^n A_{ij} x_i x_j": ("x", "(A + A^T) x"),
    r"-\sum_{i=1}^n p_i \log p_i": ("p_k", r"-(\log(p_k) + 1)"),
    r"\sum_{i=1}^n p_i \log \frac{p_i}{q_i}": ("q", r"-p \oslash q"),
    r"-y^T \log \operatorname{softmax}(Wx)": (
        "W",
        r"((\mathbf{1}^T y) \operatorname{softmax}(W x) - y) x^T",
    ),
    r"-\sum_{i=1}^n (y_i \log \sigma(w^T x_i) + (1 - y_i) \log(1 - \sigma(w^T x_i)))": (
        "w",
        r"\sum_{i=1}^n (\sigma(w^T x_i) - y_i) x_i",
    ),
    r"J(\theta) = \frac{1}{2m} \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)})^2": (
        r"\theta",
        r"\frac{1}{m} \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)}) x^{(i)}",
    ),
    r"\exp(-\frac{\|x - z\|^2}{2 s^2})": (
        "x",
        r"-\frac{1}{s^2} \exp\left( -\frac{\|x - z\|^2}{2 s^2} \right) (x - z)",
    ),
    r"\operatorname{softmax}(z)": (
        "z",
        r"\operatorname{diag}(\operatorname{softmax}(z)) "
        r"- \operatorname{softmax}(z) \operatorname{softmax}(z)^T",
    ),
    "(A + tB)^{-1}": ("t", "-(A + t B)^{-1} B (A + t B)^{-1}"),
    "x^x": ("x", r"x^x (\log(x) + 1)"),
}
HESSIANS = {
    r"\frac{1}{2} x^T A x + b^T x": r"\frac{1}{2} (A + A^T)",
    r"\frac{1}{4} \|x\|^4": r"2 x x^T + \|x\|^2 I",
    r"\mathbf{1}^T \exp(Ax) - y^T A x": r"A^T \operatorname{diag}(\exp(A x)) A",
    r"-\sum_{i=1}^m \log(b_i - a_i^T x)": r"\sum_{i=1}^m \frac{a_i a_i^T}{(b_i - a_i^T x)^2}",
}
# The unknown, what is assumed, and the minimiser.
MINIMA = {
    r"\|Ax - b\|_2^2 + \lambda \|Dx\|_2^2": ("x", [], r"(A^T A + \lambda D^T D)^{-1} A^T b"),
    r"\frac{1}{2} x^T Q x - c^T x": ("x", ["Q positive definite"], "Q^{-1} c"),
    r"(y - X\beta)'(y - X\beta)": (r"\beta", [], "(X^T X)^{-1} X^T y"),
    r"\min_x \|A\vec{x} - \vec{b}\|^2": ("x", [], r"(A^T A)^{-1} A^T \vec{b}"),
    r"\|W^{1/2}(Ax - b)\|^2": ("x", ["W positive definite"], "(A^T W A)^{-1} A^T W b"),
    "u^T R u + (Ax + Bu)^T P (Ax + Bu)": (
        "u",
        ["R positive definite", "P positive definite"],
        "-(R + B^T P B)^{-1} B^T P A x",
    ),
    r"\|y - Ka\|^2 + \lambda a^T K a": (
        "a",
        ["K positive definite", r"\lambda > 0"],
        r"(K + \lambda I)^{-1} y",
    ),
    r"\|X - UV^T\|_F^2 + \lambda \|U\|_F^2": ("U", [], r"X V (V^T V + \lambda I)^{-1}"),
    r"\sum_{i=1}^n \|x_i - \mu\|^2": (r"\mu", [], r"\frac{1}{n} \sum_{i=1}^n x_i"),
    r"\sum_{i=1}^n (y_i - w^T x_i)^2": (
        "w",
        [],
        r"\left( \sum_{i=1}^n x_i x_i^T \right)^{-1} \sum_{i=1}^n y_i x_i",
    ),
    r"\|y - tx\|^2": ("t", ["t scalar"], r"\frac{y^T x}{x^T x}"),
    r"-k \log p - (n - k) \log(1 - p)": ("p", [], r"\frac{k}{n}"),
    r"-n \log r + r \sum_{i=1}^n x_i": ("r", ["r > 0"], r"\frac{n}{\sum_{i=1}^n x_i}"),
    r"\log\det C + \operatorname{tr}(C^{-1} S)": (
        "C",
        ["C positive definite", "S positive definite"],
        "S",
    ),
    "a x^2 + b x + c": ("x", [], r"-\frac{b}{2 a}"),
    "x^T X^T X x": ("x", [], "0"),
}
CONSTRAINED = {
    r"\|x\|^2": ("x", "Ax = b", "A^T (A A^T)^{-1} b"),
    r"\|x - z\|^2": ("x", "a^T x = b", r"z + \frac{b - a^T z}{a^T a} a"),
    r"\|X\|_F^2": ("X", "X s = y", r"\frac{y s^T}{s^T s}"),
    r"-\sum_{k=1}^K c_k \log p_k": ("p", r"\sum_{k=1}^K p_k = 1", r"\frac{c}{\sum_{k=1}^K c_k}"),
}


@pytest.fixture
def confirm(tmp_path):
    """Every step is proved, and proved again from the printed LaTeX."""

    def confirm(derivation):
        verdicts = [step.verdict for step in derivation.steps]
        assert set(verdicts) <= {"proved", "given"}
        assert all(step.reason for step in derivation.steps)
        (tmp_path / "steps.tex").write_text(derivation.latex())
        assert [step.verdict for step in sd.check(tmp_path / "steps.tex").steps] == verdicts

    return confirm


def solution(derivation):
    return next(step.right for step in derivation.steps if step.left.endswith("^{*}"))


@pytest.mark.parametrize("formula", DERIVATIVES)
def test_derivative(confirm, formula):
    variable, result = DERIVATIVES[formula]
    derivation = derivative(formula, variable)
    assert derivation.steps[-1].right == result
    assert len(derivation.steps) <= 10
    confirm(derivation)


@pytest.mark.parametrize("formula", HESSIANS)
def test_hessian(confirm, formula):
    derivation = sd.hessian(formula, "x")
    assert derivation.steps[-1].right == HESSIANS[formula]
    assert 3 <= len(derivation.steps) <= 10
    confirm(derivation)


@pytest.mark.parametrize("formula", MINIMA)
def test_minimum(confirm, formula):
    unknown, assume, result = MINIMA[formula]
    derivation = sd.minimize(formula, unknown, assume=assume)
    assert solution(derivation) == result
    assert "global minimum" in str(derivation)
    confirm(derivation)


@pytest.mark.parametrize("formula", CONSTRAINED)
def test_constrained_minimum(confirm, formula):
    unknown, constraint, result = CONSTRAINED[formula]
    derivation = sd.minimize(formula, unknown, subject_to=constraint)
    assert solution(derivation) == result
    assert "global minimum on the constraints" in str(derivation)
    confirm(derivation)


def test_several_unknowns_and_a_size_that_needs_a_name(confirm):
    derivation = sd.minimize(r"\|Xw + b\mathbf{1} - y\|^2", ["w", "b"])
    assert str(derivation).startswith(
        "Inferred shapes: X is m×n, w is n×1, b is a scalar, y is m×1"
    )
    assert len(derivation.result) == 2
    confirm(derivation)
