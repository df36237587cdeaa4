"""Trying a claim at points that satisfy its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import cycle, islice, permutations, product

from flint import ctx, fmpq

from symderive.errors import SymderiveError
from symderive.evaluate.draws import Draws
from symderive.evaluate.landmarks import Landmarks
from symderive.evaluate.matrices import (
    BITS,
    DIGITS,
    FRACTIONS,
    HUGE,
    INTEGERS,
    SCATTERED,
    Pool,
    Style,
)
from symderive.evaluate.obstacles import Budget, Undefined
from symderive.evaluate.orders import TIE
from symderive.evaluate.outcomes import Agreement, NoPoint, Outcome
from symderive.evaluate.points import EXACT, TRIES, Search, natural_pool
from symderive.evaluate.problem import Problem
from symderive.evaluate.rules import scope_of
from symderive.evaluate.shrinking import Shrinking
from symderive.evaluate.sizing import STAND_IN, Sizes, Sizing
from symderive.evaluate.solving import Effort
from symderive.evaluate.trials import Difference, Match, Trial, counterexample
from symderive.evaluate.values import PRECISION, dimensions
from symderive.terms import (
    Claim,
    Code,
    Context,
    Inequality,
    OverBudget,
    code_of,
    free_names,
    size_letters,
)

_WORK, _LANDMARK_WORK, _WITNESS_WORK = 70_000, 25_000, 20_000
_BRIEF = 10
_POINTS = 6
_POINTS_WITH_PREMISES = 12
_POINTS_AROUND_CORNERS = 18
_SMALL_POINTS = 40
_ENOUGH_POINTS = 3
_EDGE_TRIES = 3
_EDGE_SYMBOLS = 8
_WITNESS_SIZES = 4
_DESCENT_WORK, _LARGE_WORK = 40_000, 8_000
_DESCENT_ROUNDS, _PAIRS, _LARGE = 2, 20, 9
_TIES = tuple((fmpq(*x),) for x in ((1, 1), (0, 1), (-1, 1), (1, 2), (2, 1)))
_VARIED = Effort(varied=True, newton=False)


def compare(
    claim: Claim,
    context: Context,
    *,
    thorough: bool = True,
    shrink: bool = True,
    brief: bool = False,
    within: Budget | None = None,
) -> Outcome:
    """With `thorough` false, one generic point settles it: a witness, not a test.

    A `brief` test tries every kind of point, and fewer of each; a brief witness has the smallest
    sizes, which may coincide. Their agreement is only a hint.
    """
    share = 1 if not brief else _BRIEF if thorough else 2
    budget = Budget((_WORK if thorough else _WITNESS_WORK) // share, within)
    try:
        if claim.left.shape != claim.right.shape:
            return NoPoint(
                f"the sides are {claim.left.shape} and {claim.right.shape}", Code.UNSUPPORTED
            )
        with ctx.workprec(PRECISION):
            return _Comparison(claim, context, thorough, budget).run(shrink, share)
    except SymderiveError as error:
        return NoPoint(str(error), code_of(error), isinstance(error, OverBudget))
    except RecursionError:
        return NoPoint("the terms are nested too deeply to evaluate", Code.OVER_BUDGET)
    finally:
        budget.renew()


def always_zero(claim: Claim, context: Context, suspects: frozenset[str]) -> frozenset[str]:
    """Returns those of an Agreement's zeros for which no point was found where they are not 0."""
    comparison = _Comparison(claim, context, False, Budget(_WITNESS_WORK))
    with suppress(SymderiveError), ctx.workprec(PRECISION):
        for _ in comparison.varied():
            if comparison.matches and suspects.isdisjoint(comparison.zeros):
                break
    return suspects & comparison.zeros if comparison.matches else suspects


def _is_general(difference: Difference | None) -> bool:
    return difference is not None and 1 not in difference.scope.sizes.values()


