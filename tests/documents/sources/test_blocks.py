import json
import random

import pytest

from symderive.documents.passages import Boundary, Formula
from symderive.documents.sources import read_text
from tests.documents.sources.sketch import notes, sketch


@pytest.mark.parametrize(
    ("kind", "text", "name"),
    [
        ("tex", r"\newtheorem{b}{Main Theorem}[section] \begin{b}[Fan] $a$ \end{b}", "theorem"),
        ("tex", r"\newtheorem{h}[thm]{Lemma} \begin{h} $a$ \end{h}", "lemma"),
        ("tex", r"\newtheorem*{obs}{Observation} \begin{obs} $a$ \end{obs}", "observation"),
        ("tex", r"\declaretheorem[style=x,name=Example]{e} \begin{e} $a$ \end{e}", "example"),
        ("tex", r"\begin{cor*} $a$ \end{cor*}", "corollary"),
        ("tex", r"\begin{quotation} $a$ \end{quotation}", "quote"),
        ("tex", r"\begin{Aside} $a$ \end{Aside}", "aside"),
        ("tex", r"\footnote{$a$}", "footnote"),
        ("md", "```{prf:lemma}\n:label: one\n$a$\n```", "lemma"),
        ("md", "````{unheard-of}\n$a$\n```\n$b$\n```\n````", "unheard-of"),
        ("md", ":::{admonition}\n:class: proof, dropdown\n$a$\n:::", "proof"),
        ("md", "```{solution} first\n$a$\n```", "solution"),
        ("md", "```{exercise-start}\n:label: e\n```\n$a$\n```{exercise-end}\n```", "exercise"),
        ("md", '!!! example "Two"\n    $a$', "example"),
        ("md", "???note\n\n    $a$", "note"),
        ("md", "> $a$", "quote"),
        ("md", "> [!NOTE]\n> $a$", "note"),
        ("md", '<div class="box lemma">\n$a$\n</div>', "lemma"),
        ("rst", ".. solution-start:: e\n\n:math:`a`\n\n.. solution-end::", "solution"),
        ("md", "[^one]: $a$", "footnote"),
        ("md", "^[$a$]", "footnote"),
        ("md", r"\begin{thm} $a$ \end{thm}", "theorem"),
        ("qmd", "::: {#exr-first}\n$a$\n:::", "exercise"),
        ("qmd", "::: {.fragment .proof}\n$a$\n:::", "proof"),
        ("qmd", "::: solution\n$a$\n:::", "solution"),
        ("qmd", '::: {.callout-tip title="Solution to 2"}\n$a$\n:::', "solution"),
        ("qmd", "::: {.code-review}\n$a$\n:::", "code-review"),
        ("Rmd", '```{theorem, name="Ky Fan"}\n$a$\n```', "theorem"),
        ("rst", ".. prf:theorem::\n   :label: one\n\n   :math:`a`", "theorem"),
        ("rst", ".. [#one] :math:`a`", "footnote"),
    ],
)  # fmt: skip
def test_a_block_is_named_for_what_it_is(kind, text, name):
    assert sketch(text, kind) == f"{name}[ $a$ ]"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("tex", r"\begin{itemize}\item a \begin{tasks}\task b\end{tasks}\item c\end{itemize}"),
        ("tex", r"\begin{questions}\question[5] a \begin{parts}\part[2] {b}\end{parts}\question c\end{questions}"),  # noqa: E501
        ("md", "- a\n  1. b\n- c"),
        ("md", "(a) a\n\n    (i) b\n(b) c"),
        ("md", "<ul><li>a<ol><li>b</li></ol></li><li>c</li></ul>"),
        ("rst", "- a\n\n  #. b\n\n- c"),
    ],
)  # fmt: skip
def test_lists_nest(kind, text):
    assert sketch(text + "\n\nd", kind) == "list[ * a list[ * b ] * c ] d"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("tex", r"\begin{oneparchoices}\choice $a$ \CorrectChoice $b$\end{oneparchoices}"),
        ("md", "- [ ] $a$\n- [x] $b$"),
    ],
)
def test_options_are_choices(kind, text):
    assert sketch(text, kind) == "choices[ * $a$ * $b$ ]"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("tex", r"\begin{tabular}{c|c} a & $|b|$ \\ c & d \\ \end{tabular}"),
        ("md", "| a | b |\n|---|---|\n| c | d |".replace("b", "$\\vert b\\vert$")),
        ("rst", "=  ===========\na  :math:`|b|`\nc  d\n=  ===========".replace("=  ", "== ")),
    ],
)
def test_each_cell_of_a_table_is_a_paragraph(kind, text):
    cells = sketch(text, kind, paragraphs=True).replace("\\vert", "|")
    assert cells == "table[ a / $|b|$ / c / d / ]"


