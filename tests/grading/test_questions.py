"""Questions are paired by their labels, in every format."""

import json

import pytest

from symderive.grading.labels import label_at

KEY = r"""Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$.
\begin{enumerate}
\item Expand. \[ (AB)^T = B^T A^T \]
\item Differentiate. \[ \nabla_x \|x\|^2 = 2x \]
\item Expand. \[ (A + B) x = Ax + Bx \]
\end{enumerate}"""
ONE, TWO, THREE = "$B^T A^T$", "$3x$", "$Bx + Ax$"


def marks(results):
    return "".join(result.answer[0] for result in results)


@pytest.mark.parametrize(
    "label",
    ["## Problem N\n", "**QN.** ", "N. ", "N) ", "#N ", "### N\n", "Exercise N: ", "- Answer N: "],
)
def test_labels_pair_questions_that_are_skipped_or_out_of_order(grade, label):
    text = "\n".join(label.replace("N", n) + answer for n, answer in (("3", THREE), ("2", TWO)))
    assert marks(grade(KEY, text, key_kind="tex")) == "mwr"


@pytest.mark.parametrize(
    "form",
    [
        r"\begin{enumerate} \item %s \item %s \item %s \end{enumerate}",
        r"\begin{questions} \question %s \question[5] %s \question %s \end{questions}",
        r"\section{First} %s \section{Second} %s \section{Third} %s",
        r"\begin{problem} %s \end{problem}" * 3,
        r"\newcommand{\q}[1]{\par\textbf{Question #1}} \q{1} %s \q{2} %s \q{3} %s",
        "\\item[1.] %s\n\\paragraph{Problem 2} %s\n\\section*{3} %s",
    ],
)
def test_latex_has_many_ways_to_start_a_question(grade, form):
    assert marks(grade(KEY, form % (ONE, TWO, THREE), "tex", "tex")) == "rwr"


def test_unnumbered_items_that_are_too_few_mark_nothing_wrong(grade):
    text = rf"\begin{{enumerate}} \item {ONE} \item {THREE} \end{{enumerate}}"
    assert marks(grade(KEY, text, "tex", "tex")) == "rur"


def test_numbered_steps_start_no_question(grade):
    text = f"Problem 1\n1. swap\n2. transpose\n3. get {ONE}\n\n2. {TWO}\n"
    assert marks(grade(KEY, text, key_kind="tex")) == "rwm"


def test_a_solved_unknown_is_a_variable_again_in_the_next_question(grade):
    text = f"1. {ONE}, and $x = A^{{-1}} c$ solves it\n2. $2x$\n3. {THREE}"
    assert marks(grade(KEY, text, key_kind="tex"))[1:] == "rr"


def test_a_notebook_counts_lines_in_their_cell_and_runs_no_code(grade):
    sources = [("markdown", "# Q1"), ("code", "print(B.T @ A.T)"), ("markdown", "# Q2\ngrad = 3*x")]
    cells = [{"cell_type": kind, "source": source} for kind, source in sources]
    results = grade(KEY, json.dumps({"cells": cells}), "ipynb", "tex")
    assert marks(results) == "uwm"
    assert (results[1].first_wrong_cell, results[1].first_wrong_line) == (3, 2)


@pytest.mark.parametrize(
    "line",
    ["Problem 1 shows that", "Q1 = AB", "2.5 is the value", "P2^T x", "Answer 12", "(a) = b"],
)
def test_what_only_looks_like_a_label_is_none(line):
    assert label_at(line) is None
