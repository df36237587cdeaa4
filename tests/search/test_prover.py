from tests.evaluate.notation import (
    defined,
    equation,
    exp,
    eye,
    fact,
    family,
    index,
    inv,
    log,
    norm,
    pinv,
    size,
    symbols,
    total,
    tr,
    zero,
)
from tests.judge.asking import separates, verdict

A, B, P, Q, D = symbols("A B P Q D", "n", "n")
U, V, C = symbols("U", "n", "k"), symbols("V", "k", "n"), symbols("C", "k", "k")
X, W, R = symbols("X W", "m", "n") + [symbols("R", "m", "m")]
u, v, x = symbols("u v x", "n")
y = symbols("y", "m")
a, c = symbols("a c")
I = eye("n")


def test_woodbury():
    def updated(core):
        return inv(A) - inv(A) * U * inv(core + V * inv(A) * U) * V * inv(A)

    assert separates(inv(A + U * C * V), updated(inv(C)), updated(C))


def test_sherman_morrison():
    change, scale = inv(A) * u * v.T * inv(A), v.T * inv(A) * u
    assert separates(inv(A + u * v.T), inv(A) - change / (1 + scale), inv(A) - change / (1 - scale))


def test_push_through():
    primal = inv(X.T * X + a * I) * X.T
    assert separates(primal, X.T * inv(X * X.T + a * eye("m")), X.T * inv(X * X.T + eye("m")))


def test_the_two_kalman_gains():
    gain = inv(inv(P) + X.T * inv(R) * X) * X.T * inv(R)
    assert separates(gain, P * X.T * inv(X * P * X.T + R), P * X.T * inv(X * P * X.T - R))


def test_huas_identity():
    assert separates(A - inv(inv(A) + inv(inv(B) - A)), A * B * A, B * A * B)


def test_a_parallel_sum():
    assert separates(inv(inv(A) + inv(B)), A * inv(A + B) * B, A * B * inv(A + B))


def test_the_hat_matrix():
    hat = X * inv(X.T * X) * X.T
    assert separates(hat * hat, hat, eye("m"))
    assert separates(tr(eye("m") - hat), size("m") - size("n"), size("n"))


def test_the_pseudo_inverse():
    assert separates(X.T * X * pinv(X), X.T, pinv(X))
    assert separates(pinv(X), inv(X.T * X) * X.T, X.T, fact(X, "full column rank"))
    assert verdict(pinv(X) * X, I) == "refuted"


def test_an_idempotent_update():
    idempotent = fact(P, "idempotent")
    assert separates(inv(I + a * P), I - a / (1 + a) * P, I - a * P, idempotent)


def test_a_stated_decomposition():
    svd = fact(W, "orthonormal columns"), fact(Q, "orthogonal"), fact(D, "diagonal")
    for stated in (defined(X, W * D * Q.T), equation(X, W * D * Q.T)):
        ridge, core = inv(X.T * X + a * I) * X.T, Q * inv(D * D + a * I)
        assert separates(ridge, core * D * W.T, core * W.T, stated, *svd)
        assert separates(X * inv(X.T * X) * X.T, W * W.T, eye("m"), stated, *svd)


def test_a_qr_decomposition():
    stated = defined(X, W * A), fact(W, "orthonormal columns")
    assert separates(inv(X.T * X) * X.T, inv(A) * W.T, inv(A).T * W.T, *stated)


def test_hypotheses_reach_inside_functions():
    assert separates(norm(Q * u), norm(u), norm(Q * Q * v), fact(Q, "orthogonal"))
    assert separates(exp(-(u.T * u) / 2), exp(-0.5), exp(-1), fact(u, "unit norm"))
    assert separates(log(u.T * A * v), log(a), log(c), equation(u.T * A * v, a))


def test_the_normal_equations_are_solved():
    normal = equation(X.T * X * x, X.T * y)
    assert separates(x, inv(X.T * X) * X.T * y, X.T * y, normal)
    assert separates(X.T * (y - X * x), zero("n"), x, normal)
    ridge = equation(2 * X.T * (X * x - y) + 2 * a * x, zero("n"))
    assert separates(x, inv(X.T * X + a * I) * X.T * y, inv(X.T * X - a * I) * X.T * y, ridge)


def test_a_factor_cancels_only_if_it_is_invertible():
    same = equation(A * u, A * v)
    assert verdict(u, v, same, fact(A, "invertible")) == "proved"
    assert verdict(u, v, same) == "refuted"
    assert separates(B, inv(A) * P, P * inv(A), equation(A * B, P))


def test_a_sum_of_squares_vanishes_entry_by_entry():
    assert separates(X * x, zero("m"), y, equation(X.T * X * x, zero("n")))


def test_scalar_equations_are_cleared_of_fractions():
    i, z = index("i", "n"), family("z")
    stationary = equation(total(i, z(i)) / a - (size("n") - total(i, z(i))) / (1 - a), 0)
    assert separates(a, total(i, z(i)) / size("n"), total(i, z(i)), stationary)


def test_an_eigenvector():
    pair = equation(A * u, a * u), fact(u, "unit norm")
    assert separates(u.T * A * u, a, a**2, *pair)
    assert separates(A * A * u, a**2 * u, a * u, *pair)
    assert separates(inv(A) * u, u / a, a * u, *pair)


def test_a_root_is_taken_only_of_a_positive_side():
    square = equation(c**2, a / size("n"))
    assert verdict(c, (a / size("n")) ** 0.5, square, fact(c, "positive")) == "proved"
    assert verdict(c, (a / size("n")) ** 0.5, square) == "refuted"
