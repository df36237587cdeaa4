"""Declarations made in words: "let $A$ be a symmetric $n \\times n$ matrix"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from symderive.documents import vocabulary as english
from symderive.documents.cues import plain
from symderive.documents.declarations import Declaration
from symderive.documents.outline import Slot, Word
from symderive.documents.trees import is_zero, subjects_of
from symderive.latex.names import name_of
from symderive.latex.spaces import read_space
from symderive.latex.tree import Node
from symderive.terms import Property, Shape

_PREPOSITIONS = english.words("of to on by from than onto into between in")
_ADVERBS = english.words("also all both again still now always then thus therefore must will to")
_IN_QUESTION = r"\b(?:whether|unless|only if|called|said|(?:show|prove|verify|check) that)\b"
_MOMENTS = {"mean": "mean", "means": "mean", "expectation": "mean", "variance": "covariance",
            "variances": "covariance", "covariance": "covariance", "covariances": "covariance",
            "rank": "rank", "length": "length", "dimension": "length", "size": "length"}  # fmt: skip
_PHRASE_STARTS = frozenset(phrase.split()[0] for phrase in english.PROPERTIES)


def declared_in(words: Sequence[Word]) -> Iterator[Declaration]:
    place = 0
    while place < len(words):
        subjects, end = _group(words, place)
        if subjects:
            found = _about(words, place, end, subjects)
            if re.search(_IN_QUESTION, plain(words[max(0, place - 6) : end + 4])):
                found = (one for one in found if one.kind != "fact")
            yield from found
        place = max(end, place + 1)


def _subject(word: Word | None) -> Node | None:
    """What a slot is about: itself, or the left side of `x \\in …`, `x > 0` or `x = …`."""
    if not isinstance(word, Slot) or _space(word) is not None:
        return None
    node, relations = word.statement.sides[0].node, word.statement.relations
    if node is None or not relations:
        return None if word.display else node
    named = all(name_of(subject) for subject in subjects_of(node))
    return node if named and relations[0].kind in ("in", "sim", "=", ":=", ">", "succ") else None


def _space(word: Word | None) -> Shape | None:
    if not isinstance(word, Slot) or word.statement.relations:
        return None
    node = word.statement.sides[0].node
    return None if node is None or node.kind in ("group", "number") else read_space(node)


def _at(words: Sequence[Word], place: int) -> Word | None:
    return words[place] if 0 <= place < len(words) else None


def _text(words: Sequence[Word], place: int) -> str:
    word = _at(words, place)
    return word if isinstance(word, str) else ""


def _group(words: Sequence[Word], place: int) -> tuple[list[Node], int]:
    """The subjects of "$a$, $b$ and $c$", and the place after them."""
    subjects: list[Node] = []
    end = place
    while (subject := _subject(_at(words, place))) is not None:
        subjects.append(subject)
        end = place = place + 1
        joint = [_text(words, place), _text(words, place + 1)]
        if joint == [",", "and"] and len(subjects) > 1:
            place += 2
        elif joint[0] in (",", "and"):
            place += 1
        else:
            break
    return subjects, end


def _about(
    words: Sequence[Word], start: int, end: int, subjects: list[Node]
) -> Iterator[Declaration]:
    if _text(words, end) in ("th", "dimensional", "by"):
        return
    first = start
    while first > max(0, start - 9) and _continues_back(words, first - 1):
        first -= 1
        if _text(words, first) in english.DETERMINERS:
            break
    phrase = words[first:start]
    plural = _text(words, start - 1).endswith("s")
    yield from _description(phrase, subjects if plural else subjects[:1])
    before = _text(words, start - 1)
    if before == "of" and (axis := _text(words, start - 2)) in ("columns", "rows"):
        said = [word for word in words[end : end + 4] if word not in ("are", "linearly")]
        if said and said[0] in ("orthonormal", "independent"):
            yield from _description([said[0], axis], subjects)
    elif before in _PREPOSITIONS or before in _MOMENTS:
        # The verb belongs to another subject, unless only the last of the group is meant.
        if len(subjects) > 1 or (before in _MOMENTS and _text(words, first - 1) != "with"):
            yield from _predicate(words, end, subjects[-1:])
    else:
        singular = _text(words, end) in ("is", "has", "denotes", "with", *english.DETERMINERS)
        singular |= _text(words, end) == "be" and _text(words, end + 1) in ("a", "an")
        yield from _predicate(words, end, subjects[-1:] if singular else subjects)


def _continues_back(words: Sequence[Word], place: int) -> bool:
    word = words[place]
    if isinstance(word, Slot):
        return _space(word) is not None or _text(words, place + 1) == "dimensional"
    if word in (",", "and"):
        around = _text(words, place - 1), _text(words, place + 1)
        return around[1] in _PHRASE_STARTS and around[0] in (*_PHRASE_STARTS, "definite", "real")
    return word not in english.BREAKS


def _predicate(words: Sequence[Word], place: int, subjects: list[Node]) -> Iterator[Declaration]:
    """Follow "is …", "has …" and "with …" for as long as they speak of the subjects."""
    opening, copular = place, False
    while place < len(words):
        word, following = _text(words, place), _text(words, place + 1)
        if word in _ADVERBS and (copular or following in english.COPULAS):
            place += 1
        elif word in ("which", "(") or (word == "," and following == "which"):
            place += 1
            opening = place
        elif word == "in" and (shape := _space(_at(words, place + 1))) is not None:
            yield from (Declaration("shape", subject, shape) for subject in subjects)
            place += 2
        elif word in english.COPULAS and (place == opening or _text(words, place - 1) in _ADVERBS):
            copular = True
            place += 1
            opening = place
        elif word in english.HAVING or (word in ("and", ",") and place > opening):
            if word in ("and", ",") and following in ("and", *english.HAVING, "is", "are", "be"):
                place += 1
                opening = place if following in english.COPULAS else opening
                continue
            found, after = _attribute(words, place + 1, subjects, word)
            if after == place + 1:
                return
            yield from found
            place = after
            opening = place if _text(words, place) in english.COPULAS else opening
        elif copular or (place == opening and _opens_description(words, place)):
            end = _phrase_end(words, place)
            if end == place:
                return
            found, after = _part_of(words, place, subjects)
            yield from found or _description(words[place:end], subjects, words[end : end + 3])
            if found:
                return
            place, copular = end, False
        else:
            return


def _opens_description(words: Sequence[Word], place: int) -> bool:
    word = _text(words, place)
    known = (*english.KINDS.values(), *english.PARTS.values(), english.CONSTANT, _PHRASE_STARTS)
    plain_words = ("a", "an", "the", "not", "random", "square", "independent")
    return word in plain_words or any(word in group for group in known)


def _phrase_end(words: Sequence[Word], place: int) -> int:
    while place < len(words):
        word, following = words[place], _text(words, place + 1)
        if isinstance(word, Slot):
            if _space(word) is None and following not in ("dimensional", "th", "vector"):
                break
        elif word in (",", "and", "but"):
            joins = following in _PHRASE_STARTS or following in ("and", "not", "square", "random")
            if not joins and following not in english.CONSTANT:
                break
        elif word == "in" and following == "its":
            pass
        elif word in english.BREAKS:
            break
        place += 1
    return place


def _attribute(
    words: Sequence[Word], start: int, subjects: list[Node], link: str
) -> tuple[list[Declaration], int]:
    """What follows "with" or "has": "mean $\\mu$", "rows $x_i^T$", "full column rank"."""
    place = start
    if isinstance(slot := _at(words, place), Slot) and (node := slot.statement.sides[0].node):
        following = _text(words, place + 1)
        if following in ("rows", "columns"):
            axis: english.Axis = "rows" if following == "rows" else "columns"
            return [Declaration(axis, subject, other=node) for subject in subjects], place + 2
        part = _part_among(words[place + 1 : place + 6]) if following == "as" else ""
        if part:
            return [Declaration("tie", node, part, subjects[-1])], place + 2
        if slot.statement.relations and link == "with":
            return [], place + 1
    end = _phrase_end(words, place)
    phrase = words[place:end]
    texts = [word for word in phrase if isinstance(word, str)]
    after = end + (_text(words, end) in ("is", "are") and link == "whose")
    values, stop = _group(words, after)
    if not texts or _text(words, stop) in ("is", "has", "be") and link in ("and", ","):
        return [], start
    noun = (
        texts[-2] if texts[-1] in english.KINDS["matrix"] | {"vector"} and texts[1:] else texts[-1]
    )
    if noun in _MOMENTS and values:
        pairs = list(zip(subjects, values, strict=False))
        if len(values) == 1:
            pairs = [(subject, values[0]) for subject in subjects]
        stop = stop if len(subjects) > 1 else after + 1
        return [_moment(noun, subject, value) for subject, value in pairs], stop
    if "zero" in texts and "mean" in texts:
        return [Declaration("mean", subject) for subject in subjects], end
    found = [
        one for one in _description(phrase, subjects) if one.kind in ("fact", "denied", "rank")
    ]
    if "diagonal" in texts and "positive" in texts:
        return [Declaration("described", s, "positive diagonal") for s in subjects], end
    if (part := _part_among(texts[-1:])) and values and link != "of":
        members = [subjects_of(value)[0] for value in values]
        wholes = subjects if len(subjects) == len(members) else subjects[-1:]
        ties = zip(members, wholes, strict=False)
        return [*found, *(Declaration("tie", m, part, whole) for m, whole in ties)], stop
    if values or (link == "of" and texts[0] not in ("full", "unit")):
        return [], start
    if not found and (loaded := english.LOADED.intersection(texts)) and link not in ("and", ","):
        return [Declaration("described", subject, min(loaded)) for subject in subjects], end
    return found, end if found else start


def _moment(noun: str, subject: Node, value: Node) -> Declaration:
    match _MOMENTS[noun]:
        case "mean":
            return Declaration("mean", subject, other=None if is_zero(value) else value)
        case "covariance":
            return Declaration("covariance", subject, other=value)
        case "rank":
            return Declaration("rank", subject, other=value)
    return Declaration("length", subject, other=value)


def _part_among(words: Sequence[Word]) -> str:
    parts = english.PARTS.items()
    return next((part for word in words for part, nouns in parts if word in nouns), "")


def _part_of(
    words: Sequence[Word], place: int, subjects: list[Node]
) -> tuple[list[Declaration], int]:
    """The ties of "… the $i$-th row of $X$" and "… row $i$ of the matrix $X$"."""
    ahead = words[place : place + 6]
    if "of" not in ahead or not (part := _part_among(ahead[: ahead.index("of")])):
        return [], place
    if _text(ahead, ahead.index("of") - 1) in english.KINDS["vector"] or "diagonal" in ahead:
        return [], place
    start = place + ahead.index("of") + 1
    wholes, end = _group(words, _phrase_end(words, start))
    if len(wholes) != len(subjects):
        wholes = wholes[:1] if len(subjects) == 1 else []
    pairs = zip(subjects, wholes, strict=False)
    return [Declaration("tie", subjects_of(s)[0], part, whole) for s, whole in pairs], end


def _description(
    phrase: Sequence[Word], subjects: list[Node], rest: Sequence[Word] = ()
) -> Iterator[Declaration]:
    """A noun phrase, or a run of adjectives; `rest` is what follows it."""
    if not phrase:
        return
    text = f" {plain(phrase)} "
    said = set(text.split())
    relative = _text(rest, 0) == "to"  # "orthogonal to y" is no property of x
    members = [member for subject in subjects for member in subjects_of(subject)]
    longer = f"{text}{plain(rest)} "
    meaning = next((m for key, m in english.MEANINGS.items() if f" {key} " in longer), "")
    if meaning and (meaning == "ones" or any(key in text for key in english.MEANINGS)):
        yield from (Declaration("meaning", member, meaning) for member in members)
        text = text.replace(" unit ", " ")
    for subject in subjects:
        yield from _shapes(phrase, said, subject, meaning)
    facts, unread = ([], text) if relative else _properties(text)
    loaded = "" if meaning else min(english.LOADED.intersection(unread.split()), default="")
    for member in members:
        for denied, value in facts:
            yield Declaration("denied" if denied else "fact", member, value)
        if " full rank " in text and said.isdisjoint(english.NEGATIONS):
            yield Declaration("rank", member)
        yield from _chance(text, said, member)
        if loaded or "the" in said:
            yield Declaration("described", member, loaded or "the")
    if said & {"independent", "uncorrelated"} and said.isdisjoint(
        {"linearly", "not", "variables"} - ({"variables"} if "random" in said else set())
    ):
        others = [node for node in map(_subject, rest[1:2]) if node and rest[0] == "of"]
        for one, other in combinations([*members, *others], 2):
            yield Declaration("independent", one, other=other)


def _shapes(
    phrase: Sequence[Word], said: set[str], subject: Node, meaning: str
) -> Iterator[Declaration]:
    for place, word in enumerate(phrase):
        if (shape := _space(word)) is not None:
            yield Declaration("shape", subject, shape)
            return
        size = _subject(word)
        if size and _text(phrase, place + 1) in ("dimensional", "vector") and "matrix" not in said:
            yield Declaration("length", subject, other=size)
            return
    last = _text(phrase, len(phrase) - 1)
    kinds = [kind for kind, nouns in english.KINDS.items() if last in nouns]
    if "square" in said and (last == "square" or kinds == ["matrix"]):
        yield Declaration("kind", subject, "square")
    elif kinds and not (meaning and kinds == ["function"]):
        yield Declaration(
            "kind", subject, "row" if "row" in said and "vector" in last else kinds[0]
        )
    elif "scalar" in said or (
        "real" in said and last in ("real", "variable", "constant", "constants")
    ):
        yield Declaration("kind", subject, "scalar")


def _properties(text: str) -> tuple[list[tuple[bool, Property]], str]:
    """Each property named, with whether it is denied; and the words that are left."""
    found = []
    if " block " in text or " orthogonal projec" in text:
        if " orthogonal projec" in text:
            found = [(False, Property.SYMMETRIC), (False, Property.IDEMPOTENT)]
        return found, text
    for phrase, value in english.PROPERTIES.items():
        before, match, after = text.partition(f" {phrase} ")
        if not match:
            continue
        noun = after.split()[:1]
        if phrase == "unit" and not set(noun) & english.KINDS["vector"]:
            continue
        if value in (Property.DIAGONAL, Property.ORTHOGONAL) and _part_among(noun):
            continue
        found.append((not english.NEGATIONS.isdisjoint(before.split()[-3:]), value))
        text = f"{before} {after}"
    nouns = [word for word in text.split() if word not in english.KINDS["matrix"]][-1:]
    is_matrix = " matri" in text or "precision" not in nouns
    if english.SEMIDEFINITE_NOUNS.intersection(nouns) and is_matrix and " cross " not in text:
        found.append((False, Property.POSITIVE_SEMIDEFINITE))
    return found, text


def _chance(text: str, said: set[str], member: Node) -> Iterator[Declaration]:
    if " non random " in text or " not random " in text or said & english.CONSTANT:
        yield Declaration("constant", member)
    elif "random" in said or (
        "noise" in said
        and said.isdisjoint(english.SEMIDEFINITE_NOUNS)
        and text.endswith((" noise ", " vector ", " term "))
    ):
        yield Declaration("random", member, "gaussian" if said & english.GAUSSIAN else "")
    if said & {"iid", "i.i.d."}:
        yield Declaration("random", member, "iid")
    if " zero mean " in text or " mean zero " in text:
        yield Declaration("mean", member)
