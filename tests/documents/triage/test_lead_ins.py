"""Equations that look like false identities, and that the text does not put forward as such."""

import pytest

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
