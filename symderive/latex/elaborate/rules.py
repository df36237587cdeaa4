"""The rule that reads each kind of tree."""

from __future__ import annotations

from symderive.latex.elaborate import (
    brackets,
    calls,
    conditions,
    constants,
    derivatives,
    integrals,
    layers,
    limits,
    matrices,
    metrics,
    opaque,
    products,
    scripts,
    sequences,
    sums,
    symbols,
)
from symderive.latex.elaborate.attempt import Attempt, Rule, Value, outside
from symderive.latex.elaborate.factors import is_operator
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import INCREMENT, rescripted, spelt, unscripted
from symderive.latex.syntax.tree import Node, Unreadable, spanning

_REFUSED = {
    "list": "a list",
    "accent": "an accent over a whole expression",
    "words": "text inside an expression",
}


def _apart(at: Attempt, node: Node) -> Node | None:
    """Δw as a product, where Δ is a symbol of its own."""
    if INCREMENT not in spelt(node):
        return None
    scope, (base, scripted) = at.scope, unscripted(node)
    if not base.text.startswith(INCREMENT):
        return None
    if not (
        "\\Delta" in scope.shapes or "\\Delta" in scope.defined or at.clues.has("bare", "\\Delta")
    ):
        return None
    at.doubt(
        f"{base.text} is read as a product, and may be one symbol", GuessKind.SCALAR_OR_OPERATOR
    )
    delta, letter = (
        Node("name", text, (), base.start, base.end)
        for text in ("\\Delta", base.text[len(INCREMENT) : -1])
    )
    return spanning("product", "", delta, rescripted(letter, scripted))


def _name(at: Attempt, node: Node, wanted: str) -> Value:
    if node.text.startswith(INCREMENT) and (product := _apart(at, node)):
        return at.value(product, wanted)
    if at.scope.functions and (value := calls.bare_function(at, node, under_derivative=False)):
        return value
    return symbols.symbol_of(at, node, wanted)


def _by_data(at: Attempt, node: Node, wanted: str) -> Value | None:
    """A name whose subscript is a condition or holds a label."""
    base, ((kind, script), *rest) = unscripted(node)
    if kind != "sub" or base.kind not in ("name", "number"):
        return None
    if value := conditions.marked_indicator(at, base, script):
        return scripts.with_scripts(at, value, base, rest)
    return conditions.at_label(
        at, script, lambda other: at.value(rescripted(base, [(kind, other), *rest]), wanted)
    )


def _scripted(at: Attempt, node: Node, wanted: str) -> Value:
    if is_operator(node):
        return products.product_of(at, node, wanted)
    if value := _by_data(at, node, wanted):
        return value
    base, listed = unscripted(node)
    own = int(listed[0][0] == "sub")
    if value := metrics.own_metric(at, rescripted(base, listed[:own])):
        return scripts.with_scripts(at, value, base, listed[own:])
    product = _apart(at, node)
    return at.value(product, wanted) if product else scripts.scripted(at, node, wanted)


def _group(at: Attempt, node: Node, wanted: str) -> Value:
    if node.text == "[" and node.parts[0].kind == "relation":
        return conditions.indicator_of(at, node.parts[0], wanted)
    return metrics.own_metric(at, node) or brackets.bracketed(at, node, wanted)


def _integral(at: Attempt, node: Node, wanted: str) -> Value:
    if at.scope.opaque and node.parts[2].kind != "empty" and node.parts[3].kind == "empty":
        return opaque.opaque_integral(at, node, wanted)
    return integrals.integral_of(at, node, wanted)


def _refused(at: Attempt, node: Node, wanted: str) -> Value:
    if node.kind == "accent" and at.scope.opaque:
        return opaque.opaque_accent(at, node, wanted)
    if node.kind == "words" and at.scope.opaque:
        return opaque.opaque_words(at, node)
    if node.kind in _REFUSED:
        raise outside(_REFUSED[node.kind], node)
    if node.kind == "mark" and node.text == "inf":
        raise outside("infinity", node)
    what = "a gap" if node.kind == "empty" else spelt(node)
    raise Unreadable(f"{what} stands where a value should", node.start)


RULES: dict[str, Rule] = {
    "number": constants.number_of,
    "name": _name,
    "operator": products.product_of,
    "sum": sums.sum_of,
    "negate": sums.negation_of,
    "product": products.product_of,
    "binary": products.product_of,
    "fraction": products.fraction_of,
    "root": products.root_of,
    "sub": _scripted,
    "sup": _scripted,
    "group": _group,
    "matrix": matrices.matrix_of,
    "relation": conditions.relation_of,
    "cases": conditions.cases_of,
    "integral": _integral,
    "member": sequences.member_of_sequence,
    "through": layers.function_of_sources,
    "between": limits.between_of,
    "at": derivatives.evaluated_at,
} | dict.fromkeys((*_REFUSED, "mark", "dots", "empty", "row"), _refused)
