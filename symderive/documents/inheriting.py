"""Offsets for what a document inherits, which cannot be taken for offsets in its own text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.passages import Directive, Formula, Passage
from symderive.latex.tokens.token import Token

# Longer than any file.
_ROOM = 1 << 25


def placed_before(inherited: Sequence[Passage]) -> Iterator[Passage]:
    """Yields the passages in their order, with offsets below zero."""
    for place, passage in enumerate(inherited, -len(inherited)):
        shift = place * _ROOM
        if isinstance(passage, Formula):
            passage = passage.changed(end=passage.end + shift)
        if isinstance(passage, Formula | Directive):
            tokens = tuple(Token(word, a + shift, b + shift) for word, a, b in passage.tokens)
            passage = passage.changed(tokens=tokens, start=passage.start + shift)
        yield passage


def inherited_at(inherited: Sequence[Passage], offset: int) -> tuple[Passage, int]:
    """Returns the passage that an offset below zero lies in, and the offset in its own file."""
    place, own = divmod(offset, _ROOM)
    return inherited[place], own
