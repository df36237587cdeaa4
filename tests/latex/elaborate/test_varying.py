import pytest

from symderive.latex.syntax.parser import parse_text
from tests.latex.reading import only, scope_of, verdict

PULLED_OUT = r"\frac{\partial}{\partial u} (s u) = s"
PRODUCT_RULE = r"\frac{\partial}{\partial u} (s u^2) = 2 s u + u^2 \frac{\partial s}{\partial u}"


def depending(**names):
    scope = scope_of(r"s \in 1; u \in 1; v \in 1")
    for name, needed in names.items():
        scope.depend(parse_text(name), needed)
    return scope


@pytest.mark.parametrize("names", [{"s": "u"}, {"s": None}, {"s": "v", "v": "u"}])
def test_what_may_depend_on_the_variable_is_not_constant(names):
    assert verdict(PULLED_OUT, depending(**names)) == "refuted"
    (guess,) = only(PULLED_OUT, depending(**names)).guesses
    assert (guess.kind, guess.names) == ("unknown-dependence", {"s"})
    assert verdict(PRODUCT_RULE, depending(**names)) == "proved"


def test_what_depends_on_something_else_is_constant():
    assert verdict(PULLED_OUT, depending(s="v")) == "proved"


def test_forgetting_a_name_ends_its_dependence():
    scope = depending(s=None)
    scope.forget(parse_text("s"))
    assert verdict(PULLED_OUT, scope) == "proved"


def test_what_depends_on_an_index_stays_inside_its_sum():
    formula = r"\sum_{i=1}^n s x_i = s \sum_{i=1}^n x_i"
    assert verdict(formula, depending(s="i")) == "refuted"
    assert verdict(formula, depending(s="u", x=None)) == "proved"
