from tests.evaluate.notation import blocks, det, eye, fact, inv, kron, log, size, symbols, zero
from tests.judge.asking import separates

A, B, Q = symbols("A B Q", "n", "n")
U, V, C = symbols("U", "n", "k"), symbols("V", "k", "n"), symbols("C", "k", "k")
u, v = symbols("u v", "n")
c = symbols("c")


def test_products_and_scales():
    assert separates(det(c * A * B.T), c ** size("n") * det(A) * det(B), c * det(A) * det(B))
    assert separates(det(inv(A)), 1 / det(A), -det(A))
    assert separates(log(det(inv(A))), -log(det(A)), log(det(A)), fact(A, "positive definite"))


def test_sylvesters_identity():
    assert separates(det(eye("n") + U * V), det(eye("k") + V * U), det(eye("k") - V * U))


def test_the_determinant_lemma():
    assert separates(det(A + u * v.T), (1 + v.T * inv(A) * u) * det(A), (1 + v.T * u) * det(A))
    core = det(inv(C) + V * inv(A) * U)
    assert separates(det(A + U * C * V), det(A) * det(C) * core, det(A) * core)


def test_an_orthogonal_matrix_may_reflect():
    assert separates(det(Q * A * Q.T), det(A), det(Q) * det(A) + 1, fact(Q, "orthogonal"))
    assert separates(det(Q) ** 2, 1, -1, fact(Q, "orthogonal"))


def test_blocks():
    assert separates(det(blocks([[A, U], [zero("k", "n"), C]])), det(A) * det(C), det(A) + det(C))
    whole = det(blocks([[A, U], [V, C]]))
    assert separates(whole, det(A) * det(C - V * inv(A) * U), det(A) * det(C + V * inv(A) * U))


def test_kronecker_products():
    n, k = size("n"), size("k")
    assert separates(det(kron(A, C)), det(A) ** k * det(C) ** n, det(A) ** n * det(C) ** k)


def test_similar_matrices_share_a_characteristic_polynomial():
    shift = c * eye("n")
    assert separates(det(B * A * inv(B) - shift), det(A - shift), det(A + shift))
    assert separates(det(Q * A * Q.T + shift), det(A + shift), det(A), fact(Q, "orthogonal"))


def test_a_sum_of_inverses():
    assert separates(det(inv(A) + inv(B)), det(A + B) / (det(A) * det(B)), 1 / det(A + B))


def test_a_root():
    assert separates(det(A**0.5), det(A) ** 0.5, det(A) / 2, fact(A, "positive definite"))
