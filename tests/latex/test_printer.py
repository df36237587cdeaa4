import pytest

import symderive as sd
from symderive import terms as t
from symderive.api.inputs import read_inputs
from symderive.latex.print.base import Style
from symderive.latex.print.plain import plain
from symderive.latex.print.printer import latex
from tests.derive.random_objectives import X, objective, x

SHAPES = r"A, B, X \in \mathbb{R}^{n \times n}, a, x \in \mathbb{R}^n, c scalar"


def read(text):
    return read_inputs([text], SHAPES).terms[0]


@pytest.mark.parametrize(
    "text",
    [
        "(A B)^T",
        "(A + B)^{-1} x",
        "A^{-T}",
        "A - (B - X)",
        "(a^T x) A x",
        r"2 \cdot 3 A",
        r"2 \cdot \mathbf{1}^T x",
        r"(A B) \odot X",
        r"A (B \odot X)",
        r"(A \otimes I_n) \operatorname{vec}(X)",
        r"\|A\|_F^2 + \|x\|_1",
        r"\left( \sum_{i=1}^n x_i \right) a",
        r"(\log \det(A)) x",
        r"\sin^2(c) + \sigma(c)^2 + (\log(c))^2",
        r"\lvert c \rvert \operatorname{abs}(x)",
        r"\nabla_x^2 (x^T A x)",
    ],
)
def test_what_a_person_would_write_is_printed_back(text):
    assert latex(read(text)) == text


@pytest.mark.parametrize("variable", [x, X], ids=["vector", "matrix"])
def test_a_random_term_reads_back_with_its_value(variable):
    for seed in range(60):
        term = objective(seed, variable)
        assert sd.verify(latex(term), term, assume=SHAPES), latex(term)


def test_a_style_changes_vectors_and_transposes_only():
    term = t.Product(t.Transpose(t.symbol(r"\hat{w}", "n")), read("A x"))
    assert latex(term, Style("bold", r"\top")) == r"\hat{\mathbf{w}}^\top A \mathbf{x}"
    assert latex(read("x_1 x"), Style("bold")) == r"x_1 \mathbf{x}"
    assert latex(term, Style("arrow")) == r"\hat{\vec{w}}^T A \vec{x}"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"(A^T A + \lambda I)^{-1}", "(Aᵀ A + λ I)⁻¹"),
        (r"\frac{1}{2 n} \sum_{i=1}^n x_i", "(1/(2 n)) ∑ᵢ₌₁ⁿ xᵢ"),
        (r"\nabla_x \frac{a}{b}", "∇_x (a/b)"),
        (r"\lvert a + b \rvert", "|a + b|"),
    ],
)
def test_plain_text_keeps_the_grouping(text, shown):
    assert plain(text) == shown
