"""TeX's groups, conditionals, packages and overlays."""

import pytest

from symderive.api.checking import check_text
from tests.documents.sources.sketch import notes, sketch


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"{\def\k{2}}", 1),
        (r"\textbf{\def\k{2}}", 1),
        (r"\begingroup\def\k{2}\endgroup", 1),
        (r"\bgroup\def\k{2}\egroup", 1),
        (r"\begin{center}{\def\k{2}\end{center}", 1),
        (r"\footnote{\def\k{2}}", 1),
        (r"\newenvironment{e}{\def\k{2}}{}\begin{e}\end{e}", 1),
        (r"\[\def\k{2} \k\]", 1),
        (r"\[{\def\k{2}}", 1),
        (r"{\gdef\k{2}}", 2),
        (r"{\global\def\k{2}}", 2),
        (r"{\global\advance\n 1 \def\k{2}}", 1),
        (r"\AtBeginDocument{\def\k{2}}", 2),
        (r"\mode<presentation>{\def\k{2}}", 2),
        (r"\providecommand{\k}{2}", 1),
        (r"\mode<handout>{\def\k{2}}", 1),
        (r"\vspace{1cm} {\def\k{2}} \small{\def\k{3}}", 1),
        (r"\AtBeginDocument{}{\def\k{2}}", 1),
    ],
)
def test_a_definition_ends_with_its_group(text, meaning):
    assert sketch(rf"\def\k{{1}}{text}" + "\n\nAnd so we have $\\k$", "tex").endswith(
        f"${meaning}$"
    )


def test_each_cell_is_a_group():
    rows = r"\def\k{2} \begin{pmatrix} \k & \k \end{pmatrix} &= \k"
    expected = r"$$\begin{pmatrix}2&2\end{pmatrix}&=1$$"
    assert sketch(rf"\def\k{{1}}\begin{{align}}{rows}\end{{align}}", "tex") == expected
    cells = r"\def\k{1}\begin{tabular}{cc}\def\k{2}$\k$ & $\k$\end{tabular}"
    assert sketch(cells, "tex") == "table[ $2$ $1$ ]"


@pytest.mark.parametrize(
    "test",
    [
        r"\if\relax\detokenize{#1}\relax",
        r"\ifx\\#1\\",
        r"\ifx\relax#1\relax",
        r"\def\t{#1}\ifx\t\empty",
    ],
)
def test_each_way_to_ask_whether_an_argument_is_empty(test):
    text = rf"\newcommand{{\I}}[1][]{{{test} I\else J\fi}} $\I \I[n] \I[\mu]$"
    assert sketch(text, "tex") == "$IJJ$"


def test_a_definition_in_a_formula_lasts_in_markdown():
    assert sketch(r"$\def\k{2} {\def\j{3}} x$ $\k\j$", "md").endswith("$23$")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\newif\ifkey \ifkey a\else b\fi", "b"),
        (r"\newif\ifkey \keytrue \ifkey a\else b\fi", "a"),
        (r"\newif\ifkey {\keytrue} \ifkey a\else b\fi", "b"),
        (r"\newif\ifkey {\global\keytrue} \ifkey a\else b\fi", "a"),
        (r"\newif\ifkey \unless\ifkey a\else b\fi", "a"),
        (r"\newif\ifkey \iffalse \ifkey a\fi b\fi c", "c"),
        (r"\newboolean{k}\setboolean{k}{true}\ifthenelse{\boolean{k}}{a}{b}", "a"),
        (r"\newboolean{k}\ifthenelse{\not\boolean{k}}{a}{b}", "a"),
        (r"\newtoggle{k}\toggletrue{k}\iftoggle{k}{a}{b}", "a"),
        (r"\newbool{k}\notbool{k}{a}{b}", "a"),
        (r"\def\v{2}\ifnum\v>1 a\else b\fi", "a"),
        (r"\def\v{long}\ifthenelse{\equal{\v}{long}}{a}{b}", "a"),
        (r"\def\v{}\ifdef{\v}{a}{b}", "a"),
        (r"\iffalse \ifdef\v{a}{b} \fi c", "c"),
        (r"\ifdefined\seen\endinput\fi a", "branch[ ] a"),
        (r"\ifnum\value{page}>1 a\else b\fi", "branch[ page>1 a ] branch[ b ]"),
        (r"\iftoggle{unset}{a}{b}", "branch[ a ] branch[ b ]"),
    ],
)
def test_a_conditional_shows_its_branch_or_else_both(text, shown):
    assert sketch(text, "tex") == shown


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (r"\ifpdf\def\k{1}\else\def\k{2}\fi $\k$", "$2$?"),
        (r"\def\k{1}\ifpdf\def\k{2}\fi \def\j{\k} $\j$", "$2$?"),
        (r"\ifdef{\x}{\def\k{1}}{\def\k{2}} \let\j\k $\j$", "$2$?"),
        (r"\newif\ifkey \ifpdf\keytrue\fi $\ifkey 1\else 2\fi$", "$12$?"),
        (r"\ifpdf\def\k{1}\fi \providecommand{\k}{2} $\k$", "$1$?"),
        (r"\def\k{1}\unknown{a}{\def\k{2}} $\k$", "$2$?"),
        (r"\IfFileExists{a}{\def\k{1}}{\def\k{2}} $\k$", "$2$?"),
        (r"\expandafter\ifx\csname a\endcsname\relax\def\k{1}\else\def\k{2}\fi $\k$", "$2$?"),
        (r"\unknown{\def\k{2}} $\k$", "$2$"),
        (r"\def\v#1{\ifcat\noexpand#1\relax G\else L\fi} $\v x\v\mu$", "$LG$"),
        (r"$\ifcase\n 1\or 2\fi$", r"$\n12$?"),
        (r"\ifpdf\def\k{1}\else\def\k{ 1}\fi $\k$", "$1$"),
        (r"\ifdefined\k\else\def\k{1}\fi $\k$", "$1$"),
        (r"\ifpdf\def\k{1}\else\def\k{2}\fi \def\k{3} $\k$", "$3$"),
        (r"\def\k{1}\ifpdf\def\k{2}\else $\k$\fi", "$1$"),
    ],
)
def test_a_formula_that_rests_on_an_open_test_has_a_problem(text, last):
    assert sketch(text, "tex").removesuffix(" ]").split()[-1] == last


