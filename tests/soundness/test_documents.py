from tests.soundness.passages import fault_in


def test_false_step_is_never_passed_or_given_and_true_one_is_proved():
    assert list(filter(None, map(fault_in, range(400)))) == []
