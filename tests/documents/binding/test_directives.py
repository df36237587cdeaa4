import pytest

from symderive.api.checking import check_text
from tests.documents.marked import verdicts

QUADRATIC = r"\[ \nabla_x (x^T R x) = 2 R x \]"


@pytest.mark.parametrize(
    "directive",
    ["R symmetric", "$R$ is positive definite", r"x \in \mathbb{R}^n, R symmetric", r"R \succ 0"],
)
def test_property(directive):
    assert verdicts(QUADRATIC) == "u"
    assert verdicts(f"% symderive: {directive}\n{QUADRATIC}") == "p"
    assert verdicts(f"<!-- symderive: {directive} -->\n\n{QUADRATIC}", "md") == "p"


@pytest.mark.parametrize(("order", "expected"), [("claim", "c"), ("given", "g"), ("skip", "")])
def test_order_governs_the_next_formula_alone(order, expected):
    assert verdicts(f"% symderive: {order}\n{QUADRATIC} Also \\[ a + a = 2a \\]") == expected + "p"


def test_order_inside_a_display_governs_its_row():
    rows = "\\begin{align} 2(a + b) &= 2a + 2b \\\\\n &= 2a - 2b %s\n \\end{align}"
    assert verdicts(rows % "") == "pr"
    assert verdicts(rows % "% symderive: skip: a deliberate mistake") == "p"


def test_skipped_stretch():
    text = "% symderive: skip begin\n\\[ 1 = 2 \\] \\[ 2 = 3 \\]\n% symderive: skip end\n"
    text += r"\[ 2 + 2 = 4 \]"
    assert verdicts(text) == "p"


def test_reset_forgets():
    assert verdicts(f"% symderive: R symmetric\n% symderive: reset\n{QUADRATIC}") == "u"


def test_claims_follow_from_an_assumption_and_then_from_each_other():
    text = (
        "% symderive: $c > 0$, $a \\in \\mathbb{R}$; assume $c (2x - a) = 0$\n\\begin{align}\n"
        "2 c x &= c a \\\\ % symderive: claim\n x^* &= # % symderive: claim\n\\end{align}"
    )
    assert verdicts(text.replace("#", "a / 2")) == "pp"
    assert verdicts(text.replace("#", "2 a")) == "pr"


def test_unknown_directive_is_noted():
    notes = check_text("% symderive: frobnicate\n\\[ a + a = 2a \\]", "tex").notes
    assert [(note.code, note.line) for note in notes] == [("bad-directive", 1)]


def test_value_of_one_norm_does_not_define_the_norm():
    text = "% symderive: \\|u\\| = 1\nLet $u, v \\in \\mathbb{R}^n$. Then \\[ \\|#\\|^2 = 1 \\]"
    assert verdicts(text.replace("#", "u")) in "pt"
    assert verdicts(text.replace("#", "v")) in "cru"
