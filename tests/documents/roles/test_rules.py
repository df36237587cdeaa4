"""Each rule of roles by name, and that a changed sign or factor changes none."""

import pytest

from symderive.api.checking import check_text
from symderive.documents.pipeline import review
from symderive.documents.sources import read_text

LOSS = r"Let $L(w) = \|Xw - y\|^2$. "
SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "
# The sign in the last equation is ±, and the verdict is that of its right form.
RULES = [
    ("fresh-name", r"The residual is \[ r = y ± Xw \]", "given"),
    ("defined-by-sign", r"Then \[ r := y ± Xw \]", "given"),
    ("defined-by-words", r"\[ r = y \] Now let \[ r = y ± Xw \]", "given"),
    ("update", r"\[ w = w ± \eta g \]", "given"),
    ("supposed", SQUARES + r"Suppose \[ A^2 B = B A ± A \]", "given"),
    ("named-equation", r"Consider the equation \[ A x = b ± c \]", "given"),
    ("denied", SQUARES + r"It is not true that \[ (A - B)^2 = A^2 ± B^2 \]", "given"),
    ("questioned", SQUARES + r"True or false? \[ 2(A - B) = 2A ± 2B \]", "unchecked"),
    ("same-symbols", SQUARES + r"The transpose satisfies \[ (A - B)^T = A^T ± B^T \]", "proved"),
    ("chain-link", r"\[ c = 2(a - b) = 2a ± 2b \]", "proved"),
    ("worked", LOSS + r"The gradient: \[ \nabla L(w) = 2 X^T (Xw ± y) \]", "proved"),
    ("calculation", r"Here $\nabla_x (a^T x - b^T x) = a ± b$.", "proved"),
    ("restated-name", LOSS + r"We can write \[ L(w) = \|Xw\|^2 ± 2 y^T X w + y^T y \]", "proved"),
    ("after-arrow", r"\[ a + b = c \Rightarrow a = c ± b \]", "proved"),
    ("after-zeroing", LOSS + r"The first-order condition is \[ X^T (Xw ± y) = 0 \]", "proved"),
    ("next-in-solving", r"Suppose \[ A x + b = c. \] Rearranging, \[ A x = c ± b \]", "proved"),
    ("next-in-solving", r"The solution of \[ A x + b = c \] is \[ x = A^{-1} (c ± b) \]", "proved"),
    (
        "next-in-solving",
        LOSS + r"Setting the gradient to zero, \begin{align} 0 &= 2 X^T X w - 2 X^T y \\"
        r" 2 X^T y - 2 X^T X w &= 0 y \\ X^T y ± X^T X w &= 0 y \end{align}",
        "proved",
    ),
    (
        "reworked-row",
        r"Let $G = P M^{-1}$. \begin{align} G M &= P \\ 2 G M ± P &= P \end{align}",
        "proved",
    ),
    (
        "worked",
        r"Take \[ f(x) = x^3 - x \text{ with slope } \frac{d f(x)}{dx} = 3 x^2 ± 1 \]",
        "proved",
    ),
    (
        "stated-optimum",
        r"Let $J(w) = (w + a)^2 + w^2 + b w$. The optimum is \[ \hat w = (-2a ± b) / 4 \]",
        "proved",
    ),
    (
        "optimum-in-words",
        r"Let $J(w) = (w + a)^2 + w^2 + b w$. The minimiser is \[ \hat w = (-2a ± b) / 4 \]",
        "proved",
    ),
    ("stated-result", r"The Hessian of the loss is \[ H = A ± B \]", "unchecked"),
    ("lone-equation", r"\[ A x = b ± c \]", "unchecked"),
]


def last(text):
    return review(read_text(text, "tex", "notes"))[0][-1]


@pytest.mark.parametrize(("rule", "text", "verdict"), RULES, ids=[row[0] for row in RULES])
def test_rule_gives_one_role_whatever_the_sign(rule, text, verdict):
    right, *wrong = (last(text.replace("±", sign)) for sign in ("-", "+", r"- 3 \cdot"))
    assert [finding.rule for finding in (right, *wrong)] == [rule] * 3
    assert right.judgement.verdict == verdict
    expected = "refuted" if verdict == "proved" else verdict
    assert [finding.judgement.verdict for finding in wrong] == [expected] * 2


def test_claim_in_words_is_a_step_and_a_declaration_is_none():
    finding = last(SQUARES + "Then $A + A^T$ is symmetric.")
    assert (finding.relation, finding.judgement.verdict) == ("is", "proved")
    assert review(read_text("Suppose that $A$ is symmetric.", "tex", "notes"))[0] == []


def test_inequality_that_only_declares_is_no_step():
    assert review(read_text(r"Let $\lambda > 0$.", "tex", "notes"))[0] == []
    assert last(r"So $x^T A^T A x \ge 0$.").relation == ">="


