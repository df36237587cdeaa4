"""Parts that are not understood, each as an arbitrary function that is named by its spelling."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate.attempt import ARRAY, SCALAR_KIND, Attempt, Value, outside
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.tree import Node

# The names of these functions start with it, and no formula can spell it.
OPAQUE = "{}"


def _held(at: Attempt, template: str, unread: Node, shape: t.Shape, *arguments: Value) -> Value:
    """What is not read must not change from one term of a sum to the next."""
    if letters_in(unread) & at.bound.keys() or at.calling:
        raise outside(spelt(unread), unread)
    shown = template.replace("#1", "\\cdot")
    at.assumes[f"{shown} exists, and is the same wherever it is spelt alike"] = None
    terms = tuple(one.term for one in arguments)
    return Value(t.Call(OPAQUE + template, terms, (), None, shape), shape)


def opaque_norm(at: Attempt, value: Value, script: Node) -> Value:
    return _held(at, f"\\|#1\\|_{{{spelt(script)}}}", script, t.SCALAR, value)


def opaque_words(at: Attempt, node: Node) -> Value:
    if at.bound:
        raise outside("text inside a sum", node)
    return _held(at, spelt(node), node, t.SCALAR)


def opaque_accent(at: Attempt, node: Node, wanted: str) -> Value:
    """A bar or a hat over a whole expression."""
    body = at.value(node.parts[0], wanted)
    return _held(at, f"{node.text}{{#1}}", Node("empty"), body.shape, body)


def opaque_operator(at: Attempt, name: str, under: Node, operand: Node, wanted: str) -> Value:
    """A limit or an optimum, over whatever its subscript says."""
    body = at.value(operand, wanted if name == "lim" else SCALAR_KIND)
    shape = body.shape
    if OPTIMA.get(name, "").startswith("arg"):
        variable = under.parts[0] if (under.kind, under.text) == ("relation", "in") else under
        if not name_of(variable):
            raise outside(f"{name} over {spelt(under)}", under)
        shape = at.value(variable, ARRAY if wanted == ARRAY else "").shape
    return _held(at, f"\\operatorname{{{name}}}_{{{spelt(under)}}} #1", under, shape, body)


def opaque_integral(at: Attempt, node: Node, wanted: str) -> Value:
    """An integral over a set."""
    variable, integrand, region, _ = node.parts
    body = at.value(integrand, wanted)
    return _held(at, f"\\int_{{{spelt(region)}}} #1\\,d{spelt(variable)}", region, body.shape, body)
