"""Partial derivatives of a named function: ∂f/∂x (a, b), and ∂ᵢf(x)."""

from __future__ import annotations

from symderive.latex.elaborate import calls
from symderive.latex.elaborate.attempt import Attempt, Value, outside
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.derivatives import derivative_of
from symderive.latex.elaborate.leibniz import Operator
from symderive.latex.elaborate.positions import entry_of
from symderive.latex.elaborate.scripts import with_scripts
from symderive.latex.syntax.names import call_of, name_of, spelt, unscripted
from symderive.latex.syntax.tree import Node, items_of, spanning


def at_point(at: Attempt, operator: Operator, following: Node) -> Value | None:
    """A bracket after ∂f/∂x holds the point, if it holds what nobody brackets to multiply by."""
    head, (bracket, after) = operator.operand, unscripted(following)
    if head is None or not name_of(head) or (bracket.kind, bracket.text) != ("group", "("):
        return None
    inside, items = bracket.parts[0], items_of(bracket.parts[0])
    function = calls.function_of(at, head, bracket)
    variables = set(filter(None, operator.variables))
    is_own = all(one in items for one in variables)
    is_single = bool(name_of(inside)) or inside.text == "0"
    if not (function and (is_single or items[1:]) or is_own and not after):
        return None
    parameters = items_of(function.left.parts[1].parts[0]) if function else items
    for variable in variables:
        holding = [n for n, item in enumerate(items) if letters_in(variable) <= letters_in(item)]
        place = parameters.index(variable) if variable in parameters else None
        # Anywhere else, the variable would be differentiated too.
        is_in_place = is_own and holding == [place]
        if not (is_in_place or place is not None and not holding and len(variables) == 1):
            raise outside(f"this derivative of {spelt(head)} at {spelt(bracket)}", bracket)
    value = derivative_of(at, operator, spanning("product", "", head, bracket), "")
    return with_scripts(at, value, following, after)


def by_entry(at: Attempt, operator: Operator, operand: Node) -> Value | None:
    """In ∂ᵢf(x), an index that the call does not hold picks an entry of the gradient."""
    index, call = operator.variables[0], call_of(operand)
    if index is None or operator.variables[1:] or call is None or call[1][1:] or index.parts:
        return None
    if index.text not in ("i", "j", *at.bound) or index.text in letters_in(operand):
        return None
    if not calls.is_call(at, *operand.parts):
        return None
    gradient = derivative_of(at, Operator((None,), is_nabla=True), operand, "")
    if gradient.shape.is_scalar or not gradient.shape.is_vector:
        raise outside(f"a derivative by {index.text}", index)
    if operator.is_nabla:
        at.presume(f"\\nabla_{{{index.text}}} is the derivative by one entry")
    return entry_of(at, gradient, [index])
