"""Optima as the inequalities that they stand for, each beside its nearest false neighbour."""

import pytest

import symderive as sd

DEFINITE = ["S positive definite", "a nonzero"]
POSITIVE = ["a > 0", "b > 0"]

PAIRS = [
    (
        r"\arg\min_x (\|Ax - y\|^2 + b \|x\|^2)",
        "(A^TA + b I)^{-1}A^Ty",
        "(A^TA + 2b I)^{-1}A^Ty",
        "b > 0",
    ),
    (r"\arg\min_{x : Ax = y} \|x\|", "A^T(AA^T)^{-1}y", "2A^T(AA^T)^{-1}y", ()),
    (
        r"\min_{w \text{ s.t. } a^Tw = 2} w^TSw",
        r"\frac{4}{a^TS^{-1}a}",
        r"\frac{2}{a^TS^{-1}a}",
        DEFINITE,
    ),
    (r"\inf_{t > 0} (a/t + bt)", r"2\sqrt{ab}", r"\sqrt{2ab}", POSITIVE),
    (r"\sup_{x \in \mathbb{R}} (ax - e^x)", r"a \log a - a", r"a \log a", POSITIVE),
    (r"\arg\max_{p \in (0, 1)} (a \log p + b \log(1 - p))", "a/(a + b)", "b/(a + b)", POSITIVE),
    (r"\arg\max_{r > 0} r^2 e^{-ar}", "2/a", "1/a", POSITIVE),
    (r"\max_{\|x\| \le 2} a^Tx", r"2\|a\|", r"4\|a\|", ()),
    (r"\max_{x \ne 0} \frac{(a^Tx)^2}{x^TSx}", "a^TS^{-1}a", "2a^TS^{-1}a", DEFINITE),
    (r"\min_{\|x\| = 1} x^TSx", r"\lambda_{\min}(S)", r"\lambda_{\max}(S)", "S symmetric"),
    (r"\sup_{x \ne 0} \frac{\|Ax\|}{\|x\|}", r"\|A\|_2", r"\frac12 \|A\|_2", ()),
    (r"\min_{x \in [1, 3]} x^2", "1", "0", ()),
    (r"\min_{x, y \in \mathbb{R} : x + y = 2} (x^2 + y^2)", "2", "1", ()),
    (r"\arg\min_{X \in \mathbb{S}^n} \|X - A\|_F^2", r"\frac12 (A + A^T)", "A + A^T", ()),
    (r"\arg\min_{X \succ 0} (\operatorname{tr}(SX) - \log\det X)", "S^{-1}", "2S^{-1}", DEFINITE),
    (r"\arg\min_{\sigma^2} (\log\sigma^2 + a/\sigma^2)", "a", "2a", POSITIVE),
]


@pytest.mark.parametrize(("optimum", "right", "wrong", "assume"), PAIRS)
def test_an_optimum_is_proved_and_its_neighbour_refuted(optimum, right, wrong, assume):
    assert sd.verify(optimum, right, assume).verdict == "proved"
    assert sd.verify(optimum, wrong, assume).verdict == "refuted"


def test_a_point_outside_the_domain_is_refuted():
    step = sd.verify(r"\arg\min_x (-\log x - 2x)", "-1/2")
    assert step.verdict == "refuted" and "no value at the stated point" in step.reason


def test_a_point_that_is_nearly_right_is_refuted():
    assert (
        sd.verify(r"\arg\min_{x \in \mathbb{R}} (e^x + e^{-x} + x^4)", "0.001").verdict == "refuted"
    )


def test_a_bound_that_is_not_attained_is_no_minimum():
    assert sd.verify(r"\min_{x \in \mathbb{R}} e^x", "0").verdict == "unchecked"
    assert sd.verify(r"\min_{x > 0} x^2", "0").verdict == "unchecked"


def test_a_stationary_point_needs_the_curvature():
    step = sd.verify(r"\arg\min_x (x^TAx - 2b^Tx)", "A^{-1}b", "A symmetric")
    assert (step.verdict, step.needs) == ("conditional", ("A is positive semidefinite",))


def test_a_guessed_point_may_not_assume_an_inverse():
    square = r"A \in \mathbb{R}^{n \times n}"
    assert sd.verify(r"\min_x \|Ax - b\|^2", "0", [square, "A invertible"]).verdict == "proved"
    assert not sd.verify(r"\min_x \|Ax - b\|^2", "0", square)


def test_a_random_value_is_no_point():
    known = ["y random", "c scalar"]
    assert (
        sd.verify(r"\arg\min_c \mathbb{E}[(y - c)^2]", r"\mathbb{E}[y]", known).verdict == "proved"
    )
    assert not sd.verify(r"\arg\min_c \mathbb{E}[(y - c)^2]", "y", known)


def test_a_point_meets_a_constraint_for_every_index():
    assert not sd.verify(r"\arg\min_{b : b \ge y_i} b", "y_i", "b scalar")


def test_a_named_solution_is_stationary():
    named = r"\hat w := \arg\min_w \|Xw - y\|^2"
    assert sd.verify(r"X^T X \hat w", "X^T y", named).verdict == "proved"
    assert not sd.verify(r"X \hat w", "y", named)
