import pytest

import symderive as sd
from symderive.derive import derivatives, rules
from symderive.terms import Context, Derivative, subterms
from tests.derive.random_objectives import X, objective, x


@pytest.mark.parametrize("variable", [x, X], ids=["vector", "matrix"])
def test_every_step_of_a_random_gradient_is_proved(variable):
    for seed in range(25):
        worked = derivatives.gradient(objective(seed, variable), variable, Context())
        claims = [line for line in worked.lines if line.kind != "definition"]
        assert {line.judgement.verdict for line in claims} == {"proved"}, seed
        assert not any(isinstance(part, Derivative) for part in subterms(worked.results[0]))
        assert len(claims) <= 10


def test_a_wrong_rule_never_reaches_the_reader(monkeypatch):
    monkeypatch.setitem(rules._SLOPES, "cos", rules._SLOPES["cosh"])
    with pytest.raises(sd.SymderiveError, match="no derivation is shown.*refuted"):
        sd.gradient(r"\cos(x)", "x")


def test_the_steps_are_those_of_a_lecture():
    assert [step.reason for step in sd.gradient(r"\|Ax - b\|^2", "x").steps] == [
        "a squared norm is an inner product",
        "multiply out",
        "a scalar equals its transpose",
        "linearity",
        "gradients of linear and quadratic forms",
    ]


def test_the_authors_order_and_transpose_sign_survive():
    derivation = sd.gradient(r"\lambda x^\top x + (b - Ax)^\top (b - Ax)", "x")
    assert r"2 \lambda x - 2 A^\top b + 2 A^\top A x" in derivation.latex()


def test_symmetry_is_used_only_if_it_is_stated():
    assert sd.gradient("x^T A x", "x", assume="A symmetric").steps[-1].right == "2 A x"
    assert sd.gradient("x^T A x", "x").steps[-1].right == "(A + A^T) x"


def test_a_constraint_on_the_variable_is_not_differentiated():
    assert sd.gradient("x^T x", "x", assume="x^T x = 1").steps[-1].right == "2 x"


def test_the_jacobian_of_a_scalar_is_a_row():
    assert sd.jacobian("a^T x", "x").steps[-1].right == "a^T"


def test_the_chain_rule_passes_through_an_arbitrary_function():
    last = sd.gradient("f(Ax + b)", "x", assume="f is a function").steps[-1]
    assert last and last.right == r"A^T \left. \nabla_u f(u) \right|_{u = A x + b}"


@pytest.mark.parametrize(
    ("work", "formula", "variable", "complaint"),
    [
        (sd.gradient, r"\|Ax - b\|^2", "z", "z does not occur.*A, x, b"),
        (sd.gradient, "x^T x", "2x", "one whole symbol"),
        (sd.gradient, "Ax - b", "x", "needs a scalar objective"),
        (sd.gradient, "a^T x = b^T x", "x", "not the equation"),
        (sd.gradient, r"\|Ax - b\|_\infty", "x", "no rule differentiates this norm"),
        (sd.hessian, r"\operatorname{tr}(X^T X)", "X", "is not a matrix"),
        (sd.jacobian, "X^T X", "X", "is not a matrix"),
    ],
)
def test_what_cannot_be_derived_says_why(work, formula, variable, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        work(formula, variable)
