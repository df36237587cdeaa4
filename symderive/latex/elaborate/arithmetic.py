"""The operators of algebra on values, each with the sizes that it makes equal."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import MATRIX, Attempt, Misfit, Value, kind_of
from symderive.latex.elaborate.constants import is_zero, zero_like
from symderive.latex.elaborate.matrix_functions import of_matrix
from symderive.latex.elaborate.spreading import (
    as_bias,
    broadcast,
    everywhere,
    is_entrywise,
    may_spread,
)
from symderive.latex.syntax.names import stem
from symderive.latex.syntax.tree import Unreadable
from symderive.terms import ONE, SCALAR, Shape

_MOST_BLOCKS = 64


def scalar(term: t.Term) -> Value:
    return Value(term, SCALAR)


def negated(value: Value) -> Value:
    return Value(t.Negate(value.term), value.shape)


def transposed(value: Value) -> Value:
    return Value(t.Transpose(value.term), value.shape.transposed)


def inverted(at: Attempt, value: Value) -> Value:
    if value.shape.is_vector and not value.shape.is_scalar:
        raise Misfit(
            "{} has no inverse",
            value,
            excusable=isinstance(value.term, t.Add) or is_entrywise(value.term),
        )
    at.square(value, "an inverse")
    return Value(t.Inverse(value.term), value.shape)


def added(at: Attempt, values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    model = next((value for value in values if not value.shape.is_scalar), values[0])
    if at.scope.code is not None or at.scope.broadcast or any(map(_is_offset, values)):
        model = next((value for value in values if not value.shape.is_vector), model)
    terms = []
    for value in values:
        value = broadcast(at, value, model)[0]
        value = as_bias(at, value, model) if _is_offset(value) else value
        if value.shape.is_scalar and not model.shape.is_scalar:
            value = _spread(at, value, model)
        elif value.shape.is_vector != model.shape.is_vector and _is_offset(value, model):
            raise Misfit("cannot add {} and {}", model, value, excusable=True)
        at.same_shape(model, value, "cannot add {} and {}")
        terms.append(value.term)
    return Value(t.Add(tuple(terms)), model.shape)


def _spread(at: Attempt, value: Value, model: Value) -> Value:
    """The 1 of 1 - h is a vector of ones. Other scalars do not broadcast."""
    term, other = (
        v.term.operand if isinstance(v.term, t.Negate) else v.term for v in (value, model)
    )
    if is_zero(scalar(term)):
        return zero_like(value, model.shape)
    if isinstance(term, t.Number) and (model.shape.is_vector or is_entrywise(other)):
        ones: t.Term = t.Ones(model.shape)
        ones = ones if term.value == 1 else t.Product(term, ones)
        ones = ones if term is value.term else t.Negate(ones)
        return Value(ones.at_span(*value.term.span) if value.term.span else ones, model.shape)
    if may_spread(at, value, model):
        return everywhere(value, model.shape)
    is_habit = isinstance(term, t.Number) and isinstance(other, t.Symbol)
    raise Misfit(
        "cannot add {} and {}", model, value, excusable=is_habit or _is_offset(value, model)
    )


def _is_offset(*values: Value) -> bool:
    """Authors add a bias or take off a mean as array libraries do, by broadcasting."""
    smaller = min(values, key=lambda value: (not value.shape.is_scalar, not value.shape.is_vector))
    term = smaller.term.operand if isinstance(smaller.term, t.Negate) else smaller.term
    name = term.name if isinstance(term, t.Symbol) else ""
    return stem(name) in ("b", "\\mu") or "\\bar" in name or "_{0}" in name


def can_multiply(left: Shape, right: Shape) -> bool:
    """Whether the kinds allow it, whatever the sizes."""
    return (left.columns == ONE) == (right.rows == ONE) or left == SCALAR or right == SCALAR


def multiplied(at: Attempt, left: Value, right: Value) -> Value:
    term = t.Product(left.term, right.term)
    if left.shape == SCALAR or right.shape == SCALAR:
        return Value(term, right.shape if left.shape == SCALAR else left.shape)
    at.same(left.shape.columns, right.shape.rows, "cannot multiply {} by {}", left, right)
    return Value(term, Shape(left.shape.rows, right.shape.columns))


def divided(at: Attempt, top: Value, bottom: Value) -> Value:
    term = t.Quotient(top.term, bottom.term)
    if bottom.shape.is_scalar:
        return Value(term, top.shape)
    by_entries = any(map(is_entrywise, t.subterms(bottom.term)))
    if kind_of(bottom.shape) == MATRIX and not by_entries:
        raise Misfit("cannot divide {} by {}", top, bottom, excusable=top.shape.is_scalar)
    if not top.shape.is_scalar:
        top, bottom = broadcast(at, top, bottom)
        at.same_shape(top, bottom, "cannot divide {} by {}")
        term = t.Quotient(top.term, bottom.term)
    if not by_entries:
        at.cost += 1
        at.presume("a division by a vector is taken entry by entry")
    return Value(term, bottom.shape)


def inner(at: Attempt, left: Value, right: Value) -> Value:
    left = zero_like(left, right.shape) if is_zero(left) else left
    right = zero_like(right, left.shape) if is_zero(right) else right
    at.same_shape(left, right, "there is no inner product of {} with {}")
    return scalar(t.Inner(left.term, right.term))


def entrywise(at: Attempt, left: Value, right: Value) -> Value:
    if left.shape.is_scalar or right.shape.is_scalar:
        return multiplied(at, left, right)
    left, right = broadcast(at, left, right)
    at.same_shape(left, right, "there is no entrywise product of {} with {}")
    return Value(t.Hadamard(left.term, right.term), left.shape)


def kronecker(left: Value, right: Value) -> Value:
    sizes = [one.times(other) for one, other in zip(left.shape, right.shape, strict=True)]
    if any(len(size.monomials) > _MOST_BLOCKS for size in sizes):
        raise Unreadable(f"a Kronecker product has more than {_MOST_BLOCKS} blocks a side")
    return Value(t.Kronecker(left.term, right.term), Shape(*sizes))


def raised(at: Attempt, base: Value, exponent: Value) -> Value:
    if not exponent.shape.is_scalar:
        raise Misfit("an exponent cannot be {}", exponent, excusable=True)
    if base.shape.is_vector and not base.shape.is_scalar:
        if not is_entrywise(base.term):
            options = {"a matrix power": 0, "entrywise": 2.5}
            if at.choose("a power of a vector", "power", options) != "entrywise":
                raise Misfit("{} has no powers", base, excusable=True)
            at.presume("a power of a vector is taken entry by entry")
        return Value(t.HadamardPower(base.term, exponent.term), base.shape)
    if is_entrywise(base.term) and not base.shape.is_scalar:
        if at.sizes.resolve(base.shape.rows) != at.sizes.resolve(base.shape.columns):
            return Value(t.HadamardPower(base.term, exponent.term), base.shape)
        at.doubt("the power of a matrix may be meant entry by entry")
    at.square(base, "a power")
    return Value(t.Power(base.term, exponent.term), base.shape)


def applied(at: Attempt, function: t.Elementwise, value: Value) -> Value:
    if kind_of(value.shape) == MATRIX and function in ("exp", "log", "sqrt", "sin", "cos"):
        return of_matrix(at, function, value)
    base = value.term.base if isinstance(value.term, t.Power) else value.term
    is_round = t.rational(base) in (2, 4, 8, 10, 16, 32, 64, 100, 1000)
    if function == "log" and is_round and not at.clues.has("limits"):
        at.doubt("log is read as the natural logarithm, and may have another base")
    return Value(t.Apply(function, value.term), value.shape)
