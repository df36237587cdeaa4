"""The guesses that the reading of a false step rests on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive.documents.binding.contexts import Setting, binds, reach, sides_of
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.moments import is_moment
from symderive.documents.binding.spectra import SPECTRAL
from symderive.documents.deciding.decide import dependent_pairs
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.deciding.steps import labels_cited
from symderive.documents.prose.stances import CLAIMING
from symderive.documents.roles.steps import Role
from symderive.documents.trees import (
    applications,
    function_named,
    is_analytic,
    is_derivative,
    is_instance,
    mentions,
    shown,
)
from symderive.documents.triage.bounds import restrictions_on
from symderive.documents.triage.chain_rules import is_treated_as_arbitrary, may_be_partial
from symderive.documents.triage.excuses import FORCE, Case
from symderive.documents.triage.slips import edited_names, is_mended_to_nothing
from symderive.judge.decide import is_proved
from symderive.latex.elaborate.readings import OF_STRUCTURE, GuessKind
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, is_bold, name_of, spelt, stem, undecorated
from symderive.terms import (
    Call,
    Covariance,
    Differential,
    Entry,
    Expectation,
    GaussianDensity,
    Inner,
    Optimum,
    Symbol,
    children,
    free_names,
    holds,
    subterms,
)
from symderive.terms.unify import has_unknown

_NO_NAME: frozenset[str] = frozenset()
# For how many sentences the numbers of an example are surely still meant in another block.
_FRESH = 6
# The rules by which an equation is a claim for want of any other sign.
_LONE = ("same-symbols", "asserted")


class Doubt(NamedTuple):
    """The text may mean more by the `names` than was read; with None, by any name.

    That matters only if the failure depends on them. A `firm` doubt is about the step itself.
    """

    code: str
    message: str
    names: frozenset[str] | None = None
    firm: bool = False

    def bears_on(self, edited: frozenset[str] | None) -> bool:
        """`edited` are the names that the failure depends on, or None if that is not known."""
        if self.firm or edited is None:
            return True
        return bool(edited if self.names is None else edited & self.names)


def doubts_about(case: Case) -> Iterator[Doubt]:
    if case.outcome.rough:
        yield Doubt(*case.outcome.rough, firm=True)
    yield from _of_role(case)
    yield from _of_functions(case)
    if case.outcome.restated is not None:
        yield from _of_guesses(case)
        yield from (Doubt(*doubt) for doubt in case.outcome.doubts)
        yield from _of_words(case)
        yield from _of_symbols(
            case._replace(outcome=Outcome(case.outcome.judgement, case.outcome.restated))
        )
        return
    yield from _of_reading(case)
    yield from _of_words(case)
    if case.is_bound:
        yield from (Doubt(code, message) for code, message in restrictions_on(case))
        yield from _of_quoted_bound(case)
    else:
        yield from _of_symbols(case)


def _of_role(case: Case) -> Iterator[Doubt]:
    step, setting = case.step, case.setting
    if step.role is Role.UNCLEAR:
        message = "it may be a claim or a condition; add `symderive: claim` or `symderive: given`"
        yield Doubt("unclear-role", message, firm=True)
    link = step.link
    if (
        not (link.slot.display or link.line or link.cues.stance in CLAIMING)
        and step.rule != "calculation"
        and not case.source.posed
        and not case.env.differentiates(link.pair[0])
    ):
        message = "it stands in passing, and may say what its symbols are"
        yield Doubt("unclear-role", f"{message}; {FORCE}")
    if step.rule == "restated-name":
        message = "it differs from the name's definition, and may replace that"
        old = case.env.definition_of(function_named(link.pair[0]))
        is_same = link.slot.display or link.cues.stance == "cited"
        is_elsewhere = old is not None and not (is_same or case.env.is_near(old.place))
        yield Doubt("unclear-role", f"{message}; {FORCE}", _NO_NAME, is_elsewhere)
    zeroed = [source for source in step.sources if source.zeroed]
    is_unworked = case.source.zeroed and is_derivative(case.source.previous[0][0])
    if case.source.zeroed and (len(zeroed) > 1 or is_unworked and step.role is not Role.RESULT):
        message = "it is not plain which derivative is zero, and it follows from none"
        yield Doubt("unclear-objective", message, None if len(zeroed) > 1 else _NO_NAME)
    if any(
        one.support == "unproved" and one.kind in ("definition", "mean", "covariance")
        for one in setting.sources
    ):
        yield Doubt("unproved-line", "it fails under an earlier line that is not proved", _NO_NAME)
    for one in (one for one in setting.sources if one.kind in ("definition", "model")):
        age = case.env.place.ordinal - one.place.ordinal
        is_old = age > (_FRESH if one.place.section != case.env.place.section else 3 * _FRESH)
        if is_instance(one.nodes[1]) and is_old and not _is_mended_without(case, one):
            message = f"{spelt(one.nodes[0])} may no longer have the value of an earlier example"
            # Among numbers, some change of a number mends anything.
            yield Doubt("out-of-scope", message, firm=not mentions(one.nodes[1]))
    if gap := case.outcome.gap or setting.unmet:
        yield Doubt("unused-hypothesis", gap)


def _is_mended_without(case: Case, definition: Hypothesis) -> bool:
    """Whether the repaired step holds for any value of the name."""
    repair, context = case.outcome.judgement.repair, case.setting.full
    if repair is None or repair.relation or case.outcome.final:
        return False
    name = name_of(definition.nodes[0])
    others = tuple(one for one in context.definitions if one.symbol.name != name)
    mended = case.setting.claim.changed(**{repair.side: repair.term})
    return others != context.definitions and is_proved(mended, context.changed(definitions=others))


def _of_functions(case: Case) -> Iterator[Doubt]:
    """The text may have given a function a formula that was not taken up."""
    for side in case.step.link.pair:
        heads = [name_of(head) or "" for head, _ in applications(side)]
        heads += [f"\\{part.text}" for part in side.walk() if part.kind == "operator"]
        for head in heads:
            is_function = head in case.env.scope.functions or head not in mentions(side)
            if is_function and (why := case.env.said_of(head, "unreadable")):
                message = f"the meaning of {shown(head)} is not settled: {why}"
                yield Doubt("unread-formula", message, firm=True)


def _of_guesses(case: Case) -> Iterator[Doubt]:
    for guess in case.setting.reading.guesses:
        yield Doubt(guess.kind, guess.message, guess.names or None, guess.kind in OF_STRUCTURE)


def _of_reading(case: Case) -> Iterator[Doubt]:
    setting, judgement = case.setting, case.outcome.judgement
    if wanted := _independence(setting):
        message = f"it holds for independent variables; if that is meant, add `symderive: {wanted}`"
        yield Doubt("unstated-independence", message)
    yield from _of_guesses(case)
    for tie in setting.reading.conventions:
        whole = tie.value.operand if isinstance(tie.value, Entry) else None
        if isinstance(whole, Symbol) and whole.shape.is_vector and case.env.is_declared(whole.name):
            continue  # a_i is nothing but an entry of a declared vector a, in whatever font
        stated = f"${latex(tie.symbol)} := {latex(tie.value)}$"
        message = f"the text does not state that {stated}; add `symderive: {stated}`"
        yield Doubt(GuessKind.TIE, message, free_names(tie.value) | {tie.symbol.name})
    fonts: dict[str, str] = {}
    for part in (part for side in setting.claim.sides for part in subterms(side)):
        is_letter = isinstance(part, Symbol) and part.name == head_of(part.name) == undecorated(
            part.name
        )
        if (
            isinstance(part, Symbol)
            and is_letter
            and is_bold(other := fonts.setdefault(stem(part.name), part.name)) != is_bold(part.name)
        ):
            message = f"{part.name} and {other} may be one symbol"
            yield Doubt("drifting-name", message)
    parts = (part for side in setting.claim.sides for part in subterms(side))
    if any(isinstance(part, Inner) and part.left.shape.is_scalar for part in parts):
        message = "an inner product is taken of numbers, which may stand for functions"
        yield Doubt(GuessKind.NOTATION, message, firm=True)
    left, right = (holds(side, Differential) for side in setting.claim.sides)
    if left and not right and free_names(setting.claim.right):
        message = "only one side holds a differential, so the d may be part of a name"
        yield Doubt(GuessKind.SCALAR_OR_OPERATOR, message, firm=True)
    averaged = [any(map(is_moment, subterms(side))) for side in setting.claim.sides]
    for random in setting.full.randoms if averaged[0] != averaged[1] else ():
        if random.covariance is None and not (
            random.mean and holds(setting.claim.left, Expectation)
        ):
            message = f"the law of {shown(random.symbol.name)} is not stated, and this may state it"
            yield Doubt("unclear-role", message, _NO_NAME)
    if name := setting.guessed:
        message = f"the text does not say what is random; add `symderive: ${shown(name)}$ random`"
        yield Doubt("guessed-random", message)
    for need in judgement.needs:
        # A condition is the author's omission only if the symbol was declared, and plainly.
        names = free_names(need.term)
        is_plain = all(case.env.is_declared(x) and case.env.binding(x).declared for x in names)
        # That the weight of a penalty is positive goes without saying.
        is_weight = need.term.shape.is_scalar and any(
            holds(x, Optimum) for x in setting.claim.sides
        )
        if is_weight or not is_plain:
            wanted = f"${latex(need.term)}$ is {need.property}"
            message = f"it holds if {wanted}; if that is meant, add `symderive: {wanted}`"
            yield Doubt("unstated-property", message, firm=True)
    if slope := may_be_partial(setting):
        message = f"{latex(slope)} may hold the other named quantities fixed; {FORCE}"
        yield Doubt(GuessKind.DEPENDENCE, message, firm=True)
    is_derived = case.step.role is Role.CONSEQUENCE and not any(averaged)
    before = setting.full.premises[-1].values if is_derived and setting.full.premises else ()
    solved = {part for side in before for part in subterms(side)}
    terms = [*setting.claim.sides, *(one.value for one in setting.full.definitions)]
    shaped = {one.function for one in setting.full.curvatures}
    for call in (part for term in terms for part in subterms(term)):
        if isinstance(call, GaussianDensity) and has_unknown(children(call)[0].shape.rows):
            yield Doubt(GuessKind.SHAPE, "the dimension of the Gaussian is not stated", _NO_NAME)
        if isinstance(call, Call) and call.body is None and call not in solved:
            if is_treated_as_arbitrary(call, case.outcome):
                continue
            if call.name in shaped and not case.env.said_of(call.name.partition("(")[0], "unread"):
                continue
            # An activation is read at one entry of a parameter, which the author never wrote.
            is_inner = any(name.startswith("\\underline{u}") for name in free_names(call))
            named = call.name.replace("#1", "u") if is_inner else latex(call)
            message = f"{named} has no formula; add `symderive: {named} := …`"
            yield Doubt("unknown-function", message, free_names(call))


def _independence(setting: Setting) -> str:
    """The directive with which the step is proved, if independence is all that it lacks."""
    context = setting.full
    pairs = dependent_pairs(context)
    written = (setting.claim.right, *(one.value for one in context.definitions))
    parts = (part for term in written for part in subterms(term))
    if any(isinstance(part, Covariance) and len(set(children(part))) > 1 for part in parts):
        return ""  # nobody writes out a covariance that they take to be zero
    apart = context.changed(independent=(*context.independent, *pairs))
    if not pairs or not is_proved(setting.claim, apart):
        return ""
    return "; ".join("${}$ and ${}$ are independent".format(*map(shown, pair)) for pair in pairs)


def _of_words(case: Case) -> Iterator[Doubt]:
    link, cues = case.step.link, case.step.link.cues
    # To drop a term is how most bounds are got.
    is_bounding = case.is_bound and cues.loosely.startswith(("drop", "discard", "omit"))
    is_substituting = cues.loosely.startswith(("rescal", "scal")) and is_analytic(
        case.question.left
    )
    # Where a ∝ stands in the same chain, the word is about that sign.
    is_signed = cues.loosely.startswith("proportional") and link.relation.kind != "propto"
    is_signed &= any(sign.kind == "propto" for sign in link.slot.statement.relations)
    if cues.loosely and not (is_signed or (is_bounding or is_substituting) and not cues.constant):
        message = f'the text\'s "{cues.loosely}" may mean that the sides are not equal; {FORCE}'
        yield Doubt("loose-equality", message, firm=True)
    is_solving = case.source.previous or any(
        isinstance(side, Optimum) for side in case.setting.claim.sides
    )
    word = cues.appeal or ("optimum" if cues.result == "optimum" and not is_solving else "")
    is_spectral = any(one.detail == SPECTRAL for one in case.setting.sources)
    is_read = is_spectral and word.startswith(("eigen", "singular", "spectr", "svd"))
    if word and case.step.rule != "after-arrow" and not is_read:
        message = f'the text\'s "{word}" may bring in something that no formula states; {FORCE}'
        yield Doubt("unread-prose", message)
    is_at_zero = cues.zeroing or bool(
        case.source.previous and link.before and link.before.is_stationary
    )
    if cues.conditional and case.env.last_supposition != case.env.place.sentence and not is_at_zero:
        # A condition may leave a bound only its case of equality, or be there to be contradicted.
        message = f"it is stated under a condition that was not read; {FORCE}"
        yield Doubt("unread-prose", message, firm=case.is_bound)
    is_lone = (
        not case.is_bound and link.line is None and not link.chained and case.step.rule in _LONE
    )
    is_far = edited_names(case.outcome) is None or is_mended_to_nothing(case.outcome)
    is_unfolded = case.setting.full.definitions and not _is_recurrence(case.setting)
    is_free = not (binds(case.setting.claim.sides) or is_unfolded)
    if cues.other_matter and is_lone and is_far and is_free:
        message = f'the words before it ("{cues.other_matter}") may make it a condition; {FORCE}'
        yield Doubt("unread-prose", message, firm=True)
    if any(label not in case.env.labelled for label in labels_cited(link)):
        message = f"it cites something that was not read; {FORCE}"
        yield Doubt("unread-reference", message, _NO_NAME)


def _of_quoted_bound(case: Case) -> Iterator[Doubt]:
    """A bound in running text between unrelated things is what the author knows of them."""
    link, setting = case.step.link, case.setting
    is_alone = not (link.slot.display or link.line or link.chained)
    is_sign = not all(map(free_names, setting.claim.sides)) and not setting.full.definitions
    if is_alone and case.step.rule == "asserted" and (sides_of(setting).are_apart or is_sign):
        message = f"it may repeat something that is known of its symbols; {FORCE}"
        yield Doubt("unclear-role", message, _NO_NAME)


def _is_recurrence(setting: Setting) -> bool:
    """Whether the sides hold different members of one sequence, as x_t and x_{t-1} are."""
    left, right = (
        {part for part in subterms(side) if isinstance(part, Symbol)}
        for side in setting.claim.sides
    )
    return any(
        head_of(one.name) == head_of(other.name) for one in left - right for other in right - left
    )


def _of_symbols(case: Case) -> Iterator[Doubt]:
    env, setting = case.env, case.setting
    sides = sides_of(setting)
    lonely, names = sides.lonely, sides.both
    if case.source.previous:
        before = [sides_of(setting, premise).both for premise in setting.full.premises[-1:]]
        lonely, names = names.difference(*before), names.union(*before)
    is_apart = (
        lonely if case.source.previous else sides.are_apart or _may_be_condition(case, lonely)
    )
    if is_apart and all(one.detail != SPECTRAL for one in setting.sources):
        message = "its sides differ in their symbols, so it may be a condition"
        yield Doubt("unclear-role", f"{message}; {FORCE}", _NO_NAME)
    for name in sorted(names | reach(setting.claim.sides, setting.full.definitions)):
        if why := env.said_of(name, "unreadable"):
            message = f"the meaning of {shown(name)} is not settled: {why}"
            yield Doubt("unread-formula", message, frozenset([name]))
    averaged = any(is_moment(part) for side in setting.claim.sides for part in subterms(side))
    for name in sorted(names):
        own, is_declared = frozenset([name]), env.was_declared(name)
        define = f"add `symderive: {shown(name)} := …`, or declare it"
        is_lonely = name in lonely and not is_declared
        # What was supposed in words may be just what the line before the arrow spells out.
        is_spelt_out = (
            case.step.rule == "after-arrow" and env.said_of(name, "unread") == "restriction"
        )
        if (env.said_of(name, "unread") and not is_spelt_out) or (
            is_lonely and env.said_of(name, "named")
        ):
            message = f"words describe {shown(name)}, and no formula does; {define}"
            yield Doubt("unread-prose", message, own)
        elif is_lonely and not (averaged and name in env.scope.constants):
            message = f"{shown(name)} stands on one side only, and is not defined; {define}"
            yield Doubt("undefined-name", message, own)
        elif is_declared:
            continue
        elif kin := [other for other in sorted(names) if _may_be_tied(name, other)]:
            yield Doubt(
                GuessKind.TIE, f"{shown(name)} may be tied to {shown(kin[0])}; {define}", own
            )
        elif env.binding(head_of(name)).spoken > 1:
            message = f"the prose may say more of {shown(name)} than was read; declare it"
            yield Doubt("unread-prose", message, _NO_NAME)


def _may_be_condition(case: Case, lonely: frozenset[str]) -> bool:
    """A symbol may drop out of an identity, if the text has just said that it is arbitrary."""
    env = case.env
    if any(map(is_moment, subterms(case.setting.claim.left))):
        lonely -= env.scope.constants
    if not lonely or binds(case.setting.claim.sides):
        return False
    marks = [env.binding(name).declared for name in lonely]
    is_fresh = all(one and env.place.ordinal - one.place.ordinal <= _FRESH for one in marks)
    is_named = any(env.binding(name).named for name in lonely)
    return not is_fresh or is_named


def _may_be_tied(name: str, other: str) -> bool:
    """As a_i is to A, or x̄ to x_i; but μ_1 and μ_2 are just two vectors."""
    if name == other or stem(name).lower() != stem(other).lower():
        return False
    scripted = [one != head_of(one) for one in (name, other)]
    if stem(name) != stem(other):
        return any(scripted)
    return head_of(name) != head_of(other) or not all(scripted)
