"""Work out derivatives and substitutions, and give bound variables names of their own."""

from __future__ import annotations

from collections.abc import Hashable

from symderive import terms as t
from symderive.kernel.differentiate import Differentiation, derivative
from symderive.kernel.operators import DIFFERENTIALS
from symderive.terms import Context, Fact, Term, Unsupported
from symderive.terms.walk import free_names, map_children, subterms

_BINDERS = (t.Derivative, t.Differential, t.At, t.Optimum)


def direction_of(variable: t.Symbol) -> t.Symbol:
    return variable.changed(name=rf"\mathrm{{d}}{variable.name}")


class Calculus:
    def __init__(self, context: Context) -> None:
        self.definitions = context.definitions
        stated = [
            term for r in context.randoms for term in (r.symbol, r.mean, r.covariance) if term
        ]
        self.in_distributions = frozenset().union(*map(free_names, stated))
        self.facts = context.facts
        self.bound_names: dict[Hashable, str] = {}
        # For each bound variable, the stated properties that make up the set it ranges over.
        self.declared: dict[str, tuple[Fact, ...]] = {}
        self.done: dict[Term, Term] = {}

    def worked_out(self, term: Term) -> Term:
        term = t.unfold(term, self.definitions)
        return self._of(term) if t.holds(term, *_BINDERS) else term

    def _of(self, term: Term) -> Term:
        if term not in self.done:
            self.done[term] = self._node(map_children(term, self._of))
        return self.done[term]

    def _node(self, term: Term) -> Term:
        match term:
            case t.Derivative(body, variable):
                self._guard(body, t.varied_symbol(variable))
                return derivative(DIFFERENTIALS, term)
            case t.Differential(body, variables):
                changes = [
                    Differentiation(DIFFERENTIALS, x, direction_of(x)).or_zero(self._guard(body, x))
                    for x in variables
                ]
                return t.add(*changes) if changes else t.Zero(body.shape)
            case t.At(body, variable, value):
                return self._bound(body, variable, value)
            case t.Optimum(kind, variable, body, constraints) if variable.name not in self.declared:
                own = self._own(variable, body)
                body, *rest = (self._bound(one, variable, own) for one in (body, *constraints))
                return t.Optimum(kind, own, body, tuple(rest))
        return term

    def _own(self, variable: t.Symbol, body: Term) -> t.Symbol:
        """No premise about the free variable may reach the bound one."""
        stated = [Fact(t.unfold(f.term, self.definitions), f.property) for f in self.facts]
        stated = [fact for fact in stated if variable.name in free_names(fact.term)]
        if any(t.holds(fact.term, *_BINDERS) for fact in stated):
            raise Unsupported("a variable is confined by a derivative or by another optimum")

        def stated_of(other: t.Symbol) -> tuple[Fact, ...]:
            return tuple(f.changed(term=t.rename(f.term, variable, other)) for f in stated)

        depth = sum(isinstance(part, t.Optimum) for part in subterms(body))
        key = depth, variable.shape, frozenset(stated_of(variable.changed(name="")))
        name = self.bound_names.setdefault(key, variable.name + "{}" * (len(self.bound_names) + 1))
        own = t.Symbol(name, variable.shape)
        self.declared[name] = stated_of(own)
        return own

    def _bound(self, body: Term, variable: t.Symbol, value: Term) -> Term:
        if variable.positions:
            raise Unsupported("one member of a family is bound")
        return t.bind(self._guard(body, variable, value), [variable], [value])

    def _guard(self, body: Term, *moved: Term) -> Term:
        """An expectation depends on its distributions in ways that the term does not show."""
        hidden = any(self.in_distributions & free_names(term) for term in moved)
        if hidden and t.holds(body, t.Expectation, t.Covariance):
            raise Unsupported("a variable of the step also shapes a distribution")
        return body
