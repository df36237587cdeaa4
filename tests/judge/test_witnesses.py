from tests.evaluate.notation import blocks, det, eye, fact, inv, kron, norm, ones, symbols, tr
from tests.judge.asking import judged, separates, verdict

A = symbols("A", 5000, 80)


def test_large_written_sizes_are_decided():
    assert separates(inv(A.T * A) * A.T * A, eye(80), 2 * eye(80))
    assert verdict(inv(A * A.T) * A * A.T, eye(5000)) == "unchecked"


def test_a_step_that_depends_on_the_size_is_not_refuted_at_another():
    assert verdict(tr(A * inv(A.T * A) * A.T), 80) == "proved"
    assert verdict(ones(80).T * ones(80), 79) == "refuted"
    assert judged(ones(8000).T * ones(8000), 7999).code == "large-size"


def test_a_large_size_stays_above_the_small_ones():
    for columns in (2, 5, 9, 12):
        U, y = symbols("U", 640, columns), symbols("y", 640)
        assert verdict(norm(U.T * y), norm(y), fact(U, "orthonormal columns")) == "refuted"
        assert verdict(det(U * U.T), 0) == "tested"
        assert verdict(det(U.T * U), 0) == "refuted"


def test_a_letter_is_tried_on_both_sides_of_a_written_size():
    for columns in (3, 7, 11, 300):
        X = symbols("X", "m", columns)
        assert verdict(det(X.T * X), 0) == "refuted"
        assert verdict(det(X * X.T), 0) == "refuted"
        assert verdict(X * inv(X.T * X) * X.T, eye("m")) == "refuted"


def test_a_miniature_keeps_the_parity_of_a_size():
    for rows, sign in ((1000, 1), (1001, -1)):
        B = symbols("B", rows, rows)
        assert verdict(det(-B), sign * det(B)) == "proved"
        assert verdict(det(-B), -sign * det(B)) == "refuted"


def test_sizes_that_are_sums_or_products_stay_so():
    left, right, whole = symbols("L", 90, 40), symbols("R", 90, 25), symbols("W", 90, 65)
    joined = blocks([[left, right]])
    assert separates((joined + whole).T, joined.T + whole.T, joined.T - whole.T)
    P, Q = symbols("P", 20, 20), symbols("Q", 30, 30)
    assert separates(kron(P, Q).T + eye(600), kron(P.T, Q.T) + eye(600), kron(P, Q) + eye(600))


def test_a_matrix_that_is_written_out_keeps_its_size():
    entries = [[int(i == j) + int(j == i + 1) for j in range(14)] for i in range(14)]
    assert verdict(det(blocks(entries)), 2) == "refuted"