def test_display_that_opens_with_a_sign_goes_on_from_a_lone_expression():
    text = r"We expand \[ (a - b)^2 \] \[ = a^2 %s 2ab + b^2 \]"
    assert [last(text % sign).judgement.verdict for sign in "-+"] == ["proved", "refuted"]


def test_formula_with_one_name_exchanged_is_judged_and_then_used():
    text = r"Let \[ z = (x - m) / s. \] Replacing $s$ by $c$ gives \[ z = (x %s m) / c. \]"
    assert [last(text % sign).judgement.verdict for sign in "-+"] == ["proved", "refuted"]
    assert last(text % "-" + r" So \[ c z + m = x. \]").judgement.verdict == "proved"


def test_value_need_only_solve_its_equation_where_words_ask_for_one_solution():
    matrix = r"\begin{pmatrix} 1 & 2 \\ 2 & 4 \end{pmatrix}"
    text = r"We find %s: \[ " + matrix
    text += r" u = 0 \implies u = \begin{pmatrix} %s \\ 1 \end{pmatrix} \]"
    found = [text % pair for pair in (("a null vector", -2), ("a null vector", 2), ("that", -2))]
    assert [last(one).judgement.verdict for one in found] == ["proved", "refuted", "unchecked"]


def test_chain_that_comes_back_to_its_name_is_no_update():
    text = r"Suppose $AC = I$. We must have \[ B = B I = B A C \]"
    assert review(read_text(text, "tex", "notes"))[0][0].judgement.verdict == "proved"


def test_formulas_for_several_names_do_not_follow_from_each_other():
    text = r"Let \[ q = m^T S m + b. \] It is \begin{align} m &= S^{-1} (b + R b) \\"
    assert last(text + r" S &= R + b b^T \end{align}").rule != "next-in-solving"


def test_point_that_is_given_its_coordinates_is_no_identity():
    assert last(r"The first point is \[ (x_1, y_1) = (3, 2) \]").judgement.verdict == "given"
    assert last(r"So we have \[ (x_1, y_1) = (3, 2) \]").judgement.code == "unclear-role"


STATED = {
    "second moment": r"Let $x$ be a random vector with mean $\mu$ and covariance $\Sigma$. "
    r"We record the second moment, $E[xx^T] = \Sigma ± \mu\mu^T$, for later.",
    "differential": r"For square invertible $Y$: $d(Y^{-1}) = ∓Y^{-1}(dY)Y^{-1}$.",
    "joined to a display": SQUARES + r"It needs one solve, \[ (AB)^T = B^T A^T, \] "
    r"and $(A + B)^T = A^T ± B^T$.",
    "derivative that is set to zero": LOSS
    + r"Setting $\nabla L(w) = 2X^TXw ∓ 2X^Ty$ to zero helps.",
    "which is zero": LOSS + r"We have $\nabla L(w) = 2X^T(Xw - y)$, which is zero exactly when "
    r"\[ w = ±(X^TX)^{-1}X^Ty \]",
    "this is zero": LOSS + r"We have \[ \nabla L(w) = 2X^T(Xw - y). \] This is zero iff "
    r"\[ X^TXw = ±X^Ty \]",
    "with a derivative": r"Let $f(t) = t^2 - ct$. It is a parabola, with $f'(t) = 2t ∓ c$.",
    "error function": r"Let $w \sim \mathcal{N}(0, I)$. The energy is \[ E(w) = w^T w - b^T w. \] "
    r"So \[ \nabla E(w) = 2w ∓ b \]",
    "after solve": LOSS + r"At the optimum \[ \nabla L(w) = 2X^TXw - 2X^Ty = 0. \] "
    r"We may solve: \[ \hat w = ±(X^TX)^{-1} X^T y \]",
    "after when": r"Let $f(t) = t^2 a / 2 - t b$. Then $f'(t) = 0$ when $t = ±b / a$.",
    "value at zero": r"Let $m(p) = c + g^Tp + p^THp$. Then \[ m(q) - m(0) = g^T q ± q^T H q \]",
}


@pytest.mark.parametrize("text", STATED.values(), ids=STATED)
def test_claim_in_passing_is_never_given(text):
    right, wrong = (
        check_text(text.replace("±", plus).replace("∓", minus), "tex").steps[-1]
        for plus, minus in ("+-", "-+")
    )
    assert right.verdict == "proved"
    assert wrong.verdict == "refuted" or wrong.suspect


def test_refuted_formula_is_not_given_when_repeated():
    text = LOSS + r"Setting the gradient to zero gives \[ \hat w = 2 (X^TX)^{-1} X^T y. \] "
    text += r"\section{Use} This $\hat w = 2 (X^TX)^{-1} X^T y$ is useful."
    assert [step.verdict for step in check_text(text, "tex").steps] == ["refuted", "unchecked"]
