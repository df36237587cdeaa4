"""The alarm rule, suspects, and that the advice of a reason works."""

import re

import pytest

from symderive.api.checking import check_text

VECTORS = r"Let $A \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. "


def last(text):
    return check_text(text, "tex").steps[-1]


def test_doubt_counts_only_if_the_failure_depends_on_its_symbol():
    slip = VECTORS + r"Let $A$ be a reflection. Then \[ A (x + y) = A x - A y. \]"
    assert last(slip).verdict == "refuted"
    order = VECTORS + r"Let $B \in \mathbb{R}^{n \times n}$ be %s. Then \[ (AB)^T x = A^T B^T x. \]"
    assert last(order % "given").verdict == "refuted"
    step = last(order % "a reflection")
    assert (step.verdict, step.code, step.suspect) == ("unchecked", "unread-prose", True)


def test_suspect_has_a_counterexample_and_a_fix_and_fails_only_a_strict_run():
    report = check_text(r"\[ f(x) = x^2 + 1 \] Another: \[ f(x) = x^2 - 1 \]", "tex")
    step = report.steps[-1]
    assert (step.suspect, step.code, step.fix) == (True, "unclear-role", "x^2 + 1")
    assert step.counterexample is not None
    assert (report.exit_code(), report.exit_code(strict=True)) == (0, 1)


def test_slip_in_a_restated_function_is_blamed_once():
    text = r"Let $f(x) = (x - a)^2$. We can write \[ f(x) = x^2 + 2ax + a^2. \]"
    text += r" So \[ f'(x) = 2x + 2a. \]"
    assert [step.code for step in check_text(text, "tex").steps] == ["refuted", "other-definition"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \nabla_x (x^T Q x) = 2 Q x \]",
        r"Let $x$ and $y$ be real random variables. Then \[ E[x y] = E[x] E[y]. \]",
        r"Let $x$, $y$ and $z$ be real random variables. Then \[ E[x y z] = E[x] E[y] E[z]. \]",
        r"Let $A \in \mathbb{C}^{n \times n}$. Then \[ (2A)^T = 2 A^T. \]",
    ],
)
def test_advice_works_when_followed(text):
    step = last(text)
    assert step.verdict == "unchecked"
    directive = re.search(r"`(symderive: [^`]*)`", step.reason)[1]
    assert last(text.replace(r"\[", f"\n% {directive}\n\\[")).verdict == "proved"
