"""How a term depends on the unknowns."""

from __future__ import annotations

from math import inf

from symderive import terms as t
from symderive.terms import Linearity, Symbol, Term, is_euclidean


def is_linear(term: Term) -> bool:
    """Whether it is a linear map of one operand, as a trace is."""
    is_structure = isinstance(term, t.Add | t.Negate | t.Blocks | t.Stack)
    return term.operator.linearity is Linearity.LINEAR and not is_structure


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
    return max(inside) if is_linear(term) or isinstance(term, t.Add | t.Negate | t.Blocks) else inf
