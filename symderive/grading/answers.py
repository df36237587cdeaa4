"""Which of a student's formulas is the final answer to one target, and its mark."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from symderive.documents.trees import is_closed, is_literal, is_zero, mentions, symbols_in
from symderive.grading.comparing import Comparison, Mark, doubt
from symderive.grading.definitions import Definitions
from symderive.grading.entries import Entry
from symderive.grading.letters import UNKNOWNS
from symderive.grading.quantities import (
    is_whole_operation,
    operations_in,
    outline_of,
    quantity_of,
    without_zero,
)
from symderive.grading.targets import Question, Target
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node

_MOST_COMPARED = 12
_USUAL_NAMES = {"g": "gradient", "H": "hessian"}
_TURNED = {"<": ">", "<=": ">=", "preceq": "succeq", "prec": "succ"}
_TURNED |= {back: sign for sign, back in _TURNED.items()}


class Fit(IntEnum):
    """How plainly a formula is offered as the thing that was asked for."""

    OTHER = 0
    NEAR = 1  # of the same kind, as the gradient of one term is
    OPEN = 2
    SAME = 3


class Choice(NamedTuple):
    mark: Mark
    entry: Entry | None = None


class Answers:
    """The formulas of one question, in the key's letters. `earlier` ones may define names."""

    def __init__(
        self, question: Question, target: Target, entries: Sequence[Entry], earlier: Sequence[Entry]
    ) -> None:
        self.question, self.target, self.entries = question, target, entries
        self.unknown = ""
        if target.quantity and target.quantity.kind == "name":
            self.unknown = question.fonts.get(target.quantity.name, target.quantity.name)
        self.earlier, definitions = earlier, Definitions(question, entries, earlier)
        self.written_out = definitions.written_out
        self.compare = Comparison(question, target, definitions.with_functions(target.env))
        self._marks: dict[tuple[int, int], Mark] = {}

    def value_of(self, entry: Entry) -> Node | None:
        """The end of a chain, or its start if it is written backwards."""
        nodes = entry.nodes
        if entry.sides[-1].node is None:
            return None
        quantity = self.target.quantity
        if quantity and quantity.is_derivative and not is_zero(self.target.value):
            nodes = without_zero(nodes)
        is_asked = bool(operations_in(nodes[-1])) or nodes[-1] == self.target.entry.head
        is_asked |= self.unknown != "" and nodes[-1].text == self.unknown
        if is_asked and not operations_in(nodes[0]) and not name_of(nodes[0]):
            return nodes[0]
        return entry.exact.node if "approx" in entry.relations else nodes[-1]

    def restates(self, entry: Entry) -> bool:
        """Whether it only copies the question, or names what is to be found."""
        value, target, stated = self.value_of(entry), self.target, self.question.stated
        if value is None or value.kind == "dots":
            return all(
                token.text in "?. _" or "dots" in token.text for token in entry.sides[-1].tokens
            )
        if target.left is not None:
            sides = entry.nodes[-2:]
            is_copied = all(outline_of(one) in stated for one in sides)
            is_condition = any(map(is_whole_operation, sides)) and any(map(is_zero, sides))
            return is_condition or (is_copied and not self.question.gives_answer)
        if outline_of(value) == outline_of(target.value):
            return False
        if is_whole_operation(value) and not operations_in(value) <= operations_in(target.value):
            return True
        if entry.head and is_whole_operation(entry.head) and is_zero(value) and self.unknown:
            return len(entry.nodes) == 2
        if not (name_of(value) or is_literal(value)):
            return outline_of(value) in stated
        # A letter or a number of the question may well be given as the answer.
        if entry.relations:
            return (
                all(outline_of(one) in stated for one in entry.nodes) and self.fit(entry) < Fit.SAME
            )
        is_named = value == target.entry.head or value.text in self.compare.env.scope.functions
        is_quoted = entry.lead and set(entry.lead.split()) <= self.question.words
        return is_named or bool(is_quoted and outline_of(value) in stated and not entry.concludes)

    def fit(self, entry: Entry) -> Fit:
        target, head = self.target, entry.head
        if target.left is not None:
            return self._fit_to_relation(entry)
        wanted = target.quantity
        said = {"gradient": "gradient", "hessian": "hessian", "optimum": "name"}.get(
            entry.cues.result
        )
        is_said = entry.concludes or (wanted is not None and said == wanted.kind)
        if head is None:
            is_other = wanted and said and said != wanted.kind and "solution" not in entry.lead
            is_other = is_other and (said != "name" or (wanted and wanted.is_derivative))
            return Fit.SAME if is_said else Fit.OTHER if is_other else Fit.OPEN
        own = quantity_of(head)
        if self.value_of(entry) == head or head == target.entry.head:
            return Fit.SAME
        if own.kind == "name" and not (wanted and wanted[:2] == own[:2]):
            later = (one for one in self.entries if one.start > entry.start)
            is_used = any(name_of(head) in mentions(node) for one in later for node in one.nodes)
            is_helper = is_used or entry.cues.stance in ("defined", "imposed", "supposed")
            is_data = own.name in self.question.data and wanted is not None
            is_said |= wanted is not None and _USUAL_NAMES.get(own.name) == wanted.kind
            return Fit.OTHER if is_helper or is_data else Fit.SAME if is_said else Fit.OPEN
        if wanted is None:
            return Fit.OTHER if own.kind == "call" else Fit.OPEN
        if own.kind == "name":
            return Fit.SAME
        if own.is_derivative and own.kind == wanted.kind:
            if own.variable and wanted.variable and own.variable != wanted.variable:
                return Fit.OTHER
            if own.name and (own.name == wanted.name or "?" in (own.name, wanted.name)):
                return Fit.SAME
            if own.name and own.name not in {
                *self.question.names,
                *self.compare.env.scope.functions,
            }:
                return Fit.SAME
        if self.compare.is_equal(self.written_out(head, entry), target.value):
            return Fit.SAME
        if own.kind == "expression" and self.unknown:
            return (
                Fit.NEAR
                if self.unknown in mentions(head) | mentions(entry.nodes[-1])
                else Fit.OTHER
            )
        if own.kind == "expression" and outline_of(head) not in self.question.stated:
            return Fit.NEAR
        if own.is_derivative or wanted.is_derivative or wanted.kind == "name":
            return Fit.NEAR if own.kind == wanted.kind else Fit.OTHER
        return Fit.NEAR

    def _fit_to_relation(self, entry: Entry) -> Fit:
        if entry.head is None or entry.is_equality != self.target.entry.is_equality:
            return Fit.OTHER
        kind = quantity_of(entry.head).kind
        if kind == "expression" or (len(entry.nodes) > 2 and is_zero(entry.nodes[-1])):
            return Fit.SAME
        if is_zero(entry.head) or not entry.is_equality:
            return Fit.SAME
        is_solved = kind == "name" and quantity_of(entry.head).name in self.question.data
        return Fit.OPEN if is_solved else Fit.OTHER

    def mark(self, entry: Entry) -> Mark:
        if (place := (entry.start, len(entry.sides))) not in self._marks:
            mark = self._mark(entry)
            is_cut_off = mark.is_misshapen and entry.runs_on
            self._marks[place] = doubt("its answer may go on in words") if is_cut_off else mark
        return self._marks[place]

    def _mark(self, entry: Entry) -> Mark:
        target, value = self.target, self.value_of(entry)
        if value is None:
            return doubt(f"its answer cannot be read: {entry.sides[-1].problem or 'it breaks off'}")
        if entry.partial:
            return doubt("its answer is partly in words")
        if entry.sides[-1].constant != target.entry.sides[-1].constant:
            return doubt("only one of the two answers is up to a constant")
        is_unsolved = self.unknown and entry.head and quantity_of(entry.head).kind != "name"
        is_unsolved = is_unsolved and (self.fit(entry) is Fit.NEAR or is_zero(entry.nodes[-1]))
        if target.left is not None or is_unsolved:
            return self._of_relation(entry)
        value = self.written_out(value, entry)
        mark = self.compare.value(value, entry.head)
        functions = {name for name, bodies in target.env.scope.functions.items() if bodies}
        is_open = operations_in(value) - operations_in(target.value)
        is_open |= (functions & mentions(value)) - mentions(target.value) - {"\\sigma"}
        if is_closed(target.value):
            is_open |= _operators(value) - _operators(target.value) | symbols_in(value)
        if mark.answer == "right" and is_open:
            return doubt("it equals the key's answer, but is not worked out")
        return mark

    def _of_relation(self, entry: Entry) -> Mark:
        if not entry.relations or entry.sides[-2].node is None:
            return doubt("the key's answer is a relation, and this is none that can be read")
        pair = entry.nodes[-2:]
        if self.target.left is not None and len(entry.nodes) > 2 and not is_zero(pair[1]):
            pair = [entry.nodes[0], entry.nodes[-1]]
        left, right = (self.written_out(node, entry) for node in pair)
        if self.target.left is None:
            return self.compare.unsolved(left, right, self.unknown)
        if self.target.entry.is_equality:
            return self.compare.equation(left, right)
        sign, wanted = entry.relations[-1], self.target.entry.relations[-1]
        if sign != wanted and _TURNED.get(sign) == wanted:
            sign, left, right = wanted, right, left
        is_same = sign == wanted and self.compare.is_equal(left, self.target.left)
        if is_same and self.compare.is_equal(right, self.target.value):
            return Mark("right", "each side is proved equal to that of the key")
        return doubt("it is not the key's relation side for side, and no other form is compared")

    def offered(self) -> list[Entry]:
        """Those that may be an answer of this kind."""
        is_equality = self.target.entry.is_equality
        found = [one.equalities() if is_equality else one for one in self.entries if one.offered]
        found = [one for one in found if one.is_equality == is_equality and not self.restates(one)]
        if is_closed(self.target.value) or len(found) == 1:
            return found
        # A number on a line of its own may be a date or a page.
        return [
            one
            for one in found
            if one.relations
            or one.boxed
            or one.lead
            or not all(map(is_closed, one.nodes))
            or not one.nodes
        ]

    def choose(self, pool: Sequence[Entry]) -> Choice:
        """The pool is not empty. A rival that would get the other mark leaves the answer open."""
        pool = [*(one for one in pool[:-_MOST_COMPARED] if one.boxed), *pool[-_MOST_COMPARED:]]
        pool = pool[-2 * _MOST_COMPARED :]
        fits = {id(one): self.fit(one) for one in pool}

        def rank(one: Entry) -> tuple[bool, bool, Fit, bool]:
            is_answer = fits[id(one)] >= Fit.OPEN
            return is_answer and one.boxed, is_answer and not one.hedged, fits[id(one)], one.boxed

        entry = max(reversed(pool), key=rank)
        mark, fit = self.mark(entry), fits[id(entry)]
        if mark.answer == "unchecked":
            return Choice(mark, entry)
        for other in pool:
            if other is not entry and self._is_rival(other, fits[id(other)], entry, fit, mark):
                rival = self.mark(other)
                is_aside = mark.answer == "right" and fits[id(other)] < Fit.SAME
                is_aside &= rival.answer != "wrong" or rival.is_misshapen or self._is_a_step(other)
                is_draft = other.start < entry.start and not other.boxed
                is_aside |= mark.answer == "wrong" and is_draft and rival.answer == "unchecked"
                if rival.answer != mark.answer and not is_aside:
                    return Choice(doubt("it gives several answers, which do not agree"), entry)
        if mark.answer == "wrong" and fit < Fit.SAME and not entry.boxed:
            is_alone = not entry.relations and len(pool) == 1
            is_result = self._is_result(entry)
            is_step = self._is_a_step(entry) and entry.relations
            if (
                is_step
                or not is_result
                and (fit is Fit.OTHER or mark.is_misshapen and not is_alone)
            ):
                mark = doubt("it may stop short: its last formula is not put as the answer")
        return Choice(mark, entry)

    def _is_result(self, entry: Entry) -> bool:
        """Whether it is the answer to some question, if not to this one."""
        own = quantity_of(entry.head) if entry.head else None
        if own is None or entry.start != self.offered()[-1].start:
            return False
        if own.is_derivative:
            return own.variable in ("", *self.question.data)
        return own.kind == "name" and own.name in UNKNOWNS

    def _is_a_step(self, entry: Entry) -> bool:
        return all(outline_of(node) in self.question.worked for node in entry.nodes)

    def _is_rival(self, other: Entry, own: Fit, entry: Entry, fit: Fit, mark: Mark) -> bool:
        is_later = other.start > entry.start
        if mark.answer == "wrong" and fit < Fit.SAME and not entry.boxed:
            return not other.hedged or own is Fit.SAME
        if own < Fit.OPEN:
            return False
        if entry.boxed:
            return other.boxed and not (other.hedged and not entry.hedged)
        if self.target.left is not None and own < fit:
            return False
        is_either = other.sentence == entry.sentence and (
            entry if not is_later else other
        ).lead.endswith("or")
        return is_either or (is_later and (not other.hedged or own > fit))


def _operators(node: Node) -> set[str]:
    found = {part.text for part in node.walk() if part.kind == "operator"}
    return found & {"det", "tr", "inv", "sum", "prod", "rank"}
