"""Sentences read in order: each declares first, and then has its statements judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, groupby

from symderive.documents.binding.declaring import declare, is_claimed
from symderive.documents.binding.directives import obey
from symderive.documents.binding.entering import define, mark_unreadable
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.instances import gradients_named_in
from symderive.documents.binding.laws import note_chance, state_ahead
from symderive.documents.binding.lookahead import Lookahead, definition_in
from symderive.documents.binding.recurrences import keep_starts
from symderive.documents.findings import RELATIONS, abandoned
from symderive.documents.optima import as_worded
from symderive.documents.outline.blocks import Block, Sentence, Slot
from symderive.documents.predicates import take_predicate
from symderive.documents.prose.annotation import Annotation, annotate, extent_at
from symderive.documents.prose.cues import Cues, cues_in, says_zero
from symderive.documents.prose.flow import explains, goes_on
from symderive.documents.respelling import Respelling
from symderive.documents.roles.lines import Lines
from symderive.documents.spectral_claims import take_spectral_claims
from symderive.documents.statements import take
from symderive.documents.trees import names_of
from symderive.documents.triage.notes import notes_on
from symderive.judge.verdicts import Finding, Remark
from symderive.latex.syntax.names import name_of

Cued = list[tuple[Slot, Cues]]


class Reader:
    """Until it `begin`s, it reads what precedes the file, of which only declarations count."""

    def __init__(self, text: str, annotating: Callable[[Sentence], Annotation] = annotate) -> None:
        self.text, self._annotate = text, annotating
        self.findings: list[Finding] = []
        self.remarks: list[Remark] = []
        self.env, self.lines, self.ahead = Environment(), Lines(), Lookahead()
        # What is known at each request for a derivation, by the request's offset.
        self.asked: dict[int, Environment] = {}
        self.number = count(1).__next__
        self.previous: Sentence | None = None
        self.is_questioned = False
        self._has_begun = False
        self._cues: dict[int, Cued] = {}
        # A sentence that was declared ahead of its turn, with its annotation.
        self._early: tuple[Sentence, Annotation] | None = None

    def begin(self, root: Block) -> None:
        self._has_begun, self.remarks, self.previous = True, [], None
        prose = [one for one in root.sentences() if not one.directive]
        neighbours = zip([None, *prose], prose, [*prose[1:], None], strict=False)
        self._cues = {id(one): list(cues_in(one, last, after)) for last, one, after in neighbours}
        respelling = Respelling(slot for cued in self._cues.values() for slot, _ in cued)
        self.env.loss = respelling.loss
        for cued in self._cues.values():
            cued[:] = [(respelling.of(slot), cues) for slot, cues in cued]

    def slots_in(self, block: Block) -> Iterator[tuple[Slot, Cues]]:
        return (pair for one in block.sentences() for pair in self._cues.get(id(one), ()))

    def read(self, sentence: Sentence, following: Sentence | None) -> None:
        env, place = self.env, self.env.place
        if not sentence.words:
            if self._has_begun:
                self.asked[sentence.start] = env.copy()
            return
        if sentence.directive:
            self.remarks += obey(env, sentence)
            return
        paragraph = sentence.paragraph if self._has_begun else -1 - sentence.paragraph
        number = place.sentence if goes_on(sentence, self.previous) else self.number()
        env.place = place._replace(paragraph=paragraph, sentence=number, ordinal=place.ordinal + 1)
        self.previous = sentence
        bygone, annotation = env.bygone, self._declare(sentence)
        if not self._has_begun:
            return
        if annotation.rebound or annotation.retracts != "nowhere" or env.bygone != bygone:
            self.lines.set_aside()
        slots = nearby = self._cues[id(sentence)]
        if following is not None and explains(following, sentence):
            self._early = following, self._declare(following)
            nearby = slots + self._cues[id(following)]
        self._define_ahead(nearby)
        known = len(self.findings)
        self._formulas(sentence, slots)
        if not self.is_questioned:
            self.findings += take_spectral_claims(env, self.ahead, sentence, slots)
        said = {one.sign for one in self.findings[known:] if one.relation == "is"}
        for claim in annotation.claims:
            subject = claim.slot.statement.sides[0].node
            is_new = claim.slot.statement.end not in said
            if subject and is_new and is_claimed(env, subject, claim.stance):
                cues = next(cues for slot, cues in slots if slot is claim.slot)
                cues = cues._replace(questioned=cues.questioned or self.is_questioned)
                self.findings.append(take_predicate(env, self.ahead, claim, cues, self.text))

    def _declare(self, sentence: Sentence) -> Annotation:
        if self._early and self._early[0] is sentence:
            return self._early[1]
        declare(self.env, sentence, annotation := self._annotate(sentence))
        note_chance(self.env, sentence)
        return annotation

    def _define_ahead(self, slots: Cued) -> None:
        """What "where …" defines after a display holds in that display."""
        first = next((slot.formula for slot, _ in slots if slot.display), None)
        if first is None:
            return
        for slot, cues in reversed(slots):
            is_after = slot.formula > first or (slot.formula == first and cues.inside)
            if is_after and cues.explains:
                state_ahead(self.env, slot.statement)
            pair = definition_in(slot, cues) if is_after and cues.explains else None
            if pair and (cues.stance == "defined" or not self.env.definition_of(name_of(pair[0]))):
                define(self.env, Hypothesis("definition", pair, self.env.place))

    def _formulas(self, sentence: Sentence, slots: Cued) -> None:
        env, stationary = self.env, self.lines.stationary
        placed = [(at, *pair) for (at, _), pair in zip(sentence.slots(), slots, strict=True)]
        for _, run in groupby(placed, key=lambda one: one[1].formula):
            formula = list(run)
            if formula[0][1].order != "skip":
                self.remarks += notes_on(env, [slot.statement for _, slot, _ in formula])
            for number, (at, slot, cues) in enumerate(formula):
                if cues.zeroing and (number == 0 or cues.inside):
                    stationary.set_to_zero(env)
                cues = cues._replace(questioned=cues.questioned or self.is_questioned)
                self._statement(sentence, at, slot, cues)
        if not any(slot.display for slot, _ in slots) and says_zero(sentence.words):
            stationary.set_to_zero(env)

    def _statement(self, sentence: Sentence, at: int, slot: Slot, cues: Cues) -> None:
        env, statement = self.env, slot.statement
        nodes = [side.node for side in statement.sides if side.node is not None]
        if slot.order == "skip":
            signs = (sign.start for sign in statement.relations if sign.kind in RELATIONS)
            self.remarks += (Remark(sign, "skipped", "a directive skips it") for sign in signs)
            return
        try:
            for gradient in list(
                gradients_named_in(env, nodes if cues.stance != "defined" else ())
            ):
                define(env, gradient)
            extent = extent_at(sentence, at, cues.stance) if statement.relations else "nowhere"
            taken = take(env, self.lines, self.ahead, slot, cues, extent)
            self.findings += (as_worded(finding, self.text) for finding in taken)
            keep_starts(env)
        except Exception as error:  # one bad formula never costs the rest of the file
            self.findings += abandoned(slot, self.findings[-1].sign if self.findings else -1, error)
            self.lines.last = None
            mark_unreadable(env, *nodes)
        if statement.relations or not all(map(name_of, nodes)):
            for name in names_of(*nodes):
                env.note(name, used=env.place)
