"""What words say that a symbol depends on: "a function of $x$", "its largest eigenvalue"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.phrases import group_at, phrase_end, plain, subject_of, text_at
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.tree import Node

_DEPENDING = re.compile(
    r"(?:(?:be|is|are|as) )?(?:\w+ ){0,2}?(?:functions? of|depend\w*(?: \w+ly| only)? (?:up)?on)\b"
)
_POSSESSIVES = ("its", "their")
_PLURALS = english.words("are functions depend both all")
_REACH = 9


def dependence_in(words: Sequence[Word]) -> Iterator[Declaration]:
    """A declaration with no `other` says that its subject may depend on anything."""
    place = 0
    while place < len(words):
        subjects, end = group_at(words, place)
        if subjects and _is_lone(words[end - 1]):
            is_plural = not _PLURALS.isdisjoint(text_at(words, end + k) for k in range(3))
            for source in _sources(words, place, end):
                described = subjects if is_plural else subjects[-1:]
                for member in (member for one in described for member in subjects_of(one)):
                    yield Declaration("depends", member, other=source)
        place = max(end, place + 1)


def _is_lone(word: Word) -> bool:
    """A symbol that comes with its formula depends on what that holds."""
    return isinstance(word, Slot) and all(
        relation.kind == "in" for relation in word.statement.relations
    )


def _sources(words: Sequence[Word], start: int, end: int) -> Sequence[Node | None]:
    ahead = words[end : end + _REACH]
    text = plain(ahead)
    if found := _DEPENDING.match(text):
        if not english.NEGATIONS.isdisjoint(found[0].split()):
            return []
        wider = words[end : end + 2 * _REACH]
        through = next((k for k, word in enumerate(wider) if word in ("through", "via")), None)
        return _first_group(ahead if through is None else wider[through:]) or [None]
    if text_at(words, start - 1) in english.OUTPUTS and text_at(words, end) == "of":
        return _first_group(ahead[:3]) or [None]
    opening = end + (text_at(words, end) in (*english.COPULAS, ","))
    stop = phrase_end(words, opening)
    is_apposed = text_at(words, end) in (*english.DETERMINERS, ",")
    # In "for inputs $X$, the predictions $y$ are …" the phrase belongs to what follows it.
    is_closed = stop == len(words) or text_at(words, stop) in (",", "and", "of", ";", ")")
    is_described = is_closed if is_apposed else opening > end
    phrase = [word for word in words[opening:stop] if isinstance(word, str) and is_described]
    owner = text_at(words, stop + 1) if phrase and text_at(words, stop) == "of" else ""
    is_output = text_at(words, start - 1) in ("output", "result", "estimate")
    is_owned = is_output and text_at(words, start - 2) in _POSSESSIVES
    if is_owned or owner in _POSSESSIVES or phrase[:1] and phrase[0] in _POSSESSIVES:
        earlier = map(subject_of, words[max(0, start - 30) : start])
        return [member for node in earlier if node for member in subjects_of(node)] or [None]
    nouns = [word for word in phrase if word not in english.ARRAY_NOUNS][-1:]
    if english.OUTPUTS.intersection([*nouns, text_at(words, start - 1)]):
        return [None]
    if text_at(words, stop) == "of" and phrase[:1] == ["the"] and nouns[0] in english.LOADED:
        # The mean of a random vector is a parameter, and that of some numbers is computed.
        is_moment = nouns[0] in english.MOMENTS and "sample" not in phrase
        return [] if is_moment else _first_group(words[stop : _owners_end(words, stop) + 1])
    return []


def _owners_end(words: Sequence[Word], place: int) -> int:
    """The end of "of the squares of the entries of"."""
    while text_at(words, place) == "of":
        place = phrase_end(words, place + 1)
    return place


def _first_group(words: Sequence[Word]) -> list[Node]:
    groups = (group_at(words, place)[0] for place in range(len(words)))
    return [member for node in next(filter(None, groups), []) for member in subjects_of(node)]
