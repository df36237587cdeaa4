"""Exact expectations, under distributions that have the stated moments and are otherwise generic.

A random symbol is its mean plus independent sources of noise. Two or three symbols share a source
unless some are independent. Sources are skewed and have few outcomes, unless a Gaussian needs them.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import combinations
from math import comb, inf, isqrt, prod
from typing import NamedTuple

from flint import fmpq

from symderive.evaluate import values
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.draws import Member
from symderive.evaluate.linear_algebra import squares_of
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Matrix, Value
from symderive.terms import (
    Covariance,
    Expectation,
    Product,
    Random,
    Term,
    Transpose,
    Unsupported,
    free_indices,
)

# A weighted sum of a function's values. Each key gives the step along one axis of some sources.
_Rule = dict[tuple[tuple[int, int, int], ...], fmpq]
# Any two of the three cancel, so these add a joint third moment and no covariance.
_PARITIES = ((1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1))
# A standard deviation is rounded up to a multiple of one over this.
_FINENESS = 64


class _Axis(NamedTuple):
    variance: fmpq
    loadings: dict[Member, Matrix]


class Source(NamedTuple):
    """Noise with mean 0 that moves along one of its axes at a time. A Gaussian has one axis."""

    axes: list[_Axis]
    gaussian: bool


class Law(NamedTuple):
    mean: Value
    sources: list[Source]


def _stated_moments(scope: Scope, stated: Random, member: Member) -> tuple[Value, Matrix]:
    assert stated.mean is not None and stated.covariance is not None
    inner = scope.at_member(stated.symbol, member[1])
    if not free_indices(stated.mean) | free_indices(stated.covariance) <= inner.indices.keys():
        raise Unsupported(f"a moment of {stated.symbol.name} has an index that it lacks")
    covariance = inner.value(stated.covariance)
    if not values.is_exact(covariance):
        raise Unsupported("a moment is computed only where the covariance is fixed and rational")
    return inner.value(stated.mean), covariance


def _trios(
    members: dict[Member, Random], independent: set[frozenset[str]]
) -> Iterator[tuple[Member, ...]]:
    """Members of three symbols, at one position, that may all depend on each other."""
    loose = [member for member, stated in members.items() if not stated.gaussian]
    for position in dict.fromkeys(at for _, at in loose):
        for trio in combinations([one for one in loose if one[1] in (position, ())], 3):
            pairs = (frozenset(pair) for pair in combinations((name for name, _ in trio), 2))
            if any(at == position for _, at in trio) and independent.isdisjoint(pairs):
                yield trio


def _couples(
    scope: Scope, members: dict[Member, Random], covariances: dict[Member, Matrix]
) -> Iterator[Source]:
    """Sources that each carry nearly all of two members' variance along one direction."""
    draws, taken = scope.draws, set[Member]()
    choose = random.Random(draws.seed)
    apart = draws.problem.independent | draws.problem.uncorrelated
    # One member of an iid family cannot be given a distribution of its own.
    pairs = list(combinations((one for one, stated in members.items() if not stated.iid), 2))
    for pair in choose.sample(pairs, len(pairs)):
        if frozenset(name for name, _ in pair) in apart or not taken.isdisjoint(pair):
            continue
        taken.update(pair)
        entries = choose.choices((-2, -1, 1, 2, 3), k=max(covariances[x].nrows() for x in pair))
        loadings = {}
        for member, sign in zip(pair, (1, draws.coupling), strict=True):
            covariance = covariances[member]
            mix = values.matrix(covariance.nrows(), 1, entries[: covariance.nrows()])
            spread = (mix.transpose() * covariance * mix)[0, 0] * _FINENESS**2
            root = isqrt(max(int(spread.ceil()) - 1, 0)) + 1
            loadings[member] = covariance * mix * fmpq(sign * _FINENESS, root)
        yield Source([_Axis(fmpq(1), loadings)], any(members[x].gaussian for x in pair))


