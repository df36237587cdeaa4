"""Some constraints, as a function of the entries that are free to move."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from symderive.evaluate import values
from symderive.evaluate.draws import Member
from symderive.evaluate.problem import Constraint
from symderive.evaluate.properties import BANDS, is_zero
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Dual, Matrix, Value
from symderive.terms import Property, Symbol

MOST_UNKNOWNS = 150
_MIRRORS = {
    Property.SYMMETRIC: 1,
    Property.POSITIVE_DEFINITE: 1,
    Property.POSITIVE_SEMIDEFINITE: 1,
    Property.SKEW: -1,
}


def residuals(scope: Scope, constraints: Sequence[Constraint]) -> Iterator[Value]:
    for term, demand in constraints:
        yield from map(demand.residual, scope.values_of(term))


def is_met(scope: Scope, constraints: Sequence[Constraint]) -> bool:
    return all(map(is_zero, residuals(scope, constraints)))


def _directions(rows: int, columns: int, held: Collection[Property]) -> Iterator[Matrix]:
    """A basis of the changes that keep a matrix symmetric, skew or banded, if it is."""
    bands = [BANDS[one] for one in held if one in BANDS]
    mirror = next((_MIRRORS[one] for one in held if one in _MIRRORS), 0)
    for i in range(rows):
        for j in range(i + (mirror < 0) if mirror else 0, columns):
            if all(inside(i, j) and (not mirror or inside(j, i)) for inside in bands):
                direction = values.unit(rows, columns, i, j)
                if mirror and i != j:
                    direction[j, i] = mirror
                yield direction


class System:
    """A step is a column, which says how far to go from the start along each of the `moves`."""

    def __init__(self, scope: Scope, constraints: Sequence[Constraint], names: Sequence[str]):
        self.scope = scope.afresh(scope.settled)
        self.budget = scope.draws.budget
        # A symbol's own linear properties are kept by how it moves, unless one is yet to be met.
        kept = not isinstance(constraints[-1].term, Symbol)
        self.constraints = [
            one
            for one in constraints
            if not (kept and one.demand.degree == 1 and _name(one) in names)
        ]
        self.miss = self._column(self.scope)
        self.start = {key: value for key, value in self.scope.seen.items() if key[0] in names}
        moves = (
            (member, direction)
            for member, value in self.start.items()
            for direction in _directions(
                *values.dimensions(value), scope.draws.held(member) if kept else ()
            )
        )
        # Each move is a whole matrix, and one more than the limit shows that there are too many.
        self.moves = list(islice(moves, MOST_UNKNOWNS + 1))
        self._varying = {name: scope.draws.problem.followers(name) for name in names}

    def _column(self, scope: Scope, level: int = 0) -> Matrix:
        parts = list(residuals(scope, self.constraints))
        if level:
            parts = [values.split(part, level)[1] for part in parts]
        entries = [entry for part in parts for entry in part.entries()]
        self.budget.spend(2 + len(entries) // 4)
        return values.matrix(len(entries), 1, entries)

    def moved(self, step: Matrix) -> dict[Member, Matrix]:
        moved = dict(self.start)
        for (member, direction), length in zip(self.moves, step.entries(), strict=True):
            if not length == 0:  # noqa: SIM201 (a ball around 0 is neither equal nor unequal)
                moved[member] = moved[member] + values.scaled(direction, length)
        self.budget.spend(len(self.moves) // 2)
        return moved

    def placed(self, moved: dict[Member, Matrix]) -> Scope:
        return self.scope.afresh({**self.scope.settled, **moved})

    def residual_at(self, moved: dict[Member, Matrix]) -> Matrix:
        return self._column(self.placed(moved))

    def residual(self, step: Matrix) -> Matrix:
        return self.residual_at(self.moved(step))

    def slopes(self, step: Matrix) -> Matrix:
        """The Jacobian, by dual numbers."""
        moved = self.moved(step)
        base, columns = self.placed(moved), []
        for member, direction in self.budget.each(self.moves):
            level = values.new_level()
            nudged = self._changed(base, member, Dual(level, moved[member], direction))
            columns.append(self._column(nudged, level))
        return values.stacked_across(columns)

    def differences(self) -> Matrix:
        """The Jacobian of a system that is affine."""
        return values.stacked_across([
            self._column(self._changed(self.scope, member, self.start[member] + direction))
            - self.miss
            for member, direction in self.budget.each(self.moves)
        ])  # fmt: skip

    def _changed(self, base: Scope, member: Member, value: Value) -> Scope:
        """What does not hold the member keeps its value, but moments and calls hide theirs."""
        survey = base.draws.problem.survey
        if survey.has_moments or member[0] in survey.functions:
            return base.afresh({**base.settled, member: value})
        return base.settling({member: value}, self._varying[member[0]])


def _name(constraint: Constraint) -> str | None:
    return constraint.term.name if isinstance(constraint.term, Symbol) else None
