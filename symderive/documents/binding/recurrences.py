"""The recurrences that a section states, and a claim with its members written out by them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.instances import Step, moved, step_at, step_of
from symderive.latex.elaborate.clues import clues_in, letters_in
from symderive.latex.elaborate.sequences import STATE
from symderive.latex.syntax.names import call_of, name_of, spelt, unscripted
from symderive.latex.syntax.tree import Node, spanning

_COUNTERS = (*"tkniml", "\\ell")
_SPARE_LETTERS = ("\\iota", "\\jmath", "\\imath")
_MOST_WRITTEN = 200
_MOST_STEPS = 12


class Member(NamedTuple):
    """x_{t+1}, x^{(2)} or x(k). Its `family` is how it is spelt, but for the step."""

    family: str
    step: Step
    node: Node


def _member(node: Node) -> Member | None:
    if call := call_of(node):
        step = step_at(call[1][0]) if len(call[1]) == 1 and node.parts[1].text == "(" else None
        return step and Member(spelt(call[0]) + "()", step, node)
    step = step_of(node)
    return step and Member(f"{spelt(node.parts[0])} {node.kind}", step, node)


def _with_members(node: Node, change: Callable[[Member], Node | None]) -> Node:
    """Returns the tree with what `change` gives in the place of each member."""
    if (member := _member(node)) and (new := change(member)) is not None:
        return new
    if not node.parts or name_of(node):
        return node
    parts = list(node.parts)
    for place in reversed(range(1, len(parts)) if node.kind == "product" and parts[2:] else ()):
        bracket, scripts = unscripted(parts[place])
        member = _member(spanning("product", "", parts[place - 1], bracket))
        if member and (new := change(member)) is not None:
            for kind, script in scripts:
                new = spanning("sub" if kind == "sub" else "sup", "", new, script)
            parts[place - 1 : place + 1] = [new]
    changed = (part if part.kind == "member" else _with_members(part, change) for part in parts)
    return Node(node.kind, node.text, tuple(changed), node.start, node.end)


def members_in(*nodes: Node) -> list[Member]:
    found: list[Member] = []
    for node in nodes:
        _with_members(node, found.append)
    return list(dict.fromkeys(found))


def recurring(left: Node, right: Node) -> Member | None:
    """Returns the left side, if the right gives it by the members before it, or by those after."""
    own = _member(left)
    if own is None or own.step.letter not in _COUNTERS:
        return None
    steps = [one.step for one in members_in(right) if one.family == own.family]
    sides = {(x.letter, x.shift < own.step.shift) for x in steps}
    is_one_way = len(sides) == 1 and steps[0].letter == own.step.letter and own.step not in steps
    return own if is_one_way else None


def note_recurrence(env: Environment, left: Node, right: Node, *, is_new: bool) -> None:
    """A line that was proved from a recurrence leaves it as it was."""
    if (own := recurring(left, right)) and (is_new or not _recurrence(env, own.family)):
        env.recurrences[own.family] = Hypothesis("definition", (left, right), env.place)


def keep_starts(env: Environment) -> None:
    """A number in passing lasts for its sentence, but not if a recurrence starts from it."""
    for family, recurrence in env.recurrences.items():
        if env.place.ordinal - recurrence.place.ordinal > 1:
            continue
        for name, value in list(env.definitions.items()):
            start = _member(value.nodes[0]) if value.extent == "sentence" else None
            is_own = start and start.family == family and not start.step.letter
            if is_own and value.support == "given" and env.holds(value):
                env.definitions[name] = value._replace(extent="section")
                env.scope.define(value.nodes[0])


def _recurrence(env: Environment, family: str) -> Hypothesis | None:
    found = env.recurrences.get(family)
    if found is None or not env.is_near(found.place):
        return None
    return found if found.place.item in (0, env.place.item) else None


def _has_value(env: Environment, member: Node) -> bool:
    if (name := name_of(member)) is not None:
        found = env.definition_of(name)
        return found is not None and found.support in ("given", "supposed")
    return any(one.nodes[0] == member for one in env.premises_about([spelt(member.parts[0])]))


def _ends_at(formula: Node, letter: str) -> bool:
    return ("limit", letter) in clues_in(formula)


class _Unrolling:
    """Each sequence starts at its first member that has a value, or that the claim mentions."""

    def __init__(self, env: Environment, claim: tuple[Node, Node]) -> None:
        self.env, self.work = env, _MOST_WRITTEN
        self.formulas = dict(self._formulas())
        self.mentioned = members_in(*claim)
        self.taken = frozenset().union(*map(letters_in, claim))
        self.open: list[str] = []
        self.is_used = False

    def _formulas(self) -> Iterator[tuple[str, tuple[Member, Node]]]:
        env = self.env
        general = [one for one in env.definitions.values() if one.kind == "definition"]
        general = [one for one in general if env.holds(one) and one.support != "unproved"]
        general = [one for one in general if not recurring(*one.nodes)]
        for one in (*general, *(_recurrence(env, family) for family in env.recurrences)):
            if one and (own := _member(one.nodes[0])) and own.step.letter in _COUNTERS:
                is_plain = all(x.family != own.family for x in members_in(one.nodes[1]))
                if own.step.letter in letters_in(one.nodes[1]) and (is_plain or one not in general):
                    yield own.family, (own, one.nodes[1])

    def _at(self, family: str, step: Step) -> tuple[Node, Node]:
        own, value = self.formulas[family]
        left, right = (
            moved(x, own.step.letter, step.plus(-own.step.shift)) for x in (own.node, value)
        )
        return left, right

    def start_of(self, family: str) -> Step | None:
        valued = [
            Step("", k) for k in (0, 1) if _has_value(self.env, self._at(family, Step("", k))[0])
        ]
        steps = [one.step for one in self.mentioned]
        own = [one.step for one in self.mentioned if one.family == family]
        # The e_0 of a claim shows where the w of e_k = w_k - w* starts.
        own = own or [one.step for one in self.mentioned if self._rests_on(one.family, family)]
        if numbered := [step for step in (*own, *valued) if not step.letter]:
            return min(numbered)
        return min(own) if own and len({step.letter for step in steps}) == 1 else None

    def _rests_on(self, family: str, other: str) -> bool:
        return family in self.formulas and any(
            x.family == other for x in members_in(self.formulas[family][1])
        )

    def of(self, node: Node) -> Node:
        return _with_members(node, self._written_out)

    def _written_out(self, member: Member) -> Node | None:
        family, step, node = member
        if family not in self.formulas or not step.letter and _has_value(self.env, node):
            return None
        self.work -= 1
        if self.work < 0 or family in self.open:
            raise _Tangled
        own, formula = self.formulas[family]
        # A formula with a sum up to n is not read as one of a family, so it is written out too.
        self.is_used |= step != own.step and _ends_at(formula, own.step.letter)
        if _recurrence(self.env, family) and self._order(family) < 0:
            # It runs backwards, and is written out as far as the last member that is mentioned.
            later = [one.step for one in self.mentioned if one.family == family]
            if all(one.letter != step.letter or one.shift <= step.shift for one in later):
                return None
            self.is_used = True
        elif _recurrence(self.env, family):
            start = self.start_of(family)
            if (
                start is None
                or step.letter == start.letter
                and step.shift < start.shift + self._order(family)
            ):
                return None
            self.is_used = True
            if step.letter != start.letter or step.shift - start.shift > _MOST_STEPS:
                parts = self._iteration(member, start)
                return Node("member", spelt(node), parts, node.start, node.end)
        return Node(
            "member", spelt(node), (self.of(self._at(family, step)[1]),), node.start, node.end
        )

    def _order(self, family: str) -> int:
        own, value = self.formulas[family]
        return own.step.shift - min(x.step.shift for x in members_in(value) if x.family == family)

    def _iteration(self, member: Member, start: Step) -> tuple[Node, ...]:
        family, at = member.family, member.node.start
        if start.letter or self._order(family) > 1 or len(self.open) == len(_SPARE_LETTERS):
            raise _Tangled
        index = Step(_SPARE_LETTERS[len(self.open)], start.shift)
        before = self._at(family, index.plus(-1))[0]
        state = Node("name", STATE, (), at, at)

        def inlined(one: Member) -> Node | None:
            if one.node == before:
                return state
            if one.family not in self.formulas or _recurrence(self.env, one.family):
                return self._written_out(one)
            self.work -= 1
            if self.work < 0:
                raise _Tangled
            return spanning("group", "(", _with_members(self._at(one.family, one.step)[1], inlined))

        self.open.append(family)
        step = _with_members(self._at(family, index)[1], inlined)
        self.open.pop()
        letter, first = Node("name", index.letter, (), at, at), self._at(family, start)[0]
        return letter, step, first, member.step.plus(-start.shift).node(at)


class _Tangled(Exception):
    """Two sequences are given by each other, or one is too long to write out."""


def unrolled(env: Environment, left: Node, right: Node) -> tuple[Node, Node] | None:
    """Returns the sides with each later member written out, if they hold any."""
    is_shifted = any(one.step.letter and one.step.shift for one in members_in(left, right))
    if not (is_shifted or any(_recurrence(env, family) for family in env.recurrences)):
        return None
    unrolling = _Unrolling(env, (left, right))
    try:
        sides = unrolling.of(left), unrolling.of(right)
    except _Tangled:
        return None
    return sides if unrolling.is_used else None


def is_solution(env: Environment, left: Node, right: Node) -> bool:
    """Whether the equation gives a later member by much earlier ones, or by the inputs alone."""
    sides = unrolled(env, left, right)
    if sides is None or all(part.kind != "member" for part in sides[0].walk()):
        return False
    own, others = _member(left), members_in(right)
    if own is None or not own.step.letter:
        return own is not None or any(not one.step.letter for one in others)
    if _recurrence(env, own.family) is None and any(one.family == own.family for one in others):
        return True
    # With a member next to it, it is a new recurrence.
    neighbours = own.step.plus(-1), own.step.plus(1)
    is_next = any(one.family == own.family and one.step in neighbours for one in others)
    is_sized = own.step.letter in letters_in(right) and not is_next
    is_started = any(not one.step.letter or one.family == own.family for one in others)
    return is_sized and (
        is_started or not any(one.step.letter == own.step.letter for one in others)
    )
