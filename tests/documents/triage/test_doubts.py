"""Each false step that must stay quiet, beside its neighbour that must raise an alarm."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

LOSS = r"Let $L(w) = \|Xw - y\|^2$. "
SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "
SOFTMAX = r"Let $p_i = \frac{e^{z_i}}{\sum_k e^{z_k}}$. "
PAIRS = {
    "dropped factor": (LOSS + r"%s the gradient is \[ \nabla L(w) = X^T (Xw - y). \]",
                       "Ignoring a factor,", "Now"),
    "rounding": (r"We have \[ \frac{2}{3} = %s. \]", "0.667", "0.867"),
    "question": (SQUARES + r"%s \[ (AB)^T = A^T B^T \]", "True or false?", "We have"),
    "retraction": (SQUARES + r"Then \[ (AB)^T = A^T B^T. \] %s",
                   "This is wrong.", "This is useful."),
    "case": (SOFTMAX + r"%s \[ \frac{\partial p_i}{\partial z_j} = -p_i p_j. \]",
             r"If $i \neq j$, then", "Then"),
    "two roots": (r"\begin{align} r &= a + \sqrt{b} \\ %s &= a - \sqrt{b} \end{align}", "r", ""),
    "system": (r"\begin{align} u + v &= 3 \\ %s u - v &= 3 \end{align}", "", r"\Rightarrow"),
    "one solution": (r"Let $x \in \mathbb{R}$. \[ x^2 + 2 = 3x \Rightarrow x = %s \]", "2", "3"),
    "property": (SQUARES + r"%s \[ AB = BA. \]", "For such a pair", "Then"),
    "unknown adjective": (r"Let $A \in \mathbb{R}^{n \times n}$ be %s. Then \[ A A^T = A^T A. \]",
                          "normal", "given"),
    "unread supposition": (SQUARES + r"%s. Then \[ (A + B) B = B^2. \]",
                           "Suppose that $A$ annihilates $B$", "Let us multiply by $B$"),
    "understated": (SQUARES + r"Let $A$ be %s matrix. Then \[ \det(AB) = \det(B). \]",
                    "a rotation", "an orthogonal"),
    "equal sizes": (r"Let $A \in \mathbb{R}^{m \times n}$%s. Then \[ (A + A^T)^T = A + A^T. \]",
                    " with $m = n$", ""),
    "independence": (r"Let $x$ and $y$ be real random variables. Then "
                     r"\[ \mathrm{Var}(x + y) = \mathrm{Var}(x) + \mathrm{Var}(y) %s. \]",
                     "", r"- 2 \mathrm{Cov}(x, y)"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "quiet", "loud"), PAIRS.values(), ids=PAIRS)
def test_doubt_silences_only_what_it_should(text, quiet, loud):
    assert set(verdicts(text % quiet)).isdisjoint("rcs")
    assert verdicts(text % loud)[-1] in "rcs"


def test_false_identity_proves_nothing_later():
    false = r"We have \[ (AB)^{-1} = A^{-1} B^{-1}. \] "
    assert "p" not in verdicts(SQUARES + false + false + r"We have \[ AB = BA. \]")


def test_stationary_point_does_not_excuse_a_wrong_gradient():
    solved = r"Then \[ \nabla L(w) = 2 X^T (Xw - y). \] Setting it to zero, \[ X^T X w = X^T y. \]"
    later = r" Recall that \[ \nabla_w \|y - Xw\|^2 = 2 X^T (y - Xw). \]"
    assert verdicts(LOSS + solved + later) == "ppr"


def test_condition_is_offered_only_for_a_matrix_known_to_be_square():
    step = r" and $x$ a vector. We have \[ (A x)^T = x^T A. \]"
    assert verdicts(r"Let $A$ be a square matrix" + step) == "c"
    assert verdicts(r"Let $A$ be a matrix" + step) == "r"


def test_solution_does_not_excuse_a_later_gradient():
    solved = r"Then \[ \nabla L(w) = 2 X^T (Xw - y). \] Setting it to zero, "
    solved += r"\[ w = (X^T X)^{-1} X^T y. \]"
    later = r" Recall that \[ \nabla L(w) = -2 X^T (y - Xw) = %s. \]"
    assert verdicts(LOSS + solved + later % "2 X^T X w - 2 X^T y") == "pppp"
    assert verdicts(LOSS + solved + later % "2 X^T y - 2 X^T X w") == "pppr"


def test_equivalent_earlier_line_does_not_make_a_wrong_solution_one_of_many():
    text = LOSS + (
        r"Then \[ \nabla L(w) = 2 X^T (Xw - y). \] Setting it to zero, "
        r"\begin{align} X^T X w &= X^T y \\ w &= %s X^T y \end{align}"
    )
    assert verdicts(text % "(X^T X)^{-1}") == "ppp"
    assert verdicts(text % "(X^T X)") == "ppr"


def test_matrix_that_both_sides_transpose_is_not_taken_for_symmetric():
    assert verdicts(r"We have \[ A^T (A x - b) = A^T A x - A b. \]") == "r"
    assert verdicts(r"We have \[ (A x)^T = x^T A. \]") != "r"


def test_stated_property_of_a_matrix_with_no_stated_shape_hides_no_slip():
    text = r"Let $P$ be positive semidefinite. Then \[ X^T P (y - X b) = X^T P y %s X^T P X b. \]"
    assert verdicts(text % "-") == "p"
    assert verdicts(text % "+") == "r"


def test_equation_that_is_then_solved_is_no_claim():
    text = r"Let $x \in \mathbb{R}$. \begin{align} 3x + 5 &= 2x - 7 \\ x &= %s \end{align}"
    assert verdicts(text % "-12") == "gp"
    assert verdicts(text % "-2") == "gr"


def test_condition_one_factor_from_a_truism_is_no_slip():
    text = r"We need to solve \[ \begin{bmatrix} 2 & 1 \\ 2 & 3 \end{bmatrix} v = v. \]"
    assert verdicts(text) == "g"


def test_sign_inside_a_covariance_is_blamed():
    text = r"\begin{align} P &= \mathrm{Cov}(x - K C x - K v) \\ "
    text += r"&= \mathrm{Cov}((I %s K C) x - K v) \end{align}"
    assert verdicts(text % "-") == "gp"
    assert verdicts(text % "+") == "gr"


def test_error_function_may_be_called_e():
    text = r"Let \[ E(w) = \|Xw - y\|^2. \] Then \[ \nabla E(w) = 2 X^T (Xw %s y). \]"
    assert verdicts(text % "-") == "gp"
    assert verdicts(text % "+") == "gr"


QUIET = {
    "value at zero": r"We have \[ U(0) = 52/48. \]",
    "word as left side": r"Then \[ a - a = 0. \] It has rank $= 2$.",
    "star": r"Let $A \in \mathbb{R}^{l \times n}$, $B \in \mathbb{R}^{p \times n}$. Then "
            r"\[ Z = A * B = C. \]",
    "reused letter": r"Here $b$ is a vector and $c$ is a scalar. It is long. "
                     r"Restrictions like $b + b = 4 c$ are allowed.",
    "matrix of a dimension": r"Here $J$ is a matrix of dimension $T$. "
                             r"Then \[ J + u u^T = J + u u^T. \]",
    "labelled identity": r"Take $J$ to be an identity matrix. Then "
                         r"\[ J_{\mathrm{sym}} = \begin{bmatrix} 1 & 1 \end{bmatrix}. \]",
    "root of a function": r"We seek the root of $U(t) = 0$. We have \[ U(1) = 52/48. \]",
    "redefined function": r"\[ f(x) = \begin{bmatrix} x \\ 1 \end{bmatrix} \] Or else "
                          r"\[ f(x) = \begin{bmatrix} x \\ 1 \\ 0 \end{bmatrix} \]",
    "endless sum": r"Let $S = \sum_{i>0} f_i$. Then \[ \sum_{i=0}^N f_i = f_0 + S. \]",
    "index that is also a matrix": r"\[ i = \begin{bmatrix} i_{a} & 0 \\ 0 & i_{b} \end{bmatrix} "
                                   r"= \sum_{i=1}^n m_i A \]",
}  # fmt: skip


@pytest.mark.parametrize("text", QUIET.values(), ids=QUIET)
def test_habit_of_real_documents_is_no_alarm(text):
    assert set(verdicts(text)).isdisjoint("rcs")


@pytest.mark.parametrize(
    ("said", "heading", "verdict"),
    [
        ("Here $A$ is symmetric.", "section", "p"),
        ("Here $A$ is symmetric.", "chapter", "u"),
        ("% symderive: A symmetric\n", "chapter", "p"),
    ],
)
def test_property_in_prose_ends_with_its_chapter(said, heading, verdict):
    text = (
        rf"\chapter{{One}} \section{{Forms}} {said} \{heading}{{Two}} Then \[ (Ax)^T y = x^T A y \]"
    )
    assert verdicts(text) == verdict


def test_standard_function_with_a_formula_of_its_own_raises_no_alarm():
    own = (
        r"It is given by \[ \operatorname{erf}(a) = \frac{2}{\sqrt{\pi}} \int_0^a e^{-t^2/2} dt. \]"
    )
    use = r" Hence \[ \int_0^a e^{-t^2/2} dt = \frac{\sqrt{\pi}}{2} \operatorname{erf}(a). \]"
    assert (verdicts(own + use), verdicts(use)) == ("uu", "r")


def test_functional_whose_formula_was_not_read_raises_no_alarm():
    text = (
        r"Let $z$ be a latent variable and $q(z)$ any density. Define"
        r"\[ \mathcal{L}(q) = \mathbb{E}_{q(z)}[\log p(x, z) - \log q(z)]. \] Then"
        r"\[ \log p(x) - \mathcal{L}(q) = \mathrm{KL}(q(z) \| p(z \mid x)). \]"
    )
    assert check_text(text, "tex").steps[-1].verdict == "unchecked"


def test_equal_chances_of_different_events_are_a_model():
    text = r"Let $X, Z \in \{0, 1\}$. We know that \[ P(X = 1 \mid Z = 1) = %s. \]"
    assert verdicts(text % r"P(X = 0 \mid Z = 0)") == "u"
    assert verdicts(text % r"P(X = 1, Z = 1) P(Z = 1)") == "r"


def test_recalled_property_of_a_name_is_not_refuted_by_its_formula():
    text = SQUARES + r"Let $Q = A^T B A$. %s $Q$ is symmetric, we go on."
    assert verdicts(text % "Since") == "u"
    assert verdicts(text % "Hence")[-1] in "rc"


def test_density_given_a_square_is_no_arbitrary_function():
    text = (
        r"Let $y = X \beta + e$ with $e \sim \mathcal{N}(0, s^2 V)$ and "
        r"$X \in \mathbb{R}^{n \times k}$. Assume"
        r"\[ p(\beta, u) = \mathcal{N}(\beta; m, u V_0) \mathrm{Gam}(u; a, b). \] This implies"
        r"\[ p(y \mid \beta, s^2) = \mathcal{N}(y; X \beta, s^2 V). \]"
    )
    assert set(verdicts(text)).isdisjoint("rcs")


def test_size_that_may_be_the_dimension_raises_no_alarm():
    text = (
        r"Let $X$ be an $n$-dimensional random vector. %s Then"
        r"\[ \mathrm{KL}(\mathcal{N}(\mu, \Sigma) \| \mathcal{N}(0, I)) = \frac12 \left["
        r"\mu^T \mu + \operatorname{tr}(\Sigma) - \ln \det \Sigma %s n \right]. \]"
    )
    declared = r"Let $\mu \in \mathbb{R}^n$."
    assert "r" not in verdicts(text % ("", "-"))
    assert (verdicts(text % (declared, "-")), verdicts(text % (declared, "+"))) == ("p", "r")


def test_proportional_excuses_no_equals_sign_beside_its_own():
    text = r"The posterior is proportional to \[ p(w \mid y) \propto p(y \mid w) p(w) = %s. \]"
    assert (verdicts(text % "p(y, w)"), verdicts(text % "3 p(y, w)")) == ("pp", "pr")


def test_old_numbers_excuse_no_slip_in_an_identity():
    old = r"\section{A} Let $M = \begin{pmatrix} 1 & 2 \\ 0 & 1 \end{pmatrix}$. \section{B} "
    old += "Some words. " * 8
    assert verdicts(old + r"Then \[ (M M^T)^T = 2 M M^T. \]")[-1] == "r"
    assert verdicts(old + r"Then \[ \det M = 2. \]")[-1] == "u"


def test_condition_that_is_not_read_may_leave_a_bound_its_case_of_equality():
    text = r"Let $v \in \mathbb{R}^n$. %s \[ v^T v \le 0. \]"
    assert verdicts(text % "If the game is over, then")[-1] == "u"
    assert verdicts(text % "Then")[-1] == "r"


def test_formula_that_lacks_its_argument_makes_no_two_values_equal():
    text = r"Let $\mathrm{gain}(a) = %s^2$. Then \[ \mathrm{gain}(1 + c) = \mathrm{gain}(%s). \]"
    assert verdicts(text % ("x", "1 - c"))[-1] == "u"
    assert verdicts(text % ("a", "-1 - c"))[-1] == "p"


def test_derivative_passes_under_an_integral_only_if_that_still_converges():
    text = r"Let $t > 0$. Then \[ \frac{d}{dt} \int_0^\infty %s dx = \int_0^\infty %s dx. \]"
    assert verdicts(text % (r"\frac{\sin(tx)}{x}", r"\cos(tx)")) == "u"
    assert verdicts(text % ("e^{-tx}", "-x e^{-tx}")) == "p"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"E[Y(1) \mid D = 1] = E[Y(1) \mid D = 0]", "u"),
        (r"E[w(t) + z] = w(t) + E[z]", "u"),
        (r"E[f(t) + z] = f(t) + E[z]", "p"),
        (r"E[2 w(z)] = 2 E[w(z)]", "p"),
        (r"E_{z \mid X}[A_X z] = A_X E_{z \mid X}[z]", "p"),
    ],
)
def test_value_of_a_function_may_itself_be_random(claim, expected):
    assert verdicts(rf"Let $z$ be a random variable. Then \[ {claim}. \]") == expected


def test_item_is_no_question_because_the_item_before_it_is():
    text = r"\begin{itemize} \item %s \item We expand the square"
    text += r" \[ (a + b)^2 = a^2 + b^2 \] \end{itemize}"
    assert verdicts(text % "Some points lie on the wrong side.") == "r"
    assert verdicts("True or false? " + text % "All is well.") == "u"


def test_root_of_a_square_is_one_solution():
    text = r"Let $W$ be symmetric. \[ W V W = I \iff V = W^{-1} W^{-1} \iff V^{-1} = W W \iff %s \]"
    assert verdicts(text % "W = V^{-1/2}")[-1] == "u"
    assert verdicts(text % "V^{-1} W^{-1} = 2 W")[-1] == "r"


def test_hat_after_an_answer_is_a_new_quantity():
    text = r"Let $E = (X^T X)^{-1} X^T$. \[ \hat\beta = (X^T X)^{-1} X^T y = E y \] "
    assert verdicts(text + r"So the fit is \[ \hat y = X \hat\beta \]")[-1] in "gu"


def test_subject_of_the_clause_does_not_describe_the_symbol_before_it():
    text = r"Let $H \in \mathbb{R}^{m \times n}$. %s \[ (I - KH)^T = I - H^T K^T \]"
    assert verdicts(text % "For a gain $K$ the covariance has this factor:") == "p"
    assert verdicts(text % "With $K$ the covariance, we have") == "s"


def test_vectors_of_ones_share_a_length():
    text = r"Let $v \in \mathbb{R}^n$. Then \[ \mathbf{1}^T \mathbf{1} = %s \]"
    assert (verdicts(text % "n"), verdicts(text % "2n")) == ("p", "r")
    ones = r"\mathbf{1} \mathbf{1}^T"
    text = rf"Let $v \in \mathbb{{R}}^n$. Then \[ {ones} {ones} v = %s {ones} v \]"
    assert (verdicts(text % "n"), verdicts(text % "2n")) == ("p", "r")


def test_rounding_does_not_excuse_a_sign_that_makes_it_exact():
    text = r"Then \[ (2 - 1.9)^2 + (2 - 2.2)^2 = 0.1^2 %s 0.2^2 \]"
    assert (verdicts(text % "+"), verdicts(text % "-")) == ("p", "r")


def test_no_fix_edits_a_line_that_is_proved():
    text = r"Let $C$ be positive definite and $W = C^{-1}$. Then \[ W C W = C^{-1} C C^{-1} = I \]"
    step = check_text(text, "tex").steps[-1]
    assert (step.verdict, step.fix) == ("refuted", None)


def test_orthogonal_matrix_may_be_square():
    text = r"Let $S = U D U^T$, with $U$ %s and $D$ diagonal. Then \[ \det S = %s \det D \]"
    assert verdicts(text % ("orthogonal", ""))[-1] == "u"
    assert verdicts(text % ("square and orthogonal", ""))[-1] == "p"
    assert verdicts(text % ("square and orthogonal", "2"))[-1] == "r"


def test_remark_between_subject_and_verb():
    text = (
        r"Let $W \in \mathbb{R}^{d \times k}$%s have orthonormal columns. Then \[ W^T W z = %sz \]"
    )
    for remark in (", $k < d$,", " ($k < d$)"):
        assert verdicts(text % (remark, "")) + verdicts(text % (remark, "2")) == "pr"


def test_full_rank_leaves_nothing_unread():
    text = (
        r"Let $X$ be an $n \times p$ matrix of rank $%s$, $H = X(X^TX)^{-1}X^T$ and $e = y - Hy$. "
    )
    assert verdicts(text % "p" + r"Then \[ e^T e = y^T H y \]")[-1] == "r"


@pytest.mark.parametrize(
    "anew",
    ["Let $v$ now be any vector.", "Here $v$ and $w$ are arbitrary.", "Return to a general $v$."],
)
def test_symbol_that_starts_afresh_has_no_excuse(anew):
    lemma = r"\begin{lemma} Let $v$ be a unit vector. Then $\|v\|^2 = 1$. \end{lemma} "
    claim = r" Then \[ \|v v^T x\|^2 = (v^T x)^2 \]"
    assert verdicts(lemma + claim)[-1] == "u"
    assert verdicts(lemma + anew + claim)[-1] in "rc"


@pytest.mark.parametrize(
    "text",
    [
        r"With $\lambda = 10$ and $\eta = 0.3$ it diverges. In general we need $\eta < 2/\lambda$.",
        r"Take $W = D^{-1} U^T$. \section{Other} Here we rotate back, $W = U D^{-1} U^T$.",
    ],
)
def test_new_context_is_no_suspect(text):
    step = check_text(text, "tex").steps[-1]
    assert (step.verdict, step.suspect) == ("unchecked", False)


def test_only_its_own_denial_exempts_a_formula():
    text = SQUARES + r"We get \[ (AB)^T = A^T B^T, \] %s wrong."
    assert verdicts(text % "which is") == "g"
    assert verdicts(text % "and the errors that R prints are") == "u"


THIN = r"Let $W \in \mathbb{R}^{d \times k}$. %s \[ \|Wc\|^2 = \|c\|^2 \] %s"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Its columns being orthonormal, we have", ""),
        ("We have", "provided the matrix has orthonormal columns."),
        ("We have", r"which uses that the columns of $W$ were chosen with care."),
    ],
)
def test_hypothesis_in_an_unread_wording_raises_no_alarm(before, after):
    assert verdicts(THIN % (before, after))[-1] == "u"
    assert verdicts(THIN % ("The columns are not orthonormal. We have", ""))[-1] in "rc"


def test_block_diagonal_is_not_diagonal():
    text = SQUARES + r"We stack them into a %s matrix. \[ (AB)^T = B^T A^T = B^T A \]"
    assert verdicts(text % "diagonal") + verdicts(text % "block diagonal") == "pupc"


def test_property_in_an_unread_wording_excuses_no_factor():
    text = r"Let $W \in \mathbb{R}^{d \times k}$. Its columns being orthonormal, we have "
    assert verdicts(text + r"\[ \|Wc\|^2 = 2 c^T W^T W c \]")[-1] == "r"
