"""Deciding a link that goes on from an earlier expression."""

from __future__ import annotations

from symderive.documents.bench import Bench
from symderive.documents.contexts import sides_of
from symderive.documents.cues import NOT_CLAIMED
from symderive.documents.gathering import Question
from symderive.documents.knowledge import Knowledge
from symderive.documents.links import UNCLEAR, Decision, Line, Link, given
from symderive.documents.slips import ARITHMETIC, is_property, is_variant, slip_of
from symderive.documents.trees import is_literal, is_zero, names_of
from symderive.documents.trial import Answer, examine, mended, taught
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node

_CHAIN = "a link of a chain: the two sides must be equal"
_REPEATED = "a formula for the same left side as an earlier one: the right sides must agree"


def continuing(bench: Bench, link: Link, line: Line) -> Decision:
    """A link after the first of its chain, or a row that repeats the left side."""
    left, right = link.pair
    known, stance = bench.known, link.cues.stance
    if link.slot.order == "claim":
        return Decision(bench.settle(link, bench.ask(link)), _CHAIN)
    one_row = link.slot.statement.is_one_row
    is_asked = stance in ("imposed", "supposed", "denied") and one_row and line.slot is link.slot
    is_slope = line.head.node is not None and known.differentiates(line.head.node)
    is_zeroed = is_zero(right) and (link.cues.zeroing or is_slope or stance == "imposed")
    is_naming = _is_new_name(known, left, right, line)
    question = Question(left, right, of_slope=is_slope and not is_zero(right))
    answer = bench.ask(link, question, refute=not (is_asked or is_zeroed or is_naming))
    if answer.accepted:
        return Decision(answer, _CHAIN)
    if is_zeroed:
        return given("a quantity set to zero", "stationary" if is_slope else "premise")
    if is_naming:
        return given("a name for what stands before it", "names-right")
    if stance == "denied":
        return given("something that the text denies")
    if is_asked and answer.failure is None:
        return given("a condition", "premise")
    sound = line.sound and line.sound.node
    if sound and examine(known, Question(sound, right), refute=False).accepted:
        reason = "it agrees with the line before the false one, so the slip is there"
        return Decision(answer.withheld(reason), _CHAIN)
    if answer.is_false and _may_be_condition(link, answer, line):
        return Decision(answer.withheld(UNCLEAR), _CHAIN)
    return Decision(bench.settle(link, answer), _CHAIN)


def _may_be_condition(link: Link, answer: Answer, line: Line) -> bool:
    left, right = link.pair
    is_repeated = link.slot is not line.slot and not link.slot.statement.sides[0].is_missing
    if is_repeated and is_variant(left, right):
        return not line.is_worked
    slip = slip_of(answer := mended(answer))
    if slip in ARITHMETIC:
        return False
    assert answer.setting is not None
    if is_repeated and not (line.is_worked or slip or link.slot.statement.opener):
        return True
    if link.cues.stance != "asserted" and (not link.slot.display or is_property(answer)):
        return True
    is_value = is_literal(right) and bool(sides_of(answer.setting).left)
    is_plain = name_of(left) is not None and name_of(right) is not None
    return is_plain or (is_value and taught(answer).judgement.verdict == Verdict.REFUTED)


def _is_new_name(known: Knowledge, left: Node, right: Node, line: Line) -> bool:
    name = name_of(right)
    if name is None or is_literal(right) or known.definition_of(right) is not None:
        return False
    earlier = names_of(*(side for side in (left, line.head.node) if side is not None))
    is_size = name in known.scope.sizes
    return not (is_size or name in earlier or name in known.about or known.is_declared(name))


def resuming(bench: Bench, link: Link) -> Decision | None:
    """A display that takes up an earlier left side; `link.left` is what that last came to.

    It may as well be a new definition or a special case, so only a near miss is an alarm.
    """
    if link.left.node is None or is_variant(*link.pair):
        return None
    is_claimed = link.cues.stance not in NOT_CLAIMED or link.chained
    answer = bench.ask(link, refute=is_claimed)
    if answer.accepted:
        return Decision(answer, _REPEATED)
    slip = slip_of(answer := mended(answer))
    is_derived = link.cues.stance == "asserted" or link.cues.rearranging
    if slip == "sign" or (slip and is_derived):
        answer = bench.settle(link, answer)
        return Decision(answer, _REPEATED) if answer.is_false else None
    return None
