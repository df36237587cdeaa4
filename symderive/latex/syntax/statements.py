"""What a formula holds: chains of related sides, and the words between them."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.latex.syntax.strays import STRAYS
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.tokens.token import Token

Opener = Literal["", "implies", "implied", "iff"]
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

    `note` is the text stacked on the sign, such as "!", "(a)" or "\\eqref{a}". Rows count from 0.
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
    "s.t." is "constraint", and of a formula inside or after a side remark is "remark". `labels` are
    those of \\label and \\tag, and numbers typed by hand. A statement `continues` the one above if
    it opens a row with a plus, or with a minus and holds no relation.
    """

    sides: tuple[Side, ...]
    relations: tuple[Relation, ...]
    row: int = 0
    opener: Opener = ""
    role: Role = ""
    labels: tuple[str, ...] = ()
    continues: bool = False

    @property
    def start(self) -> int:
        return self.sides[0].start

    @property
    def end(self) -> int:
        return self.sides[-1].end

    @property
    def is_one_row(self) -> bool:
        return len({relation.row for relation in self.relations}) == 1


def joined(above: Statement, below: Statement) -> Statement:
    """Append a statement that `continues` to the last side of the one above."""
    last, first = above.sides[-1], below.sides[0]
    node = first.node if last.is_missing else None
    # A bracket that lacks its partner in one row may have it in the other.
    if last.node and first.node and STRAYS.keys().isdisjoint(last.node.macros + first.node.macros):
        node = spanning("sum", "", *_terms(last.node), *_terms(first.node))
        node.macros = last.node.macros + first.node.macros
    side = Side(
        node,
        first.start if last.is_missing else last.start,
        first.end,
        last.tokens + first.tokens,
        last.problem or first.problem or ("" if node else "a bracket has no partner in its row"),
        last.constant or first.constant,
    )
    return above._replace(
        sides=(*above.sides[:-1], side, *below.sides[1:]),
        relations=above.relations + below.relations,
        labels=above.labels + below.labels,
    )


def _terms(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "sum" else (node,)


class Words(NamedTuple):
    """Text in a formula. `between_rows` marks \\intertext."""

    text: str
    start: int
    end: int
    row: int = 0
    between_rows: bool = False
