"""Evaluation between two limits: [F]_a^b, and F|_a^b."""

from __future__ import annotations

from symderive.latex.syntax.names import is_bold, is_capital, name_of, slots_of, whole_names
from symderive.latex.syntax.tree import Node, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS

_USUAL = ("x", "t", "u", "y", "z", "s", "r", "v", "w", "\\theta", "\\tau", "\\phi")


def between(body: Node, lower: Node, upper: Node, end: int, bar: str) -> Node:
    return Node("between", bar, (body, lower, upper), body.start, end)


def are_limits(inside: Node, lower: Node, upper: Node) -> bool:
    """Whether scripts on square brackets are limits, and not an entry and its power or a run."""
    under = lower.parts[0] if lower.kind == "relation" else lower
    marks = [one.text for one in (lower, upper) if one.kind == "mark" or one.text == "T"]
    is_index = under.text in INDEX_LETTERS - {"t"} or len(slots_of(under)) > 1 and all(
        one.kind == "name" for one in slots_of(under)
    )  # fmt: skip
    if is_index or inside.kind == "list" or {*marks} - {"inf", *"T" * (lower.text == "0")}:
        return False
    is_place = lower.text == "t" or lower.text.isdigit() and lower.text != "0"
    if not (is_place and (upper.text == "2" or upper.kind == "negate")):
        return True
    names = whole_names(inside)
    is_formula = any(part.kind in ("sup", "fraction", "root", "operator") for part in inside.walk())
    return is_formula and not any(is_capital(name) or is_bold(name) for name in names)


def likely_variables(node: Node) -> list[Node]:
    """The names that may take the limits, the likeliest first."""
    body, *limits = node.parts
    if written := [one.parts[0] for one in limits if (one.kind, one.text) == ("relation", "=")]:
        return written[:1]
    names = {name: part for part in body.walk() if (name := name_of(part)) in whole_names(body)}
    taken = {"e", "\\pi"}.union(*map(whole_names, limits))
    order = {name: place for place, name in enumerate(_USUAL)}
    ranked = sorted(names, key=lambda name: (name in taken, order.get(name, len(order))))
    return [names[name] for name in ranked if name not in ("e", "\\pi")]


def with_earlier_terms(terms: list[Node]) -> list[Node]:
    """A bare bar reaches back over the terms that hold its variable, as in x³ - x |₀¹."""
    last = terms[-1].parts[0] if terms[-1].kind == "negate" else terms[-1]
    if (last.kind, last.text) != ("between", "|"):
        return terms
    own = {name_of(one) for one in likely_variables(last)[:1]} & {*_USUAL} or {*_USUAL}
    start = len(terms) - 1
    for place in range(start - 1, -1, -1):
        if any(part.kind in ("between", "integral") for part in terms[place].walk()):
            break
        start = place if own & whole_names(terms[place]) else start
    if start == len(terms) - 1:
        return terms
    body, lower, upper = last.parts
    body = body if last is terms[-1] else Node("negate", "", (body,), terms[-1].start, body.end)
    whole = spanning("sum", "", *terms[start:-1], body)
    return [*terms[:start], between(whole, lower, upper, last.end, "|")]
