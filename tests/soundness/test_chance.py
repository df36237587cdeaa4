"""No claim about probability gets a verdict that NumPy contradicts."""

import pytest

from tests.soundness.chance import KINDS, tally


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_verdicts_agree_with_numpy(kind):
    counts, wrong = tally(kind, range(12))
    assert wrong == []
    assert counts[True, "proved"] and counts[False, "refuted"]
