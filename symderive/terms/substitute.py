"""Substitution that never captures a bound name, and the unfolding of definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from symderive.terms.algebra import Add, IndexValue, SizeValue, Symbol, Transpose
from symderive.terms.analysis import At, Call, Derivative, Differential, VariableBinder
from symderive.terms.base import Term
from symderive.terms.build import number
from symderive.terms.codes import Unsupported
from symderive.terms.context import Definition
from symderive.terms.indexed import Binder, Entry, Stack
from symderive.terms.sizes import ONE, Index, Position, Shifted, Size
from symderive.terms.walk import free_indices, free_names, holds, map_children, subterms


def fresh_index(like: Index, *avoided: Term) -> Index:
    taken = {index.name for term in avoided for index in free_indices(term)}
    name = like.name
    while name in taken:
        name += "'"
    return Index(name, like.size)


def move_indices(term: Term, moves: Mapping[Index, Position]) -> Term:
    """Put positions in place of free indices."""
    moves = {old: new for old, new in moves.items() if old != new and old in free_indices(term)}
    if not moves:
        return term
    if isinstance(term, IndexValue):
        return _value_of(moves[term.index])
    if isinstance(term, Binder):
        arriving = Symbol("", positions=tuple(moves.values()))
        term = _clear_of(term, arriving)
    return type(term)(*(_moved(value, moves) for value in term.values))


def _moved(value: Any, moves: Mapping[Index, Position]) -> Any:
    match value:
        case Term():
            return move_indices(value, moves)
        case Index():
            return moves.get(value, value)
        case Shifted(variable, by):
            return _shift(moves.get(variable, variable), by)
    return tuple(_moved(part, moves) for part in value) if type(value) is tuple else value


def _shift(position: Position, by: int) -> Position:
    if isinstance(position, Size):
        return position.plus(by)
    if isinstance(position, Shifted):
        return _shift(position.variable, position.by + by)
    return Shifted(position, by) if by else position


def _value_of(position: Position) -> Term:
    if isinstance(position, Shifted):
        return Add((IndexValue(position.variable), number(position.by)))
    return IndexValue(position) if isinstance(position, Index) else SizeValue(position)


def _clear_of(binder: Term, *arriving: Term) -> Term:
    """Rename the bound index if a term that is about to enter the body uses it."""
    index, body = binder.values[:2]
    if not any(index in free_indices(term) for term in arriving):
        return binder
    fresh = fresh_index(index, body, binder, *arriving)
    return binder.changed(index=fresh, body=move_indices(body, {index: fresh}))


def varied_symbol(variable: Term) -> Symbol:
    """The symbol that a derivative varies, in whole or in part."""
    while isinstance(variable, Entry):
        variable = variable.operand
    if not isinstance(variable, Symbol):
        raise Unsupported("a derivative is taken by something that is not a variable")
    return variable


def instance(definition: Definition, member: Symbol) -> Term | None:
    """The value of one member, or None if the definition is of another member."""
    moves: dict[Index, Position] = {}
    for parameter, position in zip(definition.symbol.positions, member.positions, strict=True):
        if isinstance(parameter, Index) and moves.setdefault(parameter, position) == position:
            continue
        if parameter != position:
            return None
    return move_indices(definition.value, moves)


def unfold(term: Term, definitions: Iterable[Definition] = ()) -> Term:
    """Expand definitions and the author's functions.

    A derivative by a defined symbol holds that symbol free, and takes its value afterwards.
    """
    return unfolding(definitions)(term) if definitions or holds(term, Call) else term


def unfolding(definitions: Iterable[Definition]) -> Callable[[Term], Term]:
    """`unfold` for many terms, in whose results equal parts are one object."""
    table: dict[str, list[Definition]] = {}
    for definition in definitions:
        table.setdefault(definition.symbol.name, []).append(definition)
    return _Unfolding(table).of


class _Unfolding:
    def __init__(self, table: dict[str, list[Definition]]) -> None:
        self.table = table
        self.done: dict[Term, Term] = {}
        self.open: set[str] = set()

    def of(self, term: Term) -> Term:
        if term not in self.done:
            self.done[term] = self._expand(term)
        return self.done[term]

    def _without(self, *names: str) -> _Unfolding:
        if not any(name in self.table for name in names):
            return self
        inner = _Unfolding({name: rest for name, rest in self.table.items() if name not in names})
        inner.open = self.open
        return inner

    def _expand(self, term: Term) -> Term:
        match term:
            case Symbol(name) if name in self.table:
                return self._defined(term)
            case Call(_, arguments, parameters, Term() as body):
                inner = self._without(*(parameter.name for parameter in parameters)).of(body)
                return bind(inner, parameters, [self.of(argument) for argument in arguments])
            case VariableBinder(bound=variable):
                return term.rebuilt(variable, self._without(variable.name).of, self.of)
            case Derivative(_, variable) if varied_symbol(variable).name in self.table:
                return self._by_defined(term)
            case Differential(operand, variables):
                held = self._without(*(varied_symbol(variable).name for variable in variables))
                return Differential(held.of(operand), variables)
        return map_children(term, self.of)

    def _defined(self, member: Symbol) -> Term:
        if member.name in self.open:
            raise Unsupported(f"{member.name} is defined in terms of itself")
        for definition in self.table[member.name]:
            if (value := instance(definition, member)) is not None:
                self.open.add(member.name)
                value = self.of(value)
                self.open.remove(member.name)
                return value
        return member

    def _by_defined(self, term: Derivative) -> Term:
        symbol = varied_symbol(term.variable)
        value = self.of(symbol)
        if symbol.positions and _is_part(value):
            # x_i names a part of X, so the derivative is by that part.
            return self._by_part(term, symbol, value)
        if symbol.positions:
            return self._by_member(term, symbol)
        held = Derivative(self._without(symbol.name).of(term.body), term.variable, term.transposed)
        return At(held, symbol, value)

    def _by_member(self, term: Derivative, member: Symbol) -> Term:
        """The family is held free as one array, whose parts are its members."""
        definition, *others = self.table[member.name]
        family = definition.symbol
        indices = [one for one in dict.fromkeys(family.positions) if isinstance(one, Index)]
        is_general = len(indices) == len(family.positions) and not others
        if (
            not is_general
            or family.shape.columns != ONE
            or len(indices) > 1 + family.shape.is_scalar
        ):
            raise Unsupported("a derivative by one member of a defined family")
        down, across = (*indices, None)[:2] if family.shape.is_scalar else (None, indices[0])
        value = self.of(family)
        value = Stack(across, value, "across") if across else value
        value = Stack(down, value, "down") if down else value
        whole = Symbol(f"({member.name.replace('#', '')})", value.shape)
        parts = [Definition(family, Entry(whole, down, across))]
        held = _Unfolding(self.table | {member.name: parts})
        held.open = self.open
        return At(held.of(term), whole, value)

    def _by_part(self, term: Derivative, symbol: Symbol, part: Term) -> Term:
        if term.variable != symbol:
            raise Unsupported("a derivative by an entry of a named row or column")
        flip = not isinstance(part, Entry)
        entry = part.values[0] if flip else part
        # Only the derivative of a scalar takes its orientation from the variable.
        transposed = term.transposed != (flip and term.body.shape.is_scalar)
        return self.of(Derivative(term.body, entry, transposed))


def _is_part(term: Term) -> bool:
    entry = term.operand if isinstance(term, Transpose) else term
    return isinstance(entry, Entry) and isinstance(entry.operand, Symbol)


def bind(body: Term, parameters: Iterable[Symbol], arguments: Iterable[Term]) -> Term:
    """Put all the arguments in place of their parameters at once."""
    values = {p: a for p, a in zip(parameters, arguments, strict=True) if p != a}
    return _Binding(values).of(body) if values else body


class _Binding:
    def __init__(self, values: dict[Symbol, Term]) -> None:
        self.values = values
        self.names = {parameter.name for parameter in values}
        self.arriving = frozenset().union(*map(free_names, values.values()))
        self.done: dict[Term, Term] = {}

    def of(self, term: Term) -> Term:
        if not self.names & free_names(term):
            return term
        if term not in self.done:
            self.done[term] = self._replace(term)
        return self.done[term]

    def _replace(self, term: Term) -> Term:
        match term:
            case Symbol():
                return self.values.get(term, term)
            case Binder():
                term = _clear_of(term, *self.values.values(), *self.values)
            case Call(body=Term()):
                return self.of(unfold(term))
            case VariableBinder(bound=variable):
                fresh = self._fresh(variable, *term.operands(inside=True))
                return term.rebuilt(fresh, lambda x: self.of(rename(x, variable, fresh)), self.of)
            case Derivative(_, variable) if self._touches(symbol := varied_symbol(variable)):
                fresh = self._fresh(symbol, term)
                return At(self.of(rename(term, symbol, fresh)), fresh, self.of(symbol))
            case Differential(_, variables) if any(map(self._touches, variables)):
                raise Unsupported("a substitution into a differential")
        return map_children(term, self.of)

    def _touches(self, symbol: Symbol) -> bool:
        return symbol.name in self.names or symbol.name in self.arriving

    def _fresh(self, variable: Symbol, *scoped: Term) -> Symbol:
        if not self._touches(variable):
            return variable
        if variable.positions:
            raise Unsupported("a substitution for one member of a family under a binder")
        name = variable.name
        while name in self.names or name in self.arriving or name in _all_names(scoped):
            name += "'"
        return variable.changed(name=name)


def _all_names(terms: Iterable[Term]) -> set[str]:
    return {part.name for term in terms for part in subterms(term) if isinstance(part, Symbol)}


def rename(term: Term, old: Term, new: Term) -> Term:
    """Replace every occurrence, free or bound: for renaming, and for edits of what is written."""
    if old is new:
        return term
    return new if term == old else map_children(term, lambda child: rename(child, old, new))
