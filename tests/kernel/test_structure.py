from tests.evaluate.notation import blocks, eye, inv, kron, norm, symbols, tr, vec, zero
from tests.judge.asking import separates

A, B, X = symbols("A B X", "n", "n")
U, V, C = symbols("U", "n", "k"), symbols("V", "k", "n"), symbols("C", "k", "k")
u, v = symbols("u v", "n")
w = symbols("w", "k")


def test_vec_of_a_product():
    assert separates(vec(A * X * B), kron(B.T, A) * vec(X), kron(B, A) * vec(X))
    assert separates(vec(u * v.T), kron(v, u), kron(u, v))
    assert separates(vec(A).T * vec(B), tr(A.T * B), tr(A * B))


def test_kronecker_products_multiply_factor_by_factor():
    assert separates(kron(A, C) * kron(B, C), kron(A * B, C * C), kron(B * A, C * C))
    assert separates(tr(kron(A, C)), tr(A) * tr(C), tr(A) + tr(C))
    assert separates(inv(kron(A, B)), kron(inv(A), inv(B)), kron(inv(B), inv(A)))


def test_blocks_multiply():
    product = blocks([[A, U], [V, C]]) * blocks([[u], [w]])
    assert separates(
        product, blocks([[A * u + U * w], [V * u + C * w]]), blocks([[A * u], [C * w]])
    )
    assert separates(norm(blocks([[u], [w]])) ** 2, u.T * u + w.T * w, (norm(u) + norm(w)) ** 2)


def test_a_block_triangular_inverse():
    def triangle(corner):
        return blocks([[eye("n"), corner], [zero("k", "n"), eye("k")]])

    assert separates(inv(triangle(U)), triangle(-U), triangle(U))


def test_the_inverse_by_a_schur_complement():
    S, D = inv(A - U * inv(C) * V), inv(C)

    def candidate(sign):
        return blocks([[S, -S * U * D], [-D * V * S, D + sign * D * V * S * U * D]])

    assert separates(inv(blocks([[A, U], [V, C]])), candidate(1), candidate(-1))


def test_a_written_out_inverse():
    a, b, c, d = symbols("a b c d")
    adjugate, cofactors = blocks([[d, -b], [-c, a]]), blocks([[d, -c], [-b, a]])
    scale = 1 / (a * d - b * c)
    assert separates(inv(blocks([[a, b], [c, d]])), scale * adjugate, scale * cofactors)
