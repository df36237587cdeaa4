"""A sum or an integral that a named density weights is an average under that law."""

from __future__ import annotations

from symderive import terms as t
from symderive.judge.probability.averaging import MOMENTS
from symderive.judge.probability.families import point_of
from symderive.judge.probability.model import Law, Model, Query, parts_of, rewritten, shown
from symderive.terms import Symbol, Term
from symderive.terms.probability import PLAIN_LAW, at_itself, density, family_of

_HALF_LINE = t.number(0), t.Infinity()
_SUPPORTS = {"Beta": (t.number(0), t.number(1)), "Gamma": _HALF_LINE, "Exponential": _HALF_LINE}


def as_averages(query: Query, model: Model) -> tuple[Query, Model, tuple[str, ...]]:
    """A variable with no law gets the one that weights it. Each such guess is returned too."""
    sides = query.claim.sides
    taken = model.distributed | {x.symbol.name for x in model.context.definitions}
    taken |= {name for one in parts_of(t.Density, *sides) for name in one.variables}
    varied = taken | model.randoms | {x.bound.name for x in parts_of(t.VariableBinder, *sides)}
    averaged = {x for side in sides for x in t.subterms(side) if isinstance(x, MOMENTS)}
    random = frozenset().union(*map(t.free_names, averaged))
    laws: dict[Symbol, Term] = {}

    def weighted(term: Term) -> Term:
        if (found := _over_a_symbol(term)) is None:
            return term
        variable, body, weight = found
        is_steady = not t.free_indices(weight) and varied.isdisjoint(
            name for part in t.children(weight)[1:] for name in t.free_names(part)
        )
        # A Gaussian integral has a closed form, and needs a law only to meet a moment.
        is_wanted = family_of(weight) or variable.name in random
        if variable.name in taken or not (is_steady and is_wanted):
            return term
        if laws.setdefault(variable, weight) != weight:
            return term
        own = density(PLAIN_LAW, (at_itself(variable),))
        return t.Total(variable, t.rename(body, weight, own), variable.name)

    if any(t.holds(side, t.Derivative, t.Optimum) for side in sides) or query.slack:
        return query, model, ()
    claim = query.claim.mapped(lambda side: rewritten(side, weighted))
    new = [Law(density(PLAIN_LAW, (at_itself(x),)), formula) for x, formula in laws.items()]
    guesses = (f"{shown(x.name)} has the law that weights it" for x in laws if x.name in random)
    return query._replace(claim=claim), model._replace(laws=(*model.laws, *new)), tuple(guesses)


def _over_a_symbol(term: Term) -> tuple[Symbol, Term, Term] | None:
    """Returns the variable, the body and its weight, if the range is the weight's support."""
    if not isinstance(term, t.Integral | t.SumOver):
        return None
    weight = next((x for x in t.factors_of(term.body) if point_of(x)), None)
    if weight is None:
        return None
    point, first, *_ = t.children(weight)
    if isinstance(term, t.Integral):
        support = _SUPPORTS.get(family_of(weight)) if family_of(weight) else t.WHOLE_LINE
        is_whole = support and term.limits in (None, support) and point == term.variable
        return (term.variable, term.body, weight) if is_whole else None
    # A sum from 0 to n is read as one from 1 to n + 1.
    place, count = t.IndexValue(term.index), term.index.size
    trials = t.SizeValue(count.minus(1))
    is_whole = point == t.Add((place, t.number(-1))) and not (term.first or term.last)
    if not (is_whole and (family_of(weight), first) == ("Binomial", trials)):
        return None
    variable = Symbol(term.index.name)
    body = t.rename(t.rename(term.body, point, variable), place, t.add(variable, t.number(1)))
    is_plain = term.index not in t.free_indices(body) and variable.name not in t.free_names(term)
    return (variable, body, t.rename(weight, point, variable)) if is_plain else None
