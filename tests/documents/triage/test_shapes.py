import pytest

import symderive as sd

DECLARED = (
    r"Let $M \in \mathbb{R}^{n \times k}$, $x \in \mathbb{R}^n$ and $v \in \mathbb{R}^k$. Then"
)


@pytest.mark.parametrize(
    ("step", "fix"),
    [
        ("x^T M v = v^T M x", "v^T M^T x"),
        ("(M v)^T = M^T v^T", "v^T M^T"),
        (r"\|x\|^2 = x x^T", "x^T x"),
        (r"\nabla_v \|M v - x\|^2 = 2 M (M v - x)", "2 M^T (M v - x)"),
        ("x^T M v = 2 v^T M x", None),
    ],
)
def test_an_ill_shaped_step_gets_a_fix_only_if_it_is_proved(step, fix, tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text(f"{DECLARED}\n\n$${step}$$\n")
    (found,) = sd.check(notes).steps
    assert (found.verdict, found.fix) == ("ill-shaped", fix)
