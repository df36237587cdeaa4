"""Densities that have no formula, sums over all of a variable's values, and conditioning."""

from __future__ import annotations

import re
from typing import NamedTuple

from symderive.terms.algebra import Symbol
from symderive.terms.analysis import At, Call, VariableBinder
from symderive.terms.base import Frozen, Term
from symderive.terms.integrals import Integral
from symderive.terms.operators import LAID_OUT, NONLINEAR, Linearity, Operator, Trait
from symderive.terms.sizes import SCALAR, Position, Shape, Size
from symderive.terms.walk import children, free_names, subterms

# The law of a plain expectation, however the author spells it.
PLAIN_LAW = "p"


class Assignment(NamedTuple):
    """A variable at one value. `member` is its place in its family, as the n of x_n is."""

    variable: str
    value: Term
    member: tuple[Position, ...] = ()


class Density(Term):
    """The density, or probability, of the first `count` assignments given the others.

    Densities of one `law` are marginals and conditionals of one joint density, which is positive.
    The assignments are held column by column, so that walks reach their terms and indices.
    """

    law: str
    count: int
    variables: tuple[str, ...]
    points: tuple[Term, ...]
    members: tuple[tuple[Position, ...], ...]

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        return (*(point.shape for point in self.points), SCALAR)[-1]

    @property
    def assignments(self) -> tuple[Assignment, ...]:
        return tuple(map(Assignment, self.variables, self.points, self.members))

    @property
    def targets(self) -> tuple[Assignment, ...]:
        return self.assignments[: self.count]

    @property
    def given(self) -> tuple[Assignment, ...]:
        return self.assignments[self.count :]


def density(
    law: str, targets: tuple[Assignment, ...], given: tuple[Assignment, ...] = ()
) -> Density:
    columns = tuple(zip(*targets, *given, strict=True)) or ((), (), ())
    return Density(law, len(targets), *columns)


def at_itself(symbol: Symbol) -> Assignment:
    """Returns the x of p(x), which is both the variable and its value."""
    return Assignment(symbol.name, symbol, symbol.positions)


class Total(VariableBinder):
    """The sum or integral of `body`, as `variable` takes every value of the variable `over`."""

    variable: Symbol
    body: Term
    over: str

    operator = Operator(Linearity.NONE, Trait.PLAIN, LAID_OUT)

    def find_shape(self) -> Shape:
        return self.body.shape


class Conditional(Term):
    """An expectation or covariance under `condition`. With no targets, it is over all the rest."""

    moment: Term
    condition: Density

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        return self.condition.shape and self.moment.shape


class Separation(Frozen):
    """Under `law`, the variables `left` are independent of those on the `right`, `given` others."""

    law: str
    left: frozenset[str]
    right: frozenset[str]
    given: frozenset[str] = frozenset()


class StatedMoments(Frozen):
    """E[u], E[uuᵀ], E[u³] and so on under the plain law, as functions of what is `given`.

    Only a scalar has more than two. Each symbol bears the name of its variable.
    """

    symbol: Symbol
    given: tuple[Symbol, ...]
    raw: tuple[Term, ...]


class Joint(NamedTuple):
    """What is known of the joint densities. A variable in `counts` takes the values 1 to a size."""

    separations: tuple[Separation, ...] = ()
    moments: tuple[StatedMoments, ...] = ()
    counts: tuple[tuple[str, Size], ...] = ()

    @property
    def terms(self) -> list[Term]:
        return [term for one in self.moments for term in (one.symbol, *one.given, *one.raw)]


def variables_beside(binder: Term) -> frozenset[str]:
    """What stands in a density beside the variable of an integral does not change with that."""
    if not isinstance(binder, Integral | Total | At):
        return frozenset()
    densities = (free_names(part) for part in subterms(binder) if isinstance(part, Density))
    own = [names for names in densities if binder.bound.name in names]
    # An integral over σ² binds the σ of its body through that square.
    inner = [variables_beside(part) for part in children(binder) if isinstance(part, At)]
    return frozenset().union(*own, *inner)


def named_density(family: str, point: Term, parameters: tuple[Term, ...]) -> Call:
    """Returns the density of one of the usual families, such as Beta, known by its name."""
    slots = ", ".join(f"#{k + 2}" for k in range(len(parameters)))
    return Call(rf"\operatorname{{{family}}}(#1 \mid {slots})", (point, *parameters))


def family_of(term: Term) -> str:
    """Returns the family that `named_density` was given, or "" for any other term."""
    found = isinstance(term, Call) and re.match(r"\\operatorname\{(\w+)\}\(#1 \\mid", term.name)
    return found[1] if found else ""


def is_parameter(name: str) -> bool:
    """Whether a name is spelt as a model's parameters are: in Greek, or as weights."""
    return (
        re.match(r"(?:\\(?:math|bold|hat|vec)\w*\{)*(?:\\(?!math|bold|hat|vec|bar)|[wW]\b)", name)
        is not None
    )
