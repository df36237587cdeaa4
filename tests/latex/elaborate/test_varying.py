import pytest

from symderive.latex.syntax.parser import parse_text
from tests.latex.reading import failure, only, printed, scope_of, verdict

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


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (
            r"\nabla_u \log r_u(z) = \nabla_u r_u(z) / r_u(z)",
            r"\nabla_u (\log r_u(z) + u^2) = 2u",
        ),
        (
            r"\frac{d}{dt} (t s_t) = s_t + t \frac{d s_t}{dt}",
            r"\frac{d}{dt} (t s_t) = s_t",
        ),
        (r"\frac{d}{du} (u r_{u_0}(z)) = r_{u_0}(z)", r"\frac{d}{du} (u r_{u}(z)) = r_{u}(z)"),
        (r"\frac{d}{du} (L u^2) = 2 L u", r"\frac{d}{du} (L + u^2) = 2 u"),
        (r"\frac{d}{du} (u \bar v) = \bar v", r"\frac{d}{dv_i} (v_i \bar v) = \bar v"),
        (r"\frac{d}{dv} (v \dot v) = \dot v", r"\frac{d}{dt} (t \dot v) = \dot v"),
        (r"F(u) - F(u) = 0", r"F(a) = F(b)"),
    ],
)
def test_the_spelling_of_a_name_may_show_its_dependence(true, false):
    scope = "F(u) := 2 c_u"
    assert (verdict(true, scope), verdict(false, scope)) == ("proved", "refuted")
    assert "unknown-dependence" in {guess.kind for guess in only(false, scope).guesses}


def test_a_symbol_said_to_be_constant_is_only_labelled_by_its_subscript():
    scope = scope_of()
    scope.constants.add("s_{u}")
    assert verdict(r"\frac{d}{du} (u s_u) = s_u", scope) == "proved"


@pytest.mark.parametrize(
    "operator", [r"\mathbb{E}_{z \sim r_u}[u z]", r"\mathbb{E}_u[u z]", r"E[u z \mid u]"]
)
def test_an_expectation_is_not_differentiated_by_what_its_law_holds(operator):
    found = failure(rf"\frac{{d}}{{du}} {operator} = c")
    assert "distribution may depend on u" in found.reason


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (r"\frac{d}{dz} (u v)", "u' v + u v'", "u' v'"),
        (r"\frac{d}{dt} (v^T v)", r"2 v^T \dot v", r"v^T \dot v"),
        (r"\frac{d}{dt} v(t)^2", r"2 v(t) \dot v(t)", r"\dot v(t)^2"),
    ],
)
def test_a_dot_or_a_prime_on_what_varies_is_its_derivative(left, true, false):
    assert (verdict(f"{left} = {true}"), verdict(f"{left} = {false}")) == ("proved", "refuted")


def test_a_declared_primed_name_is_no_derivative():
    assert verdict(r"\frac{du}{dz} = u'", r"u' \in 1") == "refuted"


def test_a_subscript_that_is_averaged_over_makes_a_symbol_random():
    assert printed(only("E[c_z z]")) == r"\mathbb{E}[c_{z}(z) z]"
    assert printed(only(r"E[\mu_z z]")) == r"\mathbb{E}[\mu_{z} z]"


def test_a_name_for_a_term_with_an_index_varies_with_it():
    (guess,) = only(r"\sum_{i=1}^m s = m s", "", "s = 2 u_i").guesses
    assert (guess.kind, guess.names) == ("unknown-dependence", {"s"})
