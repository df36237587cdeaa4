"""Entries, and sums, products and stacks over an index, as LaTeX."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.print.base import Printer
from symderive.latex.print.factors import (
    shape_of,
)
from symderive.latex.print.layout import (
    Piece,
    matrix,
)
from symderive.latex.print.names import (
    entry_text,
    is_named,
    limits_text,
    name_piece,
    position_text,
    restyled,
    subscripts,
)
from symderive.terms import ONE, Size, Term


def indexed(printer: Printer, term: Term) -> Piece | None:
    match term:
        case t.SumOver(
            index, t.Cases(t.Add((t.IndexValue(at), t.Negate(label))), "=", picked, t.Zero())
        ) if at == index and term.first is term.last is None:
            # One term is left: that whose position is the label.
            named = index._replace(name=printer.text(label))
            return printer.of(t.move_indices(picked, {index: named}))
        case t.Entry(t.Symbol(name, shape, ()), row, column) if printer.is_restyled(shape):
            # An entry of a bold vector is not bold.
            return name_piece(restyled(name, "plain")).lowered(entry_text(shape, row, column))
        case t.Entry(operand, row, column):
            return printer.of(operand).lowered(entry_text(shape_of(operand), row, column))
        case t.Basis(_, position):
            return Piece("e").lowered(position_text(position))
        case t.Delta(left, right):
            return Piece(r"\delta").lowered(subscripts(position_text(left), position_text(right)))
        case t.SumOver(index, body, first, last) | t.ProductOver(index, body, first, last):
            sign = r"\sum" if isinstance(term, t.SumOver) else r"\prod"
            return printer.prefixed(sign + limits_text(index, first, last), body)
        case t.Unrolled(index, body, variable, start, count):
            step = rf"{printer.text(variable)} \mapsto {printer.text(body)}"
            limits = limits_text(index, None, count)
            return printer.of(start).after(rf"\left( {step} \right){limits}")
        case t.Stack(index, body, direction):
            ends = [ONE, index.size if is_named(index.size) else Size.of(2)]
            cells = [printer.text(t.move_indices(body, {index: end})) for end in ends]
            dots = r"\vdots" if direction == "down" else r"\cdots"
            cells.insert(1 if is_named(index.size) else 2, dots)
            return matrix([cell] for cell in cells) if direction == "down" else matrix([cells])
    return None
