"""What the text says in one situation, and of a symbol that it only describes."""

import pytest

from tests.documents.marked import verdicts

SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. "
SWAP = r" \[ x^T A y = y^T A x. \]"


@pytest.mark.parametrize(
    ("ended", "lasting"),
    [
        (
            "At the start $A$ is symmetric. After one epoch we have",
            "At the start $A$ is symmetric. After transposing we have",
        ),
        (
            "Under the null, $A$ is symmetric. Under the alternative, we get",
            "Under the null, $A$ is symmetric. Under the null hypothesis, we get",
        ),
        (
            "In physics, $A$ is symmetric. In economics, we find",
            "In physics, $A$ is symmetric. In particular, we find",
        ),
        (
            "Gauss assumed that $A$ is symmetric. We get",
            "It is assumed that $A$ is symmetric. We get",
        ),
        (
            "Assume that $A$ is symmetric. For a general matrix we get",
            "Assume that $A$ is symmetric. For such a matrix we get",
        ),
        (
            "Assume that $A$ is symmetric. This assumption is now dropped. Then",
            "Assume that $A$ is symmetric. This assumption is now used. Then",
        ),
    ],
)
def test_property_ends_with_its_circumstance(ended, lasting):
    assert verdicts(SQUARE + ended + SWAP)[-1] == "u"
    assert verdicts(SQUARE + lasting + SWAP)[-1] == "p"


def test_cited_line_does_not_bring_its_hypothesis_to_a_new_matrix():
    lemma = r"\begin{lemma} If $A$ is symmetric, \begin{equation}\label{e} x^T A y = y^T A x."
    text = SQUARE + lemma + r"\end{equation} \end{lemma} Now let $A \in \mathbb{R}^{n \times n}$."
    assert verdicts(text + r" By \eqref{e}, \[ x^T A y + y^T A x = 2 x^T A y. \]")[-1] != "p"


@pytest.mark.parametrize(
    ("said", "verdict"),
    [("the sum of the squares of the entries of $x$", "u"), ("a constant", "p")],
)
def test_described_symbol_depends_on_what_describes_it(said, verdict):
    text = SQUARE + rf"Let $s$ be {said}. Then \[ \nabla_x (s \, y^T x) = s y. \]"
    assert verdicts(text)[-1] == verdict


def test_every_symbol_of_a_plural_depends():
    text = r"Let $u$ and $v$ be functions of $x$. Then \[ \frac{d}{dx}(uv) = u \frac{dv}{dx} %s \]"
    assert verdicts(text % r"+ v \frac{du}{dx}") == "p"
    assert verdicts(text % "") == "u"


def test_name_for_an_indexed_formula_is_no_constant_of_the_sum():
    assert verdicts(r"Let $r = x_i - c$. Then \[ \sum_{i=1}^n r = n r \]") == "u"
    assert verdicts(r"Let $r = x - c$. Then \[ \sum_{i=1}^n r = n r \]") == "p"


def test_independence_is_not_conditional_independence():
    text = "Let $X$, $Y$ and $Z$ be random variables. Suppose $X$ and $Y$ are independent. Then "
    assert verdicts(text + r"\[ E[XY] = E[X] E[Y] \]") == "p"
    assert verdicts(text + r"\[ E[XY|Z] = E[X|Z] E[Y|Z] \]") == "u"


def test_one_value_of_a_function_does_not_make_it_constant():
    text = r"Define \[ f(z) = \frac{1}{1 + z^2}. \] When $z = 1$, $f(z) = 1/2$. Then "
    assert verdicts(text + r"\[ f(a) = f(-a) \]")[-1] == "p"
    assert verdicts(text + r"\[ f(a) = f(a + 1) \]")[-1] != "p"


def test_parts_of_a_random_vector_have_the_blocks_as_their_moments():
    text = r"""Let $x \sim \mathcal{N}(\mu, \Sigma)$, partitioned as
    \[ x = \begin{pmatrix} u \\ v \end{pmatrix}, \quad
    \Sigma = \begin{pmatrix} P & Q \\ R & S \end{pmatrix}. \]
    Define $z = u - Q S^{-1} v$. Then \[ \operatorname{Var}(z) = P %s Q S^{-1} R. \]"""
    assert verdicts(text % "-")[-1] == "p"
    assert verdicts(text % "+")[-1] in "ru"


def test_function_that_words_call_the_standard_deviation():
    text = r"Let $u$ be a random variable, and let $\sigma(\cdot)$ be the standard deviation. Then "
    assert verdicts(text + r"\[ \sigma(u)^2 = E[u^2] - E[u]^2 \]") == "p"
    assert verdicts(text + r"\[ \sigma(u)^2 = E[u^2] + E[u]^2 \]") in "ru"


def test_unreadable_last_side_leaves_the_definition_before_it():
    text = r"Let \[ f(a) = 2 a = \int_0^a 2 \, dt. \] Then \[ f(3 b) = %s b. \]"
    assert verdicts(text % "6")[-1] == "p"
    assert verdicts(text % "5")[-1] in "ru"


def test_bare_display_is_under_a_supposition_only_if_that_points_to_it():
    text = SQUARE + "When $A$ is symmetric %s.\n\n" + SWAP
    assert verdicts(text % "there is little to do") == "u"
    assert verdicts(text % "the following holds") == "p"
