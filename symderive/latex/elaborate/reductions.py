"""Means, variances, sums, norms and softmax, of a whole array or along one axis of a matrix."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import (
    ARRAY,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.named import named
from symderive.latex.elaborate.positions import entry_of
from symderive.latex.syntax.names import is_counter, slots_of, spelt, stem
from symderive.latex.syntax.tree import Node, Unreadable, items_of
from symderive.terms import ONE, Shape, Term

REDUCTIONS = ("mean", "var", "std", "sum", "norm", "softmax", "logsoftmax", "logsumexp")
EXTREMES = ("max", "min")

_AXES = {"0": 0, "1": 1, "-1": 1, "-2": 0}


def has_keywords(argument: Node) -> bool:
    return any(item.kind == "relation" for item in items_of(argument)[1:])


def reduced(at: Attempt, name: str, argument: Node) -> Value:
    """`argument` is an array, then NumPy's `axis` and `ddof`. A reduced axis stays, with size 1."""
    array, *rest = items_of(argument)
    keywords = _keywords(name, rest)
    axis = _AXES[keywords["axis"]] if "axis" in keywords else None
    value = at.value(array, ARRAY if axis is None or keywords["axis"] == "-1" else MATRIX)
    if value.shape.is_scalar:
        raise Misfit(
            f"{name} is read for vectors and matrices, not for {{}}", value, excusable=True
        )
    is_matrix = kind_of(value.shape) == MATRIX
    if not is_matrix and keywords.get("axis") in ("1", "-2"):
        raise Misfit("{} has only one axis", value, excusable=True)
    if at.scope.code is None and is_matrix and axis is None and name == "softmax":
        stated = at.scope.meanings.get("softmax")
        axis = int(stated != "columns")
        if stated is None:
            at.presume("softmax is taken over each row")
    elif at.scope.code is None:
        if name in ("var", "std", *EXTREMES) or is_matrix and axis is None:
            raise outside(f"this use of {name}, which has several meanings,", argument)
        at.presume(f"{name} is taken over the entries of its argument")
    if is_matrix and axis is None and name.endswith("softmax"):
        axis = 1
    axis = axis if is_matrix else None
    ddof = int(keywords.get("ddof", 0))
    options = [rf"\mathrm{{axis}}={axis}"] * (axis is not None)
    options += [rf"\mathrm{{ddof}}={ddof}"] * bool(ddof)
    template = rf"\operatorname{{{name}}}({', '.join(['#1', *options])})"
    return named(template, value, lambda u: _definition(name, u, axis, ddof))


def is_over_index(at: Attempt, name: str, under: Node | None, argument: Node) -> bool:
    """As in max_j Z_ij or softmax_j(Z_ij), where the subscript of the function says which axis."""
    if at.scope.code is None or under is None or name not in (*REDUCTIONS, *EXTREMES):
        return False
    return under.kind == "name" and is_placed(under, argument)


def is_placed(index: Node, argument: Node) -> bool:
    """Whether the index picks an entry or a member somewhere in the tree."""
    picking = (part for part in argument.walk() if part.kind in ("sub", "sup"))
    scripts = (x.parts[1] for x in picking if x.kind == "sub" or is_counter(x.parts[1]))
    return any(index in slots_of(script) for script in scripts)


def over_index(at: Attempt, name: str, under: Node, argument: Node) -> Value:
    index = t.Index(under.text, at.sizes.unknown())
    outer, at.bound = at.bound, at.bound | {under.text: index}
    each = at.value(argument, SCALAR_KIND)
    at.bound = outer
    if not each.shape.is_scalar:
        raise Misfit(f"{name} over an index is read for numbers, not {{}}", each, excusable=True)
    column = Value(t.Stack(index, each.term, "down"), Shape(index.size, ONE))
    template = rf"\operatorname{{{name}}}(#1)"
    value = named(template, column, lambda u: _definition(name, u, None, 0))
    return value if value.shape.is_scalar else entry_of(at, value, [under])


def _keywords(name: str, items: Sequence[Node]) -> dict[str, str]:
    found = {}
    for item in items:
        if item.kind != "relation" or item.text != "=":
            raise Unreadable(f"{name} takes one array, and then axis=0 or axis=1", item.start)
        key, value = stem(spelt(item.parts[0])), spelt(item.parts[1])
        if key in ("axis", "dim") and value in _AXES:
            found["axis"] = value
        elif key == "ddof" and name in ("var", "std") and value in ("0", "1"):
            found["ddof"] = value
        else:
            raise Unreadable(f"{name} does not take {key}={value}", item.start)
    return found


def _definition(name: str, u: Term, axis: int | None, ddof: int) -> Term:
    count = u.shape.length if axis is None else u.shape[axis]
    match name:
        case "sum":
            return _total(u, axis)
        case "mean":
            return t.Quotient(_total(u, axis), t.SizeValue(count))
        case "var":
            gaps = t.subtract(u, _repeated(_definition("mean", u, axis, 0), u.shape, axis))
            squares = _total(t.HadamardPower(gaps, t.number(2)), axis)
            return t.Quotient(squares, t.SizeValue(count.minus(ddof)))
        case "std":
            return t.Apply("sqrt", _definition("var", u, axis, ddof))
        case "logsoftmax":
            return t.Apply("log", _definition("softmax", u, axis, 0))
    if axis is not None:
        index = t.Index("i", u.shape[1 - axis])
        line = t.Entry(u, index, None) if axis else t.Entry(u, None, index)
        return t.Stack(index, _definition(name, line, None, 0), "down" if axis else "across")
    if name in EXTREMES:
        return t.Largest(u) if name == "max" else t.Negate(t.Largest(t.Negate(u)))
    if name == "norm":
        return t.Norm(u, "2" if u.shape.is_vector else "F")
    return t.Softmax(u) if name == "softmax" else t.LogSumExp(u)


def _total(u: Term, axis: int | None) -> Term:
    if axis is None:
        return t.Inner(t.Ones(u.shape), u)
    ones = t.Ones(Shape(u.shape[axis], ONE))
    return t.Product(u, ones) if axis else t.Product(t.Transpose(ones), u)


def _repeated(total: Term, shape: Shape, axis: int | None) -> Term:
    if axis is None:
        return t.Product(total, t.Ones(shape))
    if axis:
        return t.Product(total, t.Ones(Shape(ONE, shape.columns)))
    return t.Product(t.Ones(Shape(shape.rows, ONE)), total)
