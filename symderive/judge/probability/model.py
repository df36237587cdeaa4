"""A claim about probability, what the text says of its variables, and its restatements."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeVar

from symderive import terms as t
from symderive.terms import Claim, Context, Density, Symbol, Term
from symderive.terms.probability import PLAIN_LAW, Assignment, Separation, is_parameter

Part = TypeVar("Part", bound=Term)
Slack = Literal["", "factor", "term"]


class Query(NamedTuple):
    """With `slack`, the sides may differ by a factor or a term that is free of those `varying`."""

    claim: Claim
    slack: Slack = ""
    varying: frozenset[str] = frozenset()


class Law(NamedTuple):
    """The formula of a density. One that is not `normalised` lacks a factor free of the targets."""

    density: Density
    formula: Term
    normalised: bool = True


class Moment(NamedTuple):
    symbol: Symbol
    given: tuple[Symbol, ...]
    mean: Term | None = None
    covariance: Term | None = None


class Model(NamedTuple):
    """`iid` families are so given the variables of their law, or of the density in hand.

    `randoms` are the names said to be random, `constants` those said not to be, and `parameters`
    those that stand for a mean or a covariance. With `exhaustive`, the text lets the values that
    a claim lists be all that there are. With `independent`, it calls things independent without
    naming them.
    """

    context: Context
    laws: tuple[Law, ...] = ()
    moments: tuple[Moment, ...] = ()
    separations: tuple[Separation, ...] = ()
    iid: frozenset[str] = frozenset()
    randoms: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()
    exhaustive: bool = False
    independent: bool = False

    @property
    def distributed(self) -> frozenset[str]:
        """The variables that have a law."""
        plain = (law.density for law in self.laws if law.density.law == PLAIN_LAW)
        return frozenset(one.variable for density in plain for one in density.targets)

    def is_background(self, one: Assignment) -> bool:
        """Whether a condition is only a parameter or an input, and so tells nothing of the rest."""
        defined = {x.symbol.name for x in self.context.definitions}
        if one.variable in self.distributed | defined or not isinstance(
            one.value, Symbol | t.Number
        ):
            return False
        stated = [x.formula for x in self.laws] + [x.value for x in self.context.definitions]
        is_input = any(one.variable in t.free_names(term) for term in stated)
        is_input |= any(one.variable in law.density.variables for law in self.laws)
        return is_input or is_parameter(one.variable) and one.variable not in self.randoms

    def separates(self, one: str, other: str, given: Iterable[str] = ()) -> bool:
        return self.independent or any(
            (one in said.left and other in said.right or one in said.right and other in said.left)
            and said.given <= {*given}
            for said in self.separations
        )


class Way(NamedTuple):
    """Equations that together give the claim.

    `doubt` says why a counterexample to them may be none to the claim, and `unstated` what they
    take for granted beyond the text. Only if the way is `generic` does agreement at some points
    say anything. Each of the `topics` says what it means that its equation fails, and `unused` what
    the text states and the way leaves aside.
    """

    equations: tuple[Claim, ...]
    context: Context
    assumes: tuple[str, ...] = ()
    doubt: str = ""
    unstated: str = ""
    generic: bool = True
    topics: tuple[str, ...] = ()
    unused: str = ""

    @property
    def is_abstract(self) -> bool:
        return any(t.holds(side, Density) for side in self.equations[0].sides)


def parts_of(kind: type[Part], *terms: Term) -> list[Part]:
    return [part for term in terms for part in t.subterms(term) if isinstance(part, kind)]


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """Applies a change to every part, innermost first."""
    return change(t.map_children(term, lambda child: rewritten(child, change)))


def product_of(factors: list[Term]) -> Term:
    return t.product(*factors or [t.number(1)])


def shown(name: str) -> str:
    return "$" + name.replace("#1", "i").replace("#2", "j") + "$"
