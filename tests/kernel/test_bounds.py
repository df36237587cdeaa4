"""Each line that yields a bound is refused where its side condition fails."""

from fractions import Fraction

import pytest

from symderive import terms as t
from symderive.kernel.algebra import scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import ByCases, Certificate, Rejected
from symderive.kernel.labels import JOINT, label, sort_of
from symderive.kernel.proof import Proved, Replay
from symderive.kernel.theory import Statement, Theory
from symderive.search.bounds.prover import OrderProver
from tests.evaluate.notation import (
    absolute,
    bound,
    call,
    context,
    equation,
    expect,
    family,
    index,
    node,
    random,
    symbols,
    zero,
)

a, b, u, A = *symbols("a b"), symbols("u", "n"), symbols("A", "n", "n")
SUM = a + b + u.T * A * u + call("f(#1)", a) + node(t.Largest)(u)
CONVEX, VAGUE = t.Curvature("f(#1)", "convex"), t.Curvature("f(#1)", "smooth")


@pytest.fixture
def theory():
    return Theory(SUM >= 0, context(CONVEX, VAGUE))


def replayed(theory, *lines):
    return Replay(theory, *lines).bounds.of(len(lines) - 1)


def is_proved(claim, *given):
    return OrderProver(Statement(claim, context(*given))).proof(5_000) is not None


def test_a_square_is_not_positive(theory):
    root = theory.lowering.of(a.term)
    assert replayed(theory, by.Square(root))[:2] == (theory.atoms.raised(root, 2), False)
    assert not replayed(theory, by.Square(root), by.Square(root, (), 0)).strict


def test_lines_without_their_side_conditions_are_refused(theory):
    atoms, x, vector, matrix = theory.atoms, *map(theory.lowering.of, (a.term, u.term, A.term))
    ((piece, _),), square, size = next(iter(x)), by.Square(x), t.Size.of("n")
    row, one = atoms.row(size), by.Evident({(): 1})
    largest = atoms.lone(theory.lowering.of(t.Largest(u.term)))[:2]
    beyond = atoms.fixed(t.Size.of(2), sort_of(row))
    forgeries = [
        [by.Evident(x)],
        [square, by.Total(((0, -1),))],
        [square, by.Nonzero(0)],
        [by.Square({((piece, -1),): 1})],
        [by.Square({((piece, Fraction(1, 2)),): 1})],
        [by.Square(atoms.network(atoms.entrywise("log", x)))],
        [by.Square(atoms.delta(row, beyond))],
        [by.Tangent(x, 2)],
        [by.Total(()), by.Divide(x, 0, 0)],
        [by.Total(()), by.Root(0, x, 2, 0)],
        [one, by.Square(vector, ((row, by.Metric(0, matrix, size)),))],
        [by.Total(()), by.Supremum(by.Ceiling(largest), vector, 0)],
        [by.Curved(CONVEX, "roof", t.SCALAR, t.SCALAR, x, scaled(x, 2))],
        [by.Curved(VAGUE, "roof", t.SCALAR, t.SCALAR, x, scaled(x, 2))],
        [one, by.Product(0, 0, ((row, beyond),))],
        [by.Total(((0, 1),))],
    ]
    for lines in forgeries:
        with pytest.raises(Rejected):
            replayed(theory, *lines)


def test_a_range_that_may_be_empty_proves_nothing_beyond_it():
    p, i = family("p"), t.Index("i", t.Size.of("n").minus(1))
    assert not is_proved(a >= 0, a >= p(i), p(i) >= 0)
    assert is_proved(a >= 0, a >= p(index("i", "n")), p(index("i", "n")) >= 0)


def test_a_sum_over_a_range_that_may_be_empty_is_not_positive():
    p, i = family("p"), t.Index("i", t.Size.of("n").minus(1))
    theory = Theory(p(i) > 0, context(p(i) > 0))
    (own,) = theory.atoms.free_labels(theory.goal)
    summing = by.Product(0, 0, *[((own, label(JOINT, sort_of(own))),)] * 2)
    assert replayed(theory, by.Supposed(0)).strict
    assert not replayed(theory, by.Supposed(0), summing).strict


def test_the_semidefinite_order_needs_symmetry():
    skew = A - A.T
    assert not is_proved(bound(A.T * A + skew, "succeq", zero("n", "n")))
    assert is_proved(bound(A.T * A, "succeq", zero("n", "n")))


def test_a_weak_line_does_not_prove_a_strict_claim():
    proof = OrderProver(Statement(a**2 >= 0, context())).proof(5_000)
    with pytest.raises(Rejected):
        Proved(Statement(a**2 > 0, context()), proof.certificate)


def test_no_case_may_be_left_out():
    with pytest.raises(Rejected, match="left out"):
        Proved(Statement(equation(absolute(a), a), context()), ByCases(a.term, (Certificate(),)))


def test_there_are_no_cases_under_an_expectation():
    assert not is_proved(equation(expect(absolute(a)), absolute(expect(a))), random(a))


def test_the_floor_of_a_convex_function_is_its_tangent(theory):
    x = theory.lowering.of(a.term)
    assert not replayed(theory, by.Curved(CONVEX, "floor", t.SCALAR, t.SCALAR, x, x)).poly
