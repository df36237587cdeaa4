"""What the text states of its symbols, and where."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.vocabulary import SQUARE_PROPERTIES
from symderive.documents.trees import mentions, outer_square, transposed
from symderive.latex.syntax.tree import Node
from symderive.terms import Property, Term

Kind = Literal[
    "definition",  # holds everywhere
    "model",  # name = value at one point: a model with noise, or a solved unknown
    "function",
    "premise",
    "stationary",  # a premise that a derivative is zero
    "bound",  # an inequality, whose relation is the detail
    "curvature",  # of a function, with its constant if it has one; the detail is its kind
    "law",  # a density and its formula; a detail says that it is so up to a constant, or is a name
    "fact",
    "denied",
    "rank",
    "mean",
    "covariance",
]
# Who answers for a hypothesis: the text supposes it, or a step claims it and was or was not proved.
Support = Literal["given", "supposed", "proved", "unproved"]

EQUATIONS = ("premise", "stationary")
# The detail of a fact that is only what is usual for the covariance of a Gaussian.
OF_COVARIANCE = "covariance"


class Place(NamedTuple):
    """The numbers of the blocks around a place. `chapter` is 0 for what may outlast its chapter.

    `sentence` is shared by the sentences that go on under one supposition, and `ordinal` is not.
    `statement` is the theorem or exercise being stated, and 0 in its proof.
    """

    chapter: int = 0
    section: int = 0
    statement: int = 0
    item: int = 0
    paragraph: int = 0
    sentence: int = 0
    ordinal: int = 0


class Hypothesis(NamedTuple):
    """A moment that is `conditional` on some variables serves only moments given those.

    It is `special` if it narrows a symbol that the text has left open, as one case of it does.
    """

    kind: Kind
    nodes: tuple[Node, ...]
    place: Place
    property: Property | None = None
    extent: Extent = "lasting"
    support: Support = "given"
    conditional: tuple[Node, ...] = ()
    detail: str = ""
    special: bool = False

    def names(self) -> frozenset[str]:
        return frozenset().union(*map(mentions, self.nodes))

    def chains(self) -> list[list[Node]]:
        """Its trees, in groups that share a shape."""
        nodes = self.nodes
        match self.kind:
            case "fact" if self.property in SQUARE_PROPERTIES:
                return [[nodes[0], transposed(nodes[0])]]
            case "covariance":
                return [[nodes[0]], [nodes[1], outer_square(nodes[0])]]
            case "rank":
                return [[nodes[0]]]
            case "curvature":
                return [[constant] for constant in nodes[1:]]
            case "function":
                return []
        return [list(nodes)]


Read = tuple[Hypothesis, tuple[Term, ...]]
