from pathlib import Path

import pytest

from symderive.terms import Code
from tests.evaluate.notation import call, det, equation, expect, eye, inv, optimum, symbols
from tests.judge.asking import judged

u, v = symbols("u v", "n")
a, b = symbols("a b")
STEPS = {
    "unsupported": (optimum("min", a, call("f", a)), optimum("max", a, call("f", a))),
    "over-budget": ((a + b) ** 10**7, a),
    "no-point": (a, b, equation(a * a + b * b, -1)),
    "never-defined": (inv(u * u.T) * u * u.T, eye("n")),
    "unstated-distribution": (expect(u), u),
    "size-one": (det(u * v.T), 0),
}


@pytest.mark.parametrize("code", STEPS)
def test_an_unchecked_step_has_a_code(code):
    judgement = judged(*STEPS[code])
    assert (judgement.verdict, judgement.code) == ("unchecked", code)


def test_every_code_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "verdicts.md").read_text("utf-8")
    assert [code for code in Code if f"| `{code}` |" not in page] == []
