"""A seeded handful of each trial of inequalities."""

from collections import Counter

from tests.soundness import bounds


def outcomes(trial, count):
    return Counter(map(trial, range(count)))


def test_true_bounds_are_proved():
    assert outcomes(bounds.true_trial, 20)["proved"] >= 18


def test_false_bounds_are_refuted():
    found = outcomes(bounds.false_trial, 80)
    assert found["refuted"] >= 75 and not found["tested"]


def test_tampered_weights_are_rejected():
    assert outcomes(bounds.tampering_trial, 200)["rejected"] >= 120
