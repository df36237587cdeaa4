"""Each way of declaring a property, beside a neighbour that declares none."""

import pytest

from tests.documents.marked import verdicts

QUADRATIC = r" Then \[ \nabla_x (x^T A x) = 2 A x. \]"
SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. "


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $A$ be a symmetric $n \times n$ matrix.",
        r"Take a symmetric positive definite matrix $A$.",
        r"Suppose $A \succ 0$.",
        r"The matrices $A$ and $B$ are symmetric.",
        r"Here $A$ is the covariance matrix.",
        r"Let $z \sim \mathcal{N}(0, A)$.",
        r"The density is $\mathcal{N}(z; 0, A)$.",
        r"Let $A$ be a diagonal matrix with positive entries.",
    ],
)
def test_symmetry_is_read(sentence):
    assert verdicts(sentence + QUADRATIC) == "p"


@pytest.mark.parametrize(
    "sentence",
    [
        r"Here $A$ is not symmetric.",
        r"We do not know whether $A$ is symmetric.",
        r"The matrix $B$ is symmetric.",
        r"The inverse of $B$ is symmetric, unlike $A$.",
        r"There is no guarantee that $A$ is symmetric.",
    ],
)
def test_symmetry_is_not_read_into_other_words(sentence):
    assert verdicts(SQUARE + sentence + QUADRATIC) in ("r", "c", "u")


def test_rows_and_columns_make_one_shape():
    assert (
        verdicts(r"Suppose $A$ has $m$ rows and $n$ columns. Then \[ A + A^T = A^T + A. \]") == "s"
    )
    assert (
        verdicts(r"Suppose $A$ has $n$ rows and $n$ columns. Then \[ A + A^T = A^T + A. \]") == "p"
    )


@pytest.mark.parametrize(
    "tie", [r"have rows $x_i^T$", r"be given, and let $x_i^T$ be its $i$-th row"]
)
def test_stated_tie_serves_a_refutation(tie):
    text = (
        r"Let $X \in \mathbb{R}^{n \times n}$ " + tie + r". Then \[ \sum_{i=1}^n x_i x_i^T = %s. \]"
    )
    assert verdicts(text % "X^T X") == "p"
    assert verdicts(text % "2 X^T X") == "r"


@pytest.mark.parametrize("mark", ["^t", "^*", "'"])
def test_transpose_mark_is_declared(mark):
    text = r"Let $A, B \in \mathbb{R}^{n \times n}$, and write $A# $ for the transpose. Then "
    assert verdicts((text + r"\[ (AB)# = B# A# \]").replace("#", mark)) == "p"
    assert verdicts((text + r"\[ (AB)# = A# B# \]").replace("#", mark)) == "r"


def test_listed_vectors_get_their_own_covariances():
    text = (
        r"Let $x, y \in \mathbb{R}^d$ be independent random vectors with covariance matrices $P$ "
        r"and $Q$. Then \[ \operatorname{Cov}(2x - y) = %s. \]"
    )
    assert verdicts(text % "4P + Q") == "p"
    assert verdicts(text % "4P - Q") == "r"


def test_intertext_declares():
    text = (
        r"\begin{align} y &= (A x)^T x \\ \intertext{%s} &= x^T A x + x^T (A - A^T) z \end{align}"
    )
    assert verdicts(text % "Since $A$ is symmetric,") == "gp"
    assert verdicts(text % "Since $A$ is large,") != "gp"
