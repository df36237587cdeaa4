import pytest

from symderive.documents.sources import read_text
from symderive.latex.macros.expander import expanded_text
from symderive.latex.print.spelling import Spelling
from symderive.latex.syntax.parser import parse_text


def macros(preamble):
    return read_text(preamble + "\n% symderive: derive x\n", "tex").passages[0].macros.table()


@pytest.mark.parametrize(
    ("preamble", "used", "printed", "spelt"),
    [
        (r"\def\T{^\top}", "", r"(A B)^\top x", r"(A B)\T x"),
        (r"\def\T{^\top}", "", r"A^{-T} T", r"A^{-\top} T"),
        (r"\def\T{\mathsf{T}}", r"A^\T", r"A^T x_T", r"A^\T x_T"),
        (r"\newcommand\tp[1]{{#1}^\top}", "", r"(A^T B)^T", r"\tp{(\tp{A} B)}"),
        (r"\def\evT{{T}}\def\evn{{n}}", "", "A^T x^n", "A^T x^n"),
        (r"\def\inv{^{-1}}", "", r"(A + B)^{-1} C^{-2}", r"(A + B)\inv C^{-2}"),
        (
            r"\def\norm#1{\|#1\|}",
            "",
            r"\|x - \|y\| z\|^2 \|A\|_F",
            r"\norm{x - \norm{y} z}^2 \norm{A}_F",
        ),
        (r"\def\norm#1{\|#1\|_2}", "", r"\|x\|^2 \|A\|_F", r"\norm{x}^2 \|A\|_F"),
        (r"\DeclarePairedDelimiter\norm\lVert\rVert", "", r"\left\| x \right\|", r"\norm{x}"),
        (r"\usepackage{physics}", r"\norm{y}", r"\|x\|", r"\norm{x}"),
        (
            r"\def\ip#1#2{\langle#1,#2\rangle}",
            "",
            r"\langle f(a, b), y \rangle",
            r"\ip{f(a, b)}{y}",
        ),
        (r"\DeclareMathOperator\Tr{Tr}", "", r"\operatorname{tr}(A)", r"\Tr(A)"),
        (r"\def\E#1{\mathbb{E}[#1]}", "", r"\mathbb{E}[x y] z", r"\E{x y} z"),
        (
            r"\def\pd#1#2{\frac{\partial#1}{\partial#2}}",
            "",
            r"\frac{\partial f}{\partial t}",
            r"\pd{f}{t}",
        ),
        (r"\def\dd{\mathrm{d}}\def\had{\odot}", "", r"a \odot \mathrm{d}x", r"a \had \dd x"),
        (r"\def\rvx{\mathbf{x}}\def\vx{\bm{x}}", r"\vx", r"\hat{\mathbf{x}}_{1}", r"\hat{\vx}_1"),
        (
            "",
            r"\bm x + \bm{A}",
            r"\mathbf{x} + \mathbf{z} + I \mathbf{1}",
            r"\bm{x} + \bm{z} + \bm{I} \mathbf{1}",
        ),
        (r"\def\vx{\mathbf{x}}", r"\vx", r"\boldsymbol{\delta}", r"\boldsymbol{\delta}"),
        (r"\def\lr{\alpha}\def\dim{d}", r"\lr d", r"\alpha_d d", r"\lr_d d"),
        ("", r"\ln x \qquad y", r"\log(x) \, z", r"\ln(x) \, z"),
        (r"\def\red#1{\textcolor{red}{#1}}\def\p#1{(#1)}", r"\red{x} \p{x}", "(x + y)", "(x + y)"),
    ],
)
def test_a_command_stands_for_the_text_with_its_tree(preamble, used, printed, spelt):
    assert Spelling(macros(preamble), [used])(printed) == spelt


def test_a_norm_that_is_broken_across_lines_keeps_its_bars():
    assert Spelling(macros(r"\def\norm#1{\|#1\|}"), [])(r"\|A x") == r"\|A x"


def test_a_macro_that_never_ends_is_passed_over():
    table = macros(r"\def\loop{\loop\loop}\def\T{^\top}")
    assert parse_text(expanded_text(Spelling(table, [])(r"A^\top"), table)) == parse_text(r"A^\top")
