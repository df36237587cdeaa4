"""A fix that changes the sign keeps its author's spelling."""

import pytest

from symderive.report.fixes.signs import sign_change
from symderive.terms import Relation


@pytest.mark.parametrize(
    ("text", "relation", "fixed"),
    [
        (r"a \geq b", "<=", r"a \leq b"),
        (r"a \le b", ">=", r"a \ge b"),
        (r"a \geqslant b", "<=", r"a \leqslant b"),
        (r"a <b", "<=", r"a \le b"),
        (r"a > b \leq c", ">=", r"a \geq b \leq c"),
        (r"a \succ b", "succeq", r"a \succeq b"),
        ("a ≥ b", "<=", "a ≤ b"),
    ],
)
def test_the_new_sign_is_spelt_as_the_old_one_is(text, relation, fixed):
    start, end, new = sign_change(text, 2, Relation(relation))
    assert text[:start] + new + text[end:] == fixed


def test_a_macro_is_left_alone():
    assert sign_change(r"a \atmost b", 2, Relation.AT_LEAST) is None
