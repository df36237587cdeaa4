"""`--fix` on true formulas, decorated at random, into which one slip has been put."""

import random
from pathlib import Path

import pytest

from tests.cli.samples import SHAPES

PREAMBLE = r"\newcommand{\hl}[1]{\textcolor{red}{#1}} \newcommand{\T}{^\top} % größe" + "\n"
# Summands, each a sign and its factors. A pair is what is right, and the slip that may replace it.
IDENTITIES = {
    r"\nabla_x \|Ax - Bx\|^2": [
        ["", ("2", "4"), r"A\T", "A", "x"],
        [("-", "+"), "2", r"(A\T B + B\T A)", "x"],
        [("+", "-"), "2", (r"B\T", "B"), "B", "x"],
    ],
    r"(A - 3B)\T (A + B) x": [
        ["", r"A\T", ("(A + B)", "(A - B)"), "x"],
        [("-", "+"), ("3", "2"), r"B\T", "A", "x"],
        ["-", "3", r"B\T", ("B", r"B\T"), "x"],
    ],
    r"(A^{-1} + B)\T A\T x": [["", "x"], [("+", "-"), r"B\T", (r"A\T", "A"), "x"]],
}
WRAPPERS = [
    r"\boxed{@}",
    r"\hl{@}",
    r"\underbrace{@}_{\text{a + b}}",
    r"\onslide<2->{@}",
    r"\textcolor{blue}{@}",
    "{@}",
]
BETWEEN_FACTORS = [" ", r"\,", " % A - B\n ", r" \footnote{Not $-$ but so.} ", "  \t"]
BETWEEN_SUMMANDS = [" ", "\n", " \\label{eq:a-b} \\\\\n &\\quad ", " \\nonumber \\\\ & ", " %+\n"]


def decorated(rng, summands):
    """The right side with § in place of one part, and the two ways to fill it."""
    slots = [(i, j) for i, s in enumerate(summands) for j, p in enumerate(s) if type(p) is tuple]
    row, column = rng.choice(slots)

    def wrapped(text, chance):
        return rng.choice(WRAPPERS).replace("@", text) if rng.random() < chance else text

    text = ""
    for i, summand in enumerate(summands):
        sign, *factors = [
            "§" if (i, j) == (row, column) else part[0] if type(part) is tuple else part
            for j, part in enumerate(summand)
        ]
        product = "".join(wrapped(f, 0.15) + rng.choice(BETWEEN_FACTORS) for f in factors)
        text += wrapped(f"{sign} {wrapped(product, 0.2)}", 0.2)
        text += rng.choice(BETWEEN_SUMMANDS) * (i + 1 < len(summands))
    return text, *summands[row][column]


@pytest.mark.parametrize("seed", range(30))
def test_only_the_slip_changes_and_no_verdict_worsens(check, seed):
    rng = random.Random(seed)
    left, summands = rng.choice(sorted(IDENTITIES.items()))
    right, meant, slip = decorated(rng, summands)
    text = f"{PREAMBLE}{SHAPES}\\begin{{align}}\n{left} &= {right}\n\\end{{align}}\n"
    text += "\nWe also have \\[ (AB)\\T = B\\T A\\T \\]\n"
    text = text.replace("\n", rng.choice(["\n", "\r\n"]))
    before = check("a.tex", "--format", "json", files={"a.tex": text.replace("§", slip)}).verdicts
    after = check("a.tex", "--fix", "--format", "json").verdicts
    if r"\T" in meant + slip:  # a symmetric matrix would do as well, so nothing is fixed
        assert before == after == ["conditional", "proved"]
        assert Path("a.tex").read_bytes() == text.replace("§", slip).encode()
    else:
        assert (before, after) == (["refuted", "proved"], ["proved", "proved"])
        assert Path("a.tex").read_bytes() == text.replace("§", meant).encode()
