"""A step read together with the statements that bear on its symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from symderive.documents.binding.bounds import meanings_of
from symderive.documents.binding.contexts import Setting, setting_of
from symderive.documents.binding.entering import has_written_size
from symderive.documents.binding.entries import formulas_for_entries, wholes_of
from symderive.documents.binding.environment import Environment, Mark
from symderive.documents.binding.hypotheses import Hypothesis, Read
from symderive.documents.binding.members import as_differentiated, instances_for
from symderive.documents.binding.moments import is_moment
from symderive.documents.binding.paths import along_paths
from symderive.documents.trees import (
    Pair,
    conditions_in,
    has_moment,
    is_derivative,
    may_need_bounds,
    mentions,
    symbols_in,
)
from symderive.latex.elaborate.evidence import with_square_sides
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure, Reading
from symderive.latex.elaborate.scope import Scope
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Definition, Equation, Relation, Symbol, claim_of, free_names, subterms

# After so many, statements are no longer set aside one at a time.
_MOST_CLASHES = 2


class Question(NamedTuple):
    """Does `left` stand in the relation to `right`, given the equations just before?

    Each alias pairs a name such as x* with the unknown that it stands for. `extra` hypotheses
    count although they do not reach here, and premises from the offset `until` on do not count.
    With `of_slope`, the sides stand for a derivative. What is declared within the span `own` is
    the question itself, or comes after it. With `slack`, the sides may differ by a factor or a term
    that is free of one of the groups of `varying` symbols.
    """

    left: Node
    right: Node
    previous: tuple[Pair, ...] = ()
    aliases: tuple[Pair, ...] = ()
    extra: tuple[Hypothesis, ...] = ()
    of_slope: bool = False
    until: int | None = None
    relation: Relation = Relation.EQUAL
    own: range = range(0)
    slack: Literal["", "factor", "term"] = ""
    varying: tuple[tuple[Node, ...], ...] = ()

    @property
    def chains(self) -> list[list[Node]]:
        return [[self.left, self.right], *map(list, (*self.previous, *self.aliases))]

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(mentions(node) for chain in self.chains for node in chain))


class Obligation(NamedTuple):
    """A claim with its context, under each reading.

    `gap` says why the contexts may lack something that the text states. `layout` is that of the
    section's earlier Jacobians, and `independence` what it says of things that it does not name.
    """

    settings: tuple[Setting, ...]
    gap: str = ""
    layout: str = ""
    independence: str = ""


def read_near(env: Environment, question: Question) -> tuple[Scope, list[Reading] | Failure]:
    """What another section or item declared gives way to a formula that it does not fit."""
    readings = read(env.scope, *question.chains)
    if not isinstance(readings, Failure) or readings.kind == "unreadable":
        return env.scope, readings
    bindings = (env.binding(name) for name in sorted(question.names))
    stale = [one.node for one in bindings if one.node and _is_stale(env, one.node, one.declared)]
    if not stale:
        return env.scope, readings
    scope = env.scope.copy()
    for node in stale:
        scope.forget(node)
    return scope, read(scope, *question.chains)


def _is_stale(env: Environment, node: Node, declared: Mark | None) -> bool:
    is_outer = declared is not None and declared.place.section != env.place.section
    return not env.text_of(declared) or (is_outer and has_written_size(env, node))


def bare(env: Environment, question: Question, alone: Sequence[Reading]) -> Obligation:
    """The question with no hypothesis of the text."""
    settings = (setting for one in alone for setting in _settings(env, question, one))
    return Obligation(tuple(settings), layout=env.layout)


def bound(env: Environment, question: Question, scope: Scope, alone: list[Reading]) -> Obligation:
    """`alone` are the readings of the question by itself."""
    hypotheses = _relevant(env, question, alone[0])
    readings, gap, clashes = alone, "", 0
    while chains := [(one, chain) for one in hypotheses for chain in one.chains()]:
        own = question.chains
        joint = read(scope, *own, *(chain for _, chain in chains))
        if not isinstance(joint, Failure):
            readings = joint
            break
        # Where the reader cannot say which statement clashes, the least relevant goes first.
        at_fault = -1 if joint.chain is None or joint.chain < len(own) else joint.chain - len(own)
        dropped, clashes = [chains[at_fault][0]], clashes + 1
        if clashes > _MOST_CLASHES:
            rest = chains[at_fault if at_fault >= 0 else len(chains) // 2 :]
            dropped += [one for one, _ in rest if one.kind != "fact"]
        hypotheses = [one for one in hypotheses if one not in dropped]
        if any(env.is_near(one.place) for one in dropped):
            gap = f"an earlier statement does not fit this step: {joint.reason}"
    settings = [x for reading in readings for x in _settings(env, question, reading, hypotheses)]
    distinct = {(s.claim, s.full): s for s in reversed(settings)}
    kept = tuple(s for s in settings if distinct[s.claim, s.full] is s)
    return Obligation(kept, gap, env.layout, env.text_of(env.unnamed_independence))


def _relevant(env: Environment, question: Question, reading: Reading) -> list[Hypothesis]:
    ties, extra = (*reading.ties, *reading.conventions), question.extra
    names = question.names.union(*(free_names(tie.value) for tie in ties))
    names |= {part for part, tie in env.scope.ties.items() if name_of(tie.whole) in question.names}
    entries = list(formulas_for_entries(env, question[:2]))
    names = names.union(*(mentions(one.nodes[1]) for one in entries))
    definitions = env.definitions_for(names, extra)
    if wholes := wholes_of(env, *question[:2], *(one.nodes[1] for one in definitions)):
        definitions = env.definitions_for(names.union(*map(mentions, wholes.values())), extra)
    names = names.union(*(one.names() for one in definitions))
    bounds = _bounds(env, question, names, definitions)
    names = names.union(*(one.names() for one in bounds))
    premises = _premises(env, question, names)
    averages = any(is_moment(part) for term in reading.terms for part in subterms(term))
    moments = []
    if averages or any(has_moment(node) for one in definitions for node in one.nodes):
        # Given something random, a plain moment is not the conditional one.
        given = conditions_in(question.left, question.right)
        is_plain = all(env.binding(name).random is None for name in given)
        moments = [
            one
            for one in (*env.said_about(names), *extra)
            if one.kind in ("mean", "covariance")
            if (given == symbols_in(*one.conditional) if one.conditional else is_plain)
        ]
    wide = names.union(*(one.names() for one in (*premises, *moments)))
    definitions = env.definitions_for(wide, extra) if bounds or wide != names else definitions
    known = [node for one in premises for node in one.nodes]
    known += [node for pair in question.previous for node in pair]
    definitions = [*dict.fromkeys([*entries, *as_differentiated(question[:2], definitions)])]
    for one in instances_for(env, question[:2], [*definitions, *premises]):
        (definitions if one.kind == "definition" else premises).insert(0, one)
    definitions += along_paths(env, (question.left, question.right), known, definitions)
    wide = wide.union(*(one.names() for one in definitions))
    facts = [
        one
        for one in (*env.said_about(wide), *extra)
        if one.kind in ("fact", "denied", "rank") and len(mentions(one.nodes[0]) - wide) <= 2
        if not _is_circular(one, question)
    ]
    if question.of_slope:
        solved = ("model", env.scope.variable and name_of(env.scope.variable))
        definitions = [one for one in definitions if (one.kind, name_of(one.nodes[0])) != solved]
    # A definition that was entered ahead of its place must not prove itself.
    definitions = [one for one in definitions if one.nodes[1] is not question.right]
    if question.until is not None:
        until = question.until
        definitions = [one for one in definitions if one.nodes[0].start < until]
    definitions.sort(key=lambda one: -one.nodes[0].start)
    return [*definitions, *facts, *moments, *premises, *bounds]


def _is_circular(hypothesis: Hypothesis, question: Question) -> bool:
    """A claim gains nothing by being declared, or by having been claimed before."""
    if hypothesis.nodes[0].start in question.own:
        return True
    sides = {question.left, question.right}
    is_same = sides.issuperset(hypothesis.nodes) and (question.own or hypothesis.kind == "bound")
    return bool(is_same) and hypothesis.support == "unproved"


def _bounds(
    env: Environment, question: Question, names: frozenset[str], definitions: list[Hypothesis]
) -> list[Hypothesis]:
    """An equation has no use for them, unless something in it has a kink."""
    nodes = [question.left, question.right, *(one.nodes[1] for one in definitions)]
    if question.relation is Relation.EQUAL and not any(map(may_need_bounds, nodes)):
        return []
    near = env.bounds_about(names)
    found = env.bounds_about(names.union(*(one.names() for one in near)))
    found += [one for one in env.said_about(names) if one.kind == "curvature"]
    found += [one for one in question.extra if one.kind in ("bound", "curvature")]
    return [
        one
        for one in dict.fromkeys(found)
        if one in question.extra or question.until is None or one.nodes[0].start < question.until
        if one in question.extra or not _is_circular(one, question)
    ]


def _premises(env: Environment, question: Question, names: frozenset[str]) -> list[Hypothesis]:
    extra = [one for one in question.extra if one.kind in ("premise", "stationary")]
    premises = list(dict.fromkeys([*env.premises_about(names), *extra]))
    if question.until is not None:
        premises = [one for one in premises if one.nodes[0].start < question.until]
    if question.of_slope or is_derivative(question.left) or is_derivative(question.right):
        # At a stationary point, a derivative with the wrong sign is as good as the right one.
        premises = [one for one in premises if one.kind != "stationary"]
    return premises


def _settings(
    env: Environment, question: Question, reading: Reading, hypotheses: Sequence[Hypothesis] = ()
) -> Iterator[Setting]:
    """Yields one for each meaning of the sign."""
    reading = with_square_sides(reading) if question.relation.is_semidefinite else reading
    terms = iter(reading.terms)
    left, right = next(terms), next(terms)
    previous = [Equation(next(terms), next(terms)) for _ in question.previous]
    pairs = [(next(terms), next(terms)) for _ in question.aliases]
    aliases = [Definition(new, old) for new, old in pairs if isinstance(new, Symbol)]
    said: list[Read] = [
        (one, tuple(islice(terms, sum(map(len, one.chains()))))) for one in hypotheses
    ]
    given = conditions_in(question.left, question.right)
    meanings = meanings_of(question.relation, left.shape)
    if len(meanings) > 1:
        choice = "between matrices the sign may compare entries, or stand for \\succeq or \\preceq"
        reading = reading._replace(choices=(*reading.choices, choice))
    for relation in meanings:
        claim = claim_of(left, relation, right)
        yield setting_of(env, reading, claim, previous, aliases, said, given)
