"""No step is proved because what varies was read as a constant."""

import pytest

from tests.documents.marked import verdicts

RECURRENT = r"Let \[ h_t = f(x_t, h_{t-1}, w) \] and \[ o_t = g(h_t, v). \] "
SUM = r"\sum_{t=1}^T \frac{\partial l(y_t, o_t)}{\partial w}"
DATA = r"Let $Y = \begin{pmatrix} 1 \\ 2 \end{pmatrix}$. "
FALSE = {
    "recurrence, zero on both sides": RECURRENT
    + rf"Let $L(w) = \sum_{{t=1}}^T l(y_t, o_t)$. Then \[ \frac{{dL}}{{dw}} = 3 {SUM} \]",
    "recurrence, zero on one side": RECURRENT + rf"Then \[ {SUM} = 0 \]",
    "variance of observed numbers": DATA + r"Then \[ \mathrm{Var}[2Y] = 3 \mathrm{Var}[Y] \]",
    "parameter that an optimum captures": r"Let $x$ be a random vector and $f(x) = w^T x$. Then "
    r"\[ \arg\min_w E[(f(x) - w^T x)^2] = 3 E[x x^T]^{-1} E[x f(x)] \]",
}


@pytest.mark.parametrize("text", FALSE.values(), ids=FALSE)
def test_false_step_is_not_passed(text):
    assert verdicts(text)[-1] in "ur"


def test_step_in_which_something_varies_is_proved():
    random = r"Let $Y$ be a random vector. Then \[ \mathrm{Var}[2Y] = %s \mathrm{Var}[Y] \]"
    assert (verdicts(random % 4), verdicts(random % 3)) == ("p", "r")
    slope = r"Then \[ \frac{d}{dw} (w^2 + c) = %s \frac{d}{dw} w^2 \]"
    assert (verdicts(slope % ""), verdicts(slope % 3)) == ("p", "r")


def test_sides_that_are_zero_wherever_they_are_tried_are_not_tested():
    text = r"Let $m = \mathbb{1}[|u| = 7c]$. Suppose \[ m / t = s. \] Then \[ m = 3 s t \]"
    assert verdicts(text)[-1] in "ur"


def test_formulas_that_make_a_cost_constant_prove_no_gradient():
    text = r"Let $s = A r + B u$ and $J = \|Bu - (s - Ar)\|^2$. Then "
    assert verdicts(text + r"\[ \nabla_u J = 6 B^T (Bu - (s - Ar)) \]")[-1] == "u"


def test_projection_as_a_covariance_is_not_definite():
    text = r"Let $P = X (X^T X)^{-1} X^T$ and $z \sim \mathcal{N}(0, \sigma^2 P)$. "
    text += r"Then \[ (I - X (X^T X)^{-1} X^T) y = %s (I - P) y \]"
    assert verdicts(text % "")[-1] + verdicts(text % "3")[-1] == "pr"


def test_numbers_of_an_example_prove_nothing_of_all_matrices():
    text = r"Take $A = \begin{pmatrix} 2 & 0 \\ 0 & 1 \end{pmatrix}$ and "
    text += r"$B = \begin{pmatrix} 3 & 0 \\ 0 & 4 \end{pmatrix}$. %s Then \[ AB + A = BA + A \]"
    assert verdicts(text % "Look at these two.")[-1] == "p"
    assert verdicts(text % "The rule works for all square matrices.")[-1] == "u"


def test_start_of_a_sequence_holds_in_general():
    text = r"Let $w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - g^{(t)}$. "
    text += r"In general \[ w^{(T)} = %s \sum_{t=0}^{T-1} g^{(t)}. \]"
    assert verdicts(text % "-")[-1] + verdicts(text % "")[-1] == "pr"
