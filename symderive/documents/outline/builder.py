"""Passages regrouped into sentences, in which every statement of a formula is one word."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from symderive.documents.outline.blocks import Block, Sentence, Slot, Word
from symderive.documents.outline.constraints import with_constraints
from symderive.documents.outline.directives import Order, edge_of, order_of, spelled_out
from symderive.documents.outline.nesting import Nesting, labelled_kind
from symderive.documents.passages import (
    Boundary,
    Directive,
    Formula,
    Heading,
    Passage,
    Prose,
    Reference,
    Request,
)
from symderive.latex.syntax.layout import split_formula
from symderive.latex.syntax.statements import Side, Statement, Words, joined
from symderive.latex.tokens.token import Token

_WORD = re.compile(
    r"(?:[a-z]\.){2,}|\b(?:eqs?|cf|fig|resp|vs|neg|def)\.|\d+(?:\.\d+)+|[^\W_]+|[.,;:!?()]"
)
_ENDS = frozenset(".!?")
# What follows one of these is no longer under the supposition before it.
_TURNS = ("otherwise", "else", "whereas")


def outline(passages: Iterable[Passage], text: str, paragraph: int = 0) -> Block:
    """Paragraphs are numbered on from `paragraph`."""
    builder = _Builder(text)
    builder.paragraph = paragraph
    for passage in passages:
        builder.offset = passage.start
        builder.add(passage)
    builder.close()
    return builder.nesting.finished()


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.nesting = Nesting()
        self.words: list[Word] = []
        self.references: list[tuple[int, str]] = []
        # The sentences that footnotes have interrupted.
        self.waiting: list[tuple[list[Word], list[tuple[int, str]]]] = []
        self.paragraph = 0
        # Where the present passage begins, and the one in which the open sentence began.
        self.offset = self.start = 0
        self.at_break = self.opens_paragraph = True
        self.orders: list[tuple[int, Order]] = []
        self.paragraph_order: Order = ""
        self.skipping = False

    def add(self, passage: Passage) -> None:
        match passage:
            case Prose(text):
                if self.opens_paragraph and (kind := labelled_kind(text)):
                    self._new_paragraph()
                    self.nesting.run_in(kind)
                self.opens_paragraph &= not text.strip()
                self._prose(words_of(text))
            case Formula():
                self.opens_paragraph = False
                self._formula(passage)
            case Reference(label):
                self._settle_break()
                self.references.append((len(self.words), label))
                self.words.append("ref")
            case Heading(level, title):
                self._new_paragraph()
                self.nesting.heading(level, title, tuple(words_of(title)))
                self.opens_paragraph = True
            case Boundary():
                self._boundary(passage)
            case Directive():
                self._directive(passage)
            case Request(start=start):
                self.close()
                self.nesting.add(Sentence((), self.paragraph, True, start))

    def close(self, *, is_question: bool = False) -> None:
        if self.words:
            words, references = with_constraints(self.words), tuple(self.references)
            sentence = Sentence(words, self.paragraph, False, self.start, references, is_question)
            self.nesting.add(sentence)
        self.words, self.references, self.start = [], [], self.offset

    def _new_paragraph(self) -> None:
        self.close()
        self.paragraph += 1
        self.paragraph_order = ""

    def _boundary(self, boundary: Boundary) -> None:
        kind, name = boundary.kind, boundary.name
        if name == "footnote" and kind == "begin":
            self.waiting.append((self.words, self.references))
            self.words, self.references = [], []
            self.nesting.begin(name)
            return
        if name == "footnote" and kind == "end" and self.waiting:
            self.close()
            self.nesting.end(name)
            self.words, self.references = self.waiting.pop()
            return
        if kind == "item" or self.nesting.is_block(name):
            self.close()
        if kind == "item":
            self.nesting.item()
        elif kind != "paragraph":
            (self.nesting.begin if kind == "begin" else self.nesting.end)(name)
        self.at_break = True
        self.opens_paragraph = kind != "begin" or not self.nesting.is_block(name)
        self.paragraph_order = ""

    def _after_display(self) -> bool:
        return bool(self.words) and isinstance(last := self.words[-1], Slot) and last.display

    def _prose(self, words: list[str]) -> None:
        for word in words:
            self._settle_break()
            if word in _ENDS or word in _TURNS:
                self.close(is_question=word == "?")
            if word not in _ENDS:
                self.words.append(word)

    def _settle_break(self) -> None:
        """Markdown sets a display off by blank lines, which end neither sentence nor paragraph."""
        if self.at_break and not self._after_display():
            self.close()
            self.paragraph += 1
        self.at_break = False

    def _directive(self, directive: Directive) -> None:
        words = directive.text.lower().split()
        if order := order_of(words):
            self.orders.append((directive.start, order))
        elif words in (["skip", "begin"], ["skip", "end"]):
            self.skipping = words[1] == "begin"
        elif words == ["reset"]:
            self._new_paragraph()
            self.nesting.add(Block("reset", (), ()))
        elif edge := edge_of(directive):
            self.close()
            (self.nesting.begin if edge == "begin" else self.nesting.end)("derived steps")
        else:
            if self.nesting.is_in("derived steps"):
                # Among derived steps, a declaration serves the next display alone.
                self.close()
                self.nesting.begin("derived display")
            parts: list[Word] = []
            for part in spelled_out(directive):
                if isinstance(part, str):
                    parts += words_of(part)
                else:
                    parts += _spread(split_formula(part), directive.start)
            self.nesting.add(Sentence(tuple(parts), self.paragraph, True, directive.start))

    def _formula(self, formula: Formula) -> None:
        if formula.display:
            self.at_break = False
        else:
            self._settle_break()
        before = [order for offset, order in self.orders if offset < formula.start]
        inside = [(offset, order) for offset, order in self.orders if offset >= formula.start]
        self.orders = []
        if before and not formula.display:
            self.paragraph_order = before[-1]
        order: Order = "skip" if self.skipping else before[-1] if before else self.paragraph_order
        parts = split_formula(formula.tokens, formula.environment)
        if formula.problem:
            parts = [_spoiled(p, formula.problem) if isinstance(p, Statement) else p for p in parts]
        if formula.label:
            parts = [_labelled(p, formula.label) if isinstance(p, Statement) else p for p in parts]
        in_system = formula.display and _is_braced(formula)
        for part in parts:
            if isinstance(part, Words):
                self.words += _inside(part, formula)
                continue
            for piece, own in self._by_order(part, parts, inside):
                self._append(Slot(piece, formula.display, formula.start, own or order, in_system))
        if formula.display and self.nesting.is_in("derived display"):
            self.close()
            self.nesting.end("derived display")
        elif self._ends_sentence(formula):
            self.close()

    def _append(self, slot: Slot) -> None:
        """A display may go on with the one before: after a dangling sign, or by a leading one."""
        last = self.words[-1] if self.words else None
        if isinstance(last, Slot) and last.display and slot.display:
            above, below = last.statement, slot.statement
            if below.continues and above.relations and last.formula != slot.formula:
                self.words[-1] = last._replace(statement=joined(above, below))
                return
            if (
                below.relations
                and below.sides[0].is_missing
                and not (above.relations or above.role)
            ):
                below = below._replace(sides=(above.sides[0], *below.sides[1:]))
                self.words[-1] = slot._replace(statement=below)
                return
            if above.relations and above.sides[-1].is_missing:
                cut = above._replace(sides=above.sides[:-1], relations=above.relations[:-1])
                self.words[-1] = last._replace(statement=cut)
                if not below.sides[0].is_missing:
                    sides = (above.sides[-1], *below.sides)
                    below = below._replace(
                        sides=sides, relations=(above.relations[-1], *below.relations)
                    )
                    slot = slot._replace(statement=below)
        self.words.append(slot)

    def _by_order(
        self, statement: Statement, parts: list[Statement | Words], orders: list[tuple[int, Order]]
    ) -> Iterator[tuple[Statement, Order]]:
        """The statement, cut where a directive governs some of its rows and not others."""
        if not orders or not statement.relations:
            yield statement, ""
            return
        rows = {self._row_at(offset, parts): order for offset, order in orders}
        marks = [rows.get(relation.row, "") for relation in statement.relations]
        first = 0
        for last in range(1, len(marks) + 1):
            if last == len(marks) or marks[last] != marks[first]:
                left = statement.sides[first]
                head = Side(None, left.end, left.end) if first else left
                sides = (head, *statement.sides[first + 1 : last + 1])
                relations = statement.relations[first:last]
                yield statement._replace(sides=sides, relations=relations), marks[first]
                first = last

    def _row_at(self, offset: int, parts: list[Statement | Words]) -> int:
        """The row that ends on the directive's line, or else the next."""
        line = self.text.rfind("\n", 0, offset) + 1
        signs = [
            (relation, side)
            for part in parts
            if isinstance(part, Statement)
            for relation, side in zip(part.relations, part.sides[1:], strict=True)
        ]
        ended = [sign.row for sign, side in signs if sign.start < offset and side.end > line]
        coming = [sign.row for sign, _ in signs if sign.start > offset]
        return ended[-1] if ended else coming[0] if coming else -1

    def _ends_sentence(self, formula: Formula) -> bool:
        tail = "".join(token.text for token in formula.tokens[-24:])
        if re.search(r"(?<!\\right)\.(?:\\end\{[\w*]+\}|\\[\\,; ]|[\s}])*$", tail):
            return True
        if not formula.display:
            return False
        following = self.text[formula.end : formula.end + 40]
        start = re.search(r"(?<![\\\w{])[^\W\d_]", following)
        return start is not None and start[0].isupper() and "$" not in following[: start.start()]


