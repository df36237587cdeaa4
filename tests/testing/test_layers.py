"""Five layers from their textbook formulas: the right backward pass, and realistic bugs in it."""

from functools import partial

import numpy as np
import pytest
from scipy.special import softmax

from symderive.testing import assert_gradient

BATCH = r"X \in \mathbb{R}^{n \times d}"


def linear(X, W, b, G, bug=""):
    dX = G @ W.T
    dW = G.T @ X if bug == "transposed" else X.T @ G
    db = G if bug == "unsummed" else G.mean(0) if bug == "averaged" else G.sum(0)
    return dX, dW, db


def cross_entropy(Z, y, bug=""):
    dZ = softmax(Z, axis=0 if bug == "axis" else 1)
    if bug == "columns":
        dZ[:, y] -= 1
    else:
        dZ[np.arange(len(y)), y] -= 1
    return dZ if bug == "not averaged" else dZ / len(y)


def normalisation(axis):
    def backward(X, gamma, beta, G, bug=""):
        def mean(A):
            return A.mean(axis, keepdims=True)

        variance = X.var(axis, keepdims=True, ddof=int(bug == "unbiased"))
        spread = np.sqrt(variance) + 1e-5 if bug == "epsilon" else np.sqrt(variance + 1e-5)
        H = (X - mean(X)) / spread
        dH = G * gamma
        through_mean = 0 if bug == "constant mean" else mean(dH)
        through_variance = 0 if bug == "constant variance" else H * mean(dH * H)
        dgamma = (G * (X if bug == "raw input" else H)).sum(0)
        return (dH - through_mean - through_variance) / spread, dgamma, G.sum(0)

    return backward


def attention(Q, K, V, G, bug=""):
    scale = Q.shape[1] ** -0.5
    P = softmax(scale * Q @ K.T, axis=1)
    dP = G @ V.T
    shared = (dP * P).sum(0 if bug == "axis" else 1, keepdims=True)
    dS = dP * P * (1 - P) if bug == "diagonal" else P * (dP - shared)
    dS = dS if bug == "unscaled" else scale * dS
    return dS @ K, dS.T @ Q, P.T @ G


def normalised(axis):
    return [
        rf"{BATCH}, \gamma, \beta \in \mathbb{{R}}^d",
        rf"H := (X - mean(X, axis={axis})) / \sqrt{{var(X, axis={axis}) + 10^{{-5}}}}",
    ]


SCALED = r"\langle G, \gamma \odot H + \beta \rangle"
LAYERS = {
    "linear": (
        linear,
        r"\langle G, XW + b \rangle",
        "X, W, b",
        rf"{BATCH}, W \in \mathbb{{R}}^{{d \times k}}, b \in \mathbb{{R}}^k",
    ),
    "cross-entropy": (
        cross_entropy,
        r"-\frac1n \sum_{i=1}^n \log \operatorname{softmax}(Z)_{i, y_i}",
        "Z",
        (),
    ),
    "layer norm": (normalisation(1), SCALED, "X, gamma, beta", normalised(1)),
    "batch norm": (normalisation(0), SCALED, "X, gamma, beta", normalised(0)),
    "attention": (
        attention,
        r"\langle G, \operatorname{softmax}(Q K^T / \sqrt{d}) V \rangle",
        "Q, K, V",
        r"Q \in \mathbb{R}^{n \times d}",
    ),
}


@pytest.mark.parametrize("layer", LAYERS)
def test_the_right_backward_pass_passes(layer):
    backward, objective, wrt, assume = LAYERS[layer]
    assert_gradient(backward, objective, wrt, assume=assume)


@pytest.mark.parametrize(
    ("layer", "bug", "words"),
    [
        ("linear", "transposed", "result 2 is transposed"),
        ("linear", "unsummed", "result 3 has not been summed over axis 0"),
        ("linear", "averaged", "result 3 is off by a factor of 1/n"),
        ("cross-entropy", "axis", "y is a vector of n (labels from 0)"),
        ("cross-entropy", "columns", "expected:"),
        ("cross-entropy", "not averaged", "the result is off by a factor of n"),
        ("layer norm", "constant variance", "result 1:"),
        ("layer norm", "unbiased", "result 1:"),
        ("layer norm", "epsilon", "result 1:"),
        ("batch norm", "constant mean", "result 1:"),
        ("batch norm", "unbiased", "result 1:"),
        ("batch norm", "raw input", "result 2:"),
        ("attention", "unscaled", "result 1:"),
        ("attention", "diagonal", "result 1:"),
        ("attention", "axis", "result 1:"),
    ],
)
def test_a_bug_in_it_is_caught(layer, bug, words):
    backward, objective, wrt, assume = LAYERS[layer]
    with pytest.raises(AssertionError) as caught:
        assert_gradient(partial(backward, bug=bug), objective, wrt, assume=assume)
    assert words in str(caught.value)
