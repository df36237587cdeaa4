"""The state of one printing, and the pieces that several kinds of term need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from symderive import terms as t
from symderive.latex.print.layout import (
    Level,
    Piece,
    joined,
)
from symderive.latex.print.names import (
    is_named,
)
from symderive.terms import ONE, SCALAR, Shape, Size, Term


class Style(NamedTuple):
    """`transpose` is the superscript: `T`, `\\top`, `\\mathsf{T}` or `\\intercal`.

    A first derivative by a vector or a matrix is written with ∇, unless it `is_fraction`.
    """

    vectors: Literal["as written", "bold", "arrow", "plain"] = "as written"
    transpose: str = "T"
    is_fraction: bool = False


AS_WRITTEN = Style()
Spelling = Callable[[Term], str | None]
Rule = Callable[["Printer", Term], Piece | None]


class Printer:
    """A term is printed by the first of the `rules` that gives a piece for it."""

    def __init__(
        self, rules: Sequence[Rule], style: Style, whole: Term, written: Spelling | None
    ) -> None:
        self.rules, self.style, self.whole, self.written = rules, style, whole, written

    def of(self, term: Term) -> Piece:
        for rule in self.rules:
            if piece := rule(self, term):
                text = self.written(term) if self.written else None
                return piece if text is None else piece._replace(text=text)
        raise TypeError(f"{type(term).__name__} has no LaTeX")

    def text(self, term: Term) -> str:
        return self.of(term).text

    def is_restyled(self, shape: Shape) -> bool:
        return self.style.vectors != "as written" and shape.is_vector and shape != SCALAR

    def ones(self, shape: Shape, sized: bool = False) -> Piece:
        def column(size: Size) -> Piece:
            ones = Piece(r"\mathbf{1}")
            return ones.lowered(str(size)) if sized and is_named(size) else ones

        if shape.columns == ONE:
            return Piece("1") if shape == SCALAR else column(shape.rows)
        row = column(shape.columns).raised(self.style.transpose)
        return row if shape.rows == ONE else joined([column(shape.rows), row], " ", Level.PRODUCT)

    def sized(self, term: Term) -> Piece:
        """An operand whose size its neighbours do not settle."""
        if isinstance(term, t.Identity) and is_named(term.size) and term.size != ONE:
            return Piece("I").lowered(str(term.size))
        return self.ones(term.shape, sized=True) if isinstance(term, t.Ones) else self.of(term)

    def prefixed(self, operator: str, body: Term) -> Piece:
        piece = self.of(body).at_least(Level.PRODUCT)
        return Piece(f"{operator} {piece.text}", Level.PRODUCT, tall=True, greedy=True)
