"""Beamer's overlays: a formula is read as it stands on the last slide that it mentions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive.latex.macros.stream import Stream, spelled
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

OVERLAYS = command_set("uncover visible onslide alert pause only alt")

_SPECIFICATION = re.compile(r"\\(?:only|alt)<([^<>]*)>")
_RANGE = re.compile(r"(\d{0,9})(-?)(\d{0,9})")


def last_slide(tokens: Sequence[Token]) -> int:
    specifications = " ".join(_SPECIFICATION.findall(spelled(tokens)))
    return max(map(int, re.findall(r"\d{1,9}", specifications)), default=1)


def shown(word: str, stream: Stream, slide: int) -> list[Token]:
    """Only `\\only` and `\\alt` swap one text for another. The others keep its room."""
    is_on = _includes(spelled(stream.optional("<", ">") or ()), slide)
    if word == "\\alt":
        first, second = stream.argument(), stream.argument()
        return first if is_on else second
    if word == "\\pause" or not stream.accept("{"):
        return []
    inside = stream.until("}")[:-1]
    return inside if is_on or word != "\\only" else []


def _includes(specification: str, slide: int) -> bool:
    for part in specification.partition("|")[0].replace(" ", "").split(","):
        found = _RANGE.fullmatch(part)
        if found is None:  # such as `+-`
            return True
        first, dash, last = found.groups()
        if int(first or 0) <= slide <= int((last if dash else first) or slide):
            return True
    return False
