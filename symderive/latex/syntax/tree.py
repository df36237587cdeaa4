"""The neutral tree: what a formula looks like, before anything is known of what it means."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from symderive.errors import SymderiveError

Kind = Literal[
    "number",  # text: the digits
    "name",  # text: a letter or word with its font and accents, normalised
    "operator",  # text: tr, log, sum, argmin, nabla, partial, E, …; applied by the reader
    "mark",  # text: a sign with no operands, such as T for \top, ', *, +, -, :, inf
    "words",  # text: what \text holds, where it is not a name
    "dots",
    "empty",
    "sum",  # the terms; a subtracted one is a "negate"
    "negate",
    "product",  # factors side by side, which may also be a call or an operator's scope
    "binary",  # text: cdot, times, odot, circ, otimes, oslash, ast or /
    "fraction",
    "root",  # the radicand, then the degree if there is one
    "accent",  # text: the command, over something that is not a name
    "sub",  # base and script; x_i^2 and x^2_i are both sup(sub(x, i), 2)
    "sup",
    "group",  # text: (, [, {, <, | or ||; one part
    "list",  # text: one separator for each gap, out of , ; | and ‖
    "relation",  # text: its kind; only inside brackets and scripts
    "matrix",  # of "row" nodes
    "cases",  # of "row" nodes: a value, then its condition, which is "empty" for otherwise
    "row",
    "member",  # text: a member of a sequence; its value, or an index, a step, a start and a count
    "run",  # text: x_1, …, x_n, as one argument of a function
    "through",  # a quantity with no formula, then the names that it is a function of
    "at",  # a body, and what stands under its evaluation bar
    "between",  # text: [ or |; a body and its lower and upper limits
    "integral",  # the variable, the integrand, and the two limits, which may be "empty"
]
More = ParamSpec("More")
Found = TypeVar("Found")


class Unreadable(SymderiveError):
    """A formula that cannot be given a meaning. `offset` is the place, where one is known."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


class Node:
    """Two nodes are equal if they differ only in place, spacing and the size of brackets.

    The root of a parsed side lists the undefined commands that were given their usual meaning.
    """

    __slots__ = (
        "_form",
        "_hash",
        "depth",
        "end",
        "kind",
        "known",
        "macros",
        "parts",
        "start",
        "text",
    )
    __match_args__ = ("kind", "text", "parts")
    _hash: int
    depth: int

    def __init__(
        self, kind: Kind, text: str = "", parts: tuple[Node, ...] = (), start: int = 0, end: int = 0
    ) -> None:
        self.kind, self.text, self.parts, self.start, self.end = kind, text, parts, start, end
        self.macros: tuple[str, ...] = ()
        self.known: dict[object, Any] = {}
        self._form: object = (kind, text)
        self._hash, self.depth = hash(self._form), 0
        if parts:
            self._form = (kind, text, *[part._form for part in parts])
            self._hash = hash((self._hash, *[part._hash for part in parts]))
            self.depth = 1 + max([part.depth for part in parts])

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Node and self._hash == other._hash and self._form == other._form

    def __repr__(self) -> str:
        if not self.parts:
            return self.text or self.kind
        return f"{self.kind}{self.text}[{' '.join(map(repr, self.parts))}]"

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.parts))


def remembered(
    find: Callable[Concatenate[Node, More], Found],
) -> Callable[Concatenate[Node, More], Found]:
    """For what returns parts of a tree: those of an equal tree would stand at another place."""
    name = find.__qualname__

    @wraps(find)
    def recalled(node: Node, /, *more: More.args, **named: More.kwargs) -> Found:
        key = (name, *more, *named.items()) if more or named else name
        if key not in node.known:
            node.known[key] = find(node, *more, **named)
        found: Found = node.known[key]
        return found

    return recalled


def spanning(kind: Kind, text: str, *parts: Node) -> Node:
    start, end = min([part.start for part in parts]), max([part.end for part in parts])
    return Node(kind, text, parts, start, end)


def replaced(node: Node, changes: Mapping[Node, Node]) -> Node:
    if node in changes or not node.parts:
        return changes.get(node, node)
    parts = tuple(replaced(part, changes) for part in node.parts)
    return Node(node.kind, node.text, parts, node.start, node.end)


def items_of(node: Node) -> tuple[Node, ...]:
    """The items of a list such as `x, y`; anything else is its own only item."""
    return node.parts if node.kind == "list" else (node,)
