"""What is done to an objective before it is differentiated."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import Chain, cited, needed
from symderive.derive.dependence import degree, mentions
from symderive.derive.expanding import constants_out, expansion
from symderive.derive.moments import averaged
from symderive.derive.monomials import split, written, written_sum
from symderive.derive.naming import with_distinct_indices
from symderive.derive.opening import hiding, opened
from symderive.terms import Context, Definition, Fact, Symbol, Term, Unsupported, is_euclidean

MOST_EXPANDED = 9
MOST_FROM_ONE_TERM = 6
_HALF = t.Quotient(t.number(1), t.number(2))


def everywhere(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply the rule from the outside in."""
    return t.map_children(rule(term), lambda child: everywhere(child, rule))


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    return values.get(term) or t.map_children(term, lambda child: replaced(child, values))


def spelled_out(
    objective: Term,
    unknowns: Sequence[Symbol],
    context: Context,
    names: Sequence[Definition] | None = None,
) -> Chain:
    """The objective with no density or moment hiding an unknown, and without these `names`.

    By default they are all that hide one.
    """
    chain = Chain(objective)
    names = hiding(context, *unknowns) if names is None else names
    chain.add(opened(objective, names, context), "by definition")
    own = frozenset(index.name for unknown in unknowns for index in t.free_indices(unknown))
    if own:
        chain.add(with_distinct_indices(chain.end, own), "rename the index of the sum")
    apart = everywhere(chain.end, lambda part: _log_of_product(part, unknowns, context))
    chain.add(apart, "the logarithm of a product")
    chain.add(everywhere(chain.end, _determinant_of_power), "the determinant of a power")
    if (dense := everywhere(chain.end, _density)) != chain.end:
        chain.add(Algebra(collects=False).tidy(dense), "the Gaussian density")
    chain.add(_averaged(chain.end, context), "take the expectation")
    return chain


def _averaged(term: Term, context: Context) -> Term:
    is_moment = isinstance(term, t.Expectation | t.Covariance)
    inner = t.map_children(term, lambda child: _averaged(child, context))
    return averaged(inner, context) if is_moment else inner


def _log_of_product(term: Term, unknowns: Sequence[Symbol], context: Context) -> Term:
    match term:
        case t.Apply("log", t.ProductOver(index, body, first, last)):
            return t.SumOver(index, t.Apply("log", body), first, last)
        case t.Apply("log", t.Product() | t.Quotient() as inner) if inner.shape.is_scalar:
            if mentions(inner, *unknowns) and (apart := _logarithms(inner, context)):
                return apart
    return term


def _logarithms(product: Term, context: Context) -> Term | None:
    """The logarithm of a likelihood, if each of its factors is known to be positive."""
    plain = Algebra(collects=False)
    monomial = plain.monomial(product)
    if monomial.coefficient <= 0:
        return None
    parts: list[Term] = []
    for base, power in monomial.scalars:
        if isinstance(base, t.Apply) and base.function == "exp":
            parts.append(t.Product(t.number(power), base.operand))
            continue
        raised: Term = t.number(power)
        if isinstance(base, t.Power):
            raised, base = t.Product(raised, base.exponent), base.base
        if not _is_positive(base, context):
            return None
        parts.append(t.Product(raised, t.Apply("log", base)))
    if monomial.coefficient != 1:
        parts.append(t.Apply("log", t.number(monomial.coefficient)))
    return plain.tidy(t.add(*parts)) if parts else None


def _is_positive(term: Term, context: Context) -> bool:
    if isinstance(term, t.Product | t.Quotient | t.Power) and term.shape.is_scalar:
        factors = (term.base,) if isinstance(term, t.Power) else t.children(term)
        return all(part.shape.is_scalar and _is_positive(part, context) for part in factors)
    if isinstance(term, t.SumOver) and term.first is term.last is None:
        return _is_positive(term.body, context)
    if isinstance(term, t.Apply) and term.function == "exp":
        return True
    is_stated = Fact(term, t.Property.POSITIVE) in context.facts
    return is_stated or isinstance(term, t.Pi) or (t.rational(term) or 0) > 0


