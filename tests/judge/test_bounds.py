"""Large steps get a verdict. The budgets count work, so these tests need no clock."""

import pytest

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.obstacles import Budget
from symderive.judge import decide
from symderive.judge.explain.repairs import repair
from tests.evaluate.notation import Written, context, defined, det, equation, eye, plain, symbols
from tests.judge.asking import judged, verdict

A, B = symbols("A B", "n", "n")
a = symbols("a")
TWO = Written(t.number(2))


def chain(*factors):
    return Written(t.product(*map(plain, factors)))


def test_numbers_beyond_the_range_of_floats_are_compared_exactly():
    assert verdict((TWO**3001 + TWO**2999) / TWO**3000, 2.5) == "proved"
    assert judged((TWO**3001 + TWO**2999) / TWO**3000, 2).verdict == "refuted"
    assert judged(TWO**3001 * A, TWO**3000 * A).repair is not None


def test_a_counterexample_rounds_long_numbers_unless_that_hides_the_difference():
    assert judged(TWO**400, TWO**402 + 1).counterexample.left == (("2.58225e+120",),)
    assert judged(TWO**400, TWO**400 + 1).counterexample.left == ((str(2**400),),)


def test_a_tower_of_powers_is_over_budget():
    assert judged((((TWO**190) ** 190) ** 190) ** 190 * a, a).code == "over-budget"


def test_definitions_that_square_a_number_again_and_again_are_over_budget():
    names = [symbols(f"z{k}") for k in range(41)]
    steps = [defined(new, old * old + 1) for old, new in zip(names, names[1:], strict=False)]
    assert judged(names[-1], names[-2], defined(names[0], 3), *steps).code == "over-budget"


def test_a_long_product_is_refuted_without_a_search_for_its_repair():
    judgement = judged(chain(*[A, B] * 40).T, chain(*[A.T, B.T] * 40))
    assert (judgement.verdict, judgement.repair) == ("refuted", None)


def test_a_repair_does_not_drop_the_only_matrix():
    judgement = judged(det(3 * eye(70_000)), 3)
    assert (judgement.verdict, judgement.repair) == ("refuted", None)


def test_a_shared_budget_caps_and_pays_for_each_comparison():
    shared, claim = Budget(100), equation(A * B, B * A)
    outcomes = [compare(claim, context(), shrink=False, within=shared) for _ in range(60)]
    assert outcomes[0].left != outcomes[0].right
    assert (outcomes[-1].code, shared.is_spent) == ("over-budget", True)
    assert repair(claim, context(), shared) is None


@pytest.mark.parametrize(("work", "unique"), [(40_000, True), (0, False)])
def test_a_repair_is_unique_only_if_the_search_was_finished(monkeypatch, work, unique):
    monkeypatch.setattr(decide, "_CONDITION_WORK", work)
    decide.forget()
    assert judged((A * B).T, A.T * B.T).repair.unique is unique
    decide.forget()
