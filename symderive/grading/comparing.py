"""One answer against the key's. Only a proof or a counterexample that rests on no guess counts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from symderive.documents.binding.contexts import sides_of
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question as Asked
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.decide import dependent_pairs, explained, with_repair
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.trees import is_closed, mentions, shown, transposed, unstarred
from symderive.documents.triage.slips import edited_names, is_rounded
from symderive.grading.targets import Question, Target
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import OF_STRUCTURE, Failure
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, name_of, spelt, stem, undecorated
from symderive.latex.syntax.tree import Node, replaced, spanning
from symderive.latex.syntax.vocabulary import SCALAR_LETTERS
from symderive.terms import (
    Add,
    Call,
    Fact,
    Inverse,
    Property,
    Term,
    free_names,
    holds,
    subterms,
    unfold,
)
from symderive.terms.unify import has_unknown

Answer = Literal["right", "wrong", "missing", "unchecked"]

_OF_FULL_RANK = (
    Property.INVERTIBLE,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
    Property.POSITIVE_DEFINITE,
    Property.ORTHOGONAL,
    Property.ORTHONORMAL_COLUMNS,
    Property.ORTHONORMAL_ROWS,
)
_LEAST_DIGITS = 3
_STANDARD = ("I", "E", "0", "1", "\\pi", "\\sigma")
_POSITION = re.compile(r"_\{[ijk,]+\}|\^\{\(")


class Mark(NamedTuple):
    """`outcome` holds the counterexample. A wrong answer `is_misshapen` if no shapes fit."""

    answer: Answer
    reason: str = ""
    outcome: Outcome | None = None
    is_misshapen: bool = False
    compares_values: bool = False

    def explained(self) -> Mark:
        """With small numbers, and with the slip or the condition that would make it right."""
        if self.answer != "wrong" or self.outcome is None:
            return self
        outcome = explained(self.outcome)
        judgement, reason = outcome.judgement, self.reason
        if judgement.needs:
            needs = " and ".join(f"{latex(one.term)} is {one.property}" for one in judgement.needs)
            reason = f"{reason} unless {needs}, which the key does not grant"
        elif judgement.repair and judgement.repair.side == "right":
            reason = f"{reason}: {judgement.reason}"
        return self._replace(reason=reason, outcome=outcome)


def doubt(reason: str) -> Mark:
    return Mark("unchecked", reason)


class Comparison(NamedTuple):
    """`env` is the target's, with the functions that the student defines."""

    question: Question
    target: Target
    env: Environment

    def value(self, answer: Node, head: Node | None = None) -> Mark:
        """`head` is the student's own left side."""
        target, quantity = self.target, self.target.quantity
        is_slope = quantity is not None and quantity.is_derivative
        asked = Asked(target.value, answer, of_slope=is_slope)
        outcome = examine(self.env, asked)
        if outcome.accepted:
            return self._granted(outcome, Asked(target.value, target.value))
        if is_slope or is_closed(answer):
            turned = examine(self.env, asked._replace(right=transposed(answer)), refute=False)
            if turned.accepted and turned.setting:
                is_vector = turned.setting.claim.left.shape.is_vector
                if mark := self._of_layout(is_slope, is_vector, head):
                    return mark
        mark = self._failed(outcome, asked, "it differs from the key's answer")
        start = target.entry.head
        is_worked_out = mark.answer == "wrong" and start and not name_of(start)
        if start and is_worked_out and self.is_equal(start, answer):
            return doubt(f"it equals {spelt(start)}, and the key's answer does not")
        return mark._replace(compares_values=True)

    def equation(self, left: Node, right: Node) -> Mark:
        """Each of the two equations must follow from the other."""
        assert self.target.left is not None
        own = self._plain(left), self._plain(right)
        wanted = self._plain(self.target.left), self._plain(self.target.value)
        ways = (
            (Asked(*own, (wanted,)), "it does not follow from the key's equation"),
            (Asked(*wanted, (own,)), "the key's equation does not follow from it"),
        )
        marks = []
        for asked, reason in ways:
            outcome = examine(self.env, asked)
            if outcome.accepted:
                marks.append(self._granted(outcome, Asked(*wanted)))
            elif (mark := self._failed(outcome, asked, reason, own)).answer == "wrong":
                return mark
            else:
                marks.append(mark)
        return next((mark for mark in marks if mark.answer != "right"), marks[0])

    def unsolved(self, left: Node, right: Node, unknown: str) -> Mark:
        """An equation where a value is wanted is wrong if the key's value does not satisfy it."""
        value = spanning("group", "(", self.target.value)
        sides = [self._plain(side) for side in (left, right)]
        changes = {part: value for side in sides for part in side.walk() if part.text == unknown}
        asked = Asked(replaced(sides[0], changes), replaced(sides[1], changes))
        outcome = examine(self.env, asked)
        if outcome.accepted or not changes:
            return doubt(f"it stops at an equation, and does not solve it for {unknown}")
        return self._failed(outcome, asked, "the key's answer does not satisfy it", (left, right))

    def is_equal(self, left: Node, right: Node) -> bool:
        return examine(self.env, Asked(left, right, of_slope=True), refute=False).accepted

    def _plain(self, node: Node) -> Node:
        """In an equation, x* and x̂ are the unknown x."""
        changes = {}
        for part in node.walk():
            bare = unstarred(name := name_of(part) or "")
            is_unknown = bare != name and bare == head_of(bare) and bare in self.question.names
            if is_unknown and self.env.definition_of(name) is None:
                changes[part] = Node("name", bare, (), part.start, part.end)
        return replaced(node, changes)

    def _of_layout(self, is_slope: bool, is_vector: bool, head: Node | None) -> Mark | None:
        """For an answer whose transpose is the key's."""
        if not is_slope:
            return Mark("right", "the same numbers as the key's") if is_vector else None
        if self.question.states_layout:
            return Mark("wrong", "it is the transpose of the key's answer, whose layout is stated")
        heads = [spelt(one) for one in (head, self.target.entry.head) if one]
        if is_vector and head and "\\nabla" not in heads[0] and not name_of(head):
            return Mark("right", "the key's answer in the other layout, as a derivative may be")
        if is_vector or not all("\\nabla" in one for one in heads):
            return doubt("it is the transpose of the key's answer, and the key states no layout")
        return None

    def _granted(self, outcome: Outcome, wanted: Asked) -> Mark:
        """A proof may have taken more for granted than the key does, as A⁻¹b does of A."""
        setting = outcome.setting
        assert setting is not None
        alone = examine(self.env, wanted, refute=False)
        granted = alone.setting.reading.assumes if alone.setting else ()
        for assumed in setting.reading.assumes:
            if "is square" in assumed and not (assumed in granted or self._is_square(assumed)):
                return doubt(f"it equals the key's answer only if {assumed}")
        own = [*alone.setting.claim.sides] if alone.setting else []
        definitions = setting.full.definitions
        parts = (part for side in own for part in subterms(unfold(side, definitions)))
        regular = [part.operand for part in parts if isinstance(part, Inverse)]
        names = frozenset().union(
            *(free_names(one) for one in regular if not holds(one, Add)),
            *(mentions(one.nodes[0]) for one in self._ranks(self.question.names)),
        )
        for fact in outcome.judgement.assumes:
            if isinstance(fact, Fact) and fact.property is Property.INVERTIBLE:
                term = unfold(fact.term, definitions)
                if not (holds(term, Add) or term.shape.is_scalar or free_names(term) <= names):
                    return doubt(f"it equals the key's answer only if {latex(term)} is invertible")
        if outcome.judgement.verdict is Verdict.TESTED:
            return Mark("right", "it agrees with the key's answer at every point that was tried")
        return Mark("right", "it is proved equal to the key's answer")

    def _ranks(self, names: frozenset[str]) -> list[Hypothesis]:
        said = self.env.said_about(names)
        facts = (one for one in said if one.kind == "fact" and one.property in _OF_FULL_RANK)
        return [*facts, *(one for one in said if one.kind == "rank")]

    def _is_square(self, assumed: str) -> bool:
        """Whether the key's own formulas make the matrix square."""
        name = assumed.partition(" is square")[0]
        shape = self.env.scope.shape_of(Node("name", name))
        return shape is not None and shape.is_square

    def _failed(
        self, outcome: Outcome, asked: Asked, reason: str, written: tuple[Node, ...] = ()
    ) -> Mark:
        written = written or (asked.right,)
        for name in sorted(frozenset().union(*map(_whole_names, written))):
            if not self._is_known(name):
                return doubt(f"{name} is not in the key, and no formula defines it")
        for part in (part for node in written for part in node.walk() if part.kind == "product"):
            for letter, digits in pairwise(part.parts):
                if letter.kind == "name" and digits.kind == "number":
                    return doubt(f"{letter.text}{digits.text} may lack a `_` or a `^`")
        if outcome.failure:
            # Between declared shapes, a typed star is a product and nothing else.
            dotted = asked._replace(left=_dotted(asked.left), right=_dotted(asked.right))
            failure = examine(self.env, dotted, refute=False).failure
            if failure and (failure.kind == "ill-shaped" or self._differ_in_shape(dotted)):
                return Mark("wrong", f"its shapes do not fit: {failure.reason}", None, True)
        if not outcome.is_false or outcome.setting is None:
            return doubt(outcome.judgement.reason)
        if _is_rounding(outcome, asked):
            return Mark("right", "it is the key's answer, rounded")
        outcome = with_repair(outcome)
        if is_rounded(outcome, asked.left, asked.right):
            return doubt("it differs from the key's answer, but decimals may have been rounded")
        if why := next(self._doubts(outcome), ""):
            return doubt(why)
        unsure = tuple(one for one in self.target.unsure if one.names() & asked.names)
        if unsure and examine(self.env, asked._replace(extra=unsure), refute=False).accepted:
            return doubt("it is right under something that the key supposes elsewhere")
        return Mark("wrong", reason, outcome)

    def _differ_in_shape(self, asked: Asked) -> bool:
        """By declarations alone. A number may be short for that multiple of the identity."""
        shapes = []
        for side in (asked.left, asked.right):
            readings = read(self.env.scope, [side])
            if isinstance(readings, Failure) or len(readings) > 1 or readings[0].guesses:
                return False
            term = readings[0].terms[0]
            if not all(map(self.env.was_declared, free_names(term))) or not free_names(term):
                return False
            shapes.append(term.shape)
        wanted, given = shapes
        is_short = wanted.is_square and given.is_scalar
        is_open = any(has_unknown(size) for shape in shapes for size in shape)
        return given not in (wanted, wanted.transposed) and not (is_short or is_open)

    def _is_known(self, name: str) -> bool:
        names, head, scope = self.question.names, head_of(name), self.env.scope
        # The z of a σ(z) that the key defines means nothing outside that formula.
        used = self.env.definitions_for(mentions(self.target.value))
        is_parameter = any(name in mentions(one.nodes[0]) for one in used if one.kind == "function")
        if is_parameter and name not in scope.functions and name not in self.target.letters:
            return False
        is_entry = head in names and _POSITION.match(name, len(head)) is not None
        is_bound = name in scope.functions or name in scope.sizes or self.env.was_declared(name)
        return name in names or stem(name) in _STANDARD or is_entry or is_bound

    def _doubts(self, outcome: Outcome) -> Iterator[str]:
        """Reasons why a counterexample may be one to a misreading."""
        setting, edited = outcome.setting, edited_names(outcome)
        assert setting is not None

        def bears_on(names: frozenset[str]) -> bool:
            return edited is None or bool(edited & names if names else edited)

        yield from filter(None, [outcome.gap, setting.unmet])
        for guess in setting.reading.guesses:
            if guess.kind in OF_STRUCTURE or bears_on(guess.names):
                yield guess.message
        for tie in setting.reading.conventions:
            if bears_on(free_names(tie.value) | {tie.symbol.name}):
                yield f"the key does not state that {latex(tie.symbol)} is {latex(tie.value)}"
        if (setting.guessed or dependent_pairs(setting.full)) and edited is None:
            yield "the key may not state all that is known of its random symbols"
        sides = sides_of(setting)
        for name in sorted(sides.both):
            word = self.env.said_of(name, "unread")
            is_read = not word or (word == "rank" and self._ranks(frozenset([name])))
            is_described = not is_read or self.env.said_of(name, "unreadable")
            is_marked = name != undecorated(name) or name.startswith("\\bar")
            is_bare = not (name in self.question.posed or self.env.was_declared(name))
            is_open = name in sides.lonely and (
                is_marked or (is_bare and name not in SCALAR_LETTERS)
            )
            if (is_described or is_open) and bears_on(frozenset([name])):
                yield f"the key may mean more by {shown(name)} than was read; define or declare it"
        if edited is None:
            for call in _arbitrary(setting.claim.left) ^ _arbitrary(setting.claim.right):
                yield f"no formula defines {call}"


