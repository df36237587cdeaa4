"""A seeded sample of the trials of cases, labels, triangular sums and recurrences."""

import pytest

from symderive import terms as t
from tests.soundness.selections import KINDS, I, J, N, X, indicator, is_proved, member, trial


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_nothing_false_is_proved_and_nothing_true_refuted(kind):
    outcomes = {trial(kind, seed) for seed in range(25)}
    assert {"true, and proved", "false, and not proved"} <= outcomes
    assert not any(outcome.startswith("FAULT") for outcome in outcomes)


def test_what_one_case_needs_is_not_assumed_of_the_others():
    root = t.Power(t.Apply("sqrt", X), t.number(2))
    assert not is_proved(t.Equation(t.Cases(X, ">", root, t.number(7)), X), t.Context())


def test_a_range_that_starts_later_does_not_hold_the_first_index():
    first = indicator(t.subtract(t.IndexValue(I), t.number(1)), "=")
    assert is_proved(t.Equation(t.SumOver(I, first), t.number(1)), t.Context())
    later = t.SumOver(I, first, t.Size.of(3))
    assert not is_proved(t.Equation(later, t.number(1)), t.Context())


def test_terms_beyond_a_limit_are_not_taken_to_be_defined():
    gap = t.subtract(member("u", I), member("u", J))
    pairs = t.SumOver(I, t.SumOver(J, t.Quotient(gap, gap), None, t.Shifted(I, -1)))
    assert not is_proved(t.Equation(pairs, t.number(0)), t.Context())


def test_a_premise_about_one_size_does_not_serve_an_induction():
    total, count = t.SumOver(I, member("u", I)), t.SizeValue(N)
    premise = t.Equation(member("u", N), t.number(1))
    assert not is_proved(t.Equation(total, count), t.Context(premises=(premise,)))
