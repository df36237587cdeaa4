"""What kind of point a stationary one is: each claim beside a neighbour for which it is false."""

import pytest

import symderive as sd
from symderive import terms as t
from symderive.derive.convexity import Convexity
from symderive.evaluate.points import sample
from tests.derive.random_objectives import objective, x

STATIONARY = "only known to be stationary"


@pytest.mark.parametrize(
    ("formula", "unknowns", "assume", "words"),
    [
        (r"\|Ax - b\|^2 + c \|x\|^2", "x", "c > 0", "unique global minimum"),
        (r"\|Ax - b\|^2 + c \|x\|^2", "x", (), "if c is nonnegative"),
        (r"\|Ax - b\|^2 - c \|x\|^2", "x", "c > 0", STATIONARY),
        (r"\|Ax - b\|^2", "x", (), "semidefinite, so a stationary point is a global minimum"),
        (r"-\|Ax - b\|^2", "x", (), "is a maximum"),
        ("x^T A x + b^T x", "x", "A positive definite", "unique global minimum"),
        ("x^T A x + b^T x", "x", "A symmetric", "if A is positive semidefinite"),
        ("x^2 + y^2 + xy", ["x", "y"], (), "global minimum"),
        ("x^2 + y^2 + 3xy", ["x", "y"], (), STATIONARY),
        ("x^4 + 2x^2", "x", (), "global minimum"),
        ("x^4 - 2x^2", "x", (), STATIONARY),
        (r"x \log x", "x", (), "global minimum"),
        (r"x^2 \log x", "x", (), STATIONARY),
        (r"x + \frac{1}{x}", "x", "x > 0", "global minimum"),
        (r"x + \frac{1}{x}", "x", (), STATIONARY),
        (r"\|X - UV^T\|_F^2", "U", (), "global minimum"),
        (r"\|X - UV^T\|_F^2", ["U", "V"], (), STATIONARY),
    ],
)
def test_a_minimum_is_claimed_only_where_it_is_one(formula, unknowns, assume, words):
    assert words in str(sd.minimize(formula, unknowns, assume=assume))


def test_a_curved_constraint_gives_only_a_stationary_point():
    text = str(sd.minimize("x^T A x", "x", subject_to="x^T x = 1", assume="A positive definite"))
    assert "A x = λ x" in text and STATIONARY in text


def test_without_a_closed_form_the_stationarity_condition_is_given():
    derivation = sd.minimize(r"\sum_{i=1}^n \log(1 + e^{-y_i w^T x_i})", "w")
    last = derivation.steps[-1]
    assert (last.left, last.right) == (r"\sum_{i=1}^n y_i \sigma(-y_i w^T x_i) x_i", "0")
    assert derivation.result is None
    assert "No closed form" in str(derivation) and "global minimum" in str(derivation)


def test_what_is_called_convex_lies_below_its_chords():
    other = t.symbol("y", "n")
    middle = t.Quotient(t.add(x, other), t.number(2))
    objectives = (objective(seed, x) for seed in range(600))
    convex = [term for term in objectives if Convexity([], [x]).of(term) == ()]
    gaps = []
    for seed, term in enumerate(convex):
        values = [t.bind(term, [x], [at]) for at in (x, other, middle)]
        if point := sample(values, t.Context(), seed):
            first, second, between = (point.floats(value)[0][0] for value in values)
            gaps.append((first + second - 2 * between) / (1 + abs(first) + abs(second)))
    assert len(gaps) > 100
    assert not [gap for gap in gaps if gap < -1e-12]
