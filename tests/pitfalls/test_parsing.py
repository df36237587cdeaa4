"""LaTeX that SymPy's `parse_latex` silently misreads."""

import numpy as np
import pytest

import symderive as sd
from tests.pitfalls.values import assert_close, value


@pytest.mark.parametrize("text", ["(a+b)(c-d", "y [ z + 2"])
def test_an_open_bracket_is_an_error(text):
    with pytest.raises(sd.SymderiveError, match="cannot read"):
        sd.verify(text, "0")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A(x+b)", [4, 10]),
        ("AB-BA", [[-1, -1], [0, 1]]),
        ("(A^T A)^{-1} A^T b", [-3, 2]),
        (r"A^\top x", [7, 10]),
        (r"\operatorname{tr}(AB)", 9),
    ],
)
def test_a_formula_has_its_ordinary_meaning(text, expected):
    assert_close(value(text), expected)


def test_nothing_after_a_braced_symbol_is_dropped():
    assert sd.verify("2 {x}_{i} + y", "y + x_i + x_i").verdict == "proved"
    assert sd.verify("2 {x}_{i} + y", "2 x_i").verdict == "refuted"


def test_a_d_between_factors_is_a_factor():
    assert sd.lambdify("c d x", "c d x", assume="c, d, x scalar")(2, 3, 5) == 30


def test_the_power_of_a_logarithm_has_one_reading():
    assert_close(sd.lambdify("y", r"\ln(y)^2", assume="y scalar")(3), np.log(3) ** 2)
