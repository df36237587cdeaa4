"""Inputs that satisfy the hypotheses, the exact values there, and their rounding error."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product

import numpy as np
from flint import arb, arb_mat, ctx, fmpq
from numpy.typing import NDArray

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.matrices import DIGITS, FRACTIONS, Pool
from symderive.evaluate.obstacles import Budget, Undefined
from symderive.evaluate.points import Point, Search
from symderive.evaluate.problem import Problem
from symderive.evaluate.scope import Scope
from symderive.evaluate.sizing import Sizes, Sizing
from symderive.evaluate.solving import Effort, Solution
from symderive.evaluate.values import PRECISION
from symderive.terms import Context, OverBudget, Term

Array = NDArray[np.float64]

_WORK = 2_000_000
_DRAWS = 60
# One round of sizes is this much larger, for slips that a handful of rows would hide.
_LARGER = 6
_SMALL_SIZES, _SMALL_DRAWS = 40, 8
_SMALL_INTEGERS = tuple(map(fmpq, (-3, -2, -1, 1, 2, 3)))
# The balls' own roundoff is so small that their radii grow linearly with it.
_BALL_BITS = 200
# Stands in where ball arithmetic cannot bound the rounding, as at a repeated eigenvalue.
_USUAL_CONDITION = 1000


class Case:
    """One point, where all the `goals` have a value."""

    def __init__(self, scope: Scope, goals: Sequence[Term], context: Context) -> None:
        self.sizes = dict(scope.sizes)
        self._scope, self._goals, self._point = scope, goals, Point(scope, context)
        self.expected = [np.array(scope.value(goal).tolist(), dtype=float) for goal in goals]
        self.sensitivity = self._sensitivity()

    def value(self, term: Term) -> Array:
        """A family has an axis for each subscript, before those of its members."""
        positions = term.positions if isinstance(term, t.Symbol) else ()
        index = next((at for at in positions if isinstance(at, t.Index)), None)
        if index is None:
            return np.array(self._point.floats(term))
        places = range(1, index.size.at(self.sizes) + 1)
        return np.array([self.value(t.move_indices(term, {index: t.Size.of(k)})) for k in places])

    def _sensitivity(self) -> list[float]:
        """For each goal, the error in units of roundoff if every input and step is rounded.

        Ball arithmetic follows cancellation and conditioning alike. Raises Undefined
        where rounding could cross a jump or a corner.
        """
        try:
            with ctx.workprec(_BALL_BITS + 1):
                blur = arb(1, 2.0**-_BALL_BITS)
                blurred = {key: arb_mat(x) * blur for key, x in self._scope.seen.items()}
                rough = Scope(self._scope.draws, blurred)
                rough.draws.budget.left = _WORK
                balls = [arb_mat(rough.value(goal)).entries() for goal in self._goals]
        except Undefined:
            if not any(_is_spectral(part) for goal in self._goals for part in t.subterms(goal)):
                raise
            return [_USUAL_CONDITION * float(np.abs(value).max()) for value in self.expected]
        return [max(float(ball.rad()) for ball in entries) * 2.0**_BALL_BITS for entries in balls]


def _is_spectral(term: Term) -> bool:
    match term:
        case t.Norm(operand, "2"):
            return not operand.shape.is_vector
        case t.Power(base, exponent):
            return not base.shape.is_scalar and t.rational(exponent) in (0.5, -0.5)
    return isinstance(term, t.PseudoInverse)


class Cases:
    """Seeded cases for some goals. `arguments` are drawn too, even if no goal mentions them."""

    def __init__(
        self, goals: Sequence[Term], arguments: Sequence[Term], context: Context, seed: int
    ) -> None:
        self._problem = Problem([*goals, *arguments], context)
        self._goals, self._context, self._seed = self._problem.goals[: len(goals)], context, seed
        self._sizing = Sizing(self._problem)
        self.obstacle = "at no sizes can the assumptions hold and the inverses exist"

    def generic(self) -> Iterator[Case]:
        """Different size letters differ, and none is 1. Entries are of the order of 1."""
        search = Search(self._problem, self._seed, Budget(_WORK))
        rounds = list(self._sizing.generic(search.choose))
        larger = [{x: size + _LARGER for x, size in sizes.items()} for sizes in rounds[:1]]
        for sizes in islice(cycle([*rounds, *filter(self._sizing.admits, larger)]), _DRAWS):
            try:
                yield from self._drawn(search, sizes, FRACTIONS)
            except OverBudget as error:
                if sizes in rounds:
                    raise SymderiveError(f"the formula cannot be tested: {error}") from None

    def small(self, limit: Sizes) -> Iterator[list[Case]]:
        """Cases of small integers: a list for each choice of sizes, from the smallest up."""
        search = Search(self._problem, self._seed, Budget(_WORK))
        ranges = [range(1, min(size, 4) + 1) for size in limit.values()]
        numbers = sorted(islice(product(*ranges), 4096), key=sum)
        choices = (dict(zip(limit, sizes, strict=True)) for sizes in numbers)
        for sizes in islice(filter(self._sizing.admits, choices), _SMALL_SIZES):
            pools = [DIGITS] * _SMALL_DRAWS + [_SMALL_INTEGERS] * 2
            yield [case for pool in pools for case in self._drawn(search, sizes, pool)]

    def _drawn(self, search: Search, sizes: Sizes, pool: Pool) -> list[Case]:
        def case(solution: Solution) -> Case:
            return Case(solution.scope, self._goals, self._context)

        search.budget.left = _WORK
        try:
            with ctx.workprec(PRECISION):
                return [search.find(search.draws(sizes, pool), case, Effort())]
        except Undefined as undefined:
            self.obstacle = f"at every point tried, {undefined.reason}"
            return []
