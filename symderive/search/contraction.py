"""A network of matrices, vectors and scalars, contracted into one matrix expression."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.labels import Label
from symderive.terms import ONE, Shape, Size, Term, Unsupported


class Node(NamedTuple):
    """A scalar, a column or a matrix, with a label for each of its axes."""

    term: Term
    labels: tuple[Label, ...] = ()

    def starting_at(self, first: Label) -> Term:
        return self.term if self.labels[0] == first else flipped(self.term)


def flipped(term: Term) -> Term:
    match term:
        case t.Transpose(inside):
            return inside
        case t.Diag() | t.Identity():
            return term
        case t.Product(left, right):
            return chained(flipped(right), flipped(left))
    return term if term.shape.is_scalar else t.Transpose(term)


def chained(*terms: Term) -> Term:
    factors = [factor for term in terms for factor in t.factors_of(term)]
    return t.product(*[f for f in factors if not isinstance(f, t.Identity)] or factors[:1])


def _entrywise(terms: list[Term]) -> Term:
    return reduce(t.Hadamard, terms)


def _columns_at(nodes: list[Node], where: Label) -> list[Term]:
    return [node.term for node in nodes if node.labels == (where,)]


def _summed_out(nodes: list[Node], joint: Label, size: Size) -> Node | None:
    """The sum over one label of the nodes that have it; None if that has more than two axes."""
    ends = list(dict.fromkeys(x for node in nodes for x in node.labels if x != joint))
    if len(ends) > 2:
        return None
    columns = _columns_at(nodes, joint)
    arms = [[n.starting_at(joint) for n in nodes if end in n.labels] for end in ends]
    ones = t.Ones(Shape(size, ONE))
    if not ends:
        match columns:
            case [t.DiagonalOf(matrix)]:
                return Node(t.Trace(matrix))
        *others, last = columns
        return Node(chained(flipped(_entrywise(others or [ones])), last))
    if len(ends) == 1 and len(arms[0]) == 2 and not columns:
        return Node(t.DiagonalOf(chained(flipped(arms[0][0]), arms[0][1])), (ends[0],))
    first = flipped(_entrywise(arms[0]))
    if len(ends) == 1:
        return Node(chained(first, _entrywise(columns or [ones])), (ends[0],))
    weights = [t.Diag(_entrywise(columns))] if columns else []
    return Node(chained(first, *weights, _entrywise(arms[1])), tuple(ends))


def contracted(nodes: list[Node], sizes: dict[Label, Size]) -> list[Node]:
    """Sum over every label in `sizes`, along chains before across branches."""
    sizes = dict(sizes)
    while sizes:
        for joint in sorted(sizes, key=lambda x: sum(x in node.labels for node in nodes)):
            if node := _summed_out([n for n in nodes if joint in n.labels], joint, sizes[joint]):
                nodes = [*(n for n in nodes if joint not in n.labels), node]
                del sizes[joint]
                break
        else:
            raise Unsupported("the sum is not a product of matrices")
    return nodes


def as_matrix(nodes: list[Node], row: Label, column: Label, shape: Shape) -> Term | None:
    """The product of the nodes that have an axis; None for a scalar."""
    if shape.is_scalar:
        return None
    down, across = _columns_at(nodes, row), _columns_at(nodes, column)
    full = [node.starting_at(row) for node in nodes if len(node.labels) == 2]
    if any(isinstance(term, t.Identity) for term in full):
        return t.Diag(_entrywise(down + across)) if down + across else t.Identity(shape.rows)
    if full:
        before, after = ([t.Diag(_entrywise(side))] if side else [] for side in (down, across))
        return chained(*before, _entrywise(full), *after)
    left, right = (
        [_entrywise(side or [t.Ones(Shape(size, ONE))])] * (size != ONE)
        for side, size in zip((down, across), shape, strict=True)
    )
    return chained(*left, *map(flipped, right))
