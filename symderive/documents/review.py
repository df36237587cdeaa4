"""A document's passages in, its judged steps and its notes out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from symderive.documents.bench import Bench
from symderive.documents.chains import Chains
from symderive.documents.cues import Cues, cues_in, says_zero
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import define
from symderive.documents.lookahead import Lookahead, definition_in
from symderive.documents.notes import notes_on
from symderive.documents.outline import Section, Sentence, Slot, outline
from symderive.documents.passages import Document
from symderive.documents.phrases import plain
from symderive.documents.preamble import declare_sentence, obey
from symderive.documents.trees import names_of
from symderive.judge.verdicts import Finding, Remark
from symderive.latex.limits import deep_stack

Cued = list[tuple[Slot, Cues]]

# A sentence that opens with one of these explains the formula before it.
_EXPLAINING = ("where", "here", "with", "wobei", "où", "donde")


def review(document: Document) -> tuple[list[Finding], list[Remark]]:
    reviewer = _Reviewer()
    with deep_stack():
        reviewer.inherit(outline(document.inherited, ""))
        reviewer.read(outline(document.passages, document.text))
    return sorted(reviewer.findings, key=lambda finding: finding.sign), reviewer.remarks


class _Reviewer:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.remarks: list[Remark] = []
        self.sections = 0
        self.title = ""
        self._forget_all()

    def _forget_all(self) -> None:
        self.known = Knowledge()
        self.chains = Chains(Bench(self.known, Lookahead(self.known, ())), self.findings)

    def inherit(self, parts: Sequence[Sentence | Section]) -> None:
        """Of what precedes this file, only the directives and the declarations count."""
        for part in parts:
            if isinstance(part, Section):
                self._enter(part)
            elif part.directive:
                obey(self.known, part)
            else:
                self.known.place = self.known.place._replace(paragraph=-1 - part.paragraph)
                declare_sentence(self.known, part)

    def read(self, parts: Sequence[Sentence | Section]) -> None:
        for is_section, run in groupby(parts, key=lambda part: isinstance(part, Section)):
            group = list(run)
            for part in group if is_section else ():
                assert isinstance(part, Section)
                self._enter(part)
            if not is_section:
                self._section([part for part in group if isinstance(part, Sentence)])

    def _enter(self, section: Section) -> None:
        if section.level == 0:
            self._forget_all()
        elif not section.title or section.title != self.title:
            self.sections += 1
            self.known.enter(section.level, self.sections)
            self.chains.new_section()
            if section.task:
                self.known.scope.usages.clear()
        self.title = section.title

    def _section(self, sentences: list[Sentence]) -> None:
        known = self.known
        cued = list(_cued(sentences))
        self.chains.bench = Bench(known, Lookahead(known, [pair for run in cued for pair in run]))
        explained = False
        for number, sentence in enumerate(sentences):
            place = known.place
            known.place = place._replace(paragraph=sentence.paragraph, sentence=place.sentence + 1)
            if sentence.directive:
                self.remarks += obey(known, sentence)
                continue
            if not explained:
                declare_sentence(known, sentence)
            following = sentences[number + 1] if number + 1 < len(sentences) else None
            explained = following is not None and _explains(following, sentence)
            if explained and following is not None:
                declare_sentence(known, following)
            self._define_ahead(cued[number] + (cued[number + 1] if explained else []))
            self._sentence(sentence, cued[number])

    def _define_ahead(self, slots: Cued) -> None:
        """What "where …" defines after a display holds in that display."""
        first = next((slot.formula for slot, _ in slots if slot.display), None)
        if first is None:
            return
        for slot, cues in reversed(slots):
            is_after = slot.formula > first or (slot.formula == first and cues.inside)
            if is_after and cues.explains and (pair := definition_in(slot, cues)):
                define(self.known, *pair)

    def _sentence(self, sentence: Sentence, slots: Cued) -> None:
        known = self.known
        for _, run in groupby(slots, key=lambda pair: pair[0].formula):
            formula = list(run)
            if formula[0][0].order != "skip":
                self.remarks += notes_on(known, [slot.statement for slot, _ in formula])
            if formula[0][1].zeroing:
                self.chains.slopes.set_to_zero()
            for number, (slot, cues) in enumerate(formula):
                if number and cues.inside and cues.zeroing:
                    self.chains.slopes.set_to_zero()
                self._take(slot, cues)
                nodes = [side.node for side in slot.statement.sides if side.node is not None]
                known.used.update(dict.fromkeys(names_of(*nodes), known.place))
        if not any(slot.display for slot, _ in slots) and says_zero(plain(sentence.words)):
            self.chains.slopes.set_to_zero()

    def _take(self, slot: Slot, cues: Cues) -> None:
        try:
            self.chains.take(slot, cues)
        except Exception as error:  # one bad formula never costs the rest of the file
            reason = f"internal error, please report it: {type(error).__name__}: {error}"
            self.chains.abandon(slot, reason)


def _cued(sentences: Sequence[Sentence]) -> Iterator[Cued]:
    prose = [None, *(sentence for sentence in sentences if not sentence.directive), None]
    neighbours = zip(prose, prose[2:], strict=False)
    for sentence in sentences:
        yield [] if sentence.directive else list(cues_in(sentence, *next(neighbours)))


def _explains(sentence: Sentence, before: Sentence) -> bool:
    is_after_display = any(slot.display for _, slot in before.slots())
    return is_after_display and not sentence.directive and sentence.words[0] in _EXPLAINING
