import re

import pytest

from symderive.judge.explain.edits import answer_side, small_edits
from symderive.judge.explain.tidying import over, times
from symderive.latex.print.printer import latex
from symderive.terms import Equation, number
from tests.latex.reading import only

SHAPES = r"A \in n \times n; x \in n; y \in n; c \in 1"
UNTIDY = r"\}\{1\}|(?<![\d^_=])1 [A-Za-z(]|\^1\b|\\cdot|n n|\{-\d\}\{|\(\w\^T\)\^T|- -"


def term(formula):
    return only(formula, SHAPES).terms[0]


@pytest.mark.parametrize(
    ("formula", "doubled", "halved"),
    [
        ("x", "2 x", r"\frac{1}{2} x"),
        ("-2 x", "-4 x", "-x"),
        ("3 x", "6 x", r"\frac{3}{2} x"),
        (r"\frac{c}{2} x", "c x", r"\frac{c}{4} x"),
        (r"\frac{1}{2 c} x", r"\frac{1}{c} x", r"\frac{1}{4 c} x"),
        (r"\frac{2}{c} x", r"\frac{4}{c} x", r"\frac{1}{c} x"),
    ],
)
def test_a_factor_joins_the_coefficient(formula, doubled, halved):
    assert latex(times(term(formula), number(2))) == doubled
    assert latex(over(term(formula), number(2))) == halved


@pytest.mark.parametrize(
    "formula",
    [r"\frac{1}{c} x", r"\frac{c}{2} x + 2 A y", r"\frac{x^T y}{\sqrt{n}}", "c^2 n x", "A^T A^T"],
)
def test_no_edit_is_untidy(formula):
    printed = [latex(edit.term) for edit in small_edits(term(formula), term("A"))]
    assert len(set(printed)) == len(printed) > 7
    assert [text for text in printed if re.search(UNTIDY, text)] == []


@pytest.mark.parametrize(
    ("formula", "side"),
    [
        (r"\nabla_x (x^T x) = 2 x", "right"),
        (r"2 x = \nabla_x (x^T x)", "left"),
        (r"y = \nabla_x (x^T x)", "right"),
        (r"\nabla_x \|x\|^2 = \nabla_x (x^T x)", "right"),
    ],
)
def test_the_side_that_poses_the_problem_is_not_the_answer(formula, side):
    assert answer_side(Equation(*only(formula, SHAPES).terms)) == side
