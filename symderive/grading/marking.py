"""One submission marked, question by question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symderive.documents.prose.phrases import plain
from symderive.documents.trees import is_closed
from symderive.errors import SymderiveError
from symderive.grading.answers import Answers, Choice, Fit
from symderive.grading.comparing import Mark, doubt
from symderive.grading.entries import OPERATOR_WORDS, Entry, Work, work_of
from symderive.grading.folders import Submission
from symderive.grading.key import Key
from symderive.grading.letters import letters_in
from symderive.grading.markup import ATTACHMENT
from symderive.grading.quantities import is_whole_operation, outline_of
from symderive.grading.questions import divide_submission
from symderive.grading.renaming import renamings_for
from symderive.grading.results import Feedback, Sheet, unmarked
from symderive.grading.scripts import Script, ignored_settings, read_submission
from symderive.grading.slips import Slip, departure, steps_in
from symderive.grading.targets import Question, Target
from symderive.grading.tasks import for_the_task
from symderive.latex.limits import deep_stack
from symderive.report.describe import describe_judgement

# More words than an apology takes may be an answer.
_FEW_WORDS = 25
_APOLOGY = re.compile(
    r"\b(?:sorry|skip\w*|omit\w*|time|idea|clue|know|idk|todo|tbd|blank|later|stuck|pass|unsure|n a"
    r"|unanswered|unfinished|attempt\w*|not|no|none|nothing|\w+n t|cannot|dunno)\b"
)
_ATTACHED = "its answer may be in a picture or in code, which is not read"
_UNSURE = "no label says which formula answers this question"


class _Marked(NamedTuple):
    mark: Mark
    target: Target
    answers: Answers
    entry: Entry | None
    letters: dict[str, str]


@deep_stack()
def mark_submission(key: Key, submission: Submission) -> Sheet:
    """Never raises: what goes wrong costs this submission, or one of its questions."""
    count = len(key.questions)
    if submission.problem:
        return unmarked(submission.name, count, submission.problem)
    try:
        script = read_submission(
            submission.files,
            len(key.script.text),
            lambda path: submission.may_not_read(path, key.paths),
        )
        notes = ignored_settings({path.parent for path, _ in submission.files}, key.settings)
        preamble, stretches = divide_submission(script, [one.stretch for one in key.questions])
        works = [work_of(one.passages, script.text) for one in stretches]
        opening = work_of([("", one) for one in preamble], script.text)
    except Exception as error:
        return unmarked(submission.name, count, _reason(error))
    paper = _Paper(key, script, opening, works)
    found = []
    for number, stretch in enumerate(stretches):
        try:
            found.append(paper.feedback(number, stretch.is_sure))
        except Exception as error:
            found.append(Feedback("unchecked", _reason(error)))
    return Sheet(submission.name, tuple(found), (*notes, *script.notes))


def _reason(error: Exception) -> str:
    if isinstance(error, SymderiveError):
        return str(error)
    if isinstance(error, OSError):
        return f"cannot be read: {error.strerror}"
    if isinstance(error, RecursionError | MemoryError):
        return "it is too large, or nested too deeply"
    return f"internal error, please report it: {type(error).__name__}: {error}"


class _Paper:
    def __init__(self, key: Key, script: Script, opening: Work, works: Sequence[Work]) -> None:
        self.key, self.script, self.opening, self.works = key, script, opening, works
        self.is_cut_short = any(
            note.code in ("missing-input", "refused-input", "unclosed-environment", "macro-limit")
            for note in script.notes
        )

    def feedback(self, number: int, is_sure: bool) -> Feedback:
        question = self.key.questions[number]
        if not question.targets:
            return Feedback("unchecked", "the key has no answer to this that can be read")
        marked = [self._marked(number, target, is_sure) for target in question.targets]
        marked = [_for_the_task(question, one) for one in marked]
        mark, target, answers, entry, letters = _deciding(marked)
        mark, slips, all_hold = mark.explained(), list[Slip](), False
        if is_sure and entry is not None:
            work = self.works[number].with_letters(question.fonts | letters)
            slips, all_hold = steps_in(question, work, is_wrong=mark.answer == "wrong")
            slips += [departure(answers, entry)] if mark.answer == "wrong" else []
        if question.gives_answer and mark.answer == "right" and not all_hold:
            mark = doubt("it ends at what was to be shown, but not every step is shown to hold")
        reason, outcome, point = mark.reason, mark.outcome, None
        if mark.answer != "right" and len(marked) > 1 and target.entry.part:
            reason = f"({target.entry.part}) {reason}"
        if letters:
            reason += f" (reading {', '.join(map(' as '.join, sorted(letters.items())))})"
        if outcome and outcome.setting:
            point = describe_judgement(outcome.setting.claim, outcome.judgement).counterexample
        slip = min(slips, key=lambda one: one.offset, default=None)
        return Feedback(
            mark.answer,
            reason,
            entry.latex if entry else "",
            target.entry.latex,
            self.script.spot(entry.start) if entry else None,
            point,
            mark.compares_values,
            self.script.spot(slip.offset) if slip else None,
            slip.reason if slip else "",
        )

    def _answers(self, number: int, target: Target, letters: dict[str, str]) -> Answers:
        question, work = self.key.questions[number], self.works[number]
        spelling = question.fonts | letters
        entries = work.with_letters(spelling).entries()
        first = min((one.start for one in entries), default=0)
        others = (one for one in (self.opening, *self.works) if one.sentences != work.sentences)
        earlier = [e for one in others for e in one.with_letters(spelling).entries()]
        earlier = sorted((e for e in earlier if e.start < first), key=lambda one: one.start)
        return Answers(question, target, entries, earlier)

    def _marked(self, number: int, target: Target, is_sure: bool) -> _Marked:
        plainly = self._chosen(number, target, {}, is_sure)
        if plainly.entry is None or plainly.mark.answer == "right":
            return plainly
        ways, is_anchored = renamings_for(plainly.answers, plainly.entry)
        tried = [self._chosen(number, target, way, is_sure) for way in ways]
        fitting = [one for one in tried if not one.mark.is_misshapen] or tried
        if not fitting:
            return plainly
        best, question = fitting[0], self.key.questions[number]
        if len({one.mark.answer for one in fitting}) > 1:
            reason = "its letters can be paired with the key's in several ways, which disagree"
            return plainly._replace(mark=doubt(reason))
        if is_anchored or best.mark.answer == "missing":
            return best
        is_taken = any(question.env.was_declared(question.fonts.get(x, x)) for x in best.letters)
        if best.mark.answer == "right":
            reason = "it is right only if letters that the key declares stand for others"
            return best._replace(mark=doubt(reason)) if is_taken else best
        # A letter that was never explained may be a quantity of its own, as a residual is.
        used = letters_in(*(best.entry.nodes[-1 - bool(target.left) :] if best.entry else ()))
        is_whole = len(best.letters) > 1 or used >= target.letters
        return best if is_whole and not is_taken else plainly

    def _chosen(
        self, number: int, target: Target, letters: dict[str, str], is_sure: bool
    ) -> _Marked:
        question = self.key.questions[number]
        answers = self._answers(number, target, letters)
        pool = answers.offered()
        part, parts = target.entry.part, [one.entry.part for one in question.targets]
        is_parted = len(parts) > 1 and part and {one.part for one in pool} - {""} <= {*parts}
        is_parted = is_parted and any(one.part for one in pool)
        if is_parted:
            pool = [one for one in pool if (one.part or parts[0]) == part]
        others = (one for one in question.targets if one is not target)
        siblings = [(number, one) for one in others if not is_parted or one.entry.part == part]
        if not is_sure:
            everyone = enumerate(self.key.questions)
            siblings += [(n, one) for n, other in everyone if n != number for one in other.targets]
        pool = self._unclaimed(answers, pool, siblings, letters)
        nodes = (node for one in pool for node in one.nodes)
        if question.gives_answer and all(outline_of(node) in question.stated for node in nodes):
            pool = []
        choice = answers.choose(pool) if pool else Choice(self._absent(question, number, answers))
        mark, entry = choice
        is_open = siblings and entry and answers.fit(entry) < Fit.SAME and mark.answer == "wrong"
        is_guessed = entry and not entry.boxed and answers.fit(entry) < Fit.SAME
        if is_guessed and mark.answer == "wrong" and self._has_attachment(number):
            mark = doubt(_ATTACHED)
        is_blank = mark.answer == "missing" and not answers.offered()
        if is_open or not (is_sure or is_blank or mark.answer == "right"):
            mark = doubt(_UNSURE)
        return _Marked(mark, target, answers, entry, letters)

    def _unclaimed(
        self,
        answers: Answers,
        pool: list[Entry],
        siblings: Sequence[tuple[int, Target]],
        letters: dict[str, str],
    ) -> list[Entry]:
        """Without the formulas that answer another target, or that say that they do."""
        for number, sibling in siblings:
            other = Answers(self.key.questions[number], sibling, answers.entries, answers.earlier)
            pool = [
                one
                for one in pool[-40:]
                if answers.mark(one).answer == "right"
                or not (
                    other.mark(one).answer == "right"
                    or other.fit(one) > max(answers.fit(one), Fit.OPEN)
                )
            ]
        return pool

    def _has_attachment(self, number: int) -> bool:
        return any(ATTACHMENT in one.words for one in self.works[number].sentences)

    @staticmethod
    def _is_copied(question: Question, entry: Entry) -> bool:
        nodes = (side.node for side in entry.sides)
        return all(
            node and (outline_of(node) in question.stated or is_whole_operation(node))
            for node in nodes
        )

    def _absent(self, question: Question, number: int, answers: Answers) -> Mark:
        words = [w for one in self.works[number].sentences for w in plain(one.words).split()]
        usual = question.words | {"solution", "answer", "problem", "question", "points", "marks"}
        own = [word for word in words if word not in usual and word.isalpha()]
        if self._has_attachment(number):
            return doubt(_ATTACHED)
        if self.is_cut_short:
            return doubt("a part of the submission could not be read")
        unread = [
            one
            for one in answers.entries
            if not (one.offered and one.is_equality or {"in", "sim"} & {*one.relations})
            if any(side.node is None or side.node.parts for side in one.sides)
        ]
        is_verbal = OPERATOR_WORDS.search(" ".join(own)) or {"zero", "identity"} & {*own}
        if (
            is_verbal
            or len(own) > _FEW_WORDS
            or not all(self._is_copied(question, one) for one in unread)
        ):
            return doubt("no formula in it is put as the answer")
        is_restated = any(one.offered for one in answers.entries)
        has_number = any(map(str.isdigit, {*words} - question.words)) and is_closed(
            answers.target.value
        )
        if has_number or (own and not is_restated and not _APOLOGY.search(" ".join(words))):
            return doubt("its answer may be in words, which are not marked")
        if is_restated and len(question.targets) == 1:
            return Mark("missing", "it only restates the question")
        return Mark("missing", "no answer was found")


def _for_the_task(question: Question, marked: _Marked) -> _Marked:
    answer = marked.entry.sides[-1].node if marked.entry else None
    return marked._replace(mark=for_the_task(marked.mark, question.asked, marked.target, answer))


def _deciding(marked: Sequence[_Marked]) -> _Marked:
    """A question of several answers is right if all are, and wrong if one is."""
    for answer in ("wrong", "unchecked"):
        if found := [one for one in marked if one.mark.answer == answer]:
            return found[0]
    absent = [one for one in marked if one.mark.answer == "missing"]
    if 0 < len(absent) < len(marked):
        reason = f"only {len(marked) - len(absent)} of the key's {len(marked)} answers are given"
        return absent[0]._replace(mark=doubt(f"{reason}, and those are right"))
    return marked[-1]
