"""What the text has settled about its notation at one place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Literal, NamedTuple

from symderive.latex.elaborate.readings import Reading, Usage
from symderive.latex.syntax.names import (
    call_of,
    fence_call,
    head_of,
    is_density,
    name_of,
    signature_of,
    spelt,
    template_of,
    undecorated,
    whole_names,
    with_runs_closed,
)
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Shape, Size
from symderive.terms.unify import is_unknown

Part = Literal["row", "column", "entry"]


class Tie(NamedTuple):
    """`member`, or its transpose, is a part of `whole`."""

    member: Node
    whole: Node
    part: Part
    transposed: bool


class Function(NamedTuple):
    """`left` is the f(x, y) of its definition."""

    left: Node
    body: Node


class ArrayCode(NamedTuple):
    """The formulas stand for array code, which broadcasts, and has cases and class labels.

    `labels` are plain names that hold a label, and `indices` the subscripts of the result. If
    `by_spelling`, an undeclared capital is no vector and an undeclared small letter no matrix.
    With `statistics`, E and Var are taken over entries.
    """

    labels: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()
    by_spelling: bool = True
    statistics: bool = True


class Chance(NamedTuple):
    """The formulas are about probability: p(x | y) is a conditional of one joint density.

    `named` holds the distributions that have a name, as in q = N(0, 1), and `laws` the letters
    other than p and q that are densities. With `events`, a capital in a probability is an event,
    and with `information`, H and I are the entropy and the mutual information.
    """

    named: Mapping[str, Node]
    laws: frozenset[str] = frozenset()
    events: bool = False
    information: bool = False


class Scope:
    """Tables are keyed by name, and by template (`x_{#1}`) for what holds of a whole family.

    `prime`, `power_t` and `star` say what those superscripts mean, once the text has said so.
    `depends` holds the names that a symbol depends on, or None if it may depend on anything.
    """

    def __init__(self) -> None:
        self.shapes: dict[str, Shape] = {}
        self.usages: dict[str, Usage] = {}
        self.counts: dict[str, Size] = {}
        self.functions: dict[str, dict[str, Function]] = {}
        # The brackets of each function that the text introduces with them, as in "K(θ) is …".
        self.arguments: dict[str, Node] = {}
        self.defined: set[str] = set()
        self.constants: set[str] = set()
        # The names that the text compares with a number, as in T > 0.
        self.signed: set[str] = set()
        self.depends: dict[str, frozenset[str] | None] = {}
        self.ties: dict[str, Tie] = {}
        # For a random number, the integral of its density.
        self.supports: dict[str, Node] = {}
        self.meanings: dict[str, str] = {}
        self.indices: dict[str, Size | None] = {}
        self.limits: dict[str, Size] = {}
        self.sizes: set[str] = set()
        self.variable: Node | None = None
        self.layout: Literal["", "numerator", "denominator"] = ""
        self.prime: Literal["", "transpose", "derivative"] = ""
        self.power_t: Literal["", "transpose"] = ""
        self.star: Literal["", "transpose", "adjoint"] = ""
        # Whether limits, optima and the like are held as arbitrary functions of what they act on.
        self.opaque = False
        self.broadcast: Literal["", "rows", "columns", "either"] = ""
        self.code: ArrayCode | None = None
        self.chance: Chance | None = None
        self.unknowns = 0

    def copy(self) -> Scope:
        twin = Scope()
        vars(twin).update(
            (name, copy(value) if isinstance(value, dict | set) else value)
            for name, value in vars(self).items()
        )
        return twin

    def unknown(self) -> Size:
        """A size that the text does not name."""
        self.unknowns += 1
        return Size.of(f"?{self.unknowns}")

    def declare(self, subject: Node, shape: Shape) -> None:
        """`subject` may be a list, with dots too, or a call such as K(θ), whose values then have
        the shape. What is neither a name nor a call is passed over.
        """
        for letter in shape.rows.letters | shape.columns.letters:
            if not is_unknown(letter):
                self.sizes.add(letter)
            elif letter[1:].isdigit():
                self.unknowns = max(self.unknowns, int(letter[1:]))
        items = items_of(subject)
        is_run = any(item.kind == "dots" for item in items)
        for item in items:
            node, transposed = self._untransposed(item)
            if call := call_of(node):
                node = call[0]
                self.declare_function(node)
                self.depend(node, whole_names(item.parts[1]))
            name = name_of(node)
            if name is None or name in shape.rows.letters:  # as in "the sample size n"
                continue
            own = shape.transposed if transposed else shape
            self.shapes[name] = own
            template = template_of(node)
            if template and (is_run or _is_generic(node)) and not _varies_with_index(own):
                self.shapes[template] = own
                if is_run and item is items[-1] and (count := _count(items)):
                    self.counts[template] = count
                    self.sizes |= count.letters

    def declare_square(self, subject: Node) -> None:
        if not self.is_declared(subject):
            side = self.unknown()
            self.declare(subject, Shape(side, side))
        elif (shape := self.shape_of(subject)) and not shape.is_vector:
            named = [size for size in shape if not any(map(is_unknown, size.letters))]
            side = named[0] if named else shape.rows
            if len(named) < 2:
                self.declare(subject, Shape(side, side))

    def forget(self, subject: Node) -> None:
        fence = fence_call(subject)
        name = name_of(fence.parts[0] if fence else subject) or ""
        for key in (name, template_of(subject) if _is_generic(subject) else None):
            for table in (self.shapes, self.usages, self.counts, self.functions, self.meanings):
                table.pop(key or "", None)
            self.defined.discard(key or "")
            self.constants.discard(key or "")
            self.signed.discard(key or "")
            self.arguments.pop(key or "", None)
            self.depends.pop(key or "", None)
            self.ties.pop(key or "", None)
            self.supports.pop(key or "", None)
        self.ties = {key: tie for key, tie in self.ties.items() if name_of(tie.whole) != name}

    def shape_of(self, subject: Node) -> Shape | None:
        """As declared, or else as the formulas so far have used it."""
        keys = _keys(subject)
        declared = (self.shapes[key] for key in keys if key in self.shapes)
        used = (self.usages[key].shape for key in keys if key in self.usages)
        return next(declared, None) or next(used, None)

    def is_declared(self, subject: Node) -> bool:
        return any(key in self.shapes for key in _keys(subject)[:2])

    def declare_function(self, head: Node) -> None:
        if name := name_of(head):
            self.functions.setdefault(name, {})

    def define_function(self, left: Node, body: Node | None) -> None:
        """With no body, the function is arbitrary. `left` may also be ⟨x, y⟩, ‖x‖ or ‖x‖²."""
        if left.kind == "sup" and left.parts[1].text == "2" and fence_call(left.parts[0]):
            left, body = left.parts[0], body and spanning("root", "", body)
        left = fence_call(left) or left
        call = call_of(left)
        if call is None:
            return
        head, name = call[0], name_of(call[0]) or ""
        if not is_density(name):
            left = spanning("product", "", head, with_runs_closed(left.parts[1]))
        points = set(map(name_of, call[1]))
        self.meanings.update((f"{one}'", "point") for one in points if f"{one}'" in points)
        signature = signature_of(left.parts[1], by_names=is_density(name))
        for key in filter(None, (name, template_of(head) if _is_generic(head) else None)):
            others = {s: f for s, f in self.functions.get(key, {}).items() if s != signature}
            self.functions[key] = others | ({signature: Function(left, body)} if body else {})

    def define(self, subject: Node) -> None:
        """The name now abbreviates a formula."""
        self.defined.update(_keys(subject)[: 1 + _is_generic(subject)])

    def depend(self, subject: Node, names: Iterable[str] | None) -> None:
        """Add to what the subject depends on. With None, it may depend on anything."""
        added = None if names is None else frozenset(names)
        for item in items_of(subject):
            head = (call_of(item) or (item,))[0]
            # What is said of the new y_{n+1} is not said of the data.
            is_general = _is_generic(head) and not spelt(head).endswith("_{n+1}")
            for key in _keys(item)[: 1 + is_general]:
                known = self.depends.get(key, frozenset())
                self.depends[key] = None if known is None or added is None else known | added

    def tie(self, member: Node, whole: Node, part: Part) -> None:
        node, transposed = self._untransposed(member, primed=True)
        if template := template_of(node):
            self.ties[template] = Tie(node, whole, part, transposed)

    def mean(self, subject: Node, meaning: str) -> None:
        """One of sigmoid, softmax, softplus, relu, identity, ones, basis, delta, differential.

        A function may be the standard "deviation", or any that is "elementwise".
        An inner product ⟨·, ·⟩ or a norm ‖·‖ may be "arbitrary".
        """
        subject = fence_call(subject) or subject
        if meaning == "differential":
            is_variation = any(part.text == "\\delta" for part in subject.walk())
            self.meanings["\\delta" if is_variation else "d"] = meaning
        elif name := name_of((call_of(subject) or (subject,))[0]):
            self.meanings[head_of(name) if meaning in ("basis", "delta") else name] = meaning

    def index(self, letter: Node, size: Size | None) -> None:
        self.indices[name_of(letter) or ""] = size
        self.sizes |= size.letters if size else set()

    def learn(self, reading: Reading) -> None:
        """Keep what a formula showed, as a first guess for the formulas after it."""
        lesson = reading.learned
        self.usages.update(lesson.usages)
        self.limits.update(lesson.limits)
        self.sizes.update(letter for _, size in lesson.limits for letter in size.letters)
        self.variable = lesson.variable or self.variable

    def _untransposed(self, node: Node, primed: bool = False) -> tuple[Node, bool]:
        marks = ("T", "'") if primed or self.prime == "transpose" else ("T",)
        if node.kind != "sup" or node.parts[1].text not in marks:
            return node, False
        base = node.parts[0]
        return base.parts[0] if base.kind == "group" else base, True


def _keys(subject: Node) -> list[str]:
    subject = (call_of(subject) or (subject,))[0]
    name = name_of(subject)
    return [name, template_of(subject) or name, undecorated(name)] if name else []


def _is_generic(member: Node) -> bool:
    """`x_i` stands for a whole family, and `x_1` or `\\Sigma_y` for itself."""
    scripts = [part for part in member.walk() if not part.parts][1:]
    return any(part.kind == "name" and part.text in INDEX_LETTERS for part in scripts)


def _varies_with_index(shape: Shape) -> bool:
    letters = shape.rows.letters | shape.columns.letters
    return any(re.search(r"[_^]\{[(\[]?(?:[ijklt]\b|\\ell)", letter) for letter in letters)


def _count(items: tuple[Node, ...]) -> Size | None:
    """The n of `x_1, …, x_n`."""
    first, last = (
        [part for part in item.walk() if not part.parts] for item in (items[0], items[-1])
    )
    if len(first) != len(last):
        return None
    ends = [(one, other) for one, other in zip(first, last, strict=True) if one != other]
    return read_size(ends[0][1]) if len(ends) == 1 and ends[0][0].text == "1" else None