def test_equations_that_a_switch_hides_are_noted():
    assert notes("\\newif\\ifkey\n\\ifkey \\[ a = b \\] \\fi", "tex") == [(2, "switched-off")]
    assert notes("\\newif\\ifkey\n\\ifkey \\ifnum1=1 $a$\\fi \\fi", "tex") == []
    assert notes("\\newtoggle{key}\n\\iftoggle{key}{$a = b$}{}", "tex") == [(2, "switched-off")]
    assert notes("\\iffalse $a = b$ \\fi", "tex") == []


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (r"\only<+>{a}\only<+>{b}\only<+->{c}", "c"),
        (r"\only<+->{a}\only<+->{b}", "ab"),
        (r"\only<1| handout:0>{a}\only<2>{b}", "b"),
        (r"\only<handout>{a}\only<beamer>{b}", "b"),
        (r"\only{a}<1>\only{b}<2>", "b"),
        (r"\def\swap#1#2{\only<1>{#1}\only<2>{#2}}\swap ab", "b"),
        (r"\temporal<2>{a}{b}{c}\only<3>{d}", "cd"),
        (r"\textcolor<2>{red}{a}", r"\textcolor{red}{a}"),
    ],
)
def test_overlays_are_never_joined(formula, shown):
    assert sketch(f"${formula}$", "tex") == f"${shown}$"


def test_texts_that_replace_each_other_are_branches():
    text = r"\only<1>{a}\only<2->{b}\alt<3>{c}{d}"
    assert sketch(text, "tex") == "branch[ a ] b branch[ c ] branch[ d ]"
    text = r"\begin{overprint}\onslide<1> a \onslide<2> b \end{overprint}"
    assert sketch(text, "tex") == "overprint[ branch[ a ] branch[ b ] ]"


def test_a_group_that_opens_a_frame_is_its_title_unless_it_holds_a_display():
    assert sketch(r"\begin{frame}{On $x$}\end{frame}", "tex") == "frame[ h5(On x) ]"
    assert sketch(r"\begin{frame}{\small\[x\]}\end{frame}", "tex") == "frame[ h5() $$x$$ ]"


def verdicts(preamble, formula):
    shapes = r"Let $P, Q \in \mathbb{R}^{n \times n}$, $u \in \mathbb{R}^n$, $s, t \in \mathbb{R}$."
    report = check_text(rf"{preamble} {shapes} Then \[ {formula} \]", "tex")
    return [step.verdict for step in report.steps]


PHYSICS = r"\usepackage{amsmath,physics}"


@pytest.mark.parametrize(
    ("preamble", "left", "right", "wrong"),
    [
        (PHYSICS, r"\Tr{P - Q}", r"\Tr{P} - \Tr{Q}", r"\Tr{P} + \Tr{Q}"),
        (PHYSICS, r"\exp{s + t}", r"\exp{s} \exp{t}", r"\exp{s} + t"),
        (PHYSICS, r"\dv{s} \cos[2](s)", r"-2 \cos(s) \sin(s)", r"2 \cos(s) \sin(s)"),
        (PHYSICS, r"\comm{P + Q}{Q}", "PQ - QP", "QP - PQ"),
        (PHYSICS, r"\acomm{P}{Q}", "PQ + QP", "PQ - QP"),
        (PHYSICS, r"\ev{P + Q}{u}", "u^T P u + u^T Q u", "u^T P u - u^T Q u"),
        (PHYSICS, r"\ip{u}", "u^T u", "2 u^T u"),
        (PHYSICS + r"\providecommand{\abs}[1]{#1}", r"\abs{-s}", r"\abs{s}", "-s"),
        (r"\providecommand{\exp}{2}", r"\exp(s)^2", r"\exp(2s)", "4 s^2"),
        (r"\usepackage{derivative}", r"\pdv{(s^2 t^2)}{s,t}", "4 s t", "2 s t"),
        ("", r"\MoveEqLeft[3] (PQ)^T", r"Q^T P^T \eqno(2)", r"P^T Q^T \eqno(2)"),
    ],
)
def test_a_package_means_what_it_typesets(preamble, left, right, wrong):
    assert verdicts(preamble, f"{left} = {right}") == ["proved"]
    assert verdicts(preamble, f"{left} = {wrong}") == ["refuted"]


@pytest.mark.parametrize("right", ["2s + 2t", "3s + 3t"])
def test_a_step_that_rests_on_an_open_test_is_unchecked(right):
    preamble = r"\ifdefined\long \def\k{2} \else \def\k{3} \fi"
    assert verdicts(preamble, rf"\k (s + t) = {right}") == ["unchecked"]
