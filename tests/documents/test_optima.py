"""Optima and convexity as a text states them: in words, and with rows of constraints."""

import pytest

from symderive.api.checking import check_text

RIDGE = (
    r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$, $c > 0$ and "
    r"$J(w) = \|Xw - y\|^2 + c\|w\|^2$. "
)
LINE = r"Let $a \in \mathbb{R}^n$ be nonzero. "
PARABOLA = "Let $f(x) = x^2 - 4x + 1$. "


def verdicts(text):
    steps = check_text(text).steps
    return ["suspect" if x.suspect else x.verdict for x in steps if x.verdict != "given"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (RIDGE + r"The minimiser is $\hat w = (X^TX ? cI)^{-1}X^Ty$.", "+", "-"),
        (RIDGE + r"The minimiser of $J$ is $(X^TX ? cI)^{-1}X^Ty$.", "+", "-"),
        (RIDGE + r"Then $J(w)$ is smallest at $$w^* = (X^TX ? cI)^{-1}X^Ty.$$", "+", "-"),
        (PARABOLA + "Then $f$ is ? at $x = 2$.", "minimised", "maximised"),
        (PARABOLA + "The minimum value is $?$.", "-3", "-4"),
        (PARABOLA + "So $x = ?$ minimises $f$.", "2", "4"),
        ("The minimum of $x^2 - 4x + 1$ is $x = ?$.", "2", "1"),
        (r"Let $a, b > 0$. Minimising $a/t + bt$ over $t > 0$ gives $t = \sqrt{?}$.", "a/b", "b/a"),
        (LINE + r"The maximum of $a^Tx$ over unit vectors $x$ is $?\|a\|$.", "", "2"),
        (LINE + r"The least value of $\|x\|^2$ subject to $a^Tx = 1$ is $?/\|a\|^2$.", "1", "2"),
        (LINE + r"Then $$\max_x a^Tx = ?\|a\| \quad \text{s.t.} \quad \|x\| \le 1.$$", "", "2"),
        (
            LINE + r"The problem $$\text{minimize } \|x\|^2 \quad \text{subject to } a^Tx = 1$$ "
            r"has the solution $x^\star = ?a/\|a\|^2$.",
            "",
            "-",
        ),
        (
            LINE + r"Consider $$\min_x \|x\|^2 \quad \text{s.t.} \quad a^Tx = 1.$$ "
            r"The optimal value is $?/\|a\|^2$.",
            "1",
            "2",
        ),
        (RIDGE + "So $J$ is ?.", "strictly convex", "concave"),
        (RIDGE + r"Then $\|Xw - y\|^2 + c\|w\|_1$ is ? in $w$.", "convex", "concave"),
        (r"The function $f(x) = x^3$ is convex on $?$.", r"[0, \infty)", r"\mathbb{R}"),
        (r"The function $f(p) = p \log p$ is ?.", "convex", "concave"),
    ],
)
def test_words_are_judged_against_their_objective(text, right, wrong):
    assert verdicts(text.replace("?", right)) == ["proved"]
    assert verdicts(text.replace("?", wrong)) == ["refuted"]


def test_each_variable_has_its_own_step():
    text = "The function $g(a, b) = (a - 1)^2 + (a + b)^2$ is minimised at $a = 1$ and $b = %d$."
    assert verdicts(text % -1) == ["proved", "proved"]
    assert verdicts(text % 1) == ["proved", "refuted"]


def test_a_solution_keeps_its_value():
    text = (
        RIDGE
        + r"The minimiser is $\hat w = (X^TX + cI)^{-1}X^Ty$. Hence $$X^T(y - X\hat w) = c\hat w.$$"
    )
    assert verdicts(text) == ["proved", "proved"]


@pytest.mark.parametrize(
    "words", ["over the simplex", "subject to the constraints above", r"over $x \in C$"]
)
def test_a_set_that_is_not_read_is_never_dropped(words):
    assert verdicts(LINE + rf"The minimiser of $\|x - a\|^2$ {words} is $x^* = a$.") == [
        "unchecked"
    ]


def test_an_unread_constraint_spoils_its_optimum():
    text = LINE + r"Then $$\min_x \|x - a\|^2 = 0 \quad \text{s.t. } x \text{ is sparse}.$$"
    assert verdicts(text) == ["unchecked"]


@pytest.mark.parametrize(
    "text",
    [
        "Suppose $f$ is minimised at $x = 0$.",
        "Let $x^*$ be the minimiser of $f$.",
        PARABOLA + "It is not true that $f$ is minimised at $x = 5$.",
    ],
)
def test_what_is_supposed_or_denied_is_no_claim(text):
    assert verdicts(text) == []


@pytest.mark.parametrize(
    "text",
    [
        RIDGE.replace(", $c > 0$", "")
        + r"The minimiser of $J$ is $\hat w = (X^TX + cI)^{-1}X^Ty$.",
        "The function $f(x) = 1/x$ is convex.",
        "The function $f(x) = x^3$ is convex for large $x$.",
    ],
)
def test_an_unsaid_sign_or_domain_is_no_alarm(text):
    assert verdicts(text) == ["unchecked"]


def test_a_step_with_no_sign_shows_its_words():
    (step,) = check_text(PARABOLA + "The minimum value is $-4$.").steps
    assert (step.left, step.relation, step.right, step.fix) == ("minimum value", "is", "-4", "-3")


@pytest.mark.parametrize("point", [1, 2])
def test_a_range_that_is_supposed_elsewhere_decides_nothing(point):
    text = rf"Let $x \le 1$. The minimiser of $(x - 2)^2$ is $x^* = {point}$."
    assert verdicts(text) == ["unchecked"]


def test_words_about_the_problem_do_not_grant_its_answer():
    text = (
        r"For $v, g \in \mathbb{R}^d$, the step solves a problem:"
        r"\[ \arg\min_w g^T w + \|w - v\|^2 = v - %s g. \]"
    )
    assert (verdicts(text % r"\frac12"), verdicts(text % "2")) == (["proved"], ["refuted"])
