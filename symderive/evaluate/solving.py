"""Meeting the constraints one after another, each by solving it for some of its symbols."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import inf
from typing import NamedTuple

from flint import fmpq

from symderive.evaluate import equations, values
from symderive.evaluate.decompositions import Decomposition, decompositions
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.draws import Draws, Member
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.problem import Constraint, Problem
from symderive.evaluate.properties import is_zero
from symderive.evaluate.rules import scope_of
from symderive.evaluate.scope import Scope
from symderive.evaluate.systems import MOST_UNKNOWNS, System, is_met, residuals
from symderive.evaluate.values import Matrix
from symderive.terms import OverBudget, Unsupported

_NEWTON_FAILURES = 6
_LINES = 3

Values = dict[Member, Matrix]
# A way to propose values for a system's symbols. What it proposes is checked.
Method = Callable[[System], Iterator[Values]]


class Effort(NamedTuple):
    """`varied` picks the symbols to solve for at random, to reach every part of the solution set.

    `persistent` prefers an irrational solution to one that is 0.
    """

    varied: bool = False
    persistent: bool = False
    newton: bool = True


class Solution(NamedTuple):
    """`degenerate`: some symbol was made 0 for want of anything better.

    `guided`: the claim itself showed where to look, so its holding there says little.
    """

    scope: Scope
    degenerate: bool = False
    guided: bool = False


class Solver:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._newton_failures: Counter[tuple[str, ...]] = Counter()
        self._unknowns = cache(lambda term: problem.unknowns([term]))
        self._degrees = cache(lambda names: Degrees(problem.weights(names)))

    def solve(self, draws: Draws, effort: Effort) -> Solution:
        constraints = self.problem.constraints
        scope, degenerate, guided = scope_of(draws), False, False
        for count, constraint in enumerate(constraints, start=1):
            if not is_met(scope, [constraint]):
                found = self._meet(scope, constraints[:count], effort)
                scope = found.scope
                degenerate, guided = degenerate or found.degenerate, guided or found.guided
        return Solution(scope, degenerate, guided)

    def _degree(self, constraints: Sequence[Constraint], names: Sequence[str]) -> float:
        degrees = self._degrees(tuple(names))
        return max(degrees.of(term) * demand.degree for term, demand in constraints)

    def _meet(self, scope: Scope, constraints: Sequence[Constraint], effort: Effort) -> Solution:
        """Satisfy the last constraint, and keep those before it satisfied."""
        attempt = partial(self._attempt, scope, constraints)
        names = self._candidates(scope, constraints[-1], effort)
        linear = self._degree(constraints, names) <= 1
        fallback = None
        for chosen, method in self._exact_methods(constraints, names, effort, linear):
            solution = attempt(chosen, method)
            if solution and not solution.degenerate and not (solution.guided and effort.varied):
                return solution
            fallback = fallback or solution
        hopeful = self._newton_failures.total() < _NEWTON_FAILURES
        if effort.newton and hopeful and not linear and (effort.persistent or not fallback):
            chosen = self._for_newton(constraints, names)
            solution = attempt(chosen, _by_newton)
            if solution and not solution.degenerate:
                return solution
            self._newton_failures[tuple(sorted(chosen))] += 1
        if fallback:
            return fallback
        culprit = constraints[-1].term
        if linear:
            raise Undefined("the hypotheses contradict each other", "consistent", culprit)
        raise Undefined("no point was found that satisfies the premises", "other", culprit)

    def _candidates(self, scope: Scope, constraint: Constraint, effort: Effort) -> list[str]:
        """Cheapest first among the symbols that have as many entries as there are equations."""
        names = list(self._unknowns(constraint.term))
        if effort.varied:
            return scope.draws.choose.sample(names, len(names))
        needed = sum(len(residual.entries()) for residual in residuals(scope, [constraint]))
        entries = dict.fromkeys(names, 0)
        for (name, _), value in scope.seen.items():
            if name in entries:
                entries[name] += value.nrows() * value.ncols()
        return sorted(names, key=lambda name: (entries[name] < needed, entries[name]))

    def _exact_methods(
        self, constraints: Sequence[Constraint], names: list[str], effort: Effort, linear: bool
    ) -> Iterator[tuple[list[str], Method]]:
        affine = [name for name in names if self._degree(constraints, [name]) <= 1]
        curved = [name for name in names if name not in affine]
        lines = [([name], _along_a_line) for name in curved[:_LINES]]
        if not constraints[-1].term.shape.is_scalar:
            lines = []
        # Solving a² = b for b alone would never give an irrational a; for a, it gives both signs.
        early = effort.varied and names and names[0] in curved
        for found in decompositions(self.problem, constraints[-1].term):
            yield found.names, partial(_as_factors, found)
        claimed = self.problem.claimed
        is_claimed = claimed and not linear and claimed.symbol.name in names
        # Solving many equations at once for other symbols seldom leaves those positive.
        if claimed and is_claimed and claimed.symbol.positions and self.problem.inequalities:
            yield [claimed.symbol.name], self._as_claimed
        yield from lines[:1] if early else ()
        yield from (([name], self._as_affine) for name in affine)
        together: list[str] = []
        for name in dict.fromkeys(
            [*names, *(n for c in constraints for n in self._unknowns(c[0]))]
        ):
            if self._degree(constraints, [*together, name]) <= 1:
                together.append(name)
        if len(together) > 1 and together[0] in names:
            yield together, self._as_affine
        yield from lines[1:] if early else lines
        if claimed and is_claimed:
            yield [claimed.symbol.name], self._as_claimed

    def _for_newton(self, constraints: Sequence[Constraint], names: list[str]) -> list[str]:
        """What has failed least. Polynomials come first: a quotient can vanish at infinity."""
        degrees = {name: self._degree(constraints, [name]) for name in names}
        choices = [[name for name in names if degrees[name] < inf], names]
        choices += [[name] for name in names if degrees[name] > 1]
        return min(filter(None, choices), key=lambda c: self._newton_failures[tuple(sorted(c))])

    def _attempt(
        self, scope: Scope, constraints: Sequence[Constraint], names: list[str], method: Method
    ) -> Solution | None:
        touched = [c for c in constraints if any(name in self._unknowns(c.term) for name in names)]
        fallback = None
        try:
            system = System(scope, touched, names)
            for moved in method(system) if 0 < len(system.moves) <= MOST_UNKNOWNS else ():
                # Nothing rests on how the values were found: every constraint is checked again.
                if is_met(placed := system.placed(moved), constraints):
                    zeroed = any(map(is_zero, moved.values()))
                    fallback = Solution(placed, zeroed, method == self._as_claimed)
                    if not zeroed:
                        break
        except OverBudget:
            raise
        except (Undefined, Unsupported):
            pass
        return fallback

    def _as_affine(self, system: System) -> Iterator[Values]:
        # The nearest solution is the likeliest to stay positive or definite.
        bounded = {name for f in self.problem.inequalities for name in self._unknowns(f.term)}
        nearest = any(name in bounded for name, _ in system.start)
        nearest = nearest and system.scope.draws.choose.random() < 0.7
        if (step := equations.affine_root(system, nearest=nearest)) is not None:
            yield system.moved(step)

    def _as_claimed(self, system: System) -> Iterator[Values]:
        """The value that the claim gives its symbol, or the multiple of it that a slip misses."""
        claimed = self.problem.claimed
        assert claimed
        given = {
            member: system.scope.at_member(claimed.symbol, member[1]).value(claimed.value)
            for member in system.start
        }
        yield given
        misses = system.residual_at(given).entries()
        worst = max(range(len(misses)), key=lambda k: abs(misses[k]))

        def multiple(factor: values.Real) -> Values:
            return {member: values.scaled(value, factor) for member, value in given.items()}

        roots = equations.roots_on_a_line(lambda t: system.residual_at(multiple(t))[worst, 0])
        yield from (multiple(root) for root in roots if type(root) is fmpq)


def _as_factors(decomposition: Decomposition, system: System) -> Iterator[Values]:
    yield decomposition.factors(system.scope)


def _along_a_line(system: System) -> Iterator[Values]:
    """One equation is solved for one entry. Newton's method certifies an irrational root."""
    if system.miss.nrows() > 1:
        return
    choose, count = system.scope.draws.choose, len(system.moves)
    along = values.unit(count, 1, choose.randrange(count), 0)
    roots = equations.roots_on_a_line(lambda t: system.residual(along * t)[0, 0])
    for root in choose.sample(roots, len(roots)):
        step = values.scaled(along, root)
        if type(root) is fmpq or (step := equations.newton_root(system, step)) is not None:
            yield system.moved(step)


def _by_newton(system: System) -> Iterator[Values]:
    if (step := equations.newton_root(system, values.zeros(len(system.moves), 1))) is not None:
        yield system.moved(step)
