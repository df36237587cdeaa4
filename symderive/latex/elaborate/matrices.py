"""Matrices that are written out: in entries, in blocks, with dots, or as a tuple."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Literal

from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MARGIN,
    ROW,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
)
from symderive.latex.elaborate.clues import free_letters
from symderive.latex.elaborate.constants import is_zero, zero_like
from symderive.latex.elaborate.runs import is_dots, over, run_in
from symderive.latex.limits import MAX_ENTRIES
from symderive.latex.syntax.names import slots_of
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import ONE, Blocks, Diag, Index, Number, Ones, Shape, Size, Stack, Zero

Direction = Literal["down", "across"]


def matrix_of(at: Attempt, node: Node, wanted: str) -> Value:
    rows = node.parts
    if len(rows) * len(rows[0].parts) > MAX_ENTRIES:
        raise Unreadable(f"a matrix has more than {MAX_ENTRIES} entries", node.start)
    if not any(is_dots(cell) for row in rows for cell in row.parts):
        if len({len(row.parts) for row in rows}) > 1:
            raise Unreadable("the rows of this matrix differ in length", node.start)
        kinds = _kinds_of_rows(at, len(rows)) if len(rows[0].parts) == 1 else [""] * len(rows)
        pairs = zip(rows, kinds, strict=True)
        return _blocks(at, [[_cell(at, cell, kind) for cell in row.parts] for row, kind in pairs])
    if (diagonal := _diagonal_of(rows)) is not None:
        column = line_of(at, diagonal, "down")
        if column.shape.columns != ONE:
            raise Misfit(
                "a run of diagonal blocks such as {} is not checked", column, excusable=True
            )
        return Value(Diag(column.term), Shape(column.shape.rows, column.shape.rows))
    return line_of(at, rows, "down", lambda row: line_of(at, row.parts, "across"))


def _kinds_of_rows(at: Attempt, count: int) -> list[str]:
    """A column of blocks is most likely cut as the last matrix of blocks was."""
    parts = next((parts for parts in reversed(at.partitions.values()) if len(parts) == count), ())
    return ["" if part == ONE else ARRAY for part in parts] or [""] * count


def _diagonal_of(rows: Sequence[Node]) -> list[Node] | None:
    """The diagonal, if all else is zeros, blanks and dots."""
    if len(rows) < 3 or any(len(row.parts) <= place for place, row in enumerate(rows)):
        return None
    rest = (cell for n, row in enumerate(rows) for m, cell in enumerate(row.parts) if m != n)
    is_square = max(len(row.parts) for row in rows) == len(rows)
    if not is_square or not all(
        cell.kind in ("empty", "dots") or cell.text == "0" for cell in rest
    ):
        return None
    return [row.parts[place] for place, row in enumerate(rows)]


def _cell(at: Attempt, node: Node, wanted: str = "") -> Value:
    zero = Node("number", "0", (), node.start, node.end)
    return at.value(zero if node.kind == "empty" else node, wanted)


def tuple_of(at: Attempt, items: Node, wanted: str) -> Value:
    """`(a, b)` is written as a row, and as often means a column."""
    if items.text.strip(",") and items.text.strip(";"):
        raise Unreadable("a list mixes commas and semicolons", items.start)
    is_listed = "," in items.text
    options = {ROW: 0.0, COLUMN: MARGIN + 0.2} if wanted != COLUMN else {COLUMN: 0.0, ROW: 0.7}
    is_row = is_listed and at.choose(items, "tuple", options) == ROW
    return line_of(at, items.parts, "across" if is_row else "down")


def table_of(at: Attempt, group: Node, scripts: Sequence[tuple[str, Node]]) -> Value | None:
    """(a_i b_j)_{ij} is the matrix of those entries."""
    slots = slots_of(scripts[0][1]) if scripts and scripts[0][0] == "sub" else ()
    letters = {slot.text for slot in slots if slot.kind == "name"} - at.bound.keys()
    if len(letters) != 2 or len(slots) != 2 or not letters <= free_letters(group) & INDEX_LETTERS:
        return None
    row, column = (Index(slot.text, at.sizes.unknown()) for slot in slots)
    outer, at.bound = at.bound, at.bound | {row.name: row, column.name: column}
    entry = at.value(group, SCALAR_KIND)
    at.bound = outer
    if not entry.shape.is_scalar:
        raise Misfit("an entry of a matrix cannot be {}", entry, excusable=True)
    at.unlimited += (row, column)
    term = Stack(row, Stack(column, entry.term, "across"), "down")
    return Value(term, Shape(row.size, column.size))


def line_of(
    at: Attempt,
    items: Sequence[Node],
    direction: Direction,
    read: Callable[[Node], Value] | None = None,
) -> Value:
    read = read or (lambda item: _cell(at, item))
    values: list[Value] = []
    while (run := run_in(at, items)) is not None:
        values += map(read, items[: run.start])
        index, (body, shape) = over(at, run, read)
        rows, columns = shape if direction == "down" else shape.transposed
        whole = Shape(rows.times(index.size), columns)
        whole = whole if direction == "down" else whole.transposed
        if isinstance(body, Number) and body.value in (0, 1):
            values.append(Value(Ones(whole) if body.value else Zero(whole), whole))
        else:
            values.append(Value(Stack(index, body, direction), whole))
        items = items[run.end :]
    values += map(read, items)
    return _blocks(at, [[value] for value in values] if direction == "down" else [values])


def _blocks(at: Attempt, grid: list[list[Value]]) -> Value:
    if len(grid) == len(grid[0]) == 1:
        return grid[0][0]
    heights = [_common(at, row, 0, "{} cannot stand beside {}") for row in grid]
    columns = list(zip(*grid, strict=True))
    widths = [_common(at, column, 1, "{} cannot stand above {}") for column in columns]
    is_numeric = all(value.shape.is_scalar for row in grid for value in row)
    for line, across, name in ((heights, widths, "height"), (widths, heights, "width")):
        for place, size in enumerate(line):
            if size is None:
                is_thin = is_numeric or all(other == ONE for other in across)
                options = (
                    {SCALAR_KIND: 0, "a block": 0.7}
                    if is_thin
                    else {"a block": 0, SCALAR_KIND: 0.7}
                )
                zeros = (grid[place] if line is heights else columns[place])[0].term
                answer = at.choose(f"the {name} of the zero at {zeros.span}", "zero", options)
                line[place] = ONE if answer == SCALAR_KIND else at.sizes.unknown()
    tall, wide = [size or ONE for size in heights], [size or ONE for size in widths]
    terms = tuple(
        tuple(
            (zero_like(value, Shape(height, width)) if is_zero(value) else value).term
            for value, width in zip(row, wide, strict=True)
        )
        for row, height in zip(grid, tall, strict=True)
    )
    shape = Shape(reduce(Size.plus, tall), reduce(Size.plus, wide))
    at.partitions.update(
        (size, parts) for size, parts in zip(shape, (tall, wide), strict=True) if parts[1:]
    )
    return Value(Blocks(terms), shape)


def _common(at: Attempt, line: Sequence[Value], axis: int, complaint: str) -> Size | None:
    """The height of a row or the width of a column; None if it holds only zeros."""
    solid = [value for value in line if not is_zero(value)]
    for value in solid[1:]:
        sizes = solid[0].shape[axis], value.shape[axis]
        if ONE in sizes and sizes[0] != sizes[1]:
            is_number = any(isinstance(one.term, Number) for one in (solid[0], value))
            raise Misfit(complaint, solid[0], value, excusable=is_number)
        at.same(*sizes, complaint, solid[0], value)
    return solid[0].shape[axis] if solid else None
