"""Making a counterexample small enough to check by hand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from math import inf

from flint import fmpq, fmpq_mat

from symderive.evaluate.draws import Draws
from symderive.evaluate.matrices import BITS, DIGITS
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.points import EXACT, Search
from symderive.evaluate.sizing import Sizing
from symderive.evaluate.solving import Effort
from symderive.evaluate.trials import Difference, Trial, shown_values
from symderive.evaluate.values import Matrix, Real
from symderive.terms import OverBudget

_WORK = 8_000
_SIZES_TRIED = 5
_POOLS = (BITS, DIGITS, BITS, DIGITS, DIGITS, DIGITS, DIGITS, DIGITS)
_ENOUGH = 3


def _effort_to_read(number: Real) -> int:
    if type(number) is not fmpq:
        return 12
    return int(abs(number.p).bit_length() + (number < 0) + 4 * (number.q - 1).bit_length())


def _cost(difference: Difference) -> int:
    """Reading effort. A symbol that is all zeros hides the slip, so it costs extra."""
    cost = 0
    for value in shown_values(difference.scope).values():
        efforts = [_effort_to_read(entry) for entry in value.entries()]
        cost += 2 * (len(efforts) + sum(efforts)) + (0 if any(efforts) else 5)
    sides = difference.left.entries() + difference.right.entries()
    return cost + sum(map(_effort_to_read, sides)) // 4


class Shrinking:
    def __init__(self, search: Search, trial: Trial, found: Difference) -> None:
        self.search = search
        self.trial = trial
        self.best = found
        self.cost = _cost(found)

    def run(self, sizing: Sizing) -> Difference:
        self.search.budget.renew(_WORK)
        with suppress(OverBudget):
            self._redraw(sizing)
            cost = inf
            while self.cost < cost:
                cost = self.cost
                self._simplify_entries()
        return self.best

    def _offer(self, draws: Draws, effort: Effort, tries: int) -> bool:
        """Keep the point if it is a simpler counterexample. True if it is one at all."""
        try:
            result = self.search.find(draws, self.trial.run, effort, tries)
        except Undefined:
            return False
        if isinstance(result, Difference) and (cost := _cost(result)) < self.cost:
            self.best, self.cost = result, cost
        return isinstance(result, Difference)

    def _redraw(self, sizing: Sizing) -> None:
        first = self.best.scope.draws
        smaller = {
            tuple(sizes.items()): sizes
            for sizes in islice(sizing.smaller_than(dict(first.sizes)), 40)
        }
        effort = Effort(varied=True, newton=not self._is_rational())
        for sizes in [*list(smaller.values())[:_SIZES_TRIED], dict(first.sizes)]:
            found = 0
            for pool in (*_POOLS, *_POOLS, first.pool):
                styles = (
                    first.styles
                    if pool is first.pool or self.search.choose.random() < 0.3
                    else None
                )
                found += self._offer(self.search.draws(sizes, pool, styles), effort, 3)
                if found == _ENOUGH:
                    break
            if found:
                return

    def _is_rational(self) -> bool:
        return all(type(value) is fmpq_mat for value in self.best.scope.settled.values())

    def _simplify_entries(self) -> None:
        draws = self.best.scope.draws
        for member in [key for key in draws.drawn if key in self.best.scope.seen]:
            value = draws.drawn[member]
            for place in product(range(value.nrows()), range(value.ncols())):
                for edited in _simpler(draws.drawn[member], *place):
                    before, best = draws.drawn[member], self.best
                    draws.drawn[member] = edited
                    self._offer(draws, EXACT, 1)
                    if self.best is not best:
                        break
                    draws.drawn[member] = before


def _simpler(value: Matrix, row: int, column: int) -> Iterator[Matrix]:
    """The matrix with a simpler entry, alone or together with its mirror image."""
    mirrored = row != column and value == value.transpose()
    old = value[row, column]
    whole = map(fmpq, dict.fromkeys((0, 1, 2, -1, -2, int(old / 10), int(old / 2), int(old))))
    for entry in (*whole, *((old * k).round() / fmpq(k) for k in (2, 10, 100) if old.q > k)):
        if _effort_to_read(entry) < _effort_to_read(old):
            edited = fmpq_mat(value)
            edited[row, column] = entry
            if mirrored:
                edited[column, row] = entry
            yield edited
