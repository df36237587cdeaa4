"""Names are kept and given, and what is assumed is used."""

import numpy as np
import pytest

import symderive as sd

LAYERS = ["z_1 := W_1 x + b_1", r"h := \sigma(z_1)", "z_2 := W_2 h + b_2"]
PROCESS = r"-\frac12 y^T C^{-1} y - \frac12 \log\det C"
ERROR = r"\mathbb{E}[\|x - K y\|^2]"
PAIR = [r"x \in \mathbb{R}^n, y \in \mathbb{R}^m", "x random, y random"]


def sound(derivation):
    assert {step.verdict for step in derivation.steps} <= {"proved", "given"}
    return derivation


def values(derivation):
    """The last value that each left side is given."""
    return {step.left: step.right for step in sound(derivation).steps}


@pytest.mark.parametrize(
    ("formula", "variable", "assume", "result"),
    [
        ("r^T r", "x", ["r := Ax - b"], "2 A^T r"),
        (r"\|r\|^2", "b", ["r := Ax - b"], "-2 r"),
        (r"\|Ax - b\|^2", "x", ["r := b - Ax"], "-2 A^T r"),
        (r"-y^T \log p", "z", [r"p := \operatorname{softmax}(z)"], r"(\mathbf{1}^T y) p - y"),
        (r"-y^T \log p", "z", [r"p := \operatorname{softmax}(z)", r"\mathbf{1}^T y = 1"], "p - y"),
        (
            r"-y^T \log p",
            "z",
            [r"p := \operatorname{softmax}(z)", r"\mathbf{1}^T y = 2"],
            "2 p - y",
        ),
        (
            r"-\sum_{i=1}^n y_i^T \log p_i",
            "W",
            [r"p_i := \operatorname{softmax}(W x_i)", r"\mathbf{1}^T y_i = 1"],
            r"\sum_{i=1}^n (p_i - y_i) x_i^T",
        ),
        (r"(y t)^2", "t", [r"y \in \{-1, 1\}"], "2 t"),
        (r"(y t)^2", "t", [r"y \in \{0, 1\}"], "2 y t"),
        (r"\|Qw - y\|^2", "w", ["Q^T Q = I"], "2 w - 2 Q^T y"),
        (
            PROCESS,
            r"\theta",
            [
                r"\theta scalar, K(\theta) \in \mathbb{R}^{n \times n}",
                r"C := K(\theta) + s I",
                "C positive definite",
                r"\alpha := C^{-1} y",
            ],
            r"\frac{1}{2} \alpha^T \frac{\partial K(\theta)}{\partial \theta} \alpha - \frac{1}{2} "
            r"\operatorname{tr}\left( C^{-1} \frac{\partial K(\theta)}{\partial \theta} \right)",
        ),
        (
            PROCESS,
            r"\sigma^2",
            ["K positive semidefinite", r"C := K + \sigma^2 I", r"\alpha := C^{-1} y"],
            r"\frac{1}{2} \alpha^T \alpha - \frac{1}{2} \operatorname{tr}(C^{-1})",
        ),
    ],
)
def test_a_gradient_in_the_authors_names(formula, variable, assume, result):
    assert sound(sd.gradient(formula, variable, assume=assume)).steps[-1].right == result


def test_a_hessian_keeps_names_too():
    loss = r"-y^T \log p - (\mathbf{1} - y)^T \log(\mathbf{1} - p)"
    hessian = sound(sd.hessian(loss, "w", assume=[r"p := \sigma(Xw)", "X is a matrix"]))
    assert hessian.steps[-1].right == r"X^T \operatorname{diag}(p \odot (\mathbf{1} - p)) X"


def test_backpropagation_names_its_gradients():
    found = sd.gradient(r"\frac12 \|z_2 - y\|^2", "W_1", assume=LAYERS)
    assert values(found)[r"\delta_{2}"] == "z_{2} - y"
    assert values(found)[r"\delta_{1}"] == r"(W_{2}^T \delta_{2}) \odot h \odot (\mathbf{1} - h)"
    assert found.steps[-1].right == r"\delta_{1} x^T"


