"""Notation that has more than one usual meaning is never read one way in silence."""

import pytest

from symderive.judge.decide import judge
from symderive.terms import Equation
from tests.latex.reading import failure, only, printed, readings, verdict

ARBITRARY_INNER = r"\langle\cdot,\cdot\rangle means arbitrary"
PARALLELOGRAM = r"\|u+v\|^2 + \|u-v\|^2 = 2\|u\|^2 + 2\|v\|^2"


def verdicts(formula, scope=""):
    found = readings(formula, scope)
    return {judge(Equation(*one.terms), teach=False).verdict for one in found}


def kinds(formula, scope=""):
    return {guess.kind for guess in readings(formula, scope)[0].guesses}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\E[u]", r"\mathbb{E}[u]"),
        (r"(A B)\T + B^\T", "(A B)^T + B^T"),
        (r"\bu^{\trans} \bbeta", r"\mathbf{u}^T \boldsymbol{\beta}"),
        (r"\half \inner{u}{v}", r"\frac{1}{2} \langle u, v \rangle"),
        (r"\vect{u}_i", r"\mathbf{u}_i"),
    ],
)
def test_an_undefined_command_takes_its_usual_meaning_as_a_guess(written, meant):
    reading = readings(written)[0]
    assert printed(reading) == meant
    assert kinds(written) == {"guessed-macro"} and reading.assumes


def test_a_font_is_part_of_a_name_but_may_have_drifted():
    formula = r"\mathsf{M}^T M = M^T \mathsf{M}"
    assert (verdict(formula), kinds(formula)) == ("refuted", {"guessed-tie"})
    assert kinds(formula, r"\mathsf{M}, M \in n \times n") == set()
    assert verdict(r"(A B)^\mathsf{T} = B^T A^T") == "proved"


def test_capitals_are_not_made_numbers_to_fit_an_exponent():
    formula = "e^{B} e^{C} = e^{C} e^{B}"
    assert verdict(formula) == "misfit"
    assert verdict(formula, r"B, C \in 1") == "proved"


def test_a_matrix_is_not_made_a_vector_to_divide_by_it():
    formula = r"M^T M \frac{M^T v}{M^T M} = M^T v"
    assert "cannot divide" in failure(formula).reason
    assert verdict(formula, r"M \in n") == "proved"


def test_a_ring_between_undeclared_capitals_may_compose_them():
    assert verdicts(r"F \circ G = G \circ F") == {"proved", "refuted"}
    assert verdicts(r"F \circ G = G \circ F", r"F, G \in n \times n") == {"proved"}


@pytest.mark.parametrize(
    ("scope", "true", "false"),
    [
        (
            r"\langle a,b\rangle := a^T G b",
            r"\langle B u, v\rangle = u^T B^T G v",
            r"\langle B u, v\rangle = \langle u, B^T v\rangle",
        ),
        (r"\|a\|_G^2 := a^T G^2 a", r"\|u\|_G^2 = u^T G G u", r"\|u\|_G^2 = u^T G u"),
        (ARBITRARY_INNER, PARALLELOGRAM, r"\langle B u, v\rangle = \langle u, B^T v\rangle"),
        (
            ARBITRARY_INNER,
            r"\langle u, v\rangle = \langle v, u\rangle",
            r"\langle u, v\rangle = u^T v",
        ),
        (r"\|\cdot\| means arbitrary", r"\|u + v\| = \|v + u\|", PARALLELOGRAM),
    ],
)
def test_the_text_may_have_its_own_inner_product_or_norm(scope, true, false):
    assert (verdict(true, scope), verdict(false, scope)) == ("proved", "refuted")


@pytest.mark.parametrize("scope", ["", r"G(t) \in n \times n"])
def test_a_function_may_have_matrices_for_values(scope):
    left, slope = r"\frac{d}{dt} (v^T G(t)^{-1} v)", r"\frac{d G(t)}{dt}"
    assert verdict(f"{left} = -v^T G(t)^{{-1}} {slope} G(t)^{{-1}} v", scope) == "proved"
    assert verdict(f"{left} = -v^T G(t)^{{-2}} {slope} v", scope) == "refuted"


def test_capitals_with_arguments_are_not_presumed_to_commute():
    assert verdicts("A(t) M(t) = M(t) A(t)") == {"proved", "refuted"}
    assert verdicts("F(t) G(t) = G(t) F(t)") == {"proved"}


def test_an_inverse_may_stand_before_the_argument_of_a_matrix():
    assert verdict(r"G^{-1}(t) G(t) v = v", r"G(t) \in n \times n") == "proved"
    assert verdict("g^{-1}(t) g(t) = 1") == "refuted"
    assert kinds("g^{-1}(t) g(t) = 1") == {"guessed-notation"}


@pytest.mark.parametrize("sign", ["d", r"\delta "])
def test_a_sign_inside_a_product_acts_on_what_follows(sign):
    left = f"{sign}(M^T M)"
    assert verdict(f"{left} = ({sign}M)^T M + M^T {sign}M") == "proved"
    assert verdict(f"{left} = 2 M^T {sign}M") == "refuted"


@pytest.mark.parametrize("formula", [r"\delta (u v) = \delta u v + \delta v u", "E U + E V = E W"])
def test_a_letter_that_may_be_an_operator_refutes_nothing(formula):
    assert kinds(formula) == {"scalar-or-operator"}


def test_a_delta_that_ends_a_product_is_a_number():
    assert kinds(r"\delta u = u \delta") == set()


def test_a_fraction_of_deltas_is_a_derivative():
    assert verdict(r"\frac{\delta \|v\|^2}{\delta v} = 2 v") == "proved"


def test_a_name_is_no_function_of_itself():
    assert failure("M(M)", r"M \in m \times n").kind == "ill-shaped"


def test_a_vector_before_a_later_time_is_no_product():
    assert printed(only("v(t+1) - v(t)", r"v \in n")) == "v(t + 1) - v(t)"
    assert verdict("v(t+1) - v(t) = v", r"v \in n") == "refuted"
