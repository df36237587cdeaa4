"""What a formula for every layer or step says of one, and what a bar on any name stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import mentions, names_of
from symderive.latex.elaborate.leibniz import slopes_in
from symderive.latex.elaborate.positions import shift_in
from symderive.latex.syntax.names import (
    head_of,
    is_counter,
    is_position,
    letter_in,
    name_of,
    slots_of,
    unscripted,
)
from symderive.latex.syntax.tree import Node, replaced

_STEP_LETTERS = ("l", "\\ell", "t")
_WIDEST_WINDOW = 3


class Step(NamedTuple):
    """The position `letter + shift`, or the number `shift` if there is no letter."""

    letter: str
    shift: int

    def plus(self, by: int) -> Step:
        return Step(self.letter, self.shift + by)

    def node(self, at: int) -> Node:
        digits = Node("number", str(abs(self.shift)), (), at, at)
        number = digits if self.shift >= 0 else Node("negate", "", (digits,), at, at)
        if not self.letter:
            return number
        letter = Node("name", self.letter, (), at, at)
        return Node("sum", "", (letter, number), at, at) if self.shift else letter


def step_at(slot: Node) -> Step | None:
    digits = [part.text for part in slot.walk() if part.kind == "number"]
    if not is_position(slot) or not all(one.isdigit() and len(one) < 4 for one in digits):
        return None
    letter = letter_in(slot)
    return Step(letter, shift_in(slot)) if letter else Step("", int(slot.text))


def step_of(name: Node) -> Step | None:
    """Returns the layer of z^{(l+1)} or z_j^{(2)}, or the step of h_{t-1}."""
    if not name.parts or name_of(name) is None:
        return None
    script = name.parts[1]
    is_sole = name.kind == "sub" and len(unscripted(name)[1]) == 1
    slots = slots_of(script) if is_sole or is_counter(script) else ()
    return step_at(slots[0]) if len(slots) == 1 else None


def moved(node: Node, letter: str, to: Step, *, in_script: bool = False) -> Node:
    """Returns the tree with a position in the place of a letter."""
    if node.kind in ("name", "sum") and (own := step_at(node)) and own.letter == letter:
        new = to.plus(own.shift).node(node.start)
        return new if in_script or not new.parts else Node("group", "(", (new,), new.start, new.end)
    parts = tuple(
        moved(part, letter, to, in_script=_is_slot(node, place, in_script))
        for place, part in enumerate(node.parts)
    )
    return Node(node.kind, node.text, parts, node.start, node.end)


def _is_slot(parent: Node, place: int, in_script: bool) -> bool:
    is_script = parent.kind in ("sub", "sup") and place == 1
    return is_script or parent.kind in ("group", "list", "relation", "fraction")


def without_width(name: Node) -> Node:
    """Marks the name of a definition that stands nowhere in the text."""
    return Node(name.kind, name.text, name.parts, name.start, name.start)


def at_step(general: Hypothesis, own: Step, wanted: Step) -> Hypothesis:
    """Returns the statement with its left side at the wanted step."""
    left, right = (moved(node, own.letter, wanted.plus(-own.shift)) for node in general.nodes)
    return general._replace(nodes=(without_width(left), right))


def steps_in(*nodes: Node) -> set[Step]:
    return set(filter(None, map(step_of, names_of(*nodes).values())))


def general_step(definition: Hypothesis) -> Step | None:
    """Returns the step of a definition's name, if it holds at every step."""
    left, own = definition.nodes[0], step_of(definition.nodes[0])
    if own is None or not own.letter or own.letter in ("i", "j") or own.letter.isupper():
        return None
    is_shifted = any(one.shift for one in steps_in(*definition.nodes) if one.letter == own.letter)
    return own if is_shifted or left.kind == "sup" or own.letter in _STEP_LETTERS else None


def layers_between(env: Environment, steps: Iterable[Step]) -> list[Hypothesis]:
    """Returns the general definitions at each step from the first of these to the last."""
    shifts: dict[str, list[int]] = {}
    for step in steps:
        shifts.setdefault(step.letter, []).append(step.shift)
    window = [
        Step(letter, shift)
        for letter, found in sorted(shifts.items())
        if letter not in ("i", "j") and max(found) - min(found) <= _WIDEST_WINDOW
        for shift in range(max(min(found), 1) if not letter else min(found), max(found) + 1)
    ]
    made = {}
    for general in dict.fromkeys(env.definitions.values()) if window else ():
        own = general_step(general) if general.kind == "definition" else None
        if own is None or not env.holds(general) or slopes_in(general.nodes[1]):
            continue
        for step in (one for one in window if one != own and _may_stand_for(one, own)):
            instance = at_step(general, own, step)
            if env.definition_of(name := name_of(instance.nodes[0])) is None:
                made[name] = instance
    return list(made.values())


def _may_stand_for(step: Step, general: Step) -> bool:
    return step.letter in ("", general.letter) or step.letter.isupper()


def gradients_named_in(env: Environment, nodes: Iterable[Node]) -> Iterator[Hypothesis]:
    """Yields what δ^{(l+1)} and W̄ stand for, where δ^{(l)} or another bar names a gradient."""
    for name, node in names_of(*nodes).items() if env.gradients else ():
        if env.definition_of(name) is not None:
            continue
        for general in filter(env.holds, env.gradients.values()):
            instance = _for_layer(general, node) or _for_variable(env, general, node)
            if instance is not None:
                yield instance._replace(place=env.place)
                break


def _for_layer(general: Hypothesis, name: Node) -> Hypothesis | None:
    own, step = general_step(general), step_of(name)
    if own is None or step is None or not _may_stand_for(step, own):
        return None
    instance = at_step(general, own, step)
    ones, others = ([x for x in one.walk() if not x.parts] for one in (instance.nodes[0], name))
    letters = {old: new for old, new in zip(ones[1:], others[1:], strict=False) if old != new}
    nodes = tuple(replaced(node, letters) for node in instance.nodes)
    return instance._replace(nodes=nodes) if nodes[0] == name else None


def _for_variable(env: Environment, general: Hypothesis, name: Node) -> Hypothesis | None:
    left, slope = general.nodes
    variable = slopes_in(slope)[0][1]
    for mark in ("\\bar", "\\overline", "d"):
        plain = _without_accent(name, mark) if _without_accent(left, mark) == variable else None
        if plain is not None and _is_computed(env, plain):
            own = Node(name.kind, name.text, name.parts, left.start, left.start)
            return general._replace(nodes=(own, replaced(slope, {variable: plain})))
    return None


def _without_accent(name: Node, mark: str) -> Node | None:
    base = unscripted(name)[0]
    if not base.text.startswith(mark + "{"):
        return None
    return replaced(
        name, {base: Node("name", base.text[len(mark) + 1 : -1], (), base.start, base.end)}
    )


def _is_computed(env: Environment, name: Node) -> bool:
    """Whether the name takes part in some definition, as those of a forward pass do."""
    head = head_of(name_of(name) or "")
    formulas = (one.nodes for one in env.definitions.values() if env.holds(one))
    return any(head in mentions(node) for nodes in formulas for node in nodes)
