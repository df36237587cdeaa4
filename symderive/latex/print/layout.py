"""Pieces of LaTeX that know how tightly they bind, so that parentheses come from data."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple


class Level(IntEnum):
    """From the loosest to the tightest."""

    SUM = 0
    NEGATIVE = 1
    CIRCLED = 2  # entrywise and Kronecker products
    PRODUCT = 3
    FRACTION = 4
    CALL = 5  # log(x): a script after it could be read as part of the argument
    RAISED = 6  # already has a superscript
    LOWERED = 7  # already has a subscript
    ATOM = 8


class Piece(NamedTuple):
    """`tall` wants stretched brackets. `greedy` would swallow a factor after it, as a sum does."""

    text: str
    level: Level = Level.ATOM
    tall: bool = False
    greedy: bool = False

    def fenced(self, left: str = "(", right: str = ")") -> Piece:
        if self.tall:
            return Piece(rf"\left{left} {self.text} \right{right}", tall=True)
        return Piece(f"{left}{' ' * left[-1].isalpha()}{self.text}{right}")

    def at_least(self, level: Level) -> Piece:
        return self if self.level >= level else self.fenced()

    def closed(self) -> Piece:
        return self.fenced() if self.greedy else self

    def raised(self, script: str) -> Piece:
        base = self.closed().at_least(Level.LOWERED)
        return Piece(f"{base.text}^{braced(script)}", Level.RAISED, base.tall)

    def lowered(self, script: str) -> Piece:
        base = self.closed().at_least(Level.ATOM)
        return Piece(f"{base.text}_{braced(script)}", Level.LOWERED, base.tall)

    def after(self, function: str, left: str = "(", right: str = ")") -> Piece:
        """As the bracketed argument of a function."""
        return Piece(function + self.fenced(left, right).text, Level.CALL, self.tall)


def braced(script: str) -> str:
    return script if len(script) == 1 or script == r"\top" else f"{{{script}}}"


def joined(pieces: Iterable[Piece], between: str, level: Level = Level.SUM) -> Piece:
    parts = list(pieces)
    text = between.join(part.text for part in parts)
    return Piece(text, level, any(part.tall for part in parts), parts[-1].greedy)


def fraction(top: str, bottom: str) -> Piece:
    return Piece(rf"\frac{{{top}}}{{{bottom}}}", Level.FRACTION, tall=True)


def matrix(rows: Iterable[Iterable[str]]) -> Piece:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return Piece(rf"\begin{{bmatrix}} {body} \end{{bmatrix}}", tall=True)


def number_piece(value: Fraction) -> Piece:
    if value < 0:
        piece = number_piece(-value)
        return Piece(f"-{piece.text}", Level.NEGATIVE, piece.tall)
    if value.denominator == 1:
        return Piece(str(value))
    return fraction(str(value.numerator), str(value.denominator))
