import pytest

from symderive.documents.outline.blocks import Block
from symderive.documents.outline.builder import outline
from symderive.documents.prose.phrases import plain
from symderive.documents.sources import read_text


def tree(text, kind="tex"):
    """Blocks as (kind, parts), and sentences as their words."""

    def shown(part):
        if isinstance(part, Block):
            return part.kind, [shown(inner) for inner in part.parts]
        return plain(part.words)

    document = read_text(text, kind, "notes")
    return shown(outline(document.passages, document.text))[1]


def test_sections_nest_by_level():
    assert tree(r"\section{A} One. \subsection{B} Two. \section{C} Three.") == [
        ("section", ["one", ("section", ["two"])]),
        ("section", ["three"]),
    ]


def test_environment_ends_where_it_says():
    text = r"\begin{lemma} One. \end{lemma} \begin{proof} Two. \end{proof} Three."
    assert tree(text) == [("theorem", ["one"]), ("proof", ["two"]), "three"]


def test_opening_word_starts_a_block_that_the_next_one_ends():
    assert tree("**Theorem:** One.\n\n**Proof:** Two.\n\n# Next\n\nThree.", "md") == [
        ("theorem", ["theorem : one"]),
        ("proof", ["proof : two"]),
        ("chapter", ["three"]),
    ]


@pytest.mark.parametrize(("heading", "kind"), [("Exercise 4.2", "task"), ("Exercises", "section")])
def test_numbered_heading_is_a_task(heading, kind):
    assert tree(rf"\section{{{heading}}} One.") == [(kind, ["one"])]


def test_footnote_does_not_cut_its_sentence():
    assert tree(r"One\footnote{Aside.} two.") == [("footnote", ["aside"]), "one two"]


def test_items_are_blocks():
    text = r"\begin{itemize} \item One \item Two \end{itemize}"
    assert tree(text) == [("item", ["one"]), ("item", ["two"])]


def test_otherwise_starts_a_sentence():
    assert tree("If one then two, and otherwise three.") == [
        "if one then two , and",
        "otherwise three",
    ]


def test_display_that_opens_with_a_plus_goes_on_with_the_one_before():
    assert tree(r"So \[ a = b \] \[ + c \]") == ["so $"]
    assert tree(r"So \[ a = b \] \[ c \]") == ["so $ $"]
