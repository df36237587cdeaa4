"""Keeping an edited term as a person would write it: no 1·x, no β/1, no 2·2, no d·d."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction

from symderive import terms as t
from symderive.terms import Term, factors_of

_ONE = t.number(1)


def signed_factors(term: Term) -> tuple[bool, list[Term]]:
    """Whether the term opens with a minus sign, and the factors that follow it."""
    first, *rest = factors_of(term)
    if isinstance(first, t.Negate):
        is_negative, inner = signed_factors(first.operand)
        return not is_negative, inner + rest
    if isinstance(first, t.Number) and first.value < 0:
        return True, [t.number(-first.value), *rest]
    return False, [first, *rest]


def written_form(term: Term) -> Hashable:
    """Equal for terms that differ only in how their products are grouped."""
    is_negative, factors = signed_factors(term)
    if is_negative or factors[1:]:
        return is_negative, *map(written_form, factors)
    (factor,) = factors
    if not t.children(factor):
        return factor
    return type(factor).__name__, plain_fields(factor), *map(written_form, t.children(factor))


def plain_fields(term: Term) -> tuple[object, ...]:
    """The fields that hold no term, such as the name of a function."""
    return t.map_children(term, lambda _: _ONE).values


def tidied(term: Term) -> Term:
    """The term without what an edit of one of its operands has made idle."""
    match term:
        case t.Product(one, other) if _ONE in (one, other):
            return other if one == _ONE else one
        case t.Quotient(rest, one) | t.Power(rest, one) if one == _ONE:
            return rest
        case t.Quotient(t.Number(top), t.Number(bottom)) if _are_whole(top, bottom) and bottom:
            return _literal(top / bottom)
        case t.Transpose(t.Transpose(inside)) | t.Negate(t.Negate(inside)):
            return inside
    return term


def _are_whole(*values: Fraction) -> bool:
    return all(value.denominator == 1 for value in values)


def _literal(value: Fraction) -> Term:
    top = t.number(value.numerator)
    return top if value.denominator == 1 else t.Quotient(top, t.number(value.denominator))


def times(term: Term, factor: t.Number | t.SizeValue) -> Term:
    """The factor joins the coefficient that the term already has."""
    is_negative, factors = signed_factors(term)
    first, *rest = factors
    if isinstance(first, t.Quotient) and first.denominator.shape.is_scalar:
        top, bottom = first.numerator, first.denominator
        if (fewer := _cancelled(bottom, factor)) is not None:
            factors = [tidied(t.Quotient(top, fewer)), *rest]
        else:
            factors = [t.Quotient(times(top, factor), bottom), *rest]
    elif isinstance(first, t.Number) and isinstance(factor, t.Number):
        factors = [t.number(first.value * factor.value), *rest]
    elif isinstance(factor, t.SizeValue) and factor in factors:
        factors[factors.index(factor)] = t.Power(factor, t.number(2))
    else:
        factors.insert(isinstance(first, t.Number), factor)
    return _joined(is_negative, factors)


def over(term: Term, factor: t.Number | t.SizeValue) -> Term:
    """The divisor cancels a factor, or joins the fraction that the term already has."""
    if (fewer := _cancelled(term, factor)) is not None:
        return fewer
    is_negative, (first, *rest) = signed_factors(term)
    if isinstance(first, t.Quotient) and first.denominator.shape.is_scalar:
        top, bottom = first.numerator, first.denominator
        if (fewer := _cancelled(top, factor)) is not None:
            return _joined(is_negative, [t.Quotient(fewer, bottom), *rest])
        return _joined(is_negative, [t.Quotient(top, times(bottom, factor)), *rest])
    if isinstance(first, t.Number):
        return _joined(is_negative, [t.Quotient(first, factor), *rest])
    return _joined(is_negative, [t.Quotient(_ONE, factor), first, *rest])


def _cancelled(term: Term, factor: t.Number | t.SizeValue) -> Term | None:
    is_negative, factors = signed_factors(term)
    first = factors[0]
    if factor in factors:
        factors.remove(factor)
    elif isinstance(first, t.Number) and isinstance(factor, t.Number):
        if first.value % factor.value:
            return None
        factors[0] = t.number(first.value / factor.value)
    else:
        return None
    return _joined(is_negative, factors)


def _joined(is_negative: bool, factors: list[Term]) -> Term:
    term = t.product(*[factor for factor in factors if factor != _ONE] or [_ONE])
    return t.Negate(term) if is_negative else term
