"""What each format shows as mathematics, beyond plain TeX and Markdown."""

import json
import re

import pytest

from symderive.api.checking import check_text
from symderive.documents.passages import Directive, Formula
from symderive.documents.sources import read_text
from tests.documents.sources.sketch import notes, sketch


def formulas(text, kind):
    return re.findall(r"\$\S+\$", sketch(text, kind))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> ```\n> code\n\n$a$", ["$a$"]),
        ("- ```\n  $b$\n- $a$", ["$a$"]),
        ("```\n    ```\n$b$\n```\n$a$", ["$a$"]),
        ("- item\n\n      $b$\n\n  $a$", ["$a$"]),
        ("1. % is $a$", ["$a$"]),
        ("A <pre> or <!-- starts it.\n\n$a$", ["$a$"]),
        ("Pay $3 for set_1 and $a$.", ["$a$"]),
        ("- `\n- $a$\n- `", ["$a$"]),
        ("So $$\na\n- b\n=\nc\n$$ and $e$", ["$$a-b=c$$", "$e$"]),
        ("- So\n  $$\na\n+ b\n  $$\n- $c$", ["$$a+b$$", "$c$"]),
        ("> $$\n> a\n> > b\n> $$", ["$$a>b$$"]),
        ("Term\n\n:   One.\n\n    $a$", ["$a$"]),
        ("[^n]: One.\n\n    $a$", ["$a$"]),
        ('=== "Tab"\n\n    $a$\n\n        $b$', ["$a$"]),
        ("<details>\n\n    $a$\n\n</details>\n\n    $b$", ["$a$"]),
        ("```{note} As $a$\n$b$\n```", ["$a$", "$b$"]),
        ("```{python}\n$b$\n```\n```{.tex}\n$b$\n```\n```{{r}}\n$b$\n```\n$a$", ["$a$"]),
        (":::{code-block} tex\n$b$\n:::\n$a$", ["$a$"]),
        ("```{r, x=c(`a`)}\nd$b$c\n```\n$a$", ["$a$"]),
        ("```{raw} latex\n\\[a\\]\n```\n```{raw} html\n$b$\n```", ["$$a$$"]),
        ("\\iffalse\n\n$b$\n\\fi\n\\begin{verbatim}$b$\\end{verbatim} $a$", ["$a$"]),
        ("So $a = `r b`$.", ["$a=`rb`$"]),
        ("```{math} a\n```", ["$$a$$"]),
        ("```{eval-rst}\nSo :math:`a`::\n\n   :math:`b`\n```", ["$a$"]),
        ('---\nheader-includes: "\\\\def\\\\k{1}"\n---\n$\\k$', ["$1$"]),
        ("---\ninclude-in-header:\n  text: |\n    \\def\\k{1}\n---\n$\\k$", ["$1$"]),
        ("---\nmath:\n  '\\k': {macro: '1', title: One}\n---\n$\\k$", ["$1$"]),
        ("<script>x = {macros: {k: ['#1#2', 2, 'a'], j: 'c'}}</script>\n\n$\\k b\\j$", ["$abc$"]),
        ("$\\require{physics}$ $\\tr{a}$", ["$\\tr(a)$"]),
    ],
)  # fmt: skip
def test_markdown(text, expected):
    assert formulas(text, "md") == expected


