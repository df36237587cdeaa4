"""Notation that is read in part or by a guess, each true step beside its nearest false one."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import ALARMS, letter

VECTORS = r"Let $A \in \mathbb{R}^{m \times n}$ and $x, y \in \mathbb{R}^n$."
COMPLEX = r"Let $A, B \in \mathbb{C}^{n \times n}$."
CUBIC = r"Let $f(x, y) = x^2 y$."
QUADRATIC = r"Let $A \in \mathbb{R}^{n \times n}$, $x \in \mathbb{R}^n$ and $f(x) = x^T A x$."
DATA = r"\{x_n\}_{n=1}^N"
GAMMAS = r"\Gamma(a_1) \cdots \Gamma(a_K)"


def last(before, formula):
    *_, step = check_text(f"{before} Then \\[ {formula} \\]", "tex").steps
    assert step.code != "internal-error"
    return step


@pytest.mark.parametrize(
    ("before", "left", "right", "wrong"),
    [
        (CUBIC, r"\frac{\partial f}{\partial x}(x, y)", "2xy", "-2xy"),
        (CUBIC, r"\frac{\partial f}{\partial y}(3, 2)", "9", "12"),
        (CUBIC, r"\frac{\partial^2 f}{\partial x \partial y}(x, y)", "2x", "-2x"),
        (QUADRATIC, r"\partial_i f(x)", "(Ax + A^T x)_i", "(Ax - A^T x)_i"),
        (
            VECTORS,
            r"A (\mathbf{b}_1 \, \mathbf{b}_2 \cdots \mathbf{b}_p)",
            r"(A\mathbf{b}_1 \, A\mathbf{b}_2 \cdots A\mathbf{b}_p)",
            r"-(A\mathbf{b}_1 \, A\mathbf{b}_2 \cdots A\mathbf{b}_p)",
        ),
        (
            VECTORS,
            r"A [b_1 \; \cdots \; b_p]",
            r"[Ab_1 \; \cdots \; Ab_p]",
            r"2 [Ab_1 \; \cdots \; Ab_p]",
        ),
        (
            "",
            r"\lambda e^{-x_1} \cdots \lambda e^{-x_n}",
            r"\prod_{i=1}^n \lambda e^{-x_i}",
            r"\prod_{i=1}^n \lambda e^{x_i}",
        ),
        (
            "",
            r"\Gamma(a_1) \cdots \Gamma(a_j + 1) \cdots \Gamma(a_K)",
            f"a_j {GAMMAS}",
            f"(a_j + 1) {GAMMAS}",
        ),
        (
            rf"Let $L(\mu; {DATA}) = \sum_{{n=1}}^N (x_n - \mu)^2$.",
            rf"\frac{{\partial L(\mu; {DATA})}}{{\partial \mu}}",
            r"-2 \sum_{n=1}^N (x_n - \mu)",
            r"2 \sum_{n=1}^N (x_n - \mu)",
        ),
        (
            r"\begin{definition} The norm of $x \in \mathbb{R}^n$ is defined by"
            r" \[ \|x\| = \sqrt{x^T x}. \] \end{definition} " + VECTORS,
            r"\|x - y\|^2",
            r"\|x\|^2 - 2 x^T y + \|y\|^2",
            r"\|x\|^2 + 2 x^T y + \|y\|^2",
        ),
        ("", r"N (1 - \frac{1}{N})^t", r"N (\frac{N - 1}{N})^t", r"N (\frac{N + 1}{N})^t"),
    ],
)
def test_certain_reading_proves_and_blames(before, left, right, wrong):
    assert last(before, f"{left} = {right}").verdict == "proved"
    step = last(before, f"{left} = {wrong}")
    assert step.verdict == "refuted" or step.suspect


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        ("", "a (b + c)) = ab + ac", "a (b + c)) = ab - ac"),
        ("", "2 (a (b + c) = 2ab + 2ac", "a - (b + (c) = a - b + c"),
        (VECTORS, r"y^T y - \|(x + y))\|^2 = -x^T x - 2 x^T y", "a - b + (c)) = a - b + c"),
        ("", r"x_\side (a + b) = x_\side a + x_\side b", r"A^\flip A = A A^\flip"),
        ("", r"2 \hat{\err} = \hat{\err} + \hat{\err}", r"\sum_\all a_i b = a_i \sum_\all b"),
        ("", r"f(x, \data) + f(x, \data) = 2 f(x, \data)", r"(a \op b) = (b \op a)"),
        (VECTORS, r"\|x + x\|_p + \|y\|_p = \|y\|_p + \|2x\|_p", r"\|x\|_p + 1 = 1 + \|x\|_q"),
        (
            VECTORS,
            r"\min_{x \in C} \|x - y\|^2 = \min_{x \in C} x^T x - 2 x^T y + y^T y",
            r"\min_{x \in C} \|x - y\|^2 = \min_{x \in D} x^T x - 2 x^T y + y^T y",
        ),
        (
            VECTORS,
            r"\arg\min_{x \in C} \|x\|^2 = \arg\min_{x \in C} x^T x",
            r"\arg\min_{x \in C} \|x\|^2 = \arg\max_{x \in C} x^T x",
        ),
        (
            "Suppose $t = 0$.",
            r"\int_S (t + 1)^2 dt = \int_S (t^2 + 2t + 1) dt",
            r"\int_S (t + 1)^2 dt = \int_S (t^2 + 1) dt",
        ),
        (
            "Suppose $t > 0$.",
            r"\max_{t \in S} t t = \max_{t \in S} t^2",
            r"\max_{t \in S} |t| = \max_{t \in S} t",
        ),
        (
            "",
            r"\lim_{n \to \infty} (a_n + a_n) = \lim_{n \to \infty} 2 a_n",
            r"\limsup_{n \to \infty} (a_n + a_n) = \liminf_{n \to \infty} 2 a_n",
        ),
        (
            "",
            r"\sum_{i=1}^n \min_{x \in C} x^2 = n \min_{x \in C} x^2",
            r"\sum_{i=1}^n \min_{x \in C_i} x^2 = n \min_{x \in C_i} x^2",
        ),
        (
            "",
            r"\min_{x \in B(r)} \frac{d}{dx} x^2 = \min_{x \in B(r)} 2x",
            r"\frac{d}{dr} (r + \min_{x \in B(r)} x) = 1",
        ),
        (
            "",
            r"\frac{\text{true hits}}{\text{all hits}} = \frac{\frac{\text{true hits}}{n}}"
            r"{\frac{\text{all hits}}{n}}",
            r"(a \text{ less than } b) = (b \text{ less than } a)",
        ),
        (
            VECTORS,
            r"\|x + y\|_\mathcal{H}^2 = \|x\|_\mathcal{H}^2 + 2 \langle x, y \rangle_\mathcal{H}"
            r" + \|y\|_\mathcal{H}^2",
            r"\langle x, y \rangle_\mathcal{H} = x^T y",
        ),
        ("", r"2 (\overline{xy} - a) = 2 \overline{xy} - 2a", r"2 \overline{xy} = 2 \bar x \bar y"),
        (COMPLEX, "(AB)^* = B^* A^*", "(AB)^* = A^* B^*"),
        (COMPLEX, "(A + B)^H = A^H + B^H", "(A + B)^H = A^T + B^T"),
        (COMPLEX, "(2A)^* = 2A^*", r"(\lambda A)^* = \lambda A^*"),
        (COMPLEX, "(A + B)^2 = A^2 + AB + BA + B^2", r"\mathrm{tr}(A^* B) = \mathrm{tr}(B^* A)"),
        (r"Let $x, y \in \mathbb{C}^n$.", "A (x + y) = Ax + Ay", "2 x^* y = 2 y^* x"),
        ("Let $A$ be Hermitian and let $B$ be symmetric.", "(A^2)^* = A^2", "(AB)^* = BA"),
        ("Let $U$ be unitary and symmetric.", "2 U^* U U = 2U", "2 U^* U = 2 U U"),
        (COMPLEX + " Suppose $A^T A = I$.", "A (A + B) = A^2 + AB", "A^* A B = B"),
        (
            CUBIC,
            r"\frac{\partial f}{\partial x}(a, a) = 2a^2",
            r"\frac{\partial f}{\partial x}(x, x) = 3x^2",
        ),
    ],
)
def test_partial_reading_proves_and_raises_no_alarm(before, true, false):
    assert last(before, true).verdict == "proved"
    assert last(before, false).verdict == "unchecked"


def test_square_brackets_hold_an_index():
    assert last("", r"\sum_{n=1}^N (x[n] - x[n-1]) = x[N] - x[0]").verdict == "proved"
    assert last("", "x[n] - x[n-1] = x[1]").verdict != "proved"
    assert last("", "x[n + 1] = xn + x").verdict == "proved"


def test_largest_member():
    assert last(VECTORS, r"\|x\|_\infty = \max_i |x_i|").verdict in ("proved", "tested")
    assert last(VECTORS, r"\max_i (x_i + c) = c + \max_i x_i").verdict in ("proved", "tested")
    assert last("", r"\max_i 2 x_i y_i = \max_i y_i (x_i + x_i)").verdict == "proved"
    assert last("", r"\max_i x_i c = c \max_i x_i").verdict in ("refuted", "unchecked")
    step = last(VECTORS, r"\max_i (x_i + y_i) = \max_i x_i + \max_i y_i")
    assert step.verdict in ("refuted", "unchecked")


def test_stray_bracket_is_listed():
    assert "a doubled ) is one too many" in last("", "a (b + c)) = ab + ac").assumes


def test_brackets_that_pair_across_displays_are_no_strays():
    text = r"Then \[ 2a + b = 2 ((a) \] \[ + (b)) \]"
    assert "p" not in map(letter, check_text(text, "tex").steps)


def test_step_with_no_proof_still_says_what_was_not_read():
    step = last(VECTORS, r"\|x + y\|_p = \|x\|_p + \|y\|_p")
    assert (step.code, "the norm with the subscript p" in step.reason) == ("unread-formula", True)


def test_norm_of_an_example_is_not_taken_for_the_usual_one():
    before = r"\begin{example} Define \[ \|x\| := \sqrt{2 x^T x}. \] \end{example} " + VECTORS
    assert last(before, r"\|x\|^2 = x^T x").verdict == "unchecked"


@pytest.mark.parametrize("aside", [r"\; i = 1, \dots, n", r"\ \ (\text{expand})"])
def test_aside_after_a_narrow_space_is_no_factor(aside):
    steps = check_text(rf"Then \[ (a + b)^2 = a^2 + 2ab + b^2 {aside} \]", "tex").steps
    assert steps[0].verdict == "proved"
    assert not any(step.verdict in ALARMS for step in steps)


def test_cases_may_start_each_row_with_a_tab():
    cases = r"\left\{ \begin{aligned} & x, & x > 0 \\ & %s, & x \le 0 \end{aligned} \right."
    assert last("", "|x| = " + cases % "-x").verdict == "proved"
    assert last("", "|x| = " + cases % "x").verdict != "proved"


def test_integral_of_a_column_is_evaluated_entry_by_entry():
    column = (
        r"\int_0^1 \begin{bmatrix} 1 \\ 2t \end{bmatrix} dt = \begin{bmatrix} 1 \\ %d \end{bmatrix}"
    )
    assert last("", column % 1).verdict in ("proved", "tested")
    assert last("", column % 2).verdict == "refuted"
