"""Claims in words, such as "then $AB$ is symmetric", as the formulas that say the same."""

from __future__ import annotations

from collections.abc import Callable

from symderive.documents.trees import transposed, zero_at
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Property, Shape

# A left side, the kind of its sign, and a right side.
Formula = tuple[Node, str, Node]


def _times(left: Node, right: Node) -> Node:
    return spanning("product", "", spanning("group", "(", left), spanning("group", "(", right))


def _is_identity(product: Node) -> Formula:
    return product, "=", Node("name", "I", (), product.end, product.end)


def _gram(x: Node) -> Node:
    return _times(transposed(x), x)


def _signed(sign: str) -> Callable[[Node], list[Formula]]:
    return lambda x: [(x, sign, zero_at(x))]


# The last formula of each says just what the property does, and any before it imply that.
_OF_SQUARES: dict[Property, Callable[[Node], list[Formula]]] = {
    Property.SYMMETRIC: lambda x: [(transposed(x), "=", x)],
    Property.SKEW: lambda x: [
        (transposed(x), "=", spanning("negate", "", spanning("group", "(", x)))
    ],
    Property.POSITIVE_SEMIDEFINITE: _signed("succeq"),
    Property.POSITIVE_DEFINITE: _signed("succ"),
    Property.IDEMPOTENT: lambda x: [(_times(x, x), "=", x)],
    Property.ORTHOGONAL: lambda x: [_is_identity(_gram(x))],
    Property.INVERTIBLE: lambda x: [*_signed("succ")(x), *_signed("succ")(_gram(x))],
}
_OF_VECTORS: dict[Property, Callable[[Node], list[Formula]]] = {
    Property.POSITIVE: _signed(">"),
    Property.NONNEGATIVE: _signed(">="),
}


def formulas_for(subject: Node, said: Property, shape: Shape) -> list[Formula]:
    """Returns none for a property that has no formula, or no one meaning at this shape."""
    table = _OF_VECTORS if shape.is_vector else _OF_SQUARES if shape.is_square else {}
    return table[said](subject) if said in table else []
