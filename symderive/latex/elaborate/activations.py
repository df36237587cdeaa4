"""A function of one number that is applied to each entry of an array, and its derivatives."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Value
from symderive.latex.elaborate.named import named
from symderive.latex.syntax.names import is_density, spelt, stem
from symderive.latex.syntax.tree import Node
from symderive.terms import ONE, Term

ELEMENTWISE = "elementwise"


def is_activation(at: Attempt, head: Node) -> bool:
    """Whether words say so, or a network's formulas put a prime on a function with no formula."""
    name = spelt(head)
    if name in at.scope.meanings or head.parts and head.parts[0].text in at.scope.meanings:
        return (at.scope.meanings.get(name) or at.scope.meanings[head.parts[0].text]) == ELEMENTWISE
    is_primed = at.clues.has("primed", name) and at.clues.has("entrywise")
    return (
        is_primed
        and not at.scope.functions.get(name)
        and not is_density(name)
        and stem(name) != "L"
    )


def activated(at: Attempt, head: Node, point: Value, order: int = 0) -> Value:
    """Returns f(point), or a derivative of f there, for a function with no formula."""
    template = f"{spelt(head)}(#1)"
    at.arbitrary.add(template)
    at.assumes[f"{spelt(head)} acts on each entry"] = None
    number = t.Symbol("\\xi'''")
    slope: Term = t.Call(template, (number,))
    for _ in range(order):
        slope = t.Derivative(slope, number)

    def of_entry(entry: Term) -> Term:
        return t.At(slope, number, entry) if order else t.Call(template, (entry,))

    return at_each_entry(spelt(head) + "'" * order + "(#1)", point, of_entry)


def at_each_entry(template: str, array: Value, of_entry: Callable[[Term], Term]) -> Value:
    down, across = (
        None if size == ONE else t.Index(name, size)
        for name, size in zip(("\\imath", "\\jmath"), array.shape, strict=True)
    )

    def stacked(whole: Term) -> Term:
        value = of_entry(t.Entry(whole, down, across) if down or across else whole)
        value = t.Stack(across, value, "across") if across else value
        return t.Stack(down, value, "down") if down else value

    return named(template, array, stacked)
