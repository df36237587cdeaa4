"""Why a counterexample may not count: the text may mean more by a symbol than was read."""

from __future__ import annotations

from itertools import combinations

from symderive.documents.contexts import Setting, reach, sides_of
from symderive.documents.knowledge import Knowledge
from symderive.documents.links import Link
from symderive.documents.moments import is_moment
from symderive.documents.slips import ARITHMETIC, is_rounded, slip_of
from symderive.documents.trees import applications, mentions, names_of, unstarred
from symderive.documents.trial import Answer, dependent_pairs
from symderive.judge.decide import is_proved
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, name_of, stem, template_of
from symderive.terms import (
    Apply,
    Call,
    Equation,
    Optimum,
    free_indices,
    free_names,
    free_symbols,
    rename,
    subterms,
)

_FORCE = "add `symderive: claim` to judge it as written"
_PIECEWISE = ("abs", "sign", "sqrt", "relu")
# For how many sentences a declaration is surely still meant.
_FRESH = 3


def excuse_for(link: Link, answer: Answer) -> str:
    """Why a false step is no alarm, however near it is to a true one."""
    setting, cues = answer.setting, link.cues
    assert setting is not None
    sides = setting.claim.values
    stated = [node for source in setting.sources for node in source.nodes]
    if cues.doubted:
        return f"the text puts it as a question, or as a mistake; {_FORCE}"
    if is_rounded(answer, *link.pair, *stated):
        return "the sides differ, but decimals may have been rounded"
    bound = cues.provisos & (mentions(link.pair[0]) | mentions(link.pair[1]))
    indices = {index.name for side in sides for index in free_indices(side)}
    parts = [part for side in sides for part in subterms(side)]
    is_piecewise = any(isinstance(part, Apply) and part.function in _PIECEWISE for part in parts)
    if cases := bound if is_piecewise else bound & indices:
        return f"it is stated for some values of {min(cases)} only; {_FORCE}"
    if all(isinstance(side, Optimum) and side.kind in ("min", "max") for side in sides):
        located = Equation(*(side.changed(kind="arg" + side.kind) for side in sides))
        if is_proved(located, setting.full):
            return "the two problems have one solution but not one value; write argmin or argmax"
    return ""


def excuse_for_shapes(known: Knowledge, link: Link) -> str:
    """Why shapes that clash are no alarm."""
    if known.broadcasts:
        return "unless it broadcasts, which is not read"
    if link.cues.doubted:
        return "but the text does not assert it"
    for head, inside in (pair for side in link.pair for pair in applications(side)):
        if name_of(inside) and name_of(head) not in known.scope.functions:
            return f"unless {name_of(head)} is a function of {name_of(inside)}"
    shapes = filter(None, map(known.scope.shape_of, names_of(*link.pair).values()))
    for letter in sorted({x for shape in shapes for size in shape for x in size.letters}):
        if letter in known.definitions or letter in known.clouded or known.premises_about([letter]):
            return f"unless what the text says of {letter} makes the sizes equal"
    return ""


def may_be_reused(known: Knowledge, link: Link, failure: Failure) -> bool:
    """Whether a clash rests on words such as "the vector", or is inline and far from its cause."""
    is_vague, display = "?" in failure.reason, link.slot.display
    if display and not is_vague:
        return False
    names = names_of(*link.pair).items()
    keys = {key for name, node in names for key in (name, head_of(name), template_of(node))}
    places = [known.declared[key][1] for key in keys if key in known.declared]
    ages = [known.place.sentence - place.sentence for place in places]
    is_claimed = display or link.cues.stance == "asserted"
    return (is_vague and not is_claimed) or max(ages, default=0) > _FRESH


def doubt_about(known: Knowledge, link: Link, answer: Answer, *, solving: bool) -> str:
    """Why a refuted or conditional step must stay unchecked, with what would settle it."""
    setting, judgement, cues = answer.setting, answer.judgement, link.cues
    assert setting is not None
    slip, reading = slip_of(answer), setting.reading
    if reading.conventions and not (slip in ARITHMETIC and _is_mended_alone(setting, judgement)):
        tie = reading.conventions[0]
        stated = f"{latex(tie.symbol)} := {latex(tie.value)}"
        return f"it fails if {stated}, which the text does not state; add `symderive: {stated}`"
    if cues.loosely and (slip != "sign" or cues.loosely in ("sign", "mod", "modulo")):
        return f'the text\'s "{cues.loosely}" may mean that the sides are not equal; {_FORCE}'
    if slip == "sign":
        return ""
    far = [one for one in setting.sources if not known.is_near(one.place) and one.kind != "fact"]
    if slip == "number" and (not far or _is_mended_alone(setting, judgement)):
        return ""
    if doubt := _if_independent(setting):
        return doubt
    if reading.guesses:
        return reading.guesses[0].message
    if far:
        return f"it fails under a statement of another section, which may not reach here; {_FORCE}"
    if answer.gap or setting.unmet:
        return answer.gap or setting.unmet
    if judgement.verdict == Verdict.CONDITIONAL and (doubt := _unstated(known, judgement)):
        return doubt
    optimises = solving or any(isinstance(side, Optimum) for side in setting.claim.values)
    cites = "reference" if "ref" in link.relation.note or (cues.cites and not slip) else ""
    if appeal := cues.appeal or cites or ("" if optimises else cues.optimality):
        return f'the text\'s "{appeal}" may bring in something that no formula states; {_FORCE}'
    if setting.guessed:
        return f"the text does not say what is random; add `symderive: {setting.guessed} random`"
    doubt = _unknown_function(setting) or _drift(setting) or _unsettled(known, setting, solving)
    return doubt or ("" if slip else _much_discussed(known, setting))


def _if_independent(setting: Setting) -> str:
    pairs = dependent_pairs(setting.full)
    apart = setting.full.changed(independent=(*setting.full.independent, *pairs))
    if not pairs or not is_proved(setting.claim, apart):
        return ""
    wanted = "{} and {} are independent".format(*map(_shown, pairs[0]))
    return f"it holds if {wanted}; if that is meant, add `symderive: {wanted}`"


def _is_mended_alone(setting: Setting, judgement: Judgement) -> bool:
    """Whether the repaired step holds whatever its names are defined to be."""
    assert judgement.repair is not None
    mended = setting.claim.changed(**{judgement.repair.side: judgement.repair.term})
    guessed = setting.reading.conventions or setting.lean.definitions
    kept = tuple(one for one in setting.lean.definitions if one not in guessed)
    return is_proved(mended, setting.lean.changed(definitions=kept))


def _much_discussed(known: Knowledge, setting: Setting) -> str:
    for name in sorted(sides_of(setting).both):
        if not known.is_declared(name) and known.spoken[head_of(name)] > 1:
            return f"the prose may say more of {_shown(name)} than was read; declare it"
    return ""


def _unstated(known: Knowledge, judgement: Judgement) -> str:
    """A condition is the author's omission only if the symbol was declared, and plainly."""
    for need in judgement.needs:
        for name in sorted(free_names(need.term)):
            role = known.said_of(name, known.described)
            if name not in known.declared or not known.is_declared(name) or role not in ("", "the"):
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
        if name in lonely and not (averaged and name in known.scope.constants):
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
