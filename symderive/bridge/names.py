"""The user's own SymPy symbols, and the terms that stand for them."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

import sympy as sp

from symderive.bridge.spelling import latex_name, plain_name
from symderive.errors import SymderiveError
from symderive.terms import Index, Shape, Size, Symbol


class Names:
    """A one-to-one table that grows as expressions cross the bridge, in either direction."""

    def __init__(self) -> None:
        self._latex: dict[Any, str] = {}
        self._sympy: dict[str, Any] = {}
        self.size_letters: set[str] = set()
        # A free SymPy index i stands for the Index minus this offset: SymPy counts from 0.
        self.indices: dict[Any, tuple[Index, int]] = {}

    def learn(self, *expressions: Any) -> None:
        """Note the symbols that are sizes, so that the n of 1/n is read as one."""
        for expression in expressions:
            for part in sp.preorder_traversal(expression):
                if isinstance(part, sp.MatrixExpr):
                    self.shape(part)
                elif isinstance(part, sp.Sum | sp.Product):
                    ends = sp.Tuple(*(end for limit in part.limits for end in limit[1:]))
                    for letter in ends.free_symbols & expression.free_symbols - {*part.variables}:
                        self.size(letter)

    def latex(self, symbol: Any) -> str:
        if symbol not in self._latex:
            name = latex_name(symbol.name)
            twin = self._sympy.get(name)
            if twin is not None and _are_namesakes(twin, symbol):
                raise SymderiveError(
                    f"two different symbols are named {symbol.name}: "
                    f"{sp.srepr(twin)} and {sp.srepr(symbol)}"
                )
            self._pair(_unused(name, self._sympy, "'"), symbol)
        return self._latex[symbol]

    def symbol(self, symbol: Any) -> Symbol:
        shape = self.shape(symbol) if symbol.is_Matrix else Shape.of()
        return Symbol(self.latex(symbol), shape)

    def family(self, base: Any, count: int) -> str:
        """The template that names the members of `base`."""
        if base not in self._latex:
            slots = ",".join(f"#{k + 1}" for k in range(count))
            name = latex_name(base.name)
            script = f"^{{({slots})}}" if "_" in name else f"_{{{slots}}}"
            self._pair(_unused(name + script, self._sympy, "'"), base)
        return self._latex[base]

    def shape(self, matrix: Any) -> Shape:
        return Shape(*map(self.size, matrix.shape))

    def size(self, expression: Any) -> Size:
        expression = sp.sympify(expression)
        if expression.is_Integer:
            return Size.of(int(expression))
        if expression.is_Symbol:
            self.size_letters.add(self.latex(expression))
            return Size.of(self.latex(expression))
        if expression.is_Add:
            first, rest = expression.as_two_terms()
            return self.size(first).plus(self.size(rest))
        if expression.is_Mul:
            first, rest = expression.as_two_terms()
            return self.size(first).times(self.size(rest))
        if expression.is_Pow and expression.exp.is_Integer and 1 < expression.exp < 9:
            return self.size(expression.base).times(self.size(expression / expression.base))
        raise SymderiveError(f"a size must be a sum of products of letters, not {expression}")

    def sympy_size(self, size: Size) -> Any:
        return sp.Add(*(count * sp.Mul(*map(self.letter, xs)) for xs, count in size.monomials))

    def letter(self, name: str) -> Any:
        """The SymPy symbol of a size letter."""
        if name not in self._sympy:
            plain = self._fresh(name.replace("?", "n_"))
            self._pair(name, sp.Symbol(plain, integer=True, positive=True))
            self.size_letters.add(name)
        return self._sympy[name]

    def sympy(self, symbol: Symbol) -> Any:
        """The user's symbol, or a new one; for a member of a family, the family's base."""
        if symbol.name not in self._sympy:
            plain = self._fresh(symbol.name)
            if not symbol.shape.is_scalar:
                made = sp.MatrixSymbol(plain, *map(self.sympy_size, symbol.shape))
            else:
                made = sp.IndexedBase(plain) if symbol.positions else sp.Symbol(plain)
            self._pair(symbol.name, made)
        return self._sympy[symbol.name]

    def known(self, name: str) -> Any | None:
        return self._sympy.get(name)

    def _fresh(self, name: str) -> str:
        return _unused(plain_name(name), {symbol.name for symbol in self._latex}, "_")

    def _pair(self, name: str, symbol: Any) -> None:
        self._latex[symbol], self._sympy[name] = name, symbol


def _are_namesakes(one: Any, other: Any) -> bool:
    return one.name == other.name and not (one.is_Dummy or other.is_Dummy)


def _unused(name: str, taken: Container[str], mark: str) -> str:
    while name in taken:
        name += mark
    return name
