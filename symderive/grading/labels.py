"""The words that start a question or a part of one, such as "Problem 2", "Q2b", "2." or "(a)"."""

from __future__ import annotations

import re
from typing import NamedTuple

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_TASK = r"problem|question|exercise|task|aufgabe|exercice|ejercicio|problema"
_NUMBER = r"\d{1,3}(?:\.\d{1,2})*"
_PART = (
    r"(?:[ .]?\((?P<bracketed>[a-h]|i{1,3}|iv)\)|\.?(?P<joined>[a-h])\b|,? part (?P<word>[a-h])\b)?"
)
# "Problem 1 shows that" only mentions a question, and in "Q1 = AB" it is a symbol.
_ENDS = (
    r"(?![\w^]|\s*[=+*/@][^*]|\.\d|[,']"
    r"| (?:is|was|has|shows?|showed|gives?|gave|says|tells|and|we|above|with|but)\b)[.:)]*"
)
_NAMED = re.compile(
    rf"(?:(?:solution|answer)s? (?:to|for|of) )?"
    rf"(?:(?:{_TASK})[ ~]+(?P<spelt>{'|'.join(_COUNTS + _ROMAN)})"
    rf"|(?:{_TASK}|prob|ex|qn?|p|no|nr|number|#"
    r"|(?:solution|answer|ans|sol)(?=[ .]*[\d.a-h]+[:)*}]))"
    rf"\.?[ ~]*(?:no\.? ?|#)?(?P<number>{_NUMBER})){_PART}{_ENDS}",
    re.IGNORECASE,
)
_BARE = re.compile(
    rf"\(?(?P<number>{_NUMBER}){_PART}(?:[.):]+|(?<=\))|(?=\]|\*\*|\}}))(?=[\s*}}\]]|$)|"
    r"\(?(?P<tight>\d{1,2})(?:\)(?=[^\W\d]|[\0\\])| [–—](?= ))"
)
_HEADED = re.compile(rf"(?:(?:solution|answer) )?\(?(?P<number>{_NUMBER}){_PART}{_ENDS}", re.I)
_LETTERED = re.compile(
    r"(?:[Pp]art \(?(?P<word>[a-h])\b\)?[.:]?|\(?(?P<bracketed>[a-h]|i{1,3}|iv)\)[.:]?"
    r"|(?P<joined>[a-h])\.)(?=[\s*}\]]|$)(?!\s*[=+^])"
)
_UNNUMBERED = re.compile(rf"(?:{_TASK})\b(?!s| set| sheet)", re.IGNORECASE)


class Label(NamedTuple):
    """`number` is empty for a part alone. It `is_named` if a word says that it is a question.

    `end` is where the label ends in the text.
    """

    number: str
    part: str
    is_named: bool
    end: int

    @property
    def title(self) -> str:
        """A spelling that is read back as the same label."""
        part = f"({self.part})" * bool(self.part)
        return f"{'Problem ' * self.is_named}{self.number}{part}."


def label_at(text: str, start: int = 0, *, is_heading: bool = False) -> Label | None:
    """In a heading, a number needs no stop after it."""
    for pattern in (_NAMED, _HEADED if is_heading else _BARE, _LETTERED):
        if found := pattern.match(text, start):
            groups = {name: value.lower() for name, value in found.groupdict().items() if value}
            number = groups.get("number") or groups.get("tight", "")
            if spelt := groups.get("spelt"):
                number = str((_COUNTS + _ROMAN).index(spelt) % len(_COUNTS) + 1)
            part = groups.get("bracketed") or groups.get("joined") or groups.get("word", "")
            number = re.sub(r"^0+(?=\d)", "", number)
            return Label(number, part, pattern is _NAMED, found.end())
    return None


def is_unnumbered_question(title: str) -> bool:
    return _UNNUMBERED.match(title) is not None