@pytest.mark.parametrize(
    ("kind", "text", "label"),
    [
        ("qmd", "$$a$$ {#eq-one}\n\nBy @eq-one.", "eq-one"),
        ("md", "$$\na\n$$ (one)\n\nBy {eq}`one`.", "one"),
        ("md", "```{math}\n:label: one\n\na\n```\nBy [](#one).", "one"),
        ("md", "(one)=\n$$a$$\n\nBy \\eqref{one}.", "one"),
        ("md", "$$a$$\n:eqlabel:`one`\n\nBy :eqref:`one`.", "one"),
        ("rst", ".. math:: a\n   :label: one\n\nBy :eq:`one`.", "one"),
        ("rst", ".. math::\n   :name: one\n\n   a\n\nBy :math:numref:`it <one>`.", "one"),
    ],
)
def test_a_label_is_spelt_as_its_reference(kind, text, label):
    assert sketch(text, kind) == f"$$a$$#{label} By @{label} ."


def test_labels_inside_a_formula_stay_there():
    bookdown = "\\begin{align} a (\\#eq:x) \\end{align} By \\@ref(eq:x), a@eq-b.org"
    assert sketch(bookdown, "Rmd") == r"$$a\label{eq:x}$$ By @eq:x , a@eq-b.org"
    assert sketch(r"By \cref{x, y} and \autoref*{z}", "tex") == "By @x @y and @z"


def test_a_footnote_interrupts_its_sentence():
    expected = "Let footnote[ see $b$ ] $a$ be"
    assert sketch(r"Let\footnote{see {$b$}} $a$ be", "tex") == expected
    assert sketch("Let^[[see] $b$] $a$[^2] be", "md") == expected


def test_a_box_is_what_its_title_says_and_starts_no_section():
    expected = "solution[ Solution $a$ ]"
    assert sketch("::: {.callout-tip}\n## Solution\n$a$\n:::", "qmd") == expected
    assert sketch("<details><summary><b>Solution</b></summary> $a$</details>", "md") == expected


def test_a_container_may_span_cells():
    sources = ["::: {.proof}\n$a$", "$b$\n:::\n$c$"]
    cells = [{"cell_type": "markdown", "source": source} for source in sources]
    assert sketch(json.dumps({"cells": cells}), "ipynb") == "proof[ $a$ $b$ ] $c$"


@pytest.mark.parametrize(
    ("kind", "form"), [("tex", "% {}"), ("md", "<!-- {} -->"), ("rst", ".. {}")]
)
def test_a_skip_that_never_ends_is_a_note(kind, form):
    begin, end = (form.format(f"symderive: skip {edge}") + "\n\n" for edge in ("begin", "end"))
    assert notes(begin + end, kind) == []
    assert notes(begin + end + begin, kind) == [(5, "unclosed-skip")]


WORDS = r"""$ $$ a = { } \begin{proof} \end{proof} \begin{itemize} \end{itemize} \item \footnote{
\ifnum \else \fi \only<1> \alt<2> \iftoggle \bgroup \egroup \unless \eqno & ::: :::{note} ```
```{note} ```{math} ```{eval-rst} {exercise-start} ^[ ] [^a]: | |-|-| <ul> </ul> <code> (a)= === ---
:: .. :math:`a` ` +--+ :label: #"""
OPENERS = ["- ", "1. ", "> ", ": ", "(a) ", "!!! a", ".. math::", ".. note:: "]
PIECES = [*WORDS.split(), *OPENERS, *["\n", "\n\n", " ", "   "] * 4, "\t"]


@pytest.mark.parametrize("kind", ["tex", "md", "rst", "py"])
def test_blocks_nest_and_offsets_lie_in_any_text(kind):
    generator = random.Random(1)
    for _ in range(600):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 40)))
        text = f"'''{text} '''" if kind == "py" else text
        opened = []
        for passage in read_text(text, kind).passages:
            assert 0 <= passage.start <= len(text), text
            if isinstance(passage, Formula):
                assert all(0 <= start <= end <= len(text) for _, start, end in passage.tokens), text
            elif isinstance(passage, Boundary) and passage.kind == "begin":
                opened.append(passage.name)
            elif isinstance(passage, Boundary) and passage.kind == "end":
                assert opened.pop() == passage.name, text
        assert not opened, text
