"""Densities with no formula and sums over all values, from finite joint tables."""

from __future__ import annotations

from functools import reduce

from symderive.evaluate import values
from symderive.evaluate.joint_tables import Tables
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value
from symderive.terms import Conditional, Density, Total, Unsupported

_TABLES = "joint tables", ()
_MOST_SHOWN = 12


def _tables(scope: Scope) -> Tables:
    if _TABLES not in scope.laws:
        scope.laws[_TABLES] = Tables(scope)
    tables: Tables = scope.laws[_TABLES]
    return tables


def _density(scope: Scope, term: Density) -> Value:
    tables, points = _tables(scope), [scope.value(point) for point in term.points]
    if any(values.standard(point) is not point for point in points):
        raise Unsupported("a density with no formula has no derivative")
    if len({*term.variables}) < len(points) or not {*term.variables} <= tables.shapes.keys():
        raise Unsupported("no table has the variables of this density")
    places = list(zip(term.variables, map(tables.place, term.variables, points), strict=True))
    below = tables.mass(term.law, dict(places[term.count :]))
    if below == 0:
        raise Undefined("a condition has probability 0")
    value = values.scalar(tables.mass(term.law, dict(places)) / below)
    if len(scope.calls) < _MOST_SHOWN:
        texts = [
            f"{name.replace('#', '')} = {', '.join(map(str, point.entries()))}"
            for name, point in zip(term.variables, points, strict=True)
        ]
        sides = filter(None, (texts[: term.count], texts[term.count :]))
        inside = r" \mid ".join(map("; ".join, sides))
        scope.calls[f"{term.law}({inside})", ()] = value
    return value


def _total(scope: Scope, term: Total) -> Value:
    member, support = scope.member(term.variable), _tables(scope).support(term.over)
    return reduce(values.plus, (scope.binding({member: x}).value(term.body) for x in support))


def _conditional(scope: Scope, term: Conditional) -> Value:
    raise Unsupported("a conditional moment has a value only once it is written as a sum")


RULES: Rules = {Density: _density, Total: _total, Conditional: _conditional}
