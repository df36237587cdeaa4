"""Both sides of a claim at one point, and how to show them if they differ."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb

from symderive.evaluate import properties, values
from symderive.evaluate.draws import Member
from symderive.evaluate.obstacles import OutOfRange, Undefined
from symderive.evaluate.orders import may_hold
from symderive.evaluate.outcomes import BOTH_SIDES, Counterexample, Table
from symderive.evaluate.problem import Problem
from symderive.evaluate.scope import Scope
from symderive.evaluate.solving import Solution
from symderive.evaluate.values import Matrix, Real
from symderive.terms import Index, Relation, Shifted, Symbol, free_indices, subterms

_DIGITS = (6, 12, 24, 48)
_LONGEST_EXACT = 200  # bits


class Difference(NamedTuple):
    scope: Scope
    left: Matrix
    right: Matrix


class Match(NamedTuple):
    """`vacuous`: the point was made to fit the claim, or both sides vanished with a symbol.

    `zeros` are as in an Agreement.
    """

    vacuous: bool
    zeros: frozenset[str]


class Trial:
    def __init__(self, problem: Problem, relation: Relation = Relation.EQUAL) -> None:
        self.problem, self.relation = problem, relation
        self.left, self.right = problem.goals
        self.indices: frozenset[Index] = frozenset()
        self.shifts: list[Shifted] = []
        if problem.survey.has_indices:
            self.indices = free_indices(self.left) | free_indices(self.right)
        if self.indices:
            parts = (part for goal in problem.goals for part in subterms(goal))
            places = (p for part in parts if isinstance(part, Symbol) for p in part.positions)
            self.shifts = [
                p for p in places if isinstance(p, Shifted) and p.variable in self.indices
            ]

    def run(self, solution: Solution) -> Difference | Match:
        compared, vanish = False, True
        reached = set(solution.scope.seen)
        for scope in solution.scope.everywhere(self.indices):
            # Hypotheses say nothing of the members beyond the ends of a family.
            if not all(
                1 <= scope.position(p) <= scope.position(p.variable.size) for p in self.shifts
            ):
                continue
            try:
                left, right = scope.value(self.left), scope.value(self.right)
            except OutOfRange:
                continue
            if not may_hold(self.relation, left, right):
                self._require_reach(scope.seen.keys() - reached)
                self._require_denials(solution.scope)
                return Difference(scope, left, right)
            compared = True
            vanish = vanish and values.may_be_zero(left) and values.may_be_zero(right)
        if not compared:
            raise Undefined("an index runs past the end of its matrix")
        seen = solution.scope.seen
        zeros = {name for name, _ in seen} - {
            name for (name, _), value in seen.items() if not values.may_be_zero(value)
        }
        vacuous = (vanish and solution.degenerate) or solution.guided
        return Match(vacuous, frozenset(zeros | {BOTH_SIDES} if vanish else zeros))

    def _require_reach(self, unreached: set[Member]) -> None:
        """x_{t+1} = A x_t is kept from t = 1, but its author may well mean it from t = 0."""
        for name, _ in unreached:
            if name in self.problem.recurring:
                raise Undefined(
                    "the step uses members of a family beyond those that a premise ties"
                )

    def _require_denials(self, scope: Scope) -> None:
        for fact in self.problem.denied:
            if all(properties.holds(fact.property, v) for v in scope.values_of(fact.term)):
                reason = (
                    f"the sides differ only where a term is {fact.property}, which is ruled out"
                )
                raise Undefined(reason, "denied", fact.term)


def shown_values(scope: Scope) -> dict[str, Matrix]:
    """The symbols that were used, in reading order, then the values of unknown functions."""
    places = {name: place for place, name in enumerate(scope.draws.problem.survey.symbols)}
    functions = scope.draws.problem.survey.functions
    members = [member for member in scope.seen if member[0] not in functions]
    members.sort(key=lambda key: (places.get(key[0], len(places)), key))
    shown = {_filled(*member): scope.seen[member] for member in members}
    return shown | {_filled(*call): value for call, value in scope.calls.items()}


def _filled(template: str, parts: tuple[object, ...]) -> str:
    for number, part in enumerate(parts, start=1):
        template = template.replace(f"#{number}", str(part))
    return template


def _text(number: Real, digits: int) -> str:
    if type(number) is not arb and (digits == _DIGITS[-1] or number.height_bits() < _LONGEST_EXACT):
        return str(number)
    number = arb(number)
    if number.contains(0):
        return "0"
    mantissa, e, exponent = str(number.str(digits, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def _table(plain: Matrix, digits: int) -> Table:
    return tuple(tuple(_text(entry, digits) for entry in row) for row in plain.tolist())


def counterexample(difference: Difference) -> Counterexample:
    scope, left, right = difference
    digits = next((n for n in _DIGITS if _table(left, n) != _table(right, n)), _DIGITS[-1])
    point = [(name, _table(value, digits)) for name, value in shown_values(scope).items()]
    point += [(index.name, ((str(at),),)) for index, at in sorted(scope.indices.items())]
    sizes = tuple(sorted(scope.sizes.items()))
    return Counterexample(tuple(point), sizes, _table(left, digits), _table(right, digits))
