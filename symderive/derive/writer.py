"""A derivation as it grows: each line is judged when it is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from symderive.derive.chains import Chain
from symderive.derive.lines import Line, Phrase, Prose, Worked
from symderive.derive.opening import reached
from symderive.errors import SymderiveError
from symderive.judge.decide import judge
from symderive.judge.verdicts import Judgement, Verdict
from symderive.terms import Claim, Context, Definition, Equation, Fact, Symbol, Term

Stated = TypeVar("Stated", bound=Claim)
_GIVEN = Judgement(Verdict.GIVEN)


def supposing(context: Context, claims: Sequence[Claim]) -> Context:
    equations = (claim for claim in claims if isinstance(claim, Equation))
    bounds = (claim for claim in claims if not isinstance(claim, Equation))
    return context.changed(
        premises=(*context.premises, *equations), bounds=(*context.bounds, *bounds)
    )


class Writer:
    """`lead` and `place` go to the next line written."""

    def __init__(self, context: Context, lines: Iterable[Line] = ()) -> None:
        self.context = context
        self.lines = list(lines)
        self.lead: Prose = ()
        self.place = ""
        self.supposed: list[Fact] = []

    def copy(self) -> Writer:
        other = Writer(self.context, self.lines)
        other.lead, other.supposed = self.lead, self.supposed[:]
        return other

    def suppose(self, facts: Iterable[Fact]) -> None:
        """Facts that the later lines may use, and that the derivation then assumes."""
        new = [fact for fact in dict.fromkeys(facts) if fact not in self.context.facts]
        self.supposed += new
        self.context = self.context.changed(facts=(*self.context.facts, *new))

    def say(self, *words: Phrase) -> None:
        self.lead = (*self.lead, " ", *words) if self.lead else words

    def chain(self, chain: Chain) -> None:
        for definition, reason in chain.definitions:
            self.definition(definition.symbol, definition.value, reason)
        left = chain.start
        for place, row in enumerate(chain.rows):
            self.judged("link" if place else "identity", Equation(left, row.term), row.reason)
            left = row.term

    def definition(self, symbol: Symbol, value: Term, reason: Prose) -> Line:
        definitions = self.context.definitions
        if any(old.symbol == symbol for old in definitions):
            raise SymderiveError(f"{symbol.name} is already defined")
        if symbol.name in reached(value, definitions):
            raise SymderiveError(f"{symbol.name} is defined in terms of itself")
        line = self.written("definition", Equation(symbol, value), reason, self.context, _GIVEN)
        self.context = self.context.changed(definitions=(*definitions, Definition(symbol, value)))
        return line

    def premise(self, equation: Claim, reason: Prose) -> Line:
        return self.written("premise", equation, reason, self.context, _GIVEN)

    def consequence(self, equation: Stated, reason: Prose, premises: Sequence[Claim]) -> Stated:
        """The last premise is the line before. Returns the new line's claim."""
        self.judged("consequence", equation, reason, premises)
        return equation

    def judged(
        self,
        kind: Literal["identity", "link", "consequence"],
        claim: Claim,
        reason: Prose,
        premises: Sequence[Claim] = (),
    ) -> Line:
        standing = [old for old in self.context.premises if old not in premises]
        context = supposing(self.context.changed(premises=tuple(standing)), premises)
        return self.written(kind, claim, reason, context, judge(claim, context))

    def written(
        self,
        kind: Literal["identity", "link", "definition", "premise", "consequence"],
        claim: Claim,
        reason: Prose,
        context: Context,
        judgement: Judgement,
    ) -> Line:
        line = Line(kind, claim, reason, claim, context, judgement, self.lead, self.place)
        self.lines.append(line)
        self.lead = ()
        return line

    def worked(self, results: Sequence[Term]) -> Worked:
        """What is left unsaid is the conclusion."""
        own = {line.claim for line in self.lines} - {*self.context.premises, *self.context.bounds}
        assumes = [a for line in self.lines for a in line.judgement.assumes if a not in own]
        return Worked(
            tuple(self.lines),
            self.context,
            tuple(results),
            tuple(dict.fromkeys([*self.supposed, *assumes])),
            self.lead,
        )
