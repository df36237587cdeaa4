"""A seeded handful of the trials of integrals, series and limits."""

from tests.soundness.analysis import analysis_trial


def test_closed_forms_and_values_agree_with_mpmath():
    outcomes = [analysis_trial(seed) for seed in range(20)]
    assert outcomes.count("proved") >= 5 and "refuted" not in outcomes
