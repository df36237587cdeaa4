"""A loss as any function of a network's outputs, and a gradient pulled back through one layer."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate import leibniz
from symderive.latex.elaborate.attempt import COLUMN, LOSS, MATRIX, Attempt, Value, kind_of
from symderive.latex.elaborate.layouts import differentiated, variable_of
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node
from symderive.terms import ONE, Term


def function_of_sources(at: Attempt, node: Node, wanted: str) -> Value:
    """An arbitrary function of the named arrays. A name such as y_i stands for all its family."""
    subject, *sources = node.parts
    own = at.value(subject, LOSS if node.text == LOSS else "")
    places = [t.IndexValue(index) for index in sorted(t.free_indices(own.term))]
    outer, arguments = at.free, []
    for source in sources:
        at.free = {}
        arguments.append(_whole(at.value(source)))
    at.free = outer
    through = " and ".join(map(spelt, sources))
    at.assumes[f"{spelt(subject)} depends on the variables only through {through}"] = None
    name = own.term.name.replace("#", "") if isinstance(own.term, t.Symbol) else spelt(subject)
    at.arbitrary.add(name)
    return Value(t.Call(name, (*places, *arguments), (), None, own.shape), own.shape)


def _whole(member: Value) -> Term:
    term = member.term
    if isinstance(term, t.Entry):
        return term.operand
    is_column = member.shape.columns == ONE and member.shape.rows != ONE
    for number, index in enumerate(sorted(t.free_indices(term))):
        term = t.Stack(index, term, "across" if is_column or number else "down")
    return term


def pulled_back(at: Attempt, upstream: Value, factor: Node, *, after_slope: bool) -> Value | None:
    """Returns G · ∂Y/∂X summed over the entries of Y, where that is no product of matrices."""
    operator = leibniz.operator_in(factor) if factor.kind == "fraction" else None
    if not operator or not operator.operand or upstream.shape.is_scalar:
        return None
    written, *more = operator.variables
    if more or written is None:
        return None
    body, variable = (
        at.value(operator.operand, kind_of(upstream.shape)),
        variable_of(at, written, ""),
    )
    kinds = kind_of(body.shape), kind_of(variable.value.shape)
    is_tensor = MATRIX in kinds and not (body.shape.is_scalar or variable.value.shape.is_scalar)
    # With no layout stated, a chain of fractions is meant in whichever makes it fit.
    is_chained = after_slope and not at.scope.layout and kinds[0] == kind_of(upstream.shape)
    if body.shape.is_scalar or not (is_tensor or is_chained and kinds[0] == COLUMN):
        return None
    if kinds[0] != kind_of(upstream.shape):
        upstream = Value(t.Transpose(upstream.term), upstream.shape.transposed)
    at.same_shape(upstream, body, "{} is no gradient by {}")
    held = t.Symbol("\\underline{g}", body.shape)
    slope = differentiated(at, Value(t.Inner(held, body.term), t.SCALAR), [variable], is_nabla=True)
    shown = f"#1 \\cdot {spelt(factor)}"
    return Value(t.Call(shown, (upstream.term,), (held,), slope.term, slope.shape), slope.shape)
