"""Scalar terms built of sums, products, powers and functions alone, with their numbers folded.

Folding may widen a domain, as x/x → 1 does, and changes no value inside it.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from symderive import terms as t
from symderive.kernel.spelling import spelled_out
from symderive.terms import Term, number, rational

ZERO, UNIT, HALF = number(0), number(1), number(Fraction(1, 2))
Operand = Term | Fraction | int
_HIGHEST_FOLDED = 64
_SAME_FOR_NUMBERS = (t.Transpose, t.Trace, t.Determinant, t.Diag, t.DiagonalOf, t.Entry)


def _term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def factors(term: Term) -> tuple[Fraction, list[Term]]:
    """Returns the rational factor and the others."""
    match term:
        case t.Number(value):
            return value, []
        case t.Negate(operand):
            scale, rest = factors(operand)
            return -scale, rest
        case t.Product(left, right) if left.shape.is_scalar and right.shape.is_scalar:
            (one, first), (other, second) = factors(left), factors(right)
            return one * other, first + second
    return Fraction(1), [term]


def times(*operands: Operand) -> Term:
    scale, rest = Fraction(1), []
    for one, more in (factors(_term(operand)) for operand in operands):
        scale *= one
        rest += more
    if not (scale and rest):
        return number(scale)
    whole = reduce(t.Product, rest if abs(scale) == 1 else [number(abs(scale)), *rest])
    return whole if scale > 0 else t.Negate(whole)


def plus(*operands: Operand) -> Term:
    counts: dict[Term, Fraction] = {}
    pending = [(Fraction(1), _term(operand)) for operand in reversed(operands)]
    while pending:
        outer, term = pending.pop()
        scale, rest = factors(term)
        if len(rest) == 1 and isinstance(rest[0], t.Add):
            pending += [(outer * scale, part) for part in reversed(rest[0].terms)]
        else:
            key = times(*rest)
            counts[key] = counts.get(key, Fraction(0)) + outer * scale
    kept = [times(count, key) for key, count in counts.items() if count]
    return t.add(*kept) if kept else ZERO


def minus(left: Operand, right: Operand) -> Term:
    return plus(left, times(-1, right))


def power(base: Operand, exponent: Operand) -> Term:
    base, exponent = _term(base), _term(exponent)
    value = rational(exponent)
    if value == 0 or base == UNIT:
        return UNIT
    if value == 1 or base == ZERO and value is not None and value > 0:
        return base
    if value is None or value.denominator > 1 or abs(value) > _HIGHEST_FOLDED or base == ZERO:
        return t.Power(base, exponent)
    scale, rest = factors(base)
    raised = (
        power(one.base, times(value, one.exponent))
        if isinstance(one, t.Power)
        else t.Power(one, exponent)
        for one in rest
    )
    return times(scale ** int(value), *raised)


def over(top: Operand, bottom: Operand) -> Term:
    return times(top, power(bottom, -1))


def applied(function: t.Elementwise, operand: Term) -> Term:
    return UNIT if operand == ZERO and function == "exp" else t.Apply(function, operand)


def natural(term: Term) -> int | None:
    value = rational(term)
    return int(value) if value is not None and value >= 0 and value.denominator == 1 else None


def plain(term: Term, done: dict[Term, Term]) -> Term:
    """Returns the scalar in this form. Any part that needs a matrix stays as it is."""
    if term not in done:
        done[term] = _plain(term, done)
    return done[term]


def _plain(term: Term, done: dict[Term, Term]) -> Term:
    if isinstance(term, t.VariableBinder | t.Binder):
        return term
    if not all(part.shape.is_scalar for part in (term, *t.children(term))):
        return term
    if isinstance(term, t.Apply | t.GaussianDensity) and (spelled := spelled_out(term)):
        return plain(spelled, done)
    parts = [plain(part, done) for part in t.children(term)]
    match term:
        case t.Add():
            return plus(*parts)
        case t.Negate():
            return times(-1, *parts)
        case t.Product() | t.Hadamard() | t.Inner():
            return times(*parts)
        case t.Quotient():
            return over(*parts)
        case t.Power() | t.HadamardPower():
            return power(*parts)
        case t.Inverse():
            return power(parts[0], -1)
        case t.Apply("sqrt"):
            return power(parts[0], HALF)
        case t.Apply(function):
            return applied(function, parts[0])
        case t.Norm():
            return applied("abs", parts[0])
        case t.Gamma():
            return t.Gamma(parts[0])
        case t.Ones() | t.Identity():
            return UNIT
        case t.Zero():
            return ZERO
        case t.SizeValue(size):
            return size_number(size)
    return parts[0] if isinstance(term, _SAME_FOR_NUMBERS) else term


def size_number(size: t.Size) -> Term:
    return plus(*(
        times(count, *(t.SizeValue(t.Size.of(letter)) for letter in letters))
        for letters, count in size.monomials
    ))  # fmt: skip
