"""Deciding an equation that may follow from the one before, or from a derivative set to zero."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.bench import Bench
from symderive.documents.contexts import sides_of
from symderive.documents.gathering import Pair, Question
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import function_named
from symderive.documents.links import IDENTITY, Decision, Effect, Line, Link
from symderive.documents.slips import ARITHMETIC, is_variant, slip_of
from symderive.documents.trees import is_derivative, mentions, names_of, unstarred
from symderive.documents.trial import Answer, mended, taught
from symderive.judge.decide import is_proved
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import name_of

_STEP = "a step in solving: it must follow from the equation before"
_ZEROED = "a step in solving: it must follow from the derivative above, set to zero"


def follows(link: Link, line: Line | None) -> bool:
    """Whether the layout or the words present this equation as derived from the one before."""
    if line is None or line.equation is None:
        return False
    if link.slot.statement.opener:
        return True
    if link.cues.system or not (link.slot.display and line.slot.display):
        return link.cues.rearranging and link.slot.display
    if link.slot.formula == line.slot.formula:
        return link.relation.row > line.row
    return link.cues.rearranging or link.cues.bare


def solving(bench: Bench, link: Link, line: Line | None, zeros: Sequence[Pair]) -> Decision | None:
    """None if the equation is no step in solving."""
    known = bench.known
    is_due = bool(zeros) and not (line and line.derived)
    questions = [_question(known, link, source) for source in _sources(line, zeros, is_due)]
    questions = [question for question in questions if _is_about(known, link, question)]
    if not questions:
        return None
    is_step = (is_due and link.slot.display) or link.slot.order == "claim" or follows(link, line)
    answers = []
    for question in questions:
        answer = bench.ask(link, question, refute=is_step)
        if answer.accepted:
            if line and line.is_false and not line.derived and _uses_premises(answer):
                return Decision(answer.withheld("it follows from the false line above"), _STEP)
            is_zeroed = question.previous[0] in zeros
            return _derived(known, link, answer, _ZEROED if is_zeroed else _STEP)
        answers.append(answer)
    if not is_step or (line and line.is_false and not line.derived and not is_due):
        return None
    if answers[0].failure is not None:
        is_own = not isinstance(read(known.scope, *map(list, questions[0].previous)), Failure)
        wrong = bench.misshapen(link, answers[0]) if is_own else None
        return Decision(wrong, _STEP) if wrong else None
    is_pointed = bool(link.slot.statement.opener) or link.slot.order == "claim"
    near = [
        (question, mended(answer))
        for question, answer in zip(questions, answers, strict=True)
        if is_pointed or (_keeps_symbols(answer) and not _is_sibling(link, question))
    ]
    if not near:
        return None
    question, answer = min(near, key=lambda pair: slip_of(pair[1]) not in ARITHMETIC)
    is_zeroed = question.previous[0] in zeros
    if not (is_pointed or is_zeroed or _is_shown(link, line, answer)):
        return None
    if answer.is_false and link.slot.order != "claim" and (doubt := _doubt(link, answer, zeros)):
        answer = answer.withheld(doubt)
    settled = bench.settle(link, answer, solving=True)
    return Decision(settled, _ZEROED if is_zeroed else _STEP, derived=True)


def _sources(line: Line | None, zeros: Sequence[Pair], is_due: bool) -> list[tuple[Pair, ...]]:
    """What the equation may follow from, the likeliest first."""
    before = [(pair,) for pair in (line.equation, line.earlier) if pair] if line else []
    zeroed: list[tuple[Pair, ...]] = [(pair,) for pair in reversed(zeros)]
    if len(zeros) > 1:
        zeroed.append(tuple(zeros))
    return list(dict.fromkeys([*zeroed, *before] if is_due else [*before, *zeroed]))


def _is_about(known: Knowledge, link: Link, question: Question) -> bool:
    """Whether the earlier equation shares symbols with this one, and can be solved for its name."""
    left, right = link.pair
    earlier = frozenset().union(*(mentions(node) for pair in question.previous for node in pair))
    if earlier.isdisjoint(mentions(left) | mentions(right)) or link.pair in question.previous:
        return False
    name = name_of(left) or function_named(left)
    if name is None or any(name_of(new) == name for new, _ in question.aliases):
        return True
    return name in earlier or any(name in d.names() for d in known.definitions_for(earlier, {}))


def _keeps_symbols(answer: Answer) -> bool:
    setting = answer.setting
    if setting is None or not setting.full.premises:
        return False
    now = sides_of(setting).both
    return bool(now) and now <= sides_of(setting, setting.full.premises[-1]).both


def _is_sibling(link: Link, question: Question) -> bool:
    """u + v = 3 and u - v = 3 are a system."""
    return all(map(is_variant, link.pair, question.previous[-1])) and not link.cues.rearranging


def _is_shown(link: Link, line: Line | None, answer: Answer) -> bool:
    """Whether anything but its place shows that a false equation was meant to follow."""
    assert answer.setting is not None
    name, is_rich = name_of(link.pair[0]), len(sides_of(answer.setting).both) > 2
    if line is None or line.effect:
        is_turned = link.cues.rearranging or name is None
        return is_turned and slip_of(answer) in ARITHMETIC
    is_solved = name is not None and name not in mentions(link.pair[1])
    is_below = line.slot.formula == link.slot.formula
    goes_on = line.derived and (is_solved or is_below)
    # Two equations in one unknown are no system.
    goes_on |= is_below and len(sides_of(answer.setting).both) == 1
    return link.cues.rearranging or goes_on or (is_rich and (is_solved or bool(slip_of(answer))))


def _doubt(link: Link, answer: Answer, zeros: Sequence[Pair]) -> str:
    assert answer.setting is not None
    claim, context = answer.setting.claim, answer.setting.full
    is_unsure = len(zeros) > 1 or any(is_derivative(value) for value, _ in zeros)
    if is_unsure and slip_of(answer) not in ARITHMETIC:
        return "it is not plain which derivative is set to zero, and it follows from none"
    if name_of(link.pair[0]) and context.premises:
        *others, before = context.premises
        apart = [one for one in others if not is_proved(before, context.changed(premises=(one,)))]
        is_solution = is_proved(before, context.changed(premises=(*apart, claim)))
        if is_solution and taught(answer).judgement.verdict == Verdict.REFUTED:
            return "it solves the equation before, but is not its only solution"
    return ""


def _derived(known: Knowledge, link: Link, answer: Answer, reading: str) -> Decision | None:
    assert answer.setting is not None
    left, right = link.pair
    old, name = known.definition_of(left), name_of(left)
    if old is not None and old.nodes == link.pair and old in answer.setting.sources:
        return None
    if not _uses_premises(answer) and (old or not name):
        return Decision(answer, IDENTITY, derived=bool(answer.setting.full.premises))
    effect: Effect = ""
    if name and name not in mentions(right):
        effect = "model" if name == unstarred(name) else "definition"
    return Decision(answer, reading, effect, derived=True)


def _uses_premises(answer: Answer) -> bool:
    premises = answer.setting.full.premises if answer.setting else ()
    return any(premise in answer.judgement.assumes for premise in premises)


def _question(known: Knowledge, link: Link, previous: tuple[Pair, ...]) -> Question:
    return Question(*link.pair, previous, tuple(_aliases(known, link, previous)))


def _aliases(known: Knowledge, link: Link, previous: tuple[Pair, ...]) -> Iterator[Pair]:
    """In a solving sequence, x may turn into x* or x̂, or back; or b into β̂."""
    before = [node for pair in previous for node in pair]
    now, earlier = names_of(*link.pair), names_of(*before)
    everything = earlier | now
    parts = {name: p for node in (*before, *link.pair) for p in node.walk() if (name := name_of(p))}
    for name, node in everything.items():
        base = unstarred(name)
        if base == name or any(name in names and base in names for names in (now, earlier)):
            continue
        model = known.definitions.get(base)
        gone = [old for key, old in earlier.items() if key not in now and key != "I"]
        if base in everything:
            yield node, everything[base]
        elif base in parts and not any(part == parts[base] for part in node.walk()):
            yield node, parts[base]
        elif name in earlier:
            continue
        elif len(gone) == 1 and node == link.pair[0] and not known.definition_of(gone[0]):
            yield node, gone[0]
        elif model and model.kind == "model" and known.is_near(model.place):
            yield node, model.nodes[0]
