"""The pseudocode is run, by reading its LaTeX, and must do what the Python does."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import symderive as sd

pseudocode = pytest.importorskip(
    "symderive.publish.pseudocode", reason="latexify-py is not installed"
).pseudocode
AXES = {"A": 2, "B": 2, "w": 1, "x": 1}
SHAPES = r"A, B \in \mathbb{R}^{n \times n}, w, x \in \mathbb{R}^n, b, d, r, y, k \in \mathbb{R}"


def typeset(function):
    return [re.sub(r"\\math(open|close)\{\}", "", s) for s in pseudocode(function, AXES, str, "T")]


def compiled(formula):
    """The formula as a function of a dictionary of values, by way of our LaTeX reader."""
    formula = formula.replace(r"\mathrm{mistakes}", "k")
    names = sorted(set(re.sub(r"\\operatorname\{\w+\}|\\[a-z]+", "", formula)) & set("ABwxbdryk"))
    function = sd.lambdify(names, formula, assume=SHAPES)
    return lambda values: function(*(values[name] for name in names))


def transposed_product(A, B, w, x):
    return (A @ B).T @ x


def star_then_product(A, B, w, x):
    return A * B @ x + (A @ B) * A @ w


def solved(A, B, w, x):
    return 2 * np.linalg.solve(A.T @ A, w) - np.linalg.inv(B) @ x


def vectors(A, B, w, x):
    return (x @ A @ w) * x + x * (B @ w) + w @ A + x**2


def broadcast(A, B, w, x):
    return (w * A + np.outer(w, x)) @ x / np.linalg.norm(A) ** 2 * 2.5e-3


@pytest.mark.parametrize(
    "function", [transposed_product, star_then_product, solved, vectors, broadcast]
)
def test_a_matrix_expression_keeps_its_value(function):
    rng = np.random.default_rng(0)
    values = {name: rng.normal(size=(3,) * axes) for name, axes in AXES.items()}
    formula = typeset(function)[1].partition(r"\mathbf{return} \ ")[2]
    assert np.allclose(compiled(formula)(values), function(**values))


def test_the_typeset_perceptron_learns_the_same_weights():
    script = runpy.run_path(Path(__file__).parents[2] / "derivations" / "08_perceptron.py")
    lines = typeset(script["perceptron"])
    assert r"\mathrm{epoch} \in \{1, \dots, \mathrm{limit}\}" in lines[1]
    assert lines[-6].endswith(r"\mathbf{if} \ \mathrm{mistakes} = 0")
    body = [line.partition("} ")[2].split(r" \gets ") for line in lines if "{3em}" in line]
    (_, guess), *updates = (parts for parts in body if len(parts) == 2)
    score = compiled(re.fullmatch(r".* 1 \\ \\mathbf\{if\} \\ (.*) > 0 \\ .* 0 .right.", guess)[1])
    updates = [(name if len(name) == 1 else "k", compiled(value)) for name, value in updates]
    for points, classes in script["sets"].values():
        data = list(zip(points, classes, strict=True))
        w, b, epochs = script["perceptron"](data, np.zeros(2), 0, 0.5, limit=9)
        state = {"w": np.zeros(2), "b": 0, "r": 0.5}
        for _ in range(epochs):
            state["k"] = 0
            for state["x"], state["d"] in data:
                state["y"] = int(score(state) > 0)
                for name, value in updates:
                    state[name] = value(state)
        assert np.allclose([*state["w"], state["b"]], [*w, b])
        assert (state["k"] == 0) == (epochs < 9)


def entrywise_exponential(A):
    return np.exp(A)


def summed_down(A):
    return np.sum(A, axis=0)


@pytest.mark.parametrize("function", [entrywise_exponential, summed_down])
def test_what_would_be_misread_is_refused(function):
    with pytest.raises(sd.SymderiveError, match="latexify cannot typeset"):
        typeset(function)
