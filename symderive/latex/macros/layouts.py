"""Commands that only lay a display out, as the usual markup for the same."""

from __future__ import annotations

from collections.abc import Callable

from symderive.latex.macros.stream import Stream, placed
from symderive.latex.tokens.token import Token


def _moved_left(command: Token, stream: Stream) -> list[Token]:
    stream.optional()
    return []


def _number(command: Token, stream: Stream) -> list[Token]:
    """`\\eqno(3)` numbers the display with all that follows it."""
    rest = [token for token in stream if token.text not in ("(", ")", " ")]
    end = rest[-1].end if rest else command.end
    return [*placed(["\\tag", "{"], command.start, command.end), *rest, Token("}", end, end)]


def _rows(environment: str) -> Callable[[Token, Stream], list[Token]]:
    def rows(command: Token, stream: Stream) -> list[Token]:
        body = stream.braced_argument()
        begin = placed(["\\begin", "{", *environment, "}"], command.start, command.end)
        end = placed(["\\end", "{", *environment, "}"], body[-1].start, body[-1].end)
        return [*begin, *(body[1:-1] or body), *end]

    return rows


LAYOUTS: dict[str, Callable[[Token, Stream], list[Token]]] = {
    "\\MoveEqLeft": _moved_left,
    "\\eqno": _number,
    "\\leqno": _number,
    "\\displaylines": _rows("gathered"),
    "\\eqalign": _rows("aligned"),
}
