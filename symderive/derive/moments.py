"""Expectations taken apart by linearity, down to the moments of the random symbols."""

from __future__ import annotations

from contextlib import suppress

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.expanding import expansion
from symderive.derive.monomials import split, written
from symderive.search.simplify import simplify
from symderive.terms import Context, Term, Unsupported


def averaged(term: Term, context: Context) -> Term:
    """A moment by the stated ones; failing that, with what is not random outside it."""
    if not isinstance(term, t.Expectation | t.Covariance):
        return term
    algebra, parts = Algebra(context.facts, collects=False), []
    if (value := simplify(term, context)) or isinstance(term, t.Covariance):
        return algebra.tidy(value) if value else term
    names = {random.symbol.name for random in context.randoms}

    def is_random(part: Term) -> bool:
        is_moment = isinstance(part, t.Expectation | t.Covariance)
        if isinstance(part, t.Symbol):
            return not names.isdisjoint(t.free_names(t.unfold(part, context.definitions)))
        return not is_moment and any(map(is_random, t.children(part)))

    with suppress(Unsupported):
        for monomial in expansion(algebra, term.operand, is_random):
            before, core, after = map(written, split(monomial, is_random))
            mean = _moment(core, context) if is_random(core) else core
            parts.append(t.Product(t.Product(before, mean), after))
        return algebra.tidy(t.add(*parts)) if parts else term
    return term


def _moment(product: Term, context: Context) -> Term:
    """A product of two symbols goes by their covariance, if the text speaks of that."""
    if isinstance(product, t.Transpose):
        return t.Transpose(_moment(product.operand, context))
    if value := simplify(t.Expectation(product), context):
        return value
    stated = {part for one in context.premises for side in one.sides for part in t.subterms(side)}
    stated |= {t.Covariance(r.symbol, r.symbol) for r in context.randoms if r.covariance}
    match product:
        case t.Product(one, t.Transpose(other)):
            means = t.Product(_moment(one, context), t.Transpose(_moment(other, context)))
            if (spread := t.Covariance(one, other)) in stated:
                return t.add(simplify(spread, context) or spread, means)
            if t.Covariance(other, one) in stated:
                return t.add(t.Transpose(t.Covariance(other, one)), means)
    return t.Expectation(product)
