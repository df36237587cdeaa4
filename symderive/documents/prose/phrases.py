"""The words of a sentence, some of which are formulas."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.outline.blocks import Slot, Word
from symderive.documents.prose import vocabulary as english
from symderive.documents.trees import subjects_of
from symderive.latex.syntax.names import call_of, name_of, unscripted
from symderive.latex.syntax.spaces import read_space
from symderive.latex.syntax.tree import Node
from symderive.terms import Shape


def subject_of(word: Word | None) -> Node | None:
    """What a slot is about: itself, or the left side of `x \\in …`, `x > 0` or `x = …`."""
    if not isinstance(word, Slot) or space_of(word) is not None:
        return None
    node, relations = word.statement.sides[0].node, word.statement.relations
    if node is None or not relations:
        return None if word.display else node
    named = all(
        name_of((call_of(subject) or (subject,))[0])
        and (name_of(subject) or relations[0].kind == "in")
        for subject in subjects_of(node)
    )
    return node if named and relations[0].kind in ("in", "sim", "=", ":=", ">", "succ") else None


def space_of(word: Word | None) -> Shape | None:
    if not isinstance(word, Slot) or word.statement.relations:
        return None
    node = word.statement.sides[0].node
    if node is None or node.kind in ("group", "number") or _is_plain_letter(node):
        return None
    return read_space(node)


def _is_plain_letter(node: Node) -> bool:
    """R, S and M name matrices far more often than sets."""
    base, scripts = unscripted(node)
    is_power = any(kind == "sup" and script.kind == "binary" for kind, script in scripts)
    return base.kind == "name" and "\\mathbb" not in base.text and not is_power


def word_at(words: Sequence[Word], place: int) -> Word | None:
    return words[place] if 0 <= place < len(words) else None


def text_at(words: Sequence[Word], place: int) -> str:
    word = word_at(words, place)
    return word if isinstance(word, str) else ""


def part_among(words: Sequence[Word]) -> str:
    parts = english.PARTS.items()
    return next((part for word in words for part, nouns in parts if word in nouns), "")


def plain(sentence: Sequence[Word]) -> str:
    """The words, with `0` for a formula that is only a zero and `$` for any other."""
    return " ".join(word if isinstance(word, str) else _mark(word) for word in sentence)


def numbered(sentence: Sequence[Word]) -> str:
    """The words, with `$3` for a formula that is the fourth of them."""
    return " ".join(word if isinstance(word, str) else f"${at}" for at, word in enumerate(sentence))


def _mark(slot: Slot) -> str:
    tokens = [t.text for side in slot.statement.sides for t in side.tokens if t.text.isalnum()]
    return "0" if tokens == ["0"] else "$"


def group_at(words: Sequence[Word], place: int) -> tuple[list[Node], int]:
    """The subjects of "$a$, $b$ and $c$", and the place after them."""
    subjects: list[Node] = []
    end = place
    while (subject := subject_of(word_at(words, place))) is not None:
        subjects.append(subject)
        end = place = place + 1
        if _is_aside(words, place):
            return subjects, place + 3
        joint = [text_at(words, place), text_at(words, place + 1)]
        if joint == [",", "and"] and len(subjects) > 1:
            place += 2
        elif joint[0] in (",", "and"):
            place += 1
        else:
            break
    return subjects, end


def _is_aside(words: Sequence[Word], place: int) -> bool:
    """Whether a remark stands between a subject and its verb: "let $W$, $k < d$, have …"."""
    marks, inside = (text_at(words, place), text_at(words, place + 2)), word_at(words, place + 1)
    is_remark = isinstance(inside, Slot) and any(
        relation.kind in ("<", "<=", ">", ">=", "!=") for relation in inside.statement.relations
    )
    has_verb = text_at(words, place + 3) in english.COPULAS | english.HAVING
    return marks in ((",", ","), ("(", ")")) and is_remark and has_verb


def phrase_end(words: Sequence[Word], place: int) -> int:
    while place < len(words):
        word, following = words[place], text_at(words, place + 1)
        if isinstance(word, Slot):
            if space_of(word) is None and following not in ("dimensional", "th", "vector"):
                break
        elif word in (",", "and", "but"):
            joins = following in english.PROPERTY_STARTS or following in (
                "and",
                "not",
                "square",
                "random",
            )
            if not joins and following not in english.CONSTANT:
                break
        elif word == "in" and following == "its":
            pass
        elif word in english.BREAKS:
            break
        place += 1
    return place
