"""Deciding a link that says two expressions are equal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symderive.documents.doubts import doubt_about, is_arithmetic_slip, sides_of
from symderive.documents.knowledge import Hypothesis, Knowledge
from symderive.documents.links import Decision, Line, Link, given
from symderive.documents.trees import is_derivative, is_literal, is_zero, mentions, names_of
from symderive.documents.trial import FALSE, Answer, Question, examine, settings_for, unchecked
from symderive.judge.judge import is_proved, judge
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.names import name_of
from symderive.latex.printer import latex
from symderive.latex.tree import Node
from symderive.terms import (
    Add,
    Derivative,
    Equation,
    Optimum,
    Zero,
    free_names,
    free_symbols,
    subtract,
)

_CHAIN = "a link of a chain: the two sides must be equal"


class Bench(NamedTuple):
    """What a decision draws on. `ahead` finds the definitions that come later in the section."""

    known: Knowledge
    ahead: Callable[[Iterable[str], int], dict[str, Hypothesis]]

    def ask(self, link: Link, question: Question | None = None, *, refute: bool = True) -> Answer:
        question = question or Question(*link.pair)
        if link.left.constant or link.right.constant:
            return _up_to_constant(self.known, question, link)
        names = mentions(question.left) | mentions(question.right)
        later = self.ahead(names, link.right.end)
        answer = examine(self.known, question, refute=refute)
        if later and not answer.accepted:
            second = examine(
                self.known, question._replace(later=tuple(later.items())), refute=refute
            )
            if second.accepted or (is_arithmetic_slip(second) and not is_arithmetic_slip(answer)):
                return second
        return answer

    def settle(self, link: Link, answer: Answer, *, solving: bool = False) -> Answer:
        """The answer, with no alarm unless the meaning of every symbol is settled."""
        if answer.failure is not None:
            return self.misshapen(link, answer) or answer
        if answer.judgement.verdict not in FALSE or link.slot.order == "claim":
            return answer
        doubt = doubt_about(self.known, answer, link.appeal, solving=solving)
        doubt = doubt or _same_optimiser(answer) or self._under_former(link, answer)
        return answer._replace(judgement=unchecked(doubt)) if doubt else answer

    def misshapen(self, link: Link, answer: Answer) -> Answer | None:
        failure = answer.failure
        if failure is None or failure.kind != "ill-shaped" or link.cues.stance == "denied":
            return None
        if self.known.broadcasts and link.slot.order != "claim":
            reason = f"{failure.reason}, unless it broadcasts, which is not read"
            return answer._replace(judgement=unchecked(reason))
        return answer._replace(judgement=Judgement(Verdict.ILL_SHAPED, failure.reason))

    def _under_former(self, link: Link, answer: Answer) -> str:
        known = self.known
        assert answer.setting is not None
        used = {one.nodes[0] for one in answer.setting.sources}
        for name, former in known.former.items():
            if former.nodes[0] in used and known.is_near(former.place):
                question = Question(*link.pair, later=((name, former),))
                if examine(known, question, refute=False).accepted:
                    return f"it holds with the earlier definition of {name}, but not the latest"
        return ""


def _up_to_constant(known: Knowledge, question: Question, link: Link) -> Answer:
    """The constant is taken to be free of a symbol that all the terms beside it hold."""
    answer = examine(known, question, refute=False)
    settings = settings_for(known, question) if answer.setting and not answer.accepted else []
    if len(settings) != 1 or not settings[0].claim.left.shape.is_scalar:
        return answer
    claim, context = settings[0].claim, settings[0].full
    beside = claim.right if link.right.constant else claim.left
    terms = beside.terms if isinstance(beside, Add) else (beside,)
    for variable in free_symbols(beside):
        if not variable.positions and all(variable.name in free_names(term) for term in terms):
            flat = Equation(Derivative(subtract(*claim.values), variable), Zero(variable.shape))
            if is_proved(flat, context):
                judgement = judge(flat, context, teach=False)
                assumes = (*judgement.assumes, f"the constant does not depend on {latex(variable)}")
                return Answer(judgement.changed(assumes=assumes), settings[0])
    reason = "the sides differ, and the text does not say what the constant may depend on"
    return answer._replace(judgement=unchecked(reason))


def _same_optimiser(answer: Answer) -> str:
    """Authors write = between two problems that have one solution and different values."""
    assert answer.setting is not None
    sides = answer.setting.claim.values
    if not all(isinstance(side, Optimum) and side.kind in ("min", "max") for side in sides):
        return ""
    located = Equation(*(side.changed(kind="arg" + side.kind) for side in sides))
    if not is_proved(located, answer.setting.full):
        return ""
    return "the two problems have the same solution, but not the same value; write argmin or argmax"


def continuing(bench: Bench, link: Link, line: Line) -> Decision:
    """A link after the first of its chain, or a row that repeats the left side."""
    left, right = link.pair
    stance, known = link.cues.stance, bench.known
    forced = link.slot.order == "claim"
    one_row = len({relation.row for relation in link.slot.statement.relations}) == 1
    asked = stance in ("imposed", "supposed", "denied") and one_row and line.slot is link.slot
    zeroed = is_zero(right) and (link.cues.zeroing or _is_gradient(line) or stance == "imposed")
    answer = bench.ask(link, refute=forced or not (asked or zeroed))
    if answer.accepted or forced:
        return Decision(bench.settle(link, answer), _CHAIN)
    if zeroed:
        return given("a quantity set to zero", "premise")
    if _is_new_name(known, left, right, line):
        return given("a name for what stands before it", "names-right")
    if asked and answer.failure is None:
        return given("a condition", "" if stance == "denied" else "premise")
    if line.sound is not None and line.sound.node is not None:
        if examine(known, Question(line.sound.node, right), refute=False).accepted:
            reason = "it agrees with the line before the false one, so the slip is there"
            return Decision(answer._replace(judgement=unchecked(reason)), _CHAIN)
    if answer.judgement.verdict in FALSE and not is_arithmetic_slip(answer):
        plain = name_of(left) is not None and name_of(right) is not None
        if plain or not link.slot.display and stance != "asserted" or _is_condition(answer, right):
            reason = "it may be a condition; add `symderive: claim` or `symderive: given`"
            return Decision(answer._replace(judgement=unchecked(reason)), _CHAIN)
    return Decision(bench.settle(link, answer), _CHAIN)


def _is_gradient(line: Line) -> bool:
    return line.head.node is not None and is_derivative(line.head.node)


def _is_condition(answer: Answer, right: Node) -> bool:
    assert answer.setting is not None
    is_refuted = answer.judgement.verdict == Verdict.REFUTED
    return is_refuted and is_literal(right) and bool(sides_of(answer.setting).left)


def _is_new_name(known: Knowledge, left: Node, right: Node, line: Line) -> bool:
    name = name_of(right)
    if name is None or is_literal(right) or known.definition_of(right) is not None:
        return False
    earlier = names_of(*(side for side in (left, line.head.node) if side is not None))
    is_size = name in known.scope.sizes
    return not (is_size or name in earlier or name in known.about or known.is_declared(name))
