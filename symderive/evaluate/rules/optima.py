"""Minima and maxima, where they are certain: of a quadratic, or a monotone function of one."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from flint import fmpq

from symderive import terms
from symderive.evaluate import linear_algebra, properties, values
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value, minus, plus, scaled, standard, times
from symderive.terms import Optimum, Term, Unsupported, is_euclidean

_INCREASING = ("exp", "log", "sqrt", "sinh", "tanh", "sigmoid", "softplus")
_NOT_QUADRATIC = "an optimum can be computed only for a quadratic, or a monotone function of one"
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


def _require_feasible(scope: Scope, name: str) -> None:
    """The best of all points is also the best of those with the variable's stated properties."""
    for fact in scope.draws.problem.facts:
        if name in terms.free_names(fact.term) and not all(
            properties.holds(fact.property, standard(value)) for value in scope.values_of(fact.term)
        ):
            raise Unsupported(f"an optimum over what is {fact.property} cannot be computed")


def _optimum(scope: Scope, term: Optimum) -> Value:
    name, member = term.variable.name, scope.member(term.variable)
    if scope.draws.problem.shapes_a_distribution(frozenset([name])):
        raise Unsupported("an optimum over a parameter of a distribution cannot be computed")
    rows, columns = scope.dimensions(term.variable.shape)

    def placed(point: Value) -> Scope:
        return scope.binding({member: values.reshaped(point, rows, columns)})

    degrees = Degrees({name: 1})
    if term.variable.positions and degrees.of(term.body) > 2:
        raise Unsupported(_NOT_QUADRATIC)
    core, direction = _quadratic_core(placed(values.zeros(rows * columns, 1)), term.body, degrees)
    if term.kind.endswith("max"):
        direction = -direction
    gradient, hessian = _coefficients(
        lambda point: scaled(placed(point).value(core), direction), rows * columns
    )
    wants_point = term.kind.startswith("arg")
    if linear_algebra.is_definite(standard(hessian)):
        best = values.negated(times(linear_algebra.inverse(hessian), gradient))
    elif wants_point or linear_algebra.squares_of(standard(hessian)) is None:
        raise Undefined("an objective has no single optimum", "definite")
    else:
        best = values.negated(times(linear_algebra.pseudo_inverse(hessian), gradient))
        if not values.agree(standard(times(hessian, best)), -standard(gradient)):
            raise Undefined("an objective is unbounded", "definite")
    # The objective must be defined there, even if only the place is asked for.
    _require_feasible(placed(best), name)
    try:
        value = placed(best).value(term.body)
    except Undefined:
        if any(degrees.of(part) for part in terms.subterms(term.body) if _is_root(part)):
            raise Unsupported(_ON_THE_EDGE) from None
        raise
    return values.reshaped(best, rows, columns) if wants_point else value


RULES: Rules = {Optimum: _optimum}
