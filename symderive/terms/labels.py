"""Class labels: numbers that take one of the values 1, …, K."""

from __future__ import annotations

from symderive.terms.algebra import Add, Cases, IndexValue, Negate, Ones, Symbol, Zero
from symderive.terms.base import Term
from symderive.terms.build import number, subtract
from symderive.terms.claims import Equation
from symderive.terms.indexed import SumOver
from symderive.terms.sizes import SCALAR, Index, Size


def is_class(index: Index, label: Term) -> Cases:
    return Cases(subtract(IndexValue(index), label), "=", Ones(SCALAR), Zero(SCALAR))


def has_one_class(label: Symbol, classes: Size) -> Equation:
    """Returns the premise that makes the symbol a label: exactly one index is equal to it."""
    index = Index(
        "c" if all(getattr(one, "name", "") != "c" for one in label.positions) else "k", classes
    )
    return Equation(SumOver(index, is_class(index, label)), number(1))


def label_of(premise: Equation) -> tuple[Symbol, Size] | None:
    """Returns the label and its number of classes, if that is what the premise states."""
    match premise.left:
        case SumOver(index, Cases(Add((_, Negate(Symbol() as label))))):
            if premise == has_one_class(label, index.size):
                return label, index.size
    return None
