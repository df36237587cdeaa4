"""What a compiled function takes, what it returns, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy as sp
from numpy.testing import assert_allclose

import symderive as sd
from symderive import ops
from tests.numeric.symbols import OLS, A, S, b, c, lam, n, x

solve = sd.lambdify((A, b), OLS)
DATA, TARGETS = [[1, 1], [1, 2], [1, 3]], [3, 5, 7]


@pytest.mark.parametrize(
    ("data", "targets", "expected"),
    [
        (DATA, TARGETS, [1.0, 2.0]),
        (np.array(DATA, dtype=np.uint8), tuple(TARGETS), [1.0, 2.0]),
        (np.array(DATA, dtype=np.float32, order="F"), np.array(TARGETS)[:, None], [[1.0], [2.0]]),
        (pd.DataFrame(DATA), pd.Series(TARGETS), [1.0, 2.0]),
        (pd.DataFrame({"a": [True] * 3, "b": [1, 2, 3]}), pd.DataFrame(TARGETS), [[1.0], [2.0]]),
        (sp.Matrix(DATA), sp.Matrix(TARGETS), [[1.0], [2.0]]),
    ],
)
def test_the_result_is_flat_if_a_vector_was(data, targets, expected):
    assert_allclose(solve(data, targets), expected, strict=True)


def test_arguments_go_by_name_and_are_left_alone():
    data = np.array(DATA, dtype=float)
    assert_allclose(solve(b=TARGETS, A=data), [1, 2])
    sd.lambdify(A, A.T)(data)[:] = 0
    assert data.tolist() == DATA


@pytest.mark.parametrize(
    ("data", "targets", "complaint"),
    [
        (DATA, [1, 2], r"b, of shape \(2,\), makes m = 2, but A, of shape \(3, 2\), makes it 3"),
        (DATA, [TARGETS], r"b must be m by 1, but it has shape \(1, 3\)"),
        (DATA, 1, "b must be m by 1"),
        (TARGETS, TARGETS, "A must be m by n"),
        (DATA, [1, np.nan, 3], r"b\[1\] is NaN"),
        (DATA, [1, None, 3], r"b\[1\] is NaN"),
        (
            np.array([[1, 0, 1], [1, 0, np.inf], [1, 0, 3]])[:, ::2],
            TARGETS,
            r"A\[1, 1\] is infinite",
        ),
        ([[1, 2], [3]], TARGETS, "A is not an array of real numbers"),
        (DATA, ["1", "2", "3"], "b is not an array of real numbers"),
        (DATA, [1j, 2, 3], "b is not an array of real numbers"),
        (pd.DataFrame({"a": list("xyz")}), TARGETS, "A is not an array of real numbers"),
        (pd.DataFrame(DATA), pd.Series(TARGETS)[::-1], "rows of A and b have their labels in"),
        (scipy.sparse.csr_array(DATA), TARGETS, "A is sparse"),
        (DATA, np.ma.masked_equal(TARGETS, 5), "b has masked entries"),
        (np.zeros((0, 2)), [], "A is empty"),
    ],
)
def test_a_bad_argument_is_named(data, targets, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        solve(data, targets)


@pytest.mark.parametrize(
    ("held", "matrix", "complaint"),
    [
        (sp.Q.invertible, [[1, 2], [2, 4]], "S is invertible, but it is singular"),
        (sp.Q.positive_definite, [[1, 2], [2, 1]], "S is positive definite, but it has an eigen"),
        (sp.Q.positive_definite, [[2, 1], [0, 2]], "S is positive definite, but it is not"),
        (sp.Q.lower_triangular, [[2, 1], [0, 2]], "S is lower triangular"),
        (sp.Q.diagonal, [[2, 0], [0, 0]], "S is invertible"),
        (sp.Q.orthogonal, [[2, 0], [0, 2]], "S is orthogonal"),
    ],
)
def test_a_broken_assumption_is_named(held, matrix, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        sd.lambdify((S, x), S.I * x, assume=held(S))(matrix, [1, 1])


def test_scalars_are_checked_too():
    function = sd.lambdify((lam, c, n), sp.log(c) * lam * sp.Trace(sp.Identity(n) * c))
    assert_allclose(function(2, np.e, 3), 6 * np.e)
    for arguments, complaint in [
        ((-1, 1, 1), "lambda is positive"),
        ((1, [1, 2], 1), "c must be one number"),
        ((1, 1, 1.5), "n is a size"),
        ((1, -1, 1), "no finite value"),
    ]:
        with pytest.raises(sd.SymderiveError, match=complaint):
            function(*arguments)


def test_overflow_is_not_taken_for_singularity():
    with pytest.raises(sd.SymderiveError, match="overflows"):
        sd.lambdify((S, x), ops.entrywise("exp", S).I * x)([[1000, 0], [0, 1]], [1, 1])


def test_an_array_for_a_number_is_told_how_to_declare_it():
    with pytest.raises(sd.SymderiveError, match="declare it, as in assume='theta vector'"):
        sd.lambdify("theta", r"2 \theta")([1, 2])
    assert sd.lambdify("theta", r"2 \theta", assume="theta vector")([1, 2]).tolist() == [2, 4]


def test_a_family_is_named_by_its_letter():
    with pytest.raises(sd.SymderiveError, match="the family r has; number them from 1"):
        sd.lambdify("r, gamma", r"\sum_{t=0}^{T-1} \gamma^t r_t")
