from fractions import Fraction

import pytest

from symderive import terms as t
from tests.evaluate.notation import (
    absolute,
    agrees,
    blocks,
    defined,
    density,
    det,
    diag,
    differs,
    exp,
    eye,
    fact,
    family,
    function,
    hadamard,
    index,
    inv,
    kron,
    log,
    node,
    norm,
    ones,
    pinv,
    sigmoid,
    size,
    sqrt,
    symbols,
    total,
    tr,
    vec,
    zero,
)  # fmt: skip

A, B, C = symbols("A B C", "n", "n")
X, U = symbols("X U", "m", "n")
x, y = symbols("x y", "n")
a, b = symbols("a b")
i, j = index("i", "n"), index("j", "n")
PI = node(t.Pi)()
tanh, sinh, cosh, relu, sign = map(function, ("tanh", "sinh", "cosh", "relu", "sign"))


@pytest.mark.parametrize(
    ("left", "right", "slip"),
    [
        ((A * B).T, B.T * A.T, A.T * B.T),
        (tr(A * B * C), tr(C * A * B), tr(A * C * B)),
        (det(a * A), a ** size("n") * det(A), a * det(A)),
        (inv(eye("m") + X * U.T) * X, X * inv(eye("n") + U.T * X), X * inv(eye("n") + X.T * U)),
        ((x * y.T) ** 3, (y.T * x) ** 2 * (x * y.T), (y.T * x) ** 3 * (x * y.T)),
        (A**-2, inv(A * A), inv(A.T * A)),
        (norm(X, "F") ** 2, tr(X.T * X), norm(X) ** 2),
        (norm(X), norm(X.T), norm(X, "F")),
        (norm(x * y.T), norm(x) * norm(y), absolute(x.T * y)),
        (norm(X, "1"), norm(X.T, "inf"), norm(X, "inf")),
        (norm(x.T, "1"), ones("n").T * absolute(x), norm(x, "inf")),
        (vec(A * B * C), kron(C.T, A) * vec(B), kron(A, C.T) * vec(B)),
        (diag(x) * y, hadamard(x, y), x.T * y * ones("n")),
        (node(t.DiagonalOf)(x * y.T), hadamard(x, y), hadamard(x, x)),
        (node(t.HadamardPower)(x, -1), 1 / x, x / y),
        (det(blocks([[A, B], [zero("n", "n"), C]])), det(A) * det(C), det(A) * det(B)),
        (X * pinv(X) * X, X, X * pinv(U) * U),
        (pinv(x * y.T), y * x.T / (x.T * x * (y.T * y)), y * x.T / (x.T * x)),
        (sqrt(a**2), absolute(a), a),
        ((a**2) ** 1.5, absolute(a) ** 3, a**3),
        (log(a * b), log(absolute(a)) + log(absolute(b)), log(a) * log(b)),
        (sigmoid(-a), 1 - sigmoid(a), sigmoid(a)),
        (tanh(a), sinh(a) / cosh(a), 2 * sigmoid(a) - 1),
        (relu(a) - relu(-a), sign(a) * absolute(a), absolute(a)),
        (node(t.Softmax)(x), exp(x - node(t.LogSumExp)(x) * ones("n")), exp(x)),
        (density(a, 0, 1), exp(-(a**2) / 2) / sqrt(2 * PI), exp(-(a**2)) / sqrt(2 * PI)),
        ((A * B)[i, j], A[i, None] * B[None, j], A[j, None] * B[None, i]),
        (total(j, node(t.Delta)(i, j) * x[j]), node(t.Basis)(i.size, i).T * x, x[1]),
        (node(t.ProductOver)(i, exp(x[i])), exp(ones("n").T * x), total(i, exp(x[i]))),
        (node(t.Stack)(i, A[None, i].T, "down"), A.T, A),
        (total(i, node(t.IndexValue)(i)), size("n") * (size("n") + 1) / 2, size("n") ** 2 / 2),
    ],
)
def test_an_identity_agrees_and_its_neighbour_differs(left, right, slip):
    assert agrees(left, right)
    assert differs(left, slip)


def test_matrix_roots():
    definite = fact(A, "positive definite")
    assert agrees(A**0.5 * A**0.5, A, definite)
    assert agrees(A**-0.5 * A * A**-0.5, eye("n"), definite)
    assert differs((A * B * B.T * A) ** 0.5, A * (B * B.T) ** 0.5, definite)


def test_partial_sums_and_shifts():
    steps = total(i, x[t.Shifted(i, 1)] - x[i], None, i.size.minus(1))
    assert agrees(steps, x[i.size] - x[1])
    assert differs(steps, x[i.size])
    above = total(i, total(j, x[i] * x[j], t.Shifted(i, 1), None))
    assert agrees(total(i, x[i]) ** 2, x.T * x + 2 * above)
    assert differs(total(i, x[i]) ** 2, x.T * x + above)


def test_families_are_free_unless_they_are_defined():
    row, k = family("r", "n"), index("k", "m")
    tie = defined(row(k), X[k, None].T)
    assert agrees(total(k, row(k) * row(k).T), X.T * X, tie)
    assert differs(total(k, row(k) * row(k).T), X.T * X)


def test_matrix_functions_are_not_entrywise():
    expm, logm = (node(lambda M, f=f: t.MatrixFunction(f, M)) for f in ("exp", "log"))
    assert agrees(det(expm(A)), exp(tr(A)))
    assert differs(expm(A + B), expm(A) * expm(B))
    assert agrees(expm(logm(A)), A, fact(A, "positive definite"))
    assert differs(logm(A), log(A), fact(A, "positive definite"))


def test_the_spectral_norm_of_a_singular_matrix_with_long_entries():
    row = [t.number(Fraction(-113938, 18319)), t.number(Fraction(59002, 17403))]
    matrix = t.Blocks((tuple(row), (t.number(0), t.number(0))))
    assert agrees(t.Norm(matrix, "2"), t.Norm(matrix, "F"))
