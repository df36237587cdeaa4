"""A scalar as a sum of pieces, each a constant times powers and an exponential of the variable."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.analysis.folding import (
    UNIT,
    ZERO,
    Operand,
    applied,
    factors,
    natural,
    plus,
    power,
    times,
)
from symderive.kernel.analysis.variables import Variable
from symderive.terms import Term

_HIGHEST_EXPANDED = 16


class Piece(NamedTuple):
    """`coefficient` times each base to its power, times exp(`growth`)."""

    coefficient: Term
    powers: dict[Term, Term]
    growth: Term = ZERO

    @property
    def varying(self) -> Term:
        return times(*map(power, self.powers, self.powers.values()), applied("exp", self.growth))

    @property
    def term(self) -> Term:
        return times(self.coefficient, self.varying)

    def times(self, other: Piece) -> Piece:
        powers = dict(self.powers)
        for base, exponent in other.powers.items():
            powers[base] = plus(powers.get(base, ZERO), exponent)
        kept = {base: exponent for base, exponent in powers.items() if exponent != ZERO}
        coefficient = times(self.coefficient, other.coefficient)
        return Piece(coefficient, kept, plus(self.growth, other.growth))

    def raising(self, base: Term, by: Operand, scale: Operand = 1) -> Piece:
        return self.times(Piece(times(scale), {base: times(by)}))

    def is_like(self, other: Piece) -> bool:
        return self[1:] == other[1:]


class Pieces:
    """Terms must be plain. If the variable `is_positive`, real powers go to each factor."""

    def __init__(self, variable: Variable, is_positive: bool = False) -> None:
        self.variable, self.x, self.is_positive = variable, variable.symbol, is_positive

    def of(self, term: Term) -> list[Piece]:
        if not self.variable.is_in(term):
            return _collected([Piece(term, {})])
        scale, rest = factors(term)
        if rest != [term]:
            return reduce(self._multiplied, map(self.of, rest), [Piece(times(scale), {})])
        match term:
            case t.Add(parts):
                return _collected(piece for part in parts for piece in self.of(part))
            case t.Apply("exp", growth):
                return [Piece(UNIT, {}, growth)]
            case t.Apply("abs", inside) if lone := self._positive_multiple(inside):
                return [lone._replace(coefficient=applied("abs", lone.coefficient))]
            case t.Power(base, exponent):
                return self._raised(base, exponent)
        return [Piece(UNIT, {term: UNIT})]

    def _multiplied(self, left: list[Piece], right: list[Piece]) -> list[Piece]:
        self.variable.atoms.spend(8 * len(left) * len(right))
        return _collected(one.times(other) for one, other in product(left, right))

    def _positive_multiple(self, term: Term) -> Piece | None:
        """The term as a constant times something that is positive."""
        pieces = self.of(term)
        allowed = {self.x} if self.is_positive else set()
        return pieces[0] if len(pieces) == 1 and pieces[0].powers.keys() <= allowed else None

    def _raised(self, base: Term, exponent: Term) -> list[Piece]:
        if self.variable.is_in(exponent):
            return [Piece(UNIT, {base: exponent})]
        count, pieces = natural(exponent), self.of(base)
        if count is not None and count <= _HIGHEST_EXPANDED:
            return reduce(self._multiplied, [pieces] * count, [Piece(UNIT, {})])
        is_whole = count is not None or natural(times(-1, exponent)) is not None
        lone = pieces[0] if is_whole and len(pieces) == 1 else self._positive_multiple(base)
        if lone is None:
            return [Piece(UNIT, {base: exponent})]
        powers = {one: times(exponent, own) for one, own in lone.powers.items()}
        return [Piece(power(lone.coefficient, exponent), powers, times(exponent, lone.growth))]

    def monomials(self, term: Term) -> dict[Term, Term] | None:
        """Returns the coefficient of each power of the variable, if the term has nothing else."""
        found = {}
        for piece in self.of(term):
            exponent = piece.powers.get(self.x, ZERO)
            if piece.growth != ZERO or piece.powers.keys() - {self.x}:
                return None
            if self.variable.is_in(exponent):
                return None
            if not self.variable.vanishes(piece.coefficient):
                found[exponent] = piece.coefficient
        return found

    def polynomial(self, term: Term, degree: int) -> list[Term] | None:
        """Returns the coefficients from the constant up, if the degree is no higher than that."""
        monomials = self.monomials(term)
        exponents = [times(k) for k in range(degree + 1)]
        if monomials is None or monomials.keys() - {*exponents}:
            return None
        return [monomials.get(exponent, ZERO) for exponent in exponents]

    def exponential(self, piece: Piece) -> Piece:
        """Returns the piece with each a^u of a constant a as exp(u log a)."""
        steady = [base for base in piece.powers if not self.variable.is_in(base)]
        rates = (times(piece.powers[base], applied("log", base)) for base in steady)
        powers = {base: e for base, e in piece.powers.items() if base not in steady}
        return Piece(piece.coefficient, powers, plus(piece.growth, *rates))


def _collected(pieces: Iterable[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        place = next((k for k, one in enumerate(found) if one.is_like(piece)), None)
        if place is None:
            found.append(piece)
        else:
            total = plus(found[place].coefficient, piece.coefficient)
            found[place] = piece._replace(coefficient=total)
    return [piece for piece in found if piece.coefficient != ZERO]
