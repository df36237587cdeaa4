"""The first wrong step on the way to an answer, judged under the key's declarations."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from symderive.documents.deciding.outcomes import ACCEPTED, ALARMS
from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose.annotation import Annotation, annotate
from symderive.documents.trees import mentions
from symderive.grading.answers import Answers, Fit
from symderive.grading.entries import Entry, Work
from symderive.grading.reading import read_on
from symderive.grading.targets import Question
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.tree import Node

_MOST_FORMULAS = 120
_SHAPES = ("shape", "length", "rows", "columns", "kind")


class Slip(NamedTuple):
    offset: int
    reason: str


class Steps(NamedTuple):
    slips: list[Slip]
    all_hold: bool


def steps_in(question: Question, work: Work, *, is_wrong: bool) -> Steps:
    """On the way to a wrong answer, a suspect counts, and what the student supposes does not."""

    def is_fixed(subject: Node) -> bool:
        return any(map(question.env.was_declared, mentions(subject) & question.names))

    def annotating(sentence: Sentence) -> Annotation:
        found = annotate(sentence)
        said = (
            one
            for one in found.said
            if not is_fixed(one.declaration.subject)
            or not (is_wrong or one.declaration.kind in _SHAPES)
        )
        rebound = (one for one in found.rebound if not is_fixed(one))
        return found._replace(said=tuple(said), rebound=tuple(rebound), retracts="nowhere")

    sizes = (sum(len(slot.statement.sides) for _, slot in one.slots()) for one in work.sentences)
    sentences = work.sentences[: bisect_right(list(accumulate(sizes)), _MOST_FORMULAS)]
    findings = read_on(question.env, question.lines, sentences, work.text, annotating).findings
    blamed = ALARMS if is_wrong else (Verdict.REFUTED, Verdict.ILL_SHAPED)
    slips = [
        Slip(one.sign, one.judgement.reason.partition(", but ")[0].replace("the text", "the key"))
        for one in findings
        if one.judgement.verdict in blamed or (is_wrong and one.suspect)
    ]
    verdicts = [one.judgement.verdict for one in findings if one.judgement.verdict != Verdict.GIVEN]
    is_whole = len(sentences) == len(work.sentences)
    return Steps(slips, is_whole and bool(verdicts) and all(one in ACCEPTED for one in verdicts))


def departure(answers: Answers, entry: Entry) -> Slip:
    """Where the lines that lead to a wrong answer first disagree with the key."""
    last = entry
    while len(last.sides) > 2 and answers.target.left is None:
        shorter = last.cut(len(last.relations) - 1)
        if answers.restates(shorter) or answers.mark(shorter).answer != "wrong":
            break
        last = shorter
    if len(last.sides) <= 2 or answers.target.left is not None:
        for other in _before(answers.offered(), entry):
            if answers.fit(other) in (Fit.OTHER, Fit.OPEN) or other.hedged:
                break
            if answers.fit(other) is Fit.NEAR and not answers.unknown:
                break
            if answers.mark(other).answer != "wrong":
                break
            last = other
    return Slip(last.start, "from here on it disagrees with the key")


def _before(entries: Sequence[Entry], entry: Entry) -> list[Entry]:
    found = [one for one in entries if one.start < entry.start and one.part == entry.part]
    return found[::-1][:12]
