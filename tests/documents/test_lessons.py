"""Short passages on backpropagation and on indices, each with the verdicts of its claims."""

import re
from pathlib import Path

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

LESSONS = Path(__file__).parent / "lessons"


def passages():
    for page in sorted(LESSONS.glob("*.tex")):
        parts = re.split(r"^% ([\w-]+): (\w+)\n", page.read_text("utf-8"), flags=re.M)[1:]
        for name, expected, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            yield pytest.param(text, expected, id=f"{page.stem}-{name}")


@pytest.mark.parametrize(("text", "expected"), list(passages()))
def test_a_passage_gets_its_verdicts(text, expected):
    assert verdicts(text).replace("g", "") == expected


def test_a_proof_lists_what_the_loss_was_taken_to_depend_on():
    text = r"Let $z = W x$ and $g = \nabla_z L$. Then \[ \nabla_x L = W^T g. \]"
    step = check_text(text, "tex").steps[-1]
    assert step.verdict == "proved"
    assert any("only through z" in str(one) for one in step.assumes)


def test_a_slope_that_only_one_activation_has_raises_no_alarm():
    text = r"""Let $z = W x$ and $a = f(z)$, where $f$ is applied elementwise.
    With $g = \nabla_a L$, \[ \nabla_z L = g \odot a \odot (1 - a). \]"""
    assert verdicts(text)[-1] == "u"


def test_a_sum_over_paths_may_hold_the_other_quantities_fixed():
    text = r"""Let $v = x^2$ and $y = x v$, and let $L$ be a function of $y$. Then
    \[ \frac{\partial L}{\partial x}
    = \frac{\partial L}{\partial y} \frac{\partial y}{\partial x}
    + \frac{\partial L}{\partial v} \frac{\partial v}{\partial x}. \]"""
    assert verdicts(text)[-1] == "u"


def test_labels_that_are_compared_with_zero_do_not_count_from_one():
    text = (
        r"""Then \[ \sum_{i=1}^n \mathbb{1}[y_i = 0] + \sum_{i=1}^n \mathbb{1}[y_i = 1] = n. \]"""
    )
    assert verdicts(text) == "u"


def test_a_recurrence_ends_with_its_section():
    text = r"\section{A} Let $x_{t+1} = 2 x_t$. %s Then \[ x_3 = 5 x_0. \]"
    assert verdicts(text % "")[-1] == "r"
    assert verdicts(text % r"\section{B}")[-1] != "r"
