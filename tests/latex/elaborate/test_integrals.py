"""How far an integral reaches, what it is over, and between which limits."""

import pytest

from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.tree import Unreadable
from symderive.terms import free_names
from tests.latex.reading import failure, only, printed

LINE = r"\int_{-\infty}^{\infty}"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\int_0^1 x^2\,dx", r"\int_0^1 x^2 dx"),
        (r"\int\limits^b_a x - 1 \mathrm{d}x + c", r"\int_a^b (x - 1) dx + c"),
        (r"\int_{t=0}^{\infty} t \mathrm{dt}", r"\int_0^{\infty} t dt"),
        (r"\int_1^2 \frac{dx}{1 + x}", r"\int_1^2 \frac{1}{1 + x} dx"),
        (r"\int_1^2 \frac{x\,dx}{1 + x}", r"\int_1^2 \frac{x}{1 + x} dx"),
        (r"\int_0^1 dx\, x^2 + 1", r"\int_0^1 x^2 dx + 1"),
        (r"\int_0^1 dx", r"\int_0^1 1 dx"),
        (r"\int_0^1 x dx \int_0^2 y dy", r"\left( \int_0^1 x dx \right) \int_0^2 y dy"),
        (r"\int_0^1 \int_0^x x y \,dy\,dx", r"\int_0^1 \int_0^x x y dy dx"),
        (r"\iint p(x, y) dx dy", r"\int \int p(x,y) dx dy"),
        (r"\int_{\mathbb{R}} e^{-x^2} dx", LINE + r" \exp(-x^2) dx"),
        (r"\int_\Theta p(\theta) d\theta", r"\int p(\theta) d\theta"),
        (r"\int_0^1 d x \mathrm{d}x", r"\int_0^1 d x dx"),
    ],
)
def test_an_integral_ends_at_its_differential(formula, expected):
    text = printed(only(formula))
    assert text.replace(r"\, \mathrm{d}", "d") == expected
    assert printed(only(text)) == text


def test_the_variable_is_bound_in_the_integrand_but_not_in_the_limits():
    assert free_names(only(r"\int_0^a c x dx").terms[0]) == {"a", "c"}
    assert free_names(only(r"\int_0^x x dx").terms[0]) == {"x"}


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\int_0^1 f", "does not say what it is taken over"),
        (r"\int x \, dF(x)", "against a measure"),
    ],
)
def test_an_integral_needs_a_variable(formula, reason):
    with pytest.raises(Unreadable, match=reason):
        parse_text(formula)


@pytest.mark.parametrize("domain", ["A", "{x > 0}"])
def test_a_set_that_may_be_only_a_part_is_not_read(domain):
    assert "an integral over" in failure(rf"\int_{domain} p(x) dx").reason