class _Comparison:
    def __init__(self, claim: Claim, context: Context, thorough: bool, budget: Budget) -> None:
        problem = Problem(claim.sides, context)
        # Numbers alone are the same at every point.
        has_names = problem.survey.functions or any(map(free_names, problem.goals))
        has_choice = has_names or size_letters(*problem.goals)
        self.problem, self.thorough = problem, thorough and bool(has_choice)
        self.search = Search(problem, problem.seed, budget)
        self.sizing = Sizing(problem)
        self.trial = Trial(problem, claim.relation)
        self.pool = natural_pool(problem)
        self.is_bound, self.may_tie = isinstance(claim, Inequality), False
        # An inequality too can hold throughout one region and fail in another.
        problem.survey.has_corners |= self.is_bound
        self.fertile: list[Sizes] = []
        self.matches = self.vacuous = 0
        self.zeros: frozenset[str] = frozenset()
        self.obstacles: list[Undefined] = []

    def run(self, shrink: bool, share: int) -> Outcome:
        points = self._thorough() if self.thorough else self._witness(is_small=share > 1)
        try:
            difference = next(filter(None, points), None)
        except OverBudget:
            if self.obstacles and not self.matches:
                reason = f"at every point tried, {self.obstacles[-1].reason}"
                return NoPoint(reason, Code.NO_POINT, exhausted=True)
            if self.matches < _ENOUGH_POINTS:
                raise
            difference = None
        if difference is None and self.thorough and self.fertile:
            self.search.budget.renew(_LANDMARK_WORK // share)
            difference = next(filter(None, self._landmarks()), None)
        if self.is_bound and self.thorough and self.fertile and not _is_general(difference):
            self.search.budget.renew(_DESCENT_WORK // share)
            with suppress(OverBudget):
                difference = next(filter(None, self._tight_points()), difference)
        if difference is None:
            return self._without_difference()
        if not self.problem.distributions_are_faithful:
            reason = "a hypothesis restricts a random symbol beyond its mean and covariance"
            return NoPoint(reason, Code.UNSTATED_DISTRIBUTION)
        if ones := [x for x, size in difference.scope.sizes.items() if size == 1]:
            # det(u vᵀ) = 0 is no slip, though it is false of 1×1 matrices.
            size = "a size" if ones[0].startswith("?") else ones[0]
            reason = f"the sides differ when {size} is 1, and at no larger size tried"
            return NoPoint(reason, Code.SIZE_ONE)
        if shrink:
            difference = Shrinking(self.search, self.trial, difference).run(self.sizing)
        return counterexample(difference)

    def _without_difference(self) -> Outcome:
        if self.may_tie:
            return NoPoint("at a simple point the sides are equal, as far as rounding shows")
        if self.matches > (self.vacuous if self.thorough else 0):
            return Agreement(self.matches, self.zeros)
        if self.matches:
            reason = "the premises could be met only at special points, such as 0"
            return NoPoint(reason, Code.SPECIAL_POINTS)
        if not self.obstacles:
            reason = "at no sizes can the hypotheses hold and the inverses exist"
            return NoPoint(reason, Code.NEVER_DEFINED)
        never = all(o.need in ("invertible", "consistent") for o in self.obstacles)
        reason = f"at every point tried, {self.obstacles[-1].reason}"
        return NoPoint(reason, Code.NEVER_DEFINED if never else Code.NO_POINT)

    def _count(self, match: Match) -> None:
        self.zeros = self.zeros & match.zeros if self.matches else match.zeros
        self.matches += 1
        self.vacuous += match.vacuous

    def _try(
        self,
        sizes: Sizes,
        pool: Pool,
        effort: Effort,
        styles: Mapping[str, Style] | None = None,
    ) -> Difference | None:
        draws = self.search.draws(sizes, pool, styles)
        try:
            result = self.search.find(
                draws, self.trial.run, effort, _EDGE_TRIES if styles else TRIES
            )
        except Undefined as undefined:
            self.obstacles.append(undefined)
            return None
        if isinstance(result, Difference):
            return result
        self.fertile.append(sizes)
        self._count(result)
        return None

    def _witness(self, is_small: bool) -> Iterator[Difference | None]:
        for effort in (EXACT, Effort()) if self.problem.constraints else (EXACT,):
            for sizes in islice(self.sizing.generic(self.search.choose), _WITNESS_SIZES):
                sizes = next(self.sizing.smaller_than(sizes), sizes) if is_small else sizes
                yield self._try(sizes, self.pool, effort)
                if self.matches:
                    return
            if effort is EXACT and self.problem.constraints:
                yield from self._small_points()
                if self.matches:
                    return

    def _small_points(self) -> Iterator[Difference | None]:
        """Zeros and ones make A² = 0, or A - B singular, by chance, where solving is hard."""
        if (generic := next(self.sizing.generic(self.search.choose), None)) is None:
            return
        sizes = next(self.sizing.smaller_than(generic), generic)
        singular = dict.fromkeys(self.problem.survey.symbols, Style.DEFICIENT)
        kinds = cycle([(BITS, None), (DIGITS, None), (BITS, singular)])
        for pool, styles in islice(kinds, _SMALL_POINTS):
            try:
                draws = self.search.draws(sizes, pool, styles)
                result = self.trial.run(self.search.complete(draws, None))
            except Undefined:
                continue
            if isinstance(result, Match):
                self._count(result._replace(vacuous=True))
            yield result if isinstance(result, Difference) else None

    def varied(self) -> Iterator[Difference | None]:
        """Generic points, at several sizes and in every part of the premises' solution set."""
        count = _POINTS_WITH_PREMISES if self.problem.constraints else _POINTS
        rounds = list(self.sizing.generic(self.search.choose))
        for turn, sizes in enumerate(islice(cycle(rounds), count)):
            pool = (self.pool, self.pool, FRACTIONS, INTEGERS)[turn % 4]
            yield self._try(sizes, pool, Effort(varied=turn > 0, persistent=True))
            if turn == 1 and self.problem.constraints and self.matches == self.vacuous:
                yield from self._small_points()

    def _thorough(self) -> Iterator[Difference | None]:
        yield from self.varied()
        if not self.fertile:
            return
        generic = self.fertile[:2]
        for pool, styles in self._edges():
            for sizes in generic[: 2 if self.problem.constraints or len(styles) > 1 else 1]:
                yield self._try(sizes, pool, _VARIED, styles)
        if self.problem.survey.has_jumps:
            yield from self._small_points()
        for sizes in self.sizing.with_a_one(generic[0]):
            yield self._try(sizes, self.pool, _VARIED)

    def _landmarks(self) -> Iterator[Difference | None]:
        """The sides count as agreeing only if all of these points can be paid for."""
        problem, search, sizes = self.problem, self.search, self.fertile[0]
        marks = Landmarks(problem, scope_of(search.draws(sizes, self.pool)))
        generic = dict.fromkeys(problem.survey.symbols, Style.GENERIC)
        for beyond in self.sizing.around(self.fertile[:], marks.counts()):
            yield self._try(beyond, self.pool, _VARIED, generic)
        for premise in marks.premises():
            context = problem.context.changed(premises=(*problem.context.premises, premise))
            beside = Search(Problem(problem.goals, context), problem.seed, search.budget)
            for _ in range(2):
                with suppress(Undefined):
                    draws = beside.draws(sizes, self.pool)
                    result = beside.find(draws, self.trial.run, _VARIED, _EDGE_TRIES)
                    yield result if isinstance(result, Difference) else None
        for pool in marks.pools():
            try:
                result = search.find(search.draws(sizes, pool), self.trial.run, _VARIED, 1)
            except (Undefined, OverBudget):
                # A power may be too long to write out this far from 1.
                search.budget.spend(1)
            else:
                yield result if isinstance(result, Difference) else None

    def _tight_points(self) -> Iterator[Difference | None]:
        """Where bounds are usually attained, and then where descent on the gap leads."""
        search, generic = self.search, self.fertile[0]
        small = next(self.sizing.smaller_than(generic), generic)
        if len(self.problem.random_degrees) > 1:
            for pool, coupling in product((*_TIES[:1], BITS, DIGITS, FRACTIONS) * 2, (1, -1)):
                draws = search.draws(small, pool)
                draws.coupling = coupling
                yield self._at(draws)
        for sizes, pool in [*product([small], _TIES), *product([small], (BITS, DIGITS) * 8)]:
            yield self._at(search.draws(sizes, pool), is_simple=True)
        for draws in (search.draws(small, pool) for pool in (self.pool, DIGITS)):
            yield from (self._at(draws, is_simple=True) for _ in self._alike(draws))
        large = {
            x: count if x.startswith(STAND_IN) else count + _LARGE for x, count in small.items()
        }
        for turn, pool in enumerate((DIGITS, FRACTIONS, INTEGERS, SCATTERED) * _DESCENT_ROUNDS):
            if turn == 2 and large != small and self.sizing.admits(large):
                budget, search.budget = search.budget, Budget(_LARGE_WORK, search.budget)
                with suppress(OverBudget):
                    yield from (self._at(search.draws(large, x)) for x in (_TIES[0], BITS))
                search.budget.renew()
                search.budget = budget
            draws = search.draws(generic if turn % 4 == 3 else small, pool)
            for reading in search.descent(draws, self.trial.relation):
                if not reading.rank[0] and reading.gap <= 0:
                    yield self._at(draws)

    def _alike(self, draws: Draws) -> Iterator[None]:
        """Make each two symbols of one shape equal for a moment, and opposite, and proportional."""
        self._at(draws)
        for one, other in islice(permutations(draws.drawn, 2), _PAIRS):
            value, own = draws.drawn[one], draws.drawn[other]
            if dimensions(value) == dimensions(own) and other[0] not in self.problem.classes:
                for factor in (1, -1, 2) if one < other else (2,):
                    draws.drawn[other] = value * factor
                    yield
                draws.drawn[other] = own

    def _at(self, draws: Draws, is_simple: bool = False) -> Difference | None:
        try:
            result = self.trial.run(self.search.complete(draws, EXACT))
        except Undefined as undefined:
            self.may_tie |= is_simple and undefined.reason == TIE
            return None
        return result if isinstance(result, Difference) else None

    def _edges(self) -> Iterator[tuple[Pool, dict[str, Style]]]:
        """What random points miss. NEGATIVE also gives an orthogonal matrix determinant -1."""
        symbols = self.problem.survey.symbols
        names = [name for name in symbols if name not in self.problem.derived][:_EDGE_SYMBOLS]
        for style in (Style.NEGATIVE, Style.POSITIVE, Style.LARGE, Style.TINY, Style.DEFICIENT):
            yield self.pool, dict.fromkeys(names, style)
        for name in names:
            yield self.pool, {name: Style.NEGATIVE}
            if not symbols[name].shape.is_vector:
                yield self.pool, {name: Style.DEFICIENT}
            yield self.pool, {name: Style.ZERO}
        if self.problem.survey.has_corners:
            for name, style in product(names, (Style.NEGATIVE, Style.POSITIVE)):
                yield HUGE, {**dict.fromkeys(names, Style.TINY), name: style}
            for pool in islice(cycle((SCATTERED, SCATTERED, INTEGERS)), _POINTS_AROUND_CORNERS):
                yield pool, {}
