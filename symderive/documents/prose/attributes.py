"""What a symbol is said to have: "with mean $\\mu$", "has rows $x_i^T$"."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.prose.declarations import Declaration
from symderive.documents.prose.descriptions import described_by
from symderive.documents.prose.phrases import (
    group_at,
    part_among,
    phrase_end,
    text_at,
    word_at,
)
from symderive.documents.prose.qualifiers import unasserted
from symderive.documents.trees import is_zero, subjects_of
from symderive.latex.syntax.names import is_capital, name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Property

MEASURES = {"mean": "mean", "means": "mean", "expectation": "mean", "variance": "covariance",
            "variances": "covariance", "covariance": "covariance", "covariances": "covariance",
            "rank": "rank", "length": "length", "dimension": "length",
            "size": "length"}  # fmt: skip
_PHRASE_ENDS = english.KINDS["matrix"] | english.PROPERTY_ENDINGS
_SIGNS = (Property.POSITIVE, Property.NONNEGATIVE)
_HAD = (
    Property.ORTHONORMAL_COLUMNS,
    Property.ORTHONORMAL_ROWS,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
    Property.UNIT_NORM,
    Property.BINARY,
)


def attribute_at(
    words: Sequence[Word], start: int, subjects: list[Node], link: str
) -> tuple[list[Declaration], int]:
    """What follows "with" or "has": "mean $\\mu$", "rows $x_i^T$", "full column rank"."""
    place = start
    if isinstance(slot := word_at(words, place), Slot) and (node := slot.statement.sides[0].node):
        following = text_at(words, place + 1)
        if following in ("rows", "columns"):
            axis: english.Axis = "rows" if following == "rows" else "columns"
            return [Declaration(axis, subject, other=node) for subject in subjects], place + 2
        part = part_among(words[place + 1 : place + 6]) if following == "as" else ""
        if part:
            return [Declaration("tie", node, part, subjects[-1])], place + 2
        if slot.statement.relations and link == "with":
            return [], place + 1
    end = phrase_end(words, place)
    phrase = words[place:end]
    texts = [word for word in phrase if isinstance(word, str)]
    after = end + (text_at(words, end) in ("is", "are") and link == "whose")
    values, stop = group_at(words, after)
    if not texts or text_at(words, stop) in ("is", "has", "be") and link in ("and", ","):
        return [], start
    noun = (
        texts[-2] if texts[-1] in english.KINDS["matrix"] | {"vector"} and texts[1:] else texts[-1]
    )
    subjects = [member for subject in subjects for member in subjects_of(subject)]
    if noun in MEASURES and values:
        pairs = list(zip(subjects, values, strict=False))
        if len(values) == 1:
            pairs = [(subject, values[0]) for subject in subjects]
        stop = stop if len(subjects) > 1 else after + 1
        return [_moment(noun, subject, value) for subject, value in pairs], stop
    if "zero" in texts and "mean" in texts:
        return [Declaration("mean", subject) for subject in subjects], end
    is_diagonal = "diagonal" in texts or "diagonal" in words[max(0, start - 6) : start]
    found = [
        one if _is_of_whole(one, texts, link, is_diagonal) else unasserted(one)
        for one in described_by(phrase, subjects, words[end : end + 1])
        if one.kind in ("fact", "denied", "rank") or one.detail in english.PROPERTY_ENDINGS
    ]
    if is_diagonal and "positive" in texts and "definite" not in texts:
        return [Declaration("diagonal", s) for s in subjects], end
    if (part := part_among(texts[-1:])) and values and link != "of":
        members = [subjects_of(value)[0] for value in values]
        wholes = subjects if len(subjects) == len(members) else subjects[-1:]
        ties = zip(members, wholes, strict=False)
        return [*found, *(Declaration("tie", m, part, whole) for m, whole in ties)], stop
    if values or (link == "of" and texts[0] not in ("full", "unit")):
        return [], start
    if not found and (loaded := english.LOADED.intersection(texts)) and link not in ("and", ","):
        return [Declaration("unread", subject, min(loaded)) for subject in subjects], end
    return found, end if found else start


def _is_of_whole(said: Declaration, texts: Sequence[str], link: str, is_diagonal: bool) -> bool:
    """A matrix "with a symmetric part" is not symmetric; one "with full rank" has that rank."""
    if said.kind == "rank" or said.detail in _HAD:
        return True
    if said.detail in _SIGNS and part_among(texts[-1:]) == "entry":
        # Said of a whole matrix, "positive" would be read as definite.
        return is_diagonal or not is_capital(name_of(said.subject) or "")
    if said.detail in _SIGNS and texts[-1] == "eigenvalues":
        return True
    return link not in english.HAVING and texts[-1] in _PHRASE_ENDS


def _moment(noun: str, subject: Node, value: Node) -> Declaration:
    match MEASURES[noun]:
        case "mean":
            return Declaration("mean", subject, other=None if is_zero(value) else value)
        case "covariance":
            return Declaration("covariance", subject, other=value)
        case "rank":
            return Declaration("rank", subject, other=value)
    return Declaration("length", subject, other=value)
