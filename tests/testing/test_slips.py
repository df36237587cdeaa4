"""Realistic slips are caught and named, and the correct code beside each one passes."""

from typing import NamedTuple

import numpy as np
import pytest
import sympy as sp
from numpy.linalg import inv, solve
from scipy.special import expit, softmax

from symderive import ops
from symderive.testing import assert_gradient, assert_hessian, assert_matches

m, n, k = sp.symbols("m n k", integer=True, positive=True)
lam = sp.Symbol("lambda", positive=True)
A, W, M = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("W", n, k), sp.MatrixSymbol("M", n, n)
S, Y = sp.MatrixSymbol("S", n, n), sp.MatrixSymbol("Y", m, k)
x, b, ones = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1), sp.OneMatrix(m, 1)

squares = ops.norm(A * x - b) ** 2
logistic = ones.T * ops.softplus(A * x) - b.T * A * x
centred = A - ones * ones.T * A / m


def matches(formula, **options):
    return lambda function, **more: assert_matches(function, formula, **options, **more)


def gradient(objective, wrt, **options):
    return lambda function, **more: assert_gradient(function, objective, wrt, **options, **more)


def hessian(objective, wrt):
    return lambda function, **more: assert_hessian(function, objective, wrt, **more)


class Slip(NamedTuple):
    check: object
    right: object
    wrong: object
    cause: str


SLIPS = {
    "dropped 2": Slip(
        gradient(squares, x),
        lambda A, x, b: 2 * A.T @ (A @ x - b),
        lambda A, x, b: A.T @ (A @ x - b),
        "the result is off by a factor of 1/2",
    ),
    "residual backwards": Slip(
        gradient(logistic, x),
        lambda A, x, b: A.T @ (expit(A @ x) - b),
        lambda A, x, b: A.T @ (b - expit(A @ x)),
        "the result is negated",
    ),
    "transposed weight gradient": Slip(
        gradient(ops.norm(A * W - Y, "F") ** 2 / 2, W),
        lambda A, W, Y: A.T @ (A @ W - Y),
        lambda A, W, Y: (A @ W - Y).T @ A,
        "the result is transposed",
    ),
    "log det without the transpose": Slip(
        gradient(sp.log(sp.Determinant(M)), M),
        lambda M: inv(M).T,
        lambda M: inv(M),
        "the result is transposed",
    ),
    "sum for mean": Slip(
        gradient(squares / m, x),
        lambda A, x, b: 2 * A.T @ (A @ x - b) / len(b),
        lambda A, x, b: 2 * A.T @ (A @ x - b),
        "the result is off by a factor of m",
    ),
    "forgotten penalty": Slip(
        gradient(squares + lam * ops.norm(x) ** 2, x),
        lambda A, x, b, lam: 2 * A.T @ (A @ x - b) + 2 * lam * x,
        lambda A, x, b, lam: 2 * A.T @ (A @ x - b),
        "the part that comes from λ ?‖x‖.* is missing",
    ),
    "half the penalty": Slip(
        gradient(squares + lam * ops.norm(x) ** 2, x),
        lambda A, x, b, lam: 2 * (A.T @ A @ x - A.T @ b + lam * x),
        lambda A, x, b, lam: 2 * A.T @ (A @ x - b) + lam * x,
        "the part that comes from λ ?‖x‖.* is off by a factor of 1/2",
    ),
    "symmetry taken for granted": Slip(
        gradient(x.T * M * x, x),
        lambda M, x: (M + M.T) @ x,
        lambda M, x: 2 * M @ x,
        "right only if M is symmetric",
    ),
    "column minus 1-D": Slip(
        matches(A * x - b),
        lambda A, x, b: A @ x - b,
        lambda A, x, b: A @ x[:, None] - b,
        "broadcast",
    ),
    "inner for outer": Slip(
        hessian(ops.logsumexp(x), x),
        lambda x: np.diag(softmax(x)) - np.outer(softmax(x), softmax(x)),
        lambda x: np.diag(softmax(x)) - softmax(x) @ softmax(x).T,
        "",
    ),
    "ridge on every entry": Slip(
        matches((A.T * A + lam * sp.Identity(n)).I * A.T * b),
        lambda A, b, lam: solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ b),
        lambda A, b, lam: solve(A.T @ A + lam, A.T @ b),
        "added to every entry",
    ),
    "star for at": Slip(
        matches(M * S), lambda M, S: M @ S, lambda M, S: M * S, "`.` multiplies entries"
    ),
    "factors swapped": Slip(
        matches(M * S), lambda M, S: np.dot(M, S), lambda M, S: S @ M, "M and S are swapped"
    ),
    "wrong system": Slip(
        matches(M.T.I * x),
        lambda M, x: solve(M.T, x),
        lambda M, x: solve(M, x),
        "M is used transposed",
    ),
    "rows stacked": Slip(
        matches(ops.vec(A * W)),
        lambda A, W: (A @ W).ravel(order="F"),
        lambda A, W: (A @ W).ravel(),
        "right entries in another order",
    ),
    "Bessel's correction": Slip(
        matches(centred.T * centred / m),
        lambda A: np.cov(A, rowvar=False, bias=True),
        lambda A: np.cov(A, rowvar=False),
        r"off by a factor of m/\(m - 1\)",
    ),
    "sigmoid's slope": Slip(
        hessian(logistic, x),
        lambda A, x: A.T * (expit(A @ x) * expit(-A @ x)) @ A,
        lambda A, x: A.T * expit(A @ x) @ A,
        "",
    ),
    "never summed": Slip(
        matches(squares),
        lambda A, x, b: ((A @ x - b) ** 2).sum(),
        lambda A, x, b: (A @ x - b) ** 2,
        "has not been summed",
    ),
    "wrong base": Slip(
        matches(sp.log(sp.Determinant(S)), assume=sp.Q.positive_definite(S)),
        lambda S: 2 * np.log(np.linalg.cholesky(S).diagonal()).sum(),
        lambda S: np.log2(np.linalg.det(S)),
        "off by a factor of 1.4427",
    ),
    "rows taken for columns": Slip(
        matches((A.T * A).I * A.T * b),
        lambda A, b: np.linalg.lstsq(A, b)[0],
        lambda A, b: solve(A @ A.T, A.T @ b),
        "",
    ),
}
each_slip = pytest.mark.parametrize("slip", SLIPS.values(), ids=SLIPS)
each_dtype = pytest.mark.parametrize("dtype", [np.float64, np.float32])


@each_slip
@each_dtype
def test_the_correct_code_passes_and_the_slip_fails(slip, dtype):
    slip.check(slip.right, dtype=dtype)
    with pytest.raises(AssertionError, match="smallest failing input") as failure:
        slip.check(slip.wrong, dtype=dtype)
    if slip.cause:
        failure.match(f"cause: .*{slip.cause}")
    else:
        assert "cause:" not in str(failure.value)
