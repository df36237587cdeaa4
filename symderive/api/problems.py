"""Reads the parts of one derivation, so that its symbols keep their shapes from line to line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy as sp

from symderive import terms as t
from symderive.api.inputs import merged, read_inputs
from symderive.bridge import Names
from symderive.errors import SymderiveError
from symderive.terms import Context, Equation, ShapeError, Symbol, Term


class Problem(NamedTuple):
    expressions: tuple[Term, ...]
    equations: tuple[Equation, ...]
    unknowns: tuple[Symbol, ...]


class Reader:
    def __init__(self, assume: Sequence[Any]) -> None:
        self.assume = list(assume)
        self.names = Names()
        self.known: list[Symbol] = []
        self.context = Context()

    def inherit(self, other: Reader, context: Context) -> None:
        self.names = other.names
        self.assume += other.assume
        self.remember(*other.known)
        self.learn(context)

    def learn(self, context: Context) -> Context:
        self.context = merged(context, self.context)
        return self.context

    def remember(self, *terms: Term) -> None:
        self.known = t.free_symbols(*self.known, *terms)

    def _read(self, items: Sequence[Any], equal: bool = False) -> tuple[Term, ...]:
        terms, context, _ = read_inputs(
            items, self.assume, equal=equal, known=self.known, names=self.names
        )
        self.learn(context)
        self.remember(*terms)
        return terms

    def _sides(self, left: Any, right: Any) -> tuple[Term, ...]:
        """Sides of different shapes are read all the same, for the judge to blame."""
        try:
            return self._read([left, right], equal=True)
        except ShapeError:
            return self._read([left, right])

    def expression(self, item: Any, like: Term | None = None) -> Term:
        return (self._sides(like, item) if like else self._read([item]))[-1]

    def equation(self, item: Any) -> Equation:
        return Equation(*self._sides(*_pair(item)))

    def definition(self, name: Any, value: Any) -> tuple[Symbol, Term]:
        symbol, term = self._read([name, value], equal=True)
        if not isinstance(symbol, Symbol):
            raise SymderiveError(f"only a symbol can be defined, not {name}")
        return symbol, term

    def problem(
        self, expressions: Sequence[Any], equations: Sequence[Any], unknowns: Sequence[Any]
    ) -> Problem:
        """Everything is read at once, since each formula may settle shapes in the others."""
        pairs = [_pair(item) for item in equations]
        gaps = [
            rf"\left({left}\right) - \left({right}\right)"
            for left, right in pairs
            if isinstance(left, str) and isinstance(right, str)
        ]
        terms = self._read([*expressions, *gaps])[: len(expressions)]
        read = tuple(Equation(*self._read(pair, equal=True)) for pair in pairs)
        if not unknowns:
            raise SymderiveError("name at least one unknown")
        return Problem(terms, read, tuple(dict.fromkeys(map(self._unknown, unknowns))))

    def _unknown(self, item: Any) -> Symbol:
        (unknown,) = self._read([item])
        if not isinstance(unknown, Symbol) or unknown.positions:
            raise SymderiveError(f"the variable must be one whole symbol, not {item}")
        return unknown


def _pair(item: Any) -> tuple[Any, Any]:
    """The sides of an equation. A lone expression equals 0."""
    if isinstance(item, sp.Equality):
        return item.lhs, item.rhs
    if isinstance(item, bool | sp.logic.boolalg.BooleanAtom):
        raise SymderiveError(
            f"the equation was reduced to {item} before it got here: write it as (left, right)"
        )
    sides = (
        split_sides(item) if isinstance(item, str) else item if isinstance(item, tuple) else [item]
    )
    if len(sides) > 2:
        raise SymderiveError(f"an equation has two sides, but {item} has {len(sides)}")
    return sides[0], sides[1] if sides[1:] else 0


def split_sides(text: str) -> list[str]:
    """At each `=` outside braces, so not at that of \\sum_{i=1}."""
    sides, depth = [""], 0
    for character in text:
        depth += (character == "{") - (character == "}")
        if character == "=" and depth == 0:
            sides.append("")
        else:
            sides[-1] += character
    return sides
