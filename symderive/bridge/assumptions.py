"""SymPy's predicates, relations and symbol flags as a context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp
from sympy.assumptions import AppliedPredicate

from symderive import terms as t
from symderive.bridge.names import Names
from symderive.bridge.reading import from_sympy
from symderive.errors import SymderiveError
from symderive.terms import Context, Equation, Fact, Property, SizeOrder, Term

_PROPERTIES = {
    "symmetric": Property.SYMMETRIC,
    "hermitian": Property.SYMMETRIC,
    "antihermitian": Property.SKEW,
    "positive_definite": Property.POSITIVE_DEFINITE,
    "diagonal": Property.DIAGONAL,
    "upper_triangular": Property.UPPER_TRIANGULAR,
    "lower_triangular": Property.LOWER_TRIANGULAR,
    "orthogonal": Property.ORTHOGONAL,
    "unitary": Property.ORTHOGONAL,
    "invertible": Property.INVERTIBLE,
    "positive": Property.POSITIVE,
    "nonnegative": Property.NONNEGATIVE,
    "nonzero": Property.NONZERO,
}
_OF_THE_NEGATIVE = {"negative": Property.POSITIVE, "nonpositive": Property.NONNEGATIVE}
_ALWAYS_TRUE = ("real", "real_elements", "finite", "commutative")


def context_from_sympy(expressions: Iterable[Any], assume: Iterable[Any], names: Names) -> Context:
    """What `assume` states, and the flags of the symbols in it and in `expressions`."""
    statements = [part for item in assume for part in sp.And.make_args(item) if part != sp.true]
    expressions = [*expressions, *statements]
    names.learn(*expressions)
    orders = [order for statement in statements if (order := _size_order(statement, names))]
    facts, denied, premises = list(_flags(expressions, names)), [], []
    for statement in statements:
        if isinstance(statement, sp.Eq):
            premises.append(_equation(statement, names))
        elif isinstance(statement, sp.Not):
            denied += _facts(statement.args[0], names, orders)
        elif not _size_order(statement, names):
            facts += _facts(statement, names, orders)
    return Context(tuple(facts), (), tuple(premises), tuple(denied), size_orders=tuple(orders))


def _flags(expressions: list[Any], names: Names) -> Iterator[Fact]:
    letters = {letter for item in expressions for letter in item.free_symbols}
    for letter in sorted(letters, key=sp.default_sort_key):
        if letter.is_Symbol and letter.is_real is False:
            raise t.Unsupported(f"{letter} is not a real number; for a matrix, use a MatrixSymbol")
        flags = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
        flag = next((flag for flag in flags if getattr(letter, f"is_{flag}")), None)
        if flag and isinstance(term := from_sympy(letter, names), t.Symbol):
            yield _fact(term, flag)


def _fact(term: Term, name: str) -> Fact:
    if name in _OF_THE_NEGATIVE:
        return Fact(t.Negate(term), _OF_THE_NEGATIVE[name])
    return Fact(term, _PROPERTIES[name])


def _equation(statement: Any, names: Names) -> Equation:
    return Equation(from_sympy(statement.lhs, names), from_sympy(statement.rhs, names))


def _size_order(statement: Any, names: Names) -> SizeOrder | None:
    if not isinstance(statement, sp.Ge | sp.Gt | sp.Le | sp.Lt):
        return None
    if not all(names.latex(letter) in names.size_letters for letter in statement.free_symbols):
        return None
    strict = isinstance(statement, sp.Gt | sp.Lt)
    return SizeOrder(names.size(statement.lts), names.size(statement.gts), strict)


def _facts(statement: Any, names: Names, orders: list[SizeOrder]) -> list[Fact]:
    if isinstance(statement, sp.Ne):
        return [Fact(from_sympy(statement.lhs - statement.rhs, names), Property.NONZERO)]
    if isinstance(statement, sp.Ge | sp.Gt | sp.Le | sp.Lt):
        name = "positive" if isinstance(statement, sp.Gt | sp.Lt) else "nonnegative"
        return [_fact(from_sympy(statement.gts - statement.lts, names), name)]
    if statement == sp.false:
        raise SymderiveError(
            "an assumption is False: SymPy decided it before symderive saw it. "
            "Write sp.Eq(left, right, evaluate=False), or give it as LaTeX"
        )
    if isinstance(statement, AppliedPredicate) and len(statement.arguments) == 1:
        name, term = str(statement.function.name), from_sympy(statement.arguments[0], names)
        if name in _ALWAYS_TRUE or (name == "square" and term.shape.is_square):
            return []
        if name == "fullrank":
            return [Fact(term, _full_rank(term.shape, orders))]
        if name in _PROPERTIES or name in _OF_THE_NEGATIVE:
            return [_fact(term, name)]
    raise t.Unsupported(f"cannot assume {statement}; docs/sympy.md lists what can be assumed")


def _full_rank(shape: t.Shape, orders: list[SizeOrder]) -> Property:
    """A matrix is tall unless it is known to be wide."""
    excess = shape.columns.minus(shape.rows).constant
    is_wide = (excess or 0) > 0 or any(shape == (o.smaller, o.larger) for o in orders)
    return Property.FULL_ROW_RANK if is_wide else Property.FULL_COLUMN_RANK
