import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Agreement, NoPoint
from symderive.terms import Context, Size, SizeOrder
from tests.evaluate.notation import (
    absolute,
    agrees,
    det,
    differs,
    equation,
    exp,
    eye,
    fact,
    family,
    function,
    index,
    inv,
    log,
    outcome,
    pinv,
    size,
    symbols,
    tr,
)  # fmt: skip

A, B = symbols("A B", "n", "n")
X = symbols("X", "m", "n")
x = symbols("x", "n")
a = symbols("a")
m, n = Size.of("m"), Size.of("n")


def array(table):
    return np.array([[Fraction(entry) for entry in row] for row in table])


def test_a_counterexample_can_be_checked_by_hand():
    found = outcome((A * B).T, A.T * B.T)
    point = {name: array(table) for name, table in found.point}
    assert found.sizes == (("n", 2),)
    assert {*point["A"].flat, *point["B"].flat} == {0, 1}
    assert (array(found.left) == (point["A"] @ point["B"]).T).all()
    assert (array(found.right) == point["A"].T @ point["B"].T).all()
    assert found.left != found.right


def test_a_shrunk_counterexample_still_meets_the_hypotheses():
    found = outcome(A * B, B * A, fact(A, "positive definite"), fact(B, "orthogonal"))
    point = {name: array(table) for name, table in found.point}
    assert (point["A"] == point["A"].T).all()
    assert np.linalg.eigvalsh(point["A"].astype(float)).min() > 0
    assert (point["B"].T @ point["B"] == np.eye(len(point["B"]))).all()


def test_members_and_indices_are_named():
    member, i = family("u"), index("i", "n")
    assert [name for name, _ in outcome(member(i), member(1)).point] == ["u_{1}", "u_{2}", "i"]


def test_irrational_values_are_rounded():
    found = outcome(exp(1), 3)
    assert (found.left, found.right) == ((("2.71828",),), (("3",),))


def test_what_random_points_miss():
    assert differs(pinv(A) * A, eye("n"))
    assert agrees(pinv(A) * A, eye("n"), fact(A, "invertible"))
    assert differs(det(A), 1, fact(A, "orthogonal"))
    assert differs(function("sign")(a) ** 2, 1)
    assert differs(absolute(a - 20), 20 - a)
    assert differs(pinv(A + eye("n")) * (A + eye("n")), eye("n"))
    assert differs(det(A), 0, fact(A, "idempotent"))
    assert "when n is 1" in outcome(det(x * x.T), 0).reason
    assert differs(det(-A), det(A)) and differs(det(-A), -det(A))


def test_a_claim_that_holds_only_for_small_sizes():
    assert differs((size("n") - 1) * (size("n") - 2) * (size("n") - 3) * (size("n") - 4), 0)


def test_inverses_decide_which_size_is_larger():
    assert agrees(tr(X * inv(X.T * X) * X.T), size("n"))
    assert agrees(tr(X.T * inv(X * X.T) * X), size("m"))
    assert agrees(det(X * X.T), 0, SizeOrder(n, m, strict=True))
    assert differs(det(X * X.T), 0)


@pytest.mark.parametrize(
    ("term", "given"),
    [
        (inv(x * x.T), []),
        (inv(A - A), []),
        (inv(X.T * X), [SizeOrder(m, n, strict=True)]),
        (1 / (a - a) * A, []),
    ],
)
def test_a_term_that_is_never_defined_has_no_point(term, given):
    result = outcome(term, A, *given)
    assert isinstance(result, NoPoint) and result.impossible


def test_only_points_where_both_sides_are_defined_count():
    assert agrees(log(a**2), 2 * log(a))
    assert agrees(a / a, 1)


def test_a_counterexample_has_no_property_that_is_denied():
    assert agrees(det(A), 0, denied=(fact(A, "invertible"),))
    assert differs(tr(A), 0, denied=(fact(A, "invertible"),))


def test_the_witness_stops_at_one_point():
    assert compare(equation(A * inv(A), eye("n")), Context(), thorough=False) == Agreement(1)


@pytest.mark.parametrize(
    ("term", "limit"),
    [
        (tr(symbols("W", 10**6, 10**6)), "entries"),
        (a ** (10**12), "bits"),
        (((a**999) ** 999) ** 999, "bits"),
        (exp(exp(exp(exp(exp(a**2 + 9))))), "large"),
    ],
)
def test_huge_work_is_refused_with_a_reason(term, limit):
    assert limit in outcome(term, 1).reason


def test_results_do_not_depend_on_the_hash_seed():
    script = (
        "from tests.evaluate.notation import *\n"
        "A, B = symbols('A B', 'm', 'n'); x = symbols('x', 'n')\n"
        "print(outcome(A, B, equation(A * x, B * x), fact(x, 'unit norm')))\n"
        "import sys; assert not {'numpy', 'sympy'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script]
    runs = {subprocess.check_output(command, env={"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(runs) == 1 and b"Counterexample" in runs.pop()
