"""Entries, and the operators that bind an index."""

from __future__ import annotations

from typing import Literal

from symderive.terms.algebra import Scalar, Symbol, require
from symderive.terms.analysis import VariableBinder
from symderive.terms.base import Term
from symderive.terms.operators import (
    LEAF,
    LINEAR,
    NONLINEAR,
)
from symderive.terms.sizes import ONE, Index, Position, Shape, Size


class Entry(Term):
    """An entry, a row or a column: None keeps an axis whole. x_i is `Entry(x, i, None)`."""

    operand: Term
    row: Position | None
    column: Position | None

    operator = LINEAR

    def find_shape(self) -> Shape:
        rows, columns = self.operand.shape
        return Shape(rows if self.row is None else ONE, columns if self.column is None else ONE)


class Basis(Term):
    """The standard basis column e_i."""

    size: Size
    position: Position

    operator = LEAF

    def find_shape(self) -> Shape:
        return Shape(self.size, ONE)


class Delta(Scalar):
    """Kronecker's delta."""

    left: Position
    right: Position


class Binder(Term):
    """Base of the terms whose `index` is bound in `body`."""


class SumOver(Binder):
    """The sum from `first` to `last`; None stands for 1 and for the index's size."""

    index: Index
    body: Term
    first: Position | None = None
    last: Position | None = None

    operator = LINEAR

    def find_shape(self) -> Shape:
        return self.body.shape


class ProductOver(Binder):
    index: Index
    body: Term
    first: Position | None = None
    last: Position | None = None

    operator = NONLINEAR

    def find_shape(self) -> Shape:
        require(self.body.shape.is_scalar, "a product over an index of {} factors", self.body.shape)
        return self.body.shape


class Stack(Binder):
    """A matrix written with dots: one `body` for each value of the index, down or across."""

    index: Index
    body: Term
    direction: Literal["down", "across"]

    operator = LINEAR

    def find_shape(self) -> Shape:
        rows, columns = self.body.shape
        if self.direction == "down":
            return Shape(rows.times(self.index.size), columns)
        return Shape(rows, columns.times(self.index.size))


class Unrolled(Binder, VariableBinder):
    """What `variable` has come to, from `start`, when it has become `body` for each value of the
    index from 1 to `count`. The index's size plays no part."""

    index: Index
    body: Term
    variable: Symbol
    start: Term
    count: Position
    operator = NONLINEAR

    def find_shape(self) -> Shape:
        start, step = self.start.shape, self.body.shape
        require(start == step == self.variable.shape, "a step takes {} to {}", start, step)
        return start
