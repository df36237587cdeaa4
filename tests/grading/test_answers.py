"""The mark of one answer, however it is put."""

import pytest

SHAPES = r"""Let $A \in \mathbb{R}^{m \times n}$ have full column rank, let $x \in \mathbb{R}^n$,
$b \in \mathbb{R}^m$, $Q \in \mathbb{R}^{n \times n}$ and $\lambda > 0$.

## Problem 1
"""
LOSS = r"Let $f(x) = \|Ax - b\|^2$. "
GRADIENT = SHAPES + LOSS + r"Find its gradient. $$\nabla f(x) = \boxed{2 A^T (Ax - b)}$$"
MINIMISER = SHAPES + LOSS + r"Minimise it. $$x^* = (A^T A)^{-1} A^T b,$$ where $A$ has full rank."
EQUATIONS = SHAPES + r"Give the normal equations of $Ax = b$. $$\boxed{A^T A x = A^T b}$$"
FORM = SHAPES + (
    r"Find the gradient of $h(x) = x^T Q x$. $$\nabla h(x) = (Q + Q^T) x$$"
    "\n\nIf $Q$ were symmetric, this would be $2Qx$."
)
NUMBER = "Problem 1. Compute the sum.\n$$s = \\frac{1}{2} - \\frac{1}{6} = \\frac{1}{3}$$"
TRACE = SHAPES + r"Find the gradient by $Y \in \mathbb{R}^{n \times n}$. $$\nabla_Y tr(QY) = Q^T$$"
DETERMINANT = r"Problem 1. Evaluate $\det \begin{pmatrix} 3 & 1 \\ 4 & 2 \end{pmatrix}$. It is $2$."
LOGISTIC = SHAPES + (
    r"Let $\sigma(z) = 1/(1 + e^{-z})$ and $a \in \mathbb{R}^n$. Differentiate "
    r"$\ell(x) = \log(1 + e^{-a^T x})$. $$\nabla \ell(x) = -\sigma(-a^T x) a$$"
)
SHOWING = SHAPES + r"Show that $(x + Qx)^T x = x^T x + x^T Q x$."
PARTS = SHAPES + LOSS + (
    "\n\n(a) Find the gradient.\n\nSolution: $\\nabla f(x) = 2 A^T (Ax - b)$"
    "\n\n(b) Find the Hessian.\n\nSolution: $\\nabla^2 f(x) = 2 A^T A$"
)  # fmt: skip

