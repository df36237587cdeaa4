"""What the text has said so far, kept as trees, and how far each saying reaches."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from symderive.documents.trees import is_derivative, mentions, unstarred
from symderive.latex.elaborate.scope import Scope
from symderive.latex.syntax.names import call_of, head_of, name_of, template_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Property, SizeOrder

Kind = Literal[
    "definition",  # holds everywhere
    "model",  # name = value at one point: a model, or a solved unknown
    "function",
    "premise",
    "stationary",  # a premise that a derivative is zero
    "fact",
    "denied",
    "rank",
    "mean",
    "covariance",
]

EQUATIONS = ("premise", "stationary")

# A step is tried with a bounded share of the text, so that time is linear in the document.
_KEPT_FOR_A_NAME = 12
_MOST_DEFINITIONS = 16
_MOST_PREMISES = 6


class Place(NamedTuple):
    """`chapter` is the one that encloses the section, and 0 for what may outlast its chapter."""

    section: int = 0
    paragraph: int = 0
    sentence: int = 0
    chapter: int = 0


class Hypothesis(NamedTuple):
    """`lasts` is "sentence" or "paragraph" for what is only supposed."""

    kind: Kind
    nodes: tuple[Node, ...]
    place: Place
    property: Property | None = None
    lasts: Literal["", "sentence", "paragraph"] = ""

    def names(self) -> frozenset[str]:
        return frozenset().union(*map(mentions, self.nodes))


class Remembered(NamedTuple):
    text: str
    place: Place


class Knowledge:
    def __init__(self) -> None:
        self.scope = Scope()
        self.place = Place()
        self.open: list[tuple[int, int]] = [(0, 0)]
        self.definitions: dict[str, Hypothesis] = {}
        self.former: dict[str, Hypothesis] = {}
        self.about: dict[str, deque[Hypothesis]] = {}
        self.declared: dict[str, tuple[Node, Place]] = {}
        self.described: dict[str, Remembered] = {}
        self.clouded: dict[str, Remembered] = {}
        self.fields: dict[str, Remembered] = {}
        self.tied: set[str] = set()
        self.used: dict[str, Place] = {}
        self.randoms: dict[str, set[str]] = {}
        # The names that stand for the mean or the covariance of something.
        self.parameters: set[str] = set()
        # Each pair, with the clause that states it.
        self.independent: dict[tuple[str, str], str] = {}
        self.uncorrelated: dict[tuple[str, str], None] = {}
        self.size_orders: dict[frozenset[str], SizeOrder] = {}
        self.layout = ""
        self.broadcasts = False
        self.spoken: Counter[str] = Counter()
        self.unnamed_independence = Remembered("", Place())

    @property
    def spoken_independence(self) -> str:
        """Whether this paragraph calls things independent or uncorrelated, without saying which."""
        strength, place = self.unnamed_independence
        return strength if place.paragraph == self.place.paragraph else ""

    def differentiates(self, node: Node) -> bool:
        """Whether the tree holds a derivative, which may be the f'(x) of a known function."""
        name = name_of((call_of(node) or (node,))[0]) or ""
        is_primed = name.endswith("'") and name.rstrip("'") in self.scope.functions
        return is_primed or is_derivative(node)

    def enter(self, level: int, section: int) -> None:
        while self.open[-1][0] >= level:
            self.open.pop()
        self.place = self.place._replace(section=section, chapter=dict(self.open).get(1, 0))
        self.open.append((level, section))
        self.layout = ""

    def is_near(self, place: Place) -> bool:
        """Whether it was said in this section, or at the head of one that encloses it."""
        return any(section == place.section for _, section in self.open)

    def has_left(self, place: Place) -> bool:
        """Whether it was said deep inside a chapter that has ended."""
        return place.chapter not in (0, dict(self.open).get(1))

    def holds(self, hypothesis: Hypothesis) -> bool:
        if hypothesis.lasts == "sentence":
            return hypothesis.place.sentence == self.place.sentence
        return not hypothesis.lasts or hypothesis.place.paragraph == self.place.paragraph

    def is_declared(self, name: str) -> bool:
        names = (name, head_of(name), unstarred(name))
        return any(key in self.declared and self.is_near(self.declared[key][1]) for key in names)

    def said_of(self, name: str, table: dict[str, Remembered]) -> str:
        found = table.get(name) or table.get(head_of(name))
        return found.text if found and self.is_near(found.place) else ""

    def complex_among(self, names: Iterable[str]) -> str:
        fields = ((name, self.said_of(name, self.fields)) for name in names)
        return min((name for name, field in fields if field not in ("", "real")), default="")

    def definition_of(self, node: Node) -> Hypothesis | None:
        return self._defining(name_of(node) or "")

    def _defining(self, name: str) -> Hypothesis | None:
        found = self.definitions.get(name)
        if found and not self.holds(found):
            found = self.former.get(name)
        return found if found and self.holds(found) else None

    def define(self, name: str, hypothesis: Hypothesis) -> None:
        if (old := self._defining(name)) and old.nodes != hypothesis.nodes and not old.lasts:
            self.former[name] = old
        self.definitions[name] = hypothesis
        self.clouded.pop(name, None)
        if hypothesis.kind != "function" and (family := _general(hypothesis.nodes[0])):
            self.definitions[family] = hypothesis

    def undefine(self, name: str) -> None:
        old = self.definitions.pop(name, None)
        self.former.pop(name, None)
        if old and (family := _general(old.nodes[0])):
            self.definitions.pop(family, None)

    def add(self, hypothesis: Hypothesis) -> None:
        subjects = hypothesis.nodes if hypothesis.kind in EQUATIONS else hypothesis.nodes[:1]
        for name in frozenset().union(*map(mentions, subjects)):
            kept = self.about.setdefault(name, deque(maxlen=_KEPT_FOR_A_NAME))
            same = [old for old in kept if old[:2] == hypothesis[:2] and old[3] == hypothesis[3]]
            if same and hypothesis.lasts and not same[0].lasts:
                continue
            for old in same:
                kept.remove(old)
            kept.append(hypothesis)

    def cloud(self, names: Iterable[str], why: str) -> None:
        self.clouded.update(dict.fromkeys(names, Remembered(why, self.place)))

    def forget(self, name: str, node: Node) -> None:
        """The name now means something new."""
        self.scope.forget(node)
        self.undefine(name)
        for hypothesis in self.about.pop(name, ()):
            for other in hypothesis.names():
                if hypothesis in self.about.get(other, ()):
                    self.about[other].remove(hypothesis)
        for table in (self.declared, self.described, self.clouded, self.fields, self.randoms):
            table.pop(name, None)
        self.spoken.pop(name, None)
        self.tied.discard(name)
        self.parameters.discard(name)

    def definitions_for(
        self, names: Iterable[str], later: dict[str, Hypothesis]
    ) -> list[Hypothesis]:
        """The definitions of these names, and of the names in those, nearest first."""
        found: dict[Hypothesis, None] = {}
        pending = deque(sorted(names))
        seen = set(pending)
        while pending and len(found) < _MOST_DEFINITIONS:
            name = pending.popleft()
            definition = later.get(name) or self._defining(name)
            if definition is not None:
                found[definition] = None
                pending.extend(new := sorted(definition.names() - seen))
                seen.update(new)
        return list(found)

    def said_about(self, names: Iterable[str]) -> Iterator[Hypothesis]:
        found = {one: None for name in sorted(names) for one in self.about.get(name, ())}
        return filter(self.holds, found)

    def premises_about(self, names: Iterable[str]) -> list[Hypothesis]:
        found = [one for one in self.said_about(names) if one.kind in EQUATIONS]
        return sorted(found, key=lambda one: one.nodes[0].start)[-_MOST_PREMISES:]


def _general(node: Node) -> str | None:
    """The family that `x_i = …` defines; `x_1 = …` defines one member only."""
    scripts = [part for part in node.walk() if not part.parts][1:]
    is_general = all(part.kind == "name" and part.text in "ijklmnt" for part in scripts)
    return template_of(node) if scripts and is_general else None
