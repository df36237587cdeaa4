"""An obligation in, an outcome out. Nothing here looks at the document."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from symderive.documents.binding.contexts import Setting, sides_of
from symderive.documents.binding.gathering import Obligation
from symderive.documents.binding.moments import zero_covariances
from symderive.documents.deciding.outcomes import ACCEPTED, ALARMS, Outcome
from symderive.documents.deciding.vacuity import vacuous
from symderive.judge.decide import is_proved, is_readily_proved, judge, judge_and_mend
from symderive.judge.verdicts import Judgement, Verdict
from symderive.terms import (
    Claim,
    Code,
    Context,
    Fact,
)

_MILDEST_FIRST = (*ACCEPTED, Verdict.UNCHECKED, Verdict.CONDITIONAL, *ALARMS)


def prove(obligation: Obligation) -> Outcome | None:
    """A proof under every reading of one layout."""
    for group in _by_layout(obligation):
        proofs = []
        for setting in group:
            tries = _with_more_assumed(setting, obligation.independence)
            proof = next((one for one in tries if is_proved(one.claim, one.full)), None)
            if proof is None:
                break
            proofs.append(proof)
        else:
            return _accepted(judge(proofs[0].claim, proofs[0].full, teach=False), proofs[0])
    return None


def evaluate(obligation: Obligation) -> Outcome:
    """The outcome of a step with no proof. A false one has no repair yet."""
    outcomes = []
    for group in _by_layout(obligation):
        first, *others = map(_judged, group)
        if any((o.accepted, o.is_false) != (first.accepted, first.is_false) for o in others):
            choices = dict.fromkeys(c for setting in group for c in setting.reading.choices)
            detail = f" ({'; '.join(choices)})" if choices else ""
            reason = f"it can be read in several ways, and they disagree{detail}"
            first = first.withheld("ambiguous", f"{reason}; add brackets, or declare its symbols")
        outcomes.append(first)
    best, *rest = sorted(outcomes, key=_mildness)
    rivals = tuple(one.setting for one in rest if one.setting)
    return best._replace(rivals=rivals, gap=obligation.gap)


def with_repair(outcome: Outcome) -> Outcome:
    """None is sought if each side has symbols that nothing ties to the other."""
    setting = outcome.setting
    if setting is None:
        return outcome
    if not (setting.full.premises or setting.full.bounds) and sides_of(setting).are_apart:
        return outcome
    return _mildest(outcome, judge_and_mend)


def explained(outcome: Outcome) -> Outcome:
    """A false step with all that an alarm shows, which takes long to find."""
    return _mildest(outcome, judge)


def _mildest(outcome: Outcome, judging: Callable[[Claim, Context], Judgement]) -> Outcome:
    if outcome.setting is None or outcome.final or not outcome.is_false:
        return outcome
    settings = (outcome.setting, *outcome.rivals)
    found = [outcome._replace(judgement=judging(s.claim, s.full), setting=s) for s in settings]
    best = min(found, key=lambda one: (_mildness(one), not one.judgement.repair))
    return best._replace(rivals=tuple(s for s in settings if s is not best.setting))


def _mildness(outcome: Outcome) -> int:
    return _MILDEST_FIRST.index(outcome.judgement.verdict)


def _by_layout(obligation: Obligation) -> list[list[Setting]]:
    """The readings in each layout, or in that of the section's earlier steps alone."""
    settings = obligation.settings
    layouts = dict.fromkeys(setting.reading.layout for setting in settings)
    kept = [layout for layout in layouts if layout == obligation.layout] if len(layouts) > 1 else []
    return [[s for s in settings if s.reading.layout == layout] for layout in kept or layouts]


def _with_more_assumed(setting: Setting, strength: str) -> Iterator[Setting]:
    """Yields the context with definitions only, then with premises, then with independence."""
    yield setting._replace(full=setting.lean)
    if setting.full != setting.lean:
        yield setting
    context = setting.full
    if strength and (pairs := dependent_pairs(context)):
        if strength == "independent":
            context = context.changed(independent=(*context.independent, *pairs))
        else:
            zeros = zero_covariances(context.randoms, pairs)
            context = context.changed(premises=(*zeros, *context.premises))
        assumed = (f"{one} and {other} are {strength}" for one, other in pairs)
        yield setting._replace(full=context, assumes=(*setting.assumes, *assumed))


def _with_less_assumed(setting: Setting) -> list[Context]:
    """Returns the context without its unproved lines, and then without any premise."""
    full = setting.full
    doubted = setting.unproved.difference(setting.lean.premises)
    sure = full.changed(
        premises=tuple(one for one in full.premises if one not in doubted),
        bounds=tuple(one for one in full.bounds if one not in doubted),
    )
    return [one for one in dict.fromkeys((sure, setting.lean)) if one != full]


def dependent_pairs(context: Context) -> list[tuple[str, str]]:
    """The random symbols that are not known to be independent."""
    stated = set(map(frozenset, context.independent))
    names = (random.symbol.name for random in context.randoms)
    return [pair for pair in combinations(names, 2) if frozenset(pair) not in stated]


def _accepted(judgement: Judgement, setting: Setting) -> Outcome:
    if empty := vacuous(setting):
        return empty
    assumes = dict.fromkeys((*judgement.assumes, *setting.assumes, *_needed(judgement, setting)))
    return Outcome(judgement.changed(assumes=tuple(assumes)), setting)


def _needed(judgement: Judgement, setting: Setting) -> list[Fact]:
    """Of the properties that a proof must list, as few as it can do with."""
    facts = setting.full.facts
    for fact in (fact for fact in facts if fact in setting.carried):
        others = tuple(other for other in facts if other != fact)
        if judgement.verdict is Verdict.PROVED and is_readily_proved(
            setting.claim, setting.full.changed(facts=others)
        ):
            facts = others
    return [fact for fact in facts if fact in setting.carried]


def _judged(setting: Setting) -> Outcome:
    judgement = judge(setting.claim, setting.full, teach=False)
    is_unmet = judgement.verdict == Verdict.UNCHECKED and judgement.code != Code.UNKNOWN_FUNCTION
    # Premises gathered from far apart may have no point in common.
    for context in _with_less_assumed(setting) if is_unmet else ():
        if (other := judge(setting.claim, context, teach=False)).verdict != Verdict.UNCHECKED:
            setting, judgement = setting._replace(full=context, unmet=judgement.reason), other
            break
    if judgement.verdict in ACCEPTED:
        return _accepted(judgement, setting)
    return Outcome(judgement, setting)