def _is_braced(formula: Formula) -> bool:
    text = "".join(token.text for token in formula.tokens if token.text != " ")
    return "\\begin{cases}" in text or "\\left\\{\\begin" in text


def _inside(part: Words, formula: Formula) -> Iterator[Word]:
    """Text in a display is part of the display's sentence. Its own formulas are side remarks."""
    first = bisect_left(formula.tokens, part.start, key=lambda token: token.start)
    last = bisect_left(formula.tokens, part.end, key=lambda token: token.start)
    tokens = formula.tokens[first + 1 : last] if part.between_rows else ()
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == "$":
            runs.append([])
        else:
            runs[-1].append(token)
    if len(runs) == 1:
        yield from _clauses(part.text)
        return
    for number, run in enumerate(runs):
        if number % 2 == 0:
            yield from _clauses("".join(t.text for t in run if not t.text.startswith("\\")))
            continue
        for found in split_formula(run):
            if isinstance(found, Statement):
                yield Slot(found._replace(role="remark"), False, found.start)


def _clauses(text: str) -> list[str]:
    return [";" if word in _ENDS else word for word in words_of(text)]


def _spread(parts: list[Statement | Words], offset: int) -> Iterator[Word]:
    for part in parts:
        if isinstance(part, Words):
            yield from words_of(part.text)
        else:
            yield Slot(part, False, offset)


def _spoiled(statement: Statement, problem: str) -> Statement:
    sides = tuple(side._replace(node=None, problem=problem) for side in statement.sides)
    return statement._replace(sides=sides)


def _labelled(statement: Statement, label: str) -> Statement:
    return statement._replace(labels=(*statement.labels, label))
