"""Declarations made in words: "let $A$ be a symmetric $n \\times n$ matrix"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.attributes import MEASURES, attribute_at
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.descriptions import described_by
from symderive.documents.prose.phrases import (
    group_at,
    part_among,
    phrase_end,
    plain,
    space_of,
    subject_of,
    text_at,
    word_at,
)
from symderive.documents.prose.qualifiers import is_disowned, unasserted
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.names import is_capital
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node
from symderive.terms import Shape

_PREPOSITIONS = english.words("of to on by from than onto into between in")
_ADVERBS = english.words("also all both again still now always then thus therefore must will to")
_IN_QUESTION = r"\b(?:whether|unless|only if|called|said|no guarantee|need not)\b"
_OF_MATRICES = english.PROPERTY_WORDS - {"zero", "positive", "negative"}


def declared_in(words: Sequence[Word]) -> Iterator[tuple[int, Declaration]]:
    """Each declaration comes with the place of its subject."""
    place = 0
    while place < len(words):
        subjects, end = group_at(words, place)
        if subjects:
            read = list(_about(words, place, end, subjects))
            found: Iterable[Declaration] = read
            if re.search(_IN_QUESTION, plain(words[max(0, place - 6) : end + 4])):
                found = (one for one in found if one.kind != "fact")
            elif (
                is_disowned(words, place)
                or _is_taken_back(words, end)
                or _is_conditioned(words, place)
            ):
                found = map(unasserted, found)
            if not any(one.kind in ("fact", "denied") for one in read):
                found = (*found, *_overlooked(words, end, subjects))
            yield from ((place, one) for one in found)
        place = max(end, place + 1)


def _is_taken_back(words: Sequence[Word], place: int) -> bool:
    """Whether "but need not be …" follows, which may change what the property means."""
    ahead = takewhile(lambda word: subject_of(word) is None, words[place : place + 12])
    return (
        re.search(r"\b(?:but|though|although) (?:\w+ ){1,2}not be\b", plain(list(ahead)))
        is not None
    )


def _is_conditioned(words: Sequence[Word], place: int) -> bool:
    """After "given $z$, …" independence is conditional."""
    is_given = re.search(
        r"\b(?:given|conditional\w* on|conditioned on) \$ ,", plain(words[:place][-16:])
    )
    return bool(is_given) and "independent" in words[place : place + 10]


def _overlooked(words: Sequence[Word], place: int, subjects: list[Node]) -> list[Declaration]:
    """A property that the subjects are said to have, in a wording that is not read."""
    if text_at(words, place) not in english.COPULAS | english.HAVING:
        return []
    ahead = takewhile(lambda word: subject_of(word) is None, words[place : place + 10])
    texts = {word for word in ahead if isinstance(word, str)}
    return _described(subjects, min(texts & _OF_MATRICES, default=""))


def _described(subjects: list[Node], word: str) -> list[Declaration]:
    members = (member for subject in subjects for member in subjects_of(subject))
    return [Declaration("unread", member, word) for member in members] if word else []


def _about(
    words: Sequence[Word], start: int, end: int, subjects: list[Node]
) -> Iterator[Declaration]:
    if text_at(words, end) in ("th", "dimensional", "by"):
        return
    first = start
    while first > max(0, start - 9) and _continues_back(words, first - 1):
        first -= 1
        if text_at(words, first) in english.DETERMINERS:
            break
    # In "$P$ covariance $K$ gain", as in a table, the words belong to the symbol before them.
    opens = text_at(words, first) in (*english.DETERMINERS, "and", ",")
    is_trailing = subject_of(word_at(words, first - 1)) is not None and not opens
    phrase = () if is_trailing else words[first:start]
    plural = text_at(words, start - 1).endswith("s")
    # In "matrices $B$ and $v$ is constant", the last one starts a clause of its own.
    described = subjects[: -1 if text_at(words, end) == "is" else None] if plural else ()
    found = described_by(phrase, list(described) or subjects[:1])
    is_alternative = text_at(words, first - 1) == "or" and not opens
    yield from map(unasserted, found) if is_alternative else found
    before = text_at(words, start - 1)
    if before == "of" and (axis := text_at(words, start - 2)) in ("columns", "rows"):
        said = [word for word in words[end : end + 4] if word not in ("are", "linearly")]
        if said and said[0] in ("orthonormal", "independent"):
            yield from described_by([said[0], axis], subjects)
    elif before in _PREPOSITIONS or before in MEASURES:
        # The verb belongs to another subject, unless only the last of the group is meant.
        if len(subjects) > 1 or (before in MEASURES and text_at(words, first - 1) != "with"):
            yield from _predicate(words, end, subjects[-1:])
    elif not (opens and phrase and text_at(words, end) in ("the", "a", "an")):
        # A symbol has one noun phrase: in "for a gain $K$ the covariance …" another subject starts.
        singular = text_at(words, end) in ("is", "has", "denotes", "with", *english.DETERMINERS)
        singular |= text_at(words, end) == "be" and text_at(words, end + 1) in ("a", "an")
        yield from _predicate(words, end, subjects[-1:] if singular else subjects)


def _continues_back(words: Sequence[Word], place: int) -> bool:
    word = words[place]
    if isinstance(word, Slot):
        return space_of(word) is not None or text_at(words, place + 1) == "dimensional"
    if word in (",", "and"):
        around = text_at(words, place - 1), text_at(words, place + 1)
        return around[1] in english.PROPERTY_STARTS and around[0] in (
            *english.PROPERTY_STARTS,
            "definite",
            "real",
        )
    return word not in english.BREAKS


def _predicate(words: Sequence[Word], place: int, subjects: list[Node]) -> Iterator[Declaration]:
    """Follow "is …", "has …" and "with …" for as long as they speak of the subjects."""
    opening, copular = place, False
    while place < len(words):
        word, following = text_at(words, place), text_at(words, place + 1)
        if word in _ADVERBS and (copular or following in english.COPULAS):
            place += 1
        elif word in ("which", "(") or (word == "," and following == "which"):
            place += 1
            opening = place
        elif word == "in" and (shape := space_of(word_at(words, place + 1))) is not None:
            yield from (Declaration("shape", subject, shape) for subject in subjects)
            place += 2
        elif word in english.COPULAS and (
            place == opening or text_at(words, place - 1) in _ADVERBS
        ):
            copular = True
            place += 1
            opening = place
        elif word in english.HAVING or (word in ("and", ",") and place > opening):
            if word in ("and", ",") and following in ("and", *english.HAVING, "is", "are", "be"):
                place += 1
                opening = place if following in english.COPULAS else opening
                continue
            found, after = attribute_at(words, place + 1, subjects, word)
            if text_at(words, place - 1) in english.KINDS["matrix"]:
                found = [_as_square(one) for one in found]
            if after == place + 1:
                return
            yield from found
            place = after
            opening = place if text_at(words, place) in english.COPULAS else opening
        elif copular or (place == opening and _opens_description(words, place)):
            end = phrase_end(words, place)
            if end == place:
                return
            found, after = _part_of(words, place, subjects)
            said = found or list(described_by(words[place:end], subjects, words[end : end + 3]))
            yield from said or _unknown_adjective(words[place:end], subjects)
            if found:
                return
            place, copular = end, False
        else:
            return


def _unknown_adjective(phrase: Sequence[Word], subjects: list[Node]) -> list[Declaration]:
    """The "normal" of "$A$ is normal". Participles and plurals say what a symbol is for."""
    word = text_at(phrase, 0)
    is_role = len(phrase) > 1 or word.endswith(("ed", "en", "ing", "s")) or word == "arbitrary"
    return [] if is_role else _described(subjects, word)


def _as_square(declaration: Declaration) -> Declaration:
    """A matrix "of dimension $n$" has no length."""
    kind, subject, _, size, _ = declaration
    side = read_size(size) if kind == "length" and size else None
    return Declaration("shape", subject, Shape(side, side)) if side else declaration


def _opens_description(words: Sequence[Word], place: int) -> bool:
    word = text_at(words, place)
    known = (
        *english.KINDS.values(),
        *english.PARTS.values(),
        english.CONSTANT,
        english.PROPERTY_STARTS,
    )
    plain_words = english.words("a an the not random square independent uncorrelated real complex")
    return word in plain_words or any(word in group for group in known)


def _part_of(
    words: Sequence[Word], place: int, subjects: list[Node]
) -> tuple[list[Declaration], int]:
    """The ties of "… the $i$-th row of $X$" and "… row $i$ of the matrix $X$"."""
    ahead = words[place : place + 6]
    if text_at(words, place) == "its" and (part := part_among(ahead[:4])):
        earlier = (subject_of(word) for word in reversed(words[max(0, place - 30) : place]))
        arrays = [node for node in earlier if node and node.kind == "name"]
        wholes = [node for node in arrays if is_capital(node.text) or part == "entry"]
        ties = zip(subjects[-1:], wholes, strict=False)
        return [Declaration("tie", subjects_of(s)[0], part, whole) for s, whole in ties], place
    if "of" not in ahead or not (part := part_among(ahead[: ahead.index("of")])):
        return [], place
    if text_at(ahead, ahead.index("of") - 1) in english.KINDS["vector"] or "diagonal" in ahead:
        return [], place
    start = place + ahead.index("of") + 1
    wholes, end = group_at(words, phrase_end(words, start))
    if len(wholes) != len(subjects):
        wholes = wholes[:1] if len(subjects) == 1 else []
    pairs = zip(subjects, wholes, strict=False)
    return [Declaration("tie", subjects_of(s)[0], part, whole) for s, whole in pairs], end
