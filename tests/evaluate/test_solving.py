from symderive import terms as t
from symderive.evaluate.outcomes import NoPoint
from tests.evaluate.notation import (
    agrees,
    at,
    call,
    det,
    differs,
    equation,
    eye,
    fact,
    family,
    grad,
    index,
    inv,
    log,
    node,
    norm,
    ones,
    outcome,
    sigmoid,
    size,
    sqrt,
    symbols,
    total,
    tr,
    zero,
)  # fmt: skip

A, B, C, D, V = symbols("A B C D V", "n", "n")
X, U = symbols("X U", "m", "n")
u, v, w = symbols("u v w", "n")
y = symbols("y", "m")
a, b, lam = symbols("a b lambda")
i, j = index("i", "n"), index("j", "n")


def test_the_normal_equations():
    stationary = equation(grad(norm(X * w - y) ** 2, w), zero("n"))
    assert agrees(w, inv(X.T * X) * X.T * y, stationary)
    assert differs(X * w, y, stationary)


def test_a_factor_cannot_be_cancelled():
    assert differs(u, v, equation(X * u, X * v))
    assert differs(u, v, equation(A * u, A * v))
    assert agrees(u, v, equation(A * u, A * v), fact(A, "invertible"))
    assert agrees(u, v, equation(X * u, X * v), fact(X, "full column rank"))
    assert differs(a, 0, equation(a * b, 0))


def test_multiplying_on_the_wrong_side():
    assert agrees(B, inv(A) * C, equation(A * B, C))
    assert differs(B, C * inv(A), equation(A * B, C))


def test_a_stated_decomposition():
    svd = (
        equation(X, U * D * V.T),
        fact(U, "orthonormal columns"),
        fact(D, "diagonal"),
        fact(V, "orthogonal"),
    )
    assert agrees(X * inv(X.T * X) * X.T, U * U.T, *svd)
    assert differs(X * X.T, U * D * U.T, *svd)
    assert differs(U * U.T, eye("m"), *svd)


def test_a_definite_matrix_and_its_eigendecomposition():
    given = (
        equation(A, V * D * V.T),
        equation(V.T * V, eye("n")),
        fact(A, "positive definite"),
        fact(D, "diagonal"),
    )
    assert agrees(log(det(A)), total(i, log(D[i, i])), *given)
    assert differs(inv(A), V.T * inv(D) * V, *given)


def test_eigenvectors():
    given = equation(A * v, lam * v), fact(A, "positive definite"), equation(v.T * v, 1)
    assert agrees(v.T * inv(A) * v, 1 / lam, *given)
    assert differs(v.T * A * A * v, lam, *given)
    assert differs(A.T * v, lam * v, equation(A * v, lam * v))


def test_eigenvectors_of_a_gram_matrix_are_irrational():
    given = equation(X.T * X * v, lam * v), fact(v, "unit norm")
    assert agrees(norm(X * v) ** 2, lam, *given)
    assert differs(norm(X * v), lam, *given)


def test_probabilities_that_sum_to_one():
    given = equation(total(i, u[i]), 1), fact(u[i], "positive")
    assert agrees(u.T * (v + a * ones("n")), u.T * v + a, *given)
    assert differs(u.T * u, 1, *given)


def test_a_lagrange_system():
    given = equation(2 * A * w, lam * u), equation(u.T * w, 1), fact(A, "positive definite")
    assert agrees(w, inv(A) * u / (u.T * inv(A) * u), *given)
    assert differs(lam, 1 / (u.T * inv(A) * u), *given)


def test_a_nonlinear_stationary_point():
    likelihood = -size("n") * log(a) - u.T * u / (2 * a**2)
    stationary = equation(grad(likelihood, a), 0)
    assert agrees(a, sqrt(u.T * u / size("n")), stationary)
    assert differs(a**2, u.T * u / (size("n") + 1), stationary)
    assert agrees(a, log(3), equation(sigmoid(a), 0.75))


def test_a_square_has_two_roots():
    assert differs(a, 2, equation(a**2, 4))
    assert agrees(a, 2, equation(a**2, 4), fact(a, "positive"))


def test_a_premise_about_an_unknown_function():
    flat = equation(at(grad(call("f", v), v), v, w), zero("n"))
    assert agrees(at(grad(call("f", w + a * u), a), a, 0), 0, flat)
    assert differs(call("f", w), 0, flat)


def test_a_recurrence():
    state, step = family("s", "n"), index("t", "T")
    rule = equation(state(t.Shifted(step, 1)), A * state(step))
    assert agrees(state(t.Shifted(step, 2)), A * A * state(step), rule)
    assert differs(state(t.Shifted(step, 2)), 2 * A * state(step), rule)


def test_an_orthonormal_family():
    q, k, l = family("q", "n"), index("k", "r"), index("l", "r")
    orthonormal = equation(q(k).T * q(l), node(t.Delta)(k, l))
    projection = total(k, q(k) * q(k).T)
    assert agrees(tr(projection), size("r"), orthonormal)
    assert differs(projection, eye("n"), orthonormal)


def test_properties_of_compound_terms():
    assert agrees(A * B, B.T * A.T, fact(A * B, "symmetric"))
    assert differs(A * B, B * A, fact(A * B, "symmetric"))
    assert agrees(sqrt((a - b) ** 2), a - b, fact(a - b, "positive"))
    assert agrees(tr(X.T * X), size("n"), fact(X[None, j], "unit norm"))


def test_contradictory_premises_have_no_point():
    result = outcome(a, b, equation(a + b, 1), equation(2 * a + 2 * b, 3))
    assert isinstance(result, NoPoint) and result.impossible
