"""What a sentence says in a wording that is not read, and that a step may rest on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import plain, subject_of
from symderive.latex.syntax.names import name_of
from symderive.terms import Property

_OF_ENTRIES = (Property.POSITIVE, Property.NONNEGATIVE, Property.NONZERO, Property.BINARY)
# The diagonal of a matrix, or a matrix that is diagonal only by blocks.
_OTHER_DIAGONAL = re.compile(r" (?:the|its|off|main|block) diagonal | diagonal block")
_REASON = re.compile(
    r"\b(?:since|because|provided|(?:use[sd]?|using|fact) that) (?:(?!then |we )\w+ ){0,5}$"
)
_OF_ALL = re.compile(
    r"\b(?:all|any|every|arbitrary|general) (?:\w+ ){0,3}(?:matri\w+|vectors?)\b(?! \$)"
)


def stray_properties(words: Sequence[Word], read: Sequence[Declaration]) -> Iterator[Property]:
    """Those that it names and gives to no symbol, as "its columns being orthonormal" does."""
    text = f" {plain(words)} "
    settled = {one.detail for one in read if one.kind in ("fact", "denied", "unread")}
    for phrase, value in english.PROPERTIES.items():
        before, found, _ = text.partition(f" {phrase} ")
        is_other = value is Property.DIAGONAL and _OTHER_DIAGONAL.search(text)
        is_denied = not english.NEGATIONS.isdisjoint(before.split()[-8:])
        if not found or is_other or is_denied or value in _OF_ENTRIES:
            continue
        values = [value]
        if value is Property.ORTHOGONAL:
            is_of_rows = " rows " in text and " columns " not in text
            values.append(Property.ORTHONORMAL_ROWS if is_of_rows else Property.ORTHONORMAL_COLUMNS)
        if settled.isdisjoint((*values, phrase.split()[-1])):
            yield from values


def unread_reasons(words: Sequence[Word], read: Sequence[Declaration]) -> Iterator[Declaration]:
    """The y of "… which uses that the entries of $y$ add up to one"."""
    described = {name_of(one.subject) for one in read if one.kind != "named"}
    for place, word in enumerate(words):
        node = subject_of(word) if isinstance(word, Slot) and not word.statement.relations else None
        is_open = node is not None and name_of(node) not in {*described, None}
        if node and is_open and _REASON.search(plain(words[max(0, place - 8) : place]) + " "):
            yield Declaration("unread", node, "reason")


def speaks_of_all(words: Sequence[Word]) -> bool:
    """Whether it turns from an example to all matrices, without naming any."""
    return _OF_ALL.search(plain(words)) is not None
