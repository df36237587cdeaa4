"""Openings such as "under the null hypothesis", which limit what their sentence says."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from symderive.documents.outline.blocks import Word
from symderive.documents.prose.lead_ins import is_of_working
from symderive.documents.prose.phrases import text_at
from symderive.documents.prose.vocabulary import words

_KINDS = {
    "time": words("at before after during initially"),
    "hypothesis": words("under"),
    "setting": words("in"),
}
# After one of these, the phrase points at the text or turns the argument, and names no situation.
_DISCOURSE = words(
    "this these that those such which what fact particular addition order other general short "
    "summary practice turn words terms form notation step equation section chapter figure "
    "following above previous next last first second end case both each all some any a an same"
)
_LONGEST = 4


class Circumstance(NamedTuple):
    """What is said in one circumstance ends when the text turns to another of the same kind."""

    kind: str
    name: frozenset[str]


def circumstance_of(said: Sequence[Word]) -> Circumstance | None:
    kind = next((kind for kind, openers in _KINDS.items() if text_at(said, 0) in openers), "")
    texts = (text_at(said, place) for place in range(1, _LONGEST + 1))
    name = frozenset(takewhile(lambda word: word not in ("", ",", "we"), texts)) - {"the"}
    # "After expanding, …" is a step of the working.
    is_working = any(word.endswith("ing") and is_of_working(word) for word in name)
    if not kind or is_working or name & _DISCOURSE:
        return None
    return Circumstance(kind, name)
