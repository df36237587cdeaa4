"""Inequalities through `verify`, `Derivation` and the assertions."""

import pytest
import sympy as sp

import symderive as sd
from symderive.testing import assert_inequality

VECTORS = r"u, v \in \mathbb{R}^n"
x, y = sp.symbols("x y")


def test_verify_takes_a_relation():
    step = sd.verify("u^T v", r"\|u\| \|v\|", VECTORS, relation="<=")
    assert (step.verdict, step.relation) == ("proved", "<=")
    step = sd.verify("u^T v", r"\|u\| \|v\|", VECTORS, relation=r"\geq")
    assert (step.verdict, step.fix, step.fix_side) == ("refuted", r"\le", "relation")


def test_the_semidefinite_order_is_not_entrywise():
    A = sp.MatrixSymbol("A", 3, 2)
    assert sd.verify(A.T * A, 0, relation="succeq").verdict == "proved"
    assert sd.verify(A.T * A, 0, relation=">=").verdict == "refuted"
    assert sd.verify(A, 0, relation="succeq").verdict == "ill-shaped"


@pytest.mark.parametrize("assume", [[x >= 1, x <= y], [r"x \ge 1", r"x \le y"]])
def test_an_inequality_may_be_assumed(assume):
    assert sd.verify(1 / y, 1 / x, assume, "<=").verdict == "proved"
    assert sd.verify(1 / y, 1 / x, assume, "<").fix == r"\le"


def test_a_narrow_sympy_range_is_met():
    assert sd.verify(x, 100, [x >= sp.Rational(999, 10), x <= 101], ">=").verdict == "refuted"


def test_a_proof_lists_the_bounds_that_it_uses():
    step = sd.verify("x + y", "3", [r"x \le 1", r"y \le 2", r"x + y \ge -5"], "<=")
    assert (step.verdict, set(step.assumes)) == ("proved", {r"x \le 1", r"y \le 2"})


def test_a_missing_sign_is_a_condition():
    step = sd.verify("x y^2", "0", relation=">=")
    assert (step.verdict, step.needs) == ("conditional", ("x is positive",))


def test_an_unknown_relation_is_an_error():
    with pytest.raises(sd.SymderiveError, match="a relation is one of"):
        sd.verify(x, y, relation="=<")


def test_a_chain_mixes_equations_and_bounds():
    chain = sd.Derivation(r"\|u + v\|^2", assume=VECTORS)
    chain.equals(r"\|u\|^2 + 2 u^T v + \|v\|^2").then("<=", r"2\|u\|^2 + 2\|v\|^2")
    chain.then("<", r"3\|u\|^2 + 3\|v\|^2")
    assert [step.verdict for step in chain.steps] == ["proved", "proved", "refuted"]
    assert chain.failures[0].file == __file__
    assert r"&\le 2" in chain.latex() and r"\le 2" in chain.markdown()
    assert "≤ 2" in str(chain)


def test_one_inequality_follows_from_the_one_before():
    steps = sd.Derivation().given(y < 0).given((x * y, "<=", 3)).implies(r"x \ge 3/y")
    steps.implies(x <= 3 / y)
    assert [step.verdict for step in steps.steps] == ["given", "given", "proved", "refuted"]


def test_a_chain_whose_signs_disagree_implies_nothing():
    chain = sd.Derivation(x).then("<=", x + 1).then(">=", x)
    with pytest.raises(sd.SymderiveError, match="signs disagree"):
        chain.implies(x <= x + 2 * y**2)


def test_the_assertion_shows_a_counterexample():
    assert_inequality(2 * x * y, x**2 + y**2)
    with pytest.raises(AssertionError, match="x = "):
        assert_inequality(3 * x * y, x**2 + y**2)
