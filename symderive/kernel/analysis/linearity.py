"""What an integral and an infinite sum have in common."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.kernel.algebra import plus
from symderive.kernel.analysis.variables import Variable
from symderive.kernel.networks import Poly
from symderive.terms import Term


def by_linearity(term: t.Integral | t.Series, varies: Callable[[Term], bool]) -> Term | None:
    """Returns the operator moved inside a finite sum, or past what needs matrices."""

    def inside(part: Term) -> Term:
        return term.changed(body=part)

    body = term.body
    has_matrices = not all(part.shape.is_scalar for part in (body, *t.children(body)))
    has_sums = any(isinstance(part, t.SumOver) and varies(part) for part in t.subterms(body))
    match body:
        case t.SumOver(index):
            fresh = t.fresh_index(index, term, body, *t.children(term)[:1], t.IndexValue(index))
            moved = t.move_indices(body.body, {index: fresh})
            return body.changed(index=fresh, body=inside(moved))
        case _ if not (has_matrices or has_sums):
            return None
        case t.Add() | t.Negate() | t.Blocks() | t.Transpose() | t.Trace():
            return t.map_children(body, inside)
        case t.Product(left, right) if not varies(left):
            return t.Product(left, inside(right))
        case t.Product(left, right) | t.Quotient(left, right) if not varies(right):
            return type(body)(inside(left), right)
        case t.Product(left, t.SumOver(index) as total) if left.shape.is_scalar:
            fresh = t.fresh_index(index, left, total, t.IndexValue(index))
            each = t.Product(left, t.move_indices(total.body, {index: fresh}))
            return inside(total.changed(index=fresh, body=each))
    return None


def depth_of(term: Term) -> int:
    """Binders of one depth may share a name, since neither is inside the other."""
    inner = max(map(depth_of, t.children(term)), default=0)
    return inner + isinstance(term, t.Integral | t.Series)


def termwise(x: Variable, body: Term, operator: Callable[[Poly], Poly]) -> Poly:
    """Returns a linear operator's value, given that of each product that holds the variable."""
    atoms, name = x.atoms, x.symbol.name
    with x.inside():
        poly = x.low.of(body)
    parts = []
    for monomial, coefficient in poly.items():
        varying = tuple(piece for piece in monomial if name in atoms.names_in([(piece,)]))
        steady = tuple(piece for piece in monomial if piece not in varying)
        parts.append(atoms.times({steady: coefficient}, operator({varying: 1})))
    return plus(*parts)
