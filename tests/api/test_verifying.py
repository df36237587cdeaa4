import pytest
import sympy as sp

import symderive as sd
from symderive import ops

m, n = sp.symbols("m n", integer=True, positive=True)
A, S = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("S", n, n)
x, b = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)


@pytest.mark.parametrize(
    ("left", "right", "assume", "verdict"),
    [
        (x.T * A.T * b, b.T * A * x, (), "proved"),
        (x.T * A.T * b, "b^T A x", (), "proved"),
        ("$x^T A^T b$", "b^T A x", (), "proved"),
        (x.T * A.T * b, -b.T * A * x, (), "refuted"),
        (S.T * x, S * x, (), "conditional"),
        (S.T * x, S * x, [sp.Q.symmetric(S)], "proved"),
        (S.T * x, S * x, "S symmetric", "proved"),
        (S.T * x, S * x, ~sp.Q.symmetric(S), "refuted"),
        (S * S * S, S, sp.Eq(S * S, S), "proved"),
        (A * x, x, (), "ill-shaped"),
        (A * x, "x", (), "ill-shaped"),
        ("x", "A x", r"A \in \mathbb{R}^{m \times n}", "ill-shaped"),
        (A * x, "A b", r"b \in \mathbb{R}^m", "ill-shaped"),
        (ops.inner(x, b), 0, (), "ill-shaped"),
        (sp.gamma(n), n, (), "unchecked"),
    ],
    ids=str,
)
def test_each_verdict(left, right, assume, verdict):
    step = sd.verify(left, right, assume=assume)
    assert step.verdict == verdict
    assert bool(step) == (verdict == "proved")


def test_a_false_claim_comes_with_a_counterexample_and_a_fix():
    step = sd.verify(ops.derivative(ops.norm(A * x) ** 2, x), A.T * A * x)
    assert step.counterexample["left"] != step.counterexample["right"]
    assert sd.verify(step.fix, 2 * A.T * A * x)


def test_a_proof_lists_what_it_presupposes():
    assert sd.verify(ops.hold(A.T * A).I * A.T * A * x, x).assumes == ("A^T A is invertible",)


@pytest.mark.parametrize("side", ["", r"\frac{x}{", None, [1, 2]])
def test_what_is_no_formula_is_an_error(side):
    with pytest.raises(sd.SymderiveError):
        sd.verify(side, x)
