"""Each small edit of a term, made in the source and read back."""

import re
from contextlib import suppress

import pytest

from symderive.judge.decide import is_proved
from symderive.judge.explain.edits import small_edits
from symderive.judge.explain.tidying import written_form
from symderive.report.fixes.changes import changes_between
from symderive.report.fixes.source import Unplaced
from symderive.report.notation import Notation
from symderive.terms import Equation
from tests.report.fixes.sides import side_of, with_changes

SIDES = [
    r"2 A^T A x - 2 A^T y",
    r"-2 A^T(y - Ax)",
    r"\frac{1}{2n} \|Ax - y\|_2^2 + \frac{c}{2} x^T x",
    r"\frac12 \norm{Ax-y}^2",
    r"\half x\T A x - y\T x",
    r"\boxed{2 A^T A x + 2 A^T y}",
    r"\underbrace{A^T}_{\text{a-b}} B \hl{x} - \hl{2} y",
    r"\onslide<2->{2 A x} \onslide<3->{- B y}",
    r"2 A x \label{a-b} \\ &\quad - \\ & - B y \nonumber",
    r"\inv{A} \inv{(B+C)} x",
    r"A^{-T} B^{-1} + (AB)^T",
    r"\operatorname{tr}(A B C) - \log\det(A)",
    r"\log c + \sqrt{d} + \sqrt c - c/d + \frac1d",
    r"e^{-c^2/2} + c^2 + \exp(-\frac{c}{d})",
    r"2 \cdot A \cdot B x",
    r"x y^T - y x^T",
    r"\sum_{i=1}^n x_i y_i + \frac{1}{n}\sum_i (x_i - y_i)^2",
    r"A^T \resid + \gram{A} x + \AB x",
    r"\begin{bmatrix} c & -d \\ 2 d & 1 \end{bmatrix}",
    r"(A \otimes B) (C \otimes A)",
    r"\left( A + c I \right)^{-1} A^T y",
    r"\frac{x^T y}{\sqrt{n}} + \frac{c + d}{2}",
    r"\nabla_x (x^T A x) + x \odot y",
    r"\langle x, A y \rangle + |c - d|",
    r"\boxed{A B} C + A \boxed{B + C}",
    r"A \todo{check} B - \textcolor{blue}{C} \underbrace{- A}_{z}",
    r"(x^T y) A x - (-c) y",
    r"\sigma(c)(1 - \sigma(c)) + \sin 2c",
]
MARKUP = r"\\(?:label|boxed|underbrace|hl|onslide|todo|textcolor|nonumber|resid|gram|AB)\b|\\\\|&"


def edited(old, new):
    term, source = side_of(old)
    return with_changes(source, changes_between(term, side_of(new)[0], source, Notation()))


@pytest.mark.parametrize("formula", SIDES)
def test_a_placed_edit_reads_back_with_its_value_and_all_the_markup(formula):
    term, source = side_of(formula)
    placed = {}
    for edit in small_edits(term, term):
        with suppress(Unplaced):
            changes = changes_between(term, edit.term, source, Notation())
            placed[with_changes(source, changes)] = edit.term
    assert len(placed) >= 7
    for text, wanted in placed.items():
        found, _ = side_of(text)
        assert written_form(found) == written_form(wanted) or is_proved(Equation(found, wanted)), (
            text
        )
        assert sorted(re.findall(MARKUP, text)) == sorted(re.findall(MARKUP, formula)), text
        assert not re.search(r"\^(\w|\{[^{}]*\})\^", text), text


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        (r"A x\,+\,y", "A x - y", r"A x\,-\,y"),
        (r"- \norm{x}^2", r"\|x\|^2", r"\norm{x}^2"),
        (r"\|x\|_2^{2}", r"\|x\|", r"\|x\|_2"),
        (r"A\T \label{a} B\T", "B^T A^T", r"B\T \label{a} A\T"),
        (r"\underbrace{A}_{a} x", "A^T x", r"\underbrace{A^T}_{a} x"),
        (r"\inv{A} x", "A x", "A x"),
        (r"\colorbox{red}{$A\,B$}", "B A", r"\colorbox{red}{$B\,A$}"),
        (r"\colorbox{red}{$A$} x", "A^T x", r"\colorbox{red}{$A^T$} x"),
        (r"x \mathbin{\color{red}+} y", "x - y", r"x \mathbin{\color{red}-} y"),
        (r"x - {\color{red} 4 y}", "x - 2 y", r"x - {\color{red} 2 y}"),
        (r"x - {\color{red} A y}", "x - 2 A y", r"x - {\color{red} 2 A y}"),
        (r"\boxed{A B \footnote{So.}}", "A B^T", r"\boxed{A B^T \footnote{So.}}"),
        ("(A B)^T", "A B", "A B"),
        ("(A + B)^{-1}", "((A + B)^T)^{-1}", "((A + B)^T)^{-1}"),
        (r"\frac1c", r"\frac{1}{2 c}", r"\frac1{2 c}"),
        (r"c/d", r"\frac{c}{2 d}", "c/(2 d)"),
        (r"2 \cdot A x", "A x", "A x"),
        (r"c \frac{c + d}{2}", "c (c + d)", "c (c + d)"),
        (r"\frac{c}{d} + c", r"2 (\frac{c}{d} + c)", r"2 \left( \frac{c}{d} + c \right)"),
        (r"A x - \\ & - y", "A x + y", r"A x + \\ & + y"),
    ],
)
def test_only_the_slip_changes(old, new, written):
    assert edited(old, new) == written


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"A^T \resid", "A^T (A x + y)"),
        (r"\gram{A} x", "A A x"),
        (r"\underbrace{2}_{\text{why}} x", "x"),
        (r"A (B \footnote{See above.} + C) x", "A x"),
        ("A (B % why\n + C) x", "A x"),
        (r"A (B \todo{check} + C) x", "A x"),
    ],
)
def test_no_edit_opens_a_macro_or_deletes_markup(old, new):
    with pytest.raises(Unplaced):
        edited(old, new)
