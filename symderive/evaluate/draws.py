"""The random part of a point: a value for each symbol, drawn when it is first needed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from random import Random

from flint import fmpq

from symderive.evaluate import values
from symderive.evaluate.matrices import BITS, DIGITS, FRACTIONS, Pool, Sampler, Style
from symderive.evaluate.obstacles import Budget, Undefined, require_small
from symderive.evaluate.problem import Problem
from symderive.evaluate.values import Matrix
from symderive.terms import Property, Shape, Size, Symbol

# A symbol's name, and its positions in its family.
Member = tuple[str, tuple[int, ...]]


class Draws:
    def __init__(
        self,
        problem: Problem,
        sizes: Mapping[str, int],
        choose: Random,
        budget: Budget,
        pool: Pool,
        styles: Mapping[str, Style] | None = None,
    ) -> None:
        self.problem = problem
        self.sizes = sizes
        self.choose = choose
        self.budget = budget
        self.pool = pool
        self.is_simple = pool is BITS or pool is DIGITS
        self.styles = dict(styles or {})
        # If it is 1 or -1, pairs of random symbols have nearly that correlation.
        self.coupling = 0
        self.seed = choose.getrandbits(32)
        self.drawn: dict[Member, Matrix] = {}
        self._dimensions: dict[Shape, tuple[int, int]] = {}
        self._fixed: dict[tuple[str, int, int], Matrix] = {}

    def dimensions(self, shape: Shape) -> tuple[int, int]:
        known = self._dimensions.get(shape)
        if known is None:
            known = self._dimensions[shape] = shape[0].at(self.sizes), shape[1].at(self.sizes)
            require_small(*known)
        return known

    def value(self, member: Member, rows: int, columns: int) -> Matrix:
        if member not in self.drawn:
            name = member[0]
            self.budget.spend(1 + rows * columns // 8)
            if name in self.problem.orthonormal:
                self._draw_orthonormal(member, rows)
            elif classes := self.problem.classes.get(name):
                label = self.choose.randint(1, classes.at(self.sizes))
                self.drawn[member] = values.matrix(1, 1, [label])
            else:
                self.drawn[member] = self._sampler(name, self.held(member)).draw(rows, columns)
        return self.drawn[member]

    def held(self, member: Member) -> list[Property]:
        facts = self.problem.own.get(member[0], ())
        return [fact.property for fact in facts if self._covers(fact.term, member[1])]

    def _sampler(self, name: str, held: Collection[Property]) -> Sampler:
        return Sampler(self.choose, self.pool, self.styles.get(name, Style.GENERIC), held)

    def _covers(self, family: object, positions: tuple[int, ...]) -> bool:
        assert isinstance(family, Symbol)
        values_of: dict[object, int] = {}
        return all(
            at == (p.at(self.sizes) if isinstance(p, Size) else values_of.setdefault(p, at))
            for p, at in zip(family.positions, positions, strict=False)
        )

    def _draw_orthonormal(self, member: Member, length: int) -> None:
        name, (position,) = member
        if not 1 <= position <= length:
            raise Undefined("an orthonormal family has more members than fit")
        basis = self._sampler(name, [Property.ORTHOGONAL]).draw(length, length)
        for column in range(length):
            self.drawn[name, (column + 1,)] = values.submatrix(basis, range(length), [column])

    def fixed(self, label: str, rows: int, columns: int) -> Matrix:
        """Generic numbers that are no symbol's value, and stay as they are at this point."""
        key = label, rows, columns
        if key not in self._fixed:
            require_small(rows, columns)
            pool = self.pool if self.is_simple else FRACTIONS
            entries: list[fmpq] = self.choose.choices(pool, k=rows * columns)
            self._fixed[key] = values.matrix(rows, columns, entries)
        return self._fixed[key]

    def redraw(self, styles: Mapping[str, Style]) -> None:
        self.styles.update(styles)
        self.drawn = {key: value for key, value in self.drawn.items() if key[0] not in styles}
