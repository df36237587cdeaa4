"""Whether the words around an adjective let it stand: "real symmetric", not "almost symmetric"."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents import vocabulary as english
from symderive.documents.outline import Word
from symderive.documents.phrases import text_at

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
    "really exactly sufficiently mutually jointly statistically stochastically completely fully"
).union(
    english.CONSTANT,
    english.GAUSSIAN,
    english.SEMIDEFINITE_NOUNS,
    *english.KINDS.values(),
    *(phrase.split() for phrase in english.PROPERTIES),
) - english.words("anti non skew semi unit linearly")
_WEAKENING_AFTER = english.words("or plus minus times except apart up")
_DISOWNING = english.NEGATIONS - {"non", "necessarily"} | english.words(
    "don doesn cannot without false drop dropping relax relaxing lose fails"
)
_CLAUSE_STARTS = english.words(
    ", ; : ( and but so since because then where let thus hence therefore as while although"
)
_ASKING = english.words("is are does do must can")
_LONGEST_CLAUSE = 12


def is_qualified(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether an adjective between these words may mean less than it does alone."""
    for word in reversed(before):
        if word in english.DETERMINERS or word in (",", "and"):
            break
        if word not in _HARMLESS and not word.isdigit():
            return True
    return not _WEAKENING_AFTER.isdisjoint(after)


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
