import pytest

from symderive.latex.print.base import Style
from symderive.publish.notation import Notation
from symderive.terms import symbol

SYMBOLS = [symbol("A", "m", "n"), symbol("x", "n"), symbol(r"\mu", "n"), symbol("c")]


@pytest.mark.parametrize(
    ("typed", "dressed"),
    [
        ("A x + c", r"A \mathbf{x} + c"),
        (r"\hat x^T \mu", r"\hat {\mathbf{x}}^{\top} \boldsymbol{\mu}"),
        (r"\nabla_x A^{-T}", r"\nabla_{\mathbf{x}} A^{-\top}"),
        (r"\vec{x}", r"\mathbf{x}"),
        (r"x_1 \exp(c) \text{ max x}", r"x_1 \exp(c) \text{ max x}"),
    ],
)
def test_typed_formulas_follow_the_style(typed, dressed):
    assert Notation(Style("bold", r"\top"), SYMBOLS).dress(typed) == dressed


def test_without_a_style_they_stay_as_typed():
    typed = r"\vec{x}^\top A^T x"
    assert Notation(Style(), SYMBOLS).dress(typed) == typed
