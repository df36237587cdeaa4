"""Deciding the first link of a chain: a definition, a condition or a claim."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.bench import Bench
from symderive.documents.contexts import sides_of
from symderive.documents.cues import NOT_CLAIMED
from symderive.documents.declarations import is_entry_notation
from symderive.documents.gathering import Pair
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import function_named
from symderive.documents.links import IDENTITY, UNCLEAR, Decision, Line, Link, given
from symderive.documents.moments import is_moment
from symderive.documents.notes import misplaced_optimum
from symderive.documents.slips import (
    ARITHMETIC,
    is_mended_to_nothing,
    is_property,
    is_variant,
    slip_of,
)
from symderive.documents.solving import follows, solving
from symderive.documents.trees import (
    by_inverse,
    has_moment,
    is_literal,
    is_zero,
    mentions,
    names_of,
)
from symderive.documents.trial import Answer, mended, taught
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import head_of, name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Call, Symbol, free_symbols, subterms


def opening(bench: Bench, link: Link, line: Line | None, zeros: Sequence[Pair]) -> Decision:
    """`line` is the equation before, and `zeros` the derivatives that the text sets to zero."""
    left, right = link.pair
    known, statement, stance = bench.known, link.slot.statement, link.cues.stance
    forced, is_slope = link.slot.order == "claim", known.differentiates(left)
    if fault := misplaced_optimum(known, left, right):
        return Decision(Answer(fault), "a vector equated to the value of an optimum")
    if is_entry_notation(left, right):
        return given("notation")
    if stance == "denied" and not forced:
        return given("something that the text denies")
    if is_zero(right) and is_slope and (zeros or stance != "asserted") and not forced:
        zeroed = given("a derivative set to zero", "stationary")
        return _unless_proved(bench, link, zeroed, not zeros)
    if statement.role == "remark":
        answer = bench.ask(link, refute=False)
        if answer.accepted:
            return Decision(answer, "a side remark")
        is_new = name_of(left) and known.definition_of(left) is None and stance == "defined"
        return given("a side remark", "definition" if is_new else "")
    solved = by_inverse(left, right)
    if solved and (old := known.definition_of(solved[0])) and old.nodes == solved and not forced:
        return given("a definition")
    may_follow = zeros or follows(link, line) or stance not in NOT_CLAIMED
    # At a solution, a derivative with the wrong sign is as good as the right one.
    is_after_solving = is_slope and (zeros or (line and line.derived))
    may_follow = may_follow and statement.role != "constraint" and not is_after_solving
    if may_follow and (decision := solving(bench, link, line, zeros)):
        return decision
    if forced:
        return Decision(bench.settle(link, bench.ask(link)), IDENTITY)
    return _naming(bench, link) if _defines(known, left) and not is_slope else _lone(bench, link)


def _defines(known: Knowledge, left: Node) -> bool:
    """Whether the left side is a name, and not a part of something that has a meaning."""
    if (name := name_of(left)) is None:
        if function_named(left) is None:
            return False
        # E[x] is an expectation, but E(w) may be an error function.
        is_average = has_moment(left) and left.parts[-1].text == "["
        return not (is_average or _is_array(known, left.parts[0]))
    if is_literal(left):
        return False
    whole = head_of(name)
    is_part = whole in known.tied or (whole in known.definitions and _is_entry(known, left))
    return not (is_part and name != whole)


def _is_array(known: Knowledge, head: Node) -> bool:
    shape = known.scope.shape_of(head)
    return shape is not None and not shape.is_scalar and known.is_declared(name_of(head) or "")


def _is_entry(known: Knowledge, left: Node) -> bool:
    readings = read(known.scope, [left])
    return not isinstance(readings, Failure) and not isinstance(readings[0].terms[0], Symbol)


def _unless_proved(bench: Bench, link: Link, decision: Decision, attempt: bool) -> Decision:
    """What claims nothing must still have shapes that fit; and it may happen to be provable."""
    if attempt:
        answer = bench.ask(link, refute=False)
        if answer.accepted:
            return Decision(answer, IDENTITY)
    else:
        readings = read(bench.known.scope, link.pair)
        failure = readings if isinstance(readings, Failure) else None
        answer = Answer(decision.answer.judgement, failure=failure)
    wrong = bench.misshapen(link, answer)
    if wrong is None or wrong.judgement.verdict != Verdict.ILL_SHAPED:
        return decision
    declared = bench.known.declared.get(name_of(link.pair[0]) or "")
    is_reused = declared is not None and declared[1].paragraph != bench.known.place.paragraph
    is_reused |= function_named(link.pair[0]) in bench.known.definitions
    if is_reused and not isinstance(read(bench.known.scope, link.pair[1:]), Failure):
        return decision
    return Decision(wrong, decision.reading)


def _naming(bench: Bench, link: Link) -> Decision:
    """A name or a call on the left: a definition, unless it has a meaning already."""
    left, right = link.pair
    known, cues, display = bench.known, link.cues, link.slot.display
    name = name_of(left) or function_named(left) or ""
    if name in names_of(right):
        return _unless_proved(bench, link, given("an update rule"), display)
    if function_named(left) and is_zero(right) and cues.stance != "defined":
        return _unless_proved(bench, link, given("a condition"), display)
    is_model = cues.modelling and name_of(left) is not None and not link.chained
    definition = given("a model", "model") if is_model else given("a definition", "definition")
    old = known.definitions.get(name)
    if old is not None and old.nodes == link.pair:
        return _unless_proved(bench, link, definition, False)
    is_used = any(name in one.names() for one in known.definitions_for(mentions(right), {}))
    if old is None and not is_used:
        is_constrained = display and bool(known.premises_about([name]))
        return _unless_proved(bench, link, definition, is_constrained)
    is_stated = cues.stance in NOT_CLAIMED and not link.chained
    if is_stated or not display or (old and (old.kind == "model" or not known.is_near(old.place))):
        return _unless_proved(bench, link, definition, display or not is_stated)
    answer = bench.ask(link)
    if answer.accepted:
        return Decision(answer, IDENTITY)
    if answer.setting is None:
        return _unless_proved(bench, link, definition, False)
    is_derived = cues.stance == "asserted" or link.chained or cues.rearranging
    if cues.stance in NOT_CLAIMED or not is_derived or sides_of(answer.setting).lonely:
        return definition
    if answer.is_false and not slip_of(answer := mended(answer)):
        answer = answer.withheld(f"it differs from what {name} was above, and may replace that")
    elif old and is_variant(old.nodes[1], right):
        return definition
    settled = bench.settle(link, answer)
    return Decision(settled, IDENTITY, "" if settled.is_false else "definition")


def _lone(bench: Bench, link: Link) -> Decision:
    """An equation between expressions, which follows from nothing before it."""
    left, right = link.pair
    known, stance, display = bench.known, link.cues.stance, link.slot.display
    condition = given("a condition", "definition" if name_of(left) else "premise")
    is_computed = known.differentiates(left) and not is_literal(right)
    is_supposed = stance == "supposed" and link.slot.statement.is_one_row
    is_worked = link.chained and display and not (is_zero(right) or is_supposed)
    unclaimed = stance in NOT_CLAIMED or link.cues.system or link.slot.statement.role
    if unclaimed and not (display and (is_computed or is_worked)):
        if display and stance == "imposed" and (slipped := _slipped_identity(bench, link)):
            return slipped
        return _unless_proved(bench, link, condition, display and stance != "supposed")
    answer = bench.ask(link)
    if answer.accepted or answer.setting is None:
        return Decision(bench.settle(link, answer), IDENTITY)
    if _states_value(answer):
        return given("a value that the text gives", "premise")
    sides, written = sides_of(answer.setting), answer.setting.claim.left
    is_computed |= any(map(is_moment, subterms(written))) or isinstance(written, Call)
    is_closed = all(map(known.is_declared, sides.both)) and not link.cues.appeal
    is_apart = sides.are_apart
    if not is_computed and (is_apart or (sides.lonely and not is_closed and not is_worked)):
        # Terms that cancel may hold symbols that the other side lacks.
        may_cancel = sides.right and (is_worked or stance == "asserted") and not is_apart
        if not may_cancel or slip_of(answer := mended(answer)) not in ARITHMETIC:
            return condition
    if not answer.is_false:
        is_value = is_literal(right) and not is_computed and not is_closed
        return condition if is_value else Decision(answer, IDENTITY)
    if not is_computed and _is_to_be_solved(link, answer):
        return condition
    slip = slip_of(answer := mended(answer))
    is_shown = is_closed and (slip or link.slot.statement.opener)
    is_value = is_literal(right) and bool(sides.left) and not (is_computed or is_shown)
    if is_value and slip not in ARITHMETIC and taught(answer).judgement.verdict == Verdict.REFUTED:
        return condition
    is_asserted = stance == "asserted" or (display and link.cues.unannounced)
    if not (is_asserted or is_computed) and (is_property(answer) or is_variant(left, right)):
        return condition
    is_claimed = display or is_asserted or (is_computed and is_closed)
    if not is_claimed or not (is_closed or is_computed or is_worked or slip):
        return Decision(answer.withheld(UNCLEAR), IDENTITY)
    return Decision(bench.settle(link, answer), IDENTITY)


def _is_to_be_solved(link: Link, answer: Answer) -> bool:
    """Whether the formula goes on to draw something from this equation."""
    assert answer.setting is not None
    sequel, unknowns = link.cues.sequel, free_symbols(*answer.setting.claim.values)
    if sequel is None or link.chained or sequel.sides[0].is_missing or not unknowns:
        return False
    has_one_unknown = len(unknowns) == 1 and all(one.shape.is_scalar for one in unknowns)
    return bool(sequel.opener) or (has_one_unknown and link.cues.stance != "asserted")


def _slipped_identity(bench: Bench, link: Link) -> Decision | None:
    """Words such as "equation" introduce identities too, and no condition is one edit from one."""
    left, right = link.pair
    if link.cues.system or link.slot.statement.role or is_variant(left, right):
        return None
    if names_of(left).keys() != names_of(right).keys():
        return None
    answer = bench.ask(link)
    if not answer.is_false or is_property(answer) or not slip_of(answer := mended(answer)):
        return None
    if is_mended_to_nothing(answer):
        return None
    answer = bench.settle(link, answer)
    return Decision(answer, IDENTITY) if answer.judgement.verdict == Verdict.REFUTED else None


def _states_value(answer: Answer) -> bool:
    """E[x] = μ or p(x) = …, where nothing known says what the left side is."""
    assert answer.setting is not None
    left, context = answer.setting.claim.left, answer.setting.full
    if isinstance(left, Call):
        return left.body is None
    if not is_moment(left):
        return False
    defined = {definition.symbol.name for definition in context.definitions}
    names = {part.name for part in subterms(left) if isinstance(part, Symbol)}
    randoms = [random for random in context.randoms if random.symbol.name in names]
    is_bare = len(randoms) == len(names) and all(r.covariance is None for r in randoms)
    right = answer.setting.claim.right
    return is_bare and names.isdisjoint(defined) and not any(map(is_moment, subterms(right)))
