"""Points that satisfy every hypothesis, and where given terms are defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from random import Random
from typing import TypeVar

from flint import ctx

from symderive.evaluate.descent import Descent, Reading, reading_at
from symderive.evaluate.draws import Draws
from symderive.evaluate.matrices import FRACTIONS, INTEGERS, Pool, Style
from symderive.evaluate.obstacles import Budget, Need, Undefined
from symderive.evaluate.problem import Problem
from symderive.evaluate.properties import INEQUALITIES
from symderive.evaluate.rules import scope_of
from symderive.evaluate.scope import Scope
from symderive.evaluate.sizing import Sizes, Sizing
from symderive.evaluate.solving import Effort, Solution, Solver
from symderive.evaluate.systems import is_met
from symderive.evaluate.values import PRECISION, Matrix, may_be_zero, nearest_float
from symderive.terms import Add, Context, Index, Property, Relation, Term, Unsupported, unfolding

Result = TypeVar("Result")

TRIES = 10
EXACT = Effort(newton=False)
# After so many draws have missed the bounds, a point is moved into them.
_DESCENTS = (3, 6)
_SWEEPS = 5
_SAMPLE_WORK = 200_000
_NEEDS: dict[Property, Need] = {
    Property.POSITIVE_DEFINITE: "definite",
    Property.POSITIVE_SEMIDEFINITE: "definite",
    Property.POSITIVE: "positive",
    Property.NONNEGATIVE: "positive",
}
# What to try for the symbols of a term that lacked something; the first is the likeliest.
_REMEDIES: dict[Need, tuple[Style, ...]] = {
    "positive": (Style.POSITIVE, Style.TINY, Style.DEFINITE, Style.LARGE, Style.GENERIC),
    "definite": (Style.DEFINITE, Style.DOMINANT, Style.TINY, Style.DOMINANT, Style.GENERIC),
    "other": (Style.GENERIC, Style.NATURAL, Style.POSITIVE, Style.TINY),
    "invertible": (Style.GENERIC,),
    "consistent": (Style.GENERIC,),
    "denied": (Style.DEFICIENT, Style.NEGATIVE, Style.GENERIC, Style.ZERO),
}


class Search:
    """Looks for points of one problem, within one budget."""

    def __init__(self, problem: Problem, seed: int, budget: Budget) -> None:
        self.problem = problem
        self.choose = Random(seed)
        self.budget = budget
        self.solver = Solver(problem) if problem.constraints else None

    def draws(self, sizes: Sizes, pool: Pool, styles: Mapping[str, Style] | None = None) -> Draws:
        return Draws(self.problem, sizes, self.choose, self.budget, pool, styles)

    def complete(self, draws: Draws, effort: Effort | None) -> Solution:
        """Solve the constraints from these draws, or with no effort only check them.

        Raises Undefined if a hypothesis then fails.
        """
        solution = self._solved(draws, effort)
        for fact in self.problem.inequalities:
            if not all(map(INEQUALITIES[fact.property], solution.scope.values_of(fact.term))):
                reason = f"a term that is said to be {fact.property} is not"
                need = _NEEDS.get(fact.property, "invertible")
                raise Undefined(reason, need, fact.term, *self._deciding(fact.term, solution))
        return solution

    def _solved(self, draws: Draws, effort: Effort | None) -> Solution:
        if self.solver and effort:
            return self.solver.solve(draws, effort)
        if not is_met((solution := Solution(scope_of(draws))).scope, self.problem.constraints):
            raise Undefined("a premise does not hold")
        return solution

    def descent(self, draws: Draws, relation: Relation | None = None) -> Iterator[Reading]:
        """Move the draws to where the bounds hold, and on to where the relation holds least.

        Whatever is solved for is solved in the same way at each point, and at the last once more.
        """
        state = self.choose.getstate()

        def read() -> Reading:
            if self.solver:
                self.choose.setstate(state)
            return reading_at(self.problem, self._solved(draws, EXACT).scope, relation)

        with suppress(Undefined):
            for reading in Descent(draws, read).steps(_SWEEPS):
                self.choose.setstate(state)
                yield reading

    def _deciding(self, term: Term, solution: Solution) -> list[Term]:
        """If the term holds a symbol that was solved for, the constraints gave it its value."""
        solved = {name for name, _ in solution.scope.settled} & {*self.problem.unknowns([term])}
        return [one.term for one in self.problem.constraints] if solved else []

    def find(
        self, draws: Draws, goal: Callable[[Solution], Result], effort: Effort, tries: int = TRIES
    ) -> Result:
        """The goal at a point where it is defined, drawing again whatever stands in the way."""
        pinned = frozenset(draws.styles)
        stubborn = 0
        for attempt in range(tries - 1):
            try:
                return goal(self.complete(draws, effort))
            except Undefined as undefined:
                stubborn += undefined.need in ("invertible", "consistent")
                names = self.problem.unknowns(undefined.culprits)
                is_drawn = any(name in names for name, _ in draws.drawn)
                if not is_drawn or stubborn > (3 if self.solver else 2):
                    raise
                is_narrow = attempt in _DESCENTS and any(
                    isinstance(fact.term, Add) for fact in self.problem.inequalities
                )
                if is_narrow and any(not x.rank[0] for x in self.descent(draws)):
                    effort = EXACT
                    continue
                styles = self._remedies(undefined.need, names, attempt)
                draws.redraw({n: draws.styles[n] if n in pinned else styles[n] for n in names})
                effort = effort._replace(varied=True, persistent=effort.newton)
        return goal(self.complete(draws, effort))

    def _remedies(self, need: Need, names: list[str], attempt: int) -> dict[str, Style]:
        remedies = _REMEDIES[need]
        if attempt in (0, 2, 4):
            return dict.fromkeys(names, remedies[attempt // 2 % len(remedies)])
        return {name: self.choose.choice(remedies) for name in names}


def natural_pool(problem: Problem) -> Pool:
    return FRACTIONS if problem.survey.transcendental else INTEGERS


class Point:
    """Values for the size letters and the symbols. A symbol not met before gets a value too."""

    def __init__(self, scope: Scope, context: Context) -> None:
        self._scope = scope
        self._unfolded = unfolding(context.definitions)
        self.sizes = dict(scope.sizes)

    def at(self, indices: Mapping[Index, int]) -> Point:
        self._scope.draws.budget.renew(_SAMPLE_WORK)
        placed = copy(self)
        placed._scope = self._scope.at(indices)
        return placed

    def floats(self, term: Term) -> list[list[float]]:
        """The term's rows. Raises Unsupported if it has no value here."""
        return [[nearest_float(entry) for entry in row] for row in self._value(term).tolist()]

    def may_vanish(self, term: Term) -> bool:
        """Whether no entry certainly differs from 0. Raises Unsupported if it has no value here."""
        return may_be_zero(self._value(term))

    def _value(self, term: Term) -> Matrix:
        self._scope.draws.budget.renew(_SAMPLE_WORK)
        try:
            with ctx.workprec(PRECISION):
                return self._scope.value(self._unfolded(term))
        except Undefined as undefined:
            raise Unsupported(undefined.reason) from None


def sample(
    terms: Sequence[Term],
    context: Context,
    seed: int,
    sizes: Mapping[str, int] | None = None,
    within: Budget | None = None,
) -> Point | None:
    """A point that satisfies the context and where the terms are defined, if one is found.

    `sizes` fixes some or all of the size letters. Entries are of the order of 1.
    """

    def defined(solution: Solution) -> Point:
        for goal in problem.goals:
            list(solution.scope.values_of(goal))
        return Point(solution.scope, context)

    budget = Budget(_SAMPLE_WORK, within)
    try:
        problem = Problem(terms, context)
        search = Search(problem, seed, budget)
        choices = list(Sizing(problem, sizes).generic(search.choose))
        first = seed % max(len(choices), 1)
        with ctx.workprec(PRECISION):
            for chosen in choices[first:] + choices[:first]:
                try:
                    return search.find(search.draws(chosen, FRACTIONS), defined, Effort())
                except Undefined:
                    continue
    except Unsupported:
        pass
    finally:
        budget.renew()
    return None
