"""Eigenvalues, singular values and their vectors, as words tie them to a matrix."""

import pytest

from symderive.api.checking import check_text

EIGEN = (
    r"Let $S = V D V^T$ be the eigendecomposition of the symmetric $d \times d$ matrix $S$,"
    r" with eigenvalues $\mu_1, \dots, \mu_d$ and eigenvectors $v_1, \dots, v_d$."
)
SVD = (
    r"Let $M = P S Q^T$ be the thin SVD of the $m \times k$ matrix $M$, where $m > k$."
    r" Its singular values are $s_1 \ge \dots \ge s_k$, with right singular vectors $q_i$."
)
SYMMETRIC = (
    r"Let $B$ be a symmetric $n \times n$ matrix with eigenvalues $\lambda_1, \dots, \lambda_n$."
)
SQUARE = (
    r"Let $B \in \mathbb{R}^{n \times n}$,"
    r" and let $\lambda_1, \dots, \lambda_n$ be the eigenvalues of $B$."
)
DIAGONAL = r"Let $L$ be diagonal with entries $c_1, \dots, c_n$."
PAIR = (
    r"Let $B \in \mathbb{R}^{n \times n}$ be invertible."
    r" Let $u$ be an eigenvector of $B$ with eigenvalue $\mu$."
)


@pytest.mark.parametrize(
    ("setup", "left", "right", "slip"),
    [
        (EIGEN, r"\operatorname{tr}(S^2)", r"\sum_{i=1}^d \mu_i^2", r"\sum_{i=1}^d \mu_i"),
        (EIGEN, r"\det S", r"\prod_{i=1}^d \mu_i", r"\prod_{i=1}^d \mu_i^2"),
        (EIGEN, "S^2", r"\sum_{i=1}^d \mu_i^2 v_i v_i^T", r"\sum_{i=1}^d \mu_i v_i v_i^T"),
        (EIGEN, r"\log \det S", r"\sum_{i=1}^d \log \mu_i", r"2 \sum_{i=1}^d \log \mu_i"),
        (EIGEN, "S v_j", r"\mu_j v_j", r"-\mu_j v_j"),
        (SVD, r"\|M\|_F^2", r"\sum_{i=1}^k s_i^2", r"\sum_{i=1}^k s_i"),
        (SVD, "M^T M", r"\sum_{i=1}^k s_i^2 q_i q_i^T", r"\sum_{i=1}^k s_i q_i q_i^T"),
        (SYMMETRIC, r"\|B\|_F^2", r"\sum_{i=1}^n \lambda_i^2", r"2\sum_{i=1}^n \lambda_i^2"),
        (SYMMETRIC, r"\det B", r"\prod_{i=1}^n \lambda_i", r"-\prod_{i=1}^n \lambda_i"),
        (SQUARE, r"\operatorname{tr} B", r"\sum_{i=1}^n \lambda_i", r"\sum_{i=1}^n \lambda_i^2"),
        (DIAGONAL, r"\operatorname{tr} L", r"\sum_{i=1}^n c_i", r"\sum_{i=1}^n c_i^2"),
        (PAIR, "B^3 u", r"\mu^3 u", r"\mu^2 u"),
        (PAIR, "(B + 2I) u", r"(\mu + 2) u", r"(\mu - 2) u"),
    ],
    ids=lambda text: text[:24],
)
def test_an_identity_and_its_slip(setup, left, right, slip):
    texts = (rf"{setup} Then \[ {left} = {side}. \]" for side in (right, slip))
    steps = [check_text(text, "tex").steps[-1] for text in texts]
    assert [step.verdict for step in steps] == ["proved", "refuted"], [s.reason for s in steps]