def _build_laws(scope: Scope) -> dict[Member, Law]:
    problem = scope.draws.problem
    members = {
        inner.member(stated.symbol): stated
        for stated in problem.randoms
        for inner in scope.everywhere(free_indices(stated.symbol))
    }
    scope.draws.budget.spend(len(members) ** 2)
    moments = {member: _stated_moments(scope, members[member], member) for member in members}
    laws = {member: Law(mean, []) for member, (mean, _) in moments.items()}
    private = {member: covariance for member, (_, covariance) in moments.items()}

    def loading(member: Member, other: Member) -> Matrix:
        # Members of an iid family are loaded alike, which keeps their distributions equal.
        label = [name if members[name, at].iid else (name, at) for name, at in (member, other)]
        covariance = moments[member][1]
        choose = random.Random(f"{scope.draws.seed} {label}")
        size = covariance.nrows()
        mix = values.matrix(size, 1, choose.choices((-2, -1, 1, 2, 3), k=size))
        spread = (mix.transpose() * covariance * mix)[0, 0] * len(members)
        return covariance * mix / (isqrt(abs(int(spread.ceil()))) + 1)

    def share(source: Source) -> None:
        scope.draws.budget.spend(4 * len(source.axes) * len(source.axes[0].loadings))
        for member in source.axes[0].loadings:
            laws[member].sources.append(source)
            for variance, columns in source.axes:
                private[member] -= columns[member] * columns[member].transpose() * variance
            scope.draws.budget.spend(values.work_of(private[member]))

    # Coupled members have no variance left to share with others.
    loose = {} if scope.draws.coupling else members
    for source in _couples(scope, members, dict(private)) if scope.draws.coupling else ():
        share(source)
    for pair in combinations(loose, 2):
        first, second = (members[member] for member in pair)
        names = frozenset(name for name, _ in pair)
        gaussian, uncorrelated = first.gaussian or second.gaussian, names in problem.uncorrelated
        apart = first.iid and second.iid and pair[0][1] != pair[1][1]
        if apart or names in problem.independent or (gaussian and uncorrelated):
            continue
        loadings = {pair[0]: loading(*pair), pair[1]: loading(pair[1], pair[0])}
        shared = Source([_Axis(fmpq(1), loadings)], gaussian)
        if uncorrelated:
            # The two covariances cancel, and being lopsided, the third moments do not.
            (one, x), (other, y) = loadings.items()
            both = {one: x, other: y / 2}, {one: x / 2, other: -y}
            shared = Source([_Axis(fmpq(1, 2), each) for each in both], False)
        share(shared)
    for trio in _trios(loose, problem.independent):
        columns = [loading(member, trio[place - 1]) for place, member in enumerate(trio)]
        signed = ({m: columns[k] * signs[k] for k, m in enumerate(trio)} for signs in _PARITIES)
        share(Source([_Axis(fmpq(1, 4 * len(members) ** 2), each) for each in signed], False))
    for member, stated in members.items():
        axes = []
        if member in loose and not stated.gaussian and private[member].nrows() > 1:
            # Without a slanted axis, uncorrelated entries would have no mixed third moments.
            slant = loading(member, member)
            axes.append(_Axis(fmpq(1, len(members) + 1), {member: slant}))
            private[member] = private[member] - slant * slant.transpose() * axes[0].variance
        squares = squares_of(private[member])
        if squares is None:
            assert stated.covariance is not None
            raise Undefined("a covariance is not semidefinite", "definite", stated.covariance)
        axes += [_Axis(variance, {member: column}) for variance, column in squares]
        groups = [[axis] for axis in axes] if stated.gaussian else [axes]
        laws[member].sources.extend(Source(group, stated.gaussian) for group in groups)
    return laws


