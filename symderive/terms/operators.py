"""What every stage may know of an operator. Each term's class states it, beside its shape rule.

The kernel's laws and the evaluator's arithmetic live elsewhere and apart, so that one mistake
cannot fool both.
"""

from __future__ import annotations

from enum import Enum, Flag, auto
from typing import NamedTuple


class Linearity(Enum):
    """LINEAR is in all the operands together, as a sum is; BILINEAR is in each of two."""

    NONE = auto()
    LINEAR = auto()
    BILINEAR = auto()


class Trait(Flag):
    """What a search for counterexamples must allow for."""

    PLAIN = 0
    TRANSCENDENTAL = auto()
    CORNERS = auto()
    JUMPS = auto()
    MOMENT = auto()


# In place of a name: the printer has a layout of its own for the operator.
LAID_OUT = ""


class Operator(NamedTuple):
    """An operator with a `name` is printed as that LaTeX, and then its operands in brackets."""

    linearity: Linearity
    traits: Trait
    name: str


LEAF = NONLINEAR = Operator(Linearity.NONE, Trait.PLAIN, LAID_OUT)
LINEAR = Operator(Linearity.LINEAR, Trait.PLAIN, LAID_OUT)
BILINEAR = Operator(Linearity.BILINEAR, Trait.PLAIN, LAID_OUT)
