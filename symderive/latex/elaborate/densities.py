"""Densities and probabilities of events, and sums over all the values of their variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from symderive import terms as t
from symderive.latex.elaborate.arithmetic import scalar
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Value, outside
from symderive.latex.elaborate.calls import with_runs_joined
from symderive.latex.elaborate.clues import clues_in
from symderive.latex.elaborate.compounds import indices_in
from symderive.latex.elaborate.positions import index_value
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import (
    is_capital,
    is_family,
    letter_in,
    name_of,
    rescripted,
    spelt,
    stem,
    template_of,
    unscripted,
)
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.latex.syntax.vocabulary import GREEK, INDEX_LETTERS
from symderive.terms import Term
from symderive.terms.probability import Assignment, density, is_parameter, named_density

# An event's indicator, as a sum of products of plain events' indicators, each with its weight.
Indicator = dict[frozenset[Assignment], int]

_CERTAIN: Indicator = {frozenset(): 1}
_OPPOSITES = {"<": ">=", "<=": ">", "!=": "="}
_MOST_EVENTS = 6


def is_argument(at: Attempt, head: Node, item: Node) -> bool:
    """The bracket of p(1 - p) holds none. A call that is in no source may hold any formula."""
    is_plain = name_of(item) or item.kind in ("relation", "dots", "words") or is_family(item)
    is_plain = is_plain or chance.is_squared_parameter(item)
    is_event = _has_events(at) and (item.kind in ("product", "group") or _is_event(at, item))
    is_nested = item.kind == "group" and chance.variable_in(item) is not item.parts[0]
    return bool(is_plain or is_event or is_nested or head.start == head.end)


def density_of(at: Attempt, head: Node, inside: Node) -> Value:
    before, after = chance.sides_of_bar(inside)
    law, extra = spelt(head), _parameters(at, head)
    is_parted = inside.kind == "list" and inside.text.lstrip(",").startswith(";")
    if is_parted and not all(is_parameter(spelt(chance.variable_in(x))) for x in after):
        at.doubt(f"the semicolon in {spelt(inside)} may be a comma", GuessKind.CALL_OR_PRODUCT)
    if chance.names_variables(head):
        script = dict(unscripted(head)[1])["sub"]
        variables = script.parts if script.kind == "product" else items_of(script)
        if len(variables) == len(before) + len(after):
            pairs = zip(variables, (*before, *after), strict=True)
            items = tuple(spanning("relation", "=", *pair) for pair in pairs)
            law, before, after = head.parts[0].text, items[: len(before)], items[len(before) :]
    if not any(_is_event(at, item) for item in (*before, *after)):
        return scalar(density(law, assignments(at, before), (*assignments(at, after), *extra)))
    events = [item for item in after if _is_event(at, item) or item.kind == "product"]
    given = (*assignments(at, [item for item in after if item not in events]), *extra)
    term = _probability(law, _all_of(at, (*before, *events)), given)
    if events:
        term = t.Quotient(term, _probability(law, _all_of(at, events), given))
    return scalar(t.Call(f"{spelt(head)}({spelt(inside)})", (), (), term))


def _parameters(at: Attempt, head: Node) -> tuple[Assignment, ...]:
    """The θ of p_θ and the n of q_n are conditions."""
    script = dict(unscripted(head)[1]).get("sub")
    if script is None or chance.names_variables(head):
        return ()
    greek = [item for item in items_of(script) if stem(name_of(item) or "") in GREEK]
    return assignments(at, greek or indices_in(at, script))


def assignments(at: Attempt, items: Sequence[Node]) -> tuple[Assignment, ...]:
    items = [part for item in items for part in _split(at, item)]
    if any(item.kind == "dots" for item in items):
        items = list(items_of(with_runs_joined(at, chance.listed(tuple(items)))))
    return tuple(_assignment(at, item) for item in items)


def _assignment(at: Attempt, item: Node) -> Assignment:
    while item.kind == "group" and item.text in ("(", "{") and item.parts[0].kind != "list":
        item = item.parts[0]
    variable = chance.variable_in(item)
    if item.kind == "relation" and variable is item:
        raise outside(f"the condition {spelt(item)}", item)
    if _range_of(variable) or is_family(variable) or variable.kind == "words":
        own: Term = t.Symbol(spelt(variable))
    elif variable is not item and variable.kind == "name":
        own = t.Symbol(variable.text)
    else:
        own = _value(at, variable)
    value = own if variable is item else _value(at, item.parts[1])
    if isinstance(own, t.Symbol):
        return Assignment(own.name, value, own.positions)
    member = () if variable.kind == "name" else tuple(sorted(t.free_indices(own)))
    return Assignment(member and template_of(variable) or spelt(variable), value, member)


def _value(at: Attempt, node: Node) -> Term:
    """The k of z = k is an index if it picks a member of something too."""
    letter = node.text if node.kind == "name" and node.text in INDEX_LETTERS else ""
    is_index = letter and at.clues.tagged(f"at {letter}") and letter not in at.scope.sizes
    return (index_value(at, letter) if is_index else at.value(node)).term


def _range_of(item: Node) -> tuple[Node, Node] | None:
    """Returns the ends of x_{1:t}. Those of x_{<t} are 1 and t - 1."""
    script = item.parts[1] if item.kind == "sub" else item
    if script is item or script.kind != "relation":
        return None
    if script.text == "<" and script.parts[0].kind == "empty":
        return Node("number", "1"), _before(script.parts[1])
    return (script.parts[0], script.parts[1]) if script.text == "colon" else None


def _before(end: Node) -> Node:
    one = Node("number", "1", (), end.end, end.end)
    if end.kind == "sum" and end.parts[1:] == (one,):
        return end.parts[0]
    return spanning("sum", "", end, spanning("negate", "", one))


def _split(at: Attempt, item: Node) -> list[Node]:
    """x_{1:t} is a run where a product goes through it, and is x_{1:t-1} and x_t beside those."""
    if (ends := _range_of(item)) is None:
        return [item]
    first, last = (rescripted(item.parts[0], [("sub", end)]) for end in ends)
    written = {part for side in at.sides for part in side.walk()}
    if any(part.text in ("prod", "sum") for part in written) and (
        template_of(last) in at.indexing.families
    ):
        return [first, Node("dots", "", (), item.start, item.end), last]
    shorter = spanning("relation", "colon", ends[0], _before(ends[1]))
    rest = rescripted(item.parts[0], [("sub", shorter)])
    whole = rescripted(item.parts[0], [("sub", spanning("relation", "colon", *ends))])
    return [*_split(at, rest), last] if last in written or rest in written else [whole]


def _has_events(at: Attempt) -> bool:
    return at.scope.chance is not None and at.scope.chance.events


def _is_event(at: Attempt, item: Node) -> bool:
    name = name_of(item) or ""
    is_named = is_capital(name) or name.startswith(("\\text", "\\mathrm"))
    is_joined = item.kind == "product" and all(_is_event(at, part) for part in item.parts)
    return _has_events(at) and (is_named or is_joined or chance.is_compound_event(item))


def _weighted(*terms: tuple[int, Indicator]) -> Indicator:
    total: Indicator = {}
    for weight, indicator in terms:
        for events, own in indicator.items():
            total[events] = total.get(events, 0) + weight * own
    return {events: weight for events, weight in total.items() if weight}


def _both(left: Indicator, right: Indicator) -> Indicator:
    pairs = product(left.items(), right.items())
    return _weighted(*((a * b, {one | other: 1}) for (one, a), (other, b) in pairs))


def _all_of(at: Attempt, items: Sequence[Node]) -> Indicator:
    found = _CERTAIN
    for item in items:
        found = _both(found, _indicator(at, item))
        if max(map(len, found), default=0) > _MOST_EVENTS:
            raise outside(f"a probability of more than {_MOST_EVENTS} events", item)
    return found


def _indicator(at: Attempt, node: Node) -> Indicator:
    if node.kind == "group" and node.text in ("(", "[", "{"):
        return _all_of(at, items_of(node.parts[0]))
    other = chance.complemented(node)
    if node.kind == "relation" and node.text in _OPPOSITES:
        other = spanning("relation", _OPPOSITES[node.text], *node.parts)
    if other is not None:
        return _weighted((1, _CERTAIN), (-1, _indicator(at, other)))
    if node.kind == "binary" and node.text in chance.SET_SIGNS:
        left, right = (_all_of(at, [part]) for part in node.parts)
        both = _both(left, right)
        if max(map(len, both), default=0) > _MOST_EVENTS:
            raise outside(f"a probability of more than {_MOST_EVENTS} events", node)
        kept = [(1, left), (int(node.text == "cup"), right), (-1, both)]
        return both if node.text == "cap" else _weighted(*kept)
    if node.kind == "product":
        return _all_of(at, node.parts)
    if node.kind == "relation" and node.text != "=":
        return {frozenset([_comparison(at, node)]): 1}
    if node.kind != "relation" and not name_of(node):
        raise outside(f"the event {spelt(node)}", node)
    if node.text == "\\Omega":
        return _CERTAIN
    own = _assignment(at, node)
    return {frozenset([own._replace(value=t.number(1)) if _is_event(at, node) else own]): 1}


def _comparison(at: Attempt, node: Node) -> Assignment:
    """An event such as X > a is known only by its spelling, which no binder may reach into."""
    parts = [part for side in at.sides for part in side.walk()]
    binders = ("sum", "prod", "partial", "nabla", "min", "max", "argmin", "argmax", "E")
    if (
        any(one.kind == "integral" or one.text in binders for one in parts)
        or node.parts[0].kind == "relation"
    ):
        raise outside(f"this use of the event {spelt(node)}", node)
    at.doubt(f"nothing but its spelling is read of the event {spelt(node)}")
    return Assignment(spelt(node), t.number(1))


def _probability(law: str, indicator: Indicator, given: tuple[Assignment, ...]) -> Term:
    terms = []
    for events, weight in indicator.items():
        cell = tuple(sorted(events, key=repr))
        term: Term = density(law, cell, given) if cell else t.number(1)
        term = term if abs(weight) == 1 else t.Product(t.number(abs(weight)), term)
        terms.append(term if weight > 0 else t.Negate(term))
    return t.add(*terms or [t.number(0)])


def named_density_of(at: Attempt, law: chance.Distribution, point: Node) -> Value:
    terms = [at.value(node, SCALAR_KIND) for node in (point, *law.parameters)]
    if not all(value.shape.is_scalar for value in terms):
        raise outside(f"a {law.family} distribution of arrays", point)
    return scalar(named_density(law.family, terms[0].term, tuple(x.term for x in terms[1:])))


def total_of(at: Attempt, variables: Sequence[Node], read: Callable[[], Value]) -> Value:
    """`read` gives the body. Which variable each symbol is a value of is settled later."""
    term, shape = read()
    for own in reversed(assignments(at, variables)):
        if not isinstance(own.value, t.Symbol):
            raise outside(f"a sum over the values of {own.variable}", variables[0])
        term = t.Total(own.value, term, own.variable)
    return Value(term, shape)


def sum_over_values(at: Attempt, operator: Node, body: Node, wanted: str) -> Value | None:
    """A ∑ with no limits, whose letters a density in the body takes as values."""
    scripts = dict(unscripted(operator)[1])
    if scripts.keys() != {"sub"}:
        return None
    under = scripts["sub"]
    if (under.kind, under.text) == ("relation", "in"):
        under, space = under.parts
        if stem(name_of(space) or "").lower() not in (stem(spelt(under)).lower(), "\\omega"):
            return None
    under = under.parts[0] if under.kind == "group" else under
    calls = [
        *chance.densities_in(body),
        *(x for x in chance.calls_in(body) if chance.has_bar(x[1])),
    ]
    items = [item for _, inside in calls for item in items_of(inside)]
    points = {item.parts[1] if item.kind == "relation" else item for item in items}
    if not points.issuperset(variables := items_of(under)):
        return None
    letter = letter_in(under)
    if not letter or not any(tag == f"at {letter}" for tag, _ in clues_in(body)):
        return total_of(at, variables, lambda: at.value(body, wanted))
    index = t.Index(letter, at.sizes.unknown())
    outer, at.bound = at.bound, at.bound | {letter: index}
    term, shape = at.value(body, wanted)
    at.bound = outer
    at.unlimited.append(index)
    return Value(t.SumOver(index, term), shape)