def _corrections(source: Source, number: int, most: float) -> Iterator[_Rule]:
    """What the source adds to the value at its mean. The kth vanishes below degree 2k."""
    if not source.gaussian:
        # Steps of 2s and -s, long enough that their probabilities sum to less than 1.
        step = isqrt(int(sum((axis.variance for axis in source.axes), fmpq(0)).ceil())) + 1
        rule: _Rule = {}
        for place, axis in enumerate(source.axes):
            rule[((number, place, 2 * step),)] = axis.variance / (6 * step**2)
            rule[((number, place, -step),)] = axis.variance / (3 * step**2)
        yield {**rule, (): -sum(rule.values(), fmpq(0))}
        return
    if most == inf:
        raise Unsupported("the expectation of a Gaussian is computed only for polynomials")
    # Stirling's interpolation: central differences, weighted by E[z²(z² - 1)…(z² - (k-1)²)]/(2k)!.
    variance = source.axes[0].variance
    polynomial = [fmpq(1)]
    for k in range(1, int(most) + 1):
        shifted = zip([fmpq(0), *polynomial], [*polynomial, fmpq(0)], strict=True)
        polynomial = [(high - (k - 1) ** 2 * low) / (2 * k * (2 * k - 1)) for high, low in shifted]
        weight = sum(
            (c * variance**j * prod(range(1, 2 * j, 2)) for j, c in enumerate(polynomial)), fmpq(0)
        )
        yield {
            ((number, 0, j - k),) if j != k else (): weight * comb(2 * k, j) * (-1 if j % 2 else 1)
            for j in range(2 * k + 1)
        }


def _rule(scope: Scope, sources: list[Source], degree: float) -> _Rule:
    """The product of the sources' rules, without the parts that vanish at this degree."""
    most = degree if degree == inf else degree // 2
    by_order: dict[int, _Rule] = {0: {(): fmpq(1)}}
    for number, source in enumerate(sources):
        scope.draws.budget.spend(len(source.axes) + sum(map(len, by_order.values())) // 32)
        grown = {order: dict(rule) for order, rule in by_order.items()}
        for k, correction in enumerate(_corrections(source, number, most), start=1):
            for order, rule in by_order.items():
                if order + k > most:
                    continue
                scope.draws.budget.spend(2 * len(rule) * len(correction))
                target = grown.setdefault(0 if most == inf else order + k, {})
                for before, a in rule.items():
                    for after, b in correction.items():
                        target[before + after] = target.get(before + after, fmpq(0)) + a * b
        by_order = grown
    merged: _Rule = {}
    for rule in by_order.values():
        for steps, weight in rule.items():
            merged[steps] = merged.get(steps, fmpq(0)) + weight
    return merged


def _expected(scope: Scope, term: Term) -> Value:
    problem = scope.draws.problem
    names = frozenset(problem.random_degrees)
    if not names:
        return scope.value(term)
    if not scope.laws:
        scope.laws.update(_build_laws(scope))
    trial = scope.settling({}, names)
    trial.value(term)
    used = [key for key in trial.seen if key[0] in names and key[0] not in problem.derived]
    if any(member not in scope.laws for member in used):
        raise Undefined("a moment involves a member whose distribution is not stated")
    sources = list({id(s): s for member in used for s in scope.laws[member].sources}.values())
    degree = Degrees(problem.random_degrees, averaged=True).of(term)
    total = None
    for steps, weight in scope.draws.budget.each(_rule(scope, sources, degree).items()):
        if weight == 0:
            continue
        scope.draws.budget.spend(2 + len(used) // 4 + len(steps))
        outcome = {member: scope.laws[member].mean for member in used}
        for number, place, step in steps:
            for member, column in sources[number].axes[place].loadings.items():
                if member in outcome:
                    noise = values.reshaped(column * step, *values.dimensions(outcome[member]))
                    outcome[member] = values.plus(outcome[member], noise)
        part = values.scaled(scope.settling(outcome, names).value(term), weight)
        total = part if total is None else values.plus(total, part)
        scope.draws.budget.spend(values.work_of(values.standard(total)))
    return total


def _covariance(scope: Scope, term: Covariance) -> Value:
    left, right = term.left, Transpose(term.right)
    means = values.times(_expected(scope, left), _expected(scope, right))
    return values.minus(_expected(scope, Product(left, right)), means)


def _expectation(scope: Scope, term: Expectation) -> Value:
    return _expected(scope, term.operand)


RULES: Rules = {
    Expectation: _expectation,
    Covariance: _covariance,
}
