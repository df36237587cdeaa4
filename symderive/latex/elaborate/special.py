"""Γ, the beta function, factorials, and the rank of a matrix that has a formula."""

from __future__ import annotations

from math import factorial

from symderive import terms as t
from symderive.latex.elaborate.attempt import MATRIX, SCALAR_KIND, Attempt, Misfit, Value, outside
from symderive.latex.elaborate.named import named
from symderive.latex.syntax.names import whole_names
from symderive.latex.syntax.tree import Node, items_of

_MOST_FACTORIAL = 200
_BETAS = ("B", "\\mathrm{Beta}", "\\mathcal{B}")


def factorial_of(value: Value) -> Value:
    term = value.term
    counts = [t.rational(part) for part in (term.terms if isinstance(term, t.Add) else (term,))]
    count = sum(filter(None, counts))
    if None not in counts and count in range(_MOST_FACTORIAL + 1):
        return Value(t.Call(f"{count}!", (), (), t.number(factorial(int(count)))), t.SCALAR)
    is_short = isinstance(term, t.Symbol | t.IndexValue | t.Number)
    return named("#1!" if is_short else "(#1)!", value, lambda u: t.Gamma(t.add(u, t.number(1))))


def special_function(at: Attempt, head: Node, bracket: Node) -> Value | None:
    """Γ(s) or B(a, b), unless the text has another use for the letter."""
    name, scope, inside = head.text, at.scope, bracket.parts[0]
    if name not in ("\\Gamma", *_BETAS) or bracket.text != "(" or scope.functions.get(name):
        return None
    is_stated = scope.meanings.get(name) == "special"
    is_taken = name in {*scope.shapes, *scope.defined, *scope.functions} or at.clues.has(
        "bare", name
    )
    separators = inside.text if inside.kind == "list" else ""
    if is_taken and not is_stated or separators != "," * (name in _BETAS):
        return None
    # B may be any function of two things, and Γ(h) the matrix of a time series' covariances.
    is_likely = at.clues.has("limits") or at.clues.has("applied", "\\Gamma")
    is_matrix = at.clues.has("transposes") and not at.clues.has("fractions")
    is_lag = inside.text == "0" or inside.kind == "negate" and not inside.parts[0].parts
    if not is_stated and (is_matrix or is_lag or not is_likely):
        return None
    arguments = [at.value(item, SCALAR_KIND) for item in items_of(inside)]
    if wrong := next((one for one in arguments if not one.shape.is_scalar), None):
        raise Misfit(f"{name} is read for numbers, not for {{}}", wrong, excusable=True)
    if not is_stated:
        at.assumes[f"{name} is the {'beta' if separators else 'gamma'} function"] = None
    if not separators:
        return Value(t.Gamma(arguments[0].term), t.SCALAR)
    a, b = t.Symbol("\\xi_{1}"), t.Symbol("\\xi_{2}")
    body = t.Quotient(t.Product(t.Gamma(a), t.Gamma(b)), t.Gamma(t.add(a, b)))
    terms = tuple(one.term for one in arguments)
    return Value(t.Call(f"{name}(#1, #2)", terms, (a, b), body), t.SCALAR)


def rank_of(at: Attempt, argument: Node, *, of_kernel: bool = False) -> Value:
    """Of any other matrix, a rank is far more often supposed than claimed."""
    is_written = any(part.kind == "matrix" for part in argument.walk())
    if not (is_written or whole_names(argument) - {"I", "T"} <= at.scope.defined):
        raise outside("the rank of a matrix that has no formula", argument)
    term, shape = at.value(argument, MATRIX)
    rank = t.Rank(term)
    return Value(t.subtract(t.SizeValue(shape.columns), rank) if of_kernel else rank, t.SCALAR)
