import pytest

from symderive.latex.syntax.names import name_of, spelt, template_of
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.spaces import read_space
from symderive.latex.syntax.tree import Unreadable


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        (r"A^\top", r"A^{\intercal}"),
        ("A^T", r"A^\mathsf{T}"),
        ("x_i^2", "x^2_{i}"),
        (r"\|x\|", r"\left\lVert x \right\rVert"),
        (r"\|x\|", "||x||"),
        (r"\|x\|", r"\norm{x}"),
        (r"\mathbf{x}", r"\bm x"),
        (r"\hat{\beta}", r"\widehat\beta"),
        (r"\frac{1}{2}", r"\tfrac12"),
        (r"\frac{n}{2}", r"n \over 2"),
        (r"\operatorname{tr}(A)", r"\text{trace}\bigl(A\bigr)"),
        (r"\operatorname{tr}(A)", "tr(A)"),
        ("a + b", r"\underbrace{a}_{=0} + \textcolor{red}{b}"),
        (r"\frac{\partial f}{\partial x}", r"\pdv{f}{x}"),
        (r"\|A x - b\|^2 + \lambda", "‖Ax − b‖² + λ"),
        (r"{x^{(i)}}^T", r"x^{(i)T}"),
        (r"{x^{(i)}}^T", r"x^{(i)^T}"),
        ("0.5", ".5"),
        ("0.5", "0{,}5"),
        ("10000", r"10\,000"),
        (
            r"\begin{bmatrix} a & b \end{bmatrix}",
            r"\left[\begin{array}{c|c} a & b \end{array}\right]",
        ),
        (r"\begin{bmatrix} a & b \end{bmatrix}", r"[a \quad b]"),
        (r"\begin{bmatrix} a^T \end{bmatrix}", r"\begin{pmatrix} - & a^T & - \end{pmatrix}"),
    ],
)
def test_spellings_of_one_thing_give_one_tree(plain, other):
    assert parse_text(other) == parse_text(plain)


@pytest.mark.parametrize(
    ("one", "other"),
    [("AB", "BA"), (r"\mathbf{x}", "x"), ("(AB)^T_{ij}", "(AB)_{ij}^T"), ("a - b c", "(a - b) c")],
)
def test_different_things_do_not(one, other):
    assert parse_text(one) != parse_text(other)


def test_a_minus_after_an_operator_starts_its_operand():
    assert parse_text(r"\sum_i -\log p_i").kind == "product"
    assert parse_text(r"\sum_i x_i - y").kind == "sum"


@pytest.mark.parametrize(
    ("text", "cause", "offset"),
    [
        ("(a+b)(c-d", "this ( is never closed", 5),
        ("y [ z + 2", "this [ is never closed", 2),
        ("a + {b", "this { is never closed", 4),
        ("(a]", "( is closed by ]", 2),
        (r"a + \foo b", r"unknown command \foo", 4),
        ("a +", "nothing follows +", 2),
        (r"\frac{a}", r"\frac lacks an argument", 0),
        ("2 3", "two numbers stand side by side", 2),
        (r"a \pm b", r"\pm is outside what is checked", 2),
    ],
)
def test_bad_input_names_place_and_cause(text, cause, offset):
    with pytest.raises(Unreadable) as caught:
        parse_text(text)
    assert (str(caught.value), caught.value.offset) == (cause, offset)


@pytest.mark.parametrize("text", ["(" * 201 + "x" + ")" * 201, "{" * 9000, "x" + "'" * 9000])
def test_deep_nesting_is_refused_by_name(text):
    with pytest.raises(Unreadable, match="nested more than 200 deep"):
        parse_text(text)


@pytest.mark.parametrize(
    ("text", "name", "template"),
    [
        (r"\hat{\bm w}_\text{ML}", r"\hat{\mathbf{w}}_{\mathrm{ML}}", None),
        ("x_j^{(i)}", "x_{j}^{(i)}", "x_{#1}^{(#2)}"),
        ("a_{ij}", "a_{ij}", "a_{#1,#2}"),
        (r"\Delta w", r"\Delta{w}", None),
        ("x^2", None, None),
        ("A^T", None, None),
    ],
)
def test_names_and_families(text, name, template):
    node = parse_text(text)
    assert (name_of(node), template_of(node)) == (name, template)
    assert parse_text(spelt(node)) == node


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (r"\mathbb{R}", "1×1"),
        (r"\mathbb{R}^{d}", "d×1"),
        (r"\mathbb{R}^{n \times (p+1)}", "n×(p + 1)"),
        (r"\mathbb{R}^{n \times p+1}", "n×(p + 1)"),
        (r"\mathbb{S}^n_{++}", "n×n"),
        (r"\{0, 1\}^K", "K×1"),
        (r"\mathcal{X}", "None"),
    ],
)
def test_spaces(text, shape):
    assert str(read_space(parse_text(text))) == shape
