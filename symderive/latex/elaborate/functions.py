"""The standard functions and operators, applied to what stands in their brackets."""

from __future__ import annotations

from functools import partial, reduce
from typing import cast

from symderive import terms as t
from symderive.latex.elaborate import arithmetic
from symderive.latex.elaborate.arithmetic import added, applied, negated, scalar
from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.binders import diagonal_of_entries
from symderive.latex.elaborate.conditions import one_hot
from symderive.latex.elaborate.constants import is_zero
from symderive.latex.elaborate.integrals import as_integral
from symderive.latex.elaborate.matrices import line_of
from symderive.latex.elaborate.matrix_functions import of_whole
from symderive.latex.elaborate.named import DEFINED, UNKNOWN, defined
from symderive.latex.elaborate.reductions import EXTREMES, REDUCTIONS, has_keywords, reduced
from symderive.latex.elaborate.runs import is_dots
from symderive.latex.elaborate.special import rank_of
from symderive.latex.elaborate.spreading import broadcast, everywhere
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.latex.syntax.vocabulary import ELEMENTWISE
from symderive.terms import ONE, Shape

MOMENTS = ("E", "Var", "Cov", "deviation")
_OF_SQUARES = {"tr": "a trace", "det": "a determinant", "logdet": "a determinant"}
_OF_WHOLE = {"expm": "exp", "logm": "log", "sqrtm": "sqrt"}
_CLIPS = ("clip", "clamp")
_STATISTICS = {"E": "mean", "Var": "var"}
# Words that name a standard function where a bracket follows, and may be symbols elsewhere.
WORDS = frozenset([*DEFINED, *UNKNOWN, *REDUCTIONS, *_OF_WHOLE, *_CLIPS, "transpose", "onehot"])


def function_of(at: Attempt, name: str, argument: Node, wanted: str) -> Value:
    if name in UNKNOWN:
        raise outside(f"the function {name}", argument)
    if name in REDUCTIONS and (has_keywords(argument) or name not in ("softmax", "logsumexp")):
        return reduced(at, name, argument)
    if name in EXTREMES and (has_keywords(argument) or argument.kind != "list"):
        return reduced(at, name, argument)
    if argument.kind == "list":
        return _of_several(at, name, argument)
    if name in ("rank", "nullity"):
        return rank_of(at, argument, of_kernel=name == "nullity")
    if name == "onehot":
        return one_hot(at, argument, wanted)
    if name in DEFINED:
        return defined(name, at.value(argument, COLUMN if wanted == ARRAY else wanted))
    if name in _OF_WHOLE:
        matrix = at.value(argument, MATRIX)
        at.square(matrix, name)
        return Value(of_whole(_OF_WHOLE[name], matrix.term), matrix.shape)
    if name in ELEMENTWISE:
        wanted = COLUMN if wanted == ARRAY else wanted
        return applied(at, cast(t.Elementwise, name), at.value(argument, wanted))
    if name == "diag" and (diagonal := diagonal_of_entries(at, argument)):
        return diagonal
    is_of_array = name in ("diag", "softmax", "logsumexp", "transpose")
    value = at.value(argument, ARRAY if is_of_array else "")
    if name == "softmax" and kind_of(value.shape) == MATRIX:
        return reduced(at, name, argument)
    return function_of_value(at, name, value, argument)


def of_each_entry(at: Attempt, name: str, argument: Node) -> Value:
    """A function with a circle on it, as in exp^⊙(A)."""
    if name not in ELEMENTWISE:
        raise outside(f"{name} of each entry", argument)
    term, shape = at.value(argument, ARRAY)
    return Value(t.Apply(cast(t.Elementwise, name), term), shape)


def function_of_value(at: Attempt, name: str, value: Value, place: Node) -> Value:
    term, shape = value
    if name in ELEMENTWISE:
        return applied(at, cast(t.Elementwise, name), value)
    if name in _OF_SQUARES:
        at.square(value, _OF_SQUARES[name])
        result = t.Trace(term) if name == "tr" else t.Determinant(term)
        return scalar(t.Apply("log", result) if name == "logdet" else result)
    match name:
        case "inv":
            return arithmetic.inverted(at, value)
        case "transpose" if at.scope.star != "adjoint":
            return arithmetic.transposed(value)
        case "pinv":
            return Value(t.PseudoInverse(term), shape.transposed)
        case "vec":
            return Value(t.Vec(term), Shape(shape.length, ONE))
        case "logsumexp":
            return scalar(t.LogSumExp(term))
        case "softmax" if kind_of(shape) in (MATRIX, SCALAR_KIND):
            raise Misfit("softmax is read for vectors, not for {}", value, excusable=True)
        case "softmax":
            return Value(t.Softmax(term), shape)
        case "diag":
            return _diagonal(at, value, place)
    raise outside(f"this use of {name}", place)


