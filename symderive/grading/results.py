"""What marking comes to."""

from __future__ import annotations

from typing import Any, NamedTuple

from symderive.grading.comparing import Answer
from symderive.grading.scripts import Spot
from symderive.report.steps import Note

SCHEMA = 1
ANSWERS: tuple[Answer, ...] = ("right", "wrong", "missing", "unchecked")


class Result(dict[str, Any]):
    """One question of one submission, as in the JSON report. Each key is an attribute too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Feedback(NamedTuple):
    """`given` and `wanted` are LaTeX in the key's letters, and `spot` is where the answer stands.

    If it `compares_values`, the left of the counterexample is the key's and the right is not.
    """

    answer: Answer
    reason: str
    given: str = ""
    wanted: str = ""
    spot: Spot | None = None
    counterexample: dict[str, Any] | None = None
    compares_values: bool = False
    slip: Spot | None = None
    slip_reason: str = ""

    @property
    def sides(self) -> tuple[tuple[str, str], ...]:
        """The words for each side of the counterexample, with its key there."""
        names = ("key", "answer") if self.compares_values else ("left", "right")
        return tuple(zip(names, ("left", "right"), strict=True))


class Sheet(NamedTuple):
    """One submission."""

    file: str
    questions: tuple[Feedback, ...]
    notes: tuple[Note, ...] = ()

    def tally(self, answer: Answer) -> int:
        return sum(one.answer == answer for one in self.questions)

    def results(self) -> list[Result]:
        return [
            Result(
                file=self.file,
                question=number,
                answer=one.answer,
                first_wrong_line=one.slip and one.slip.line,
                first_wrong_cell=one.slip and one.slip.cell,
                first_wrong_file=one.slip and one.slip.file,
                reason=one.reason,
                counterexample=one.counterexample,
                notes=[f"{note.place}: {note.message}" for note in self.notes],
            )
            for number, one in enumerate(self.questions, 1)
        ]


class Gradebook(NamedTuple):
    """`labels` are the numbers that the key gives its questions, and `notes` are on the key."""

    key: str
    labels: tuple[str, ...]
    sheets: tuple[Sheet, ...]
    notes: tuple[Note, ...] = ()

    def tally(self, answer: Answer) -> int:
        return sum(sheet.tally(answer) for sheet in self.sheets)

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "results": [result for sheet in self.sheets for result in sheet.results()],
            "notes": [note.to_json() for note in self.notes],
        }


def unmarked(file: str, questions: int, reason: str) -> Sheet:
    return Sheet(file, (Feedback("unchecked", reason),) * questions)
