"""Why a counterexample may not count: the text may mean more by a symbol than was read."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from symderive.documents.contexts import Setting, free_of_definitions, reach
from symderive.documents.knowledge import Knowledge
from symderive.documents.moments import is_moment
from symderive.documents.trees import unstarred
from symderive.documents.trial import Answer
from symderive.judge.judge import is_proved
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.names import head_of, stem
from symderive.latex.printer import latex
from symderive.terms import (
    Add,
    Call,
    Equation,
    Negate,
    Number,
    Product,
    Quotient,
    Symbol,
    Term,
    children,
    free_names,
    free_symbols,
    rational,
    rename,
    subterms,
)

_FORCE = "add `symderive: claim` to judge it as written"


class Sides(NamedTuple):
    """The undefined names that each side of a claim rests on."""

    left: frozenset[str]
    right: frozenset[str]

    @property
    def both(self) -> frozenset[str]:
        return self.left | self.right

    @property
    def lonely(self) -> frozenset[str]:
        return self.left ^ self.right


def sides_of(setting: Setting, equation: Equation | None = None) -> Sides:
    context = setting.full
    found = []
    for side in (equation or setting.claim).values:
        names = free_of_definitions([side], context.definitions)
        moments = [
            term
            for random in context.randoms
            if random.symbol.name in names
            for term in (random.mean, random.covariance)
            if term is not None
        ]
        names |= free_of_definitions(moments, context.definitions)
        found.append(names - {random.symbol.name for random in context.randoms})
    return Sides(*found)


def is_arithmetic_slip(answer: Answer) -> bool:
    """A sign or a number mends the step, and no property of a symbol would excuse that."""
    repair = answer.judgement.repair
    if repair is None or answer.setting is None or answer.judgement.verdict != Verdict.REFUTED:
        return False
    written = getattr(answer.setting.claim, repair.side)
    return list(_skeleton(written)) == list(_skeleton(repair.term))


def _skeleton(term: Term) -> Iterator[object]:
    if isinstance(term, Symbol):
        yield term
    elif rational(term) is None:
        if not isinstance(term, Add | Negate | Number | Product | Quotient):
            yield type(term)
        for child in children(term):
            yield from _skeleton(child)


def doubt_about(known: Knowledge, answer: Answer, appeal: str, *, solving: bool = False) -> str:
    """Why a refuted or conditional step must stay unchecked, with what would settle it."""
    setting, judgement = answer.setting, answer.judgement
    assert setting is not None
    reading = setting.reading
    if reading.doubts:
        return reading.doubts[0]
    if reading.conventions:
        tie = reading.conventions[0]
        stated = f"{latex(tie.symbol)} := {latex(tie.value)}"
        return f"it fails if {stated}, which the text does not state; add `symderive: {stated}`"
    far = [one for one in setting.sources if not known.is_near(one.place) and one.kind != "fact"]
    if is_arithmetic_slip(answer) and not (far and _needs_equations(setting, judgement)):
        return ""
    if far:
        return f"it fails under a statement of another section, which may not reach here; {_FORCE}"
    if answer.gap:
        return answer.gap
    if judgement.verdict == Verdict.CONDITIONAL and (doubt := _unstated(known, judgement)):
        return doubt
    if appeal:
        return f'the text\'s "{appeal}" may bring in something that no formula states; {_FORCE}'
    if setting.guessed:
        return f"the text does not say what is random; add `symderive: {setting.guessed} random`"
    return _unknown_function(setting) or _drift(setting) or _unsettled(known, setting, solving)


def _needs_equations(setting: Setting, judgement: Judgement) -> bool:
    assert judgement.repair is not None
    mended = setting.claim.changed(**{judgement.repair.side: judgement.repair.term})
    return not is_proved(mended, setting.lean.changed(definitions=()))


def _unstated(known: Knowledge, judgement: Judgement) -> str:
    """A condition is the author's omission only if the symbol was declared, and plainly."""
    for need in judgement.needs:
        for name in sorted(free_names(need.term)):
            role = known.said_of(name, known.described)
            if not known.is_declared(name) or role not in ("", "the"):
                wanted = f"{latex(need.term)} is {need.property}"
                return f"it holds if {wanted}; if that is meant, add `symderive: {wanted}`"
    return ""


def _unknown_function(setting: Setting) -> str:
    terms = [*setting.claim.values, *(one.value for one in setting.full.definitions)]
    for part in (part for term in terms for part in subterms(term)):
        if isinstance(part, Call) and part.body is None:
            return f"{latex(part)} has no formula; add `symderive: {latex(part)} := …`"
    return ""


def _drift(setting: Setting) -> str:
    """A hat or a font that comes and goes."""
    sides = [*setting.claim.values, *(s for one in setting.full.premises for s in one.values)]
    pairs = [
        (one, other)
        for one, other in combinations(free_symbols(*sides), 2)
        if one.shape == other.shape and _plain(one.name) == _plain(other.name)
    ]
    if not pairs:
        return ""

    def merged(equation: Equation) -> Equation:
        for one, other in pairs:
            equation = Equation(*(rename(side, other, one) for side in equation.values))
        return equation

    context = setting.full.changed(premises=tuple(map(merged, setting.full.premises)))
    if not is_proved(merged(setting.claim), context):
        return ""
    return f"it holds only if {pairs[0][0].name} and {pairs[0][1].name} are one symbol"


def _plain(name: str) -> str:
    name = unstarred(name)
    return stem(name) + name[len(head_of(name)) :]


def _unsettled(known: Knowledge, setting: Setting, solving: bool) -> str:
    sides = sides_of(setting)
    lonely, names = sides.lonely, sides.both
    if solving:
        before = [sides_of(setting, premise).both for premise in setting.full.premises[-1:]]
        lonely = names.difference(*before)
        names = names.union(*before)
    everything = reach(setting.claim.values, setting.full.definitions)
    for name in sorted(names | everything):
        if cloud := known.said_of(name, known.clouded):
            return f"the meaning of {_shown(name)} is not settled: {cloud}"
    averaged = any(is_moment(part) for side in setting.claim.values for part in subterms(side))
    for name in sorted(names):
        role = known.said_of(name, known.described)
        define = f"add `symderive: {_shown(name)} := …`, or declare it"
        if role and (role != "the" or (name in lonely and not known.is_declared(name))):
            return f"words describe {_shown(name)}, and no formula does; {define}"
        if known.is_declared(name):
            continue
        if name in lonely and not (averaged and name in known.constants):
            return f"{_shown(name)} stands on one side only, and is not defined; {define}"
        if kin := [other for other in sorted(names) if _may_be_tied(name, other)]:
            return f"{_shown(name)} may be tied to {_shown(kin[0])}; {define}"
    return ""


def _may_be_tied(name: str, other: str) -> bool:
    """As a_i is to A, or x̄ to x_i; but μ_1 and μ_2 are just two vectors."""
    if name == other or stem(name).lower() != stem(other).lower():
        return False
    scripted = [one != head_of(one) for one in (name, other)]
    if stem(name) != stem(other):
        return any(scripted)
    return head_of(name) != head_of(other) or not all(scripted)


def _shown(name: str) -> str:
    return name.replace("#1", "i").replace("#2", "j")
