"""No counterexample may break a premise, and realistic premises must not stand in the way."""

from fractions import Fraction

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Agreement, NoPoint
from tests.evaluate.notation import (
    absolute,
    agrees,
    blocks,
    call,
    context,
    det,
    differs,
    equation,
    expect,
    eye,
    fact,
    family,
    function,
    index,
    inv,
    outcome,
    random,
    sigmoid,
    size,
    symbols,
    total,
    zero,
)

A, D, Q, S = symbols("A D Q S", "n", "n")
X, G = symbols("X", "m", "n"), symbols("G", "m", "m")
u, v, w = symbols("u v w", "n")
a, b, p = symbols("a b p")
i, k = index("i", "n"), index("k", "m")
x, column = family("x"), family("c", "n")


def numbers(counterexample, name):
    return [[Fraction(entry) for entry in row] for row in dict(counterexample.point)[name]]


def test_shrinking_keeps_a_matrix_orthogonal():
    given = equation(A * Q, Q * D), fact(Q, "orthogonal"), fact(D, "diagonal"), fact(A, "symmetric")
    assert agrees(A, Q * D * Q.T, *given)
    rows = numbers(outcome(A, Q * D * Q, *given), "Q")
    assert all(sum(entry**2 for entry in row) == 1 for row in rows)


def test_a_counterexample_shows_the_symbols_of_its_premises():
    assert {name for name, _ in outcome(u, v, equation(X * u, X * v)).point} == {"u", "v", "X"}


def test_a_counterexample_shows_the_values_of_an_unknown_function():
    found = outcome(call("f(#1)", 2 * a), 2 * call("f(#1)", a))
    ((value,),) = numbers(found, "a")
    assert dict(found.point)[f"f({2 * value})"] == found.left


def test_a_saturated_function_does_not_pass_for_a_premise():
    tanh = function("tanh")
    assert agrees(u.T * w, v.T * w, equation(sigmoid(u.T * w), sigmoid(v.T * w)))
    assert agrees(a * p, b * p, equation(tanh(a * p), tanh(b * p)))
    assert differs(a, b, equation(tanh(a * p), tanh(b * p)))


def test_a_recurrence_is_not_refuted_beyond_its_range():
    step = equation(column(t.Shifted(i, 1)), A * column(i))
    assert isinstance(outcome(column(1), A * column(0), step), NoPoint)
    assert agrees(column(3), A * A * column(1), step)
    assert differs(column(3), A * column(1), step)


def test_both_sides_of_a_distant_corner_are_tried():
    assert differs(absolute(1 + a), 1 + a)
    assert numbers(outcome(absolute(a + 500), a + 500), "a")[0][0] >= -1000
    assert agrees(absolute(1 + a**2), 1 + a**2)


def test_a_likelihood_equation_is_solved_exactly():
    stationary = equation(total(i, x(i) / p - (1 - x(i)) / (1 - p)), 0)
    given = stationary, fact(x(i), "binary"), fact(p, "positive"), fact(1 - p, "positive")
    assert agrees(p, total(i, x(i)) / size("n"), *given)
    assert differs(p, total(i, x(i)), *given)


def test_the_claim_shows_where_a_hard_premise_holds():
    scatter = total(k, column(k) * column(k).T)
    stationary = equation(inv(S) * scatter * inv(S), size("m") * inv(S))
    given = stationary, fact(S, "positive definite")
    witness = compare(equation(S, scatter / size("m")), context(*given), thorough=False)
    assert isinstance(witness, Agreement)
    assert differs(S, scatter, *given)


def test_singular_solutions_are_found():
    assert differs(A, zero("n", "n"), equation(A * A, zero("n", "n")))
    assert differs(u, zero("n"), equation(u.T * S * u, 0), fact(S, "positive semidefinite"))
    assert not differs(u, zero("n"), equation(u.T * S * u, 0), fact(S, "positive definite"))


def test_a_block_matrix_is_made_definite():
    whole = blocks([[S, X.T], [X, G]])
    definite = fact(whole, "positive definite")
    assert agrees(det(whole), det(S) * det(G - X * inv(S) * X.T), definite)
    assert differs(det(whole), det(S) * det(G), definite)


def test_uncorrelated_entries_are_not_independent():
    assert differs(expect(u[1] * u[2] ** 2), 0, random(u, zero("n"), eye("n")))
    assert agrees(expect(u[1] * u[2] ** 2), 0, random(u, zero("n"), eye("n"), gaussian=True))
    assert agrees(expect(x(1) ** 3), expect(x(2) ** 3), random(x(i), 0, 1, iid=True))


def test_a_premise_about_moments_is_solved_for_a_constant():
    given = equation(expect((a - w.T * u) * u), zero("n")), random(u), random(a)
    claim = equation(expect(u * u.T) * w, expect(a * u))
    assert isinstance(compare(claim, context(*given), thorough=False), Agreement)
    assert differs(w, expect(a * u), *given)
