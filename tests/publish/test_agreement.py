import numpy as np
import pytest

from symderive import SymderiveError
from symderive.publish.agreement import central_differences, error_bound, relative_error


def test_a_column_is_compared_with_a_flat_vector_but_nothing_broadcasts():
    assert relative_error([[1], [4.4]], [1, 4]) == pytest.approx(0.1)
    with pytest.raises(SymderiveError, match="shape"):
        relative_error([1, 1], 1)


def test_nan_never_agrees():
    with pytest.raises(SymderiveError, match="NaN"):
        relative_error([np.nan], [1])


def test_differences_give_a_row_for_each_output():
    matrix = np.arange(6.0).reshape(2, 3)
    assert np.allclose(central_differences(lambda x: matrix @ x, [1, 2, 3]), matrix)
    assert np.allclose(central_differences(lambda X: np.sum(X**2), matrix), 2 * matrix)


def test_the_bound_is_never_below_the_error():
    assert [error_bound(error) for error in (0.0, 3e-12, 0.02)] == [-15, -11, -1]
