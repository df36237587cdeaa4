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
        r"Let $A$ be a large sparse real symmetric matrix.",
        r"Let $A$ be a non-negative diagonal matrix.",
        r"Let $A$ be a non-singular symmetric matrix.",
        r"The matrix $A$ is clearly symmetric.",
        r"Let $A$ be the symmetric part of $B$.",
        r"Without loss of generality $A$ is symmetric.",
        r"We cannot invert $B$, but $A$ is symmetric.",
        r"Let $A$ have full rank and be symmetric.",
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
        r"Let $A$ be almost symmetric.",
        r"Let $A$ be structurally symmetric.",
        r"Let $A$ be anti-diagonal.",
        r"Let $A$ be skew-Hermitian.",
        r"Let $A$ be symmetric or triangular.",
        r"Take a triangular or symmetric matrix $A$.",
        r"Let $A$ be symmetric except for one entry.",
        r"Let $A$ be a symmetric matrix plus noise.",
        r"Let $A$ be positive definite but not symmetric.",
        r"Let $A$ be a matrix with zero diagonal.",
        r"Let $A$ be a matrix with a symmetric sparsity pattern.",
        r"We do not assume that $A$ is symmetric.",
        r"We drop the assumption that $A$ is symmetric.",
        r"Is $A$ symmetric?",
        r"Here $A$ is symmetric in expectation.",
        r"Here $A$ is diagonal in some basis.",
        r"Here $A$ is not a covariance matrix.",
    ],
)
def test_symmetry_is_not_read_into_other_words(sentence):
    assert verdicts(SQUARE + sentence + QUADRATIC) in ("r", "c", "u")


@pytest.mark.parametrize(
    ("meant", "other"),
    [
        ("a rotation matrix", "a scaled rotation matrix"),
        ("the identity matrix", "a scaled identity matrix"),
        ("the identity matrix", "the negative identity matrix"),
        ("the identity matrix", "not the identity matrix"),
        ("a matrix with orthonormal columns", "a matrix with orthonormal eigenvectors"),
    ],
)
def test_qualified_word_proves_nothing_and_raises_no_alarm(meant, other):
    text = SQUARE + r"Let $A$ be %s. Then \[ \|Ax\|^2 = \|x\|^2. \]"
    assert verdicts(text % meant) == "p"
    assert verdicts(text % other) == "u"


@pytest.mark.parametrize("wording", ["by construction", "of course", "not only"])
def test_property_in_an_unread_wording_raises_no_alarm(wording):
    assert verdicts(SQUARE + f"Here $A$ is {wording} symmetric." + QUADRATIC) in ("p", "u")
    assert verdicts(SQUARE + f"Here $B$ is {wording} symmetric." + QUADRATIC) == "c"


def test_positive_entries_do_not_make_a_symmetric_matrix_definite():
    text = SQUARE + r"Let $A$ be a %s matrix with positive entries. Then \[ |\det A| = \det A. \]"
    assert verdicts(text % "diagonal") == "p"
    assert verdicts(text % "symmetric") == "u"


@pytest.mark.parametrize(
    ("real", "other"),
    [
        (r"Let $A \in \mathbb{R}^{n \times n}$.", r"Let $A \in \mathbb{C}^{n \times n}$."),
        (r"Let $A$ be a real matrix.", r"Let $A$ be a complex matrix."),
        (r"Let $A \in \mathbb{R}^{n \times n}$ be unitary.", r"Let $A$ be unitary."),
        ("Let $A$ be Hermitian.\n% symderive: A real\n", r"Let $A$ be Hermitian."),
        (r"Let $B$ be a real matrix and $A = 2B$.", r"Let $B$ be a complex matrix and $A = 2B$."),
    ],
)
def test_real_identity_is_not_proved_of_complex_symbols(real, other):
    step = r" Then \[ \|A\|_F^2 = \operatorname{tr}(A^T A). \]"
    assert verdicts(real + step) == "p"
    assert verdicts(other + step) == "u"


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
