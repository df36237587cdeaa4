import pytest

from symderive import SymderiveError
from symderive.publish.prose import Span, as_latex, as_markdown, read_prose


def test_markup_is_maths_code_and_emphasis():
    prose = read_prose("Take $A^T b$,\n  call `solve_it` *once*.")
    assert as_latex(prose) == r"Take $A^T b$, call \texttt{solve\_it} \emph{once}."
    assert as_markdown(prose) == "Take $A^T b$, call `solve_it` *once*."


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("R&D is 50% of #1", r"R\&D is 50\% of \#1"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("from $5 to $6", r"from \$5 to \$6"),
        (r"\$x\$", r"\$x\$"),
        ("2 * 3 * 4", "2 {*} 3 {*} 4"),
        ('a "word"', "a ``word''"),
        ("λ ≥ Σ", r"\ensuremath{\lambda} \ensuremath{\ge} \ensuremath{\Sigma}"),
        ("$5% x$", r"$5\% x$"),
        ("cafe\u0301", "café"),
    ],
)
def test_text_stays_text_in_latex(text, latex):
    assert as_latex(read_prose(text)) == latex


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("<script>", r"\<script\>"),
        ("# not a heading", r"\# not a heading"),
        ("- not a list", r"\- not a list"),
        ("1. not a list", r"1\. not a list"),
        ("[a](b)", "&#91;a&#93;(b)"),
    ],
)
def test_text_stays_text_in_markdown(text, markdown):
    assert as_markdown(read_prose(text)) == markdown


@pytest.mark.parametrize("text", ["$x^{2$", "$x}{$"])
def test_a_formula_cannot_leave_a_brace_open(text):
    with pytest.raises(SymderiveError, match="unbalanced braces"):
        read_prose(text)


def test_escaped_braces_need_no_partner():
    assert read_prose(r"$\{x$") == (Span("maths", r"\{x"),)
