"""Whether the words that lead up to a formula speak of anything but the working."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.outline.blocks import Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.stances import TELLING

_WORKING = english.words(
    "i you one us they there here now also again just simply easily easy clearly directly always "
    "finally first next second last further furthermore moreover similarly likewise however still "
    "general generally particular well known standard usual basic useful important simple short "
    "little bit some all both no not it s t do does may might could should would been was were out "
    "up down above below following result results step steps term terms side sides left right hand "
    "line form formula expression calculation computation algebra direct straightforward proof "
    "theorem proposition corollary eq ref compute calculate evaluate expand substitute plug insert "
    "combine apply add subtract multiply divide simplify collect rearrange cancel factor complete "
    "take differentiate derive make product sum power square trace determinant inverse transpose "
    "norm inner outer dot chain linear linearity cyclic quadratic binomial size dimension real"
)
_KNOWN = _WORKING.union(
    TELLING,
    english.FUNCTION_WORDS,
    english.PROPERTY_WORDS,
    english.PROPERTY_STARTS,
    english.CONSTANT,
    english.MOMENTS,
    *english.KINDS.values(),
    *english.PARTS.values(),
    english.words("arbitrary random"),
)
_ENDINGS = ("", "s", "es", "ed", "d", "ing")
_CONNECTIVE = 3
_FEWEST = 2


def other_matter(lead: Sequence[Word], before: Sequence[Word]) -> str:
    """Words that are about something else. A mere "hence" leans on the sentence `before`."""
    own = _texts(lead)
    unknown = [word for word in own if not is_of_working(word)]
    if len(own) <= _CONNECTIVE:
        unknown += [word for word in _texts(before) if not is_of_working(word)]
    return ", ".join(unknown[-_FEWEST:]) if len(set(unknown)) >= _FEWEST else ""


def _texts(said: Sequence[Word]) -> list[str]:
    return [word for word in said if isinstance(word, str) and word.isalpha()]


def is_of_working(word: str) -> bool:
    stems = (word.removesuffix(ending) for ending in _ENDINGS)
    return any(stem in _KNOWN or f"{stem}e" in _KNOWN for stem in stems)