def _determinant_of_power(term: Term) -> Term:
    match term:
        case t.Determinant(t.Power(base, exponent)):
            return t.Power(t.Determinant(base), exponent)
    return term


def _density(term: Term) -> Term:
    match term:
        case t.Apply("log", t.GaussianDensity() as density):
            return _log_density(density)
        case t.SumOver(_, t.Apply("log", t.GaussianDensity() as density)):
            plain = Algebra(collects=False)
            return plain.tidy(constants_out(plain, term.changed(body=_log_density(density))))
        case t.GaussianDensity():
            return t.Apply("exp", _log_density(term))
    return term


def _log_density(density: t.GaussianDensity) -> Term:
    algebra = Algebra(collects=False)
    gap, spread = t.subtract(density.point, density.mean), algebra.monomial(density.covariance)
    count = t.SizeValue(gap.shape.rows)
    circle = t.Product(t.number(2), t.Pi())
    if spread.factors:
        volume = t.Apply("log", t.Determinant(density.covariance))
        parts = [t.Product(count, t.Apply("log", circle)), volume]
    else:
        parts = [t.Product(count, t.Apply("log", t.Product(circle, written(spread.weight))))]
    parts.append(t.product(t.Transpose(gap), t.Inverse(density.covariance), gap))
    return algebra.tidy(t.add(*(t.Negate(t.Product(_HALF, part)) for part in parts)))


def multiply_out(chain: Chain, variable: Symbol, facts: Sequence[Fact]) -> bool:
    """Take a short quadratic to its separate terms, and say whether it is one."""
    if degree(chain.end, variable) != 2 or not _is_in_matrix_form(chain.end, variable):
        return False
    plain = Algebra(collects=False)
    products = everywhere(chain.end, lambda part: _as_product(part, variable))
    with suppress(Unsupported):
        counts = [
            len(expansion(plain, written(summand), lambda part: mentions(part, variable)))
            for summand in plain.summands(products)
        ]
        if sum(counts) <= MOST_EXPANDED and max(counts, default=0) <= MOST_FROM_ONE_TERM:
            kind = "an inner product" if variable.shape.is_vector else "a trace"
            chain.add(products, f"a squared norm is {kind}")
            apart = _opened(plain, products, variable)
            chain.add(apart, "multiply out")
            used = needed(facts, lambda algebra: algebra.tidy(apart))
            rule = "a scalar equals its transpose"
            if any(isinstance(part, t.Trace) for part in t.subterms(apart)):
                rule = "a trace survives rotating and transposing"
            chain.add(Algebra(facts).tidy(apart), rule, *(("; ", *cited(used)) if used else ()))
            return True
    return False


def _is_in_matrix_form(term: Term, variable: Symbol) -> bool:
    """Indices, entrywise products and the square of a scalar suit the chain rule better."""
    suited = t.Symbol | t.Add | t.Negate | t.Product | t.Quotient | t.Transpose | t.Trace | t.Inner
    return all(
        isinstance(part, suited | t.Norm)
        or (isinstance(part, t.Power) and isinstance(part.base, t.Norm))
        for part in t.subterms(term)
        if mentions(part, variable)
    )


def _as_product(term: Term, variable: Symbol) -> Term:
    match term:
        case t.Power(t.Norm(inner) as norm) if is_euclidean(norm) and mentions(inner, variable):
            square = t.Product(t.Transpose(inner), inner)
            return square if square.shape.is_scalar else t.Trace(square)
    return term


def _opened(algebra: Algebra, term: Term, variable: Symbol) -> Term:
    """Multiplied out, but for a multiplier such as 1/2 in front of a whole bracket."""
    parts = []
    for monomial in algebra.summands(term):
        before, core, _ = split(monomial, lambda part: mentions(part, variable))
        inside = expansion(algebra, written(core), lambda part: mentions(part, variable))
        parts.append(t.Product(written(before), written_sum(inside, term.shape)))
    return algebra.tidy(t.add(*parts))
