"""What a key wants of each question."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.roles.lines import Lines
from symderive.grading.entries import Entry
from symderive.grading.quantities import Quantity
from symderive.grading.questions import Stretch
from symderive.latex.syntax.tree import Node


class Target(NamedTuple):
    """One answer of the key: a `value`, or with `left` a relation that must be stated.

    `env` holds what the key has declared by then, and nothing that the answer itself says.
    `unsure` is what it states elsewhere, which may or may not be meant here. `letters` are the
    data that the answer is made of.
    """

    entry: Entry
    value: Node
    left: Node | None
    quantity: Quantity | None
    env: Environment
    unsure: tuple[Hypothesis, ...]
    letters: frozenset[str]


class Question(NamedTuple):
    """`env` holds only what the question states, and `lines` its objective.

    `stated` are the outlines of the formulas that state it, and `posed` the names in those.
    `worked` are the outlines of all its formulas. `data` are its letters that no formula defines,
    `names` all that it or the preamble mentions, and `fonts` the spelling of each letter. It
    `gives_answer` if it is to show something. `asked` are the words that set the task.
    """

    stretch: Stretch
    targets: tuple[Target, ...]
    env: Environment
    lines: Lines
    objectives: tuple[Hypothesis, ...]
    stated: frozenset[str]
    posed: frozenset[str]
    worked: frozenset[str]
    words: frozenset[str]
    data: frozenset[str]
    names: frozenset[str]
    fonts: dict[str, str]
    gives_answer: bool
    states_layout: bool
    asked: str
