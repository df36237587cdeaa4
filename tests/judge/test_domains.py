"""Claims that hold at every ordinary point, and fail beyond a kink or outside a presupposition."""

from fractions import Fraction

import pytest

from symderive import terms as t
from tests.evaluate.notation import (
    absolute,
    det,
    exp,
    fact,
    function,
    grad,
    index,
    inv,
    log,
    node,
    pinv,
    size,
    sqrt,
    symbols,
    total,
)
from tests.judge.asking import judged, verdict

A, B = symbols("A B", "n", "n")
x, y, k, r = symbols("x y k r")
relu, sign, number = function("relu"), function("sign"), node(t.Number)
THIRD, TINY = number(Fraction(1, 3)), number(Fraction(1, 10**9))


@pytest.mark.parametrize(
    "gap",
    [
        TINY - x * x,
        x - 10**8,
        3 * x - 7 * 10**11,
        TINY - absolute(x - 41),
        TINY - absolute(x - y),
        log(x * x) - 100,
        x * y - 10**15,
    ],
)
def test_values_are_tried_beyond_every_kink(gap):
    assert verdict(relu(gap), 0) == "refuted"


def test_a_kink_that_cannot_be_reached_is_no_obstacle():
    assert verdict(relu(x - x * x - 1), 0) == "proved"
    assert verdict(relu(x - exp(x)), 0) == "proved"


def test_a_size_is_tried_beyond_a_constant_that_an_index_is_compared_with():
    i = index("i", "n")
    place = node(t.IndexValue)(i)
    assert verdict(total(i, relu(place - 30)), 0) == "refuted"
    assert judged(total(i, relu(place - 10**7)), 0).code == "over-budget"
    assert verdict(total(i, relu(place - size("n"))), 0) == "proved"


def test_a_jump_is_tried_where_it_happens():
    assert verdict(sign(x - 37) ** 2, 1) == "refuted"


def test_a_proof_does_not_presuppose_an_inverse_that_is_not_written():
    assert verdict(grad(det(A), A), det(A) * inv(A).T) == "proved"
    assert verdict(grad(det(A), A), det(A) * pinv(A).T) == "refuted"
    assert verdict(grad(det(A - B), A), det(A - B) * pinv(A - B).T) == "refuted"
    assert verdict(grad(det(A), A), det(A) * pinv(A).T, fact(A, "invertible")) == "proved"


@pytest.mark.parametrize(
    ("left", "right"),
    [(sqrt(x ** (4 * k + 2)), x ** (2 * k + 1)), (x**THIRD, absolute(x) ** THIRD)],
)
def test_a_power_does_not_make_its_base_positive(left, right):
    judgement = judged(left, right)
    assert (judgement.verdict, judgement.code) == ("unchecked", "unstated-domain")
    assert verdict(left, right, fact(x, "positive")) == "proved"


def test_the_laws_of_powers_need_no_more_than_is_written():
    assert verdict(x**k * x**r, x ** (k + r)) == "proved"
    assert verdict((x**k) ** r, x ** (k * r)) == "proved"
    assert verdict((x**3) ** THIRD, x) == "proved"
    assert verdict(log(x**k), k * log(x)) == "proved"
