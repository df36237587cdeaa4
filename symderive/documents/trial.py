"""One step tried: read with what is known of its symbols, and judged under every reading."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from symderive.documents.contexts import Read, Setting, binds, setting_of
from symderive.documents.knowledge import Hypothesis, Knowledge
from symderive.documents.learning import chain_of
from symderive.documents.moments import is_moment
from symderive.documents.trees import mentions
from symderive.judge.judge import is_proved, judge
from symderive.judge.verdicts import Judgement, Verdict
from symderive.latex.reader import read
from symderive.latex.readings import Failure, Reading
from symderive.latex.scope import Scope
from symderive.latex.tree import Node
from symderive.terms import Definition, Equation, Symbol, Term, subterms

Pair = tuple[Node, Node]
ACCEPTED = (Verdict.PROVED, Verdict.TESTED)
FALSE = (Verdict.REFUTED, Verdict.CONDITIONAL)


class Question(NamedTuple):
    """Is `left` equal to `right`, given the equations just before?

    Each alias pairs a name such as x* with the unknown that it stands for. `later` holds
    definitions that the text has yet to reach.
    """

    left: Node
    right: Node
    previous: tuple[Pair, ...] = ()
    aliases: tuple[Pair, ...] = ()
    later: tuple[tuple[str, Hypothesis], ...] = ()


class Answer(NamedTuple):
    """`gap` says why the context may lack something that the text states."""

    judgement: Judgement
    setting: Setting | None = None
    failure: Failure | None = None
    gap: str = ""

    @property
    def accepted(self) -> bool:
        return self.judgement.verdict in ACCEPTED


def unchecked(reason: str) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)


def examine(known: Knowledge, question: Question, *, refute: bool = True) -> Answer:
    """Without `refute`, only a proof is sought."""
    own = [[question.left, question.right], *map(list, (*question.previous, *question.aliases))]
    scope, alone = _read_near(known, own)
    if isinstance(alone, Failure):
        return Answer(unchecked(alone.reason), failure=alone)
    if not any(_depends_on_meaning(reading.terms[:2]) for reading in alone):
        bare = [_setting(known, question, reading, []) for reading in alone]
        if answer := _proved(known, bare):
            return answer
    settings, gap = settings_of(known, question, scope, own, alone)
    if answer := _proved(known, settings):
        return answer
    if not refute:
        return Answer(unchecked("no proof was found"), settings[0], gap=gap)
    return _judged(known, settings)._replace(gap=gap)


def settings_for(known: Knowledge, question: Question) -> list[Setting]:
    own = [[question.left, question.right]]
    scope, alone = _read_near(known, own)
    return [] if isinstance(alone, Failure) else settings_of(known, question, scope, own, alone)[0]


def _depends_on_meaning(terms: Sequence[Term]) -> bool:
    """Under a derivative or an expectation, a defined name is not just any symbol."""
    return binds(terms) or any(is_moment(part) for term in terms for part in subterms(term))


def _read_near(known: Knowledge, chains: list[list[Node]]) -> tuple[Scope, list[Reading] | Failure]:
    """What another section declared gives way to a formula that it does not fit."""
    readings = read(known.scope, *chains)
    if not isinstance(readings, Failure) or readings.kind == "unreadable":
        return known.scope, readings
    names = frozenset().union(*(mentions(node) for chain in chains for node in chain))
    declared = [known.declared[name] for name in sorted(names) if name in known.declared]
    stale = [node for node, place in declared if not known.is_near(place)]
    if not stale:
        return known.scope, readings
    scope = known.scope.copy()
    for node in stale:
        scope.forget(node)
    return scope, read(scope, *chains)


def settings_of(
    known: Knowledge, question: Question, scope: Scope, own: list[list[Node]], alone: list[Reading]
) -> tuple[list[Setting], str]:
    hypotheses = _relevant(known, question, own, alone[0])
    readings, gap = alone, ""
    if any(map(chain_of, hypotheses)):
        joint = read(scope, *own, *(chain for h in hypotheses for chain in chain_of(h)))
        if isinstance(joint, Failure):
            readings, hypotheses, gap = _read_what_fits(known, scope, own, alone, hypotheses)
        else:
            readings = joint
    settings = [_setting(known, question, reading, hypotheses) for reading in readings]
    distinct = {(s.claim, s.full): s for s in reversed(settings)}
    return [s for s in settings if distinct[s.claim, s.full] is s], gap


def _relevant(
    known: Knowledge, question: Question, own: list[list[Node]], reading: Reading
) -> list[Hypothesis]:
    names = frozenset().union(*(mentions(node) for chain in own for node in chain))
    names = names.union(*(mentions_of_tie(tie) for tie in (*reading.ties, *reading.conventions)))
    later = dict(question.later)
    definitions = known.definitions_for(names, later)
    names = names.union(*(one.names() for one in definitions))
    premises = known.premises_about(names)
    wide = names.union(*(one.names() for one in premises))
    moments = [one for one in known.said_about(names) if one.kind in ("mean", "covariance")]
    trees = [node for one in definitions for node in one.nodes] + own[0]
    if not any(is_moment(part) for part in subterms_of(reading)) and not any(map(_averages, trees)):
        moments = []
    wide = wide.union(*(one.names() for one in moments))
    definitions = known.definitions_for(wide, later) if wide != names else definitions
    wide = wide.union(*(one.names() for one in definitions))
    facts = [
        one
        for one in known.said_about(wide)
        if one.kind in ("fact", "denied", "rank") and len(mentions(one.nodes[0]) - wide) <= 2
    ]
    definitions.sort(key=lambda one: -one.nodes[0].start)
    return [*definitions, *facts, *moments, *premises]


def mentions_of_tie(tie: Definition) -> set[str]:
    return {part.name for part in subterms(tie.value) if isinstance(part, Symbol)}


def subterms_of(reading: Reading) -> list[Term]:
    return [part for term in reading.terms for part in subterms(term)]


def _averages(node: Node) -> bool:
    return any(part.text in ("E", "Var", "Cov", "var", "cov") for part in node.walk())


def _read_what_fits(
    known: Knowledge,
    scope: Scope,
    own: list[list[Node]],
    readings: list[Reading],
    hypotheses: list[Hypothesis],
) -> tuple[list[Reading], list[Hypothesis], str]:
    kept, chains, gap = [], list(own), ""
    for hypothesis in hypotheses:
        more = read(scope, *chains, *chain_of(hypothesis))
        if not isinstance(more, Failure):
            readings = more
            kept.append(hypothesis)
            chains += chain_of(hypothesis)
        elif known.is_near(hypothesis.place):
            gap = f"an earlier statement does not fit this step: {more.reason}"
    return readings, kept, gap


def _setting(
    known: Knowledge, question: Question, reading: Reading, hypotheses: Sequence[Hypothesis]
) -> Setting:
    terms = iter(reading.terms)
    claim = Equation(next(terms), next(terms))
    previous = [Equation(next(terms), next(terms)) for _ in question.previous]
    pairs = [(next(terms), next(terms)) for _ in question.aliases]
    aliases = [Definition(new, old) for new, old in pairs if isinstance(new, Symbol)]
    said: list[Read] = [
        (one, tuple(islice(terms, sum(map(len, chain_of(one)))))) for one in hypotheses
    ]
    return setting_of(known, reading, claim, previous, aliases, said)


def _by_layout(known: Knowledge, settings: list[Setting]) -> list[list[Setting]]:
    """The readings in each layout, that of the section's earlier steps first."""
    layouts = dict.fromkeys(setting.reading.layout for setting in settings)
    if known.layout in layouts and len(layouts) > 1:
        layouts = {known.layout: None}
    return [[s for s in settings if s.reading.layout == layout] for layout in layouts]


