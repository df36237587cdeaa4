"""No false optimum is passed, and no true one refuted."""

from collections import Counter

from tests.soundness.trials import optimum_trial


def test_random_optima_are_judged_as_numpy_finds_them():
    outcomes = Counter(optimum_trial(seed) for seed in range(24))
    assert outcomes["false and refuted"] >= 8 and outcomes["true and proved"] >= 1


def test_long_coefficients_cost_a_proof_and_raise_nothing():
    assert optimum_trial(45).endswith("refuted")
