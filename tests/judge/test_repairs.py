import pytest

from symderive.latex.print.printer import latex
from tests.evaluate.notation import equation, eye, grad, inv, norm, symbols, tr, zero
from tests.judge.asking import judged

A, B, C = symbols("A B C", "n", "n")
X, y = symbols("X", "m", "n"), symbols("y", "m")
u, v = symbols("u v", "n")
c = symbols("c")
RIDGE = equation(X.T * (X * u - y) + c * u, zero("n"))


@pytest.mark.parametrize(
    ("step", "fix", "slip"),
    [
        (((A * B).T, A.T * B.T), B.T * A.T, "transposing reverses a product"),
        ((inv(A * B), inv(A) * inv(B)), inv(B) * inv(A), "inverting reverses a product"),
        ((grad(norm(u) ** 2, u), u), 2 * u, "a factor of 2 is missing"),
        ((A * (u - v), A * u + A * v), A * u - A * v, "a sign is wrong"),
        ((grad(u.T * A * B * v, v), B.T * A * u), B.T * A.T * u, "a transpose is missing"),
        ((norm(c * u) ** 2, c * (u.T * u)), c**2 * (u.T * u), "a square is missing"),
        (
            (u, (X.T * X + c * eye("n")) * X.T * y, RIDGE),
            inv(X.T * X + c * eye("n")) * X.T * y,
            "an inverse is missing",
        ),
    ],
)
def test_a_slip_is_named_and_mended(step, fix, slip):
    repair = (judgement := judged(*step)).repair
    assert (repair.side, latex(repair.term)) == ("right", latex(fix.term))
    assert judgement.verdict == "conditional" or judgement.reason == slip


def test_without_a_repair_the_difference_is_shown():
    judgement = judged((A + B) * (A + B), A * A + B * B)
    assert judgement.repair is None
    assert latex(judgement.remainder) == "A B + B A"


def test_the_counterexample_can_be_checked_by_hand():
    point = judged(tr(A * B * C), tr(A * C * B)).counterexample.point
    entries = [entry for _, rows in point for row in rows for entry in row]
    assert len(entries) == 12
    assert set(entries) <= {"0", "1", "-1"}
