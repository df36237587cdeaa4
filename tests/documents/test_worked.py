"""Worked examples with numbers: decimals, the right value, ranks and eigenvalues."""

import pytest

from symderive.api.checking import check_text
from tests.documents.marked import mismatches, verdicts

M = r"Let $M = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$. "


def last_step(text):
    return check_text(text, "tex").steps[-1]


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("2/3 = 0.667", "p"),
        ("2/3 = 0.666", "p"),
        ("-2/3 = -0.66", "p"),
        ("2/3 = 0.766", "r"),
        (r"22/7 \approx 3.14", "p"),
        (r"22/7 \approx 3.41", "r"),
        (r"0.4286 = \frac{3}{7}", "p"),
        (r"\sqrt{2} \approx 1.414", "t"),
        (r"\sqrt{2} \approx 1.144", "r"),
        (r"e^{-2} = 0.135", "t"),
        (r"2^{10} \approx 1000", "p"),
        (r"1/7000 \approx 1.43 \times 10^{-4}", "p"),
        (r"1/7000 \approx 1.43 \times 10^{-3}", "r"),
        (r"3/8 \approx 38\%", "p"),
        (r"\arctan 2 \approx 63.4^\circ", "t"),
        (r"2 + 0.1 \cdot 1 = 2.2", "r"),
        (r"0.6 \cdot 0.7 = 0.48", "r"),
        (r"\int_0^1 e^{-x^2}\,dx \approx 0.7468", "t"),
        # Rounded on the way, or by a method that is not exact.
        (r"3 \cdot 0.33 = 1", "u"),
        (r"1/(1.41 - 1.40) = 70.4", "u"),
        (r"100 \sqrt{2} = 141.0", "u"),
        (r"e^{0.5} \approx 1.5", "u"),
        (r"-\log 0.25 = 2.0", "u"),
        (r"\sin 30 = 0.5", "u"),
        (r"1/3 \approx 33.3", "u"),
        (r"\pi \approx 22/7", "u"),
        (r"1/1000 \approx 0", "u"),
        (r"0.5 \cdot 4.02 + 1 = 0.5 \cdot 4.0 + 1", "u"),
    ],
)
def test_decimals_are_correct_to_the_digits_written(formula, verdict):
    assert verdicts(f"We find ${formula}$.") == verdict


def test_a_rounded_value_may_be_carried_forward():
    text = r"""Let $c = 1/3 = 0.33$. @p
    Then $300 c = 100$, and $300 c = 99$."""
    assert not list(mismatches(text))


@pytest.mark.parametrize(
    ("formula", "reason", "fix"),
    [
        (r"\det M = 5", "the value is 3, not 5", "3"),
        (r"\int_0^1 x^6\,dx = 2/3", "the value is 1/7, not 2/3", r"\frac{1}{7}"),
        (r"\det M / 7 = 0.34", "the value is 0.43, not 0.34", "0.43"),
        (
            r"M^2 = \begin{pmatrix} 5 & 4 \\ 9 & 5 \end{pmatrix}",
            "the entry in row 2, column 1 is 4, not 9",
            r"\begin{pmatrix} 5 & 4 \\ 4 & 5 \end{pmatrix}",
        ),
        (
            r"M^{-1} \begin{pmatrix} 1 \\ 0 \end{pmatrix}"
            r" = \begin{pmatrix} 0.67 \\ 0.50 \end{pmatrix}",
            "entry 2 is -0.33, not 0.50",
            r"\begin{pmatrix} 0.67 \\ -0.33 \end{pmatrix}",
        ),
        (r"\operatorname{rank}(M - I) = 2", "the value is 1, not 2", "1"),
    ],
)
def test_a_wrong_number_is_named_and_the_right_one_offered(formula, reason, fix):
    step = last_step(rf"{M} Then \[ {formula}. \]")
    assert (step.verdict, step.reason, step.fix, step.remainder) == ("refuted", reason, fix, None)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (r"Then $\operatorname{rank} M = 2$ and $\operatorname{nullity}(M - 3I) = 1$.", "pp"),
        ("The eigenvalues of $M$ are $1$ and $3$.", "pp"),
        (r"The eigenvalues of $M$ are $\lambda_1 = 3$ and $\lambda_2 = -1$.", "pr"),
        ("So $M$ has eigenvalues $1, 4$.", "pr"),
        ("The eigenvalues of $M$ are $3$ and $3$.", "pr"),
        ("Two of the eigenvalues of $M$ are $3$ and $3$.", "pp"),
        ("The eigenvalues are $1$ and $4$.", "pu"),
        ("Its eigenvalues are $3$ and $1$, with eigenvectors $(1, 1)^T$ and $(1, 0)^T$.", "pppr"),
        (r"Its eigenvalues are $\mu_1 = 3$ and $\mu_2 = 1$. So \[ \mu_1 \mu_2 = \det M. \]", "ppp"),
        ("So $M$ has rank $2$, and $M - I$ has rank two.", "pr"),
        (r"As $\det(M - I) = 0$, the eigenvalues are $1$ and $2$.", "ppr"),
        ("Then $2$ is not an eigenvalue of $M$.", ""),
        ("Then $(1, 1)^T$ is an eigenvector of $M$ with eigenvalue $3$.", "p"),
        ("Then $(1, -1)^T$ is an eigenvector of $M$ with eigenvalue $3$.", "r"),
        (r"Then \[ \det(M - \lambda I) = (\lambda - 1)(\lambda - 3). \]", "p"),
    ],
)
def test_ranks_and_eigenvalues_of_a_written_matrix(sentence, expected):
    assert verdicts(M + sentence).replace("g", "") == expected
