"""Deciding the first link of a chain: a definition, a condition, a claim or a solving step."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.declarations import is_entry_notation
from symderive.documents.doubts import is_arithmetic_slip, sides_of
from symderive.documents.identities import Bench
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import function_named
from symderive.documents.links import Decision, Effect, Line, Link, given
from symderive.documents.moments import is_moment
from symderive.documents.notes import misplaced_optimum
from symderive.documents.trees import (
    is_derivative,
    is_literal,
    is_zero,
    mentions,
    names_of,
    unstarred,
)
from symderive.documents.trial import FALSE, Answer, Pair, Question, unchecked
from symderive.judge.verdicts import Verdict
from symderive.latex.names import head_of, name_of
from symderive.latex.reader import read
from symderive.latex.readings import Failure
from symderive.latex.tree import Node
from symderive.terms import Call, Symbol, subterms

_IDENTITY = "an equation that the text asserts: the two sides must be equal"
_STEP = "a step in solving: it must follow from the equation before"
_ZEROED = "a step in solving: it must follow from the derivative above, set to zero"
_UNCLEAR = "it may be a claim or a condition; add `symderive: claim` or `symderive: given`"
_NOT_CLAIMED = ("defined", "imposed", "supposed")


def opening(bench: Bench, link: Link, line: Line | None, zeros: Sequence[Pair]) -> Decision:
    """`line` is the equation before, and `zeros` the derivatives that the text sets to zero."""
    left, right = link.pair
    known, statement, stance = bench.known, link.slot.statement, link.cues.stance
    forced = link.slot.order == "claim"
    if fault := misplaced_optimum(known, left, right):
        return Decision(Answer(fault), "a vector equated to the value of an optimum")
    if statement.role == "range" or is_entry_notation(left, right):
        return given("notation")
    if stance == "denied" and not forced:
        return given("something that the text denies")
    if is_zero(right) and is_derivative(left) and (zeros or stance != "asserted") and not forced:
        return _unless_proved(bench, link, given("a derivative set to zero", "premise"), not zeros)
    if statement.role == "remark":
        answer = bench.ask(link, refute=False)
        return Decision(answer, "a side remark") if answer.accepted else given("a side remark")
    follows = _follows(link, line)
    before = zeros or ([line.equation] if line and line.equation else [])
    if statement.role != "constraint" and (zeros or follows or stance not in _NOT_CLAIMED):
        if decision := _solving(bench, link, line, before, bool(zeros)):
            return decision
    if forced:
        return Decision(bench.settle(link, bench.ask(link)), _IDENTITY)
    if _defines(known, left):
        return _naming(bench, link)
    return _lone(bench, link, follows)


def _defines(known: Knowledge, left: Node) -> bool:
    """Whether the left side is a name, and not a part of something that has a meaning."""
    if (name := name_of(left)) is None:
        function = function_named(left)
        return function is not None and not _is_array(known, left.parts[0])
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


def _follows(link: Link, line: Line | None) -> bool:
    """Whether the layout or the words present this equation as derived from the one before."""
    if line is None:
        return False
    if link.slot.statement.opener:
        return True
    if link.cues.system or not (link.slot.display and line.slot.display):
        return link.cues.rearranging and link.slot.display
    if link.slot.formula == line.slot.formula:
        return link.relation.row > line.row
    return link.cues.rearranging or link.cues.bare


def _solving(
    bench: Bench, link: Link, line: Line | None, before: Sequence[Pair], zeroed: bool
) -> Decision | None:
    left, right = link.pair
    names = mentions(left) | mentions(right)
    related = [pair for pair in before if not names.isdisjoint(names_of(*pair))]
    if not related or (is_derivative(left) and zeroed):
        return None
    questions = [_question(bench.known, link, pair) for pair in reversed(related)]
    name = name_of(left) or function_named(left)
    if name and not any(_is_unknown(bench.known, name, question) for question in questions):
        return None
    arrow = bool(link.slot.statement.opener) or link.slot.order == "claim"
    follows = zeroed or arrow or _follows(link, line)
    reading = _ZEROED if zeroed else _STEP
    answers = []
    for question in questions:
        answer = bench.ask(link, question, refute=follows)
        if answer.accepted:
            if _restates(bench.known, link, answer):
                return None
            return _derived(bench.known, link, answer, reading)
        answers.append(answer)
    answer = next((one for one in answers if is_arithmetic_slip(one)), answers[0])
    if answer.failure is not None:
        is_own = not isinstance(read(bench.known.scope, *map(list, questions[0].previous)), Failure)
        wrong = bench.misshapen(link, answer) if is_own and follows else None
        return Decision(wrong, reading) if wrong else None
    if not follows or answer.setting is None or not answer.setting.full.premises:
        return None
    now = sides_of(answer.setting).both
    earlier = sides_of(answer.setting, answer.setting.full.premises[-1]).both
    if not arrow and not (now <= earlier and now):
        return None
    shown = zeroed or arrow or link.cues.rearranging or (line is not None and line.derived)
    is_solved = name is not None and len(now) > 2 and name not in mentions(right)
    if not (shown or is_solved or (answer.judgement.repair and len(now) > 2)):
        return None
    if len(related) > 1 and not is_arithmetic_slip(answer) and answer.judgement.verdict in FALSE:
        answer = answer._replace(judgement=unchecked("several derivatives may be set to zero here"))
    return Decision(bench.settle(link, answer, solving=True), reading, derived=True)


def _derived(known: Knowledge, link: Link, answer: Answer, reading: str) -> Decision:
    assert answer.setting is not None
    premises = answer.setting.full.premises
    if not any(premise in answer.judgement.assumes for premise in premises):
        if name_of(link.pair[0]) is None or known.definition_of(link.pair[0]):
            return Decision(answer, _IDENTITY, derived=bool(premises))
    name = name_of(link.pair[0])
    effect: Effect = ""
    if name and name not in mentions(link.pair[1]):
        effect = "model" if name == unstarred(name) else "definition"
    return Decision(answer, reading, effect, derived=True)


def _question(known: Knowledge, link: Link, previous: Pair) -> Question:
    """In a solving sequence, x may turn into x* or x̂, or back."""
    now, earlier = names_of(*link.pair), names_of(*previous)
    everything = earlier | now
    plain = {
        name: node
        for pair in (previous, link.pair)
        for node in _parts(pair)
        if (name := name_of(node))
    }
    aliases = []
    for name, node in everything.items():
        base = unstarred(name)
        if base == name or any(name in names and base in names for names in (now, earlier)):
            continue
        if base in everything:
            aliases.append((node, everything[base]))
        elif name not in earlier and (model := known.definitions.get(base)):
            if model.kind == "model" and known.is_near(model.place):
                aliases.append((node, model.nodes[0]))
        elif base in plain and not any(part == plain[base] for part in node.walk()):
            aliases.append((node, plain[base]))
    return Question(*link.pair, (previous,), tuple(aliases))


def _parts(pair: Pair) -> list[Node]:
    return [part for node in pair for part in node.walk()]


def _is_unknown(known: Knowledge, name: str, question: Question) -> bool:
    """Whether the equation before could be solved for this name."""
    earlier = frozenset().union(*map(mentions, question.previous[0]))
    earlier = earlier.union(*(one.names() for one in known.definitions_for(earlier, {})))
    return name in earlier or any(name_of(new) == name for new, _ in question.aliases)


def _restates(known: Knowledge, link: Link, answer: Answer) -> bool:
    old = known.definition_of(link.pair[0])
    if old is None or answer.setting is None or old.nodes != link.pair:
        return False
    return old in answer.setting.sources


def _unless_proved(bench: Bench, link: Link, decision: Decision, attempt: bool) -> Decision:
    """What claims nothing must still have shapes that fit; and it may happen to be provable."""
    if attempt:
        answer = bench.ask(link, refute=False)
        if answer.accepted:
            return Decision(answer, _IDENTITY)
    else:
        readings = read(bench.known.scope, link.pair)
        failure = readings if isinstance(readings, Failure) else None
        answer = Answer(decision.answer.judgement, failure=failure)
    wrong = bench.misshapen(link, answer)
    if wrong is None or wrong.judgement.verdict != Verdict.ILL_SHAPED:
        return decision
    declared = bench.known.declared.get(name_of(link.pair[0]) or "")
    is_reused = declared is not None and declared[1].paragraph != bench.known.place.paragraph
    if is_reused and not isinstance(read(bench.known.scope, link.pair[1:]), Failure):
        return decision
    return Decision(wrong, decision.reading)


def _naming(bench: Bench, link: Link) -> Decision:
    """A name or a call on the left: a definition, unless it has one already."""
    left, right = link.pair
    known, cues = bench.known, link.cues
    name = name_of(left) or function_named(left) or ""
    if name in names_of(right):
        return _unless_proved(bench, link, given("an update rule"), link.slot.display)
    is_model = cues.modelling and name_of(left) is not None and not link.chained
    definition = given("a model", "model") if is_model else given("a definition", "definition")
    old = known.definitions.get(name)
    if old is None or old.nodes == link.pair:
        is_constrained = old is None and link.slot.display and bool(known.premises_about([name]))
        return _unless_proved(bench, link, definition, is_constrained)
    if cues.stance in _NOT_CLAIMED and not link.chained or not known.is_near(old.place):
        return _unless_proved(bench, link, definition, link.slot.display)
    answer = bench.ask(link)
    if answer.accepted:
        return Decision(answer, _IDENTITY)
    if answer.setting is None or old.kind == "model":
        return _unless_proved(bench, link, definition, False)
    is_derived = cues.stance == "asserted" or link.chained or cues.rearranging
    sides = sides_of(answer.setting)
    is_claimed = is_derived and cues.stance not in _NOT_CLAIMED and not sides.lonely
    if not is_claimed or not link.slot.display:
        return definition
    settled = bench.settle(link, answer)
    if settled.judgement.verdict in FALSE and answer.judgement.repair is None:
        reason = f"it differs from the definition of {name} above, and may replace it"
        settled = answer._replace(judgement=unchecked(reason))
    is_open = settled.judgement.verdict == Verdict.UNCHECKED
    return Decision(settled, _IDENTITY, "definition" if is_open else "")


def _lone(bench: Bench, link: Link, follows: bool) -> Decision:
    """An equation between expressions, which follows from nothing before it."""
    left, right = link.pair
    known, stance, display = bench.known, link.cues.stance, link.slot.display
    condition = given("a condition", "definition" if name_of(left) else "premise")
    is_computed = is_derivative(left) and not is_literal(right)
    is_worked = link.chained and display and not is_zero(right)
    unclaimed = stance in _NOT_CLAIMED or link.cues.system or link.slot.statement.role
    if unclaimed and not (display and (is_computed or is_worked)):
        return _unless_proved(bench, link, condition, display and stance != "supposed")
    answer = bench.ask(link)
    if answer.accepted:
        return Decision(answer, _IDENTITY)
    if answer.setting is None:
        return Decision(bench.settle(link, answer), _IDENTITY)
    sides, written = sides_of(answer.setting), answer.setting.claim.left
    if _states_value(answer):
        return given("a value that the text gives", "premise")
    is_computed |= any(map(is_moment, subterms(written))) or isinstance(written, Call)
    is_closed = all(map(known.is_declared, sides.both)) and not link.appeal
    is_apart = sides.left - sides.right and sides.right - sides.left
    repair = answer.judgement.repair
    if not (is_computed or is_arithmetic_slip(answer)):
        is_refuted = answer.judgement.verdict == Verdict.REFUTED
        if is_apart or (sides.lonely and not is_closed and not is_worked):
            return condition
        if (
            is_literal(right)
            and is_refuted
            and not (is_closed and (repair or link.slot.statement.opener))
        ):
            return condition
    if answer.judgement.verdict not in FALSE:
        return Decision(answer, _IDENTITY)
    is_asserted = display or stance == "asserted" or (is_computed and is_closed)
    if not is_asserted or not (is_closed or is_computed or is_worked or repair):
        return Decision(answer._replace(judgement=unchecked(_UNCLEAR)), _IDENTITY)
    return Decision(bench.settle(link, answer), _IDENTITY)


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
