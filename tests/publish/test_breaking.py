from symderive.publish.breaking import INDENT, break_formula
from symderive.publish.widths import measure

LONG = " + ".join(f"A_{i}^T (B_{i} - C_{i}) x" for i in range(8))


def test_a_short_formula_is_left_alone():
    assert break_formula("A x - b", 20) == ["A x - b"]


def test_lines_fit_and_lose_nothing():
    lines = break_formula(LONG, 22)
    assert all(measure(line).width <= 22 for line in lines)
    assert " ".join(line.removeprefix(INDENT) for line in lines) == LONG


def test_breaks_come_before_a_sign_outside_brackets():
    assert all(line.startswith(INDENT + "+ A") for line in break_formula(LONG, 22)[1:])


def test_stretched_brackets_are_not_carried_over_a_break():
    lines = break_formula(rf"\nabla_x \left( {LONG} \right)", 25)
    assert r"\Bigl(" in lines[0] and r"\Bigr)" in lines[-1]
    assert not any(r"\left" in line or r"\right" in line for line in lines)


def test_a_long_product_breaks_with_a_dot():
    lines = break_formula("(A + B)^{-1} " * 2 + "(C D E F G H) (K L M N O P)", 16)
    assert lines[1].startswith(INDENT + r"\cdot (")


def test_nothing_breaks_inside_a_group():
    fraction = rf"\frac{{{LONG}}}{{2}}"
    assert break_formula(fraction, 10) == [fraction]
