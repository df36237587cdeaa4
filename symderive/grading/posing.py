"""Which sentences of a key put the question, and which of its formulas answer it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from symderive.documents.prose.phrases import plain
from symderive.documents.trees import mentions
from symderive.grading.entries import Entry, Work
from symderive.latex.syntax.names import name_of

_TASK = re.compile(
    r"(?:^|[,:)] |\b(?:and|then|now|to|hence|please) )"
    r"(?:find|compute|derive|show|prove|verify|solve|simplify|what|give|calculate|evaluate|determine"
    r"|write|expand|factor(?:i[sz]e)?|construct|exhibit|provide|express|state"
    r"|obtain|differentiate|m(?:in|ax)imi[sz]e|work out)\b"
)
_DRAWS = re.compile(r"\b(?:so|thus|hence|therefore|simplifies|get|gives|obtain|equals)\b|^$")


def asking_sentences(work: Work) -> set[int]:
    """In each part, those before "Solution", or else those up to the first that sets a task."""
    asking: set[int] = set()
    parts = work.sentence_parts()
    for _, run in groupby(range(len(parts)), key=parts.__getitem__):
        numbers = list(run)
        solved = [
            n for n in numbers if n in work.solved or work.sentences[n].words[:1] == ("solution",)
        ]
        tasks = [
            n + 1
            for n in numbers
            if _TASK.search(plain(work.sentences[n].words)) or work.sentences[n].is_question
        ]
        asking.update(range(numbers[0], [*solved, *tasks, numbers[0]][0]))
    return asking


def answers_among(entries: Sequence[Entry], asking: set[int]) -> list[Entry]:
    """The boxed formulas, or else the last formula of each part."""
    offered = [one for one in entries if one.offered and (one.boxed or _may_be_answer(one))]
    solving = [one for one in offered if one.sentence not in asking or one.boxed]
    boxed = [one for one in solving if one.boxed]
    parts = [part for part in dict.fromkeys(one.part for one in offered) if part]
    if boxed or len(parts) < 2:
        return boxed or _last(solving or offered)
    found = []
    for part in parts:
        own = [one for one in offered if one.part == part]
        is_posed_with_it = [one for one in own if one.relations and one.cues.stance != "defined"]
        found += _last([one for one in own if one in solving] or is_posed_with_it)
    return found


def _may_be_answer(entry: Entry) -> bool:
    if entry.is_equality:
        return not (entry.cues.explains and entry.cues.stance in ("defined", "stated"))
    is_comparison = not {"in", "sim", "colon", "to", "!="} & set(entry.relations)
    return is_comparison and entry.slot.display


def _last(entries: Sequence[Entry]) -> list[Entry]:
    """A remark in the text displaces no result. One row may give several unknowns."""
    firm = [one for one in entries if not one.hedged] or entries
    firm = [one for one in firm if _is_result(one)] or firm
    if not firm:
        return []
    return [*(one for one in firm[:-1] if _is_beside(one, firm[-1])), firm[-1]]


def _is_result(entry: Entry) -> bool:
    if entry.slot.display or entry.relations:
        return entry.slot.display or entry.cues.stance != "cited"
    return bool(entry.cues.result or entry.concludes or _DRAWS.search(entry.lead))


def _is_beside(one: Entry, last: Entry) -> bool:
    """As the first of "x = 1 and y = 2" is."""
    first, second = (entry.head and name_of(entry.head) for entry in (one, last))
    places = [(e.sentence, e.slot.statement.row, e.slot.display) for e in (one, last)]
    if not (first and second) or places[0] != places[1] or last.slot.statement.opener:
        return False
    is_listed = last.lead == "or" or (first != second and last.lead in ("", "and", ","))
    return is_listed and first not in mentions(last.nodes[-1]) and one.cues.stance != "defined"
