"""The loops with which a preamble defines a whole alphabet of macros."""

from __future__ import annotations

import re
from collections.abc import Callable

from symderive.latex.macros.stream import (
    TOKEN_LIMIT,
    Stream,
    placed,
    spelled,
    stream_of,
    unbraced,
)
from symderive.latex.tokens.token import Token

_LETTERS = re.compile(r"([A-Za-z]),\s*\.\.\.\s*,\s*([A-Za-z])")


def _items(tokens: list[Token]) -> list[list[Token]]:
    """Of a list with commas, or of a range such as `A,...,Z`."""
    if letters := _LETTERS.fullmatch(spelled(tokens)):
        first, last = map(ord, letters.groups())
        return [[tokens[0]._replace(text=chr(code))] for code in range(first, last + 1)]
    stream, items = stream_of([*tokens, Token(",", 0, 0)]), []
    while stream.peek():
        items.append(unbraced([token for token in stream.until(",")[:-1] if token.text != " "]))
    return items


def _repeated(body: list[Token], variable: str, items: list[list[Token]]) -> list[Token]:
    tokens: list[Token] = []
    for item in items:
        for token in body:
            tokens += item if token.text == variable else [token]
            if len(tokens) > TOKEN_LIMIT:  # longer is refused anyway
                return tokens
    return tokens


def _foreach(stream: Stream) -> list[Token]:
    variable = spelled(stream.argument())
    if not (stream.accept("i") and stream.accept("n")):
        return []
    items = _items(stream.argument())
    return _repeated(stream.argument(), variable, items)


def _for(stream: Stream, has_commas: bool) -> list[Token]:
    variable = spelled(stream.argument())
    if not (stream.accept(":") and stream.accept("=")):
        return []
    listed = [token for token in stream.until(["\\do"])[:-1] if token.text != " "]
    if has_commas:
        items = _items(unbraced(listed))
    else:
        rest, items = stream_of(listed), []
        while rest.peek():
            items.append(rest.argument())
    return _repeated(stream.argument(), variable, items)


def _for_each_item(stream: Stream) -> list[Token]:
    handler, listed = stream.argument(), stream.argument()
    call = placed(["{", "", "}"], listed[0].start, listed[-1].end) if listed else []
    return _repeated([*handler, *call], "", _items(listed))


LOOPS: dict[str, Callable[[Stream], list[Token]]] = {
    "\\foreach": _foreach,
    "\\@for": lambda stream: _for(stream, has_commas=True),
    "\\@tfor": lambda stream: _for(stream, has_commas=False),
    "\\forcsvlist": _for_each_item,
}
