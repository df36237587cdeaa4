"""What came of an obligation."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.binding.contexts import Setting
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.elaborate.readings import Failure

ACCEPTED = (Verdict.PROVED, Verdict.TESTED)
FALSE = (Verdict.REFUTED, Verdict.CONDITIONAL)
ALARMS = (*FALSE, Verdict.ILL_SHAPED)


class Outcome(NamedTuple):
    """`gap` says why the context may lack something that the text states.

    `rivals` are the settings in another layout, in which the step is false too. A `final`
    judgement is not of the setting's own claim, and so cannot be made again. A `suspect` is false
    as read, and unchecked all the same. A false step about probability has the setting of the
    equation that it was `restated` as, and the code and message of each of its own `doubts`.
    `rough` has those of a reading that only stands in for one that could not be made.
    """

    judgement: Judgement
    setting: Setting | None = None
    failure: Failure | None = None
    gap: str = ""
    rivals: tuple[Setting, ...] = ()
    final: bool = False
    suspect: bool = False
    restated: Setting | None = None
    doubts: tuple[tuple[str, str], ...] = ()
    rough: tuple[str, str] | None = None

    @property
    def accepted(self) -> bool:
        return self.judgement.verdict in ACCEPTED

    @property
    def is_false(self) -> bool:
        return self.judgement.verdict in FALSE

    @property
    def is_blamed(self) -> bool:
        return self.suspect or self.judgement.verdict in ALARMS

    def withheld(self, code: str, reason: str) -> Outcome:
        return self._replace(judgement=Judgement(Verdict.UNCHECKED, reason, code=code))


def unchecked(code: str, reason: str) -> Outcome:
    return Outcome(Judgement(Verdict.UNCHECKED, reason, code=code))
