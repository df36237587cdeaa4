"""Claims aimed at the edges of the kernel's laws, where a careless version would overreach."""

from symderive import terms as t
from tests.evaluate.notation import (
    absolute,
    blocks,
    cov,
    det,
    diag,
    equation,
    exp,
    expect,
    eye,
    fact,
    family,
    index,
    inv,
    kron,
    log,
    norm,
    optimum,
    pinv,
    random,
    size,
    sqrt,
    symbols,
    total,
    tr,
    zero,
)
from tests.soundness.asking import false, true, unprovable
from tests.soundness.identities import diagonal, product, sign, stack

A, B, L, Q, S = symbols("A B L Q S", "n", "n")
X, Y = symbols("X Y", "m", "n")
u, v, z = symbols("u v z", "n")
a, b, c = symbols("a b c")
x, y = family("x"), family("y")
i, j = index("i", "n"), index("j", "n")
N, TWO = t.Size.of("n"), t.Size.of(2)


def test_the_sign_of_a_sum_says_nothing_of_its_terms():
    harmonic = total(i, 1 / (1 + u[i]))
    assert false(absolute(harmonic), harmonic, fact(total(i, 1 + u[i]), "positive"))
    assert true(absolute(harmonic), harmonic, fact(1 + u[i], "positive"))


def test_a_product_keeps_its_index_apart_from_the_rows_around_it():
    columns = stack(j, product(i, A[i, j]), "down")
    assert true(log(columns), stack(j, total(i, log(absolute(A[i, j]))), "down"))
    assert false(log(columns), stack(j, total(i, log(absolute(A[i, i]))), "down"))
    assert false(absolute(columns), columns, fact(A[i, i], "positive"))


def test_a_range_from_two_may_be_empty():
    assert true(sign(total(i, exp(u[i]))), 1)
    assert unprovable(sign(total(i, exp(u[i]), TWO)), 1)
    assert unprovable(product(i, 0 * a, TWO), 0)


def test_a_power_of_n_minus_one_does_not_make_its_base_nonzero():
    M = symbols("M", N.minus(1), N.minus(1))
    assert true(det(c * M), c ** (size("n") - 1) * det(M))
    assert false(0 * det(c * M) + sign(c) ** 2, 1)


def test_what_is_known_of_one_entry_or_member_reaches_no_other():
    assert true(absolute(u[1]), u[1], fact(u[1], "positive"))
    assert false(absolute(u[2]), u[2], fact(u[1], "positive"))
    assert false(absolute(A[i, j]), A[i, j], fact(A[i, i], "positive"))
    M = family("M", "n", "n")
    assert true(M(i).T, M(i), fact(M(i), "symmetric"))
    assert false(M(2).T, M(2), fact(M(1), "symmetric"))


def test_a_shifted_member_does_not_take_its_neighbours_moments():
    following = x(t.Shifted(i, 1))
    assert true(cov(x(i), x(i)), b**2, random(x(i), a, b**2, iid=True))
    assert false(cov(x(i), following), b**2, random(x(i), a, b**2, iid=True))
    assert false(expect(following), y(i), random(x(i), y(i), b**2))


def test_higher_moments_need_a_gaussian_and_products_need_independence():
    assert true(expect(a**4), 3, random(a, 0, 1, gaussian=True))
    assert false(expect(a**4), 3, random(a, 0, 1))
    both = random(a, 0, 1), random(b, 0, 1)
    assert true(expect(a * b), 0, *both, independent=(("a", "b"),))
    assert false(expect(a * b), 0, *both)
    assert false(expect(a**2 * b), 0, *both, equation(expect(a * b), 0))


def test_a_premise_reaches_a_stated_moment():
    given = random(z, zero("n"), S), equation(S, c * eye("n"))
    assert true(expect(z * z.T), c * eye("n"), *given)
    assert false(expect(z * z.T), c**2 * eye("n"), *given)


def test_a_product_that_is_not_negative_settles_neither_factor():
    assert true(sqrt(a * b) ** 2, a * b)
    assert false(sqrt(a * b) * absolute(a), sqrt(a * b) * a)
    assert false(absolute(b), b, fact(a**2 * b, "nonnegative"))


def test_only_square_factors_split():
    assert true(det(A * B), det(B * A))
    assert false(det(X.T * Y), det(Y * X.T))
    assert false(det(c * eye("n") + X.T * Y), det(c * eye("m") + Y * X.T))
    assert false(inv(X.T * Y), pinv(Y) * pinv(X.T))
    assert false(pinv(A * B), pinv(B) * pinv(A))


def test_determinants_of_structured_matrices():
    assert true(det(L), product(i, L[i, i]), fact(L, "lower triangular"))
    assert false(det(L), product(i, L[i, i]), fact(L, "symmetric"))
    assert true(det(Q) ** 2, 1, fact(Q, "orthogonal"))
    assert false(det(Q), 1, fact(Q, "orthogonal"))
    assert false(det(blocks([[A, B], [L, Q]])), det(A * Q - B * L))
    assert false(det(kron(A, B)), det(A) * det(B))


def test_the_log_determinant_from_a_cholesky_factor():
    lower, logs = fact(L, "lower triangular"), total(i, log(L[i, i]))
    assert true(log(det(L * L.T)), 2 * logs, lower)
    assert false(log(det(L * L.T)), logs, lower)


def test_every_norm_scales():
    for kind in ("1", "2", "inf"):
        assert true(norm(c * A - c * B, kind), absolute(c) * norm(B - A, kind))
        assert unprovable(norm(c * A, kind), c * norm(A, kind))
    assert true(norm(u.T, "1"), norm(u, "1"))
    assert false(norm(A.T, "1"), norm(A, "1"))


def test_a_rectangular_matrix_can_be_diagonal():
    assert true(X.T * X, diag(diagonal(X.T * X)), fact(X, "diagonal"))
    assert false(X.T * X, diag(diagonal(X.T * X)), fact(X, "upper triangular"))


def test_roots_of_matrices_do_not_distribute():
    definite = fact(A, "positive definite"), fact(B, "positive definite")
    assert true(A**0.5 * A**-0.5, eye("n"), *definite)
    assert false(A**0.5 * B**0.5, B**0.5 * A**0.5, *definite)
    assert false((S * S) ** 0.5, S, fact(S, "symmetric"))


def test_only_squares_that_are_summed_vanish_together():
    assert true(A, zero("n", "n"), equation(tr(A.T * A), 0))
    assert false(A, zero("n", "n"), equation(tr(A * A), 0))
    assert false(A, zero("n", "n"), equation(A * A, zero("n", "n")))


def test_an_optimum_moves_only_through_increasing_maps():
    loss = norm(z - u) ** 2 + z.T * z
    assert true(optimum("argmin", z, exp(c) * loss), optimum("argmin", z, loss))
    assert unprovable(optimum("argmin", z, c * loss), optimum("argmin", z, loss))
    assert unprovable(optimum("argmax", z, loss), optimum("argmin", z, loss))
    assert unprovable(optimum("argmin", z, (loss - 9) ** 2), optimum("argmin", z, loss))
    assert false(optimum("min", z, loss + v.T * v), optimum("min", z, loss))
