"""The value of an optimum in closed form: a point is guessed, and the kernel shows it the best."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from symderive import terms as t
from symderive.evaluate.outcomes import Agreement
from symderive.judge.optima.points import better_nearby, looked_at
from symderive.judge.optima.showing import Proofs, all_of, best, shown
from symderive.kernel.optimality.programs import Program, conditions_of, names_of, program_of
from symderive.kernel.optimality.witnesses import Witness
from symderive.kernel.proof import Proved
from symderive.search.stationary import witnesses
from symderive.terms import Context, Equation, Fact, Term, Unsupported

_MOST_WITNESSES = 10


class Solution(NamedTuple):
    """It is shown only where the `doubts` hold, which nothing states.

    If it is only `tested`, the kernel has shown its value at a feasible point, and the evaluator
    has found none that is better.
    """

    witness: Witness
    proofs: tuple[Proved, ...]
    doubts: tuple[Fact, ...] = ()
    tested: bool = False

    @property
    def weakness(self) -> tuple[bool, bool]:
        return bool(self.doubts), self.tested


def solution_of(program: Program, hints: tuple[Term, ...] = ()) -> Solution | None:
    found: list[Solution] = []
    for witness in islice(witnesses(program, hints), _MOST_WITNESSES):
        with suppress(Unsupported):
            found += filter(None, [_checked(program, witness, may_be_weak=len(found) < 2)])
        if found and not any(found[-1].weakness):
            break
    return min(found, key=lambda solution: solution.weakness, default=None)


def _checked(program: Program, witness: Witness, may_be_weak: bool) -> Solution | None:
    point, value, existing = witness
    bound = program.no_better(program.objective, value)
    if not isinstance(looked_at(bound, program.inside, closely=False), Agreement):
        return None
    proofs: list[Proofs] = []
    doubts = []
    written = point.values() if existing and existing.truths else (value, *point.values())
    own = [need for term in written for need in conditions_of(term)]
    # What the existing point needs is shown before anything is supposed of that point.
    proofs += [shown(need, program.context) for need in (existing.needs if existing else ())]
    if None in proofs:
        return None
    there = program.given(existing.properties) if existing else program
    for need in dict.fromkeys([*own, *program.domain_at(point)]):
        if (proof := shown(need, there.context, briefly=True)) is not None:
            proofs.append(proof)
        elif existing or not may_be_weak:
            return None
        else:
            doubts.append(need)
        there = there.given([need])
    asked = program.feasibility(point)
    asked += [Equation(program.value_at(point), value)] if existing else []
    if (attained := all_of(chain(proofs, (shown(one, there.context) for one in asked)))) is None:
        return None
    inside = program.inside if existing else there.inside
    least = shown(bound, program.given(existing.truths).inside) if existing else best(there, point)
    if least is not None:
        return Solution(witness, (*attained, *least), tuple(doubts))
    is_tested = may_be_weak and isinstance(looked_at(bound, inside), Agreement)
    if is_tested and not existing and better_nearby(there, point, bound):
        return None
    return Solution(witness, attained, tuple(doubts), tested=True) if is_tested else None


class Resolving:
    """Puts its value in place of each minimum and maximum, and gathers what that rests on."""

    def __init__(self, beside: Sequence[Term]) -> None:
        self.beside = tuple(beside)
        self.proofs: list[Proved] = []
        self.doubts: list[Fact] = []
        self.tested = False

    def program(self, optimum: t.Optimum, context: Context) -> Program | None:
        program = program_of(optimum, context, self.beside)
        # An objective that lacks its variable may hold it out of sight.
        if not program.names <= t.free_names(program.objective).union(
            *map(names_of, program.constraints)
        ):
            return None
        known = len(self.doubts)
        objective = self.term(program.objective, program.inside)
        is_open = any(program.names & t.free_names(one.term) for one in self.doubts[known:])
        is_open |= self.tested
        return None if objective is None or is_open else program._replace(objective=objective)

    def profile(self, program: Program, count: int) -> Program | None:
        """Returns the problem in the first so many variables, with the others at their best."""
        kept, others = program.variables[:count], program.variables[count:]
        names = {variable.name for variable in others}
        own = tuple(one for one in program.constraints if names.isdisjoint(names_of(one)))
        rest = tuple(one for one in program.constraints if one not in own)
        solution = solution_of(program._replace(variables=others, constraints=rest).given(own))
        if solution is None or any(solution.weakness):
            return None
        self.proofs += solution.proofs
        return program._replace(variables=kept, objective=solution.witness.value, constraints=own)

    def term(self, term: Term, context: Context) -> Term | None:
        if not t.holds(term, t.Optimum):
            return term
        if isinstance(term, t.Optimum) and not term.is_point:
            program = self.program(term, context)
            hints = tuple(one for one in self.beside if not t.holds(one, t.Optimum))
            if program is None or (solution := solution_of(program, hints)) is None:
                return None
            self.proofs += solution.proofs
            self.doubts += solution.doubts
            self.tested |= solution.tested
            return solution.witness.value
        # What is stated of a symbol does not hold where that symbol varies.
        if isinstance(term, t.VariableBinder | t.Derivative | t.Differential):
            return None
        parts = {child: self.term(child, context) for child in t.children(term)}
        if any(part is None for part in parts.values()):
            return None
        return t.map_children(term, lambda child: parts[child] or child)
