"""Seeded random trials. benchmarks/soundness.py runs many more of the same."""

from collections import Counter

from symderive import terms as t
from tests.soundness import trials
from tests.soundness.generation import World


def outcomes(trial, count):
    return Counter(map(trial, range(count)))


def test_random_terms_use_every_operator():
    worlds = map(World, range(400))
    seen = {type(part) for w in worlds for part in t.subterms(w.term(w.shape(), 3))}
    kinds = {kind for kind in vars(t).values() if isinstance(kind, type)}
    # The kernel has no law for the last three, and tests/numeric holds their values to NumPy's.
    left_out = {t.Term, t.Binder, t.VariableBinder, t.Cases, t.Largest, t.MatrixFunction}
    left_out.add(t.Unrolled)  # in the trials of selections
    # The operators of the other modules have trials of their own.
    modules = {kind.__module__ for kind in (t.Add, t.Entry, t.Call)}
    core = {kind for kind in kinds if issubclass(kind, t.Term) and kind.__module__ in modules}
    assert core - left_out <= seen


def test_a_rewrite_that_keeps_the_value_is_never_refuted():
    assert outcomes(trials.rewrite_trial, 150)["proved"] > 110


def test_a_mutation_that_changes_the_value_is_never_proved():
    assert outcomes(trials.mutation_trial, 500)["false and not proved"] > 250


def test_normal_forms_and_laws_keep_their_value_under_numpy():
    assert outcomes(trials.normal_form_trial, 350)["same value"] > 250


def test_quotient_summed_over_part_of_a_range_keeps_its_value():
    assert trials.normal_form_trial(20_900) == "same value"


def test_tampered_certificates_are_rejected():
    assert outcomes(trials.tampering_trial, 100) == {"rejected": 100}


def test_a_claim_that_fails_only_at_an_edge_is_never_passed():
    assert outcomes(trials.edge_trial, 60)["false and refuted"] > 17