def _diagonal(at: Attempt, value: Value, place: Node) -> Value:
    term, shape = value
    if shape.is_scalar:
        raise Misfit("diag is read for vectors and matrices, not for {}", value, excusable=True)
    if shape.is_vector:
        return Value(t.Diag(term), Shape(shape.length, shape.length))
    at.square(value, "a diagonal")
    options = {"the diagonal as a vector": 0, "a diagonal matrix": 0.7}
    if at.choose(place, "diag", options) == "a diagonal matrix":
        return Value(t.Diag(t.DiagonalOf(term)), shape)
    return Value(t.DiagonalOf(term), Shape(shape.rows, ONE))


def _extreme(at: Attempt, name: str, one: Value, other: Value) -> Value:
    one, other = (other, one) if is_zero(one) else (one, other)
    if name == "max" and is_zero(other):
        return applied(at, "relu", one)
    if at.scope.code is not None:
        one, other = broadcast(at, everywhere(one, other.shape), everywhere(other, one.shape))
    excess = applied(at, "relu", added(at, [one, negated(other)]))
    return added(at, [other, excess] if name == "max" else [one, negated(excess)])


def _of_several(at: Attempt, name: str, items: Node) -> Value:
    if items.text.strip(","):
        raise outside(f"this use of {name}", items)
    if name in ("min", "max") and not any(map(is_dots, items.parts)):
        return reduce(partial(_extreme, at, name), (at.value(item) for item in items.parts))
    if name in _CLIPS and len(items.parts) == 3:
        value, low, high = (at.value(item) for item in items.parts)
        return _extreme(at, "min", _extreme(at, "max", value, low), high)
    if name == "diag" and not any(map(is_dots, items.parts)):
        blank, count = Node("empty", "", (), items.start, items.end), len(items.parts)
        rows = [
            spanning("row", "", *[blank] * place, item, *[blank] * (count - place - 1))
            for place, item in enumerate(items.parts)
        ]
        return at.value(spanning("matrix", "", *rows))
    if name not in ("diag", "softmax", "logsumexp"):
        raise Unreadable(f"{name} is given {len(items.parts)} arguments", items.start)
    column = line_of(at, items.parts, "down")
    if not column.shape.is_vector:
        raise outside(f"{name} of a run of matrices", items)
    return function_of_value(at, name, column, items)


def moment_of(at: Attempt, name: str, argument: Node, wanted: str, is_subscripted: bool) -> Value:
    if at.scope.code is not None and at.scope.code.statistics and name in _STATISTICS:
        return reduced(at, _STATISTICS[name], argument)
    if at.scope.supports and name in ("E", "Var") and (integral := as_integral(at, name, argument)):
        return integral
    items = list(items_of(argument))
    separators = argument.text if argument.kind == "list" else ""
    if "|" in separators:
        cut = separators.index("|") + 1
        at.averaged_over.add("given " + ", ".join(map(spelt, items[cut:])))
        items = items[:cut]
    elif not is_subscripted:
        at.averaged_over.add("")
    if len(items) > 1 + (name == "Cov"):
        raise Unreadable(f"{name} is given {len(items)} arguments", argument.start)
    if name == "E":
        value = at.value(items[0], wanted)
        return Value(t.Expectation(value.term), value.shape)
    kind = COLUMN if wanted == MATRIX else SCALAR_KIND if wanted == SCALAR_KIND else ""
    values = [at.value(item, kind) for item in items]
    left, right = values[0], values[-1]
    if left.shape.columns != ONE or right.shape.columns != ONE:
        raise Misfit("a covariance is read for columns, not for {}", left, excusable=True)
    if name == "Cov" and len(items) == 1 and left.shape.is_scalar and items[0].kind == "product":
        at.doubt(f"Cov({spelt(items[0])}) is read as a variance, and may lack a comma")
    if name == "deviation":
        if not left.shape.is_scalar:
            raise outside("the standard deviation of a vector", argument)
        return Value(t.Apply("sqrt", t.Covariance(left.term, left.term)), left.shape)
    return Value(t.Covariance(left.term, right.term), Shape(left.shape.rows, right.shape.rows))
