"""What a formula holds: chains of related sides, and the words between them."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.latex.syntax.tree import Node
from symderive.latex.tokens.token import Token

Role = Literal["", "range", "forall", "exists", "constraint", "remark"]


class Side(NamedTuple):
    """`node` is None if the side is unreadable, and then `problem` says why; or if it is missing.

    `constant` says that a final "+ const" was taken off the node.
    """

    node: Node | None
    start: int
    end: int
    tokens: tuple[Token, ...] = ()
    problem: str = ""
    constant: bool = False

    @property
    def is_missing(self) -> bool:
        """The far side of a dangling sign, to be found in the display before or after."""
        return not self.tokens


class Relation(NamedTuple):
    """`kind` is one of = := =: equiv approx propto sim in notin subset < > <= >= != succ succeq
    prec preceq gets to mapsto perp colon.

    `note` is the text stacked on the sign, such as "!" or "(a)". Rows count from 0.
    """

    kind: str
    start: int
    end: int
    row: int = 0
    note: str = ""
    opens_row: bool = False


class Statement(NamedTuple):
    """A chain, over however many rows: `relations[k]` joins `sides[k]` to `sides[k + 1]`.

    `opener` is the arrow before it. The `role` of `i = 1, …, n` is "range", of what follows
    "s.t." is "constraint", and of a formula inside or after a side remark is "remark".
    """

    sides: tuple[Side, ...]
    relations: tuple[Relation, ...]
    row: int = 0
    opener: Literal["", "implies", "iff"] = ""
    role: Role = ""
    labels: tuple[str, ...] = ()

    @property
    def start(self) -> int:
        return self.sides[0].start

    @property
    def end(self) -> int:
        return self.sides[-1].end

    @property
    def is_one_row(self) -> bool:
        return len({relation.row for relation in self.relations}) == 1


class Words(NamedTuple):
    """Text in a formula. `between_rows` marks \\intertext."""

    text: str
    start: int
    end: int
    row: int = 0
    between_rows: bool = False
