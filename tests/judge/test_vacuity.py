import symderive as sd
from tests.evaluate.notation import call, equation, fact, inv, optimum, symbols, zero
from tests.judge.asking import judged, separates

A, B = symbols("A B", "n", "n")
X = symbols("X", "m", "n")
u, v, w = symbols("u v w", "n")
y = symbols("y", "m")
a, b = symbols("a b")
NULL = equation(A * u, zero("n"))


def outcome(*step):
    judgement = judged(*step)
    return judgement.verdict, judgement.code


def test_premises_that_force_a_symbol_to_vanish_prove_nothing_about_it():
    for sign in (1, -1):
        judgement = judged(inv(A) * (v + sign * u), inv(A) * v, NULL)
        assert (judgement.verdict, judgement.code) == ("unchecked", "vacuous-premises")
        assert judgement.assumes == (NULL,)
        assert "$u$" in judgement.reason


def test_a_singular_matrix_leaves_the_symbol_free():
    assert separates(A * (v + u), A * v, A * v + u, NULL)


def test_premises_that_force_both_sides_to_vanish_prove_nothing():
    assert outcome(v.T * A * u, 2 * w.T * A * u, NULL) == ("unchecked", "vacuous-premises")


def test_two_models_that_leave_no_room_for_noise():
    noise = symbols("z", "m")
    models = equation(y, X * w + noise), equation(y, X * w)
    assert outcome(X.T * y + X.T * noise, X.T * X * w, *models) == ("unchecked", "vacuous-premises")
    assert outcome(X.T * y, X.T * X * w + X.T * noise, *models) == ("proved", "")


def test_properties_that_only_zero_has():
    both = fact(A, "symmetric"), fact(A, "skew")
    assert outcome(A + B, B - A, *both) == ("unchecked", "vacuous-premises")


def test_a_step_may_say_that_the_thing_is_zero():
    regular = fact(A, "invertible")
    assert outcome(u, zero("n"), NULL, regular) == ("proved", "")
    assert outcome(inv(A) * A * u, inv(A) * zero("n"), NULL) == ("proved", "")
    assert outcome(X.T * (y - X * w), X.T * y - X.T * y, equation(X.T * X * w, X.T * y)) == (
        "proved",
        "",
    )
    assert outcome(u - B * u, zero("n"), NULL, regular) == ("unchecked", "vacuous-premises")


def test_a_value_may_simply_be_zero():
    assert outcome(A * u + v, A * u, equation(v, zero("n"))) == ("proved", "")
    assert outcome(a - b, b - a, equation(a, 2), equation(b, a)) == ("proved", "")


def test_a_symbol_that_is_zero_on_one_branch_only_is_not_forced():
    assert outcome(a * b + a, a, equation(a * b, 0)) == ("proved", "")


def test_the_reason_names_the_premises():
    step = sd.verify(r"\frac{x}{a} + c", "c", assume=["a x = 0"])
    assert step.verdict == "unchecked"
    assert step.reason.endswith("force $x$ to be 0: a x = 0")


def test_a_proof_that_cannot_be_evaluated_says_so():
    least = optimum("min", a, call("f", a))
    judgement = judged(optimum("min", a, 2 * call("f", a)), 2 * least)
    assert judgement.verdict == "proved"
    assert judgement.assumes == (
        "both sides are defined, which could not be confirmed by evaluating them",
    )
