"""What the judge says of one claim, and where in a file that claim stands."""

from __future__ import annotations

from enum import StrEnum
from typing import Literal

from symderive.evaluate.outcomes import Counterexample
from symderive.terms import (
    Claim,
    Context,
    Curvature,
    Fact,
    Frozen,
    Relation,
    Term,
)


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    ILL_SHAPED = "ill-shaped"
    GIVEN = "given"
    UNCHECKED = "unchecked"


class Repair(Frozen):
    """A replacement for one side, with which the step is proved.

    `unique` says that no other small edit, of different value, was also found to work.
    With a `relation`, that sign replaces the step's own, and `term` may be the side as it stands.
    """

    side: Literal["left", "right"]
    term: Term
    unique: bool = True
    relation: Relation | None = None


class Judgement(Frozen):
    """`assumes` holds presupposed facts, the premises used, and plain sentences from the reader.

    `remainder` is left minus right, simplified, for a false step with no repair. `code` is a
    stable name for the reason; where it is empty, the verdict is its own reason.
    """

    verdict: Verdict
    reason: str = ""
    assumes: tuple[Fact | Claim | Curvature | str, ...] = ()
    needs: tuple[Fact, ...] = ()
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    remainder: Term | None = None
    code: str = ""


class Finding(Frozen):
    """One relation of a document, judged. Offsets and spans count characters of its text.

    `claim` and `context` are how the step was read, `reading` describes its role, and `rule` names
    the rule that gave it. A `suspect` is unchecked, yet has a counterexample and a repair. Only a
    `fixable` step may be edited: the text asserts it, and all that stands beside it was read.
    A proof `leans` if it rests on an unproved line or on a guess.
    """

    sign: int
    left_span: tuple[int, int]
    right_span: tuple[int, int]
    judgement: Judgement
    claim: Claim | None = None
    context: Context | None = None
    reading: str = ""
    rule: str = ""
    relation: str = "="
    suspect: bool = False
    fixable: bool = True
    leans: bool = False


class Remark(Frozen):
    """Doubtful writing that is not a false step. `code` is stable across releases."""

    offset: int
    code: str
    message: str
