"""A step read together with the statements that bear on its symbols."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from symderive.documents.contexts import Read, Setting, setting_of
from symderive.documents.knowledge import Hypothesis, Knowledge
from symderive.documents.learning import chain_of
from symderive.documents.moments import is_moment
from symderive.documents.trees import has_moment, is_derivative, mentions
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure, Reading
from symderive.latex.elaborate.scope import Scope
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Definition, Equation, Symbol, free_names, subterms

Pair = tuple[Node, Node]


class Question(NamedTuple):
    """Is `left` equal to `right`, given the equations just before?

    Each alias pairs a name such as x* with the unknown that it stands for. `later` holds
    definitions that the text has yet to reach. With `of_slope`, the sides stand for a derivative.
    """

    left: Node
    right: Node
    previous: tuple[Pair, ...] = ()
    aliases: tuple[Pair, ...] = ()
    later: tuple[tuple[str, Hypothesis], ...] = ()
    of_slope: bool = False

    @property
    def chains(self) -> list[list[Node]]:
        return [[self.left, self.right], *map(list, (*self.previous, *self.aliases))]

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(mentions(node) for chain in self.chains for node in chain))


class Gathered(NamedTuple):
    """One setting for each reading. `gap` says why they may lack something that the text states."""

    settings: list[Setting]
    gap: str = ""


def read_near(known: Knowledge, question: Question) -> tuple[Scope, list[Reading] | Failure]:
    """What another section declared gives way to a formula that it does not fit."""
    readings = read(known.scope, *question.chains)
    if not isinstance(readings, Failure) or readings.kind == "unreadable":
        return known.scope, readings
    declared = [known.declared[name] for name in sorted(question.names) if name in known.declared]
    stale = [node for node, place in declared if not known.is_near(place)]
    if not stale:
        return known.scope, readings
    scope = known.scope.copy()
    for node in stale:
        scope.forget(node)
    return scope, read(scope, *question.chains)


def gather(known: Knowledge, question: Question, scope: Scope, alone: list[Reading]) -> Gathered:
    """`alone` are the readings of the question by itself."""
    hypotheses = _relevant(known, question, alone[0])
    readings, gap = alone, ""
    while chains := [(one, chain) for one in hypotheses for chain in chain_of(one)]:
        own = question.chains
        joint = read(scope, *own, *(chain for _, chain in chains))
        if not isinstance(joint, Failure):
            readings = joint
            break
        # Where the reader cannot say which statement clashes, the least relevant goes first.
        at_fault = -1 if joint.chain is None or joint.chain < len(own) else joint.chain - len(own)
        hypotheses.remove(dropped := chains[at_fault][0])
        if known.is_near(dropped.place):
            gap = f"an earlier statement does not fit this step: {joint.reason}"
    settings = [setting_for(known, question, reading, hypotheses) for reading in readings]
    distinct = {(s.claim, s.full): s for s in reversed(settings)}
    return Gathered([s for s in settings if distinct[s.claim, s.full] is s], gap)


def _relevant(known: Knowledge, question: Question, reading: Reading) -> list[Hypothesis]:
    ties = (*reading.ties, *reading.conventions)
    names = question.names.union(*(free_names(tie.value) for tie in ties))
    later = dict(question.later)
    definitions = known.definitions_for(names, later)
    names = names.union(*(one.names() for one in definitions))
    premises = known.premises_about(names)
    if question.of_slope or is_derivative(question.left) or is_derivative(question.right):
        # At a stationary point, a derivative with the wrong sign is as good as the right one.
        premises = [one for one in premises if one.kind != "stationary"]
    averages = any(is_moment(part) for term in reading.terms for part in subterms(term))
    moments = []
    if averages or any(has_moment(node) for one in definitions for node in one.nodes):
        moments = [one for one in known.said_about(names) if one.kind in ("mean", "covariance")]
    wide = names.union(*(one.names() for one in (*premises, *moments)))
    definitions = known.definitions_for(wide, later) if wide != names else definitions
    wide = wide.union(*(one.names() for one in definitions))
    facts = [
        one
        for one in known.said_about(wide)
        if one.kind in ("fact", "denied", "rank") and len(mentions(one.nodes[0]) - wide) <= 2
    ]
    if question.of_slope:
        solved = ("model", known.scope.variable and name_of(known.scope.variable))
        definitions = [one for one in definitions if (one.kind, name_of(one.nodes[0])) != solved]
    definitions.sort(key=lambda one: -one.nodes[0].start)
    return [*definitions, *facts, *moments, *premises]


def setting_for(
    known: Knowledge, question: Question, reading: Reading, hypotheses: Sequence[Hypothesis] = ()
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
