from tests.evaluate.notation import eye, inv, ones, symbols, tr
from tests.judge.asking import separates, verdict

A = symbols("A", 5000, 80)


def test_large_written_sizes_are_decided():
    assert separates(inv(A.T * A) * A.T * A, eye(80), 2 * eye(80))
    assert verdict(inv(A * A.T) * A * A.T, eye(5000)) == "unchecked"


def test_a_step_that_depends_on_the_size_is_not_refuted_at_another():
    assert verdict(tr(A * inv(A.T * A) * A.T), 80) == "proved"
    assert verdict(ones(80).T * ones(80), 79) == "unchecked"