CASES = {
    GRADIENT: [
        (r"$$\nabla f = 2 A^T A x - 2 A^T b$$", "right"),
        (r"$$\nabla f = 2 A^T A x - A^T b$$", "wrong"),
        (r"$2 \mathbf{A}^\top (\mathbf{A} \vec x - \bm b)$", "right"),
        ("the gradient is 2*A.T @ (A @ x - b), I think", "right"),
        ("the gradient is 2*A.T @ (A @ x + b), I think", "wrong"),
        ("grad = 2A'Ax\n   - 2A'b", "right"),
        ("grad = 2*A*(A*x - b)", "wrong"),
        (r"Let $r = Ax - b$. Then $\nabla f = 2 A^T r$.", "right"),
        (r"$$\nabla f = 2 A^T r$$ where $r = b - Ax$.", "wrong"),
        (r"$\nabla f = 2 A^T r$, with $r$ the residual", "unchecked"),
        ("grad = 2 A^T times the residual", "unchecked"),
        (r"$\nabla f = 2 A^T A x$ $- 2 A^T b$", "unchecked"),
        (r"$\nabla_w L = 2 X^T (Xw - y)$", "right"),
        (r"$\nabla_w L = 2 X^T (Xw + y)$", "wrong"),
        (r"$\nabla_w L = 2 X^T (Xy - w)$", "wrong"),
        (r"$\nabla_x \|Ax + b\|^2 = 2 A^T (Ax + b)$", "wrong"),
        (r"$\nabla^2 f = 2 A^T A$", "wrong"),
        (r"$\partial f / \partial x_j = 2 a_j^T (Ax - b)$", "unchecked"),
        ("$f(x) = x^T A^T A x - 2 b^T A x + b^T b$", "unchecked"),
        ("Let $r = Ax - b$, gradient $= 2 A^T r$", "right"),
        ("*Answer.* $2 A^T (Ax - b)$", "right"),
        (r"Let $b = 0$. Then $\nabla f = 2 A^T A x$.", "wrong"),
        (r"$\nabla f = 2 A^T (Ax - b) = 0$, so $x = (A^T A)^{-1} A^T b$.", "right"),
        (r"$$\nabla f = A^T b$$ No, wait: $$\nabla f = 2 A^T (Ax - b)$$", "right"),
        (r"$\boxed{2 A^T (Ax - b)}$ or $\boxed{A^T (Ax - b)}$", "unchecked"),
        (r"$\frac{\partial f}{\partial x} = 2 (Ax - b)^T A$", "right"),
        (r"$\nabla f = 2 (Ax - b)^T A$", "unchecked"),
        (r"$\nabla f = \nabla (x^T A^T A x) - 2 A^T b$", "unchecked"),
        (r"$\boxed{\nabla f(x) = \nabla_x \|Ax - b\|^2}$", "missing"),
        (LOSS + "Find its gradient.", "missing"),
        (r"$\nabla f = ?$", "missing"),
        ("no idea, sorry", "missing"),
        ("same as in the lecture", "unchecked"),
        (r"$2 A^T (Ax - b) \in \mathbb{R}^n$", "right"),
        ("$2 A^T (A x2 - b)$", "unchecked"),
        ("![my work](scan.png)", "unchecked"),
        ("```python\ngrad = 2 * A.T @ (A @ x - b)\n```", "unchecked"),
    ],
    MINIMISER: [
        (r"$\hat x = A^+ b$", "right"),
        ("x = inv(A^T*A)*A^T*b", "right"),
        (r"$x = (A^T A + \lambda I)^{-1} A^T b$", "wrong"),
        (r"$x = (A^T A)^{-1} A^T b$. Check: if $A = I$, then $x = b$.", "right"),
        ("$A^T A x = A^T b$", "unchecked"),
        ("$A^T A x = -A^T b$", "wrong"),
        (r"$x^* = \arg\min_x \|Ax - b\|^2$", "missing"),
    ],
    EQUATIONS: [
        (r"$A^T (b - A \hat x) = 0$", "right"),
        ("$x = (A^T A)^{-1} A^T b$", "right"),
        ("$X^T X w = X^T y$", "right"),
        ("$2 A^T A x = A^T b$", "wrong"),
        ("$A^T b = A^T b$", "wrong"),
        ("$Ax = b$", "missing"),
    ],
    FORM: [
        ("$Qx + Q^T x$, which is $2Qx$ if $Q$ is symmetric", "right"),
        (r"Assume that $Q$ is symmetric. Then $\nabla h = 2Qx$.", "wrong"),
        (r"Let $Q = Q^T$. $$\boxed{2Qx}$$", "wrong"),
        ("$0$", "wrong"),
        ("It is $0$ because $h$ is flat.", "wrong"),
    ],
    NUMBER: [
        ("2/6", "right"),
        ("s = 0.333", "right"),
        ("s = 0.3", "unchecked"),
        ("The answer is 2/3.", "wrong"),
        ("s = 3^10 / 3^11", "unchecked"),
    ],
    DETERMINANT: [
        ("It's 2", "right"),
        ("maybe 2 or thereabouts", "unchecked"),
        (r"$\det \begin{pmatrix} 3 & 1 \\ 4 & 2 \end{pmatrix}$", "missing"),
        (r"$\det \begin{pmatrix} 3 & 4 \\ 1 & 2 \end{pmatrix}$", "unchecked"),
    ],
    LOGISTIC: [
        (r"Let $z = a^T x$. Then $\nabla \ell = (\sigma(z) - 1) a$.", "right"),
        (r"$\nabla \ell = (\sigma(z) - 1) a$", "unchecked"),
        ("-a / (1 + exp(a^T*x))", "right"),
        ("grad = -1 / (1 + exp(a^T*x))", "wrong"),
    ],
    TRACE: [("$Q^T$", "right"), (r"$\nabla_Y tr(QY) = Q$", "wrong")],
    SHOWING: [
        ("$$(x + Qx)^T x = x^T x + x^T Q^T x = x^T x + x^T Q x$$", "right"),
        ("$$(x + Qx)^T x = x^T x + 2 x^T Q^T x = x^T x + x^T Q x$$", "unchecked"),
        ("$$(x + Qx)^T x = x^T x + x^T Q x$$", "missing"),
    ],
    PARTS: [
        ("(a) $2 A^T A x - 2 A^T b$ (b) $2 A^T A$", "right"),
        (r"$\nabla^2 f = 2 A^T A$ and $\nabla f = 2 A^T (Ax - b)$", "right"),
        ("(a) $2 A^T A$ (b) $2 A^T A x - 2 A^T b$", "wrong"),
        ("a) 2*A^T*(A*x - b)\nb) A^T*A", "wrong"),
        ("(b) $2 A^T A$", "unchecked"),
    ],
}
ROWS = [(key, *row) for key, rows in CASES.items() for row in rows]


@pytest.mark.parametrize(("key", "text", "mark"), ROWS, ids=[row[1] for row in ROWS])
def test_an_answer_gets_its_mark(grade, key, text, mark):
    (result,) = grade(key, f"Problem 1\n\n{text}\n")
    assert result.answer == mark, result.reason


