"""Mathematics that is typed as for a program, in strings, in formulas and in plain lines."""

import pytest

import symderive as sd
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.typed import plain_as_tex, retyped
from symderive.latex.tokens.lexer import tokenize

SHAPES = r"A \in \mathbb{R}^{n \times n}, x \in \mathbb{R}^n, b \in \mathbb{R}^n"
PAIRS = [
    ("2*A^T*(A*x-b)", "2 A^T A x - 2 A^T b", "2 A^T A x - A^T b"),
    ("inv(A.T @ A) @ A.T @ b", "A^{-1} b", "A^{-T} b"),
    ("np.linalg.inv(A).T @ b", "A^{-T} b", "A^{-1} b"),
    ("(A^T*A)^-1*A^T*b", "A^{-1} b", "A b"),
    ("A^(-1)*A*x", "x", "A x"),
    ("A^-T*A^T*x", "x", "A x"),
    ("A**-1 @ A**2 @ x", "A x", "x"),
    ("norm(A@x - b)**2", r"\|Ax - b\|^2", r"\|Ax - b\|"),
    ("x @ b", "b^T x", "x^T x"),
    ("A.T.dot(x)", "A^T x", "A x"),
    ("(A + lambda*eye(n))*x", r"A x + \lambda x", r"A x - \lambda x"),
    ("eta*(x + b)", r"\eta x + \eta b", r"\eta x + b"),
    ("1e-3*x", r"\frac{x}{1000}", r"\frac{x}{100}"),
    ("2e-3*x", r"\frac{x}{500}", r"\frac{x}{50}"),
    ("x.*b", r"b \odot x", r"x \odot x"),
    ("e^(s+t)", "e^s e^t", "e^s + e^t"),
    ("s**10", "s^{10}", "s^{9}"),
]


@pytest.mark.parametrize(("typed", "same", "other"), PAIRS)
def test_typed_mathematics_is_read_in_strings_and_in_formulas(typed, same, other):
    assert sd.verify(typed, same, SHAPES).verdict == "proved"
    assert sd.verify(typed, other, SHAPES).verdict in ("refuted", "conditional")
    text = f"<!-- symderive: {SHAPES} -->\n\nWe have $${typed} = {same}$$"
    assert [step.verdict for step in sd.check(text=text).steps] == ["proved"]


def test_a_short_greek_name_is_one_letter_on_both_sides_or_on_neither():
    assert sd.verify("mu*(a + b)", "mu a + mu b").left == r"\mu (a + b)"
    assert sd.verify("mu*(a + b)", "mu a + mu b").verdict == "proved"
    assert sd.verify("mu + mv", "m(u + v)").verdict == "proved"


def test_a_typed_arrow_draws_a_consequence():
    text = "Let $A$ be invertible. Suppose\n$$A*x = b => x = %s*b$$"
    assert sd.check(text=text % "A^-1").steps[-1].verdict == "proved"
    assert sd.check(text=text % "2*A^-1").steps[-1].verdict == "refuted"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("x^10 = x^5 x^5", "raises only its first character"),
        ("x^0.5 x^{0.5} = x", "raises only its first character"),
        ("x^-1/2 x = x^{1/2}", "may end before the slash"),
        ("x^(2) = x x", "a power or a label"),
        ("2e-3 = 0.002", "a difference in TeX"),
        ("(A * B) @ x = A B x", "may be entrywise"),
    ],
)
def test_where_tex_and_typing_disagree_neither_is_picked(formula, reason):
    (step,) = sd.check(text=f"Then $${formula}$$").steps
    assert step.verdict == "unchecked"
    assert reason in step.reason


@pytest.mark.parametrize(
    "formula",
    [
        "x^* + w^* x + a * b + x^{**} + x^**y",
        "P^-H^T + A^- b + x^+",
        r"p = mu + \pi xi",
        r"\int_0^1 f = 2e-3",
        r"x \text{ beta } \label{eq:lambda} \tag{**} \mathrm{gamma}",
        r"\begin{array}{c@{}c} a \end{array} \operatorname*{argmin}_x",
        r"\sigma^21_n + \|x\|^2_2 + 2e_1 + 3e^2",
        "n!=n(n-1)!",
    ],
)
def test_real_tex_is_left_alone(formula):
    assert list(retyped(tokenize(formula))) == list(tokenize(formula))


@pytest.mark.parametrize(
    ("plain", "tex"),
    [
        ("x - x0 + 1/n X^T y", "x - x_0 + 1/n * X^T y"),
        ("beta_hat", r"\hat{\beta}"),
        ("w_ridge + x*", r"w_{ridge} + x^*"),
        ("grad_x f(x)", r"\nabla_x f(x)"),
        ("sum_i x_iy_i", r"\sum_i x_i y_i"),
        ("[[1, 2], [3, -4]]", r"\begin{bmatrix} 1 & 2 \\ 3 & -4 \end{bmatrix}"),
        ("[1 -2; 3 4]", r"\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}"),
        ("np.linalg.solve(A, b)", "((A)^{-1}(b))"),
    ],
)
def test_a_plain_line_has_further_spellings(plain, tex):
    assert parse_text(plain_as_tex(plain)) == parse_text(tex)
