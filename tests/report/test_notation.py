import pytest

from symderive.api.checking import check_text
from tests.cli.samples import SHAPES


def last_step(formula, kind="tex"):
    text = SHAPES + f"$${formula}$$"
    return check_text(repr(text) if kind == "py" else text, kind).steps[-1]


@pytest.mark.parametrize("kind", ["tex", "py"])
@pytest.mark.parametrize(
    ("formula", "left", "fix"),
    [
        (r"2 x^T x = \|x\|^2", "2 x^T x", r"2 \|x\|^2"),
        (r"\nabla_x \|x\|^4 = 2 \|x\|^2 \, x", r"\nabla_x \|x\|^4", r"4 \|x\|^2 \, x"),
        (r"\boxed{(AB)^T = A^T B^T}", "(AB)^T", "B^T A^T"),
        (r"\textcolor{red}{(AB)^{T} = A^T B^T}", "(AB)^{T}", "B^T A^T"),
        (r"\begin{aligned} (A+B)^T &= A^T \\ &\quad - B^T \end{aligned}", "(A+B)^T", "A^T + B^T"),
    ],
)
def test_sides_and_fixes_are_printed_without_escapes_or_layout(formula, left, fix, kind):
    step = last_step(formula, kind)
    assert (step.left, step.fix) == (left, fix)


@pytest.mark.parametrize("kind", ["tex", "py"])
def test_a_matrix_keeps_its_rows(kind):
    column = r"\begin{bmatrix} a \\ b \\c \end{bmatrix}"
    assert last_step(f"{column} = 1 {column}", kind).left == column
