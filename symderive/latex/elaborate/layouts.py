"""What a derivative is taken by, and the layout that its entries are in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.latex.elaborate.arithmetic import divided, multiplied, scalar
from symderive.latex.elaborate.attempt import (
    COLUMN,
    MARGIN,
    MATRIX,
    ROW,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node
from symderive.terms import Shape

JACOBIAN = ("the layout", "Jacobian")


class Variable(NamedTuple):
    """How it is written: transposed, as the σ of σ², or as the Σ of Σ⁻¹."""

    value: Value
    flipped: bool = False
    squared: bool = False
    inverted: bool = False


def variable_of(at: Attempt, node: Node, wanted: str) -> Variable:
    value = at.value(node, wanted)
    term, shape = value
    found = Variable(value)
    if isinstance(term, t.Transpose):
        found = Variable(Value(term.operand, shape.transposed), flipped=True)
    elif isinstance(term, t.Power) and shape.is_scalar and t.rational(term.exponent) == 2:
        found = Variable(scalar(term.base), squared=True)
    elif isinstance(term, t.Inverse) and isinstance(term.operand, t.Symbol):
        found = Variable(Value(term.operand, shape), inverted=True)
    symbol = found.value.term
    symbol = symbol.operand if isinstance(symbol, t.Entry) else symbol
    if not isinstance(symbol, t.Symbol):
        raise outside(f"a derivative by {spelt(node)}", node)
    at.varied[symbol.name] = node
    return found


def differentiated(
    at: Attempt, body: Value, variables: Sequence[Variable], is_nabla: bool
) -> Value:
    if len(variables) == 2 and variables[0].flipped:
        variables = variables[::-1]
    is_hessian = len(variables) == 2 and not any(one.value.shape.is_scalar for one in variables)
    for variable in variables:
        term, shape = variable.value
        if shape.is_scalar:
            result = body.shape
        elif body.shape.is_scalar:
            result = shape
        elif body.shape.is_vector and shape.is_vector:
            result = Shape(body.shape.length, shape.length)
        else:
            complaint = "the derivative of {} by {} is not a matrix"
            raise Misfit(complaint, body, variable.value, excusable=True)
        flips = not (is_hessian or shape.is_scalar) and _is_transposed(at, body, variable, is_nabla)
        derivative: t.Term = t.Derivative(body.term, term, flips)
        if variable.inverted and isinstance(term, t.Symbol):
            own = t.Symbol(f"({term.name}^{{-1}})", shape, term.positions)
            derivative = t.Derivative(t.At(body.term, term, t.Inverse(own)), own, flips)
            derivative = t.At(derivative, own, t.Inverse(term))
        body = Value(derivative, result.transposed if flips else result)
        if variable.squared:
            body = divided(at, body, multiplied(at, scalar(t.number(2)), variable.value))
    return body


def _is_transposed(at: Attempt, body: Value, variable: Variable, is_nabla: bool) -> bool:
    layout, kind = at.scope.layout, kind_of(variable.value.shape)
    if not body.shape.is_scalar:
        if variable.flipped or kind_of(body.shape) == ROW and kind == COLUMN and not layout:
            return not variable.flipped and not isinstance(body.term, t.Derivative)
        if isinstance(body.term, t.Derivative) and body.term.variable == variable.value.term:
            return False
        options: dict[str, float] = {layout: 0} if layout else {"numerator": 0, "denominator": 0.01}
        return at.choose(*JACOBIAN, options) == "denominator"
    if variable.flipped:
        return True
    if kind == MATRIX:
        if layout != "numerator" or is_nabla:
            return False
        options = {"shaped like its variable": 0, "transposed": MARGIN}
        return at.choose("a gradient by a matrix", "layout", options) == "transposed"
    if layout and not is_nabla:
        return (layout == "numerator") == (kind == COLUMN)
    return is_row_gradient(at, is_nabla)


def is_row_gradient(at: Attempt, is_nabla: bool) -> bool:
    subject = "a gradient" if is_nabla else "a derivative by a vector"
    return (
        at.choose(subject, "layout", {"shaped like its variable": 0, "transposed": 0.7})
        == "transposed"
    )
