"""Symbolic sizes, shapes, and positions along an axis."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import prod
from typing import NamedTuple

from symderive.errors import SymderiveError


class ShapeError(SymderiveError):
    """The shapes of an operator's operands do not fit."""


class Size(NamedTuple):
    """A polynomial in size letters: blocks add sizes, and Kronecker products multiply them.

    A letter is the author's LaTeX, or starts with `?` if the author never named the size.
    """

    monomials: tuple[tuple[tuple[str, ...], int], ...]

    @staticmethod
    def of(size: Size | str | int) -> Size:
        if isinstance(size, str):
            return Size((((size,), 1),))
        return size if isinstance(size, Size) else Size((((), size),) if size else ())

    def plus(self, other: Size | int) -> Size:
        return _collect([*self.monomials, *Size.of(other).monomials])

    def minus(self, other: Size | int) -> Size:
        return self.plus(Size.of(other).times(-1))

    def times(self, other: Size | int) -> Size:
        if ONE in (self, other):
            return Size.of(other) if self == ONE else self
        return _collect(
            (tuple(sorted(a + b)), c * d)
            for a, c in self.monomials
            for b, d in Size.of(other).monomials
        )

    @property
    def constant(self) -> int | None:
        letters, count = self.monomials[0] if self.monomials else ((), 0)
        return None if letters else count

    @property
    def letter(self) -> str | None:
        """The letter, if the size is one letter and nothing more."""
        match self.monomials:
            case (((letter,), 1),):
                return letter
        return None

    @property
    def letters(self) -> frozenset[str]:
        return frozenset(letter for letters, _ in self.monomials for letter in letters)

    def at(self, values: Mapping[str, int]) -> int:
        return sum(count * prod(values[x] for x in letters) for letters, count in self.monomials)

    def replace(self, sizes: Mapping[str, Size]) -> Size:
        total = Size.of(0)
        for letters, count in self.monomials:
            part = Size.of(count)
            for letter in letters:
                part = part.times(sizes.get(letter, Size.of(letter)))
            total = total.plus(part)
        return total

    def __str__(self) -> str:
        text = ""
        for letters, count in self.monomials:
            digits = [] if abs(count) == 1 and letters else [str(abs(count))]
            text += (" - " if count < 0 else " + ") + " ".join([*digits, *letters])
        return text.removeprefix(" + ").strip() or "0"

    def __repr__(self) -> str:
        return f"Size({self})"


def _collect(monomials: Iterable[tuple[tuple[str, ...], int]]) -> Size:
    counts: dict[tuple[str, ...], int] = {}
    for letters, count in monomials:
        counts[letters] = counts.get(letters, 0) + count
    ordered = sorted(counts.items(), key=lambda item: (-len(item[0]), item[0]))
    return Size(tuple(item for item in ordered if item[1]))


ONE = Size.of(1)


class Shape(NamedTuple):
    """Every value is a matrix: a scalar is 1×1 and a vector is a column."""

    rows: Size
    columns: Size

    @staticmethod
    def of(rows: Size | str | int = 1, columns: Size | str | int = 1) -> Shape:
        return Shape(Size.of(rows), Size.of(columns))

    @property
    def is_scalar(self) -> bool:
        return self.rows == ONE and self.columns == ONE

    @property
    def is_vector(self) -> bool:
        """A row, a column or a scalar."""
        return ONE in self

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def length(self) -> Size:
        return self.rows.times(self.columns)

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    def __str__(self) -> str:
        return "×".join(f"({size})" if len(size.monomials) > 1 else str(size) for size in self)


SCALAR = Shape(ONE, ONE)


class Index(NamedTuple):
    """A variable that runs from 1 to `size`. Left free in a claim, it means every value."""

    name: str
    size: Size


class Shifted(NamedTuple):
    """The position `variable + by`."""

    variable: Index
    by: int


# A Size is a fixed position, counted from 1: the 2 of x_2, or the n of x_n.
Position = Index | Shifted | Size
