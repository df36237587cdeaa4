import pytest
import sympy as sp

import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
LOSS = (A * x - b).T * (A * x - b)


def verdicts(derivation):
    return [step.verdict for step in derivation.steps]


def test_results_are_sympy_in_the_users_own_symbols():
    assert sd.gradient(LOSS, x).result == 2 * A.T * A * x - 2 * A.T * b
    assert sd.hessian(LOSS, x).result == 2 * A.T * A
    assert sd.jacobian(A * x - b, x).result == A
    best = sd.minimize(LOSS, x)
    assert best.result == (A.T * A).I * A.T * b
    assert best.assumes == ("A is of full column rank",)


def test_a_wrong_line_is_refuted_there_and_nowhere_else():
    steps = sd.Derivation(LOSS)
    steps.equals(x.T * A.T * A * x - b.T * A * x - x.T * A.T * b + b.T * b, "multiply out")
    steps.equals(x.T * A.T * A * x + 2 * b.T * A * x + b.T * b, "collect")
    steps.equals(x.T * A.T * A * x + 2 * x.T * A.T * b + b.T * b, "transpose")
    assert verdicts(steps) == ["proved", "refuted", "proved"]
    (failure,) = steps.failures
    with open(failure.file) as script:
        assert '"collect"' in script.readlines()[failure.line - 1]
    assert "[refuted]" in str(steps)
    with pytest.raises(sd.SymderiveError, match="step 2 failed"):
        _ = steps.result


def test_a_line_of_the_wrong_shape_is_recorded():
    assert verdicts(sd.Derivation(A * x).equals(A.T * b)) == ["ill-shaped"]


def test_an_equation_follows_from_the_one_before():
    steps = sd.Derivation().given((A * x, b)).implies((A.T * A * x, A.T * b))
    assert verdicts(steps.implies((A * x, -b))) == ["given", "proved", "refuted"]


def test_cancelling_a_factor_that_is_not_square_fails():
    steps = sd.Derivation().given((A.T * A * x, A.T * b)).implies((A * x, b))
    assert steps.failures == steps.steps[1:]


def test_latex_and_sympy_lines_mix_and_definitions_hold():
    steps = sd.Derivation().define("r", A * x - b).start("r^T r").equals(r"\|Ax - b\|^2")
    assert verdicts(steps) == ["given", "proved"]


def test_a_line_takes_its_shape_from_the_one_before():
    assert sd.Derivation("A^{-1} A").equals("I").steps[0]
    assert verdicts(sd.Derivation("A^{-1} A").equals("2I")) == ["refuted"]


def test_a_later_line_may_settle_sizes_that_were_open():
    assert sd.Derivation().given("Ax = b").implies("x = A^{-1} b").steps[1]
    steps = sd.Derivation(r"\|x\|^2", assume="x vector").equals(r"\sum_{i=1}^n x_i^2")
    assert verdicts(steps.equals(r"\sum_{i=1}^n x_i")) == ["proved", "refuted"]
    assert verdicts(sd.Derivation("A B").equals("B A")) == ["refuted"]


def test_one_derivation_feeds_the_next():
    assert sd.jacobian(sd.gradient(LOSS, x), x).result == 2 * A.T * A
    assert sd.gradient(LOSS, x).equals("2 A^T (Ax - b)", "factor").steps[-1]


def test_a_notebook_gets_typeset_mathematics():
    shown = sd.gradient(LOSS, x)._repr_markdown_()
    assert "$$\n\\begin{aligned}" in shown and r"\text{multiply out}" in shown
    assert "**refuted**" in sd.Derivation("x + 1").equals("x")._repr_markdown_()


def test_a_reason_stays_text():
    steps = sd.Derivation("x + x").equals("2x", r"100% & \input{secret}")
    assert r"100\% \& \textbackslash{}input\{secret\}" in steps.latex()


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda: sd.Derivation().equals(x), "begin one with start"),
        (lambda: sd.Derivation().implies((x, x)), "state one with given"),
        (lambda: sd.Derivation().given(x, b), "a reason is a string"),
        (lambda: sd.Derivation().given(x == b), "write it as .left, right."),
        (lambda: sd.Derivation().define(A * x, b), "only a symbol can be defined"),
        (lambda: sd.Derivation().define("c", "2c"), "in terms of itself"),
    ],
)
def test_misuse_is_explained(misuse, complaint):
    with pytest.raises(sd.SymderiveError, match=complaint):
        misuse()
