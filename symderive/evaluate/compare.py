"""Trying a claim at points that satisfy its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import cycle, islice

from flint import ctx

from symderive.errors import SymderiveError
from symderive.evaluate.matrices import FRACTIONS, Pool, Style
from symderive.evaluate.obstacles import OverBudget, Undefined
from symderive.evaluate.outcomes import Agreement, NoPoint, Outcome
from symderive.evaluate.points import TRIES, Search, natural_pool
from symderive.evaluate.problem import Problem
from symderive.evaluate.shrinking import Shrinking
from symderive.evaluate.sizing import Sizes, Sizing
from symderive.evaluate.solving import Effort
from symderive.evaluate.trials import Difference, Trial, counterexample
from symderive.evaluate.values import PRECISION
from symderive.terms import Context, Equation

_WORK = 250_000
_POINTS = 6
_POINTS_WITH_PREMISES = 12
_ENOUGH_POINTS = 3
_EDGE_TRIES = 3
_EDGE_SYMBOLS = 8


def compare(
    claim: Equation, context: Context, *, thorough: bool = True, shrink: bool = True
) -> Outcome:
    """With `thorough` false, one generic point settles it: a witness, not a test."""
    try:
        if claim.left.shape != claim.right.shape:
            return NoPoint(f"the sides are {claim.left.shape} and {claim.right.shape}")
        with ctx.workprec(PRECISION):
            return _Comparison(Problem([claim.left, claim.right], context)).run(thorough, shrink)
    except SymderiveError as error:
        return NoPoint(str(error))
    except RecursionError:
        return NoPoint("the terms are nested too deeply to evaluate")


class _Comparison:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.search = Search(problem, problem.seed, _WORK)
        self.sizing = Sizing(problem)
        self.trial = Trial(problem)
        self.pool = natural_pool(problem)
        self.fertile: list[Sizes] = []
        self.matches = self.vacuous = 0
        self.obstacles: list[Undefined] = []

    def run(self, thorough: bool, shrink: bool) -> Outcome:
        try:
            difference = next(filter(None, self._thorough() if thorough else self._witness()), None)
        except OverBudget:
            if self.matches < _ENOUGH_POINTS:
                raise
            difference = None
        if difference is None:
            return self._without_difference(thorough)
        if not self.problem.distributions_are_faithful:
            return NoPoint("a hypothesis restricts a random symbol beyond its mean and covariance")
        if shrink:
            difference = Shrinking(self.search, self.trial, difference).run(self.sizing)
        return counterexample(difference)

    def _without_difference(self, thorough: bool) -> Outcome:
        if self.matches > (self.vacuous if thorough else 0):
            return Agreement(self.matches)
        if self.matches:
            return NoPoint("the premises could be met only by making a symbol 0")
        if not self.obstacles:
            return NoPoint("at no sizes can the hypotheses hold and the inverses exist", True)
        never = all(o.need in ("invertible", "consistent") for o in self.obstacles)
        return NoPoint(f"at every point tried, {self.obstacles[-1].reason}", never)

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
        self.matches += 1
        self.vacuous += result.vacuous
        return None

    def _witness(self) -> Iterator[Difference | None]:
        for sizes in self.sizing.generic(self.search.choose):
            yield self._try(sizes, self.pool, Effort())
            if self.matches:
                return

    def _thorough(self) -> Iterator[Difference | None]:
        count = _POINTS_WITH_PREMISES if self.problem.constraints else _POINTS
        for turn, sizes in enumerate(islice(cycle(self.sizing.generic(self.search.choose)), count)):
            pool = FRACTIONS if turn % 3 == 2 else self.pool
            yield self._try(sizes, pool, Effort(varied=turn > 0, persistent=True))
        if not self.matches:
            return
        generic = self.fertile[:2]
        for styles in self._edge_styles():
            for sizes in generic[: 2 if self.problem.constraints or len(styles) > 1 else 1]:
                yield self._try(sizes, self.pool, Effort(varied=True, newton=False), styles)
        for sizes in self.sizing.with_a_one(generic[0]):
            yield self._try(sizes, self.pool, Effort(varied=True, newton=False))

    def _edge_styles(self) -> Iterator[dict[str, Style]]:
        """What random points miss. NEGATIVE also gives an orthogonal matrix determinant -1."""
        symbols = self.problem.survey.symbols
        names = [name for name in symbols if name not in self.problem.derived][:_EDGE_SYMBOLS]
        for style in (Style.NEGATIVE, Style.POSITIVE, Style.LARGE, Style.TINY, Style.DEFICIENT):
            yield dict.fromkeys(names, style)
        for name in names:
            yield {name: Style.NEGATIVE}
            if not symbols[name].shape.is_vector:
                yield {name: Style.DEFICIENT}
            yield {name: Style.ZERO}