def _whole_names(node: Node) -> frozenset[str]:
    """Without the T of a transpose, the e of an exponential, and indices."""
    name, parts = name_of(node), node.parts
    if name is not None and not name.endswith(("^{k}", "^{+}", "'")):
        return frozenset([name])
    if node.kind == "sup" and parts[0].text == "e":
        parts = parts[1:]
    elif node.kind == "sub" or (node.kind == "sup" and spelt(parts[1]) in ("T", "-T")):
        parts = parts[:1]
    elif node.kind == "sup" and parts[0].kind == "sub" and parts[0].parts[0].kind == "operator":
        parts = ()
    return frozenset().union(*map(_whole_names, parts))


def _arbitrary(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part, Call) and part.body is None}


def _dotted(node: Node) -> Node:
    text = "cdot" if node.kind == "binary" and node.text == "ast" else node.text
    return Node(node.kind, text, tuple(map(_dotted, node.parts)), node.start, node.end)


def _is_rounding(outcome: Outcome, asked: Asked) -> bool:
    """Whether the answer is the key's numbers, correctly rounded to three digits or more."""
    point = outcome.judgement.counterexample
    numbers = [part.text for part in asked.right.walk() if part.kind == "number"]
    decimals = [text for text in numbers if "." in text]
    if point is None or not decimals or not is_closed(asked.right) or asked.previous:
        return False
    places = max(len(text.partition(".")[2]) for text in decimals)
    digits = max(len(text.replace(".", "").lstrip("0")) for text in decimals)
    try:
        exact, given = (
            [Fraction(entry.strip("≈~… ")) for row in side for entry in row]
            for side in (point.left, point.right)
        )
    except ValueError:
        return False
    is_near = all(abs(a - b) * 2 * 10**places <= 1 for a, b in zip(exact, given, strict=True))
    return is_near and digits >= _LEAST_DIGITS
