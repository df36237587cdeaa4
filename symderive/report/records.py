"""The data of a check: steps, notes, and the report that holds them. Renderers read these."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from symderive.documents.sources.rewriting import Change
from symderive.judge.verdicts import Verdict
from symderive.report.relations import sign_of
from symderive.terms import Frozen
from symderive.terms.codes import Code

SCHEMA = 1
ERRORS = (Verdict.REFUTED, Verdict.ILL_SHAPED)
DOUBTS = (Verdict.CONDITIONAL, Verdict.UNCHECKED)
UNREADABLE = "unreadable-file"
SKIPPED, EXCLUDED, UNREAD_KIND = "skipped", "excluded", "unread-kind"


class Excerpt(NamedTuple):
    """Whole source lines from `first_line` on, and the marked part as offsets within them."""

    text: str
    first_line: int
    start: int
    end: int


class Edit(NamedTuple):
    """A fix as changes to the document's text. It is not applied if there is an `objection`."""

    changes: tuple[Change, ...]
    objection: str = ""


class Typeset(NamedTuple):
    """A step's formulas with the author's macros expanded, so that any renderer can show them.

    A side that is words, and no formula, is empty.
    """

    left: str
    right: str
    fix: str | None = None


class Ground(NamedTuple):
    """The place at which the document states one of a step's assumptions, and that line."""

    assumption: str
    cell: int | None
    line: int
    column: int
    source: str


class Phrase(NamedTuple):
    text: str
    is_formula: bool = False


class Surroundings(NamedTuple):
    """The rest of the sentence that holds a step's formula."""

    before: tuple[Phrase, ...] = ()
    after: tuple[Phrase, ...] = ()


class StepRecord(Frozen):
    """One relation, judged. A step is true, as a Python value, only if it is proved.

    `fix` is LaTeX for the side or "relation" `fix_side`, and is proved; `remainder` is left
    minus right. `counterexample` has "values", "left" and "right", each as rows of entries.
    `code` is a stable name for the reason. A `suspect` is unchecked, but false as it was read, and
    has a counterexample and a fix. A proof `leans` if it rests on an unproved line or on a guess.
    """

    verdict: Verdict
    left: str
    right: str
    reason: str = ""
    assumes: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    counterexample: dict[str, Any] | None = None
    fix: str | None = None
    fix_side: str = "right"
    remainder: str | None = None
    file: str | None = None
    cell: int | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    excerpt: Excerpt | None = None
    edit: Edit | None = None
    expanded: Typeset | None = None
    relation: str = "="
    suspect: bool = False
    code: str = ""
    leans: bool = False
    grounds: tuple[Ground, ...] = ()
    surroundings: Surroundings = Surroundings()

    def fails(self, strict: bool = False) -> bool:
        return self.verdict in ERRORS or (strict and self.verdict in DOUBTS)

    @property
    def is_internal_error(self) -> bool:
        return self.code == Code.INTERNAL_ERROR

    @property
    def kind(self) -> str:
        """The verdict, but for a suspect, which reports set apart."""
        return "suspect" if self.suspect else self.verdict.value

    @property
    def statement(self) -> str:
        return " ".join(filter(None, [self.left, sign_of(self.relation, self.right), self.right]))

    @property
    def place(self) -> str:
        return place_of(self.file, self.cell, self.line, self.column)

    @property
    def typeset(self) -> Typeset:
        return self.expanded or Typeset(self.left, self.right, self.fix)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "cell": self.cell,
            "line": self.line,
            "column": self.column,
            "end_line": self.end_line,
            "verdict": self.verdict.value,
            "left": self.left,
            "right": self.right,
            "reason": self.reason,
            "assumes": list(self.assumes),
            "needs": list(self.needs),
            "counterexample": self.counterexample,
            "fix": self.fix,
            "fix_side": None if self.fix is None else self.fix_side,
            "relation": self.relation,
            "suspect": self.suspect,
            "code": self.code,
        }

    def __bool__(self) -> bool:
        return self.verdict == Verdict.PROVED

    def __hash__(self) -> int:
        return hash((self.verdict, self.left, self.right, self.place))

    def __repr__(self) -> str:
        return f"<Step {self.kind}: {self.statement}>"


class Note(Frozen):
    """Doubtful writing that is not a false step, or a file that could not be read."""

    file: str
    cell: int | None
    line: int
    code: str
    message: str
    column: int | None = None
    excerpt: Excerpt | None = None

    @property
    def place(self) -> str:
        return place_of(self.file, self.cell, self.line if self.column else None, self.column)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("file", "cell", "line", "code", "message")}


class ReportRecord(Frozen):
    """The steps and notes of a check, in reading order. `files` are all that were read.

    `skipped` has a note for each step that a `skip` directive left out.
    """

    steps: tuple[StepRecord, ...] = ()
    notes: tuple[Note, ...] = ()
    files: tuple[str, ...] = ()
    skipped: tuple[Note, ...] = ()

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(step.verdict for step in self.steps)
        return {verdict.value: counts[verdict] for verdict in Verdict}

    @property
    def caveats(self) -> dict[str, int]:
        """What the counts of the verdicts do not show."""
        proofs = [step for step in self.steps if step.verdict == Verdict.PROVED]
        return {
            "suspects": sum(step.suspect for step in self.steps),
            "leaning_proofs": sum(step.leans for step in proofs),
            "internal_errors": sum(step.is_internal_error for step in self.steps),
            "skipped_steps": len(self.skipped),
            "excluded": len(self.noted(EXCLUDED)),
            "unread_kinds": len(self.noted(UNREAD_KIND)),
        }

    @property
    def claims(self) -> int:
        return sum(step.verdict != Verdict.GIVEN for step in self.steps)

    @property
    def unreadable(self) -> tuple[Note, ...]:
        return self.noted(UNREADABLE)

    def noted(self, code: str) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.code == code)

    def exit_code(self, strict: bool = False) -> int:
        if self.unreadable or any(step.is_internal_error for step in self.steps):
            return 2
        has_failed = any(step.fails(strict) for step in self.steps)
        return 1 if has_failed or (strict and not self.claims) else 0

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "steps": [step.to_json() for step in self.steps],
            "notes": [note.to_json() for note in self.notes],
            "summary": self.summary,
            "caveats": self.caveats,
        }

    def __bool__(self) -> bool:
        return self.exit_code() == 0

    def __repr__(self) -> str:
        counts = ", ".join(f"{n} {verdict}" for verdict, n in self.summary.items() if n)
        return f"<Report: {counts or 'no steps'}>"


def place_of(file: str | None, cell: int | None, line: int | None, column: int | None) -> str:
    parts = (file, None if cell is None else f"cell {cell}", line, column)
    return ":".join(str(part) for part in parts if part is not None)
