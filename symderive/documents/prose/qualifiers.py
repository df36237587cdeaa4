"""Whether the words around an adjective let it stand: "real symmetric", not "almost symmetric"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive.documents.outline.blocks import Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import text_at

# Words that weaken are without number, so the list is of those that do not.
_HARMLESS = english.words(
    "$ , and real valued square rectangular tall wide thin dimensional by th x size sized rank "
    "full large small sparse dense finite arbitrary general generic unknown random new old unique "
    "same other certain particular single special simple usual standard corresponding associated "
    "resulting following respective suitable appropriate learnable trainable tunable tiny "
    "continuous discrete column row sample population true empirical many several four first "
    "second both also all again still now always then thus therefore hence indeed itself "
    "themselves already assumed additive white noise mean zero iid i.i.d. identically distributed "
    "strictly necessarily clearly obviously evidently trivially automatically certainly actually "
    "really exactly sufficiently mutually jointly statistically stochastically completely fully "
    "very well conditioned low banded singular user specified chosen appropriately "
    "suitably 2d 3d use study multivariate univariate bivariate independent centered centred"
).union(
    english.CONSTANT,
    english.GAUSSIAN,
    english.SEMIDEFINITE_NOUNS,
    *english.KINDS.values(),
    *(phrase.split() for phrase in english.PROPERTIES),
) - english.words("anti skew semi unit linearly negative")
_ALTERING = english.words("or plus minus times except apart")
_CONFINING = re.compile(r"(?:in(?! \$)|on|about|along|over|under|up to|with respect)\b")
_DISOWNING = english.NEGATIONS - {"non", "necessarily"} | english.words(
    "don doesn cannot without false drop dropping relax relaxing lose fails"
)
_CLAUSE_STARTS = english.words(
    ", ; : ( and but so since because then where let thus hence therefore as while although"
)
_ASKING = english.words("is are does do must can")
_LONGEST_CLAUSE = 12


def is_negated(before: Sequence[str]) -> bool:
    """The "non" of "non singular symmetric" reaches one word only."""
    near = " ".join(before[-3:]).replace("not only", "").split()
    return near[-1:] == ["non"] or not (english.NEGATIONS - {"non"}).isdisjoint(near)


def is_qualified(before: Sequence[str], after: Sequence[str], rest: Sequence[str] = ()) -> bool:
    """Whether an adjective between these words of a phrase may mean less than it does alone.

    `rest` follows the phrase.
    """
    for word in reversed(" ".join(before).replace("non negative", "nonnegative").split()):
        if word in english.DETERMINERS or word in (",", "and"):
            break
        if word not in _HARMLESS and not word.isdigit():
            return True
    following = " ".join([*after, *rest])
    return bool(_CONFINING.match(following)) or not _ALTERING.isdisjoint([*after, *rest[:1]])


def is_disowned(words: Sequence[Word], place: int) -> bool:
    """Whether the clause that reaches `place` asks, or negates: "we do not assume that …"."""
    if text_at(words, 0) in _ASKING:
        return True
    for earlier in range(place - 1, max(-1, place - _LONGEST_CLAUSE), -1):
        word = text_at(words, earlier)
        if word in _CLAUSE_STARTS:
            break
        if word in _DISOWNING and text_at(words, earlier + 1) not in ("loss", "only"):
            return True
    return False


def unasserted(declaration: Declaration) -> Declaration:
    """What was said of the symbol serves no proof, and is too unsure to raise an alarm."""
    if declaration.kind in ("fact", "denied", "rank", "meaning", "independent", "uncorrelated"):
        return Declaration("unread", declaration.subject, "words")
    return declaration
