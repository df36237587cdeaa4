"""A network's functions that are no operators of their own, but calls of their definitions."""

from __future__ import annotations

from symderive import terms as t
from symderive.terms import Symbol, Term
from symderive.terms.unify import rebuilt


def is_by_lines(term: Term) -> bool:
    """Whether it is a function that acts on each row, column or entry, and has a rule as it is."""
    return bool(softmax_axis(term) or entrywise_slope(term))


def softmax_axis(term: Term) -> str:
    """Gives "row" or "column" for a softmax of each row or column of a matrix, and else ""."""
    match term:
        case t.Call(_, (_,), (matrix,), t.Stack(_, t.Softmax(t.Entry(whole)), direction)):
            return ("row" if direction == "down" else "column") if whole == matrix else ""
    return ""


def entrywise_slope(term: Term) -> Term | None:
    """φ'(z), if the term is φ(z) for a function with no formula that acts on each entry."""
    if not (isinstance(term, t.Call) and isinstance(term.body, t.Stack)):
        return None
    number = Symbol("\\xi'''")
    slope = t.Derivative(t.Call(term.name, (number,)), number)

    def primed(part: Term) -> Term:
        is_own = isinstance(part, t.Call) and part.name == term.name
        return t.At(slope, number, part.values[1][0]) if is_own else part

    body = rebuilt(term.body, primed)
    name = term.name.replace("(#1)", "'(#1)")
    return term.changed(name=name, body=body) if body != term.body else None


def relu_slope(operand: Term) -> Term:
    """ReLU'(z), which has no value where an entry of z is 0."""
    point = Symbol("\\underline{u}", operand.shape)
    step = t.Quotient(t.add(t.Ones(point.shape), t.Apply("sign", point)), t.number(2))
    return t.Call("\\operatorname{ReLU}'(#1)", (operand,), (point,), step, step.shape)
