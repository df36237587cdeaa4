"""What can be claimed of two terms."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import Self

from symderive.terms.base import Frozen, Term
from symderive.terms.build import subtract


class Relation(StrEnum):
    """Each value is the relation's name in a report. The last four are the semidefinite order."""

    EQUAL = "="
    AT_MOST = "<="
    BELOW = "<"
    AT_LEAST = ">="
    ABOVE = ">"
    PRECEQ = "preceq"
    PREC = "prec"
    SUCCEQ = "succeq"
    SUCC = "succ"

    @property
    def is_strict(self) -> bool:
        return self in (Relation.BELOW, Relation.ABOVE, Relation.PREC, Relation.SUCC)

    @property
    def is_semidefinite(self) -> bool:
        return self.isalpha()

    @property
    def descends(self) -> bool:
        """Whether the left side is the larger."""
        return self.startswith((">", "succ"))

    @property
    def reversed(self) -> Relation:
        return _REVERSED[self]

    @property
    def latex(self) -> str:
        return {"<=": r"\le", ">=": r"\ge"}.get(self, "\\" * self.is_semidefinite + self)


_PAIRS = (("=", "="), ("<=", ">="), ("<", ">"), ("preceq", "succeq"), ("prec", "succ"))
_REVERSED = {Relation(a): Relation(b) for pair in _PAIRS for a, b in (pair, pair[::-1])}


class _Sides(Frozen):
    @property
    def sides(self) -> tuple[Term, Term]:
        return self.values[0], self.values[1]

    def mapped(self, change: Callable[[Term], Term]) -> Self:
        """Returns the same relation between the changed sides."""
        return type(self)(*map(change, self.sides), *self.values[2:])


class Equation(_Sides):
    """As a claim or a premise, it holds for every value of its free indices."""

    left: Term
    right: Term

    @property
    def relation(self) -> Relation:
        return Relation.EQUAL


class Inequality(_Sides):
    """The sides have one shape. `<=` and its kin compare them entry by entry."""

    left: Term
    right: Term
    relation: Relation

    @property
    def gap(self) -> Term:
        """The larger side less the smaller."""
        return subtract(*(self.sides if self.relation.descends else self.sides[::-1]))


Claim = Equation | Inequality


def claim_of(left: Term, relation: Relation, right: Term) -> Claim:
    is_equal = relation is Relation.EQUAL
    return Equation(left, right) if is_equal else Inequality(left, right, relation)
