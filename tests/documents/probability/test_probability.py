"""Each passage of the files here starts at `%%`. In «a¦b», a is right and b is its slip."""

import re
from pathlib import Path

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import ALARMS, verdicts

_CHOICE = re.compile("«(.*?)¦(.*?)»")


def passages(*names, containing=""):
    texts = (Path(__file__).with_name(f"{name}.tex").read_text("utf-8") for name in names)
    parts = [part.split("\n", 1) for text in texts for part in text.split("%% ")[1:]]
    return [pytest.param(text, id=title) for title, text in parts if containing in text]


SUBJECTS = ("densities", "moments", "gaussians", "models")


@pytest.mark.parametrize("text", passages(*SUBJECTS))
def test_a_right_passage_is_proved(text):
    assert set(verdicts(_CHOICE.sub(r"\1", text))) - {"g"} == {"p"}


@pytest.mark.parametrize("text", passages(*SUBJECTS, containing="«"))
def test_a_slip_is_refuted_on_its_own_line(text):
    steps = check_text(_CHOICE.sub(r"\2", text), "tex").steps
    blamed = [(x.line, x.verdict) for x in steps if x.verdict not in ("proved", "given")]
    assert blamed == [(text.count("\n", 0, text.index("«")) + 1, "refuted")]


@pytest.mark.parametrize("text", passages("unproved"))
def test_what_does_not_follow_is_not_passed(text):
    assert verdicts(text)[-1] in "ru"


@pytest.mark.parametrize("text", passages("quiet"))
def test_what_a_text_may_leave_unsaid_raises_no_alarm(text):
    steps = check_text(text, "tex").steps
    assert steps and not any(step.verdict in ALARMS or step.suspect for step in steps)
    assert "internal-error" not in [step.code for step in steps]


def test_a_missing_independence_is_an_alarm_only_among_plain_variables():
    step = r" Then \[ p(a, b) = p(a) p(b). \]"
    assert verdicts("Let $a$ and $b$ be random variables." + step) == "r"
    assert verdicts("Let $a$ and $b$ be random variables in a graphical model." + step) == "u"
    assert verdicts("Let $a$ and $b$ be independent random variables." + step) == "p"


def test_a_bound_passes_to_the_complement():
    text = r"Suppose $P(|Z| \ge t) \le c$. Hence \[ P(|Z| < t) %s 1 - c. \]"
    assert (verdicts(text % r"\ge"), verdicts(text % r"\le")) == ("p", "r")


def test_a_fix_to_a_law_changes_only_its_slip(tmp_path):
    from symderive.cli import main

    text = r"Let $x \sim N(0, s^2)$ with $s > 0$. Then \[ 3x + 1 \sim N(%s, 9 s^2). \]"
    (file := tmp_path / "notes.tex").write_text(text % "-1")
    main(["check", "--fix", str(file)])
    assert file.read_text() == text % "1"


def test_conditional_moment_after_with_is_not_granted():
    text = (
        r"Let $x \sim \mathcal{N}(0, 1)$ and $y \mid x \sim \mathcal{N}(x, 1)$. "
        r"Then $x$ given $y$ is Gaussian, with \[ \mathbb{E}[x \mid y] = %s \frac{y}{2}. \]"
    )
    true, false = (check_text(text % sign, "tex").steps[-1] for sign in "+-")
    assert (true.verdict, false.verdict, false.suspect) == ("proved", "unchecked", True)


def test_p_is_a_polynomial_where_the_words_last_spoke_of_those():
    text = (
        r"Expect little. Take polynomials. \begin{align*} p_0(x) &= 1 \\ p_1(x) &= x \end{align*}"
    )
    assert verdicts(text) == "gg"


def test_a_density_inside_a_chain_gets_its_formula():
    text = (
        r"The error is \[ E(w) = -\ln p(t \mid w) = \frac{1}{2} (t - w)^2 \] for scalars $t$ and "
        r"$w$. Then \[ \frac{\partial}{\partial w} \ln p(t \mid w) = t %s w. \]"
    )
    assert [verdicts(text % sign)[-1] for sign in "-+"] == ["p", "r"]


def test_a_sigmoid_that_is_differentiated_by_name_is_no_factor():
    text = (
        r"Let $a = w^T x$ for vectors $w$ and $x$. Then \[ \nabla_w \sigma(w^T x) = "
        r"\frac{\partial \sigma}{\partial a} \frac{\partial a}{\partial w} \]"
    )
    assert verdicts(text)[-1] in "pu"
