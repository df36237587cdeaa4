"""The set that an optimum is taken over: where its objective is defined, within what is declared.

Each set gets a bound variable of its own. What is learnt of x under `min_x (x - log x)` then holds
wherever that variable occurs, and optima over different sets are different atoms.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from math import prod
from typing import Protocol

from symderive import terms as t
from symderive.kernel import signs
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import factorise
from symderive.kernel.networks import Poly, certainly_positive
from symderive.terms import Fact, Property, Term, free_names, subterms
from symderive.terms.optima import innermost

_SIGNS = (Property.POSITIVE, Property.NONNEGATIVE, Property.NONZERO)
_LEARNT = ("laws", "made", "signs", "nonzero", "invertible", "remembered")


class Lowering(Protocol):
    """What a domain needs of the lowering that owns it."""

    atoms: Atoms
    presupposed: list[Fact]
    done: dict[Term, Poly]

    def of(self, term: Term) -> Poly: ...
    def presuppose(self, terms: list[Term]) -> None: ...
    def require(self, term: Term, needed: Property) -> None: ...


class Domains:
    def __init__(
        self, lowering: Lowering, declared: dict[str, tuple[Fact, ...]], randoms: frozenset[str]
    ) -> None:
        self.randoms = randoms
        self.lowering, self.atoms, self.declared = lowering, lowering.atoms, declared
        self.variables: dict[Hashable, t.Symbol] = {}
        self.chosen: dict[t.Optimum, t.Symbol] = {}

    def presuppose(self, optimum: t.Optimum) -> None:
        """Learn what the objective needs, before any other over the same set is lowered."""
        own = self._variable_of(optimum)
        with self._bounding(own):
            self._prepared(optimum, own)

    def objective(self, optimum: t.Optimum) -> tuple[Poly, t.Symbol]:
        """Returns the objective, in the variable that ranges over its domain, and that variable."""
        own = self._variable_of(optimum)
        with self._bounding(own):
            return self.lowering.of(self._prepared(optimum, own)), own

    def _variable_of(self, optimum: t.Optimum) -> t.Symbol:
        if optimum not in self.chosen:
            written = optimum.variable
            key = written, self._domain(optimum)
            fresh = written.changed(name=written.name + "{ }" * (len(self.variables) + 1))
            self.chosen[optimum] = self.variables.setdefault(key, fresh)
        return self.chosen[optimum]

    def _domain(self, optimum: t.Optimum) -> frozenset[Hashable]:
        """Lower the objective once on trial, to see what it needs."""
        written, lowering = optimum.variable, self.lowering
        with self._forgetting():
            start = len(lowering.presupposed)
            lowering.of(self._prepared(optimum, written))
            needs = [(lowering.of(f.term), _asked(f)) for f in lowering.presupposed[start:]]
        # A constraint may leave a set with no interior, from which no point can be spared.
        jumps = bool(optimum.constraints) or any(map(_jumps, subterms(optimum.body)))
        with self._forgetting():
            self._declare(written, written)
            found = [x for need in needs for x in self._restrictions(*need, written.name, jumps)]
        return frozenset([jumps, *found, *(self._steady(x, written) for x in optimum.constraints)])

    def _steady(self, constraint: Term, variable: t.Symbol) -> Term:
        """An atom shows only its objective, so its constraints must be the same throughout."""
        moving = (free_names(constraint) - {variable.name}) & {*self.declared, *self.randoms}
        if moving or t.free_indices(constraint):
            raise t.Unsupported("the constraints of an optimum vary within the step")
        return constraint

    def _prepared(self, optimum: t.Optimum, variable: t.Symbol) -> Term:
        body = t.rename(optimum.body, optimum.variable, variable)
        self._declare(optimum.variable, variable)
        known = len(self.lowering.presupposed)
        for left, relation, right in (innermost(one).values for one in optimum.constraints):
            if left == optimum.variable and t.rational(right) == 0 and relation in (">", ">="):
                sign = Property.POSITIVE if relation == ">" else Property.NONNEGATIVE
                self.lowering.require(variable, sign)
        del self.lowering.presupposed[known:]
        self.lowering.presuppose([body])
        return body

    def _declare(self, written: t.Symbol, variable: t.Symbol) -> None:
        known = len(self.lowering.presupposed)
        for term, stated in (fact.values for fact in self.declared[written.name]):
            if stated in _SIGNS and (stated is not Property.NONZERO or term.shape.is_scalar):
                self.lowering.require(t.rename(term, written, variable), stated)
        del self.lowering.presupposed[known:]

    @contextmanager
    def _bounding(self, own: t.Symbol) -> Iterator[None]:
        """What only bounds the variable is part of the optimum's meaning, and no assumption."""
        presupposed = self.lowering.presupposed
        start = len(presupposed)
        yield
        presupposed[start:] = [
            fact
            for fact in presupposed[start:]
            if own.name not in free_names(fact.term) or t.holds(fact.term, t.Call)
        ]

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        atoms, lowering = self.atoms, self.lowering
        learnt = {name: copy(getattr(atoms, name)) for name in _LEARNT}
        done, count = dict(lowering.done), len(lowering.presupposed)
        yield
        vars(atoms).update(learnt)
        lowering.done = done
        del lowering.presupposed[count:]

    def _restrictions(
        self, poly: Poly, need: Property, name: str, jumps: bool
    ) -> Iterator[Hashable]:
        """What the need asks of the variable, in a form that is the same however it is written.

        Leaving out a set with no interior moves no optimum of a continuous objective.
        """
        atoms = self.atoms
        if name not in atoms.names_in(poly):
            return
        if need not in _SIGNS:
            if jumps or need is not Property.INVERTIBLE or self._may_be_flat(poly):
                yield need, frozenset(poly.items())
            return
        scale, powers = factorise(atoms, poly)
        varying = [
            base
            for base, _ in powers
            if name in atoms.names_in(base) and not self._is_unknown_function(base)
        ]
        for base in varying if need is not Property.NONNEGATIVE else ():
            if (jumps or self._may_be_flat(base)) and not signs.is_nonzero(atoms, base):
                yield frozenset(base.items())
        odd = [(base, signs.base_sign(atoms, base)) for base, k in powers if k % 2]
        unsigned = [base for base, sign in odd if not sign]
        if need is not Property.NONZERO and any(base in varying for base in unsigned):
            sign = prod(sign or 1 for _, sign in odd) * (1 if scale > 0 else -1)
            # Where another factor is 0, a root is defined whatever the sign of the rest.
            others = [base for base, _ in powers if base not in unsigned]
            loose = [base for base in others if not signs.is_nonzero(atoms, base)]
            parts = unsigned, loose if need is Property.NONNEGATIVE else []
            yield sign, *(frozenset(frozenset(b.items()) for b in part) for part in parts)

    def _may_be_flat(self, base: Poly) -> bool:
        """Whether it may be 0 throughout a region, as x + |x| is."""
        atoms = self.atoms
        heads = [atoms.heads[factor[0]] for factor in atoms.factors_in(base)]
        kinked = not atoms.lone(base) and any(head.kind in ("abs", "norm") for head in heads)
        return kinked or any(self._may_be_flat(x) for head in heads for x in head.arguments)

    def _is_unknown_function(self, base: Poly) -> bool:
        """That a likelihood is positive is assumed of the function, for every argument."""
        factor = self.atoms.lone(base)
        if factor and self.atoms.kind(factor) == "product":
            return self._is_unknown_function(self.atoms.heads[factor[0]].arguments[0])
        return self.atoms.kind(factor) == "call"


