"""What SymPy cannot simplify or solve, or simplifies wrongly."""

import pytest
import sympy as sp
from sympy import Trace

import symderive as sd
from symderive import ops
from tests.pitfalls.values import A, B, X, a, assert_close, b, m, n, value, x

G, N = sp.MatrixSymbol("G", m, n), sp.MatrixSymbol("N", n, n)
w, y = sp.MatrixSymbol("w", n, 1), sp.MatrixSymbol("y", m, 1)
hat = G * (G.T * G).I * G.T


@pytest.mark.parametrize(
    ("left", "right", "neighbour"),
    [
        (A * (x + a) - A * a, A * x, A * a),
        (A - A, 0, A),
        (a.T * x - x.T * a, 0, 1),
        (Trace(A * B) - Trace(B * A), 0, Trace(A)),
        (ops.hold(hat) * hat - hat, 0, hat),
        ((A + B) ** 2, A**2 + A * B + B * A + B**2, A**2 + 2 * A * B + B**2),
        (N + N, 2 * N, N),
        (A * B + A * X, A * (B + X), (B + X) * A),
    ],
    ids=str,
)
def test_an_identity_is_proved_and_its_neighbour_is_not(left, right, neighbour):
    assert sd.verify(left, right).verdict == "proved"
    assert sd.verify(left, neighbour).verdict in ("refuted", "conditional")


def test_matrices_do_not_commute():
    assert sd.verify(A * B, B * A).verdict == "refuted"


def test_a_one_by_one_matrix_is_a_number():
    assert_close(value(ops.scalar(a.T * b) * x), [2, 4])
    assert_close(value(ops.scalar(x.T * x) + 1), 6)
    assert_close(value(1 / ops.scalar(x.T * x)), 0.2)
    assert_close(value("(a^T b) x"), [2, 4])
    assert_close(value("x^T x + 1"), 6)
    assert_close(value(r"\frac{1}{x^T x}"), 0.2)


@pytest.mark.parametrize(
    ("equation", "unknown", "expected"),
    [
        (A * x - b, x, A.I * b),
        (sp.Eq(A.T, B * X), A, X.T * B.T),
        (G.T * G * w - G.T * y, w, (G.T * G).I * G.T * y),
    ],
    ids=str,
)
def test_a_matrix_equation_is_solved(equation, unknown, expected):
    assert sd.verify(sd.solve(equation, unknown).result, expected).verdict == "proved"


def test_an_unknown_between_two_factors_is_solved_for():
    solution = value(sd.solve(A * X * B + X - A, X).result)
    assert_close(solution.reshape((2, 2), order="F") * 11, [[-2, 3], [4, 5]])


@pytest.mark.parametrize("tall", [x, sp.MatrixSymbol("W", 3, 2)], ids=str)
def test_an_inverse_that_never_exists_proves_nothing(tall):
    gram = tall * tall.T
    step = sd.verify(ops.hold(gram).I * gram, sp.Identity(tall.rows))
    assert step.verdict == "unchecked"
    with pytest.raises(sd.SymderiveError, match="full row rank"):
        sd.lambdify(tall, gram.I)([[1, 2], [3, 5], [1, 0]] if tall.cols == 2 else [1, 2])


def test_the_root_of_a_square_is_not_the_matrix():
    root = ops.hold(A * A) ** sp.S.Half
    assert sd.verify(root, A).verdict not in ("proved", "tested")
    assert_close(sd.lambdify(A, root)([[-1, 0], [0, -1]]), [[1, 0], [0, 1]])


def test_two_coefficients_are_not_printed_as_one_number():
    step = sd.verify(sp.MatMul(2, 3, A), 6 * A)
    assert (step.verdict, step.left) == ("proved", r"2 \cdot 3 A")