@pytest.mark.parametrize(
    ("text", "kind", "note"),
    [
        ("Text\n\n    $$a = b$$", "md", (3, "unread-block")),
        ("---\ntitle: x\nmath: [\\a\n---\n", "md", (4, "unread-header")),
        (">" * 101 + " $a$", "md", (1, "unread-block")),
        ("So\n.. math:: a", "rst", (2, "unread-block")),
        ('"""$$a$$"""\nprint "a"', "py", (2, "unread-block")),
        ("Text\n\n+----+\n| :math:`a` |\n+----+", "rst", (3, "unread-block")),
    ],
)
def test_what_cannot_be_read_is_a_note(text, kind, note):
    assert notes(text, kind) == [note]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So :math:`a\n+ b` and `c`:math:, not ``:math:`d``` or `e`.", ["$a+b$", "$c$"]),
        (".. math::\n\n   a\n\n   b", [r"$$a\\b$$"]),
        (".. math:: a\n   + b", ["$$a+b$$"]),
        (".. math::\n   a\n   + b", ["$$a+b$$"]),
        (".. math::\n\t:nowrap:\n\n\ta", ["$$a$$"]),
        ("As::\n\n   :math:`a`\n\n:math:`a` and :math:`b`", ["$a$", "$b$"]),
        (".. :math:`b`\n\n>>> ':math:`b`'\n\n.. code:: tex\n\n   :math:`b`\n\n:math:`a`", ["$a$"]),
        (".. unheard-of:: :math:`a`\n\n   .. note::\n      :math:`b`", ["$a$", "$b$"]),
        (".. note:: So\n   :math:`a`\n\n   .. math:: b", ["$a$", "$$b$$"]),
        ("* .. math:: a\n\n:param x: :math:`b`\n\nterm\n   :math:`c`", ["$$a$$", "$b$", "$c$"]),
        (".. default-role:: math\n\n`a` and `a link <b>`_", ["$a$"]),
        (".. |x| replace:: y\n.. _target: a@b.org\n\nIt is $a$, for $5 or $6.", ["$a$"]),
        (".. raw:: latex\n\n   \\def\\k{1}\n\n:math:`\\k`", ["$1$"]),
        (
            "+----------+-----------+\n| :math:`a | :math:`c` |\n| + b`     |           |\n"
            "+----------+-----------+\n\n:math:`c`",
            ["$a+b$", "$c$", "$c$"],
        ),
    ],
)  # fmt: skip
def test_restructured_text(text, expected):
    assert formulas(text, "rst") == expected


def test_restructured_text_has_headings_and_directives():
    text = "===\nOne\n===\n\nTwo\n---\n\n.. symderive: skip\n\nThree\n-----\n\n:math:`a`"
    assert sketch(text, "rst") == "h1(One) h2(Two) h2(Three) $a$"
    assert [p.text for p in read_text(text, "rst").passages if isinstance(p, Directive)] == ["skip"]


MODULE = '''\
"""Größe $a$."""
raise SystemExit("$b$")  # $b$
class Model:
    é = 1; r""":math:`\\alpha`"""
    def fit(self):
        """Fit.

        Args:

            x: $\\\\beta \\
        + \\theta$

        >>> print("$b$")
        $b$
        """
'''


def test_docstrings_are_read_where_they_stand():
    expected = r"Größe $a$ . docstring[ $\alpha$ docstring[ Fit. Args: x: $\beta+\theta$ ] ]"
    assert sketch(MODULE, "py") == expected
    found = [p for p in read_text(MODULE, "py").passages if isinstance(p, Formula)]
    written = [MODULE[start:end] for p in found for word, start, end in p.tokens if word != " "]
    assert written == ["a", r"\alpha", r"\\beta", "+", r"\theta"]


def test_doubled_backslashes_are_reported_as_commands():
    text = r'"""Let $P, Q \\in \\mathbb{R}^{n \\times n}$. Then $$(PQ)^\\top = P^\\top Q^\\top$$"""'
    (step,) = check_text(text, "py").steps
    assert (step.verdict, step.left, step.fix) == ("refuted", r"(PQ)^\top", r"Q^\top P^\top")


def test_sweave_chunks_are_code():
    text = "$a$\n<<fit, echo=FALSE>>=\nd$x %*% d$y\n@ % done\n$b$ is \\Sexpr{d$x} $c$"
    assert formulas(text, "Rnw") == ["$a$", "$b$", "$c$"]


@pytest.mark.parametrize(
    ("cell_type", "metadata", "source", "expected"),
    [
        ("code", {}, "%%latex\n``So'' it is\n\n    $a$ for ``all''", ["$a$"]),
        ("code", {}, "%%markdown\n`$b$` $a$", ["$a$"]),
        ("raw", {"raw_mimetype": "text/latex"}, "$a$", ["$a$"]),
        ("raw", {"format": "text/restructuredtext"}, ":math:`a`", ["$a$"]),
        ("raw", {"format": "text/html"}, "$b$", []),
        ("raw", {}, "\\[a\\]", ["$$a$$"]),
    ],
)
def test_each_cell_is_read_in_its_own_format(cell_type, metadata, source, expected):
    cell = {"cell_type": cell_type, "metadata": metadata, "source": source}
    assert formulas(json.dumps({"cells": [cell]}), "ipynb") == expected