def test_layers_that_are_written_in_place_get_names_that_the_result_does_not_need():
    found = sd.gradient(r"\frac12 \|V \tanh(W x) - z\|^2", "W")
    assert values(found)["u"] == "W x" and found.steps[-1].right == r"\delta x^T"
    V, W, x, z = (np.random.default_rng(0).normal(size=s) for s in ((2, 3), (3, 4), 4, 2))
    h = np.tanh(W @ x)
    expected = np.outer(V.T @ (V @ h - z) * (1 - h**2), x)
    assert np.allclose(sd.lambdify("V, W, x, z", found.result)(V, W, x, z), expected)


@pytest.mark.parametrize(
    ("work", "formula", "variable", "assume", "symbols"),
    [
        (sd.gradient, r"\|z_2 - y\|^2", "W_2", LAYERS, "W_1 W_2 b_1 b_2 x y"),
        (sd.gradient, "x^T G x", "x", ["G := A^T A"], "A x"),
        (sd.hessian, "r^T W r", "x", ["r := Ax - c", "W := C^T C"], "A C"),
        (sd.minimize, r"\|Ax - c\|^2", "x", ["c := By"], "A B y"),
        (sd.solve, "G x = c", "x", ["G := A^T A"], "A c"),
        (sd.gradient, "x^T m", "x", [r"x, z \in \mathbb{R}^n", "z random", "m := E[z]"], "m"),
    ],
)
def test_a_result_holds_no_defined_name(work, formula, variable, assume, symbols):
    result = work(formula, variable, assume=assume).result
    assert {one.name for one in result.free_symbols if one.is_Matrix} == set(symbols.split())


def test_a_derivation_compiles_from_a_constant_name_or_from_its_parts():
    slope = sd.gradient("x^T G x", "x", assume="G := A^T A")
    assert sd.lambdify("G, x", slope)([[4, 0], [0, 1]], [1, 1]).tolist() == [8, 2]
    assert sd.lambdify("A, x", slope)([[2, 0], [0, 1]], [1, 1]).tolist() == [8, 2]


def test_a_weight_that_is_used_twice_gets_a_gradient_from_each_use():
    steps = [r"h_1 := \tanh(W h_0)", r"h_2 := \tanh(W h_1)"]
    found = sound(sd.gradient(r"\frac12 \|h_2 - y\|^2", "W", assume=steps))
    assert found.steps[-1].right == r"\delta_{2} h_{1}^T + \delta_{1} h_{0}^T"


def test_the_slope_of_relu_has_its_usual_name():
    found = sound(sd.gradient(r"v^T \operatorname{ReLU}(W x)", "W"))
    assert found.steps[-1].right == r"(v \odot \operatorname{ReLU}'(W x)) x^T"
    assert sd.lambdify("v, W, x", found.result)([1, 1], [[1], [-1]], [2]).tolist() == [[2], [0]]


def test_attention_goes_back_through_each_row_of_a_softmax():
    known = [
        r"Q, K \in \mathbb{R}^{n \times d}, V \in \mathbb{R}^{n \times m}",
        r"S := Q K^T / \sqrt{d}",
        r"A := \operatorname{softmax}(S)",
    ]
    found = sd.gradient(r"\operatorname{tr}(G^T A V)", "Q", assume=known)
    assert values(found)["D"] == r"A \odot (G V^T - ((G V^T) \odot A) \mathbf{1} \mathbf{1}^T)"
    assert found.steps[-1].right == r"\frac{D K}{\sqrt{d}}"


def test_a_likelihood_is_taken_apart_only_into_positive_factors():
    loss = r"-\log \prod_{i=1}^n r e^{-r x_i}"
    found = sound(sd.gradient(loss, "r", assume="r > 0"))
    assert found.steps[-1].right == r"\sum_{i=1}^n x_i - \frac{n}{r}"
    assert r"\log(a)" not in sound(sd.gradient(r"\log(a t)", "t")).latex()


