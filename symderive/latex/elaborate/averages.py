"""Moments with a condition or a subscript, and the averages that information theory names."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.latex.elaborate import densities, functions
from symderive.latex.elaborate.arithmetic import scalar
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Value, outside
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.terms import Term
from symderive.terms.probability import PLAIN_LAW, density

Averaging = Callable[[Term], Term]


def moment_of(at: Attempt, name: str, argument: Node, under: Node | None, wanted: str) -> Value:
    operands, after = chance.sides_of_bar(argument)
    kind = "Var" if name == "deviation" else name
    term, shape = functions.moment_of(at, kind, chance.listed(operands), wanted, True)
    if under is not None and (law := _density_named(at, under, argument)) is not None:
        if after:
            raise outside("a moment with both a density and a condition", argument)
        term = _under(term, _averaging(at, law))
    elif under is not None or after:
        targets, given = chance.sides_of_bar(under) if under else ((), ())
        if not all(name_of(chance.variable_in(item)) for item in targets):
            raise outside("this subscript on a moment", argument)
        conditions = (densities.assignments(at, x) for x in (targets, (*given, *after)))
        term = t.Conditional(term, density(PLAIN_LAW, *conditions))
    if name == "deviation" and not shape.is_scalar:
        raise outside("the standard deviation of a vector", argument)
    return Value(t.Apply("sqrt", term) if name == "deviation" else term, shape)


def correlation_of(at: Attempt, argument: Node) -> Value:
    operands, after = chance.sides_of_bar(argument)
    if len(operands) != 2:
        raise outside("a correlation that is not of two numbers", argument)
    pairs = (("Cov", operands), ("deviation", operands[:1]), ("deviation", operands[1:]))
    top, *below = (
        moment_of(at, name, chance.listed(own, after), None, SCALAR_KIND).term
        for name, own in pairs
    )
    return scalar(t.Quotient(top, t.Product(*below)))


def _under(moment: Term, average: Averaging) -> Term:
    if isinstance(moment, t.Expectation):
        return average(moment.operand)
    left, right = t.children(moment)
    means = t.Product(average(left), t.Transpose(average(right)))
    return t.subtract(average(t.Product(left, t.Transpose(right))), means)


def _averaging(at: Attempt, law: Node) -> Averaging:
    variables, weight = _variables(law), at.value(law, SCALAR_KIND).term

    def average(term: Term) -> Term:
        return densities.total_of(at, variables, lambda: scalar(t.Product(weight, term))).term

    return average


def _variables(law: Node) -> tuple[Node, ...]:
    """Returns what a density, or a product of densities, is a density of."""
    named = chance.distribution_of(law)
    if named is not None and named.point is not None:
        return (named.point,)
    targets = (x for _, inside in chance.densities_in(law) for x in chance.sides_of_bar(inside)[0])
    return tuple(dict.fromkeys(x.parts[1] if x.kind == "relation" else x for x in targets))


def _density_named(at: Attempt, node: Node, scope: Node, point: Node | None = None) -> Node | None:
    """Returns the density that q, q(z | x), z ∼ q or N(0, 1) stands for, as the tree of a call."""
    assert at.scope.chance is not None
    if (node.kind, node.text) == ("relation", "sim"):
        return _density_named(at, node.parts[1], scope, node.parts[0])
    if node.kind == "list" and node.parts[-1].text == "sim" and not node.text.strip(","):
        *firsts, last = node.parts
        return _density_named(at, last.parts[1], scope, chance.listed((*firsts, last.parts[0])))
    point = point.parts[0] if point and point.kind == "group" else point
    written, node = node, at.scope.chance.named.get(spelt(node), node)
    if (named := chance.distribution_of(node)) is not None:
        point = named.point or point or _point_of(at, written, scope)
        return named.at(point, written)
    if calls := chance.densities_in(node):
        before, after = chance.sides_of_bar(calls[0][1])
        if before[0].kind != "mark":
            return node
        inside = chance.listed((point or _point_of(at, node, scope),), after)
        return _call(calls[0][0], inside)
    if not chance.is_law(node):
        return None
    uses = [x for side in (scope, *at.sides) for h, x in chance.densities_in(side) if h == node]
    fitting = [x for x in uses if point is None or chance.sides_of_bar(x)[0] == items_of(point)]
    if len({*fitting}) > 1 and point is None:
        at.doubt(f"{spelt(node)} is read as {spelt(node)}({spelt(fitting[0])})")
    return _call(node, fitting[0] if fitting else point or _point_of(at, node, scope))


def _call(head: Node, inside: Node) -> Node:
    return spanning("product", "", head, Node("group", "(", (inside,), head.start, head.end))


def _point_of(at: Attempt, law: Node, scope: Node) -> Node:
    """Returns the variable of a distribution that is written without one."""
    calls = [call for side in (scope, *at.sides) for call in chance.densities_in(side)]
    own = [inside for head, inside in calls if head == law] or [inside for _, inside in calls]
    targets = {chance.listed(chance.sides_of_bar(inside)[0]) for inside in own}
    if len(targets) == 1:
        return targets.pop()
    if targets or not any(chance.measure_of(*x) for s in at.sides for x in chance.calls_in(s)):
        raise outside(f"an average under {spelt(law)}, with no plain variable,", law)
    return Node("name", "\\bullet", (), law.start, law.start)


def information_of(at: Attempt, measure: str, head: Node, inside: Node) -> Value:
    """KL(q ‖ p), H(q), H(p, q), H(X | Y) or I(X; Y | Z)."""
    items = items_of(inside)
    first = _density_named(at, items[0], inside) if measure != "I" else None
    if first is not None and len(items) <= 2 and not chance.has_bar(inside):
        point = chance.listed(_variables(first))
        second = _density_named(at, items[-1], inside, point)
        if second is None or set(_variables(second)) != set(_variables(first)):
            raise outside("a comparison of densities of different variables", inside)
        below = at.value(second, SCALAR_KIND).term
        if measure == "KL":
            below = t.Quotient(below, at.value(first, SCALAR_KIND).term)
        term = _averaging(at, first)(t.Negate(t.Apply("log", below)))
    elif measure == "KL" or not all(name_of(chance.variable_in(item)) for item in items):
        raise outside(f"this use of {spelt(head)}", inside)
    elif measure == "H":
        term = _entropy(at, *chance.sides_of_bar(inside))
    else:
        cut = inside.text.index("|") + 1 if "|" in inside.text else len(items)
        rest = items[cut:]
        term = t.subtract(_entropy(at, items[:1], rest), _entropy(at, items[:1], items[1:]))
    return scalar(t.Call(f"{spelt(head)}({spelt(inside)})", (), (), term))


def _entropy(at: Attempt, targets: tuple[Node, ...], given: tuple[Node, ...]) -> Term:
    """It is averaged over the conditions too, except those that have a value."""
    fixed = tuple(item for item in given if item.kind == "relation")
    averaged = (*targets, *(item for item in given if item not in fixed))
    own, weight = (
        chance.made_call(PLAIN_LAW, chance.listed(*sides), targets[0])
        for sides in ((targets, given), (averaged, fixed))
    )
    return _averaging(at, weight)(t.Negate(t.Apply("log", at.value(own).term)))
