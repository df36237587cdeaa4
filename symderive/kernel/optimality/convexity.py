"""Convexity, from the second derivative along every line and from the corners of norms."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Obligation,
    Point,
    Program,
    as_bound,
    assuming,
    at,
    conditions_of,
    fresh,
    names_in,
    terms_of,
)
from symderive.terms import (
    Context,
    Fact,
    Inequality,
    Linearity,
    Property,
    Relation,
    Term,
    free_names,
)

_SMOOTH = (
    t.Symbol, t.Quotient, t.Power, t.HadamardPower, t.Inverse, t.Determinant, t.Softmax,
    t.LogSumExp, t.GaussianDensity, t.ProductOver,
)  # fmt: skip
_STRICTER = {
    Property.NONNEGATIVE: Property.POSITIVE,
    Property.POSITIVE_SEMIDEFINITE: Property.POSITIVE_DEFINITE,
}


def is_affine(term: Term, names: frozenset[str]) -> bool:
    varying = [child for child in t.children(term) if names & free_names(child)]
    if isinstance(term, t.Symbol) or not names & free_names(term):
        return True
    if isinstance(term, t.Quotient):
        return not names & free_names(term.denominator) and is_affine(term.numerator, names)
    linearity = Linearity.NONE if isinstance(term, t.VariableBinder) else term.operator.linearity
    is_linear = linearity is Linearity.LINEAR or (
        linearity is Linearity.BILINEAR and not varying[1:]
    )
    return is_linear and all(is_affine(child, names) for child in varying)


def is_smooth(term: Term, names: frozenset[str]) -> bool:
    """Whether it has all derivatives wherever its conditions hold strictly."""
    if not names & free_names(term):
        return True
    match term:
        case t.Power(t.Norm(inside) as norm, exponent) if t.is_euclidean(norm):
            power = t.rational(exponent)
            return power is not None and power % 2 == 0 and is_smooth(inside, names)
        case t.Power(_, power) | t.HadamardPower(_, power) if not free_names(power):
            # A power such as -n has a pole that `conditions_of` does not state.
            if t.rational(power) is None and not isinstance(power, t.SizeValue):
                return False
        case t.Apply(function, inside):
            return function not in ("abs", "sign", "relu", "tan") and is_smooth(inside, names)
        case t.VariableBinder():
            return False
    is_known = isinstance(term, _SMOOTH) or term.operator.linearity is not Linearity.NONE
    return is_known and all(is_smooth(child, names) for child in t.children(term))


def semidefinite_parts(fact: Fact) -> list[Fact]:
    """A sum of semidefinite matrices is semidefinite, and so is a nonnegative multiple of one."""
    match fact.term if fact.property is Property.POSITIVE_SEMIDEFINITE else None:
        case t.SumOver(_, body):
            return [fact.changed(term=body)]
        case t.Product(weight, matrix) | t.Quotient(matrix, weight) if weight.shape.is_scalar:
            return [Fact(weight, Property.NONNEGATIVE), fact.changed(term=matrix)]
    return []


def _is_convex_set(hypothesis: Hypothesis, names: frozenset[str]) -> bool:
    bound = as_bound(hypothesis)
    is_flat = not isinstance(bound, Fact) or bound.property is Property.SYMMETRIC
    return is_flat and all(is_affine(term, names) for term in terms_of(bound))


def _interior(term: Term, program: Program) -> list[Fact]:
    """Returns the conditions under which a smooth term has derivatives."""
    needs = [x.changed(property=_STRICTER.get(x.property, x.property)) for x in conditions_of(term)]
    return [need for need in dict.fromkeys(needs) if program.names & free_names(need.term)]


def _hull(program: Program) -> list[Hypothesis]:
    """Returns a convex set that holds every feasible point."""
    parts = t.subterms(program.objective)
    is_partial = any(isinstance(x, t.SumOver | t.ProductOver) and any(x.values[2:]) for x in parts)
    needs = () if is_partial else conditions_of(program.objective)
    stated = (*program.constraints, *(x for x in needs if program.names & free_names(x.term)))
    return [one for one in stated if _is_convex_set(one, program.names)]


def smoothness(program: Program) -> list[Obligation] | None:
    """Returns what shows that the objective is smooth on a convex set of all feasible points."""
    if not is_smooth(program.objective, program.names):
        return None
    context = assuming(program.context, _hull(program))
    return [Obligation(need, context) for need in _interior(program.objective, program)]


def _directions(program: Program) -> dict[t.Symbol, t.Symbol]:
    found: dict[t.Symbol, t.Symbol] = {}
    for one in program.variables:
        found[one] = fresh("d", one.shape, program.taken | {x.name for x in found.values()})
    return found


def _along(term: Term, start: Point, directions: Point, order: int) -> Term:
    """Returns a derivative of the term on the line that leaves a point in these directions."""
    step = fresh("s", t.SCALAR, names_in(Context(), term, *start.values(), *directions.values()))
    rate = at(term, {one: t.add(start[one], t.Product(step, directions[one])) for one in start})
    for _ in range(order):
        rate = t.Derivative(rate, step)
    return t.At(rate, step, t.number(0))


def slope_towards(program: Program, point: Point) -> Term:
    """Returns the objective's derivative at the point, on the line to any other."""
    return _along(program.objective, point, {x: t.subtract(x, point[x]) for x in point}, 1)