def test_each_example_of_a_sum_has_its_own_gradient():
    found = sound(sd.gradient(r"\frac{1}{n} \sum_{i=1}^n \|V \tanh(W x_i) - y_i\|^2", "W"))
    assert found.steps[-1].right == r"\frac{2}{n} \sum_{i=1}^n \delta_i x_i^T"


def test_a_mean_keeps_its_name_in_the_covariance():
    loss = r"n \log\det S + \sum_{i=1}^n (x_i - m)^T S^{-1} (x_i - m)"
    best = sd.minimize(loss, ["m", "S"], assume="S positive definite")
    data = np.random.default_rng(0).normal(size=(7, 2))
    found = {step.left: step.right for step in best.steps if step.verdict == "proved"}
    assert np.allclose(sd.lambdify("X", best.result)(data)[1], np.cov(data.T, bias=True))
    assert found["m"] == r"\frac{1}{n} \sum_{i=1}^n x_i"
    assert found["S"] == r"\frac{1}{n} \sum_{i=1}^n (x_i - m) (x_i - m)^T"


@pytest.mark.parametrize(
    ("assume", "gain"),
    [
        (PAIR, r"\mathbb{E}[x y^T] \mathbb{E}[y y^T]^{-1}"),
        ([*PAIR, r"\mathbb{E}[x y^T] = C", r"\mathbb{E}[y y^T] = S"], "C S^{-1}"),
        (
            [
                r"H \in \mathbb{R}^{m \times n}",
                r"x \sim \mathcal{N}(0, P)",
                r"v \sim \mathcal{N}(0, R)",
                "x and v are independent",
                "y := Hx + v",
            ],
            "P H^T (H P H^T + R)^{-1}",
        ),
    ],
)
def test_the_linear_estimator_of_least_mean_square_error(assume, gain):
    assert values(sd.minimize(ERROR, "K", assume=assume))["K^{*}"] == gain


def test_the_affine_estimator_is_in_covariances():
    found = values(sd.minimize(ERROR.replace("K y", "K y - b"), ["K", "b"], assume=PAIR))
    assert found["K"] == r"\operatorname{Cov}(x, y) \operatorname{Cov}(y)^{-1}"
    assert found["b"] == r"\mathbb{E}[x] - K \mathbb{E}[y]"


def test_exact_line_search():
    known = [r"f(x) := \frac12 x^T A x - b^T x", "A positive definite", "g := Ax - b", "t scalar"]
    assert values(sd.minimize("f(x - t g)", "t", assume=known))["t^{*}"] == r"\frac{g^T g}{g^T A g}"


def test_a_name_inside_a_function_follows_its_argument():
    known = ["r := Ax - b", r"f(x) := \|r\|^2", "t scalar", "x vector, v vector"]
    found = sound(sd.gradient("f(x + t v)", "t", assume=known))
    assert sd.verify(found.steps[-1].right, "2 v^T A^T (A x + t A v - b)", known)


def test_a_variance_is_an_unknown_of_its_own():
    loss = r"\frac{n}{2} \log \sigma^2 + \frac{\|y\|^2}{2 \sigma^2}"
    found = sd.minimize(loss, r"\sigma^2", assume=r"y \in \mathbb{R}^n")
    assert values(found)[r"\sigma^{2}"] == r"\frac{1}{n} \|y\|^2"
    with pytest.raises(sd.SymderiveError, match="only if it is positive"):
        sd.gradient(r"\sigma^3", r"\sigma^2")


def test_only_the_shapes_that_were_not_declared_are_stated():
    found = sd.gradient(r"\|Ax - b\|^2", "x", assume=r"A \in \mathbb{R}^{k \times d}")
    assert found.shapes == {"x": "d×1", "b": "k×1"}
    assert found.latex().startswith(r"Here $x \in \mathbb{R}^{d}$ and $b \in \mathbb{R}^{k}$.")
    assert sd.gradient("a t^2", "t").shapes == {}
