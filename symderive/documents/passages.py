"""A document of any format, as a flat run of prose, formulas and structure."""

from __future__ import annotations

from typing import Literal

from symderive.judge.verdicts import Remark
from symderive.latex.macros.table import Macros
from symderive.latex.tokens.token import Token
from symderive.terms import Frozen


class Prose(Frozen):
    """Plain words, with markup and comments removed. Emphasis is dropped, its words kept."""

    text: str
    start: int


class Formula(Frozen):
    """Mathematics without its outer delimiters, with comments removed and macros expanded.

    `environment` is the outer one, such as `align*`, or "" for dollars and brackets. If expansion
    failed, or rests on a test that cannot be decided, `problem` says so and the tokens are not to
    be trusted. `label` is a name given outside the delimiters, as by Quarto's `{#eq-loss}`.
    """

    tokens: tuple[Token, ...]
    display: bool
    environment: str
    start: int
    end: int
    problem: str = ""
    label: str = ""


class Reference(Frozen):
    """A pointer to a label, in prose: `\\eqref{loss}`, `@eq-loss`, `` {eq}`loss` ``."""

    label: str
    start: int


class Heading(Frozen):
    """Level 1 is a chapter or `#`, 2 a section or `##`, and so on; a slide's title is level 5."""

    level: int
    title: str
    start: int


class Boundary(Frozen):
    """A paragraph or item break, or the edge of a block. Blocks nest properly within a file.

    A block's name says what it is in any format: "theorem", "proof", "list", "choices", "footnote",
    "quote", "table", "docstring", or else the container's own name. A "branch" is text that one
    version of the document has and another lacks.
    """

    kind: Literal["paragraph", "item", "begin", "end"]
    name: str
    start: int


class Directive(Frozen):
    """What follows `symderive:` in a comment, as written and with macros expanded.

    One that stands inside a display comes just before that Formula, with its own offset.
    """

    text: str
    tokens: tuple[Token, ...]
    start: int


class Request(Frozen):
    """A directive that asks `symderive fill` for a derivation. `text` is as it was written."""

    text: str
    start: int
    macros: Macros


Passage = Prose | Formula | Reference | Heading | Boundary | Directive | Request


class Document(Frozen):
    """One file. Offsets count characters of `text`; a notebook's is its cells joined.

    `inherited` is context that yields no steps here: course-wide declarations, and what precedes
    this file in the one that includes it. `cells` pairs each cell's number with its offset.
    """

    file: str
    text: str
    passages: tuple[Passage, ...]
    inherited: tuple[Passage, ...] = ()
    cells: tuple[tuple[int, int], ...] = ()
    remarks: tuple[Remark, ...] = ()