def _summands(term: Term, weight: Term, names: frozenset[str]) -> Iterator[tuple[Term, Term]]:
    """Yields each varying term of a sum, with the number that multiplies it."""
    match term:
        case _ if is_affine(term, names):
            return
        case t.Add(parts):
            for part in parts:
                yield from _summands(part, weight, names)
        case t.Negate(inside):
            yield from _summands(inside, t.Negate(weight), names)
        case t.Quotient(top, bottom) if not names & free_names(bottom):
            yield from _summands(top, t.Quotient(weight, bottom), names)
        case t.Product(left, right) if left.shape.is_scalar and not names & free_names(left):
            yield from _summands(right, t.Product(weight, left), names)
        case t.Product(left, right) if right.shape.is_scalar and not names & free_names(right):
            yield from _summands(left, t.Product(weight, right), names)
        case t.SumOver(index, body) if index not in t.free_indices(weight):
            yield from _summands(body, weight, names)
        case t.Apply("log", t.Determinant(t.Inverse(inside))):
            yield t.Negate(weight), t.Apply("log", t.Determinant(inside))
        case _:
            yield weight, term


def _is_convex_atom(term: Term, program: Program) -> bool:
    match term:
        case t.Norm(inside) | t.Largest(inside) | t.LogSumExp(inside):
            return is_affine(inside, program.names)
        case t.Apply("abs" | "relu" | "softplus", inside):
            return is_affine(inside, program.names)
        case t.Call(name, (inside,), body=None):
            kinds = (one.kind for one in program.context.curvatures if one.function == name)
            return is_affine(inside, program.names) and any(x.endswith("convex") for x in kinds)
    return False


def _bending(term: Term, program: Program, strict: bool) -> list[Obligation] | None:
    """A smooth function on a convex set is convex if it curves upward along every line."""
    if not is_smooth(term, program.names):
        return None
    context, directions = assuming(program.context, _hull(program)), _directions(program)
    along = [Fact(d, Property.SYMMETRIC) for x, d in directions.items() if program.is_symmetric(x)]
    lengths = t.add(*(t.Inner(d, d) for d in directions.values()))
    if strict:
        first, *others = directions.values()
        along += [Fact(lengths, Property.POSITIVE) if others else Fact(first, Property.NONZERO)]
    bend = _along(term, {one: one for one in directions}, directions, 2)
    upward = Inequality(bend, t.number(0), Relation.ABOVE if strict else Relation.AT_LEAST)
    needs = [Obligation(need, context) for need in _interior(term, program)]
    return [*needs, Obligation(upward, assuming(context, along))]


def _of_term(weight: Term, term: Term, program: Program) -> list[Obligation] | None:
    context = assuming(program.context, _hull(program))
    if _is_convex_atom(term, program):
        return [Obligation(Fact(weight, Property.NONNEGATIVE), context)]
    match term:
        case t.Apply("log", t.Determinant(inside)) if is_affine(inside, program.names):
            concave = Fact(t.Negate(weight), Property.NONNEGATIVE)
            return [
                Obligation(x, context) for x in (Fact(inside, Property.POSITIVE_DEFINITE), concave)
            ]
    return _bending(t.Product(weight, term), program, False)


def convexity(program: Program, strict: bool = False) -> Iterator[list[Obligation]]:
    """Yields ways to show that the objective is convex, or for a maximum concave.

    It is so on a convex set that holds every feasible point.
    """
    sign = t.number(program.sense)
    parts = list(_summands(program.objective, sign, program.names))
    ways = [_of_term(weight, term, program) for weight, term in parts]
    termwise = [one for way in ways for one in way or ()] if None not in ways else None
    if termwise is not None and not strict:
        yield termwise
    if (strict or termwise is None or parts[1:]) and (
        whole := _bending(t.Product(sign, program.objective), program, strict)
    ):
        yield whole
    for weight, term in parts if termwise is not None and strict else ():
        part = t.Product(weight, term)
        is_summed = not t.free_indices(part) <= t.free_indices(program.objective)
        if not is_summed and (firm := _bending(part, program, True)):
            yield [*firm, *(termwise or ())]
