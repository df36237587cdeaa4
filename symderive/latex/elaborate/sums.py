"""Terms that are added, and sides that are equated: all of one shape."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate import arithmetic
from symderive.latex.elaborate.attempt import (
    ARRAY,
    MARGIN,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import clues_in, core_of, letters_in
from symderive.latex.elaborate.constants import is_zero, zero_like
from symderive.latex.elaborate.factors import Item, is_operator, items_in, node_of
from symderive.latex.elaborate.leibniz import Operator, operator_in
from symderive.latex.elaborate.runs import is_dots, over, run_in
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import is_bold, is_capital, name_of, spelt, unscripted
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning


def negation_of(at: Attempt, node: Node, wanted: str) -> Value:
    return arithmetic.negated(at.value(node.parts[0], wanted))


def sum_of(at: Attempt, node: Node, wanted: str) -> Value:
    nodes = _in_rounds(at, _regrouped(at, [term for part in node.parts for term in _at_dots(part)]))
    nodes = _ascending(at, nodes)
    values: list[Value] = []
    while (run := run_in(at, nodes)) is not None:
        if run.last is None:
            raise outside("a sum with no plain number of terms", node)
        values += _alike(at, nodes[: run.start], wanted)
        index, body = over(at, run, lambda general: at.value(general, wanted))
        values.append(Value(t.SumOver(index, body.term), body.shape))
        nodes = nodes[run.end :]
    return arithmetic.added(at, [*values, *_alike(at, nodes, wanted)])


def _at_dots(term: Node) -> tuple[Node, ...]:
    """The plus of x_2 + … + x_n is often left out on one side of the dots."""
    if term.kind != "product" or sum(part.kind == "dots" for part in term.parts) != 1:
        return (term,)
    first, last = term.parts[0], term.parts[-1]
    if first.kind == "dots":
        return first, node_of(term.parts[1:])
    return (node_of(term.parts[:-1]), last) if last.kind == "dots" else (term,)


def _ascending(at: Attempt, terms: list[Node]) -> list[Node]:
    """a_n x^n + … + a_0 is read from its other end."""
    try:
        run_in(at, terms)
    except Unreadable:
        return terms[::-1]
    return terms


def _in_rounds(at: Attempt, terms: list[Node]) -> list[Node]:
    """a_1 + b_1 + … + a_n + b_n has two terms for each value of its index."""
    places = [place for place, term in enumerate(terms) if is_dots(term)]
    if len(places) != 1:
        return terms
    before, after = terms[: places[0]], terms[places[0] + 1 :]
    width = len(after)
    if width < 2 or not before or len(before) % width or terms[places[0]].kind != "dots":
        return terms
    rounds = [spanning("sum", "", *before[n : n + width]) for n in range(0, len(before), width)]
    grouped = [*rounds, terms[places[0]], spanning("sum", "", *after)]
    try:
        run = run_in(at, grouped)
    except Unreadable:
        return terms
    is_whole = (
        run and run.start == 0 and all(run.letter in letters_in(x) for x in run.general.parts)
    )
    return grouped if is_whole else terms


def _alike(at: Attempt, nodes: Sequence[Node], wanted: str) -> list[Value]:
    """Read first those that show their shape, so that the others can follow them."""
    values: dict[int, Value] = {}
    for place in _in_order(at, nodes):
        value = values[place] = at.value(nodes[place], wanted)
        if not isinstance(value.term, t.Number) and (len(values) == 1 or wanted in ("", ARRAY)):
            wanted = kind_of(value.shape)
    return [values[place] for place in range(len(nodes))]


def _in_order(at: Attempt, nodes: Sequence[Node]) -> list[int]:
    return sorted(range(len(nodes)), key=lambda place: _vagueness(at, nodes[place]))


def _vagueness(at: Attempt, node: Node) -> int:
    node = node.parts[0] if node.kind == "negate" else node
    name, acting = core_of(node)
    if name and not acting:
        return 0 if name in at.scope.shapes or name in at.entities else 4 if node is at.head else 3
    if node.kind == "number":
        return 5
    shapes, usages = at.scope.shapes, at.scope.usages
    for letter in letters_in(node):
        shape = shapes.get(letter) or (usages[letter].shape if letter in usages else None)
        if not shape.is_scalar if shape else _looks_like_array(at, letter):
            return 1
    return 2


def _looks_like_array(at: Attempt, letter: str) -> bool:
    return is_bold(letter) or is_capital(letter) or at.clues.has("transposed", letter)


def _regrouped(at: Attempt, nodes: list[Node]) -> list[Node]:
    """A ∑ or a min reaches over the later terms that use its variable."""
    for place, node in enumerate(nodes[:-1]):
        inner = node.parts[0] if node.kind == "negate" else node
        if inner.kind not in ("product", "binary"):
            continue
        items = items_in(inner)
        for spot, item in enumerate(items[:-1]):
            if not (isinstance(item, Node) and item.parts):
                continue
            operator = operator_in(item) if item.kind == "fraction" or _is_nabla(item) else None
            if operator is None and not is_operator(item):
                continue
            is_closed = spot + 2 == len(items) and _is_group(items[-1])
            is_plain = inner is node and _is_first(items, spot) and not is_closed
            if operator is None:
                end = _reach(at, item, nodes, place, is_plain)
            else:
                is_named = spot + 3 >= len(items) and not _has_arithmetic(items[spot + 1 :])
                end = (
                    _reach_of_derivative(at, operator, nodes, place)
                    if is_plain and not is_named
                    else 0
                )
            if end > place + 1 and isinstance(items[spot + 1], Node):
                body = spanning("sum", "", node_of(items[spot + 1 :]), *nodes[place + 1 : end])
                joined = node_of([*items[: spot + 1], spanning("group", "(", body)])
                joined = (
                    joined if inner is node else Node("negate", "", (joined,), node.start, body.end)
                )
                return [*nodes[:place], joined, *_regrouped(at, nodes[end:])]
    return nodes


def _is_nabla(node: Node) -> bool:
    return unscripted(node)[0].text == "nabla"


def _reach_of_derivative(at: Attempt, operator: Operator, nodes: list[Node], place: int) -> int:
    """Students leave out the brackets of ∇ₓ (xᵀAx + bᵀx)."""
    variable, later = operator.variables[0], nodes[place + 1 :]
    if place or operator.operand or variable is None:
        return 0
    is_held = any(letters_in(variable) <= letters_in(node) for node in later)
    if not is_held or any(("derivatives", "") in clues_in(node) for node in later):
        return 0
    options = {"acting on one term": 0, "acting on the whole sum": MARGIN}
    is_whole = "whole" in at.choose(spanning("sum", "", *nodes), "reach", options)
    return len(nodes) if is_whole else 0


def _has_arithmetic(items: Sequence[Item]) -> bool:
    """More than the L of ∇L, or the f(x) of ∇f(x)."""
    first = items[0]
    return not (isinstance(first, Node) and name_of(first) and all(map(_is_group, items[1:])))


def _is_group(item: Item) -> bool:
    return isinstance(item, Node) and item.kind == "group" and item.text in "([{"


def _is_first(items: Sequence[Item], spot: int) -> bool:
    first = items[0]
    return spot == 0 or spot == 1 and isinstance(first, Node) and first.text == "arg"


def _reach(at: Attempt, operator: Node, nodes: list[Node], place: int, is_plain: bool) -> int:
    base, scripts = unscripted(operator)
    under = dict(scripts).get("sub")
    if under is None or base.text not in ("sum", "lim", *OPTIMA):
        return 0
    variables: set[str] = set()
    for item in items_of(under):
        while item.kind == "relation" and base.text in ("sum", "lim"):
            item = item.parts[0]
        variables |= letters_in(item) - at.bound.keys()
    end = 0
    for later in range(place + 1, len(nodes)):
        found = clues_in(nodes[later])
        if base.text == "sum":
            if any(clue[0] == "summed" for clue in found & clues_in(nodes[place])):
                continue
            if any(tag[3:] in variables for tag, _ in found if tag.startswith("at ")):
                end = later + 1
        elif any(
            part.kind == "operator" and part.text in ("lim", *OPTIMA)
            for part in nodes[later].walk()
        ):
            break
        elif is_plain and not place or variables & letters_in(nodes[later]):
            end = later + 1
    if end and base.text == "sum":
        if any(letter in at.free or letter in at.indexing.letters for letter in variables):
            return 0
        if not is_plain:
            at.doubt(f"{spelt(operator)} is read as reaching over later terms; add brackets")
    return end


def equated(at: Attempt, nodes: Sequence[Node], first_side: int) -> list[Value]:
    """One chain. Its free indices are its own."""
    at.free, at.sides = {}, nodes
    at.head = nodes[0] if len(nodes) > 1 and name_of(nodes[0]) else None
    since = len(at.consulted)
    read: dict[int, Value] = {}
    wanted = ""
    for place in _in_order(at, nodes):
        at.side = first_side + place
        value = read[place] = at.value(nodes[place], wanted)
        wanted = wanted or ("" if is_zero(value) else kind_of(value.shape))
    values = [read[place] for place in range(len(nodes))]
    model = next((value for value in values if not is_zero(value)), values[0])
    at.side = None
    try:
        for value in values:
            if not is_zero(value):
                at.same_shape(model, value, "the sides differ in shape: {} and {}")
    except Misfit:
        at.blamed, at.offset = at.consulted[since:], nodes[0].end
        raise
    return [zero_like(value, model.shape) if is_zero(value) else value for value in values]
