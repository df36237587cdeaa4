"""Where each question starts, in a key and in a submission."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from symderive.documents.outline.builder import words_of
from symderive.documents.passages import Boundary, Formula, Heading, Passage, Prose
from symderive.grading.labels import is_unnumbered_question, label_at
from symderive.grading.markup import LINE_LEVEL
from symderive.grading.scripts import Script

_TASKS = ("problem", "exercise", "question")
_OWN_NUMBER = re.compile(r"\\begin\{\w+\*?\}\s*[\[{](?:[A-Za-z]+ )?(\d[\d.]*)")
_ITEM = re.compile(r"\\(?:item|(?:titled|bonus)?question|part)\b(?!\s*\[\(?\w{1,3}[.)]\])|<li")


class Style(IntEnum):
    """The surer a sign of a new question, the higher."""

    PART = 0
    TITLE = 1
    ITEM = 2
    LINE = 3
    HEADING = 4
    NAMED = 5


class Start(NamedTuple):
    """`place` counts passages. One with no `number` is known only by its turn or its `title`."""

    place: int
    style: Style
    number: str = ""
    part: str = ""
    title: tuple[str, ...] = ()
    level: int = 0


class Stretch(NamedTuple):
    """The passages of one question, each with the letter of its part.

    It `is_sure` unless the labels leave it open which question this is.
    """

    number: str
    title: tuple[str, ...]
    passages: list[tuple[str, Passage]]
    is_sure: bool = True


class Division(NamedTuple):
    preamble: list[Passage]
    questions: list[Stretch]


def divide_key(script: Script) -> Division:
    """A key with no sign of a question is one question."""
    starts = list(_starts(script))
    main = _strongest(starts)
    numbered = [one._replace(number=one.number or str(turn)) for turn, one in enumerate(main, 1)]
    if main and main[0].style is Style.LINE and len({one.number for one in main}) == 1:
        numbered = [one._replace(number=str(turn)) for turn, one in enumerate(main, 1)]
    if not numbered:
        numbered = [Start(0, Style.TITLE, "1")]
    stretches = _stretches(script.passages, numbered, starts)
    return Division(script.passages[: numbered[0].place], list(stretches.values()))


def divide_submission(script: Script, asked: Sequence[Stretch]) -> Division:
    """Gives one stretch for each question of the key. With no labels, each is the whole text."""
    starts = list(_starts(script))
    numbers = [one.number for one in asked]
    main, is_sure = _paired(starts, asked)
    if len(asked) == 1 and all(one.style < Style.NAMED for one in main):
        main, is_sure = [], True
    found = _stretches(script.passages, main or [Start(0, Style.TITLE)], starts)
    if not main or not is_sure:
        whole = [pair for stretch in found.values() for pair in stretch.passages]
        return Division([], [Stretch(number, (), whole, len(asked) == 1) for number in numbers])
    # What stands before the first label may be a first answer that lacks its own.
    preamble = script.passages[: main[0].place]
    formulas = (one for one in preamble if isinstance(one, Formula) and one.tokens[3:])
    has_work = any(token.text[-1].isalpha() for one in formulas for token in one.tokens)
    strays = [
        one
        for number, stretch in found.items()
        if number not in numbers
        for one in stretch.passages
    ]
    absent = [*(("", one) for one in preamble if has_work and numbers[0] not in found), *strays]
    stretches = [found.get(number) or Stretch(number, (), absent, not absent) for number in numbers]
    return Division(preamble, stretches)


def _strongest(starts: Sequence[Start]) -> list[Start]:
    style = max((one.style for one in starts), default=Style.PART)
    found = [one for one in starts if one.style is style and style is not Style.PART]
    if style is Style.TITLE:
        levels = Counter(one.level for one in found)
        level = min((level for level, count in levels.items() if count > 1), default=None)
        found = [one for one in found if one.level == level]
    return found


def _paired(starts: Sequence[Start], asked: Sequence[Stretch]) -> tuple[list[Start], bool]:
    """The starts with the numbers that the key gives them, and whether those are sure."""
    numbers, main = [one.number for one in asked], _strongest(starts)
    by_title = {one.title: one.number for one in asked if one.title}
    titled = [one._replace(number=by_title[one.title]) for one in starts if one.title in by_title]
    written = [one.number for one in main]
    if titled and not any(written) and len(by_title) == len(asked):
        return titled, True
    is_lazy = len(set(written)) == 1 and len(main) == len(numbers) and main[0].style is Style.LINE
    if not any(written) or (is_lazy and not any(one.part for one in main)):
        counted = [one._replace(number=n) for one, n in zip(main, numbers, strict=False)]
        return counted, len(main) == len(numbers)
    main = [_as_in_key(one, numbers) for one in main if one.number]
    if not {one.number for one in main} & set(numbers) and "1" not in numbers:
        turns = {str(turn): number for turn, number in enumerate(numbers, 1)}
        main = [one._replace(number=turns.get(one.number, one.number)) for one in main]
    if main[0].style is Style.LINE:
        return main, len({one[2:4] for one in main}) == len(main)
    return sorted([*main, *_in_other_styles(starts, main, numbers)]), True


def _as_in_key(start: Start, numbers: Sequence[str]) -> Start:
    """ "2.1" is a part of question 2, and "1" may be short for "3.1"."""
    first, _, second = start.number.partition(".")
    if start.number in numbers:
        return start
    if first in numbers and second.isdigit() and 0 < int(second) < 9:
        return start._replace(number=first, part=_letter(int(second)))
    longer = [number for number in numbers if number.endswith(f".{start.number}")]
    return start._replace(number=longer[0]) if len(longer) == 1 else start


def _in_other_styles(
    starts: Sequence[Start], main: Sequence[Start], numbers: Sequence[str]
) -> Iterator[Start]:
    """After "Problem 1", a "2." starts a question, unless it follows a "1." as a step does."""
    taken, step = {one.number for one in main}, 0
    for one in starts:
        if one.style is main[0].style:
            step = 0
        elif one.number == str(step + 1) and one.style is Style.LINE:
            step += 1
        elif one.number in numbers and one.number not in taken:
            taken.add(one.number)
            step = 0
            yield one


def _stretches(
    passages: Sequence[Passage], main: Sequence[Start], starts: Sequence[Start]
) -> dict[str, Stretch]:
    """A number that comes again goes on with its question."""
    opening = {one.place: one for one in main}
    inner = {one.place: one for one in starts if one.place not in opening}
    found: dict[str, Stretch] = {}
    current, part = None, ""
    for place, passage in enumerate(passages):
        if start := opening.get(place):
            current = found.setdefault(start.number, Stretch(start.number, start.title, []))
            part = start.part * (start.style is not Style.ITEM)
            current.passages.append((part, Boundary("paragraph", "", passage.start)))
            if isinstance(passage, Heading | Boundary):
                continue
        elif (start := inner.get(place)) and not start.number:
            part = start.part or part
        if current is not None:
            current.passages.append((part, passage))
    return found


def _starts(script: Script) -> Iterator[Start]:
    # How many items each open list has had, or None for one whose items have no numbers.
    lists: list[int | None] = []
    before: Passage | None = None
    for place, passage in enumerate(script.passages):
        source = script.text[passage.start : passage.start + 80]
        match passage:
            case Heading(level, title):
                yield _headed(place, level, title)
            case Prose(text) if isinstance(before, Boundary | None):
                # As a macro of the author's sets it.
                if (label := label_at(text.strip())) and label.is_named:
                    yield Start(place, Style.NAMED, label.number, label.part)
            case Boundary("begin", name) if name in _TASKS:
                own = _OWN_NUMBER.match(source)
                yield Start(place, Style.NAMED, own[1].rstrip(".") if own else "")
            case Boundary("begin", "list"):
                lists.append(None if source.startswith(("\\begin{itemize}", "<ul")) else 0)
            case Boundary("end", "list") if lists:
                lists.pop()
            case Boundary("item") if lists and lists[-1] is not None and _ITEM.match(source):
                lists[-1] += 1
                style = Style.ITEM if len(lists) == 1 else Style.PART
                style = Style.NAMED if "question" in source[:16].split()[0] else style
                yield Start(place, style, "", _letter(lists[-1]) * (style is not Style.NAMED))
        before = passage


def _headed(place: int, level: int, title: str) -> Start:
    if label := label_at(title, is_heading=True):
        style = Style.LINE if level == LINE_LEVEL else Style.HEADING
        style = Style.NAMED if label.is_named else style if label.number else Style.PART
        return Start(place, style, label.number, label.part)
    if is_unnumbered_question(title):
        return Start(place, Style.NAMED)
    words = tuple(words_of(title))
    is_solution = words[:1] in (("solution",), ("answer",))
    return Start(place, Style.PART if is_solution else Style.TITLE, title=words, level=level)


def _letter(count: int) -> str:
    return chr(ord("a") + min(count, 26) - 1)
