"""Equations that look like false identities, and that the text does not put forward as such."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

VECTORS = r"Let $x, y \in \mathbb{R}^n$. "
PYTHAGORAS = r" \[ \|x + y\|^2 = \|x\|^2 + \|y\|^2. \]"


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [
        ("Expanding the square, we get", "r"),
        ("Hence", "r"),
        ("For the legs of a right triangle, we get", "u"),
        ("These are the legs of a right triangle. Hence", "u"),
    ],
)
def test_words_about_something_else_may_restrict_a_lone_equation(lead, verdict):
    assert verdicts(VECTORS + lead + PYTHAGORAS) == verdict


def test_near_miss_is_blamed_whatever_leads_up_to_it():
    lead = VECTORS + "For the legs of a right triangle, we get"
    assert verdicts(lead + r" \[ \|x + y\|^2 = \|x\|^2 - 2 x^T y + \|y\|^2. \]") == "r"


def test_rows_of_a_system_do_not_follow_from_each_other():
    rows = r"\begin{align*} 2a + 3b + c &= 4 \\ 3a + 3b + c &= 8 \end{align*}"
    assert verdicts("Solve this system using an inverse matrix.\n\n" + rows) == "gg"


def test_notation_that_the_text_defines_is_not_ill_shaped():
    text = r"Let $A, M \in \mathbb{R}^{n \times n}$. %s Then \[ (M/A)^T = M^T - A^T \]"
    assert verdicts(text % "Let $M/A = M - A$.")[-1] == "u"


def test_unknown_matrix_environment_is_not_read():
    text = r"\[ 2 \begin{%s} 1 \\ 0 \end{%s} = \begin{%s} 2 \\ 0 \end{%s} \]"
    assert verdicts(text % (("bmatrix",) * 4)) == "p"
    assert verdicts(text % (("ownmatrix",) * 4)) == "u"


def test_right_solution_after_a_wrong_gradient_is_not_blamed():
    text = r"""Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$, $\lambda > 0$ and
    $J(w) = \frac12 \|y - Xw\|^2 + \frac{\lambda}{2} \|w\|^2$.
    \[ \nabla J(w) = -X^T (y - Xw) + \lambda w = (X^T X + \lambda I) w + X^T y. \]
    Setting this to zero yields $w^* = (X^T X + \lambda I)^{-1} X^T y$."""
    assert verdicts(text) == "pru"


def test_sign_slip_among_exact_decimals_is_no_rounding():
    assert verdicts(r"\[ y = \tfrac14 (x - 1) + 2 = 0.25 x - 1.75 \]")[-1] == "r"
    assert verdicts(r"\[ y = \tfrac13 (x - 1) + 2 = 0.33 x + 1.67 \]")[-1] == "u"


@pytest.mark.parametrize("lead", ["We arrive at", "We end up with", "This leaves us with"])
def test_preposition_of_a_verb_supposes_nothing(lead):
    assert verdicts(VECTORS + lead + r" \[ (x + y)^T x = x^T x - y^T x. \]") == "r"


def test_each_variable_that_the_words_name_has_its_derivative_set_to_zero():
    text = r"""Let \[ L(a, b) = (a - 1)^2 + (b - 2 c)^2. \]
    Setting the derivatives with respect to $a$ and $b$ to zero gives \[ a = 1, \qquad b = %s. \]"""
    assert verdicts(text % "2 c")[-2:] == "pp"
    assert verdicts(text % "-2 c")[-1] in "ru"


def test_second_root_is_not_compared_with_the_first():
    steps = check_text("Solve $x^2 - 5x + 6 = 0$. So $x = 2$ or $x = 3$.", "tex").steps
    assert not any(step.suspect or step.verdict == "refuted" for step in steps)


def test_slip_beside_an_absolute_value_is_no_matter_of_cases():
    text = r"Let $v \in \mathbb{R}^n$. For $k \neq 0$ we get \[ \|k v\| = %s |k| \|v\|. \]"
    assert verdicts(text % "")[-1] in "pt"
    assert verdicts(text % "2")[-1] == "r"


def test_differential_alone_on_one_side_may_be_a_name():
    assert verdicts(r"So \[ \mathrm{d}x = x \]") == "u"
    assert verdicts(r"So \[ \mathrm{d}(x^2) = x \, \mathrm{d}x \]") == "r"


def test_function_with_no_formula_may_have_values_of_any_shape():
    text = r"Let $x \in \mathbb{R}^n$ and $y, w \in \mathbb{R}^p$. Then \[ y = %s + w \]"
    assert verdicts(text % "h(2x)") != "s"
    assert verdicts(text % "2x") == "s"


def test_gap_in_a_row_of_a_system_does_not_end_its_left_side():
    rows = r"Solve \begin{align*} x + 3y + z &= 4 \\ -7x \quad\quad - 3z &= -1 \end{align*}"
    assert [step.left[:3] for step in check_text(rows, "tex").steps] == ["x +", "-7x"]


def test_adding_to_a_name_ends_its_definition():
    text = r"Let $u = K x$. %s Then \[ B u = B K x + B r. \]"
    assert verdicts(text % "Now add $r$ to $u$.")[-1] == "u"
    assert verdicts(text % "" + r" \[ B u = B K x \]")[-1] == "p"


def test_derivatives_that_are_all_zero_prove_nothing():
    text = r"""Let $\mathbf{w} = \mathbf{a} - \mathbf{b}$. Then
    \[ \frac{\partial E(\mathbf{w})}{\partial w_i} = 3 \frac{\partial y^2}{\partial w_i} \]"""
    assert verdicts(text)[-1] == "u"


def test_finished_supposition_does_not_make_the_next_display_a_condition():
    said = r"Let $A \in \mathbb{R}^{n \times n}$. \footnote{Some assume that $A$ is orthogonal.}"
    assert verdicts(VECTORS + said + r" \[ \|Ax\|^2 = \|x\|^2 \]") in "rcu"
