"""How a term depends on the unknowns."""

from __future__ import annotations

from math import inf

from symderive import terms as t
from symderive.terms import Symbol, Term

# Linear in their one operand.
LINEAR = t.Transpose | t.Trace | t.SumOver | t.Entry | t.Diag | t.DiagonalOf | t.Vec | t.Expectation


def mentions(term: Term, *unknowns: Symbol) -> bool:
    return any(unknown.name in t.free_names(term) for unknown in unknowns)


def degree(term: Term, *unknowns: Symbol) -> float:
    """As a polynomial in the unknowns' entries; infinite if it is not one."""
    if not mentions(term, *unknowns):
        return 0
    inside = [degree(child, *unknowns) for child in t.children(term)]
    match term:
        case t.Symbol():
            return 1
        case t.Product() | t.Hadamard() | t.Kronecker() | t.Inner():
            return sum(inside)
        case t.Quotient() if inside[1] == 0:
            return inside[0]
        case t.Power(t.Norm(operand), exponent) if is_euclidean(term.base):
            return 2 * degree(operand, *unknowns) if t.rational(exponent) == 2 else inf
        case t.Power(_, exponent) | t.HadamardPower(_, exponent):
            power = t.rational(exponent)
            return inside[0] * int(power) if power and power > 0 and power % 1 == 0 else inf
    return max(inside) if isinstance(term, LINEAR | t.Add | t.Negate | t.Blocks) else inf


def is_euclidean(term: Term) -> bool:
    """A norm that is the root of the sum of the squared entries."""
    if not isinstance(term, t.Norm):
        return False
    return term.kind == "F" or (term.kind == "2" and term.operand.shape.is_vector)
