"""Meeting the constraints one after another, each by solving it for some of its symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from symderive.evaluate import equations, values
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.draws import Draws, Member
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.operators import OutOfRange
from symderive.evaluate.problem import Constraint, Problem
from symderive.evaluate.properties import is_zero
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Matrix, Value
from symderive.terms import Term, free_indices

_MOST_UNKNOWNS = 150
_NEWTON_FAILURES = 6


class Effort(NamedTuple):
    """`varied` picks the symbols to solve for at random, to reach every part of the solution set.

    `persistent` prefers an irrational solution to one that is 0.
    """

    varied: bool = False
    persistent: bool = False
    newton: bool = True


class Solution(NamedTuple):
    """`degenerate`: some symbol was made 0 for want of anything better."""

    scope: Scope
    degenerate: bool = False


def everywhere(scope: Scope, term: Term) -> Iterator[Value]:
    """The term's value wherever its free indices leave it one."""
    for inner in scope.everywhere(free_indices(term)):
        try:
            yield inner.value(term)
        except OutOfRange:
            continue


def _residuals(scope: Scope, system: Sequence[Constraint]) -> Iterator[Value]:
    for term, demand in system:
        yield from map(demand.residual, everywhere(scope, term))


class Solver:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.newton_failures = 0
        self._unknowns = cache(lambda term: problem.unknowns([term]))
        self._degrees = cache(lambda names: Degrees(problem.weights(names)))

    def solve(self, draws: Draws, effort: Effort) -> Solution:
        scope, degenerate = Scope(draws), False
        for count, constraint in enumerate(self.problem.constraints, start=1):
            if not all(map(is_zero, _residuals(scope, [constraint]))):
                scope, zeroed = self._meet(scope, self.problem.constraints[:count], effort)
                degenerate |= zeroed
        return Solution(scope, degenerate)

    def _touched(self, system: Sequence[Constraint], names: Sequence[str]) -> list[Constraint]:
        return [c for c in system if any(name in self._unknowns(c.term) for name in names)]

    def _is_affine(self, system: Sequence[Constraint], names: Sequence[str]) -> bool:
        degrees = self._degrees(tuple(names))
        return all(degrees.of(term) * demand.degree <= 1 for term, demand in system)

    def _meet(self, scope: Scope, system: Sequence[Constraint], effort: Effort) -> Solution:
        """Satisfy the last constraint, and keep those before it satisfied."""
        names = self._candidates(scope, system[-1], effort)
        affine = [[name] for name in names if self._is_affine(system, [name])]
        together: list[str] = []
        for name in dict.fromkeys([*names, *(n for c in system for n in self._unknowns(c.term))]):
            if self._is_affine(system, [*together, name]):
                together.append(name)
        fallback = None
        for chosen in affine + [together] * (len(together) > 1):
            solution = self._attempt(scope, system, chosen, affine=True)
            if solution and not solution.degenerate:
                return solution
            fallback = fallback or solution
        linear = len(together) >= len(names) and self._is_affine(system, names)
        if effort.newton and not linear and (effort.persistent or not fallback):
            choices = [names, *([name] for name in names if [name] not in affine)]
            if self.newton_failures < _NEWTON_FAILURES:
                chosen = choices[self.newton_failures % len(choices)]
                solution = self._attempt(scope, system, chosen, affine=False)
                if solution and not solution.degenerate:
                    return solution
                self.newton_failures += 1
        if fallback:
            return fallback
        if linear:
            raise Undefined("the hypotheses contradict each other", "consistent", system[-1].term)
        raise Undefined("no point was found that satisfies the premises", "other", system[-1].term)

    def _candidates(self, scope: Scope, constraint: Constraint, effort: Effort) -> list[str]:
        """Cheapest first among the symbols that have as many entries as there are equations."""
        names = list(self._unknowns(constraint.term))
        if effort.varied:
            return scope.draws.choose.sample(names, len(names))
        needed = sum(len(residual.entries()) for residual in _residuals(scope, [constraint]))
        entries = dict.fromkeys(names, 0)
        for (name, _), value in scope.seen.items():
            if name in entries:
                entries[name] += value.nrows() * value.ncols()
        return sorted(names, key=lambda name: (entries[name] < needed, entries[name]))

    def _attempt(
        self, scope: Scope, system: Sequence[Constraint], names: Sequence[str], *, affine: bool
    ) -> Solution | None:
        system = self._touched(system, names)
        before = Scope(scope.draws, scope.settled)
        rows = sum(len(residual.entries()) for residual in _residuals(before, system))
        start = {member: value for member, value in before.seen.items() if member[0] in names}
        length = sum(value.nrows() * value.ncols() for value in start.values())
        if not 0 < length <= _MOST_UNKNOWNS:
            return None

        def placed(column: Value) -> Scope:
            return Scope(scope.draws, {**scope.settled, **_unpacked(column, start)})

        def residual(column: Value) -> Value:
            scope.draws.budget.spend(1 + rows * min(rows, length) // 200)
            return values.stacked_down(
                list(map(values.flattened, _residuals(placed(column), system)))
            )

        column = values.stacked_down([values.flattened(value) for value in start.values()])
        # The nearest solution is the likeliest to stay positive or definite.
        bounded = any(
            name in self._unknowns(f.term) for f in self.problem.inequalities for name in names
        )
        try:
            if affine:
                nearest = bounded and scope.draws.choose.random() < 0.7
                root = equations.affine_root(residual, column, nearest=nearest)
            else:
                root = equations.newton_root(residual, column)
            if root is None or not is_zero(residual(root)):
                return None
            return Solution(placed(root), any(map(is_zero, _unpacked(root, start).values())))
        except Undefined:
            return None


def _unpacked(column: Value, like: dict[Member, Matrix]) -> dict[Member, Value]:
    unpacked, first = {}, 0
    for member, value in like.items():
        rows, columns = values.dimensions(value)
        part = values.submatrix(column, range(first, first + rows * columns), [0])
        unpacked[member] = values.reshaped(part, rows, columns)
        first += rows * columns
    return unpacked
