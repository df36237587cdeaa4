import json
import random

import pytest

from symderive.documents.passages import Boundary, Directive, Formula, Heading, Prose
from symderive.documents.sources import read_text
from symderive.documents.sources.formats import guess_kind
from symderive.errors import SymderiveError
from symderive.latex.tokens.lexer import untokenize


def of_kind(kind, document):
    return [passage for passage in document.passages if isinstance(passage, kind)]


def formulas(text, kind):
    found = of_kind(Formula, read_text(text, kind))
    return ["D:" * f.display + untokenize(f.tokens).replace(" ", "") for f in found]


def prose(text, kind):
    return " ".join("".join(p.text for p in of_kind(Prose, read_text(text, kind))).split())


@pytest.mark.parametrize("kind", ["tex", "md"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$ and \(b\), $$c$$ or \[d\]", ["a", "b", "D:c", "D:d"]),
        (r"$a$$b$", ["a", "b"]),
        ("\\begin{align*}\na &= b \\\\[2pt]\n&= c\n\\end{align*}", [r"D:a&=b\\[2pt]&=c"]),
        (r"\begin{alignat}{2} a &= b \end{alignat}", ["D:a&=b"]),
        (r"$a \text{ if $b$ } c$", [r"a\text{if$b$}c"]),
        (r"It costs \$5, and $x$ costs \$6.", ["x"]),
        ("$$a % = b\n= c$$", ["D:a=c"]),
        ("$$\na\n\n= b\n$$", ["D:a=b"]),
        (r"\newcommand{\T}{^\top} $A\T$", [r"A^\top"]),
        (r"$\newcommand{\T}{^\top}$ $$\def\v#1{\bm #1}$$ $\v x\T$", [r"\bmx^\top"]),
    ],
)
def test_both_formats_find_formulas(text, expected, kind):
    assert formulas(text, kind) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        "% $a = b$\n",
        r"\verb|$a = b$| \lstinline{$a} \mintinline{sh}|$a| \url{a%20$b}",
        "\\begin{verbatim}\n$a = b % \\end{verbatim}",
        "\\begin{lstlisting}[language=R]\nd$x = d$y\n\\end{lstlisting}",
        r"\begin{comment} $a = b$ \end{comment}",
        r"\iffalse $a = b$ \ifx\a\b $c$ \fi $d \iff e$ \fi",
        r"\begin{tikzpicture} \node at ($(a)+(1,0)$) {}; \end{tikzpicture}",
        r"\lstnewenvironment{code}{}{} \begin{code} d$a = d$b \end{code}",
        r"\newcolumntype{C}{>{$}c<{$}}",
        r"\ExplSyntaxOn \cs_new:Npn \a_b:n #1 { $ #1 } \ExplSyntaxOff",
        r"\newcommand{\unused}{$a = b$}",
        r"\newcommand{\hide}[1]{} \hide{$a = b$}",
    ],
)
def test_tex_that_is_not_mathematics(hidden):
    assert formulas(f"$x$ {hidden} $y$", "tex") == ["x", "y"]


