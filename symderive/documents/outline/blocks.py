"""A document as a tree of blocks, whose leaves are sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from symderive.documents.outline.directives import Order
from symderive.latex.syntax.statements import Statement

BlockKind = Literal[
    "chapter",
    "section",
    "theorem",  # its conclusions are no hypotheses in its proof
    "task",  # an exercise, which is a theorem whose letters owe nothing to their earlier use
    "proof",  # or a solution: it goes on in the scope of the theorem, task or example before it
    "example",
    "remark",  # or a definition
    "footnote",
    "item",
    "choices",  # the options of a question, of which some are false
    "derived",  # what `symderive fill` wrote, whose directives and premises end with it
    "derived display",  # one display of that, with the directives that serve it alone
    "reset",  # an empty block that forgets all before it
]


class Slot(NamedTuple):
    """A statement in its sentence. `formula` is the offset of the formula that holds it."""

    statement: Statement
    display: bool
    formula: int
    order: Order = ""
    in_system: bool = False


Word = str | Slot


class Sentence(NamedTuple):
    """Lower-case words and slots. A `directive` declares, and yields no steps.

    The first sentence of a paragraph has the offset of that as its `start`.
    A directive with no words marks the place of a request for a derivation.
    `references` pair a place among the words with the label that is cited there.
    """

    words: tuple[Word, ...]
    paragraph: int
    directive: bool = False
    start: int = 0
    references: tuple[tuple[int, str], ...] = ()
    is_question: bool = False

    def slots(self) -> Iterator[tuple[int, Slot]]:
        return ((place, word) for place, word in enumerate(self.words) if isinstance(word, Slot))


class Block(NamedTuple):
    """`title` holds the words of its heading."""

    kind: BlockKind
    title: tuple[str, ...]
    parts: tuple[Block | Sentence, ...]

    def directives(self) -> Iterator[Sentence]:
        """Those that declare something for the rest of the document."""
        for part in self.parts:
            if isinstance(part, Sentence) and part.directive and part.words:
                yield part
            elif isinstance(part, Block) and part.kind != "derived":
                yield from part.directives()

    def sentences(self) -> Iterator[Sentence]:
        for part in self.parts:
            if isinstance(part, Block):
                yield from part.sentences()
            else:
                yield part
