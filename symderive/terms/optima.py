"""Minima and maxima, and the sets that they are taken over."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Literal

from symderive.terms.algebra import Blocks, Symbol, Zero, require, square
from symderive.terms.analysis import VariableBinder
from symderive.terms.base import Term
from symderive.terms.build import rational, subtract
from symderive.terms.claims import Claim, Relation, claim_of
from symderive.terms.context import Fact, Property
from symderive.terms.indexed import ProductOver
from symderive.terms.operators import LAID_OUT, NONLINEAR, Linearity, Operator, Trait
from symderive.terms.sizes import SCALAR, Shape
from symderive.terms.walk import free_indices

OptimumKind = Literal["min", "max", "argmin", "argmax"]


class Constraint(Term):
    """1 where the sides stand in the relation, and 0 elsewhere. With None, they must differ.

    A product over an index makes it a constraint for every value of that index.
    """

    left: Term
    relation: Relation | None
    right: Term

    operator = Operator(Linearity.NONE, Trait.PLAIN, LAID_OUT)

    def find_shape(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        require(left == right, "a constraint cannot compare {} with {}", left, right)
        if self.relation and self.relation.is_semidefinite:
            square(self.left, "the semidefinite order")
        return SCALAR


class Optimum(VariableBinder):
    """Over the values of `variable` at which `body` is defined and every constraint holds.

    The stated properties of the variable confine it too. Several variables make nested optima, of
    which the innermost has the constraints.
    """

    kind: OptimumKind
    variable: Symbol
    body: Term
    constraints: tuple[Term, ...] = ()

    scoped: ClassVar[tuple[str, ...]] = ("body", "constraints")
    operator = NONLINEAR

    def find_shape(self) -> Shape:
        for part in (self.body, *self.constraints):
            require(part.shape.is_scalar, "an objective cannot be {}", part.shape)
        return self.variable.shape if self.is_point else SCALAR

    @property
    def is_point(self) -> bool:
        return self.kind.startswith("arg")

    @property
    def sense(self) -> int:
        """1 for a minimum, and -1 for a maximum."""
        return 1 if self.kind.endswith("min") else -1


def optimum(
    kind: OptimumKind, variables: Sequence[Symbol], body: Term, constraints: Sequence[Term] = ()
) -> Term:
    """Over several variables, the point is a row that holds the best value of each."""
    first, *others = variables
    if not others:
        return Optimum(kind, first, body, tuple(constraints))
    inner: OptimumKind = "min" if kind.endswith("min") else "max"
    firsts = [
        Optimum(kind, one, optimum(inner, [x for x in variables if x != one], body, constraints))
        for one in (variables if kind != inner else [first])
    ]
    return Blocks((tuple(firsts),)) if kind != inner else firsts[0]


def joint_point(term: Term) -> tuple[Optimum, list[Symbol], Optimum] | None:
    """Of a row that `optimum` makes: its first entry, its variables, its innermost optimum."""
    if not (isinstance(term, Blocks) and isinstance(first := term.rows[0][0], Optimum)):
        return None
    variables, inner = [first.variable], first
    while isinstance(inner.body, Optimum) and len(variables) < len(term.rows[0]):
        inner = inner.body
        variables.append(inner.variable)
    is_joint = first.is_point and term == optimum(
        first.kind, variables, inner.body, inner.constraints
    )
    return (first, variables, inner) if is_joint else None


def as_constraint(claim: Claim) -> Term:
    """Returns the constraint that the claim holds for every value of its free indices."""
    constraint: Term = Constraint(claim.left, claim.relation, claim.right)
    for index in sorted(free_indices(constraint)):
        constraint = ProductOver(index, constraint)
    return constraint


def innermost(constraint: Term) -> Constraint:
    """Returns the constraint with the indices that it holds for left free."""
    while isinstance(constraint, ProductOver):
        constraint = constraint.body
    assert isinstance(constraint, Constraint)
    return constraint


def as_hypothesis(constraint: Term) -> Claim | Fact:
    inner = innermost(constraint)
    if inner.relation:
        return claim_of(inner.left, inner.relation, inner.right)
    is_plain = rational(inner.right) == 0 or isinstance(inner.right, Zero)
    return Fact(inner.left if is_plain else subtract(inner.left, inner.right), Property.NONZERO)
