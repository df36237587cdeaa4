import numpy as np
import pytest

from symderive.evaluate.points import sample
from symderive.terms import Context, Property
from tests.evaluate.notation import context, fact, inv, log, symbols


def is_close(left, right):
    return np.allclose(left, right)


def has_full_rank(a):
    return np.linalg.matrix_rank(a) == len(a)


CHECKS = {
    Property.SYMMETRIC: lambda a: is_close(a, a.T),
    Property.SKEW: lambda a: is_close(a, -a.T),
    Property.POSITIVE_DEFINITE: lambda a: is_close(a, a.T) and np.linalg.eigvalsh(a)[0] > 0,
    Property.POSITIVE_SEMIDEFINITE: lambda a: is_close(a, a.T) and np.linalg.eigvalsh(a)[0] > -1e-9,
    Property.DIAGONAL: lambda a: is_close(a, np.diag(np.diag(a))),
    Property.UPPER_TRIANGULAR: lambda a: is_close(a, np.triu(a)),
    Property.LOWER_TRIANGULAR: lambda a: is_close(a, np.tril(a)),
    Property.ORTHOGONAL: lambda a: is_close(a.T @ a, np.eye(len(a))),
    Property.ORTHONORMAL_COLUMNS: lambda a: is_close(a.T @ a, np.eye(len(a))),
    Property.ORTHONORMAL_ROWS: lambda a: is_close(a @ a.T, np.eye(len(a))),
    Property.IDEMPOTENT: lambda a: is_close(a @ a, a),
    Property.INVERTIBLE: has_full_rank,
    Property.FULL_COLUMN_RANK: has_full_rank,
    Property.FULL_ROW_RANK: has_full_rank,
    Property.UNIT_NORM: lambda a: is_close(np.linalg.norm(a), 1),
    Property.NONZERO: lambda a: a.any(),
    Property.POSITIVE: lambda a: (a > 0).all(),
    Property.NONNEGATIVE: lambda a: (a >= 0).all(),
    Property.BINARY: lambda a: is_close(a * a, a),
    Property.SIGN: lambda a: is_close(a * a, 1),
}
MIXTURES = [
    "SYMMETRIC IDEMPOTENT",
    "SYMMETRIC ORTHOGONAL",
    "DIAGONAL POSITIVE_DEFINITE",
    "DIAGONAL NONNEGATIVE INVERTIBLE",
    "DIAGONAL IDEMPOTENT",
    "POSITIVE POSITIVE_DEFINITE",
    "LOWER_TRIANGULAR INVERTIBLE",
    "SYMMETRIC BINARY",
    "ORTHOGONAL BINARY",
    "UNIT_NORM POSITIVE",
    "UNIT_NORM SYMMETRIC",
    "SKEW INVERTIBLE",
]
A = symbols("A", "n", "n")
X = symbols("X", "m", "n")


@pytest.mark.parametrize("names", [held.name for held in Property] + MIXTURES)
def test_a_point_has_the_stated_properties(names):
    known = context(*(fact(A, name) for name in names.split()))
    for seed in range(4):
        value = np.array(sample([A.term], known, seed).floats(A.term))
        assert all(CHECKS[Property[name]](value) for name in names.split())


def test_sizes_vary_with_the_seed_and_respect_inverses():
    points = [sample([inv(X.T * X).term], Context(), seed) for seed in range(6)]
    assert all(point.sizes["m"] > point.sizes["n"] for point in points)
    assert len({tuple(point.sizes.values()) for point in points}) > 1


def test_sizes_can_be_fixed():
    point = sample([X.term], Context(), 0, {"m": 7})
    assert np.array(point.floats(X.term)).shape == (7, point.sizes["n"])
    assert sample([inv(X.T * X).term], Context(), 0, {"m": 2, "n": 3}) is None


def test_terms_are_defined_at_the_point():
    point = sample([log(X).term], Context(), 1)
    assert is_close(point.floats(log(X).term), np.log(point.floats(X.term)))
