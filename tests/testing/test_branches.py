"""Inputs reach every branch of a formula, and a branch that they cannot reach is an error."""

import numpy as np
import pytest
from scipy.special import erf, expit

import symderive as sd
from symderive.testing import assert_gradient, assert_matches

VECTOR = r"x \in \mathbb{R}^n"
HUBER = (
    r"\begin{cases} \frac12 r^2 & \text{if } |r| \le \delta, \\"
    r"\delta (|r| - \delta/2) & \text{otherwise.} \end{cases}"
)
BANDS = r"\begin{cases} 0 & x < 5 \\ x & 5 \le x < 5.01 \\ 1 & x \ge 5.01 \end{cases}"


def failure(check, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        check(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("formula", "assume", "right", "slip"),
    [
        (r"\min(\max(x, 0), 6)", (), lambda x: np.clip(x, 0, 6), lambda x: max(x, 0)),
        (r"\max(x, 0)", VECTOR, lambda x: np.maximum(x, 0), lambda x: np.clip(x, 0, 6)),
        (r"\min(X, 10^4)", (), lambda X: np.minimum(X, 1e4), lambda X: X),
        (r"\max(-50, x, -x - 900)", (), lambda x: max(-50, x, -x - 900), lambda x: max(-50, x)),
        (r"|x + 300|", (), lambda x: abs(x + 300), lambda x: x + 300),
        (
            r"x / \max(\|x\|, 1e-9)",
            (),
            lambda x: x / max(np.linalg.norm(x), 1e-9),
            lambda x: x / np.linalg.norm(x),
        ),
        (
            r"\sum_i \max(0, 1 - y_i s_i)",
            r"y_i \in \{-1, 1\}",
            lambda y, s: np.maximum(0, 1 - y * s).sum(),
            lambda y, s: (1 - y * s).sum(),
        ),
        (
            HUBER,
            r"\delta > 0",
            lambda r, delta: r * r / 2 if abs(r) <= delta else delta * (abs(r) - delta / 2),
            lambda r, delta: r * r / 2 if r <= delta else delta * (r - delta / 2),
        ),
        (BANDS, (), lambda x: 0 if x < 5 else x if x < 5.01 else 1, lambda x: float(x >= 5)),
        (
            r"\begin{cases} 1 & x = 0 \\ \sin(x)/x & x \ne 0 \end{cases}",
            (),
            lambda x: np.sinc(x / np.pi),
            lambda x: np.sin(x) / x,
        ),
        (
            r"\begin{cases} \log x & x > 0 \\ 0 & \text{else} \end{cases}",
            (),
            lambda x: np.log(x) if x > 0 else 0,
            lambda x: np.log(abs(x)),
        ),
        (
            r"\frac1n \sum_{i=1}^n \mathbb{1}[y_i = p_i]",
            (),
            lambda y, p: np.mean(y == p),
            lambda y, p: np.mean(y > p + 100),
        ),
        (r"G \odot \mathbf{1}_{X > 0}", (), lambda G, X: G * (X > 0), lambda G, X: G * (G > 0)),
        (r"\sigma(x)", VECTOR, expit, lambda x: expit(np.clip(x, -3, 3))),
    ],
)
def test_a_slip_in_one_branch_is_caught(formula, assume, right, slip):
    assert_matches(right, formula, assume=assume)
    assert "smallest failing input" in failure(assert_matches, slip, formula, assume=assume)


def test_the_branch_is_named():
    words = failure(assert_matches, lambda x: min(max(x, 0), 5 + (x < 6)), r"\min(\max(x, 0), 6)")
    assert "cause: it is wrong only where ReLU(x) > 6" in words


def test_a_gradient_needs_its_mask():
    hinge, signs = r"\sum_i \max(0, 1 - y_i w^T x_i)", r"y_i \in \{-1, 1\}"
    assert_gradient(lambda X, y, w: -X.T @ (y * (y * (X @ w) < 1)), hinge, "w", assume=signs)
    words = failure(assert_gradient, lambda X, y, w: -X.T @ y, hinge, "w", assume=signs)
    assert "it is wrong only where 1 ≤ yᵢ wᵀ xᵢ" in words


@pytest.mark.parametrize(
    ("formula", "assume", "branch"),
    [("|x|", "x > 0", "x < 0"), (r"\min(\sigma(x), 2)", (), r"σ\(x\) > 2")],
)
def test_a_branch_that_cannot_be_reached_is_an_error(formula, assume, branch):
    with pytest.raises(sd.SymderiveError, match=f"the branch where {branch};"):
        assert_matches(lambda x: x if assume else expit(x), formula, assume=assume)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_plain_code_is_not_blamed_for_what_it_loses_at_large_inputs(seed, dtype):
    options = {"seed": seed, "dtype": dtype}
    assert_matches(lambda x: -np.log(1 - expit(x)), r"\operatorname{softplus}(x)", **options)
    assert_matches(lambda z: np.exp(z) / np.exp(z).sum(), r"\operatorname{softmax}(z)", **options)
    assert_gradient(lambda x: 1 - np.tanh(x) ** 2, r"\tanh x", "x", **options)
    assert_matches(lambda x: np.mean(x**2) - np.mean(x) ** 2, "var(x)", **options)
    assert_matches(lambda x: x * (1 + erf(x / 2**0.5)) / 2, "gelu(x)", **options)
