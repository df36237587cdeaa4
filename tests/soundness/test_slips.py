"""The ways in which a false step could slip through, each from the author's own text."""

from symderive.api.checking import check_text
from tests.evaluate.notation import (
    defined,
    equation,
    eye,
    fact,
    grad,
    inv,
    norm,
    optimum,
    symbols,
    zero,
)
from tests.judge.asking import judged, verdict
from tests.soundness.asking import false, true, unprovable

A, B = symbols("A B", "n", "n")
X = symbols("X", "m", "n")
u, w = symbols("u w", "n")
y, z = symbols("y z", "m")
a, b = symbols("a b")

SHAPES = r"Let $A \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$ and $b \in \mathbb{R}^m$. "


def steps(text):
    return [step for step in check_text(text).steps if step.verdict != "given"]


def verdicts(text):
    return [str(step.verdict) for step in steps(text)]


def test_an_inverse_that_never_exists_proves_nothing():
    assert verdict(inv(u * u.T) * u * u.T, eye("n")) == "unchecked"
    assert verdict(inv(X.T * X) * X.T, X.T * inv(X * X.T)) == "unchecked"
    assert true(inv(u * u.T + A) * (u * u.T + A), eye("n"))


def test_hypotheses_that_contradict_each_other_prove_nothing():
    assert verdict(a, b, equation(a, 1), equation(a, 2)) == "unchecked"
    assert verdict(A, B, fact(A, "skew"), fact(A, "positive definite")) == "unchecked"
    assert verdict(a**2 + b, b - 1, equation(a**2, -1)) == "unchecked"


def test_a_proof_lists_the_premises_it_used_and_no_definition():
    model = equation(y, X * w + z)
    assert judged(y - X * w, z, model, equation(a, b)).assumes == (model,)
    assert judged(y - X * w, z, defined(y, X * w + z)).assumes == ()


def test_a_refuted_equation_proves_no_later_step():
    square = r"Let $A, B \in \mathbb{R}^{n \times n}$. We have "
    text = square + r"$$(AB)^T = A^T B^T.$$ Also $$(AB)^T + A = A + A^T B^T.$$"
    first, second = verdicts(text)
    assert first == "refuted"
    assert second != "proved" or steps(text)[1].assumes


def test_a_definition_holds_under_a_derivative_and_a_model_does_not():
    slope = grad(norm(y - X * w) ** 2, w)
    assert true(slope, zero("n"), defined(y, X * w + z))
    assert false(slope, zero("n"), equation(y, X * w + z))
    assert true(slope, -2 * X.T * z, equation(y, X * w + z))


def test_a_constraint_does_not_hold_under_a_derivative():
    for unit in (equation(u.T * u, 1), fact(u, "unit norm")):
        assert false(grad(u.T * u, u), zero("n"), unit)
        assert true(grad(u.T * u, u), 2 * u, unit)


def test_a_model_or_constraint_does_not_hold_under_an_optimum():
    nearest = optimum("argmin", u, norm(u - w) ** 2)
    further = optimum("argmin", u, norm(u - 2 * w) ** 2)
    # Were the equation a constraint, each would be true; so they are questioned, not refuted.
    for step in (
        (optimum("min", w, norm(y - X * w) ** 2), z.T * z, equation(y, X * w + z)),
        (optimum("min", u, u.T * u), 1, equation(u.T * u, 1)),
        (nearest, further, equation(u.T * u, 1)),
    ):
        assert unprovable(*step) and verdict(*step) == "unchecked"
    assert unprovable(nearest, further, fact(u, "unit norm"))


def test_a_size_letter_is_never_one():
    assert verdicts(SHAPES + "Then $$x^T x = x x^T.$$") == ["ill-shaped"]
    assert verdicts(SHAPES + "Then $$x^T A^T b = b^T A x.$$") == ["proved"]


def test_a_step_is_not_saved_by_making_an_earlier_vector_a_scalar():
    earlier = r"We have $$\|u - v\|^2 = u^T u - 2 u^T v + v^T v.$$ Then "
    assert verdicts(earlier + "$$u^T v = v^T u.$$")[-1] == "proved"
    assert verdicts(earlier + "$$u v^T = v u^T.$$")[-1] not in ("proved", "tested")


def test_a_step_that_alone_makes_a_matrix_square_says_so():
    (step,) = steps("For a matrix $A$ we have $$(A^T A)^{-1} A^T = A^{-1}.$$")
    assert step.verdict == "proved"
    assert any("square" in assumed for assumed in step.assumes)


def test_a_stated_layout_is_kept():
    slope = r"Then $$\frac{\partial}{\partial x} (b^T A x) = %s.$$"
    assert verdicts(SHAPES + slope % "A^T b") == verdicts(SHAPES + slope % "b^T A") == ["proved"]
    stated = SHAPES + "<!-- symderive: numerator layout -->\n"
    assert verdicts(stated + slope % "b^T A") == ["proved"]
    assert verdicts(stated + slope % "A^T b") in (["ill-shaped"], ["refuted"])


def test_the_layout_of_earlier_steps_is_kept():
    text = (
        r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. Then "
        r"$$\frac{\partial}{\partial x} (A x) = A.$$ "
        r"Also $$\frac{\partial}{\partial x} (B x) = %s.$$"
    )
    assert verdicts(text % "B") == ["proved", "proved"]
    assert verdicts(text % "B^T")[1] in ("refuted", "conditional")


def test_a_gradient_by_a_matrix_has_the_shape_of_that_matrix():
    text = r"Let $A, X \in \mathbb{R}^{n \times n}$. Then $$\nabla_X \operatorname{tr}(AX) = %s.$$"
    assert verdicts(text % "A^T") == ["proved"]
    assert verdicts(text % "A")[0] in ("refuted", "conditional")


def test_symmetry_is_offered_only_for_a_matrix_that_is_square_without_the_step():
    step = "We have $$(A x)^T = x^T A.$$"
    assert verdicts(r"Let $A \in \mathbb{R}^{n \times n}$. " + step) == ["conditional"]
    denied = tuple(fact(A, held) for held in ("symmetric", "orthogonal", "idempotent"))
    assert judged((A * u).T, u.T * A, denied=denied).verdict == "refuted"


def test_a_condition_is_not_offered_if_the_text_denies_it():
    assert judged(A.T * u, A * u).needs == (fact(A, "symmetric"),)
    assert judged(A.T * u, A * u, denied=(fact(A, "symmetric"),)).verdict == "refuted"


def test_a_condition_is_not_offered_if_it_leaves_only_the_identity():
    assert judged(A * A, A).needs == (fact(A, "idempotent"),)
    assert judged(inv(A) * B, B).verdict == "refuted"
    assert judged(A * B, B, fact(A, "orthogonal")).verdict == "refuted"
