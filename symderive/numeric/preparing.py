"""A formula with its definitions, derivatives and densities written out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from symderive import terms as t
from symderive.judge.decide import is_proved
from symderive.search.simplify import simplify
from symderive.terms import Context, Equation, Fact, Property, Term, Unsupported


def implied_facts(formulas: Sequence[Term]) -> Iterator[Fact]:
    for part in (part for formula in formulas for part in t.subterms(formula)):
        if isinstance(part, t.GaussianDensity):
            yield Fact(part.covariance, Property.POSITIVE_DEFINITE)


def written_out(term: Term, context: Context, describe: Callable[[Term], str]) -> Term:
    """`term` must be unfolded. What is left can be computed from the values of its symbols."""
    match term:
        case t.Derivative() | t.Expectation() | t.Covariance():
            result = simplify(term, context)
            if result is None or any(type(part) is type(term) for part in t.subterms(result)):
                raise Unsupported(f"no matrix formula was found for {describe(term)}")
            if not is_proved(Equation(term, result), context):
                raise Unsupported(f"{describe(term)} = {describe(result)} could not be proved")
            return written_out(result, context, describe)
        case t.At(body, variable, value):
            body, value = (written_out(part, context, describe) for part in (body, value))
            return t.bind(body, [variable], [value])
        case t.GaussianDensity(point, mean, covariance):
            return written_out(_density(t.subtract(point, mean), covariance), context, describe)
        case t.Apply("log", operand) if inside := _logarithm_of_softmax(operand):
            return t.map_children(inside, lambda part: written_out(part, context, describe))
        case t.Optimum():
            raise Unsupported(f"{describe(term)} is not solved yet: compile the result of minimize")
        case t.Call() | t.Differential():
            raise Unsupported(f"{describe(term)} has no definition to compute it from")
    return t.map_children(term, lambda part: written_out(part, context, describe))


def _logarithm_of_softmax(term: Term) -> Term | None:
    """The logarithm, moved past whatever only selects entries, to where it cannot underflow."""
    match term:
        case t.Softmax():
            return t.Apply("log", term)
        case t.Entry(operand) | t.Transpose(operand) if inside := _logarithm_of_softmax(operand):
            return term.changed(operand=inside)
        case t.Stack(_, body) if inside := _logarithm_of_softmax(body):
            return term.changed(body=inside)
        case t.SumOver(
            index, t.Cases(t.Add((t.IndexValue(at), _)), "=", picked, t.Zero()) as cases, None, None
        ) if at == index and (inside := _logarithm_of_softmax(picked)):
            return term.changed(body=cases.changed(then=inside))
    return None


def _density(gap: Term, covariance: Term) -> Term:
    """Through its logarithm, since the determinant alone soon overflows."""
    distance = t.product(t.Transpose(gap), t.Inverse(covariance), gap)
    constant = t.Product(
        t.SizeValue(gap.shape.rows), t.Apply("log", t.Product(t.number(2), t.Pi()))
    )
    total = t.add(distance, t.Apply("log", t.Determinant(covariance)), constant)
    return t.Apply("exp", t.Negate(t.Quotient(total, t.number(2))))