def as_written(term: Term) -> Term:
    """Returns the term without the empty braces that tell bound variables apart."""
    if isinstance(term, t.Symbol):
        return term.changed(name=re.sub(r"(\{\})+(\{ \})+$", "", term.name))
    return t.map_children(term, as_written)


def _asked(need: Fact) -> Property:
    """A sum of squares is positive wherever it is not 0, which its normal form does not show."""
    return Property.NONZERO if need.property in _SIGNS and _is_squares(need.term) else need.property


def _is_squares(term: Term) -> bool:
    match term:
        case t.Norm():
            return True
        case t.Number(value):
            return value >= 0
        case t.SizeValue(size):
            return certainly_positive(size)
        case t.Power(base, exponent) if base.shape.is_scalar:
            return isinstance(base, t.Norm) or (t.rational(exponent) or 1) % 2 == 0
        case t.Inner(left, right) | t.Product(t.Transpose(left), right) if left == right:
            return term.shape.is_scalar
        case t.Add() | t.Product() | t.Quotient() | t.SumOver():
            return all(map(_is_squares, t.children(term)))
    return False


def _jumps(term: Term) -> bool:
    return isinstance(term, t.PseudoInverse) or (
        isinstance(term, t.Apply) and term.function == "sign"
    )


def outside_optima(terms: list[Term]) -> list[Term]:
    """Returns the parts that hold no bound variable, innermost first."""
    parts = [part for term in terms for part in reversed(subterms(term))]
    bound = {part.bound.name for part in parts if isinstance(part, t.VariableBinder)}
    if not bound:
        return parts
    # A sum over part of a range stays, since it limits what its terms presuppose.
    return [p for p in parts if isinstance(p, t.Binder) or bound.isdisjoint(free_names(p))]
