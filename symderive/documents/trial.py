"""One step put to the judge under every reading, with no more of the text than it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from symderive.documents.contexts import Setting, binds, sides_of
from symderive.documents.gathering import Question, gather, read_near, setting_for
from symderive.documents.knowledge import Knowledge
from symderive.documents.moments import is_moment, zero_covariances
from symderive.judge.decide import is_proved, judge, judge_and_mend
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.latex.print.printer import sentence
from symderive.terms import Context, Equation, Fact, Term, subterms

ACCEPTED = (Verdict.PROVED, Verdict.TESTED)
FALSE = (Verdict.REFUTED, Verdict.CONDITIONAL)
ALARMS = (*FALSE, Verdict.ILL_SHAPED)
_MILDEST_FIRST = (*ACCEPTED, Verdict.UNCHECKED, Verdict.CONDITIONAL, *ALARMS)


class Answer(NamedTuple):
    """`gap` says why the context may lack something that the text states.

    `rivals` are the settings in another layout, in which the step is false too. A `final`
    judgement is not of the setting's own claim, and so cannot be made again.
    """

    judgement: Judgement
    setting: Setting | None = None
    failure: Failure | None = None
    gap: str = ""
    rivals: tuple[Setting, ...] = ()
    final: bool = False

    @property
    def accepted(self) -> bool:
        return self.judgement.verdict in ACCEPTED

    @property
    def is_false(self) -> bool:
        return self.judgement.verdict in FALSE

    def withheld(self, reason: str) -> Answer:
        return self._replace(judgement=Judgement(Verdict.UNCHECKED, reason))


def unchecked(reason: str) -> Answer:
    return Answer(Judgement(Verdict.UNCHECKED, reason))


def examine(known: Knowledge, question: Question, *, refute: bool = True) -> Answer:
    """Without `refute`, only a proof is sought. A false step has no repair until it is `mended`."""
    scope, alone = read_near(known, question)
    if isinstance(alone, Failure):
        return unchecked(alone.reason)._replace(failure=alone)
    if name := known.complex_among(question.names):
        real = f"if it is real, add `symderive: {name} real`"
        return unchecked(f"{name} may be complex, and complex numbers are not read; {real}")
    if not any(_depends_on_meaning(reading.terms) for reading in alone):
        bare = [setting_for(known, question, reading) for reading in alone]
        if answer := _proved(known, bare):
            return answer
    settings, gap = gather(known, question, scope, alone)
    if answer := _proved(known, settings):
        return answer
    if not refute:
        return unchecked("no proof was found")._replace(setting=settings[0], gap=gap)
    return _judged(known, settings)._replace(gap=gap)


def mended(answer: Answer) -> Answer:
    """A false step with its repair, which shows how near it is to a true one.

    None is sought if each side has symbols that nothing ties to the other.
    """
    setting = answer.setting
    if setting is None or (not setting.full.premises and sides_of(setting).are_apart):
        return answer
    return _mildest(answer, judge_and_mend)


def taught(answer: Answer) -> Answer:
    """A false step with all that an alarm shows, which takes long to find."""
    return _mildest(answer, judge)


def _mildest(answer: Answer, judging: Callable[[Equation, Context], Judgement]) -> Answer:
    if answer.setting is None or answer.final or not answer.is_false:
        return answer
    settings = (answer.setting, *answer.rivals)
    answers = [answer._replace(judgement=judging(s.claim, s.full), setting=s) for s in settings]
    best = min(answers, key=lambda one: (_mildness(one), not one.judgement.repair))
    return best._replace(rivals=tuple(s for s in settings if s is not best.setting))


def _depends_on_meaning(terms: Sequence[Term]) -> bool:
    """Under a derivative or an expectation, a defined name is not just any symbol."""
    return binds(terms) or any(is_moment(part) for term in terms for part in subterms(term))


def _by_layout(known: Knowledge, settings: list[Setting]) -> list[list[Setting]]:
    """The readings in each layout, or in that of the section's earlier steps alone."""
    layouts = dict.fromkeys(setting.reading.layout for setting in settings)
    kept = [layout for layout in layouts if layout == known.layout] if len(layouts) > 1 else []
    return [[s for s in settings if s.reading.layout == layout] for layout in kept or layouts]


