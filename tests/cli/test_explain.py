import pytest

from tests.cli.samples import WRONG

HAT = r"""Let $X \in \mathbb{R}^{n \times p}$, and let $S$ be a symmetric $n \times n$ matrix.
Define $H = X (X^T X)^{-1} X^T$. Then

$$(H S H H)^T = H S H$$
"""


def test_it_shows_shapes_definitions_and_hypotheses(check):
    run = check("--explain", "a.md:4", files={"a.md": HAT})
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert run.code == 0 and lines[0].startswith("a.md:4:15: proved")
    assert "shape: X is n x p" in lines and "hypothesis: S is symmetric" in lines
    assert "definition: H := X (X^T X)^{-1} X^T" in lines
    assert "assumes: X^T X is invertible" in lines


def test_a_place_can_be_pasted_from_a_report(check):
    place = check("a.md", files={"a.md": WRONG}).out.partition(" ")[0]
    run = check("--explain", place)
    assert run.code == 1 and "fix: B^T A^T" in run.out


@pytest.mark.parametrize(
    ("place", "cause"),
    [("a.md", "FILE:LINE"), ("a.md:1", "the nearest is at a.md:3:10"), ("b.md:1", "no such file")],
)
def test_a_wrong_place_is_explained(check, place, cause):
    run = check("--explain", place, files={"a.md": WRONG})
    assert run.code == 2 and cause in run.err
