"""The author's names, sizes and positions, as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive.latex.print.layout import Level, Piece, braced
from symderive.terms import ONE, Index, Position, Shape, Shifted, Size

_DECORATION = r"\\(?:mathbf|boldsymbol|bm|pmb|vec)(?![A-Za-z])"
_LETTER = r"\\[A-Za-z]+|[A-Za-z]"
_ACCENTS = r"(?:\\(?:hat|widehat|bar|overline|tilde|widetilde|dot|ddot|check)(?![A-Za-z])\s*\{?)*"
_STEM = (
    rf"({_ACCENTS})(?:{_DECORATION}\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))"
    rf"|({_LETTER})(?![A-Za-z{{]))"
)


def is_named(size: Size) -> bool:
    return not any(letter.startswith("?") for letter in size.letters)


def position_text(position: Position) -> str:
    if isinstance(position, Index):
        return position.name
    if isinstance(position, Shifted):
        return f"{position.variable.name}{position.by:+d}"
    return str(position) if is_named(position) else r"\mathrm{last}"


def filled(template: str, parts: Sequence[str]) -> str:
    """Put the parts in place of #1, #2, and so on."""

    def script(match: re.Match[str]) -> str:
        return match[1] + braced(parts[int(match[2] or match[3]) - 1])

    def inline(match: re.Match[str]) -> str:
        # A space keeps the part from running into a command before it.
        follows_command = re.search(r"\\[A-Za-z]+$", done[-1] + match[1])
        done.append(match[1] + " " * bool(follows_command) + parts[int(match[2]) - 1])
        return done[-1]

    done = [""]
    return re.sub(r"([^#]*)#(\d)", inline, re.sub(r"([_^])(?:\{#(\d)\}|#(\d))", script, template))


def name_piece(name: str) -> Piece:
    """A name binds as loosely as the scripts that it already has."""
    outer, count = name, 1
    while count:
        outer, count = re.subn(r"\{[^{}]*\}", "", outer)
    if "^" in outer or "'" in outer:
        return Piece(name, Level.RAISED)
    return Piece(name, Level.LOWERED if "_" in outer else Level.ATOM)


def restyled(name: str, vectors: str) -> str:
    """The name with its stem letter made bold, arrowed or plain."""
    match = re.match(_STEM, name)
    if match is None:
        return name
    letter = match[2] or match[3] or match[4]
    if vectors == "arrow":
        letter = rf"\vec{{{letter}}}"
    elif vectors == "bold":
        letter = rf"\mathbf{{{letter}}}" if len(letter) == 1 else rf"\boldsymbol{{{letter}}}"
    if match[1] and not match[1].endswith("{"):
        letter = f"{{{letter}}}"
    return match[1].rstrip() + letter + name[match.end() :]


def subscripts(row: str, column: str) -> str:
    return row + column if len(row) == len(column) == 1 else f"{row},{column}"


def entry_text(shape: Shape, row: Position | None, column: Position | None) -> str:
    first, second = (":" if place is None else position_text(place) for place in (row, column))
    if shape.columns == ONE and row is not None:
        return first
    if shape.rows == ONE and column is not None:
        return second
    return f"{first},{second}" if None in (row, column) else subscripts(first, second)


def limits_text(index: Index, first: Position | None, last: Position | None) -> str:
    if last is None and not is_named(index.size):
        return "_" + braced(index.name + ("" if first is None else rf" \ge {position_text(first)}"))
    start, end = position_text(first or ONE), position_text(last or index.size)
    return f"_{{{index.name}={start}}}^{braced(end)}"
