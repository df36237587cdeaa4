"""Sides that agree up to a factor or a term: what is left over is the same at two points."""

from __future__ import annotations

from symderive import terms as t
from symderive.judge.probability.model import Query, Way, shown
from symderive.terms import Equation, Term, Unsupported
from symderive.terms.unify import resize


def letters_of(term: Term) -> frozenset[str]:
    """The k of p(z = k | x) varies as a symbol does."""
    return t.free_names(term) | {index.name for index in t.free_indices(term)}


def varying_part(term: Term, query: Query) -> Term:
    """Returns the term without the outer factors, or terms, that the slack takes up anyway."""
    is_factor = query.slack == "factor"
    if query.varying.isdisjoint(letters_of(term)) and term.shape.is_scalar:
        return t.number(is_factor)
    is_opened = isinstance(term, t.Product | t.Quotient if is_factor else t.Add | t.Negate)
    if is_opened and all(part.shape.is_scalar for part in t.children(term)):
        return t.map_children(term, lambda part: varying_part(part, query))
    return term


def _is_exponential(term: Term) -> bool:
    if isinstance(term, t.Product | t.Quotient | t.ProductOver):
        return all(map(_is_exponential, t.children(term)))
    is_exp = isinstance(term, t.Apply) and term.function == "exp"
    return term.shape.is_scalar and (
        is_exp or isinstance(term, t.GaussianDensity) or term == t.number(1)
    )


def without_slack(way: Way, query: Query) -> Way:
    """The way's one equation holds up to the query's slack."""
    if not query.slack:
        return way
    context = way.context
    unfolded = t.unfolding(d for d in context.definitions if d.symbol.name not in query.varying)
    left, right = (varying_part(unfolded(side), query) for side in way.equations[0].sides)
    if not left.shape.is_scalar:
        raise Unsupported("only numbers are compared up to a constant")
    if query.varying.isdisjoint(letters_of(left) | letters_of(right)):
        raise Unsupported("neither side is known to depend on the variable")

    def primed(term: Term) -> Term:
        is_varied = isinstance(term, t.Symbol) and term.name in query.varying
        return term.changed(name=f"{{{term.values[0]}}}''") if is_varied else term

    def elsewhere(term: Term) -> Term:
        indices = (x for x in t.free_indices(term) if x.name in query.varying)
        moved = t.move_indices(term, {x: t.Index(x.name + "''", x.size) for x in indices})
        return resize(moved, lambda size: size, primed)

    # In logarithms, laws can reach all of an exponent at once.
    is_linear = query.slack == "term" or _is_exponential(left) and _is_exponential(right)
    if is_linear and query.slack == "factor":
        left, right = t.Apply("log", left), t.Apply("log", right)
    join = t.add if is_linear else t.Product
    facts = [fact.changed(term=unfolded(fact.term)) for fact in context.facts]
    bounds = [bound.mapped(unfolded) for bound in context.bounds]
    premises = [premise.mapped(unfolded) for premise in context.premises]
    steady = [x for x in premises if query.varying.isdisjoint(t.free_names(t.add(*x.sides)))]
    gap = "ratio" if query.slack == "factor" else "difference"
    names = " and ".join(map(shown, sorted(query.varying)))
    return way._replace(
        equations=(Equation(join(left, elsewhere(right)), join(elsewhere(left), right)),),
        context=context.changed(
            facts=tuple(
                dict.fromkeys([*facts, *(x.changed(term=elsewhere(x.term)) for x in facts)])
            ),
            bounds=tuple(dict.fromkeys([*bounds, *(x.mapped(elsewhere) for x in bounds)])),
            definitions=(),
            premises=tuple(steady),
        ),
        assumes=(*way.assumes, f"the constant {query.slack} does not depend on {names}"),
        doubt=way.doubt or "an equation ties the variable to others" * (steady != premises),
        topics=(f"the {gap} of the sides depends on {names}",),
    )
