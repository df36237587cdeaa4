"""Models as engineers write them, compiled with no Python loop and held to exact arithmetic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import expm, logm, sqrtm
from scipy.spatial.distance import cdist
from scipy.special import erf, log_softmax, logsumexp, softmax

import symderive as sd
from symderive.testing import assert_matches
from tests.numeric.symbols import body, normal, with_peak

X, W, Z, A, b, c = normal((7, 3), (3, 4), (7, 4), (3, 3), 4, 7)
S, y = X.T @ X, np.array([0, 3, 1, 1, 2, 0, 3])
VALUES = {
    "X": X,
    "W": W,
    "Z": Z,
    "A": A,
    "S": S,
    "b": b,
    "c": c,
    "y": y,
    "K": 5,
    "P": softmax(Z, 1),
}
DATA, LOGITS = r"X \in \mathbb{R}^{n \times d}", r"Z \in \mathbb{R}^{n \times k}"
LAYER = rf"{DATA}, W \in \mathbb{{R}}^{{d \times k}}, b \in \mathbb{{R}}^k, c \in \mathbb{{R}}^n"
PICKED = log_softmax(Z, 1)[np.arange(7), y]


@pytest.mark.parametrize(
    ("args", "formula", "assume", "expected"),
    [
        ("X W b", "XW + b", LAYER, X @ W + b),
        ("X W c", "XW + c", LAYER, X @ W + c[:, None]),
        ("X W b", r"\tanh(XW + b^T)", (), np.tanh(X @ W + b)),
        ("X W b c", r"b \odot (XW) / c", LAYER, b * (X @ W) / c[:, None]),
        ("Z", "softmax(Z)", (), softmax(Z, 1)),
        ("Z", r"\operatorname{softmax}(Z, \text{axis}=0)", (), softmax(Z, 0)),
        ("Z", "logsumexp(Z, dim=-1)", (), logsumexp(Z, 1)),
        ("X", "mean(X)", (), X.mean()),
        ("X", "X - mean(X, axis=0)", (), X - X.mean(0)),
        ("S", "S - mean(S, axis=1)", "S symmetric", S - S.mean(1, keepdims=True)),
        ("X", "std(X, axis=0, ddof=1)", (), X.std(0, ddof=1)),
        ("X", "X / norm(X, axis=1)", (), X / np.linalg.norm(X, axis=1, keepdims=True)),
        ("c", r"(c - E[c]) / \sqrt{Var[c] + 1e-5}", (), (c - c.mean()) / (c.var() + 1e-5) ** 0.5),
        ("X", r"\operatorname{erf}(X) + \arctan X", (), erf(X) + np.arctan(X)),
        ("Z y", r"\ell_i = \log softmax(Z)_{i, y_i}", (), PICKED),
        ("Z y", r"\sum_i (Z_{i y_i} - \log \sum_k \exp(Z_{ik}))", LOGITS, PICKED.sum()),
        ("Z y", r"\sum_i \log softmax(z_i)_{y_i}", (), PICKED.sum()),
        ("P y", r"\sum_i \sum_k \mathbb{1}[y_i = k] \log P_{ik}", (), PICKED.sum()),
        ("P y", r"\sum_i \sum_k \delta_{k, y_i} \log P_{ik}", (), PICKED.sum()),
        ("Z y", r"softmax(Z) - \operatorname{onehot}(y)", (), softmax(Z, 1) - np.eye(4)[y]),
        (
            "c",
            r"h_i = \begin{cases} \sqrt{c_i} & c_i > 0 \\ -c_i & \text{otherwise} \end{cases}",
            (),
            np.where(c > 0, abs(c) ** 0.5, -c),
        ),
        ("X", r"K_{ij} = \exp(-\|x_i - x_j\|^2)", (), np.exp(-(cdist(X, X) ** 2))),
        ("X A", r"D_{ji} = \|x_i - a_j\|_1", (), cdist(A, X, "cityblock")),
        ("X", r"K_{ij} = (1 + x_i^T x_j)^3", (), (1 + X @ X.T) ** 3),
        ("X A", r"K_{ij} = \sum_k |X_{ik} A_{jk}|", (), abs(X) @ abs(A).T),
        ("X", r"h_i = x_i^T (X^T X)^{-1} x_i", (), np.diag(X @ np.linalg.pinv(X))),
        ("X", r"h_i = (X (X^T X)^{-1} X^T)_{ii}", (), np.diag(X @ np.linalg.pinv(X))),
        ("X", r"u_i = x_i / \|x_i\|", (), X / np.linalg.norm(X, axis=1, keepdims=True)),
        ("Z", r"P_{ij} = e^{Z_{ij}} / \sum_k e^{Z_{ik}}", (), softmax(Z, 1)),
        ("c", r"s_i = \sum_{j \le i} c_j", (), np.cumsum(c)),
        ("Z", r"m_i = \max_j Z_{ij}", (), Z.max(1)),
        ("Z", "Z - min(Z, axis=0)", (), Z - Z.min(0)),
        ("Z", r"P_{ij} = \operatorname{softmax}_i(Z_{ij})", (), softmax(Z, 0)),
        ("Z y", r"s_i = \sum_{j \ne y_i} Z_{ij}", (), Z.sum(1) - Z[np.arange(7), y]),
        ("X", "clip(X, -1, 1)", (), X.clip(-1, 1)),
        ("X W b", r"1 / (1 + e^{-(XW + b)})", LAYER, 1 / (1 + np.exp(-X @ W - b))),
        ("X W b", "P", ["P := softmax(XW + b)", LAYER], softmax(X @ W + b, 1)),
        (
            "y K",
            r"N_k = \sum_i \mathbb{1}[y_i = k]",
            r"y_i \in \{0, \dots, K - 1\}",
            np.bincount(y, minlength=5).astype(float),
        ),
        ("A", "expm(A)", (), expm(A)),
        ("A", r"\exp^{\odot}(A)", r"A \in \mathbb{R}^{n \times n}", np.exp(A)),
        ("X W", r"\exp(XW)", (), np.exp(X @ W)),
        ("S", r"\log S", "S positive definite", logm(S)),
        ("S", r"\sqrt{S}", "S positive semidefinite", sqrtm(S)),
    ],
)
def test_a_model_compiles_without_loops_and_is_what_the_assertions_expect(
    args, formula, assume, expected
):
    function = sd.lambdify(args, formula, assume=assume)
    assert " for " not in body(function)
    assert_allclose(function(*map(VALUES.get, args.split())), expected, strict=True)
    assert_matches(function, formula, assume=assume, args=args)


@pytest.mark.parametrize(
    ("formula", "assume", "complaint"),
    [
        ("A + b", r"A \in \mathbb{R}^{n \times n}, b \in \mathbb{R}^n", "each row or each column"),
        (
            "A + (b - mean(b))",
            r"A \in \mathbb{R}^{n \times n}, b \in \mathbb{R}^n",
            "each row or each column",
        ),
        ("A + b", r"A \in \mathbb{R}^{n \times d}, b \in \mathbb{R}^k", "fits neither"),
        ("A + b", r"A \in \mathbb{R}^{n \times n}, b \in \mathbb{R}", "cannot add"),
        (r"\exp(A) b", r"A \in \mathbb{R}^{n \times n}", r"expm}\(A\)` for the first, or `\\exp"),
        (r"\log(A) b", (), "or declare a shape that is not square"),
        ("mean(A, axis=2) b", (), "does not take axis=2"),
        ("Z", [r"A \in \mathbb{R}^{n \times n}, b \in \mathbb{R}^n", "Z := A + b"], "each row or"),
        ("A_{ijk} b", (), "more than two axes"),
    ],
)
def test_what_could_mean_two_things_is_refused(formula, assume, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        sd.lambdify("A, b", formula, assume=assume)


def test_labels_count_from_0_unless_they_are_declared_otherwise():
    from_0 = sd.lambdify("b, y", "b_y")
    from_1 = sd.lambdify("b, y", "b_y", assume=r"b \in \mathbb{R}^K, y \in \{1, \dots, K\}")
    assert (from_0(b, 0), from_1(b, 4)) == (b[0], b[3])
    for function, label in [(from_0, 4), (from_0, -1), (from_0, 0.5), (from_1, 0)]:
        with pytest.raises(
            sd.SymderiveError, match=f"y holds labels from .*, but it holds {label}"
        ):
            function(b, label)


def test_a_capital_may_be_a_vector_only_where_the_call_checks_it():
    squares = r"\|Y - X\beta\|^2"
    assert_allclose(sd.lambdify("X, Y, beta", squares)(X, c, A[0]), ((c - X @ A[0]) ** 2).sum())
    with pytest.raises(sd.SymderiveError, match="a capital is a matrix"):
        assert_matches(lambda X, Y, beta: ((Y - X @ beta) ** 2).sum(), squares)
    with pytest.raises(sd.SymderiveError, match="Z must be"):
        sd.lambdify("Z", "Z - mean(Z, axis=1)")(c)


def test_extreme_values_keep_their_digits():
    entropy = sd.lambdify("Z, y", r"-\sum_i \log softmax(Z)_{i, y_i}")
    assert entropy([[0, 2000]], [0]) == 2000
    assert sd.lambdify("x", r"\min(x, 6)")(1e20) == 6
    distances = sd.lambdify("X", r"D_{ij} = \|x_i - x_j\|^2")
    assert distances([[1e9], [1e9 + 1]]).tolist() == [[0, 1], [1, 0]]


def test_cases_that_leave_a_gap_have_no_value_there():
    function = sd.lambdify("x", r"\begin{cases} 1 & x > 0 \\ -1 & x < 0 \end{cases}")
    assert (function(3), function(-3)) == (1, -1)
    with pytest.raises(sd.SymderiveError, match="has no case that holds"):
        function(0)


def test_kernels_and_leverages_need_no_array_larger_than_their_result():
    wide, tall = normal((500, 200), (20_000, 5))
    assert with_peak(sd.lambdify("X", r"\exp(-\|x_i - x_j\|^2)"), wide)[1] < 10
    assert with_peak(sd.lambdify("X", "x_i^T (X^T X)^{-1} x_i"), tall)[1] < 10
    assert with_peak(sd.lambdify("X", "(X (X^T X)^{-1} X^T)_{ii}"), tall)[1] < 10
