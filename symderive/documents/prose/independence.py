"""Independence as the text states it: joint, or only the lack of correlation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symderive.documents.outline.blocks import Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import part_among, plain, subject_of, text_at
from symderive.documents.prose.qualifiers import is_disowned, is_qualified
from symderive.latex.syntax.tree import Node

_STRONG = ("independent", "independence")
_CONDITIONING = ("given", "conditional", "conditioned", "conditionally")


def strength_in(words: Sequence[Word]) -> str:
    """What the words assert: "independent", "uncorrelated" or nothing."""
    texts = plain(words).split()
    said = [p for p, word in enumerate(texts) if word in (*_STRONG, "uncorrelated")]
    found = {_strength_at(texts, place) for place in said if not is_disowned(texts, place)}
    return min(found - {""}, default="")


def unnamed_strength(words: Sequence[Word]) -> str:
    """What "they are independent" asserts. "The samples are independent" is about other things."""
    is_pronoun = re.search(
        r"\b(?:they|these|both|all|by|of|from|their) (?:are |\w+ly )*(?:indep|uncorr)", plain(words)
    )
    return strength_in(words) if is_pronoun else ""


def _strength_at(texts: Sequence[str], place: int) -> str:
    before, after = text_at(texts, place - 1), texts[place + 1 : place + 4]
    if before == "pairwise":
        return "uncorrelated"
    is_hedged = before.endswith("ly") or before in ("almost", "non")
    is_regressor = text_at(after, 0) in ("variable", "variables") and before in english.DETERMINERS
    if (is_hedged and is_qualified([before], ())) or is_regressor:
        return ""
    if any(word in _CONDITIONING for word in after) or part_among(after[:1]):
        return ""
    return "independent" if texts[place] in _STRONG else "uncorrelated"


def independence_of(
    phrase: Sequence[Word], members: list[Node], rest: Sequence[Word]
) -> Iterator[Declaration]:
    """Those "independent of" another symbol may still depend on each other."""
    if not (strength := strength_in([*phrase, *rest])) or not strength_in(phrase):
        return
    pairs: Iterator[tuple[Node, Node]] = combinations(members, 2)
    if text_at(rest, 0) in ("of", "with") and text_at(rest, 1) not in ("each", "one"):
        others = [node for node in map(subject_of, rest[1:2]) if node]
        pairs = product(members, others) if others or rest[0] == "of" else pairs
    for one, other in pairs:
        if strength == "independent":
            yield Declaration("independent", one, f"at {members[0].start}", other)
        else:
            yield Declaration("uncorrelated", one, other=other)
