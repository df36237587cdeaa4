"""Indefinite integrals: the derivatives of the two sides must agree."""

from __future__ import annotations

from symderive import terms as t
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.deciding.restated import concluded, only_setting
from symderive.documents.trees import applications, has_moment, mentions
from symderive.judge.decide import judge
from symderive.latex.syntax.names import is_density, name_of, stem
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Equation, Term

_CONSTANTS = ("C", "c", "K", "k")


def of_antiderivatives(env: Environment, question: Question) -> Outcome | None:
    """Returns None unless integrals with no limits stand beside their own variable."""
    nodes = question.left, question.right
    found = [part for node in nodes for part in node.walk() if part.kind == "integral"]
    if not found or any(end.kind != "empty" for part in found for end in part.parts[2:]):
        return None
    heads = (name_of(head) or "" for node in nodes for head, _ in applications(node))
    if any(map(has_moment, nodes)) or any(is_density(x) or stem(x) == "N" for x in heads):
        return None
    left, right = _without_constant(*nodes), _without_constant(*nodes[::-1])
    setting = only_setting(env, question._replace(left=left, right=right))
    if setting is None:
        return None
    sides = setting.claim.sides
    variables = {p.variable for x in sides for p in t.subterms(x) if isinstance(p, t.Integral)}
    if len(variables) != 1:
        return None
    x = variables.pop()

    def slopes(right: Term) -> Equation | None:
        one, other = _slope(sides[0], x), _slope(right, x)
        return Equation(one, other) if one and other else None

    claim = slopes(sides[1])
    if claim is None or not x.shape.is_scalar or all(x.name not in t.free_names(s) for s in sides):
        return None
    reading = setting.reading
    guesses = tuple(one for one in reading.guesses if x.name not in one.names)
    setting = setting._replace(reading=reading._replace(guesses=guesses))
    meaning = "an integral with no limits is an antiderivative, up to a constant"
    judgement = judge(claim, setting.lean, teach=False)
    fault = f"the derivatives by {x.name} differ"
    return concluded(setting, judgement, meaning, fault, lambda right: [slopes(right)])


def _without_constant(side: Node, other: Node) -> Node:
    *terms, last = side.parts if side.kind == "sum" else (side,)
    name = name_of(last) or ""
    is_new = all(name not in mentions(one) for one in (other, *terms))
    if not (terms and is_new and stem(name) in _CONSTANTS):
        return side
    return spanning("sum", "", *terms) if terms[1:] else terms[0]


def _slope(term: Term, x: t.Symbol) -> Term | None:
    """None if the constant of an integral would matter, as it does in an exponent."""

    def is_steady(part: Term) -> bool:
        return x.name not in t.free_names(part) and not t.holds(part, t.Integral)

    match term:
        case _ if not t.holds(term, t.Integral):
            return t.Derivative(term, x)
        case t.Integral(_, body) if not t.holds(body, t.Integral):
            return body
        case t.Add() | t.Negate():
            parts = {part: _slope(part, x) for part in t.children(term)}
            is_linear = all(parts.values())
            return t.map_children(term, lambda part: parts[part] or part) if is_linear else None
        case t.Product(left, right) if is_steady(left):
            return (slope := _slope(right, x)) and t.Product(left, slope)
        case t.Product(left, right) | t.Quotient(left, right) if is_steady(right):
            return (slope := _slope(left, x)) and type(term)(slope, right)
    return None
