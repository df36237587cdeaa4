"""PyTorch and JAX functions are taken as they are. Neither is a dependency; CI installs both."""

import numpy as np
import pytest

from symderive.testing import assert_gradient, assert_hessian, assert_matches

SQUARES = r"\|Xw - y\|^2"
ENTROPY = r"-\frac1n \sum_{i=1}^n \log \operatorname{softmax}(Z)_{i, y_i}"


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    return pytest.importorskip("jax")


def failure(check, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        check(*arguments, **options)
    return str(caught.value)


def test_torch_functions_get_tensors(torch):
    functional = torch.nn.functional
    assert_matches(torch.erf, r"\operatorname{erf}(x)")
    assert_matches(torch.nn.ReLU6(), r"\min(\max(X, 0), 6)")
    assert_matches(functional.cross_entropy, ENTROPY, args="Z, y")
    assert_matches(lambda x, t: torch.exp(t) * x.sum(dim=0), r"e^t sum(x)")
    words = failure(assert_matches, lambda Z: torch.softmax(Z, dim=0), "softmax(Z)")
    assert words.endswith("shapes: Z is n×m; passed as PyTorch tensors")


def test_autograd_gets_tensors_that_require_gradients(torch):
    def backward(w, X, y):
        ((X @ w - y) ** 2).sum().backward()
        return w.grad

    def graph(w, X, y):
        return torch.autograd.grad(((X @ w - y) ** 2).sum(), w, create_graph=True)[0]

    def detached(w, X, y):
        return torch.autograd.grad(((X @ w - y) * (X @ w - y).detach()).sum(), w)[0]

    assert_gradient(backward, SQUARES, "w")
    assert_gradient(graph, SQUARES, "w")
    assert_gradient(torch.func.grad(lambda w, X, y: ((X @ w - y) ** 2).sum()), SQUARES, "w")
    assert "off by a factor of 1/2" in failure(assert_gradient, detached, SQUARES, "w")


def test_the_tolerance_follows_the_tensor_s_type(torch):
    three = r"X \in \mathbb{R}^{n \times 3}"
    layer = torch.nn.LayerNorm(3)
    formula = r"(X - mean(X, axis=1)) / \sqrt{var(X, axis=1) + 1e-5}"
    assert_matches(layer, formula, assume=three)
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        assert_matches(lambda x: x.tanh(), r"\tanh x", dtype=dtype)
        assert failure(assert_matches, lambda x: 1.1 * x.tanh(), r"\tanh x", dtype=dtype)
    assert failure(assert_matches, lambda x: torch.tanh(x) * (1 + 1e-9), r"\tanh x")


def test_an_annotation_asks_for_tensors(torch):
    def variance(x: torch.Tensor):
        return x.var()

    assert_matches(variance, "var(x, ddof=1)")
    assert_matches(lambda x: x.var(), "var(x)")


def test_the_error_that_is_shown_is_the_function_s_own(torch):
    words = failure(assert_matches, lambda X, W: torch.relu(X) @ W.T, r"\max(X, 0) W")
    assert "RuntimeError: mat1 and mat2 shapes cannot be multiplied" in words


def test_jax_transformations_are_passed_directly(jax):
    def loss(w, X, y):
        return ((X @ w - y) ** 2).sum()

    def entropy(Z, y):
        return -jax.nn.log_softmax(Z)[np.arange(len(y)), y].mean()

    assert_gradient(jax.grad(loss, argnums=(0, 1)), SQUARES, ("w", "X"))
    assert_hessian(jax.jit(jax.hessian(loss)), SQUARES, "w")
    assert_gradient(jax.jit(jax.grad(entropy)), ENTROPY, "Z")
    halved = jax.grad(lambda w, X, y: loss(w, X, y) / 2)
    assert "off by a factor of 1/2" in failure(assert_gradient, halved, SQUARES, "w")


def test_jax_code_is_held_to_float32(jax):
    assert_matches(lambda x: float(jax.numpy.linalg.norm(x)), r"\|x\|")
    assert_matches(lambda x: x.at[:].multiply(2).sum(), "2 sum(x)")
    assert failure(assert_matches, lambda x: 1.001 * jax.numpy.linalg.norm(x), r"\|x\|")
