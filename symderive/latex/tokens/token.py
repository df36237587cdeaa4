"""TeX tokens that remember their place in the author's source."""

from __future__ import annotations

from typing import NamedTuple


class Token(NamedTuple):
    """A control sequence (`\\alpha`, `\\|`, `\\\\`), one character, or " " for a run of spaces.

    A token from a macro's body has the offsets of the whole call; an argument keeps its own.
    """

    text: str
    start: int
    end: int
