"""Each strength of independence proves what follows from it, and nothing stronger."""

import pytest

from tests.documents.marked import verdicts

RANDOM = r"Let $X$, $Y$ and $Z$ be real random variables. "
VARIANCES = r" Then \[ \mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y). \]"
SQUARES = r" Then \[ E[X^2 Y^2] = E[X^2] E[Y^2]. \]"
TRIPLE = r" Then \[ E[XYZ] = E[X] E[YZ]. \]"


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $X$ and $Y$ be independent.",
        r"$X$ is independent of $Y$.",
        r"$X$ and $Y$ are independent of each other.",
        r"They are mutually independent.",
    ],
)
def test_independence_splits_every_moment(sentence):
    assert verdicts(RANDOM + sentence + VARIANCES + SQUARES) == "pp"


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $X$ and $Y$ be uncorrelated.",
        r"$X$ is uncorrelated with $Y$.",
        r"They are uncorrelated.",
        r"$X$ and $Y$ are uncorrelated but not independent.",
        "% symderive: X and Y are uncorrelated\n",
    ],
)
def test_no_correlation_splits_second_moments_only(sentence):
    assert verdicts(RANDOM + sentence + VARIANCES + SQUARES) == "pu"


@pytest.mark.parametrize(
    "sentence",
    [
        r"They are not necessarily independent.",
        r"We do not assume independence.",
        r"$X$ and $Y$ need not be independent.",
        r"$X$ and $Y$ are conditionally independent.",
        r"$X$ and $Y$ are independent given $Z$.",
        r"$X$ and $Y$ are almost independent.",
        r"$X$ and $Y$ are independent of $Z$.",
        r"$X$ is the independent variable.",
        r"Are $X$ and $Y$ independent?",
    ],
)
def test_other_words_split_nothing(sentence):
    assert verdicts(RANDOM + sentence + VARIANCES) == "u"


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        (r"$X$, $Y$ and $Z$ are independent.", "p"),
        ("% symderive: X and Y are independent\n% symderive: X and Z are independent\n", "p"),
        (r"$X$, $Y$ and $Z$ are pairwise independent.", "u"),
        (r"$X$ is independent of $Y$. $X$ is independent of $Z$.", "u"),
    ],
)
def test_pairs_are_not_joint_independence(sentence, verdict):
    assert verdicts(RANDOM + sentence + TRIPLE) == verdict
    assert verdicts(RANDOM + sentence + VARIANCES) == "p"


def test_third_moment_is_not_fixed_by_the_second_ones():
    text = RANDOM + r"Then \[ E[(X - E[X])(Y - E[Y])(Z - E[Z])] = 0 \cdot E[X]. \]"
    assert verdicts(text) in ("r", "u")
