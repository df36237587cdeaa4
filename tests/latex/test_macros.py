import pytest

from symderive.latex.macros.expander import Expander
from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.lexer import untokenize


def expand(text):
    return Expander(MacroTable()).formula(list(Stream(text)))


def expanded(text):
    tokens, problem = expand(text)
    assert not problem
    return untokenize(tokens).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (r"\newcommand{\T}{^\top} A\T", r"A^\top"),
        (r"\newcommand*\inv[1]{#1^{-1}} \inv A \inv{(AB)}", "A^{-1}(AB)^{-1}"),
        (r"\newcommand{\x}[1][i]{x^{(#1)}} \x + \x[j]", "x^{(i)}+x^{(j)}"),
        (r"\newcommand{\p}[2][]{d#1/d#2} \p{x} \p[f]{y}", "d/dxdf/dy"),
        (r"\newcommand{\a}{1} \renewcommand{\a}{2} \providecommand{\a}{3} \a", "2"),
        (r"\def\pair(#1,#2){#2-#1} \pair(a,{b,c})", "b,c-a"),
        (r"\def\twice#1{#1#1} \twice{\twice x}", "xxxx"),
        (r"\def\a{1} \let\b=\a \def\a{2} \a\b", "21"),
        (r"\def\a{1} \edef\b{\a} \def\a{2} \b", "1"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{\bm #1}} \vec x", r"\vec{\bmx}"),
        (r"\DeclareMathOperator{\tr}{tr} \tr A", r"\operatorname{tr}A"),
        (r"\DeclareMathOperator*{\am}{argmin} \am_x", r"\operatorname*{argmin}_x"),
        (r"\DeclarePairedDelimiter\n\|\| \n*{x} \n[\big]{y}", r"\left\|x\right\|\left\|y\right\|"),
        (r"\DeclarePairedDelimiterX{\ip}[2]{<}{>}{#1,#2} \ip{a}{b}", r"\left<a,b\right>"),
        (r"\NewDocumentCommand\n{s O{2} m}{\IfBooleanTF{#1}{!}{}#3_#2} \n x \n*[F]A", "x_2!A_F"),
        (r"\NewDocumentCommand\E{o}{E\IfValueT{#1}{_#1}} \E \E[x]", "EE_x"),
        (r"\newcommand{\I}[1][]{I\ifthenelse{\equal{#1}{}}{}{_#1}} \I \I[n]", "II_n"),
        (r"\newcommand{\I}[1][]{I\ifx&#1&\else_#1\fi} \I \I[n]", "II_n"),
        (r"\def\n{\@ifstar{S}{P}} \n* \n x", "SPx"),
        (r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace} \R", r"\mathbb{R}"),
        (r"\def\x{\ifmmode a\else b\fi} \x", "a"),
        (r"\def\make#1{\def#1##1{(##1)}} \make\f \f x", "(x)"),
        (r"\newenvironment{m}{\begin{bmatrix}}{\end{bmatrix}} \begin{m}1\end{m}",
         r"\begin{bmatrix}1\end{bmatrix}"),
        (r"a \pause + \uncover<2->{b}", "a+b"),
        (r"a \only<1>{?} \only<2->{+ b} \alt<1>{c}{d} \only<+->{e}", "a+bde"),
        (r"\NewDocumentCommand\E{e{_}m}{E\IfValueT{#1}{_#1}[#2]} \E_x y \E z", "E_x[y]E[z]"),
        (r"\def\v#1{\mbox{\boldmath$#1$}} \v x \mbox{if $y$}", r"\boldsymbol{x}\mbox{if$y$}"),
        (r"\def\bs{\boldsymbol} \hat\bs x", r"\hat\boldsymbolx"),
    ],
)  # fmt: skip
def test_definitions_expand_as_in_tex(text, result):
    assert expanded(text) == result


def test_a_loop_defines_a_whole_alphabet():
    loop = r"""\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}
        \def\one#1{\expandafter\def\csname b#1\endcsname{\mathbf{#1}}}
        \each ABC\each"""
    assert expanded(loop + r"\bC \bA \bD") == r"\mathbf{C}\mathbf{A}\bD"


@pytest.mark.parametrize(
    "loop",
    [
        r"\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\noexpand\bm{\x}}}",
        r"\@for\x:=A,B,C\do{\expandafter\edef\csname b\x\endcsname{\noexpand\bm{\x}}}",
        r"\@tfor\x:=ABC\do{\@namedef{b\x}{\bm{\x}}}",
        r"\def\one#1{\csdef{b#1}{\bm{#1}}} \forcsvlist\one{A, B, C}",
    ],
)
def test_the_loops_of_packages_do_the_same(loop):
    assert expanded(loop + r"\bC \bA \bD") == r"\bm{C}\bm{A}\bD"


def test_a_macro_that_only_draws_keeps_its_name():
    tighter = r"\let\old\left \def\left{\mathopen{}\mathclose\bgroup\old}"
    assert expanded(tighter + r"\def\p#1{\left(#1\right)} \p x") == r"\left(x\right)"
    assert expanded(r"\def\bar#1{\@bar{#1}} \def\@bar{\setbox0} \bar x") == r"\barx"
    assert expanded(r"\def\bar#1{\@bar{#1}} \def\@bar{\hat} \bar x") == r"\hat{x}"


def test_a_macro_is_one_argument_however_long_it_is():
    assert expanded(r"\def\a{x+y} \def\b{2n} \frac\a\b + \frac1\b") == r"\frac{x+y}{2n}+\frac1{2n}"


def test_a_body_stands_at_its_call_and_an_argument_at_itself():
    text = r"\def\inv#1{#1^2} \inv{B}"
    tokens = [token for token in expand(text)[0] if token.text != " "]
    assert [text[start:end] for _, start, end in tokens] == ["B", r"\inv{B}", r"\inv{B}"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} \a", r"\a expands past the limit of 100,000 tokens"),
        (r"\def\a#1{\a{#1#1}} \a x", "limit of 100,000 tokens"),
        (r"\def\a{\eqno x\a} \a", "limit of 100,000 tokens"),
        ("{" * 201 + "x" + "}" * 201, "limit of 200"),
        ("x" * 100_001, "limit of 100,000 tokens"),
        (r"\def\a#1#2{#1} \a x", "an argument is missing"),
        (r"\newcommand{\a}{x", "`}` is missing"),
    ],
    ids=["loop", "doubling", "layout", "nesting", "length", "argument", "brace"],
)
def test_a_failure_names_its_cause(text, cause):
    assert cause in expand(text)[1]
