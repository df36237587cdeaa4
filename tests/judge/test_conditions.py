import pytest

from symderive import terms as t
from tests.evaluate.notation import (
    equation,
    eye,
    fact,
    grad,
    inv,
    norm,
    pinv,
    sqrt,
    symbols,
    zero,
)
from tests.judge.asking import judged

A, B = symbols("A B", "n", "n")
X = symbols("X", "m", "n")
u, v = symbols("u v", "n")
c = symbols("c")
TALL = t.SizeOrder(t.Size.of("n"), t.Size.of("m"))


@pytest.mark.parametrize(
    ("step", "needs"),
    [
        ((grad(u.T * A * u, u), 2 * A * u), [fact(A, "symmetric")]),
        ((norm(A * u), norm(u)), [fact(A, "orthogonal")]),
        ((u * u.T * u, u), [fact(u, "unit norm")]),
        ((A * (eye("n") - A), zero("n", "n")), [fact(A, "idempotent")]),
        ((sqrt(c**2), c), [fact(c, "positive")]),
        ((pinv(X) * X, eye("n")), [fact(X, "full column rank")]),
        ((u, v, equation(X * u, X * v), TALL), [fact(X, "full column rank")]),
        (((A * B).T, B * A), [fact(A, "symmetric"), fact(B, "symmetric")]),
    ],
)
def test_the_missing_property_is_named(step, needs):
    judgement = judged(*step)
    assert (judgement.verdict, list(judgement.needs)) == ("conditional", needs)


def test_what_the_text_denies_is_not_offered():
    assert judged(A.T * u, A * u, denied=(fact(A, "symmetric"),)).verdict == "refuted"


def test_what_forces_the_identity_is_not_offered():
    assert judged(A * u, u).verdict == "refuted"
    assert judged(inv(A) * B, B).verdict == "refuted"


def test_cancelling_a_factor_of_unknown_proportions_is_refuted():
    assert judged(u, v, equation(X * u, X * v)).verdict == "refuted"
