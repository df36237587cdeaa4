import pytest

from symderive.evaluate import equations
from tests.evaluate.notation import agrees, blocks, det, differs, equation, fact, norm, symbols, tr

X, Y = symbols("X Y", "m", "n")
Q, V, L = symbols("Q V L", "n", "n")
U = symbols("U", "m", "n")


@pytest.fixture(autouse=True)
def without_newton(monkeypatch):
    monkeypatch.setattr(equations, "newton_root", lambda system, start: None)


def test_the_eigendecomposition_of_a_gram_matrix():
    given = equation(X.T * X, Q * L * Q.T), fact(Q, "orthogonal"), fact(L, "diagonal")
    assert agrees(tr(L), norm(X, "F") ** 2, *given)
    assert differs(Q.T * L * Q, X.T * X, *given)


def test_eigenvalues_come_in_any_order_and_eigenvectors_with_any_sign():
    P, D = symbols("P D", 3, 3)
    written = blocks([[2, 1, 0], [1, 3, 1], [0, 1, 7]])
    given = equation(written, P * D * P.T), fact(P, "orthogonal"), fact(D, "diagonal")
    assert agrees(det(D), 33, *given)
    assert differs(det(P), 1, *given)
    assert differs(det(P), -1, *given)


def test_a_thin_and_a_full_singular_value_decomposition():
    thin = equation(X + Y, U * L * V.T), fact(U, "orthonormal columns"), fact(L, "diagonal")
    assert agrees(norm(X + Y, "F"), norm(L, "F"), *thin, fact(V, "orthogonal"))
    assert differs((X + Y).T * (X + Y), V * L * V.T, *thin, fact(V, "orthogonal"))
    W, S = symbols("W", "m", "m"), symbols("S", "m", "n")
    full = equation(X + Y, W * S * V.T), fact(W, "orthogonal"), fact(S, "diagonal")
    assert agrees(norm(X + Y, "F"), norm(S, "F"), *full, fact(V, "orthogonal"))


def test_a_qr_factorisation_of_a_written_matrix():
    P, T = symbols("P", 3, 2), symbols("T", 2, 2)
    written = blocks([[1, 2], [1, 0], [1, 5]])
    given = equation(written, P * T), fact(P, "orthonormal columns"), fact(T, "upper triangular")
    assert agrees(T.T * T, written.T * written, *given)
    assert differs(T * T.T, written.T * written, *given)
