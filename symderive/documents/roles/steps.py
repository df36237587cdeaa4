"""One sign of a formula with its two sides, the lines before it, and its role."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from symderive.documents.binding.hypotheses import Hypothesis, Place, Support
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.cues import Cues
from symderive.documents.trees import Pair
from symderive.latex.syntax.statements import Relation, Side
from symderive.latex.syntax.tree import Node


class Role(StrEnum):
    """Each value describes the role, in a report."""

    IDENTITY = "a relation that the text asserts: it must hold between the two sides"
    CONSEQUENCE = "a step in solving: it must follow from the equation before"
    RESULT = "a stated result: it must follow from its objective"
    UNCLEAR = "a claim or a condition: it may be proved, but raises no alarm"
    UNJUDGED = "a claim of a kind that is not judged"
    ASKS = "something that the text puts as a question, or as a mistake"
    DEFINES = "a definition"
    NAMES = "a name for what stands before it"
    ASSUMES = "a condition"
    STATIONARY = "a derivative set to zero"
    UPDATES = "an update rule"
    NOTATION = "notation"
    DENIES = "something that the text denies"


EQUALITIES = ("=", ":=", "=:", "equiv")
INEQUALITIES = ("<=", "<", ">=", ">", "preceq", "prec", "succeq", "succ")
ASSERTED = (Role.IDENTITY, Role.CONSEQUENCE, Role.RESULT)
JUDGED = (*ASSERTED, Role.UNCLEAR)
GIVEN = tuple(role for role in Role if role not in (*JUDGED, Role.UNJUDGED, Role.ASKS))
# These leave nothing behind for later steps.
SILENT = (Role.ASKS, Role.DENIES, Role.NOTATION, Role.UPDATES)


class Line(NamedTuple):
    """A chain as far as it has been read: `head` = … = `last`. `role` is that of its first link.

    It is `exact` while it has only equalities. `equation` is what the next line may be derived
    from, and `earlier` the equation before that if it was false. `value` is the side that `head`
    comes to mean if the chain `names` it, and `sound` is the side before a false link. A line
    `is_stationary` if it holds only where a derivative is zero. `bound` is the inequality between
    its ends. It `is_shown` while each link is proved or given, and `is_equal` while each is `=`.
    """

    head: Side
    last: Side
    slot: Slot
    place: Place
    row: int
    role: Role
    links: int = 0
    exact: bool = True
    equation: Pair | None = None
    earlier: Pair | None = None
    value: Node | None = None
    support: Support = "given"
    sound: Side | None = None
    is_false: bool = False
    names: bool = False
    is_stationary: bool = False
    extent: Extent = "lasting"
    bound: Hypothesis | None = None
    is_shown: bool = True
    is_equal: bool = True
    # Whether no link so far holds only up to a constant.
    is_plain: bool = True
    # The special case under which a link was proved.
    narrowest: Hypothesis | None = None

    @property
    def is_solving(self) -> bool:
        return self.role in (Role.CONSEQUENCE, Role.RESULT, Role.STATIONARY)


class Link(NamedTuple):
    """`line` is its own chain so far, and `before` the chain above. More follows if `chained`."""

    relation: Relation
    left: Side
    right: Side
    slot: Slot
    cues: Cues
    chained: bool = False
    line: Line | None = None
    before: Line | None = None

    @property
    def pair(self) -> Pair:
        assert self.left.node is not None and self.right.node is not None
        return self.left.node, self.right.node


class Source(NamedTuple):
    """What a link may be judged against: a left side, and the equations that it follows from.

    Each alias pairs a name such as x* with the unknown that it stands for. `zeroed` says that the
    equations are derivatives set to zero, and `posed` that words give the left side. A value that
    `is_tried` need only solve its equation.
    """

    left: Side
    previous: tuple[Pair, ...] = ()
    aliases: tuple[Pair, ...] = ()
    zeroed: bool = False
    is_tried: bool = False
    posed: bool = False


class Step(NamedTuple):
    """`rule` names the rule that gave the role. The likeliest of the `sources` comes first."""

    link: Link
    role: Role
    rule: str
    sources: tuple[Source, ...] = ()
