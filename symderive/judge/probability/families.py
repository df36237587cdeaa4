"""The usual distributions: their moments, and their densities."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial, prod
from typing import NamedTuple

from symderive import terms as t
from symderive.judge.probability.model import product_of
from symderive.terms import Term, add, number, subtract
from symderive.terms.probability import family_of

# Moments are known up to this order.
ORDER = 4
# What stands for a positive factor that has no formula here starts with this.
OPAQUE = r"\log "
_ONE = number(1)


def opaque(name: str, *arguments: Term) -> Term:
    """Returns an arbitrary positive function of the arguments."""
    return t.Apply(
        "exp", t.Call(OPAQUE + name, arguments) if arguments else t.Symbol(OPAQUE + name)
    )


def _to(base: Term, power: int) -> Term:
    return t.Power(base, number(power)) if power else _ONE


def _rising(start: Term, count: int, step: int = 1) -> Term:
    return product_of([add(start, number(k * step)) for k in range(count)])


def _weighted(weights: dict[int, int | Fraction], term: Callable[[int], Term]) -> Term:
    return add(*(t.Product(number(weight), term(k)) for k, weight in weights.items() if weight))


def _partitions(order: int) -> dict[int, int | Fraction]:
    """Stirling's numbers of the second kind, which give moments from falling factorial ones."""
    return {
        k: sum((-1) ** j * comb(k, j) * (k - j) ** order for j in range(k + 1)) // factorial(k)
        for k in range(1, order + 1)
    }


def _normal(order: int, mean: Term, variance: Term) -> Term:
    weights = {j: comb(order, 2 * j) * prod(range(1, 2 * j, 2)) for j in range(order // 2 + 1)}
    return _weighted({**weights}, lambda j: t.Product(_to(mean, order - 2 * j), _to(variance, j)))


def _laplace(order: int, centre: Term, scale: Term) -> Term:
    weights = {j: comb(order, j) * factorial(j) for j in range(0, order + 1, 2)}
    return _weighted({**weights}, lambda j: t.Product(_to(centre, order - j), _to(scale, j)))


def _uniform(order: int, low: Term, high: Term) -> Term:
    weights = dict.fromkeys(range(order + 1), Fraction(1, order + 1))
    return _weighted({**weights}, lambda j: t.Product(_to(low, j), _to(high, order - j)))


def _geometric(order: int, chance: Term) -> Term:
    """It counts the trials, the successful one included."""
    weights = {k: (-1) ** (order - k) * factorial(k) * n for k, n in _partitions(order).items()}
    return _weighted(weights, lambda k: _to(chance, -k))


def _both_powers(base: Term, first: Term, second: Term) -> Term:
    return t.Product(t.Power(base, first), t.Power(subtract(_ONE, base), second))


def _factorial(count: Term) -> Term:
    return t.Gamma(add(count, _ONE))


def _decay(rate: Term, point: Term) -> Term:
    return t.Apply("exp", t.Negate(t.Product(rate, point)))


class Family(NamedTuple):
    """`raw` gives E[xᵏ] from k and the parameters, and `density` its value where it is not 0."""

    raw: Callable[..., Term]
    density: Callable[..., Term] | None = None


FAMILIES = {
    "Bernoulli": Family(lambda k, p: p, lambda x, p: _both_powers(p, x, subtract(_ONE, x))),
    "Binomial": Family(
        lambda k, n, p: _weighted(
            _partitions(k), lambda j: t.Product(_rising(n, j, -1), _to(p, j))
        ),
        lambda x, n, p: t.Product(
            t.Quotient(_factorial(n), t.Product(_factorial(x), _factorial(subtract(n, x)))),
            _both_powers(p, x, subtract(n, x)),
        ),
    ),
    "Poisson": Family(
        lambda k, rate: _weighted(_partitions(k), lambda j: _to(rate, j)),
        lambda x, rate: t.Quotient(t.Product(t.Power(rate, x), _decay(rate, _ONE)), _factorial(x)),
    ),
    "Geometric": Family(_geometric, lambda x, p: _both_powers(p, _ONE, subtract(x, _ONE))),
    "Exponential": Family(
        lambda k, rate: t.Quotient(number(factorial(k)), _to(rate, k)),
        lambda x, rate: t.Product(rate, _decay(rate, x)),
    ),
    "Uniform": Family(_uniform),
    "Gamma": Family(
        lambda k, shape, rate: t.Quotient(_rising(shape, k), _to(rate, k)),
        lambda x, shape, rate: t.Quotient(
            t.product(t.Power(rate, shape), t.Power(x, subtract(shape, _ONE)), _decay(rate, x)),
            t.Gamma(shape),
        ),
    ),
    "Beta": Family(
        lambda k, a, b: t.Quotient(_rising(a, k), _rising(add(a, b), k)),
        lambda x, a, b: t.Quotient(
            _both_powers(x, subtract(a, _ONE), subtract(b, _ONE)),
            t.Quotient(t.Product(t.Gamma(a), t.Gamma(b)), t.Gamma(add(a, b))),
        ),
    ),
    "Laplace": Family(
        _laplace,
        lambda x, centre, scale: t.Quotient(
            _decay(t.Quotient(_ONE, scale), t.Apply("abs", subtract(x, centre))),
            t.Product(number(2), scale),
        ),
    ),
    "ChiSquared": Family(lambda k, degrees: _rising(degrees, k, 2)),
}


def point_of(formula: Term) -> Term | None:
    """Returns where a Gaussian's or a named family's density is taken."""
    is_named = isinstance(formula, t.GaussianDensity) or family_of(formula) in FAMILIES
    return t.children(formula)[0] if is_named else None


def raw_moments(formula: Term) -> tuple[Term, ...]:
    """Returns E[x], E[xxᵀ] and, for a scalar, those of higher order."""
    point, *parameters = t.children(formula)
    if not isinstance(formula, t.GaussianDensity):
        return tuple(FAMILIES[family_of(formula)].raw(k + 1, *parameters) for k in range(ORDER))
    if point.shape.is_scalar:
        return tuple(_normal(k + 1, *parameters) for k in range(ORDER))
    return formula.mean, second_moment(formula.mean, formula.covariance)


def second_moment(mean: Term, covariance: Term) -> Term:
    return add(covariance, t.Product(mean, t.Transpose(mean)))


def written_out(term: Term) -> Term:
    """Returns the formula of a named family's density, and any other term as it is."""
    if (family := family_of(term)) not in FAMILIES:
        return term
    if (density := FAMILIES[family].density) is None:
        raise t.Unsupported(f"the density of a {family} distribution is not read")
    return density(*t.children(term))
