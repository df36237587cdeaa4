"""Minima and maxima, where they are certain: of a quadratic, or a monotone function of one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from symderive import terms
from symderive.evaluate import linear_algebra, properties, values
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value, minus, plus, scaled, standard, times
from symderive.terms import Constraint, Optimum, Term, Unsupported, is_euclidean
from symderive.terms.context import as_fact
from symderive.terms.optima import as_hypothesis

_INCREASING = ("exp", "log", "sqrt", "sinh", "tanh", "sigmoid", "softplus")
_NOT_QUADRATIC = "an optimum can be computed only for a quadratic, or a monotone function of one"
_CONFINED = "an optimum under these constraints cannot be computed"
_UNBOUNDED = "an objective is unbounded, or its constraints cannot be met"
_ON_THE_EDGE = "an optimum at the edge of its objective's domain cannot be computed"


def _quadratic_core(scope: Scope, body: Term, degrees: Degrees) -> tuple[Term, int]:
    """A quadratic of which the body is an increasing (1) or a decreasing (-1) function."""

    def sign(term: Term) -> int:
        return values.sign_of(standard(scope.value(term))[0, 0])

    def through(part: Term, direction: int = 1) -> tuple[Term, int]:
        core, inner_direction = _quadratic_core(scope, part, degrees)
        return core, direction * inner_direction

    if degrees.of(body) <= 2:
        return body, 1
    if degrees.of_logarithm(body) <= 2:
        return terms.Apply("log", terms.Apply("abs", body)), sign(body)
    if is_euclidean(body):
        return through(terms.Power(body, terms.number(2)))
    varying = [child for child in terms.children(body) if degrees.of(child)]
    match body:
        case terms.Call(body=Term()):
            return through(terms.unfold(body))
        case terms.Apply(function, operand) if function in _INCREASING:
            return through(operand)
        case terms.Negate(operand):
            return through(operand, -1)
        case terms.Add() if len(varying) == 1:
            return through(varying[0])
        case terms.Product(left, right) if len(varying) == 1 and left.shape.is_scalar:
            return through(varying[0], sign(right if degrees.of(left) else left))
        case terms.Quotient(top, bottom) if not degrees.of(bottom):
            return through(top, sign(bottom))
    raise Unsupported(_NOT_QUADRATIC)


def _coefficients(at: Callable[[Value], Value], length: int) -> tuple[Value, Value]:
    """The gradient at 0 and the Hessian of a quadratic, from its values."""
    steps = [values.unit(length, 1, i, 0) for i in range(length)]
    centre = at(values.zeros(length, 1))
    ahead = [minus(at(step), centre) for step in steps]
    behind = [minus(at(-step), centre) for step in steps]
    second = {(i, i): plus(ahead[i], behind[i]) for i in range(length)}
    for i, j in combinations(range(length), 2):
        both = minus(at(steps[i] + steps[j]), centre)
        second[i, j] = second[j, i] = minus(both, plus(ahead[i], ahead[j]))
    gradient = scaled(minus(values.stacked_down(ahead), values.stacked_down(behind)), fmpq(1, 2))
    hessian = values.stacked_down([second[place] for place in sorted(second)])
    return gradient, values.reshaped(hessian, length, length)


def _is_root(term: Term) -> bool:
    return isinstance(term, terms.Apply) and term.function == "sqrt"


def _holds(scope: Scope, term: Constraint) -> Value:
    stated = as_hypothesis(term)
    if isinstance(stated, terms.Equation):
        gap = scope.value(terms.subtract(term.left, term.right))
        return values.scalar(int(properties.is_zero(standard(gap))))
    fact = stated if isinstance(stated, terms.Fact) else as_fact(stated)
    return values.scalar(int(properties.holds(fact.property, standard(scope.value(fact.term)))))


def _require_feasible(scope: Scope, term: Optimum) -> None:
    """The best point of a larger set is the best of a smaller one, if it lies there."""
    for fact in scope.draws.problem.facts:
        if term.variable.name in terms.free_names(fact.term) and not all(
            properties.holds(fact.property, standard(value)) for value in scope.values_of(fact.term)
        ):
            raise Unsupported(f"an optimum over what is {fact.property} cannot be computed")
    if not all(standard(scope.value(one))[0, 0] for one in term.constraints):
        raise Unsupported(_CONFINED)


def _linear_rows(
    placed: Callable[[Value], Scope], term: Optimum, degrees: Degrees, length: int
) -> tuple[list[Value], list[Value]]:
    """Returns the linear equations and bounds, each as a row (c, a) with c + aᵀx = 0 or ≥ 0."""
    rows: tuple[list[Value], list[Value]] = ([], [])
    points = [values.zeros(length, 1), *(values.unit(length, 1, i, 0) for i in range(length))]
    for constraint in term.constraints:
        stated = as_hypothesis(constraint)
        if isinstance(stated, terms.Fact) or stated.relation.is_semidefinite:
            continue
        gap = stated.gap if isinstance(stated, terms.Inequality) else terms.subtract(*stated.sides)
        if degrees.of(gap) != 1 or terms.free_indices(constraint):
            continue
        centre, *ends = (
            values.stacked_down([*map(values.flattened, placed(point).values_of(gap))])
            for point in points
        )
        table = values.stacked_across([centre, *(minus(end, centre) for end in ends)])
        rows[isinstance(stated, terms.Inequality)].extend(
            values.submatrix(table, [i], range(length + 1))
            for i in range(values.dimensions(table)[0])
        )
    return rows


def _lowest_on(gradient: Value, hessian: Value, rows: Sequence[Value]) -> tuple[Value, Value]:
    """Returns the point that meets the rows as equations, and their multipliers."""
    length = values.dimensions(gradient)[0]
    system, known = hessian, values.negated(gradient)
    if rows:
        table, count = values.stacked_down(rows), len(rows)
        slopes = values.submatrix(table, range(count), range(1, length + 1))
        top = values.stacked_across([hessian, values.negated(values.transposed(slopes))])
        bottom = values.stacked_across([slopes, values.zeros(count, count)])
        offsets = values.negated(values.submatrix(table, range(count), [0]))
        system, known = values.stacked_down([top, bottom]), values.stacked_down([known, offsets])
    is_regular = linear_algebra.has_independent_columns(standard(system))
    solve = linear_algebra.inverse if is_regular else linear_algebra.pseudo_inverse
    both = times(solve(system), known)
    if not (is_regular or values.agree(standard(times(system, both)), standard(known))):
        raise Undefined(_UNBOUNDED, "definite")
    return values.submatrix(both, range(length), [0]), standard(both).entries()[length:]


def _lowest(
    scope: Scope, gradient: Value, hessian: Value, equations: list[Value], bounds: list[Value]
) -> Value:
    """Of a convex quadratic, the point at which some of the bounds bind and none pulls inward."""
    if not bounds:
        return _lowest_on(gradient, hessian, equations)[0]
    table = standard(values.stacked_down(bounds))
    for count in range(len(bounds) + 1):
        for binding in combinations(bounds, count):
            scope.draws.budget.spend(len(bounds) + count)
            with suppress(Undefined):
                best, pulls = _lowest_on(gradient, hessian, [*equations, *binding])
                slack = table * values.stacked_down([values.scalar(1), standard(best)])
                if all(x >= 0 for x in (*slack.entries(), *pulls[len(equations) :])):
                    return best
    raise Undefined(_UNBOUNDED, "definite")


def _optimum(scope: Scope, term: Optimum) -> Value:
    name, member = term.variable.name, scope.member(term.variable)
    if scope.draws.problem.shapes_a_distribution(frozenset([name])):
        raise Unsupported("an optimum over a parameter of a distribution cannot be computed")
    rows, columns = scope.dimensions(term.variable.shape)
    length = rows * columns

    def placed(point: Value) -> Scope:
        return scope.binding({member: values.reshaped(point, rows, columns)})

    degrees = Degrees({name: 1})
    if term.variable.positions and degrees.of(term.body) > 2:
        raise Unsupported(_NOT_QUADRATIC)
    core, direction = _quadratic_core(placed(values.zeros(length, 1)), term.body, degrees)
    gradient, hessian = _coefficients(
        lambda point: scaled(placed(point).value(core), direction * term.sense), length
    )
    is_single = linear_algebra.is_definite(standard(hessian))
    if not is_single and (term.is_point or linear_algebra.squares_of(standard(hessian)) is None):
        if term.constraints:
            raise Unsupported(_CONFINED)
        raise Undefined("an objective has no single optimum", "definite")
    best = _lowest(scope, gradient, hessian, *_linear_rows(placed, term, degrees, length))
    # The objective must be defined there, even if only the place is asked for.
    _require_feasible(placed(best), term)
    try:
        value = placed(best).value(term.body)
    except Undefined:
        if any(degrees.of(part) for part in terms.subterms(term.body) if _is_root(part)):
            raise Unsupported(_ON_THE_EDGE) from None
        raise
    return values.reshaped(best, rows, columns) if term.is_point else value


RULES: Rules = {Constraint: _holds, Optimum: _optimum}
