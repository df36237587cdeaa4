"""Inputs that satisfy the hypotheses, at several scales and in every branch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice, pairwise, product
from math import inf
from random import Random

from flint import ctx, fmpq

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate import values
from symderive.evaluate.draws import Draws, Member
from symderive.evaluate.matrices import DIGITS, FRACTIONS, Pool, Style
from symderive.evaluate.obstacles import Budget, Undefined
from symderive.evaluate.points import Search
from symderive.evaluate.problem import Problem
from symderive.evaluate.rules import scope_of
from symderive.evaluate.sizing import Sizes, Sizing
from symderive.evaluate.solving import Effort, Solution
from symderive.evaluate.values import PRECISION
from symderive.numeric.labels import Labels
from symderive.terms import Context, OverBudget, Term
from symderive.testing.branches import Branch, Course, branches_of
from symderive.testing.exact import WORK, Case

_DRAWS = 60
# One round of sizes is this much larger, for slips that a handful of rows would hide.
_LARGER = 6
_SMALL_SIZES, _SMALL_DRAWS = 40, 8
_SMALL_INTEGERS = tuple(map(fmpq, (-3, -2, -1, 1, 2, 3)))
_WIDE_INTEGERS = tuple(map(fmpq, (-100, -10, -7, -1, 0, 1, 7, 10, 100)))
_SCALES, _SMALL_SCALE = (fmpq(4), fmpq(32)), fmpq(1, 16)
_BRANCH_DRAWS = 400
# Past this, code that is right may overflow or lose all its digits where the formula does not.
_LARGEST_EXPONENT = 18
_USUAL_CLASSES = 3


class _Draws(Draws):
    """A symbol may have a pool of its own."""

    pools: Mapping[str, Pool]

    def value(self, member: Member, rows: int, columns: int) -> values.Matrix:
        shared, self.pool = self.pool, self.pools.get(member[0], self.pool)
        try:
            return super().value(member, rows, columns)
        finally:
            self.pool = shared


def _scaled(scale: fmpq) -> Pool:
    return tuple(entry * scale for entry in FRACTIONS)


class Cases:
    """Seeded cases for some goals. `arguments` are drawn too, even if no goal mentions them."""

    def __init__(
        self,
        goals: Sequence[Term],
        arguments: Sequence[Term],
        context: Context,
        seed: int,
        labels: Mapping[str, Labels] | None = None,
    ) -> None:
        self._problem = Problem(
            [*map(t.unfolding(context.definitions), goals), *arguments], context
        )
        self._goals, self._context, self._seed = self._problem.goals[: len(goals)], context, seed
        self._sizing, self._labels = Sizing(self._problem), labels or {}
        self.branches = branches_of(self._goals)
        self.obstacle = "at no sizes can the assumptions hold and the inverses exist"

    def generic(self) -> Iterator[Case]:
        """Different size letters differ, and none is 1. Entries are of the order of 1."""
        search = Search(self._problem, self._seed, Budget(WORK))
        rounds = list(self._sizing.generic(search.choose))
        larger = [{x: size + _LARGER for x, size in sizes.items()} for sizes in rounds[:1]]
        for sizes in islice(cycle([*rounds, *filter(self._sizing.admits, larger)]), _DRAWS):
            try:
                yield from self._drawn(search, sizes, FRACTIONS)
            except OverBudget as error:
                if sizes in rounds:
                    raise SymderiveError(f"the formula cannot be tested: {error}") from None

    def scaled(self) -> Iterator[Case]:
        """With larger entries, and with smaller ones too if the formula has branches."""
        search = Search(self._problem, self._seed + 1, Budget(WORK))
        scales = [*_SCALES, _SMALL_SCALE] * 3 if self.branches else _SCALES * 2
        for scale, sizes in zip(scales, cycle(self._sizing.generic(search.choose)), strict=False):
            yield from self._unusual(
                search, sizes, _scaled(scale), {}, lambda way: way.exponent < _LARGEST_EXPONENT
            )

    def reaching(self, wanted: set[Branch]) -> Iterator[Case]:
        """Cases that take one of the branches which are, at that moment, still `wanted`."""
        search = Search(self._problem, self._seed + 2, Budget(WORK))
        rounds = list(self._sizing.generic(search.choose))
        limit: float = _LARGEST_EXPONENT

        def is_wanted(way: Course) -> bool:
            return way.exponent < limit and not wanted.isdisjoint(way.branches)

        for attempt, sizes in enumerate(islice(cycle(rounds), _BRANCH_DRAWS)):
            if not wanted:
                return
            # A branch that lies only where an exponential is extreme is tested there after all.
            limit = inf if attempt > _BRANCH_DRAWS // 2 else limit
            names = self._problem.survey.symbols if attempt % 2 else ()
            pools = {name: self._some_pool(search.choose) for name in names}
            yield from self._unusual(
                search, sizes, self._some_pool(search.choose), pools, is_wanted
            )

    @cached_property
    def _constants(self) -> list[fmpq]:
        """The size of each number that is written in a condition, such as 6 or 10^{-8}."""
        scope = scope_of(Search(self._problem, 0, Budget(WORK)).draws({}, FRACTIONS))
        found = {fmpq(1)}
        for part in (part for branch in self.branches for part in t.subterms(branch.test)):
            if not (t.free_names(part) or t.size_letters(part) or t.free_indices(part)):
                with suppress(Undefined, OverBudget), ctx.workprec(PRECISION):
                    size = abs(scope.value(part).entries()[0])
                    # A point beside a jump, by less than the code's roundoff, would be unfair.
                    found.add(size if isinstance(size, fmpq) else size.mid().fmpq() * fmpq(8, 7))
        found.discard(fmpq(0))
        return sorted(found)

    def _some_pool(self, choose: Random) -> Pool:
        """Entries of some scale, perhaps of one sign; or on and between the written numbers."""
        constants, kind = self._constants, choose.randrange(6)
        if kind == 0:
            near = [*constants, *((a + b) / 2 for a, b in pairwise(constants)), fmpq(0)]
            return tuple(entry * sign for entry in near for sign in (1, -1))
        centre = choose.choice(constants) ** choose.choice((1, 1, -1))
        pool = _scaled(centre * fmpq(2) ** choose.randint(-5, 7))
        side = choose.choice((1, -1))
        return tuple(abs(entry) * side for entry in pool) if kind == 1 else pool

    def _unusual(
        self,
        search: Search,
        sizes: Sizes,
        pool: Pool,
        pools: Mapping[str, Pool],
        is_wanted: Callable[[Course], bool],
    ) -> list[Case]:
        with suppress(OverBudget):
            return self._drawn(search, sizes, pool, pools, is_wanted)
        return []

    def small(self, limit: Sizes) -> Iterator[list[Case]]:
        """Cases of small integers: a list for each choice of sizes, from the smallest up."""
        search = Search(self._problem, self._seed, Budget(WORK))
        ranges = [range(1, min(size, 4) + 1) for size in limit.values()]
        numbers = sorted(islice(product(*ranges), 4096), key=sum)
        choices = (dict(zip(limit, sizes, strict=True)) for sizes in numbers)
        pools = [DIGITS] * _SMALL_DRAWS + [_SMALL_INTEGERS] * 2
        for sizes in islice(filter(self._sizing.admits, choices), _SMALL_SIZES):
            cases = [case for pool in pools for case in self._drawn(search, sizes, pool)]
            for _ in range(_SMALL_DRAWS if self.branches else 0):
                cases += self._unusual(search, sizes, _WIDE_INTEGERS, {}, lambda _: True)
            yield cases

    def _drawn(
        self,
        search: Search,
        sizes: Sizes,
        pool: Pool,
        pools: Mapping[str, Pool] | None = None,
        is_wanted: Callable[[Course], bool] | None = None,
    ) -> list[Case]:
        """Only a case of unusual scale has a test `is_wanted`, which is far cheaper than it."""

        def case(solution: Solution) -> list[Case]:
            if is_wanted and not is_wanted(Course(solution.scope, self._goals)):
                return []
            return [Case(solution.scope, self._goals, self._context, is_wanted is not None)]

        search.budget.left = WORK
        draws = _Draws(self._problem, sizes, search.choose, search.budget, pool)
        classes = {name: _classes(labels, sizes) for name, labels in self._labels.items()}
        draws.pools = {**(pools or {}), **classes}
        # A pinned style keeps the search from drawing a label again as a fraction.
        draws.styles = dict.fromkeys(classes, Style.GENERIC)
        try:
            with ctx.workprec(PRECISION):
                return search.find(draws, case, Effort())
        except Undefined as undefined:
            self.obstacle = f"at every point tried, {undefined.reason}"
            return []


def _classes(labels: Labels, sizes: Sizes) -> Pool:
    counts = [count.at(sizes) for count in labels.counts if count.letters <= sizes.keys()]
    return tuple(fmpq(labels.first + k) for k in range(min(counts, default=_USUAL_CLASSES)))