def _proved(known: Knowledge, settings: list[Setting]) -> Answer | None:
    for group in _by_layout(known, settings):
        proofs = []
        for setting in group:
            tries = (one for one in _narrowings(known, setting) if is_proved(one.claim, one.full))
            if (proof := next(tries, None)) is None:
                break
            proofs.append(proof)
        else:
            return _accepted(judge(proofs[0].claim, proofs[0].full, teach=False), proofs[0])
    return None


def _narrowings(known: Knowledge, setting: Setting) -> Iterator[Setting]:
    """The setting with ever more assumed."""
    yield setting._replace(full=setting.lean)
    if setting.full != setting.lean:
        yield setting
    context, strength = setting.full, known.spoken_independence
    if strength and (pairs := dependent_pairs(context)):
        if strength == "independent":
            context = context.changed(independent=(*context.independent, *pairs))
        else:
            zeros = zero_covariances(context.randoms, pairs)
            context = context.changed(premises=(*zeros, *context.premises))
        assumed = (f"{one} and {other} are {strength}" for one, other in pairs)
        yield setting._replace(full=context, assumes=(*setting.assumes, *assumed))


def dependent_pairs(context: Context) -> list[tuple[str, str]]:
    """The random symbols that are not known to be independent."""
    stated = set(map(frozenset, context.independent))
    names = (random.symbol.name for random in context.randoms)
    return [pair for pair in combinations(names, 2) if frozenset(pair) not in stated]


def _accepted(judgement: Judgement, setting: Setting) -> Answer:
    carried = _needed(setting, setting.carried)
    assumes = tuple(dict.fromkeys((*judgement.assumes, *setting.assumes, *carried)))
    answer = Answer(judgement.changed(assumes=assumes), setting)
    if carried and (lapsed := _needed(setting, setting.lapsed)):
        said = " and ".join(lapsed)
        return answer.withheld(
            f"it holds if {said}, which only an earlier chapter says; restate it"
        )
    return answer


def _needed(setting: Setting, doubted: frozenset[Fact]) -> list[str]:
    """Of the doubted properties, as few as the proof can do with."""
    facts = setting.full.facts
    for fact in (fact for fact in facts if fact in doubted):
        others = tuple(other for other in facts if other != fact)
        if is_proved(setting.claim, setting.full.changed(facts=others)):
            facts = others
    return [sentence(fact) for fact in facts if fact in doubted]


def _judged(known: Knowledge, settings: list[Setting]) -> Answer:
    answers = []
    for group in _by_layout(known, settings):
        first, *others = map(_judged_once, group)
        if any((o.accepted, o.is_false) != (first.accepted, first.is_false) for o in others):
            choices = dict.fromkeys(c for setting in group for c in setting.reading.choices)
            detail = f" ({'; '.join(choices)})" if choices else ""
            reason = f"it can be read in several ways, and they disagree{detail}"
            first = first.withheld(f"{reason}; add brackets, or declare its symbols")
        answers.append(first)
    best, *rest = sorted(answers, key=_mildness)
    return best._replace(rivals=tuple(one.setting for one in rest if one.setting))


def _mildness(answer: Answer) -> int:
    return _MILDEST_FIRST.index(answer.judgement.verdict)


def _judged_once(setting: Setting) -> Answer:
    judgement = judge(setting.claim, setting.full, teach=False)
    if judgement.verdict == Verdict.UNCHECKED and setting.lean != setting.full:
        # Premises gathered from far apart may have no point in common.
        lean = judge(setting.claim, setting.lean, teach=False)
        if lean.verdict != Verdict.UNCHECKED:
            setting = setting._replace(full=setting.lean, unmet=judgement.reason)
            judgement = lean
    if judgement.verdict in ACCEPTED:
        return _accepted(judgement, setting)
    return Answer(judgement, setting)
