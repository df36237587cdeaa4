"""Where a link is tried, and where an alarm must get past every doubt."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.constants import up_to_constant
from symderive.documents.doubts import doubt_about, excuse_for, excuse_for_shapes, may_be_reused
from symderive.documents.gathering import Question
from symderive.documents.knowledge import Knowledge
from symderive.documents.links import Link
from symderive.documents.lookahead import Lookahead
from symderive.documents.reshaping import reshaped
from symderive.documents.slips import ARITHMETIC, slip_of
from symderive.documents.trial import Answer, examine, mended, taught
from symderive.judge.verdicts import Judgement, Verdict


class Bench(NamedTuple):
    known: Knowledge
    ahead: Lookahead

    def ask(self, link: Link, question: Question | None = None, *, refute: bool = True) -> Answer:
        """Definitions that come later in the section are tried if those in force do not serve."""
        question = question or Question(*link.pair)
        if link.left.constant or link.right.constant:
            return up_to_constant(self.known, question, on_right=link.right.constant)
        answer = examine(self.known, question, refute=refute)
        later = {} if answer.accepted else self.ahead(question.names, link.right.end)
        if not later:
            return answer
        second = examine(self.known, question._replace(later=tuple(later.items())), refute=refute)
        if second.accepted:
            return second
        if slip_of(answer := mended(answer)) in ARITHMETIC:
            return answer
        second = mended(second)
        return second if slip_of(second) in ARITHMETIC else answer

    def settle(self, link: Link, answer: Answer, *, solving: bool = False) -> Answer:
        """The answer, with no alarm unless the meaning of every symbol is settled."""
        if answer.failure is not None:
            return self.misshapen(link, answer) or answer
        if not answer.is_false:
            return answer
        if link.slot.order == "claim":
            return taught(answer)
        if excuse := excuse_for(link, answer):
            return answer.withheld(excuse)
        answer = mended(answer)
        doubt = doubt_about(self.known, link, answer, solving=solving)
        if doubt := doubt or self._under_former(link, answer):
            return answer.withheld(doubt)
        # A missing condition may come to light only now, and has doubts of its own.
        answer = taught(answer)
        doubt = doubt_about(self.known, link, answer, solving=solving)
        return answer.withheld(doubt) if doubt else answer

    def misshapen(self, link: Link, answer: Answer) -> Answer | None:
        failure = answer.failure
        if failure is None or failure.kind != "ill-shaped" or link.cues.stance == "denied":
            return None
        if link.slot.order != "claim" and (excuse := excuse_for_shapes(self.known, link)):
            return answer.withheld(f"{failure.reason}, {excuse}")
        repair = reshaped(self.known, Question(*link.pair))
        if not (repair or link.slot.order == "claim") and may_be_reused(self.known, link, failure):
            return answer.withheld(f"{failure.reason}, unless a letter has changed its meaning")
        judgement = Judgement(Verdict.ILL_SHAPED, failure.reason, repair=repair)
        return answer._replace(judgement=judgement)

    def _under_former(self, link: Link, answer: Answer) -> str:
        known = self.known
        for source in answer.setting.sources if answer.setting else ():
            for name in sorted(source.names() & known.former.keys()):
                former = known.former[name]
                if former.nodes[0] != source.nodes[0] or not known.is_near(former.place):
                    continue
                question = Question(*link.pair, later=((name, former),))
                if examine(known, question, refute=False).accepted:
                    return f"it holds with the earlier definition of {name}, but not the latest"
        return ""