@pytest.mark.parametrize(
    "hidden",
    [
        "`$a = b$` and ``x ` $c$``",
        "```python\n$a = b$\n```",
        "````\n```\n$a = b$\n```\n````",
        "~~~\n$$a = b$$\n~~~",
        "```{r}\nd$x = d$y\n```",
        "```{code-cell} ipython3\n$a$\n```",
        "- item\n\n  ```\n  $a = b$\n  ```",
        "    $$a = b$$",
        "<!-- $$a = b$$ -->",
        "<pre>$a = b$</pre>",
        "% $a = b$",
        "{% highlight r %}\nd$x = d$y\n{% endhighlight %}",
        "It costs $5 and that costs $6.",
        "So $5 + $3 = $8, or 5$ and 3$ more.",
        "Set $HOME and $PATH first.",
        "[a link](https://example.org/$a=$b)",
    ],
)
def test_markdown_that_is_not_mathematics(hidden):
    assert formulas(f"$x$\n\n{hidden}\n\n$y$", "md") == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```math\na = b\n```", ["D:a=b"]),
        ("$`a = b`$ and {math}`c`", ["a=b", "c"]),
        ("```{math}\n:label: one\na = b\n```", ["D:a=b"]),
        ("```{math}\na = b\n\nc = d\n```", [r"D:a=b\\c=d"]),
        ("\\begin{equation} a = b (\\#eq:one) \\end{equation}", [r"D:a=b\label{eq:one}"]),
        (r"\begin{split} a &= b \end{split}", [r"D:\begin{split}a&=b\end{split}"]),
        ("+++\ntitle = '$a$'\n+++\n$b$", ["b"]),
        ("Then $$a=b$$ holds", ["D:a=b"]),
        (":::{math}\na = b\n:::", ["D:a=b"]),
        ("```{prf:theorem} Title\n:label: t\n$$a = b$$\n```\n$c$", ["D:a=b", "c"]),
        ("::: {.callout-note}\n$$a = b$$ {#eq-one}\n:::", ["D:a=b"]),
        ("```{=latex}\n\\[a = b\\]\n```", ["D:a=b"]),
        ("> $$\n> a\n> = b\n> $$", ["D:a=b"]),
        ("$$\na\n> b\n+ c\n$$", ["D:a>b+c"]),
        ("1. First\n\n    $$a = b$$", ["D:a=b"]),
        ("$ a = b $ and, for $5, $c$", ["a=b", "c"]),
        (r"$x\_i^\* \in \\{a\\}$", [r"x_i^*\in\{a\}"]),
        (r"\\(\\alpha\\) and \\[b\\]", [r"\alpha", "D:b"]),
        (r"$$a &= \beta \\x &= c$$", [r"D:a&=\beta\\x&=c"]),
        ("Let $$x$$ be such that\n\n$$x = y$$", ["x", "D:x=y"]),
        ("---\ntitle: $a$\nheader-includes:\n  - \\def\\R{r}\n---\n$\\R$", ["r"]),
        ("---\nmath:\n  '\\ip': '<#1, #2>'\n---\n$\\ip ab$", ["<a,b>"]),
    ],
)
def test_markdown_dialects(text, expected):
    assert formulas(text, "md") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee $c$", ["D:a=b", "c"]),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a=b}", ["D:a=b"]),
        (r"\newenvironment{e}{\[}{\]} \begin{e} a=b \end{e} $c$", ["D:a=b", "c"]),
        (r"\def\bm{\begin{bmatrix}}\def\em{\end{bmatrix}} \[\bm 1\em\]",
         [r"D:\begin{bmatrix}1\end{bmatrix}"]),
        (r"\def\bs{\[\begin{split}}\def\es{\end{split}\]} \bs a \es $c$",
         [r"D:\begin{split}a\end{split}", "c"]),
        (r"\NewEnviron{e}{\begin{align}\BODY\end{align}} \begin{e}a\end{e} $c$", ["D:a", "c"]),
        (r"\NewDocumentEnvironment{e}{b}{\[#1\]}{} \begin{e}a\end{e} $c$", ["D:a", "c"]),
        (r"\newenvironment{e}{\align}{\endalign} \begin{e}a\end{e} $c$", ["D:a", "c"]),
        (r"\def\[{\left[}\def\]{\right]} $$E\[x\]$$", [r"D:E\left[x\right]"]),
        (r"\begin {align} a \end {align}", ["D:a"]),
        (r"\newcommand{\A}{\ensuremath{a}} Let \A{} be", ["a"]),
        (r"\def\x{1} \begin{frame}\def\x{2}$\x$\end{frame} $\x$", ["2", "1"]),
        (r"\documentclass{a}\title{$t$}\begin{document}$a$\end{document}$b$", ["a"]),
        (r"\def\x{1}\ifdefined\x\else\def\x{2}\fi $\x$", ["1"]),
    ],
)  # fmt: skip
def test_tex_macros_in_text(text, expected):
    assert formulas(text, "tex") == expected


def test_prose_keeps_words_and_drops_markup():
    tex = r"A \emph{symmetric}~matrix\label{x} \textcolor{red}{here}, by \eqref{e} alone. % no"
    markdown = "A **symmetric** _matrix_ [here](http://a/b), by {eq}`e` alone. <!-- no -->"
    assert prose(tex, "tex") == prose(markdown, "md") == "A symmetric matrix here, by alone."


def test_structure():
    tex = read_text(r"\section*{One} \begin{frame}[t]{Two} \item a \end{frame}", "tex")
    markdown = read_text("One\n---\n\n### Three\n- a\n", "md")
    assert [h.values[:2] for h in of_kind(Heading, tex)] == [(2, "One"), (5, "Two")]
    assert [h.values[:2] for h in of_kind(Heading, markdown)] == [(2, "One"), (3, "Three")]
    assert [b.kind for b in of_kind(Boundary, tex)] == ["begin", "item", "end"]
    assert [b.kind for b in of_kind(Boundary, markdown)] == ["begin", "item", "paragraph", "end"]


