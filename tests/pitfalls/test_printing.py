"""NumPy code that latexify, left alone, typesets as something else."""

import math

import numpy as np
import pytest

import symderive as sd

pseudocode = pytest.importorskip("symderive.publish.pseudocode").pseudocode
MATRICES = "A, B, X \\in \\mathbb{R}^{n \\times n}, b \\in \\mathbb{R}^n, x scalar"


def calls(A, B, x):
    return np.trace(np.dot(A, B)) * math.pow(x, 3)


def transposed_product(A, X):
    return (A @ X).T


def inner_star(A, B, X):
    return A @ (B * X)


def outer_star(A, B, X):
    return (A @ B) * X


def least_squares(A, b):
    return np.linalg.inv(A.T @ A) @ A.T @ b


def first_row(A, B):
    return (A + B)[0]


def returned(function):
    lines = pseudocode(function, {"A": 2, "B": 2, "X": 2, "b": 1}, str, "T")
    return next(line for line in lines if "return" in line).partition(r"\mathbf{return} \ ")[2]


@pytest.mark.parametrize(
    ("function", "meaning"),
    [
        (calls, r"x^3 \operatorname{tr}(AB)"),
        (transposed_product, "X^T A^T"),
        (inner_star, r"A (B \odot X)"),
        (outer_star, r"(A B) \odot X"),
        (least_squares, "(A^T A)^{-1} A^T b"),
    ],
)
def test_the_typeset_formula_means_what_the_code_does(function, meaning):
    assert sd.verify(returned(function), meaning, assume=MATRICES).verdict == "proved"


def test_a_subscript_keeps_its_brackets():
    assert returned(first_row).replace(" ", "").replace(r"\mathopen{}", "").startswith(r"\left(A+B")
