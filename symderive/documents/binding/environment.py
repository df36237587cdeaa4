"""The names that are bound at one place of a document, and the hypotheses that reach it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple

from symderive.documents.binding.hypotheses import EQUATIONS, Hypothesis, Place
from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.chance import Apart
from symderive.documents.prose.circumstances import Circumstance
from symderive.documents.trees import is_closed, is_derivative, mentions, unstarred
from symderive.latex.elaborate.scope import Scope
from symderive.latex.syntax.names import call_of, head_of, name_of, spelt, stem, template_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Property, SizeOrder

# A step is tried with a bounded share of the text, so that time is linear in the document.
_KEPT_FOR_A_NAME = 16
_MOST_DEFINITIONS = 16
_MOST_PREMISES = 6
_MOST_BOUNDS = 8
# For how many sentences after "for all matrices" the numbers of an example are set aside.
_GENERAL_REACH = 2


class Mark(NamedTuple):
    """Something noted of a name, with where and for how long."""

    text: str
    place: Place
    extent: Extent = "section"


class Binding(NamedTuple):
    """What is known of a name apart from its hypotheses.

    `unread` is a word, and `unreadable` a formula, that says more of it than was read. `confined`
    says that it lies in a set that was not read, which matters to inequalities alone. `named`
    says that words give it a role, and `spoken` counts how often prose has it stand alone.
    `random` holds "gaussian" or "iid" if it is either, and is None if it is not random.
    """

    node: Node | None = None
    declared: Mark | None = None
    used: Place | None = None
    unread: Mark | None = None
    unreadable: Mark | None = None
    confined: Mark | None = None
    named: Mark | None = None
    field: Mark | None = None
    conjugating: Mark | None = None  # the word Hermitian or unitary
    random: frozenset[str] | None = None
    is_parameter: bool = False
    is_part: bool = False
    aspect: str = ""
    spoken: int = 0


_UNBOUND = Binding()


class Environment:
    def __init__(self) -> None:
        self.scope = Scope()
        self.place = Place()
        self.sections: tuple[int, ...] = (0,)
        self.bindings: dict[str, Binding] = {}
        self.definitions: dict[str, Hypothesis] = {}
        # The definitions that later ones replaced.
        self.former: dict[str, Hypothesis] = {}
        # The definitions that name a gradient, such as δ^{(l)} = ∂L/∂z^{(l)}.
        self.gradients: dict[str, Hypothesis] = {}
        # The last recurrence that was stated of each sequence.
        self.recurrences: dict[str, Hypothesis] = {}
        # The name under which the document differentiates "the loss".
        self.loss: Node | None = None
        self.about: dict[str, tuple[Hypothesis, ...]] = {}
        # The latest of each kind, eigen and singular: the matrix, and then its factors.
        self.decompositions: dict[str, tuple[Node, ...]] = {}
        self.labelled: dict[str, Hypothesis] = {}
        # Each pair, with its strength, the clause that states it, and how far that reaches.
        self.independent: dict[tuple[str, str], tuple[str, Mark]] = {}
        self.size_orders: dict[frozenset[str], SizeOrder] = {}
        self.unnamed_independence: Mark | None = None
        # The laws of random variables, which of them are independent, the topics that the words
        # have touched on, and the variables that constants are said to be free of.
        self.laws: tuple[Hypothesis, ...] = ()
        self.derived_laws: tuple[Hypothesis, ...] = ()
        self.separations: tuple[tuple[Apart, Mark], ...] = ()
        self.topics: dict[str, Mark] = {}
        self.kept: tuple[tuple[Node, ...], Mark] | None = None
        # Where the text last set aside what it had supposed.
        self.retraction: Mark | None = None
        # The last sentence that spoke of all matrices, and the properties given to no symbol.
        self.generalised = 0
        self.strays: tuple[tuple[Property, Place], ...] = ()
        # The last sentence from which a passing supposition was read.
        self.last_supposition = -1
        # The circumstance of each kind with the sentences said in it, and those of ended ones.
        self.circumstances: dict[str, tuple[Circumstance, frozenset[int]]] = {}
        self.bygone: frozenset[int] = frozenset()
        # The places of special cases that a proof is to do without.
        self.left_out: frozenset[Place] = frozenset()
        # Expressions such as M/A, to which the text may have given a meaning of its own.
        self.notations: frozenset[str] = frozenset()
        self.layout = ""

    def copy(self) -> Environment:
        twin = copy(self)
        vars(twin).update((k, dict(v)) for k, v in vars(self).items() if isinstance(v, dict))
        twin.scope = self.scope.copy()
        return twin

    def without(self, hypotheses: Iterable[Hypothesis]) -> Environment:
        twin = self.copy()
        twin.left_out = self.left_out.union(one.place for one in hypotheses)
        return twin

    def enter(self, kind: str, number: int) -> None:
        """Go into a section, or into a block with a scope of its own."""
        place = self.place
        statement = {"theorem": number, "task": number, "proof": 0}.get(kind, place.statement)
        chapter = number if kind == "chapter" else place.chapter
        self.place = place._replace(section=number, statement=statement, chapter=chapter)
        self.sections, self.layout = (*self.sections, number), ""

    def turn_to(self, circumstance: Circumstance) -> None:
        old, sentences = self.circumstances.get(circumstance.kind, (circumstance, frozenset()))
        if not (old.name <= circumstance.name or circumstance.name <= old.name):
            self.bygone, sentences = self.bygone | sentences, frozenset()
        self.circumstances[circumstance.kind] = circumstance, sentences | {self.place.sentence}

    def binding(self, name: str) -> Binding:
        return self.bindings.get(name, _UNBOUND)

    def note(self, name: str, **changes: Any) -> None:
        self.bindings[name] = self.binding(name)._replace(**changes)

    def mark(self, text: str = "", extent: Extent = "section") -> Mark:
        return Mark(text, self.place, extent)

    def is_near(self, place: Place) -> bool:
        """Whether it was said in this section, or at the head of one that encloses it."""
        return place.section in self.sections

    def is_open(self, name: str) -> bool:
        """Whether a section around this one uses the name, and gives it no formula."""
        binding = self.binding(name)
        places = (binding.used, binding.declared and binding.declared.place)
        is_outer = any(one and one.section in self.sections[:-1] for one in places)
        return is_outer and self.definition_of(name) is None

    def reaches(self, place: Place, extent: Extent) -> bool:
        if extent in ("nowhere", "lasting"):
            return extent == "lasting"
        is_same = extent == "section" or getattr(place, extent) == getattr(self.place, extent)
        return is_same and self.is_near(place)

    def text_of(self, mark: Mark | None) -> str:
        return mark.text if mark and self.reaches(mark.place, mark.extent) else ""

    def holds(self, hypothesis: Hypothesis) -> bool:
        place = hypothesis.place
        if hypothesis.kind in ("fact", "rank", "bound", "curvature") and place.chapter not in (
            0,
            self.place.chapter,
        ):
            return False
        is_situational = hypothesis.kind not in ("definition", "model", "function")
        if is_situational and place.sentence in self.bygone:
            return False
        if hypothesis.special and place in self.left_out:
            return False
        return self._extends(hypothesis) and not self._is_retracted(hypothesis)

    def _is_retracted(self, hypothesis: Hypothesis) -> bool:
        ordinal, mark = hypothesis.place.ordinal, self.retraction
        is_general = ordinal < self.generalised >= self.place.ordinal - _GENERAL_REACH
        if is_general and hypothesis.kind == "definition" and is_closed(hypothesis.nodes[1]):
            sequences = {stem(spelt(one.nodes[0])) for one in self.recurrences.values()}
            return stem(spelt(hypothesis.nodes[0])) not in sequences  # a start value stays
        is_earlier = mark is not None and ordinal < mark.place.ordinal
        return hypothesis.support == "supposed" and is_earlier and bool(self.text_of(mark))

    def _extends(self, hypothesis: Hypothesis) -> bool:
        return self.reaches(hypothesis.place, hypothesis.extent)

    def is_declared(self, name: str) -> bool:
        """Whether this section, or one around it, declares the name or the whole of it."""
        keys = (name, head_of(name), unstarred(name))
        return any(self.text_of(self.binding(key).declared) for key in keys)

    def was_declared(self, name: str) -> bool:
        keys = (name, head_of(name), unstarred(name))
        return any(self.binding(key).declared for key in keys)

    def said_of(self, name: str, field: str) -> str:
        """The text of one of a Binding's marks, if it reaches here."""
        marks = (getattr(self.binding(key), field) for key in (name, head_of(name)))
        return next(filter(None, map(self.text_of, marks)), "")

    def differentiates(self, node: Node) -> bool:
        """Whether the tree holds a derivative, which may be the f'(x) of a known function."""
        name = name_of((call_of(node) or (node,))[0]) or ""
        is_primed = name.endswith("'") and name.rstrip("'") in self.scope.functions
        return is_primed or is_derivative(node)

    def definition_of(self, name: str | None) -> Hypothesis | None:
        found = (table.get(name or "") for table in (self.definitions, self.former))
        return next((one for one in found if one and self.holds(one)), None)

    def define(self, name: str, hypothesis: Hypothesis) -> None:
        self.note_extent(hypothesis)
        old = self.definition_of(name)
        if old and old.nodes != hypothesis.nodes and old.extent != "sentence":
            self.former[name] = old
        self.definitions[name] = hypothesis
        self.note(name, unreadable=None)
        if hypothesis.kind != "function" and (family := _general(hypothesis)):
            self.definitions[family] = hypothesis

    def undefine(self, name: str) -> None:
        old = self.definitions.pop(name, None)
        self.former.pop(name, None)
        if old and (family := _general(old)):
            self.definitions.pop(family, None)

    def add(self, hypothesis: Hypothesis) -> None:
        """A repetition replaces the first saying, unless that reaches further."""
        self.note_extent(hypothesis)
        subjects = (
            hypothesis.nodes if hypothesis.kind in (*EQUATIONS, "bound") else hypothesis.nodes[:1]
        )
        for name in frozenset().union(*map(mentions, subjects)):
            kept = self.about.get(name, ())
            same = [old for old in kept if _content(old) == _content(hypothesis)]
            is_weaker = hypothesis.extent != "lasting" or hypothesis.support == "unproved"
            if not (
                is_weaker and any(old.extent != "sentence" and self.holds(old) for old in same)
            ):
                others = (old for old in kept if old not in same)
                self.about[name] = (*others, hypothesis)[-_KEPT_FOR_A_NAME:]

    def note_extent(self, hypothesis: Hypothesis) -> None:
        if hypothesis.extent == "sentence" and hypothesis.support != "unproved":
            self.last_supposition = hypothesis.place.sentence

    def release(self, name: str) -> None:
        """The name keeps its shape, and nothing else is supposed of it any more."""
        self.undefine(name)
        self.scope.defined.discard(name)
        for hypothesis in self.about.pop(name, ()):
            for other in hypothesis.names() & self.about.keys():
                self.about[other] = tuple(one for one in self.about[other] if one != hypothesis)
        self.independent = {pair: how for pair, how in self.independent.items() if name not in pair}
        self.laws = tuple(
            law for law in self.laws if not self._is_outdated(law.place, name in law.names())
        )
        self.derived_laws = tuple(law for law in self.derived_laws if name not in law.names())
        self.separations = tuple(
            (apart, mark)
            for apart, mark in self.separations
            if not self._is_outdated(
                mark.place, any(name == name_of(x) for g in apart.groups for x in g)
            )
        )
        self.note(name, unread=None, unreadable=None, confined=None, named=None, spoken=0)

    def _is_outdated(self, place: Place, is_named: bool) -> bool:
        return is_named and place.ordinal < self.place.ordinal

    def forget(self, name: str, node: Node) -> None:
        """The name now means something new."""
        self.release(name)
        self.scope.forget(node)
        del self.bindings[name]

    def definitions_for(
        self, names: Iterable[str], extra: Iterable[Hypothesis] = ()
    ) -> list[Hypothesis]:
        """The definitions of these names, and of the names in those. The `extra` ones prevail."""
        prevailing = {
            name_of(one.nodes[0]): one for one in extra if one.kind in ("definition", "model")
        }
        found: dict[Hypothesis, None] = {}
        pending = deque(sorted(names))
        seen = set(pending)
        while pending and len(found) < _MOST_DEFINITIONS:
            name = pending.popleft()
            definition = prevailing.get(name) or self.definition_of(name)
            if definition is not None:
                found[definition] = None
                pending.extend(new := sorted(definition.names() - seen))
                seen.update(new)
        return list(found)

    def said_about(self, names: Iterable[str]) -> list[Hypothesis]:
        return list(filter(self.holds, self._ever_said(names)))

    def premises_about(self, names: Iterable[str]) -> list[Hypothesis]:
        found = [one for one in self.said_about(names) if one.kind in EQUATIONS]
        return sorted(found, key=lambda one: one.nodes[0].start)[-_MOST_PREMISES:]

    def bounds_about(self, names: Iterable[str]) -> list[Hypothesis]:
        """What is supposed outlasts what was only drawn from it."""
        found = [one for one in self.said_about(names) if one.kind == "bound"]
        found.sort(key=lambda one: (one.support in ("given", "supposed"), one.nodes[0].start))
        return found[-_MOST_BOUNDS:]

    def revise(self, old: Hypothesis, new: Hypothesis) -> None:
        for name in old.names() & self.about.keys():
            self.about[name] = tuple(new if one == old else one for one in self.about[name])

    def out_of_scope(self, names: Iterable[str]) -> list[Hypothesis]:
        """What was said of these names and does not reach here, though the author may think so."""
        tables = (self.definitions, self.former)
        definitions = [table[name] for name in sorted(names) for table in tables if name in table]
        unused = [one for one in definitions if one != self.definition_of(name_of(one.nodes[0]))]
        ended = [one for one in self._ever_said(names) if not self.holds(one)]
        return [one for one in (*unused, *ended) if one.kind not in ("function", "denied")]

    def _ever_said(self, names: Iterable[str]) -> Iterable[Hypothesis]:
        return {one: None for name in sorted(names) for one in self.about.get(name, ())}


def _content(hypothesis: Hypothesis) -> object:
    return hypothesis.kind, hypothesis.nodes, hypothesis.property, hypothesis.detail


def _general(definition: Hypothesis) -> str | None:
    """The family that `x_i = …` defines; `x_1 = …` and `x_y = …` define one member only."""
    name, value = definition.nodes
    scripts = [part for part in name.walk() if not part.parts][1:]
    indexed = {part.parts[1] for part in value.walk() if part.kind == "sub" and name_of(part)}
    is_general = all(
        one.kind == "name" and (one.text in "ijklmnt" or one in indexed and one.text in "abcdpqrs")
        for one in scripts
    )
    return template_of(name) if scripts and is_general else None