@pytest.mark.parametrize(
    ("comment", "kind"),
    [("% symderive: {}\n", "tex"), ("<!-- symderive: {} -->\n", "md"), ("% symderive: {}\n", "md")],
)
def test_a_directive_comes_before_its_formula_with_macros_expanded(comment, kind):
    text = "\\def\\S{M}\n" + comment.format(r"\S symmetric") + f"$$a {comment.format('skip')}= b$$"
    outside, inside, formula = read_text(text, kind).passages[:3]
    assert (outside.text, untokenize(outside.tokens)) == (r"\S symmetric", "M symmetric")
    assert isinstance(inside, Directive) and formula.start < inside.start < formula.end


@pytest.mark.parametrize("kind", ["tex", "md"])
@pytest.mark.parametrize("opener", ["$$", r"\begin{align}"])
def test_an_unclosed_formula_costs_only_itself(opener, kind):
    document = read_text(f"{opener} a = b\n\nAnd so we have\n$$c = d$$", kind)
    broken, whole = of_kind(Formula, document)
    assert "not closed" in broken.problem and not whole.problem
    assert [remark.code for remark in document.remarks] == ["unclosed-formula"]


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\a{x\a}",
        r"\def\t#1{#1#1#1#1#1#1#1#1#1#1}\def\c{" + "x" * 200 + r"}\def\a{\t{\t{\t\c}}}",
    ],
    ids=["loop", "bomb"],
)
def test_a_runaway_macro_costs_only_its_formulas(definition):
    text = definition + r"\def\b{y}" + r"$\a=1$ " * 500 + r"$\b$"
    found = of_kind(Formula, read_text(text, "tex"))
    assert all(r"\a expands past the limit" in formula.problem for formula in found[:-1])
    assert untokenize(found[-1].tokens) == "y"


def test_a_notebook_is_its_text_cells():
    cells = [
        {"cell_type": "markdown", "source": ["$\\def\\a{1}$\n", "```"]},
        {"cell_type": "code", "source": "d$a = b$"},
        {"cell_type": "code", "source": "%%latex\n$\\a$"},
    ]
    text = json.dumps({"cells": cells})
    assert formulas(text, "ipynb") == ["1"]
    assert [number for number, _ in read_text(text, "ipynb").cells] == [1, 3]


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}', "[" * 100_000], ids=range(4))
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(SymderiveError, match="not a notebook"):
        read_text(text, "ipynb")


def test_the_kind_of_standard_input_is_told_from_its_text():
    texts = ["$$a$$", "# A\n5 % more", "\\section{A}", "$a$ % $b$", '{"cells": []}']
    assert [guess_kind(text) for text in texts] == ["md", "md", "tex", "tex", "ipynb"]


WORDS = r"""$ $$ \[ \] \( \) { } { } [ ] # #1 ## % = & \\ \ a b x \a \b \a \def \let \edef
\newcommand \newenvironment \NewDocumentCommand \DeclarePairedDelimiterX \DeclareMathOperator
\begin \end \begin{align} \end{align} \begin{e} \end{e} {e} \begin{verbatim} \begin{frame} \verb
\iffalse \ifx \ifdefined \else \fi \expandafter \csname \endcsname \IfBooleanTF \@ifstar \frac
\ensuremath \text{ \section \item \input \uncover < > ` ``` ```math {math} ::: --- <!-- -->
\foreach \@for \do \only \alt \mbox \boldmath \NewEnviron \align \endalign , := in macros:
symderive: <pre> - 1. * \\( \_ {{< ]( \mathchoice \endgroup é"""
PIECES = [*WORDS.split(), "\n", "\n\n", " ", "    "]


@pytest.mark.parametrize("kind", ["tex", "md"])
def test_any_text_is_read_with_offsets_inside_it(kind):
    generator = random.Random(0)
    for _ in range(1500):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 40)))
        for formula in of_kind(Formula, read_text(text, kind)):
            assert 0 <= formula.start <= formula.end <= len(text), text
            assert all(0 <= start <= end <= len(text) for _, start, end in formula.tokens), text
