"""The chains of formulas in one question, each with what its sentence says of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symderive.documents.outline.blocks import Block, Sentence, Slot, Word
from symderive.documents.outline.builder import outline
from symderive.documents.passages import Formula, Passage
from symderive.documents.prose.cues import Cues, cues_in
from symderive.documents.prose.phrases import plain
from symderive.documents.prose.vocabulary import FUNCTION_WORDS
from symderive.documents.roles.steps import EQUALITIES
from symderive.documents.trees import is_literal, is_zero
from symderive.grading.letters import respelt
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.statements import Side
from symderive.latex.syntax.tree import Node

_BOXES = ("\\boxed", "\\Aboxed", "\\fbox")
_BOX_BEFORE = re.compile(r"\\(?:boxed|fbox|framebox)\{[^{}$]{0,40}$")
_HEDGES = re.compile(
    r"\b(?:if|when|unless|were|would|check|checking|sanity|verify|example|e\.g\.|special case"
    r"|in particular|note|remark|aside|recall|compare|instead of|rather than|not|unlike"
    r"|(?:since|because)$)\b"
)
_LATE_HEDGES = re.compile(r"^(?:\( )?(?:only )?(?:if|when|in the \w+ case)\b")
_ANNOUNCES = re.compile(
    r"(?:\b(?:is|s|be|are|equals?|get|gets|got|gives?|giving|obtain|yields?|have|becomes|answer|ans"
    r"|result|solution|so|thus|hence|therefore|(?:simplifies|reduces|equal|comes?|leads) to"
    r"|given by|(?:left|up) with|arrive at|as|or|i\.e\.)(?: (?:just|simply|then|now|thus|also))?"
    r"(?: [:,])?|:|^)$"
)
_GOVERNS = re.compile(
    r"(?:\b(?:of|for|to|by|with|on|in|from|that|than|and|at|about|use|find|compute|\w+ing|\w+[sz]e)"
    r"|[(;]|^,)$"
)
_CONTINUES = re.compile(
    r"(?:^|[,:)]|\b(?:which|this|that|it|is|so|and|then|thus|hence|get|gives|have|\w+ing|to|or))$"
)
_CONCLUDES = re.compile(r"\b(?:answer|ans|final|finally|result|altogether|in total)\b")
_CLOSES = re.compile(r"$|(?:, )?(?:because|since|as|by)\b")
_GOES_ON = re.compile(r"(?:is|are|has|have|be|exists|must|can|being|denotes?|term|terms)\b")
# Next to one of these, a formula is only a part of what is meant.
OPERATOR_WORDS = re.compile(
    r"\b(?:times|plus|minus|twice|half|negative|transposed?|inverse|squared|divided|multiplied)\b"
)
_REACHES = re.compile(rf"{OPERATOR_WORDS.pattern}(?: (?:of|by|the))*$")


class Entry(NamedTuple):
    """A chain, or a lone expression. A boxed one ends with its box.

    It is `hedged` if it is put as a case, a check or a remark, and `partial` if words go on with
    it. It `runs_on` if a word follows that is no usual link. It is `offered` unless it is a
    declaration, or is only spoken of.
    """

    sides: tuple[Side, ...]
    relations: tuple[str, ...]
    slot: Slot
    cues: Cues
    sentence: int
    part: str
    lead: str
    boxed: bool
    hedged: bool
    partial: bool
    runs_on: bool
    offered: bool

    @property
    def head(self) -> Node | None:
        return self.sides[0].node if self.relations else None

    @property
    def nodes(self) -> list[Node]:
        return [side.node for side in self.sides if side.node is not None]

    @property
    def start(self) -> int:
        return self.sides[-1].start

    @property
    def is_equality(self) -> bool:
        return all(kind in (*EQUALITIES, "approx") for kind in self.relations)

    @property
    def exact(self) -> Side:
        """The last side before any `≈` that rounds the value."""
        is_rounded = "approx" in self.relations[1:]
        return self.sides[self.relations.index("approx", 1) if is_rounded else -1]

    @property
    def latex(self) -> str:
        """Its two ends, or nothing if one cannot be read."""
        nodes = [side.node for side in (self.sides[0], self.sides[-1])]
        if nodes[1] is None or nodes[0] is None or not self.relations:
            return spelt(nodes[1]) if nodes[1] else ""
        kind = "=" if self.relations[-1] in EQUALITIES else self.relations[-1]
        sign = {"<=": "\\le", ">=": "\\ge"}.get(kind, "\\" * kind.isalpha() + kind)
        middle = self.sides[-2].node if is_zero(nodes[1]) and self.relations[1:] else None
        return f" {sign} ".join(spelt(one) for one in (nodes[0], middle, nodes[1]) if one)

    def cut(self, links: int) -> Entry:
        return self._replace(sides=self.sides[: links + 1], relations=self.relations[:links])

    def equalities(self) -> Entry:
        """The chain `a = b ≥ 0` gives the value b, and so does `b ∈ ℝⁿ` unless b is a name."""
        first = self.sides[0].node
        if self.relations == ("in",) and first and not (name_of(first) or first.kind == "list"):
            return self.cut(0)
        others = (n for n, kind in enumerate(self.relations) if kind not in (*EQUALITIES, "approx"))
        return self.cut(next(others, 0) or len(self.relations))

    @property
    def concludes(self) -> bool:
        return _CONCLUDES.search(self.lead) is not None


class Work(NamedTuple):
    """`solved` holds the numbers of the sentences that stand under the word "Solution"."""

    sentences: tuple[Sentence, ...]
    solved: frozenset[int]
    boxes: tuple[tuple[int, int], ...]
    parts: tuple[tuple[int, str], ...]
    text: str

    def part_at(self, offset: int) -> str:
        place = bisect_right(self.parts, offset, key=lambda pair: pair[0])
        return self.parts[place - 1][1] if place else ""

    def sentence_parts(self) -> list[str]:
        """A sentence with no formula belongs with the next that has one."""
        parts: list[str] = []
        for sentence in reversed(self.sentences):
            own = (self.part_at(slot.formula) for _, slot in sentence.slots())
            parts.append(next(own, parts[-1] if parts else self.part_at(len(self.text))))
        return parts[::-1]

    def with_letters(self, letters: Mapping[str, str]) -> Work:
        def changed(word: Word) -> Word:
            if isinstance(word, str):
                return word
            sides = (
                side._replace(node=side.node and respelt(side.node, letters))
                for side in word.statement.sides
            )
            return word._replace(statement=word.statement._replace(sides=tuple(sides)))

        sentences = (one._replace(words=tuple(map(changed, one.words))) for one in self.sentences)
        return self._replace(sentences=tuple(sentences))

    def entries(self) -> list[Entry]:
        found: list[Entry] = []
        around = (None, *self.sentences, None)
        for number, sentence in enumerate(self.sentences):
            if sentence.directive:
                continue
            cued = cues_in(sentence, around[number], around[number + 2])
            for (at, _), (slot, cues) in zip(sentence.slots(), cued, strict=True):
                entry = self._entry(number, at, slot, cues)
                if found and _goes_on(found[-1], entry):
                    entry = _joined(found.pop(), entry)
                found.append(entry)
        return [one for entry in found for one in self._by_boxes(entry)]

    def _entry(self, number: int, at: int, slot: Slot, cues: Cues) -> Entry:
        words, statement = self.sentences[number].words, slot.statement
        lead, rest = plain(words[:at]), plain(words[at + 1 : at + 8])
        if not lead and number and slot.display:
            lead = plain(self.sentences[number - 1].words[-4:]).rpartition("$")[2]
        near = lead.rpartition("$")[2].strip()
        relations = tuple(one.kind for one in statement.relations)
        node = statement.sides[0].node
        is_lone = node is not None and (name_of(node) is not None or is_literal(node))
        is_announced = bool(_ANNOUNCES.search(near) and (near or not lead or slot.display))
        # What ends a sentence is its point, unless it is the object of "of", "using" or the like.
        is_announced |= bool(near) and not (rest or is_lone or _GOVERNS.search(near))
        is_spoken_of = _GOES_ON.match(rest) or (
            is_lone and not (slot.display or _CLOSES.match(rest))
        )
        is_shown = slot.display or (is_announced and not is_spoken_of)
        after = words[at + 1] if at + 1 < len(words) else ""
        is_partial = isinstance(after, Slot) and not slot.display and _is_added(after)
        is_partial |= bool(OPERATOR_WORDS.match(rest) or (not relations and _REACHES.search(near)))
        return Entry(
            statement.sides,
            relations,
            slot,
            cues,
            number,
            self.part_at(slot.formula),
            near,
            boxed=False,
            hedged=bool(_HEDGES.search(_since_conclusion(lead)) or _LATE_HEDGES.match(rest)),
            partial=is_partial,
            runs_on=rest[:1].isalpha() and rest.split()[0] not in FUNCTION_WORDS,
            offered=bool(relations or is_shown) and not statement.role and cues.stance != "denied",
        )

    def _by_boxes(self, entry: Entry) -> Iterator[Entry]:
        ends = {}
        for place, side in enumerate(entry.sides):
            for box in self.boxes:
                if not side.is_missing and side.start < box[1] and side.end > box[0]:
                    ends[box] = place
        if not ends or entry.slot.statement.role:
            yield entry
            return
        yield entry.cut(max(ends.values()))._replace(boxed=True, offered=True)


def work_of(passages: Sequence[tuple[str, Passage]], text: str) -> Work:
    pairs = list(_flattened(outline((one for _, one in passages), text), False))
    formulas = [one for _, one in passages if isinstance(one, Formula)]
    return Work(
        tuple(sentence for sentence, _ in pairs),
        frozenset(number for number, (_, is_solved) in enumerate(pairs) if is_solved),
        tuple(box for formula in formulas for box in _boxes(formula, text)),
        tuple(sorted((one.start, part) for part, one in passages if isinstance(one, Formula))),
        text,
    )


def _flattened(block: Block, is_solved: bool) -> Iterator[tuple[Sentence, bool]]:
    for part in block.parts:
        if isinstance(part, Sentence):
            yield part, is_solved
        elif part.kind != "footnote":
            first = next(part.sentences(), None)
            is_last_word = "answer" in (*part.title[:1], *(first.words[:1] if first else ()))
            yield from _flattened(part, is_solved or (part.kind == "proof" and not is_last_word))


def _boxes(formula: Formula, text: str) -> Iterator[tuple[int, int]]:
    if _BOX_BEFORE.search(text, max(0, formula.start - 60), formula.start):
        yield formula.start, formula.end
    start, depth = None, 0
    for token in formula.tokens:
        if start is None and token.text in _BOXES:
            start, depth = token.start, 0
        elif start is not None and token.text != " ":
            depth += (token.text == "{") - (token.text == "}")
            if depth == 0:
                yield start, token.end
                start = None


def _is_added(slot: Slot) -> bool:
    first = next((one.text for one in slot.statement.sides[0].tokens if one.text != " "), "")
    return first in ("+", "-") and not slot.statement.relations


def _since_conclusion(lead: str) -> str:
    """ "Note that A is square, so …" hedges nothing after its "so", as "if" would."""
    if re.search(r"\b(?:if|check|sanity|verify|example|e\.g\.|special case)\b", lead):
        return re.split(r"\b(?:but|otherwise|in general)\b", lead)[-1]
    return re.split(r"\b(?:so|thus|hence|therefore|but|we get|we have)\b|[,;]", lead)[-1]


def _goes_on(before: Entry, entry: Entry) -> bool:
    is_dangling = entry.sides[0].is_missing or (before.relations and before.sides[-1].is_missing)
    is_named = entry.sides[0].is_missing and not _CONTINUES.search(entry.lead)
    return bool(is_dangling) and not is_named and not before.slot.statement.role


def _joined(before: Entry, entry: Entry) -> Entry:
    """A formula that opens with its sign goes on from the one before, unless a word is its left."""
    above = before.sides[:-1] if before.sides[-1].is_missing else before.sides
    below = entry.sides[1:] if entry.sides[0].is_missing else entry.sides
    relations = (*before.relations, *entry.relations)[: len(above) + len(below) - 1]
    hedged = entry.hedged or before.hedged
    return entry._replace(
        sides=(*above, *below), relations=relations, hedged=hedged, lead=before.lead, offered=True
    )
