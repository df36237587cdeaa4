"""One pass over some terms, for their symbols and for what they ask of the sizes."""

from __future__ import annotations

from collections.abc import Iterable

from symderive import terms
from symderive.terms import (
    ONE,
    Index,
    Position,
    Size,
    SizeOrder,
    Symbol,
    Term,
    Trait,
    children,
)

_PLAIN = frozenset([terms.Product, terms.Add, terms.Negate, terms.Transpose, terms.Number])


def _may_have_corner(term: Term) -> bool:
    """Only then can a claim hold throughout one region and fail in another."""
    match term:
        case terms.Apply(function):
            return function in ("abs", "sign", "relu", "sqrt", "log")
        case terms.Power(_, exponent) | terms.HadamardPower(_, exponent):
            return (power := terms.rational(exponent)) is None or power.denominator > 1
    return Trait.CORNERS in term.operator.traits


class Survey:
    """`full_rank` holds the terms whose columns have to be independent."""

    def __init__(self, roots: Iterable[Term] = ()) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.functions: dict[str, None] = {}
        self.sizes: dict[Size, None] = {}
        self.orders: list[SizeOrder] = []
        self.full_rank: list[Term] = []
        self.transcendental = self.has_corners = self.has_jumps = False
        self.has_moments = self.has_indices = False
        self._visited: dict[int, Term] = {}
        self.add(roots)

    def add(self, roots: Iterable[Term]) -> None:
        for term in roots:
            if id(term) not in self._visited:
                self._visited[id(term)] = term
                if type(term) not in _PLAIN:
                    self._note(term)
                if type(term) is not Symbol:
                    self.add(children(term))

    def _note(self, term: Term) -> None:
        match term:
            case Symbol(name, shape, positions):
                self.symbols.setdefault(name, term)
                self._note_sizes((*shape, *positions))
                return
            case terms.Inverse(operand):
                self.full_rank.append(operand)
                return
            case terms.Power(base, exponent) if (terms.rational(exponent) or 0) < 0:
                self.full_rank.append(base)
            case terms.Call(name, body=None):
                self.functions[name] = None
            case terms.Entry(operand, row, column):
                self._within(row, operand.shape.rows)
                self._within(column, operand.shape.columns)
            case terms.Basis(size, position):
                self._within(position, size)
            case terms.SumOver(index, _, first, last) | terms.ProductOver(index, _, first, last):
                for end in (first, last):
                    if isinstance(end, Size) and end.letters:
                        self._within(end, index.size)
            case terms.Apply("sign"):
                self.has_jumps = True
        if traits := term.operator.traits:
            self.has_jumps |= Trait.JUMPS in traits
            self.has_moments |= Trait.MOMENT in traits
            self.transcendental |= Trait.TRANSCENDENTAL in traits
        self.has_corners |= _may_have_corner(term)
        self._note_sizes(term.values)

    def _note_sizes(self, fields: Iterable[object]) -> None:
        for field in fields:
            if isinstance(field, Size):
                self.sizes[field] = None
            elif isinstance(field, tuple):
                self.has_indices |= isinstance(field, Index)
                self._note_sizes(field)

    def _within(self, position: Position | None, axis: Size) -> None:
        if isinstance(position, terms.Shifted):
            position = position.variable
        reach = position.size if isinstance(position, Index) else position
        if reach is not None and reach != ONE and reach.letters != axis.letters:
            self.orders.append(SizeOrder(reach, axis))

    @property
    def names(self) -> list[str]:
        return [*self.symbols, *self.functions]
