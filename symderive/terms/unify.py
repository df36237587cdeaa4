"""Solving for the sizes that an author never named."""

from __future__ import annotations

from collections.abc import Callable
from operator import is_
from typing import Any, TypeVar

from symderive.terms.base import Frozen, Term
from symderive.terms.sizes import ONE, Index, Shape, Shifted, Size

Record = TypeVar("Record", bound=Frozen)


def is_unknown(letter: str) -> bool:
    return letter[0] == "?"


def has_unknown(size: Size) -> bool:
    return any(letter[0] == "?" for letters, _ in size.monomials for letter in letters)


def _age(letter: str) -> tuple[int, str]:
    return len(letter), letter


class Unifier:
    """Named letters are all different, and no letter is ever 1: a vector stays a vector.

    An equation between sums or products of unknowns waits in `pending`, since later ones
    usually decide it.
    """

    def __init__(self, first_unknown: int = 1) -> None:
        self.bound: dict[str, Size] = {}
        self.pending: list[tuple[Size, Size]] = []
        self.next_unknown = first_unknown

    def unknown(self) -> Size:
        self.next_unknown += 1
        return Size((((f"?{self.next_unknown - 1}",), 1),))

    def resolve(self, size: Size) -> Size:
        bound, monomials = self.bound, size.monomials
        if len(monomials) == 1 and monomials[0][1] == 1 and len(monomials[0][0]) == 1:
            value = bound.get(monomials[0][0][0])
            return size if value is None else self.resolve(value)
        found = {x: self.resolve(bound[x]) for part, _ in monomials for x in part if x in bound}
        return size.replace(found) if found else size

    def shape(self, shape: Shape) -> Shape:
        return Shape(self.resolve(shape.rows), self.resolve(shape.columns))

    def unify(self, left: Size, right: Size) -> bool:
        if left == right:
            return True
        left, right = self.resolve(left), self.resolve(right)
        if left == right:
            return True
        if ONE in (left, right):
            return False
        one, other = left.letter, right.letter
        if one and other:
            # The younger unknown gives way, so that those of earlier formulas keep their names.
            if is_unknown(other) and (not is_unknown(one) or _age(other) > _age(one)):
                self.bound[other] = left
            elif is_unknown(one):
                self.bound[one] = right
            return is_unknown(one) or is_unknown(other)
        left, right = _without_common(left, right)
        return self.unify(left, right) if left.letter and right.letter else self._solve(left, right)

    def _solve(self, left: Size, right: Size) -> bool:
        for one, other in ((left, right), (right, left)):
            letters = Size(tuple(part for part in one.monomials if part[0]))
            letter, value = letters.letter, other.minus(one.minus(letters))
            if letter and is_unknown(letter) and letter not in value.letters:
                if (value.constant or 0) <= 1 and not value.letters:
                    return False
                self.bound[letter] = value
                return True
        if not (left.monomials and right.monomials and (has_unknown(left) or has_unknown(right))):
            return False
        self.pending.append((left, right))
        return True

    def settle(self) -> tuple[Size, Size] | None:
        """Decide what waits, part by part if need be. Returns a pair that cannot be equal."""
        while self.pending:
            left, right = self.pending.pop(0)
            waiting = len(self.pending)
            if not self.unify(left, right):
                return left, right
            if len(self.pending) > waiting:
                one, other = self.pending.pop()
                ones, others = _parts(one), _parts(other)
                is_paired = len(ones) == len(others) > 1 and len(one.monomials) == len(
                    other.monomials
                )
                if not (is_paired and all(map(self.unify, ones, others))):
                    return left, right
        return None


def _without_common(left: Size, right: Size) -> tuple[Size, Size]:
    gap = left.minus(right).monomials
    common = list(gap[0][0])
    for letters, _ in gap:
        common = [x for at, x in enumerate(common) if common[: at + 1].count(x) <= letters.count(x)]
    sides = [Size(()), Size(())]
    for letters, count in gap:
        rest = list(letters)
        for letter in common:
            rest.remove(letter)
        sides[count < 0] = sides[count < 0].plus(Size(((tuple(rest), abs(count)),)))
    return sides[0], sides[1]


def _parts(size: Size) -> list[Size]:
    """The terms of a sum or the factors of a product, in the order in which they were met."""
    if len(size.monomials) > 1:
        ordered = sorted(size.monomials, key=lambda part: [*map(_age, part[0])])
        return [Size((part,)) for part in ordered]
    letters, count = size.monomials[0]
    return [*map(Size.of, sorted(letters, key=_age)), *[Size.of(count)] * (count != 1)]


def rebuilt(record: Record, change: Callable[[Term], Term]) -> Record:
    """Change every term in a term or a context, from the inside out, bound variables too."""
    return resize(record, lambda size: size, change)


def resize(
    record: Record,
    size_of: Callable[[Size], Size],
    finish: Callable[[Term], Term] | None = None,
) -> Record:
    """Change every size in a term or a context, and then each term by `finish`. Spans stay."""
    done: dict[int, Any] = {}

    def changed(value: Any) -> Any:
        kind = type(value)
        if kind is Size:
            return value if value == ONE else size_of(value)
        if kind is tuple or kind is Shape or kind is Index or kind is Shifted:
            parts = tuple(map(changed, value))
            if all(map(is_, parts, value)):
                return value
            return parts if kind is tuple else kind(*parts)
        if not isinstance(value, Frozen):
            return value
        if id(value) not in done:
            fields = changed(value.values)
            new: Any = value if fields is value.values else kind(*fields)
            if isinstance(value, Term):
                new = finish(new) if finish else new
                if new is not value and value.span:
                    new = new.at_span(*value.span)
            done[id(value)] = new
        return done[id(value)]

    resized: Record = changed(record)
    return resized
