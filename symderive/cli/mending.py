"""Which of one file's fixes can be applied together, found by checking the edited text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symderive.documents.passages import Document
from symderive.documents.sources.rewriting import Change, rewritten
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Verdict
from symderive.report.steps import Step

_WORSE = {
    Verdict.PROVED: 0,
    Verdict.TESTED: 1,
    Verdict.GIVEN: 2,
    Verdict.UNCHECKED: 2,
    Verdict.CONDITIONAL: 3,
    Verdict.REFUTED: 4,
    Verdict.ILL_SHAPED: 4,
}


class Mending:
    """All fixes are tried at once, and a batch that does harm is halved until the culprit is alone.

    `kept` and `objections` go by the number of a step among `steps`.
    """

    def __init__(
        self, document: Document, data: bytes, steps: Sequence[Step], is_named: bool
    ) -> None:
        self.document, self.data, self.steps = document, data, steps
        self.kept: list[int] = []
        self.objections: dict[int, str] = {}
        outside = "" if is_named else "this file is not among the paths that were named"
        batch = []
        for number, step in enumerate(steps):
            if step.edit and (objection := step.edit.objection or outside):
                self.objections[number] = objection
            elif step.edit:
                batch.append(number)
        self._batches = [batch] if batch else []

    @property
    def mended(self) -> bytes:
        return self._with(self.kept)

    def next_trial(self) -> bytes | None:
        """The file with the next batch applied too. Its steps go to `conclude`."""
        while self._batches:
            try:
                return self._with([*self.kept, *self._batches[-1]])
            except SymderiveError as error:
                self._settle(str(error))
        return None

    def conclude(self, after: Sequence[Step]) -> None:
        self._settle(self._harm({*self.kept, *self._batches[-1]}, after))

    def _settle(self, harm: str) -> None:
        batch = self._batches.pop()
        if not harm:
            self.kept += batch
        elif len(batch) == 1:
            self.objections[batch[0]] = harm
        else:
            self._batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]

    def _harm(self, fixed: set[int], after: Sequence[Step]) -> str:
        if len(after) != len(self.steps):
            return "the edited text would be read differently"
        if any(after[number].verdict != Verdict.PROVED for number in fixed):
            return "the edited step would not read as proved"
        for old, new in zip(self.steps, after, strict=True):
            if _rank(new) > _rank(old):
                return f"the step at {old.place} is {old.kind}, and would become {new.kind}"
        return ""

    def _with(self, numbers: Iterable[int]) -> bytes:
        changes: list[Change] = []
        for edit in (self.steps[number].edit for number in numbers):
            changes += edit.changes if edit else ()
        return rewritten(self.data, self.document, changes)


def _rank(step: Step) -> int:
    return _WORSE[Verdict.CONDITIONAL if step.suspect or step.is_internal_error else step.verdict]
