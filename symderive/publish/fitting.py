"""The room that an author's own beamer frame leaves for derived steps, and the type that fits."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from symderive.documents.passages import Boundary, Document, Formula, Prose, Request
from symderive.documents.requests.markers import marked_in
from symderive.publish.documents import SLIDE, THEMED_SLIDE

_EDGE = re.compile(r"%.*|\\(begin|end)\{frame\}(?:\s*<[^<>]*>)?((?:\s*\[[^\]]*\])*)|\\.")
_LETTERS_A_LINE = 62


class Type(NamedTuple):
    """TeX's switches for the steps and for their reasons. The scales count from normal type."""

    switch: str
    reasons: str
    width: float = 1.0
    height: float = 1.0


NORMAL = Type("", r"\footnotesize")
SIZES = (
    NORMAL,
    Type(r"\small", r"\scriptsize", 0.92, 0.89),
    Type(r"\footnotesize", r"\scriptsize", 0.88, 0.82),
    Type(r"\scriptsize", r"\tiny", 0.8, 0.72),
)
_BREAKING = NORMAL._replace(switch=r"\allowdisplaybreaks")


class Room(NamedTuple):
    """`height` counts lines of normal type. The `types` are tried in order."""

    height: float = math.inf
    types: tuple[Type, ...] = (NORMAL,)


def room_at(document: Document, request: Request) -> Room:
    """Derived steps do not count, so that filling again gives the same text."""
    if "beamer" not in request.macros.packages:
        return Room()
    edges = [edge for edge in _EDGE.finditer(document.text) if edge[1]]
    opening = next((edge for edge in reversed(edges) if edge.start() < request.start), None)
    if opening is None or opening[1] == "end":  # the frame is another file's, or a macro's
        return Room(THEMED_SLIDE.height, SIZES)
    if "allowframebreaks" in opening[2]:
        return Room(types=(_BREAKING,))
    if "shrink" in opening[2]:
        return Room()
    end = next((edge.start() for edge in edges if edge.start() > request.start), math.inf)
    blocks = list(marked_in(document))
    own = [
        passage
        for passage in document.passages
        if opening.end() <= passage.start < end
        and not any(block.start <= passage.start <= (block.end or 0) for block in blocks)
    ]
    requests = sum(isinstance(passage, Request) for passage in own)
    text = document.text
    is_plain = "\\documentclass" in text and not re.search(r"\\use\w*theme|aspectratio", text)
    page = SLIDE if is_plain else THEMED_SLIDE
    return Room((page.height - sum(map(_height, own))) / max(requests, 1), SIZES)


def _height(passage: object) -> float:
    match passage:
        case Prose(text):
            return len(" ".join(text.split())) / _LETTERS_A_LINE
        case Formula(tokens, display=True):
            return 2.5 + 1.5 * sum(token.text == "\\\\" for token in tokens)
        case Formula(tokens):
            return 0.7 * len(tokens) / _LETTERS_A_LINE
        case Boundary("item"):
            return 0.7
    return 0.0