def _proved(known: Knowledge, settings: list[Setting]) -> Answer | None:
    groups = _by_layout(known, settings)
    for group in groups:
        proofs = []
        for setting in group:
            contexts = dict.fromkeys((setting.lean, setting.full))
            context = next((c for c in contexts if is_proved(setting.claim, c)), None)
            if context is None:
                break
            proofs.append(setting._replace(lean=context, full=context))
        else:
            best = proofs[0]
            judgement = judge(best.claim, best.full, teach=False)
            if judgement.verdict == Verdict.PROVED:
                return _accepted(judgement, best)
    return None


def _accepted(judgement: Judgement, setting: Setting) -> Answer:
    assumes = tuple(dict.fromkeys((*judgement.assumes, *setting.assumes)))
    return Answer(judgement.changed(assumes=assumes), setting)


def _judged(known: Knowledge, settings: list[Setting]) -> Answer:
    answers = []
    for group in _by_layout(known, settings):
        first, *others = (_judged_once(setting) for setting in group)
        if any(_side(other) != _side(first) for other in others):
            choices = dict.fromkeys(c for setting in group for c in setting.reading.choices)
            reason = "it can be read in several ways, and they disagree"
            detail = f" ({'; '.join(choices)})" if choices else ""
            first = first._replace(judgement=unchecked(f"{reason}{detail}; declare its symbols"))
        answers.append(first)
    order = (*ACCEPTED, Verdict.UNCHECKED, Verdict.CONDITIONAL, Verdict.REFUTED, Verdict.ILL_SHAPED)
    return min(answers, key=lambda a: (order.index(a.judgement.verdict), not a.judgement.repair))


def _side(answer: Answer) -> int:
    return answer.accepted - (answer.judgement.verdict in FALSE)


def _judged_once(setting: Setting) -> Answer:
    judgement = judge(setting.claim, setting.full)
    if judgement.verdict == Verdict.UNCHECKED and setting.lean != setting.full:
        # Premises gathered from far apart may have no point in common.
        lean = judge(setting.claim, setting.lean)
        if lean.verdict in ACCEPTED or (lean.verdict == Verdict.REFUTED and lean.repair):
            judgement, setting = lean, setting._replace(full=setting.lean)
    if judgement.verdict in ACCEPTED:
        return _accepted(judgement, setting)
    return Answer(judgement, setting)