@pytest.mark.parametrize("key", [key for key in CASES if key is not SHOWING], ids=lambda _: "key")
def test_a_key_is_right_by_its_own_lights(grade, key):
    assert [result.answer for result in grade(key, key)] == ["right"]


def test_a_wrong_answer_has_a_counterexample_and_its_first_wrong_line(grade):
    text = r"""Problem 1
$$\begin{aligned}
f(x) &= (Ax - b)^T (Ax - b) \\
&= x^T A^T A x - b^T A x + b^T b
\end{aligned}$$
$$\nabla f(x) = 2 A^T A x - A^T b$$"""
    (result,) = grade(GRADIENT, text)
    assert (result.answer, result.first_wrong_line) == ("wrong", 4)
    assert set(result.counterexample["values"]) == {"A", "x", "b"}
    assert result.counterexample["left"] != result.counterexample["right"]


def test_a_right_answer_keeps_its_mark_beside_a_wrong_step(grade):
    text = "$$f(x) = x^T A^T A x + b^T b$$\n\n$$\\nabla f(x) = 2 A^T (Ax - b)$$"
    (result,) = grade(GRADIENT, text.replace("+ b^T b", "+ 2 b^T A x + b^T b"))
    assert (result.answer, result.first_wrong_line) == ("right", 1)


def test_a_letter_that_may_be_a_differential_is_data_like_any_other(grade):
    key = r"Problem 1. Let $B$ be invertible, and solve $Bx = d$. $$x = B^{-1} d$$"
    assert grade(key, "w = inv(C)*y")[0].answer == "right"


def test_a_stated_layout_makes_the_other_one_wrong(grade):
    key = GRADIENT.replace("its gradient", "its gradient as a column vector")
    assert grade(key, "df/dx = 2*(A*x - b)^T*A")[0].answer == "wrong"


def test_an_inverse_that_the_key_does_not_grant_is_no_proof(grade):
    key = "Problem 1. Minimise $\\|Ax - b\\|^2$.\n$$x = (A^T A)^{-1} A^T b$$"
    assert grade(key, "$x = A^{-1} b$")[0].answer == "unchecked"


def test_a_key_that_is_wrong_marks_no_right_answer_wrong(grade):
    key = GRADIENT.replace("boxed{2 ", "boxed{")
    assert grade(key, r"$\nabla f = 2 A^T (Ax - b)$")[0].answer == "unchecked"


@pytest.mark.parametrize(
    ("second", "mark"),
    [
        (r"For any $S \in \mathbb{R}^{n \times n}$, find", "wrong"),
        ("With $S$ as in Problem 1, find", "right"),
        ("Find", "unchecked"),
    ],
)
def test_a_property_reaches_the_next_question_only_if_that_points_back(grade, second, mark):
    key = rf"""## Problem 1
Let $S \in \mathbb{{R}}^{{n \times n}}$ be symmetric. Simplify. $$S + S^T = 2S$$
## Problem 2
{second} the gradient. $$\nabla_x (x^T S x) = (S + S^T) x$$"""
    assert [one.answer for one in grade(key, "Q2: 2*S*x")] == ["missing", mark]


SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$ be invertible. "
TWO_BY_TWO = r"Let $A = \begin{pmatrix} 2 & 0 \\ 0 & 3 \end{pmatrix}$. "
FIRST, SECOND = (rf"v = \begin{{pmatrix}} {x} \end{{pmatrix}}" for x in (r"1 \\ 0", r"0 \\ 1"))


@pytest.mark.parametrize(
    ("task", "key", "marks"),
    [
        (TWO_BY_TWO + "Give an eigenvector of $A$.", FIRST, {FIRST: "right", SECOND: "unchecked"}),
        ("Find a root of $x^2 - 4$.", "x = 2", {"x = 2": "right", "x = -2": "unchecked"}),
        (SQUARE + "Find a formula for $C$, if $AC = B$.", "C = A^{-1} B", {"B A^{-1}": "wrong"}),
        (
            SQUARE + "Expand.",
            "(A + B)^2 = A^2 + AB + BA + B^2",
            {"AA + BB + AB + BA": "right", "(A + B)(A + B)": "unchecked", "A^2 + B^2": "wrong"},
        ),
        (SQUARE + "Simplify.", "(AB)^{-1} A B B = B", {"B": "right", "B^{-1} B B": "unchecked"}),
        (
            "Factor.",
            "x^2 - y^2 = (x - y)(x + y)",
            {"(y + x)(x - y)": "right", "x x - y y": "unchecked"},
        ),
    ],
)
def test_the_task_may_allow_other_values_or_ask_for_a_form(grade, task, key, marks):
    key = f"## Problem 1\n{task} $${key}$$"
    assert {one: grade(key, f"## Problem 1\n$${one}$$")[0].answer for one in marks} == marks
