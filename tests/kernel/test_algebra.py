from symderive import terms as t
from tests.evaluate.notation import (
    det,
    diag,
    eye,
    family,
    hadamard,
    index,
    node,
    norm,
    ones,
    size,
    symbols,
    total,
    tr,
)
from tests.judge.asking import separates

A, B, C = symbols("A B C", "n", "n")
X = symbols("X", "m", "n")
u, v = symbols("u v", "n")
b = symbols("b", "m")
i, j = index("i", "n"), index("j", "n")
stack, delta = node(t.Stack), node(t.Delta)


def test_transposing_reverses_a_product():
    assert separates((A * B).T, B.T * A.T, A.T * B.T)


def test_trace_allows_rotation_but_not_swapping():
    assert separates(tr(A * B * C), tr(C * A * B), tr(A * C * B))


def test_a_one_by_one_matrix_is_its_own_transpose():
    assert separates(u.T * A * v, v.T * A.T * u, v.T * A * u)


def test_a_squared_norm_multiplies_out():
    square, cross = u.T * X.T * X * u + b.T * b, b.T * X * u
    assert separates(norm(X * u - b) ** 2, square - 2 * cross, square - cross)


def test_the_trace_of_the_identity_is_its_size():
    assert separates(tr(eye("n")), size("n"), size("m"))
    assert separates(ones("m").T * ones("m"), size("m"), 1)


def test_a_double_sum_is_a_bilinear_form():
    assert separates(total(i, total(j, u[i] * A[i, j] * v[j])), u.T * A * v, v.T * A * u)


def test_a_delta_picks_one_term_of_a_sum():
    assert separates(total(j, delta(i, j) * u[j]), u[i], total(j, u[j]))


def test_an_entrywise_product_is_a_diagonal_one():
    assert separates(hadamard(u, A * v), diag(u) * A * v, A * diag(u) * v)
    assert separates(u.T * hadamard(A, B) * v, tr(diag(u) * A * diag(v) * B.T), u.T * A * B * v)


def test_stacked_rows_give_a_sum_of_outer_products():
    k, x = index("k", "m"), family("x", "n")
    rows = stack(k, x(k).T, "down")
    assert separates(rows.T * rows, total(k, x(k) * x(k).T), total(k, x(k)) * total(k, x(k).T))


def test_what_holds_only_for_small_sizes_is_not_proved():
    small = symbols("M", 2, 2)
    assert separates(small * small, tr(small) * small - det(small) * eye(2), tr(small) * small)
    assert separates(A * A, A**2, tr(A) * A - det(A) * eye("n"))
