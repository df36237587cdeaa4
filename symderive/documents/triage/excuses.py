"""Readings that the text allows, under which a step that is false as written is right."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, product
from typing import NamedTuple

from symderive.documents.binding.contexts import Setting, binds, reach
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.decide import explained
from symderive.documents.deciding.digits import may_be_rounded, numeric_sides, other_units
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.deciding.steps import question_for
from symderive.documents.prose.vocabulary import SQUARE_PROPERTIES
from symderive.documents.roles.steps import INEQUALITIES, Source, Step
from symderive.documents.trees import is_closed, is_zero, mentions, shown, unstarred, zero_at
from symderive.documents.triage.slips import changed_numbers, is_arithmetic_slip, is_rounded
from symderive.judge.decide import is_proved
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.names import head_of, name_of, spelt, stem
from symderive.terms import (
    Apply,
    Cases,
    Equation,
    Fact,
    Optimum,
    Property,
    Relation,
    Term,
    free_indices,
    free_names,
    free_symbols,
    holds,
    rename,
    subterms,
    unfold,
)
from symderive.terms.unify import has_unknown

FORCE = "add `symderive: claim` to judge it as written"
_PIECEWISE = ("abs", "sign", "sqrt", "relu")
_MOST_OUT_OF_SCOPE = 4
_STRAY_REACH = 6
_OF_SQUARES = SQUARE_PROPERTIES | {Property.ORTHOGONAL}


class Case(NamedTuple):
    """A step that is false as read, with all that it was read under."""

    env: Environment
    ahead: Lookahead
    step: Step
    source: Source
    outcome: Outcome

    @property
    def setting(self) -> Setting:
        assert self.outcome.setting is not None
        return self.outcome.setting

    @property
    def question(self) -> Question:
        return question_for(self.env, self.step.link, self.source)

    @property
    def is_bound(self) -> bool:
        return self.step.link.relation.kind in INEQUALITIES

    def is_proved(self, question: Question) -> bool:
        return examine(self.env, question, refute=False).accepted


def _alternative(case: Case) -> str:
    link = case.step.link
    is_other_value = link.cues.is_alternative and is_closed(link.pair[1])
    is_varied = case.step.rule == "alternative" or is_other_value
    return f"it varies the row before, as a second root or case does; {FORCE}" * is_varied


def _rounded(case: Case) -> str:
    stated = [node for source in case.setting.sources for node in source.nodes]
    if (sides := numeric_sides(case.setting)) and not case.outcome.final:
        is_approx = case.step.link.relation.kind == "approx"
        is_near = may_be_rounded(sides, case.question[:2], stated, is_approx)
        is_near &= is_approx or changed_numbers(case.outcome) != set()  # a sign makes it exact
    else:
        is_near = is_rounded(case.outcome, *case.question[:2], *stated)
    return "the sides differ, but decimals may have been rounded" * is_near


def _other_units(case: Case) -> str:
    sides = None if case.is_bound or case.outcome.final else numeric_sides(case.setting)
    words = other_units(sides, case.question.right) if sides else ""
    return words and f"it holds if {words}; write that out"


def _one_case(case: Case) -> str:
    question, sides = case.question, case.setting.claim.sides
    bound = case.step.link.cues.provisos & (mentions(question.left) | mentions(question.right))
    indices = {index.name for side in sides for index in free_indices(side)}
    parts = [part for side in sides for part in subterms(side)]
    is_piecewise = any(isinstance(part, Apply) and part.function in _PIECEWISE for part in parts)
    is_piecewise |= any(holds(side, Cases) for side in sides)
    names = bound if is_piecewise else bound & indices
    if optima := [part for part in parts if isinstance(part, Optimum)]:
        # What confines its variable is part of an optimum, and so are the signs that were read.
        signed = (free_names(fact.term) for fact in case.setting.full.facts)
        names = names.difference(*signed, (one.variable.name for one in optima))
    if is_arithmetic_slip(case.outcome):
        return ""  # with one sign or number changed, it holds in every case
    return f"it is stated for some values of {min(names)} only; {FORCE}" if names else ""


def _same_optimum(case: Case) -> str:
    sides = [side for side in case.setting.claim.sides if isinstance(side, Optimum)]
    if len(sides) < 2 or case.is_bound or not all(side.kind in ("min", "max") for side in sides):
        return ""
    located = Equation(*(side.changed(kind="arg" + side.kind) for side in sides))
    reason = "the two problems have one solution but not one value; write argmin or argmax"
    return reason * is_proved(located, case.setting.full)


def _same_zeros(case: Case) -> str:
    """In `∇L = Xᵀ(y - Xw) = 0`, authors drop a factor that the zero makes harmless."""
    link, question = case.step.link, case.question
    sides = link.slot.statement.sides
    last = sides[-1].node
    is_set = sides[-2:-1] == (link.right,) and link.slot.statement.relations[-1].kind == "="
    if last is None or case.is_bound or not (is_zero(last) and is_set):
        return ""
    follows = case.is_proved(Question(question.right, last, ((question.left, last),)))
    return "the two sides differ, but they are zero at the same points" * follows


def _earlier_slip(case: Case) -> str:
    line = case.step.link.line
    sound = line and line.sound and line.sound.node
    agrees = sound is not None and case.is_proved(case.question._replace(left=sound))
    before = case.step.link.before
    slope = before.head.node if before and before.is_false and case.source.zeroed else None
    if slope is not None and case.env.differentiates(slope):
        agrees |= case.is_proved(case.question._replace(previous=((slope, zero_at(slope)),)))
    return "it agrees with the line before the false one, so the slip is there" * agrees


def _one_solution(case: Case) -> str:
    claim, context = case.setting.claim, case.setting.full
    if not (case.source.previous and name_of(case.question.left) and context.premises):
        return ""
    if case.outcome.judgement.repair:
        return ""  # the line before has another formula as its only solution
    *others, before = context.premises
    apart = [one for one in others if not is_proved(before, context.changed(premises=(one,)))]
    if not is_proved(before, context.changed(premises=(*apart, claim))):
        return ""
    is_refuted = explained(case.outcome).judgement.verdict == Verdict.REFUTED
    return "it solves the equation before, but is not its only solution" * is_refuted


def _out_of_scope(case: Case) -> str:
    env, question, setting = case.env, case.question, case.setting
    names = question.names | reach(setting.claim.sides, setting.full.definitions)
    ended = sorted(env.out_of_scope(names), key=lambda one: -one.nodes[0].start)
    later = case.ahead(env, names, case.step.link.right.end)
    doubted = [*later, *ended]
    if is_arithmetic_slip(case.outcome):
        # The number of some example could only wipe out the term at fault.
        defined = {one.symbol.name for one in setting.full.definitions}
        doubted = [
            one
            for one in doubted
            if name_of(one.nodes[0]) in defined or not is_closed(one.nodes[-1])
        ]
    doubted = doubted[:_MOST_OUT_OF_SCOPE]
    for extra in dict.fromkeys([*((one,) for one in doubted), *[tuple(doubted)] * bool(doubted)]):
        if case.is_proved(question._replace(extra=(*question.extra, *extra))):
            first = extra[0]
            sign = Relation(first.detail).latex if first.kind == "bound" else "="
            said = f" {sign} ".join(map(spelt, first.nodes))
            if first.kind == "curvature":
                said = f"{spelt(first.nodes[0])} is {first.detail}"
            said += f" is {first.property}" * bool(first.property)
            if first.support == "unproved":
                return f"it holds if {said}, which the text claims but does not establish here"
            return f"it holds if {said}, which the text says elsewhere; restate it if it holds here"
    return ""


def _stray_property(case: Case) -> str:
    """Words nearby name a property, and it was not read of which symbol."""
    env, claim, context = case.env, case.setting.claim, case.setting.full
    recent = [(x, at) for x, at in env.strays if env.place.ordinal - at.ordinal <= _STRAY_REACH]
    near = (value for value, at in recent if env.is_near(at))
    symbols = free_symbols(*(unfold(side, context.definitions) for side in claim.sides))
    matrices = [one for one in symbols if not (one.shape.is_scalar or one.shape.is_vector)]
    for value, symbol in product(dict.fromkeys(near), matrices[:_MOST_OUT_OF_SCOPE]):
        fact = Fact(symbol, value)
        is_open = fact not in context.denied and (
            symbol.shape.is_square or value not in _OF_SQUARES
        )
        if is_open and is_proved(claim, context.changed(facts=(*context.facts, fact))):
            wanted = f"${shown(symbol.name)}$ is {value}"
            return f"it holds if {wanted}, which words nearby may say; add `symderive: {wanted}`"
    return ""


def _square_if_orthogonal(case: Case) -> str:
    """Authors call thin matrices orthogonal too, so an undeclared one was read as rectangular."""
    loose = [
        one.nodes[0]
        for one in case.setting.sources
        if one.kind == "fact" and one.property is Property.ORTHOGONAL
        for symbol in free_symbols(*(fact.term for fact in case.setting.full.facts))
        if symbol.name == name_of(one.nodes[0]) and not symbol.shape.is_square
        if any(map(has_unknown, symbol.shape))
    ]
    if not loose:
        return ""
    env = case.env.copy()
    for node in loose:
        env.scope.declare_square(node)
    name = spelt(loose[0])
    reason = f"it holds if {name} is square; if so, add `symderive: ${name}$ is square`"
    return reason * examine(env, case.question, refute=False).accepted


def _former_function(case: Case) -> str:
    formers = (case.env.former.get(name) for name in sorted(case.question.names))
    for former in (one for one in formers if one and one.kind == "function"):
        env = case.env.copy()
        env.scope.define_function(*former.nodes)
        if examine(env, case.question, refute=False).accepted:
            return f"it holds with another formula that the text gives for {spelt(former.nodes[0])}"
    return ""


def _held_fixed(case: Case) -> str:
    """A model such as y = Xw may describe data, which a derivative holds fixed."""
    setting, context = case.setting, case.setting.full
    models = {name_of(one.nodes[0]) for one in setting.sources if one.support == "supposed"}
    kept = tuple(one for one in context.definitions if one.symbol.name not in models)
    if kept == context.definitions or not binds(setting.claim.sides):
        return ""
    name = min(one.symbol.name for one in context.definitions if one not in kept)
    reason = f"it holds if {shown(name)} is held fixed, but the text gives it a formula"
    return reason * is_proved(setting.claim, context.changed(definitions=kept))


def _drift(case: Case) -> str:
    """A hat or a font that comes and goes."""
    claim, context = case.setting.claim, case.setting.full
    sides = [*claim.sides, *(side for one in context.premises for side in one.values)]
    pairs = [
        (one, other)
        for one, other in combinations(free_symbols(*sides), 2)
        if one.shape == other.shape and _plain(one.name) == _plain(other.name)
        if not all(case.env.binding(symbol.name).declared for symbol in (one, other))
    ]

    def merged(side: Term) -> Term:
        for one, other in pairs:
            side = rename(side, other, one)
        return side

    context = context.changed(premises=tuple(one.mapped(merged) for one in context.premises))
    # A step that one edit makes right with the names apart has no need of them as one.
    if not pairs or case.outcome.judgement.repair or not is_proved(claim.mapped(merged), context):
        return ""
    return f"it holds only if {pairs[0][0].name} and {pairs[0][1].name} are one symbol"


def _plain(name: str) -> str:
    name = unstarred(name)
    return stem(name) + name[len(head_of(name)) :]


Excuses = dict[str, Callable[[Case], str]]

QUICK: Excuses = {
    "alternative": _alternative,
    "rounded": _rounded,
    "guessed-notation": _other_units,
    "one-case": _one_case,
}
# These cost proofs, so they are tried only on a step that would otherwise be reported.
SLOW: Excuses = {
    "same-optimum": _same_optimum,
    "same-zeros": _same_zeros,
    "earlier-slip": _earlier_slip,
    "one-solution": _one_solution,
    "out-of-scope": _out_of_scope,
    "unread-prose": _stray_property,
    "guessed-shape": _square_if_orthogonal,
    "other-definition": _former_function,
    "held-fixed": _held_fixed,
    "drifting-name": _drift,
}


def excuse_for(case: Case, excuses: Excuses) -> tuple[str, str] | None:
    """The code and the message of the first that applies."""
    return next(((code, why) for code, excuse in excuses.items() if (why := excuse(case))), None)
