"""Matrices: the rows and cells of an environment, or of a row set apart by spaces."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from symderive.latex.syntax.pieces import Piece
from symderive.latex.syntax.tree import Node, Unreadable

_CONDITIONING = ("if", "for", "when", "otherwise", "else")

_MATRICES = re.compile(r"[pbBvV]?(?:matrix|smallmatrix|NiceMatrix)|array")


def spaced_cells(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The entries of a row written with spaces between them, as in `[a \\quad b]`."""
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.kind == "sign" and piece.text in ("space", "gap"):
            cells.append([])
        elif piece.kind in ("sign", "infix", "relation", "operator") and piece.text != "'":
            return []
        else:
            cells[-1].append(piece)
    return [cell for cell in cells if cell]


def environment_of(piece: Piece, parse: Callable[[Sequence[Piece]], Node]) -> Node:
    name, body = piece.text, piece.arguments[0]
    if "matrix" not in name.lower() and "cases" not in name and name != "array":
        return Node("group", "(", (parse(body),), piece.start, piece.end)
    if "cases" not in name and not _MATRICES.fullmatch(name):
        # It may take arguments, or stand for a determinant.
        raise Unreadable(f"unknown environment {name}; add its definition", piece.start)
    grid: list[list[list[Piece]]] = [[[]]]
    for part in body:
        if part[:2] == ("sign", "row"):
            grid.append([[]])
        elif part[:2] == ("sign", "&"):
            grid[-1].append([])
        else:
            grid[-1][-1].append(part)
    if "cases" in name:
        return _cases(piece, grid, parse)
    rows = []
    for cells in grid:
        parsed = tuple(parse(_without_rules(cell)) for cell in cells)
        if any(cell.kind != "empty" for cell in parsed):
            rows.append(Node("row", "", parsed, piece.start, piece.end))
    if not rows:
        raise Unreadable("this matrix is empty", piece.start)
    matrix = Node("matrix", "", _without_blank_columns(rows), piece.start, piece.end)
    bars = {"v": "|", "V": "||"}.get(name[0])
    return Node("group", bars, (matrix,), piece.start, piece.end) if bars else matrix


def _cases(
    piece: Piece, grid: list[list[list[Piece]]], parse: Callable[[Sequence[Piece]], Node]
) -> Node:
    refusal = Unreadable("a definition by cases is outside what is checked", piece.start)
    rows = []
    is_indented = all(len(cells) > 1 and not cells[0] for cells in grid if any(cells))
    for first, *others in (cells[is_indented:] for cells in grid if any(cells)):
        value, condition = _bare(first), _bare([part for cell in others for part in cell])
        if value or condition:
            try:
                parts = parse(value), parse(condition)
            except Unreadable:
                raise refusal from None
            rows.append(Node("row", "", parts, piece.start, piece.end))
    if not rows or len(rows) > 1 and rows[0].parts[1].kind == "empty":
        raise refusal
    return Node("cases", "", tuple(rows), piece.start, piece.end)


def _bare(cell: list[Piece]) -> list[Piece]:
    """A cell of cases without its "if" or "otherwise" and its last stop; "and" is a comma."""
    pieces = [
        Piece("sign", ",", part.start, part.end) if part[:2] == ("words", "and") else part
        for part in cell
        if part.kind != "words" or part.text.strip(" ,.") not in _CONDITIONING
        if part[:2] not in (("sign", "space"), ("sign", "gap"))
    ]
    return pieces[:-1] if pieces and pieces[-1].text in (",", ".", ";") else pieces


def _without_blank_columns(rows: list[Node]) -> tuple[Node, ...]:
    used = {at for row in rows for at, cell in enumerate(row.parts) if cell.kind != "empty"}
    return tuple(
        Node(
            "row",
            "",
            tuple(cell for at, cell in enumerate(row.parts) if at in used),
            row.start,
            row.end,
        )
        for row in rows
    )


def _without_rules(cell: list[Piece]) -> list[Piece]:
    """Drop the strokes that draw a column or a row, and a comma after an entry."""
    if all(piece.kind == "sign" and piece.text in ("|", "mid", "-", "space") for piece in cell):
        return []
    return cell[:-1] if cell[-1][:2] == ("sign", ",") else cell
