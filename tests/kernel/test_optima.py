import pytest

import symderive as sd
from symderive import terms as t
from symderive.api.checking import check_text
from tests.evaluate.notation import (
    absolute,
    call,
    exp,
    fact,
    family,
    index,
    log,
    node,
    norm,
    optimum,
    sqrt,
    symbols,
    total,
)
from tests.judge.asking import judged, verdict
from tests.soundness.asking import unprovable

A, x, b = symbols("A", "m", "n"), symbols("x", "n"), symbols("b", "m")
c, d, s = symbols("c d s")
loss = norm(A * x - b) ** 2
best = optimum("argmin", x, loss)


def test_increasing_maps_keep_the_minimiser():
    assert verdict(optimum("argmin", x, norm(A * x - b)), best) == "proved"
    assert verdict(optimum("argmin", x, log(loss) + c), best) == "proved"
    assert verdict(optimum("argmax", x, 3 * exp(-loss / (2 * s**2))), best) == "proved"
    assert verdict(optimum("argmax", x, exp(loss)), best) != "proved"


def test_a_scale_must_be_positive():
    scaled = optimum("argmin", x, c * loss)
    assert verdict(scaled, best, fact(c, "positive")) == "proved"
    assert verdict(scaled, best) != "proved"


def test_the_least_value_keeps_its_constants():
    least = optimum("min", x, loss)
    assert verdict(optimum("min", x, 2 * loss + c), 2 * least + c) == "proved"
    assert verdict(optimum("min", x, 2 * loss + c), least) != "proved"


def least(body, variable=s):
    return optimum("min", variable, body)


def test_an_objective_keeps_its_domain_when_it_is_simplified():
    assert unprovable(least(sqrt(s) * sqrt(s) * exp(s)), least(s * exp(s)))
    assert unprovable(least(exp(log(s)) + s**2), least(s + s**2))
    assert unprovable(least(s**2 + 0 / (s + absolute(s)) + s), least(s**2 + s))
    assert verdict(least(2 * s - log(s**2) + 0 * log(s)), 2 * least(s - log(s))) == "proved"


def test_the_domain_of_one_variable_does_not_reach_another():
    barrier = least(s - log(s))
    for other in (s, c):
        kinked, plain = (least((u + 1) ** 2, other) for u in (absolute(other), other))
        assert unprovable(barrier + kinked, barrier + plain)
    assert unprovable(barrier + absolute(s), barrier + s)


def test_a_domain_is_not_listed_as_an_assumption():
    assumes = judged(least(2 * s - 2 * log(s)), 2 * least(s - log(s))).assumes
    assert [one for one in assumes if not isinstance(one, str)] == []


def test_a_likelihood_has_the_maximiser_of_its_logarithm():
    i, y = index("i", "n"), family("y")
    each = call("p", y(i), s)
    likelihood = optimum("argmax", s, node(t.ProductOver)(i, each))
    assert verdict(likelihood, optimum("argmax", s, total(i, log(each)))) == "proved"
    assert (
        fact(each, "positive")
        in judged(likelihood, optimum("argmax", s, total(i, log(each)))).assumes
    )
    coin = optimum("argmax", s, s**c * (1 - s) ** d)
    assert verdict(coin, optimum("argmax", s, c * log(s) + d * log(1 - s))) == "proved"


def test_the_stated_properties_of_a_variable_confine_it():
    positive = fact(s, "positive")
    assert verdict(optimum("argmin", s, (s + 1) ** 2), -1) == "proved"
    assert verdict(optimum("argmin", s, (s + 1) ** 2), -1, positive) == "refuted"
    assert verdict(optimum("argmin", s, (s - 1) ** 2), 1, positive) == "proved"
    assert unprovable(least(exp(s) + s**2), least(exp(c) + c**2, c), positive)
    height, logarithm = exp(-1 / s**2) / s, -1 / s**2 - log(s)
    assert unprovable(optimum("argmin", s, height), optimum("argmin", s, logarithm))
    assert verdict(*(optimum("argmax", s, f) for f in (height, logarithm)), positive) == "proved"


@pytest.mark.parametrize(
    "space, verdict",
    [
        (r"\mathbb{Z}^n", "unchecked"),
        (r"\{-1, 1\}^n", "unchecked"),
        ("C", "unchecked"),
        ("[0, 1]^n", "conditional"),
        (r"\mathbb{R}_+^n", "conditional"),
        (r"\mathbb{R}^n_{\ge 0}", "conditional"),
    ],
)
def test_a_constraint_set_is_never_dropped(space, verdict):
    free = r"\min_{x \in \mathbb{R}^n} \|x - a\|^2"
    assert sd.verify(free, r"\min_x (x - a)^T (x - a)").verdict == "proved"
    text = rf"Let $a \in \mathbb{{R}}^n$. Then $$\min_{{x \in {space}}} \|x - a\|^2 = {free}$$"
    assert [step.verdict for step in check_text(text).steps] == [verdict]
