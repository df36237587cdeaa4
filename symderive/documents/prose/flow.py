"""How a sentence or an item stands to its neighbours."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive.documents.outline.blocks import Block, Sentence, Slot, Word
from symderive.documents.prose.phrases import plain
from symderive.documents.prose.vocabulary import words

_EXPLAINING = words("where here with wobei où donde")
_GOING_ON = re.compile(r"(?:then|hence|thus|therefore|so|in (?:this|that) case|where|this gives)\b")
_POINTERS = words("following follows below these")
_WORKING = words("then show prove compute find derive differentiate verify solve calculate")


def explains(sentence: Sentence, before: Sentence) -> bool:
    """Whether the sentence says what the symbols of the display before it are."""
    is_after_display = any(slot.display for _, slot in before.slots())
    return is_after_display and not sentence.directive and sentence.words[0] in _EXPLAINING


def goes_on(sentence: Sentence, before: Sentence | None) -> bool:
    """Whether the sentence is still under what the one before it supposed."""
    if before is None or before.paragraph != sentence.paragraph:
        return False
    first = sentence.words[0]
    if not isinstance(first, Slot):
        return bool(_GOING_ON.match(plain(sentence.words[:3])))
    # A display with no words of its own is no part of a sentence that was finished without it.
    is_awaited = points_ahead(before.words) or any(slot.display for _, slot in before.slots())
    return first.display and is_awaited


def points_ahead(said: Sequence[Word]) -> bool:
    return any(word in _POINTERS for word in said if isinstance(word, str))


def is_self_contained(item: Block) -> bool:
    """Whether an item sets a task or draws a conclusion, and so has a use for what it supposes."""
    said = (word for sentence in item.sentences() for word in sentence.words)
    return any(word in _WORKING for word in said if isinstance(word, str))
