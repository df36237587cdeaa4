"""Which inequalities are claims, what they may rest on, and when a false one is an alarm."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

REALS = r"Let $a, b \in \mathbb{R}$. "
SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "


def fate(text):
    """The last verdict, with `y` for either way of being accepted."""
    return verdicts(text)[-1].translate(str.maketrans("pt", "yy"))


@pytest.mark.parametrize(
    "text",
    [
        REALS + r"Then \[ a^2 + b^2 ± 2ab. \]",
        r"For all real numbers $a$ and $b$, \[ a^2 + b^2 ± 2ab. \]",
        REALS + r"\begin{align} (a + b)^2 &= a^2 + 2ab + b^2 \\ &± 4ab \end{align}",
        REALS + r"Suppose $a \ge b$. Hence $a + 1 ± b$.",
        r"Let $t \in [0, 1]$. Then \[ t ± t^2. \]",
        REALS + r"Assume \[ 2a \ge b + 1 \implies a ± b / 2 \]",
    ],
)
def test_asserted_inequality_holds_and_its_opposite_is_an_alarm(text):
    assert fate(text.replace("±", r"\ge ")) == "y"
    assert fate(text.replace("±", r"\le ")) == "r"


@pytest.mark.parametrize(
    "text",
    [
        REALS + r"Suppose that \[ a^2 + b^2 < 2ab. \]",
        REALS + r"Assume, for the sake of argument, that \[ a^2 + b^2 < 2ab. \]",
        REALS + r"Halve $a$ while \[ a^2 > b. \]",
        r"\[ \min_x \; x^2 \quad \text{s.t.} \quad 2x + 1 \ge 3 \]",
    ],
)
def test_supposed_inequality_is_given(text):
    assert verdicts(text)[-1] == "g"


@pytest.mark.parametrize(
    "text",
    [
        r"Then \[ x^2 \le x. \]",
        r"Let $n$ be an integer. Then \[ n^2 \ge n. \]",
        r"Let $p \in \mathbb{R}$ be a probability. Then \[ p^2 \le p. \]",
        REALS + r"Hence \[ a \le 2b. \]",
        r"Let $x, c \in \mathbb{R}$. Suppose $c x \le x$ for all $x$. Then \[ c^3 \ge 1. \]",
        r"Let $A \in \mathbb{R}^{n \times n}$. Then \[ A^T A \ge 0. \]",
    ],
)
def test_bound_that_the_text_may_know_more_about_is_no_alarm(text):
    assert verdicts(text)[-1] == "u"


def test_claim_does_not_prove_itself_by_being_declared():
    assert fate(REALS + r"Then \[ a^2 - b^2 \ge 0. \]") in "rc"
    assert fate(SQUARES + r"Put $S = A + A^T$. Hence $S \succeq 0$.") in "rc"


def test_equivalence_needs_both_directions():
    text = REALS + r"\[ a + 1 \ge b \iff %s \]"
    assert fate(text % r"a \ge b - 1") == "y"
    assert check_text(text % r"a \ge b - 2", "tex").steps[-1].code == "one-direction"


def test_supposed_bound_ends_with_its_theorem():
    theorem = r"\begin{theorem} Suppose $2a \ge 3b$. %s \end{theorem} %s"
    claim = r"Then \[ 4a \ge 6b. \]"
    assert fate(REALS + theorem % (claim, "")) == "y"
    assert fate(REALS + theorem % ("", claim)) == "u"


@pytest.mark.parametrize(
    ("true", "false", "said"),
    [
        ("A B + B^T A^T", "A B + A^T B^T", "symmetric"),
        ("A - A^T", "A - B^T", "skew-symmetric"),
        ("A^T A + B B^T", "A^T A - B B^T", "positive semidefinite"),
        ("A^T A + I", "A^T A - I", "symmetric positive definite"),
    ],
)
def test_claim_in_words_is_judged(true, false, said):
    assert fate(SQUARES + f"Hence ${true}$ is {said}.") == "y"
    step = check_text(SQUARES + f"Hence ${false}$ is {said}.", "tex").steps[-1]
    assert (step.verdict in ("refuted", "conditional"), step.fix) == (True, None)


def test_words_that_say_more_than_a_property_are_not_proved():
    assert verdicts(SQUARES + "Hence $A + A^T$ is sparse and symmetric.") == "u"


def test_quoted_bound_between_unrelated_numbers_is_no_alarm():
    text = r"Let $a > 0$, $b > 0$ and $c > 0$. We know that $%s$."
    assert fate(text % r"c a \le b \sqrt{c}") == "u"
    assert fate(text % r"(a + b)^2 \le a^2 + b^2") == "r"


def test_mistake_in_another_phrase_denies_nothing():
    text = r"Let $a, b \in \mathbb{R}$. %s $(a + b)^2 = a^2 + b^2$."
    assert verdicts(text % "On a mistake we have") == "r"
    assert "r" not in verdicts(text % "A common mistake is to write")


@pytest.mark.parametrize(("last_row", "expected"), [("x < 0", "p"), ("x = 0", "t")])
def test_cases_that_leave_out_a_sign_are_split_once(last_row, expected):
    cases = rf"\begin{{cases}} x & x \ge 0 \\ -x & {last_row} \end{{cases}}"
    text = rf"Let $x \in \mathbb{{R}}$. Then \[ {cases} \ge x. \]"
    assert "internal" not in check_text(text, "tex").steps[-1].reason
    assert verdicts(text)[-1] == expected
