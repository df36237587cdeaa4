"""The meanings that a formula may have."""

from __future__ import annotations

from enum import StrEnum
from typing import Literal, NamedTuple

from symderive.latex.syntax.tree import Node
from symderive.terms import Definition, Equation, Fact, Shape, Size, Term


class Usage(NamedTuple):
    """The shape that an undeclared name had. It is `firm` if the formula left little choice."""

    shape: Shape
    firm: bool


class Lesson(NamedTuple):
    """What a formula shows of the notation: shapes, where indices end, and what is varied."""

    usages: tuple[tuple[str, Usage], ...] = ()
    limits: tuple[tuple[str, Size], ...] = ()
    variable: Node | None = None


class GuessKind(StrEnum):
    """What was guessed. Each value is a stable code in reports."""

    SHAPE = "guessed-shape"
    TIE = "guessed-tie"
    CALL_OR_PRODUCT = "call-or-product"
    SCALAR_OR_OPERATOR = "scalar-or-operator"
    MACRO = "guessed-macro"
    DEPENDENCE = "unknown-dependence"
    BRACKET = "guessed-bracket"
    NOTATION = "guessed-notation"


# Under the other answer to one of these, the formula has another structure.
OF_STRUCTURE = (GuessKind.CALL_OR_PRODUCT, GuessKind.SCALAR_OR_OPERATOR, GuessKind.BRACKET)


class Guess(NamedTuple):
    """A reason why a counterexample under a reading is no alarm.

    `names` are the symbols that it touches, spelt as in the terms. With none, it touches the
    whole formula.
    """

    kind: GuessKind
    names: frozenset[str]
    message: str


class Reading(NamedTuple):
    """One fully shaped term for each tree that was read.

    `choices` say in words how each ambiguity was settled, and `assumes` what a proof must list.
    `ties` say which part of a matrix a name such as x_i is, as the text states; `conventions` are
    ties that it does not state. `guesses` are reasons why this reading must not refute a step.
    `reshaped` names have another shape here than in earlier formulas. The calls that are named in
    `arbitrary` stand for any function, by the text's own word. `facts` and `premises` are what
    the notation itself says, as of a class label.
    """

    terms: tuple[Term, ...]
    cost: float = 0.0
    choices: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    ties: tuple[Definition, ...] = ()
    conventions: tuple[Definition, ...] = ()
    guesses: tuple[Guess, ...] = ()
    reshaped: frozenset[str] = frozenset()
    layout: Literal["", "numerator", "denominator"] = ""
    learned: Lesson = Lesson()
    arbitrary: frozenset[str] = frozenset()
    facts: tuple[Fact, ...] = ()
    premises: tuple[Equation, ...] = ()


class Failure(NamedTuple):
    """Why there is no reading. `side` counts the trees given; None means that they disagree.

    "ill-shaped" rests on declarations alone, and "misfit" on shapes that were only guessed.
    `chain` is the first that no attempt got past, if the fault lies in one.
    """

    kind: Literal["ill-shaped", "misfit", "unreadable"]
    reason: str
    offset: int | None = None
    side: int | None = None
    chain: int | None = None
