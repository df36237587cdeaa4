import pytest

import symderive as sd


@pytest.mark.parametrize(
    ("equation", "unknown", "value", "conditions"),
    [
        (r"Ax + \lambda x = b", "x", r"(A + \lambda I)^{-1} b", [r"A + \lambda I is invertible"]),
        ("A^T (b - Ax) = 0", "x", "(A^T A)^{-1} A^T b", ["A is of full column rank"]),
        ("X A A^T = B", "X", "B (A A^T)^{-1}", ["A is of full row rank"]),
        ("A^T A X = B - C^T C X", "X", "(A^T A + C^T C)^{-1} B", ["A^T A + C^T C is invertible"]),
        ("X^T = A B", "X", "B^T A^T", []),
        ("a x = a b", "x", "b", ["a is nonzero"]),
        ("e^{at} = b", "t", r"\frac{1}{a} \log(b)", ["a is nonzero", "b is positive"]),
    ],
)
def test_the_unknown_is_isolated_under_stated_conditions(equation, unknown, value, conditions):
    derivation = sd.solve(equation, unknown)
    assert derivation.steps[-1].right == value
    assert list(derivation.assumes) == conditions
    assert all(derivation.steps[1:])


def test_a_system_is_solved_through_the_schur_complement():
    equations = ["Ax + By = c", "Cx + Dy = f"]
    derivation = sd.solve(equations, ["x", "y"], assume=["A square", "D square"])
    assert derivation.assumes == ("A is invertible", "D - C A^{-1} B is invertible")
    assert all(derivation.steps[2:])


def test_an_unknown_between_two_matrices_is_stacked():
    last = sd.solve("A X B + X = C", "X").steps[-1]
    assert last.left == r"\operatorname{vec}(X)"
    assert last and last.right == r"(B^T \otimes A + I)^{-1} \operatorname{vec}(C)"


@pytest.mark.parametrize(
    ("equation", "assume", "obstacle"),
    [
        ("Ax = b", r"A \in \mathbb{R}^{m \times n}", "not declared square"),
        (r"Ax = \lambda x", (), "eigenvalue problem"),
        ("x^2 = a", (), "needs its sign"),
        ("x + e^x = a", (), "not linear"),
        ("a a^T x = b", (), "rank one"),
        ("e^x = -1", (), "may have no solution"),
    ],
)
def test_without_a_closed_form_it_says_why(equation, assume, obstacle):
    derivation = sd.solve(equation, "x", assume=assume)
    assert derivation.result is None and not derivation.failures
    assert obstacle in str(derivation)


def test_a_root_is_taken_once_its_sign_is_known():
    assert sd.solve("x^2 = a", "x", assume="x > 0").steps[-1].right == r"\sqrt{a}"


def test_equations_and_unknowns_must_be_as_many():
    with pytest.raises(sd.SymderiveError, match="as many equations as unknowns"):
        sd.solve("x + y = 1", ["x", "y"])
