from symderive import terms as t
from symderive.judge.decide import forget, is_proved, judge, judgements_made
from tests.evaluate.notation import (
    context,
    defined,
    det,
    equation,
    expect,
    eye,
    fact,
    inv,
    node,
    symbols,
    tr,
    zero,
)
from tests.judge.asking import judged

A, B, C, H = symbols("A B C H", "n", "n")
X = symbols("X", "m", "n")
u, v, w = symbols("u v w", "n")
a, b = symbols("a b")


def test_a_proof_lists_what_the_notation_presupposes():
    judgement = judged(inv(X.T * X) * X.T * X, eye("n"))
    assert judgement.verdict == "proved"
    assert judgement.assumes == (fact(X.T * X, "invertible"),)


def test_a_presupposition_is_given_in_the_authors_symbols():
    assert judged(inv(H) * H, eye("n"), defined(H, X.T * X)).assumes == (fact(H, "invertible"),)


def test_only_the_premises_that_a_proof_needs_are_listed():
    needed, idle = equation(u, A * v), equation(w, B * v)
    assert judged(u.T * w, v.T * A.T * w, needed, idle).assumes == (needed,)
    assert judged(u.T * v, v.T * u, needed).assumes == ()


def test_hypotheses_that_cannot_hold_prove_nothing():
    assert judged(inv(u * u.T) * u * u.T, eye("n")).verdict == "unchecked"
    assert judged(a, b, equation(a * a + b * b, -1), equation(a, a + 1)).verdict == "unchecked"


def test_an_unrelated_contradiction_does_not_hide_a_false_step():
    assert judged(A * B, B * A, equation(a, a + 1)).verdict == "refuted"


def test_sides_of_different_shapes():
    judgement = judged(u * u.T, u.T * u)
    assert (judgement.verdict, "n×n" in judgement.reason) == ("ill-shaped", True)
    assert judged(X * X, zero("m", "n")).verdict == "ill-shaped"


def test_a_true_step_beyond_the_kernel_is_only_tested():
    spectral = node(t.Norm)(A * u * u.T, "2")
    judgement = judged(det(A + B) * det(A - B), det(node(t.Blocks)([[A, B], [B, A]])))
    assert judgement.verdict == "tested"
    assert judged(spectral, tr(A)).verdict != "proved"


def test_an_expectation_needs_something_random():
    judgement = judged(expect(u), u)
    assert (judgement.verdict, "random" in judgement.reason) == ("unchecked", True)


def test_a_claim_is_worked_on_once_whatever_else_is_known():
    forget()
    claim = equation((A * C).T, C.T * A.T)
    assert is_proved(claim)
    assert judge(claim, context(fact(B, "symmetric"))).verdict == "proved"
    assert judgements_made() == 1


def test_a_step_too_large_to_multiply_out_is_tested():
    total = A + B + C + H
    assert judged(total**12, total**6 * total**6).verdict == "tested"
