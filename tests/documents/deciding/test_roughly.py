"""What cannot be read exactly is a suspect if one edit proves it, and never an alarm."""

import pytest

from symderive.api.checking import check_text

ALL, SOME = r"\text{Number of all}", r"\text{Number of some}"
NEAR_MISSES = {
    "dots": (
        r"\[ \sum_{i=1}^n a_i x_i = %s \]",
        r"a_1 x_1 %s a_2 x_2 + \cdots + a_n x_n",
        "+",
        "-",
    ),
    "complex": (r"Let $P$ be a complex matrix. Then \[ P P^+ P P^+ = %s \]", "%sP P^+", "", "2 "),
    "words": (
        rf"Then \[ \frac{{{ALL} / n}}{{{SOME} / n}} = %s \]",
        rf"%s\frac{{{ALL}}}{{{SOME}}}",
        "",
        "2 ",
    ),
}


@pytest.mark.parametrize(("text", "side", "right", "wrong"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_near_miss_is_a_suspect(text, side, right, wrong):
    assert check_text(text % (side % right), "tex").steps[-1].verdict == "proved"
    step = check_text(text % (side % wrong), "tex").steps[-1]
    assert step.suspect
    assert step.counterexample
    assert step.fix == side % right


def test_alternating_sum_is_not_suspected():
    text = r"Then \[ \sum_{i=1}^n (-1)^{i+1} a_i = a_1 - a_2 + \cdots + a_n \]"
    (step,) = check_text(text, "tex").steps
    assert (step.verdict, step.suspect) == ("unchecked", False)
