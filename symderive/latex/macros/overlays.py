"""Beamer's overlays: a formula is read as it stands on the last slide that it mentions."""

from __future__ import annotations

import re

from symderive.latex.macros.stream import Stream, spelled
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

# How many texts each chooses between. The others keep their text's room on every slide.
_CHOOSERS = {"\\only": 1, "\\alt": 2, "\\temporal": 3}
OVERLAYS = frozenset(_CHOOSERS) | command_set(
    "uncover visible invisible onslide alert structure action pause"
)
# These take a specification that changes only the look.
STYLES = command_set("color textcolor textbf textit emph label")

_STEP = re.compile(r"([+.])(?:\((-?\d{1,4})\))?")
_RANGE = re.compile(r"(\d{0,9})(-?)(\d{0,9})")
_ON_SCREEN = ("", "beamer", "presentation", "all")
_ENDLESS = 10**9


class Slides:
    """One reading of a formula, as on slide `number`. `last` is the last one that it mentions."""

    def __init__(self, number: int = 1) -> None:
        self.number = number
        self.last = 1
        self._pauses = 1

    def shown(self, word: str, stream: Stream) -> list[Token]:
        """Takes an overlay command's arguments, and returns what it shows."""
        specification = stream.optional("<", ">")
        if word == "\\pause":
            self._pauses += 1
            return []
        if word not in _CHOOSERS:
            self.ranges(spelled(specification or ()))
            return stream.argument() if stream.peek() == "{" else []
        texts = [stream.argument() for _ in range(_CHOOSERS[word])]
        if specification is None and stream.peek() == "<":
            specification = stream.optional("<", ">")
        ranges = self.ranges(spelled(specification or ()))
        self.last = max([self.last, *(end for span in ranges for end in span if end < _ENDLESS)])
        is_on = any(first <= self.number <= last for first, last in ranges)
        if word == "\\temporal":
            is_early = all(self.number < first for first, _ in ranges)
            return texts[1 if is_on else 0 if is_early else 2]
        return texts[0] if is_on else texts[1] if word == "\\alt" else []

    def ranges(self, specification: str) -> list[tuple[int, int]]:
        """The slides of a talk, not of its handout, on which the text is shown."""
        counted = _STEP.sub(
            lambda step: str(max(0, self._pauses - (step[1] == ".") + int(step[2] or 0))),
            specification.replace(" ", ""),
        )
        self._pauses += "+" in specification
        parts = [part for part in counted.split("|") if "@" not in part]
        for part in parts:
            mode, _, slides = (f"{part}:" if part.isalpha() else part).rpartition(":")
            if mode in _ON_SCREEN:
                found = filter(None, map(_RANGE.fullmatch, slides.split(",")))
                return [_span(*one.groups()) for one in found]
        return [] if parts and all(map(str.isalpha, parts)) else [(0, _ENDLESS)]


def _span(first: str, dash: str, last: str) -> tuple[int, int]:
    return int(first or 0), int((last if dash else first) or _ENDLESS)


def is_in_talk(specification: str) -> bool:
    """Whether a text is on any slide, and not only in the handout or the article."""
    return bool(Slides().ranges(specification))


def is_passing(specification: str) -> bool:
    """Whether a text with this specification is gone again on a later slide."""
    return not specification.partition("|")[0].strip().endswith("-")
