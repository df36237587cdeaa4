import pytest

from symderive.latex.syntax.layout import split_formula
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.statements import Statement, joined
from symderive.latex.tokens.lexer import tokenize


def statements(text):
    return [part for part in split_formula(tokenize(text)) if isinstance(part, Statement)]


def shown(statement):
    sides = [
        spelt(side.node) if side.node else "?" * bool(side.problem) for side in statement.sides
    ]
    signs = [f" {relation.kind} " for relation in statement.relations] + [""]
    chain = "".join(side + sign for side, sign in zip(sides, signs, strict=True))
    return " ".join(filter(None, (statement.opener, statement.role, chain))).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &= b \\ &= c.", ["a = b = c"]),
        (r"a &=& b \nonumber \\[2pt] &=& c", ["a = b = c"]),
        (r"& a \\ &= b", ["a = b"]),
        (r"J &= a \\ J &= b", ["J = a", "J = b"]),
        (r"a &= b \\ &\quad + c \\ &= d", ["a = b+c = d"]),
        (r"a &= b + \\ & + c", ["a = b+c"]),
        (r"a &= b \cdot \\ & c", [r"a = b\cdot c"]),
        (r"a &= \left( b \right. \\ & \left. + c \right)", ["a = (b+c)"]),
        (r"u = a, \quad v = b, \; i = 1, \dots, n", ["u = a", "v = b", r"range i = 1,\dots,n"]),
        (r"G &= a, & c &= b \\ P &= d, & M &= e", ["G = a", "c = b", "P = d", "M = e"]),
        (r"a = b \quad \Rightarrow \quad c = d", ["a = b", "implies c = d"]),
        (r"a = \cdots = b", ["a = b"]),
        (r"a = B C \quad B (C D) e", ["a = BCB(CD)e"]),
        (r"a \buildrel d \over = b", ["a = b"]),
        (
            r"\left\{\begin{aligned} a&=b \\ c&=d \end{aligned}\right. \implies "
            r"\left\{\begin{array}{l} e=f \\ g=h \end{array}\right.",
            ["a = b", "c = d", "implies e = f", "g = h"],
        ),
        (r"a = b \Leftarrow c = d", ["a = b", "implied c = d"]),
        (r"a = b \to c = d", ["a = b", "implies c = d"]),
        (r"a &= b \\ \rightarrow c &= d", ["a = b", "implies c = d"]),
        (r"a = b \to 0", ["a = b to 0"]),
        (r"a \to b = c", ["a to b = c"]),
        (r"a &= b && \text{since $h = m$} \\ &= c \tag{3}", ["a = b = c"]),
        (r"a &= b \;\big|\; \text{expand} \\ &= c", ["a = b = c"]),
        (r"a &= b \\ \intertext{so that} &\overset{(a)}{=} c", ["a = b = c"]),
        (r"a = b \qquad (3)", ["a = b"]),
        (r"a \approx b \le c", ["a approx b <= c"]),
        (r"a := b", ["a := b"]),
        (r"a = b =", ["a = b ="]),
        (r"\min_x f \quad \text{s.t.} \quad a = b", [r"\min_{x}f", "constraint a = b"]),
        (r"a = b \quad \forall i", ["a = b", "forall i"]),
        (r"\sum_{i=1}^n x_i = \underbrace{y}_{=0}", [r"\sum_{i=1}^{n}x_{i} = y"]),
        (r"a = \foo = c", ["a = ? = c"]),
        (r"a = (b = c", ["a = ? = c"]),
    ],
)
def test_a_display_is_cut_into_chains(text, expected):
    assert list(map(shown, statements(text))) == expected


def test_a_constant_is_taken_off_its_side():
    (statement,) = statements(r"a = b + \text{const}")
    assert [(spelt(side.node), side.constant) for side in statement.sides] == [
        ("a", False),
        ("b", True),
    ]


def test_labels_go_to_the_statement_of_their_row():
    found = statements(r"a &= b \tag{1} \\ \label{two} c &= d \\ e &= f \qquad (3)")
    assert [one.labels for one in found] == [("1",), ("two",), ("3",)]


def test_a_reference_on_a_sign_is_kept():
    (found,) = statements(r"a \overset{\eqref{eq:b}}{=} b \stackrel{(\ref{c})}{=} c")
    assert [one.note for one in found.relations] == [r"\eqref{eq:b}", r"(\ref{c})"]


@pytest.mark.parametrize(
    ("below", "expected"),
    [("+ c d", "a = b+cd"), (r"\quad - c + d", "a = b-c+d"), ("+ c = d", "a = b+c = d")],
)
def test_a_display_that_opens_with_a_sign_is_joined_to_the_one_above(below, expected):
    (above,), (rest,) = statements("a = b"), statements(below)
    assert rest.continues and shown(joined(above, rest)) == expected


@pytest.mark.parametrize("text", ["-c = d", "c + d", r"a = b, \quad -c"])
def test_other_displays_continue_nothing(text):
    assert not any(one.continues for one in statements(text))


def test_signs_and_sides_know_their_place():
    text = r"x^2 &= \frac{a}{b} \\ &= c"
    (statement,) = statements(text)
    assert [text[side.start : side.end] for side in statement.sides] == ["x^2", r"\frac{a}{b}", "c"]
    assert [(text[r.start : r.end], r.row) for r in statement.relations] == [("=", 0), ("=", 1)]
