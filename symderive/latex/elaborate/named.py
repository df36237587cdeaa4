"""Standard functions that are no operators of their own, each as a call of its definition."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.latex.elaborate.attempt import Value
from symderive.latex.tokens.lexer import word_set
from symderive.terms import Term

_TWO = t.number(2)


def named(template: str, argument: Value, define: Callable[[Term], Term]) -> Value:
    """It prints as `template`, with the argument for its `#1`, and means what `define` gives."""
    parameter = t.Symbol("\\underline{u}", argument.shape)
    body = define(parameter)
    return Value(t.Call(template, (argument.term,), (parameter,), body, body.shape), body.shape)


def _ratio(top: t.Elementwise | None, bottom: t.Elementwise) -> Callable[[Term, Term], Term]:
    return lambda u, one: t.Quotient(t.Apply(top, u) if top else one, t.Apply(bottom, u))


def _arcsine(u: Term, one: Term) -> Term:
    """By the half angle, which is defined at ±1 too."""
    cosine = t.Apply("sqrt", t.Hadamard(t.subtract(one, u), t.add(one, u)))
    return t.Product(_TWO, t.Apply("arctan", t.Quotient(u, t.add(one, cosine))))


def _area(combined: Callable[[Term, Term], Term]) -> Callable[[Term, Term], Term]:
    return lambda u, one: t.Apply("log", t.add(u, t.Apply("sqrt", combined(t.Hadamard(u, u), one))))


def _logit(u: Term, one: Term) -> Term:
    return t.Apply("log", t.Quotient(u, t.subtract(one, u)))


def _gelu(u: Term, one: Term) -> Term:
    below = t.add(one, t.Apply("erf", t.Quotient(u, t.Apply("sqrt", _TWO))))
    return t.Quotient(t.Hadamard(u, below), _TWO)


# Each function at u, given u and a matrix of ones.
DEFINED: dict[str, Callable[[Term, Term], Term]] = {
    "sec": _ratio(None, "cos"),
    "csc": _ratio(None, "sin"),
    "cot": _ratio("cos", "sin"),
    "sech": _ratio(None, "cosh"),
    "csch": _ratio(None, "sinh"),
    "coth": _ratio(None, "tanh"),
    "arcsin": _arcsine,
    "arccos": lambda u, one: t.subtract(t.Product(t.Quotient(t.Pi(), _TWO), one), _arcsine(u, one)),
    "arctanh": lambda u, one: t.Quotient(
        t.Apply("log", t.Quotient(t.add(one, u), t.subtract(one, u))), _TWO
    ),
    **dict.fromkeys(("arcsinh", "arsinh", "asinh"), _area(t.add)),
    **dict.fromkeys(("arccosh", "arcosh", "acosh"), _area(t.subtract)),
    "erfc": lambda u, one: t.subtract(one, t.Apply("erf", u)),
    "softsign": lambda u, one: t.Quotient(u, t.add(one, t.Apply("abs", u))),
    "logit": _logit,
    "gelu": _gelu,
    "silu": lambda u, one: t.Hadamard(u, t.Apply("sigmoid", u)),
}

# These have a meaning that is not known here, or several. None may pass for an arbitrary function.
UNKNOWN = word_set(
    "arccot arcsec arccsc atan2 sinc erfinv probit"
    " gamma lgamma digamma floor ceil round median mode gcd lcm dim ker deg lg elu selu leakyrelu"
    " swish mish hardtanh argsort sort cumsum"
)


def defined(name: str, argument: Value) -> Value:
    spelling = f"\\{name}" if name in _COMMANDS else f"\\operatorname{{{name}}}"
    return named(f"{spelling}(#1)", argument, lambda u: DEFINED[name](u, t.Ones(u.shape)))


_COMMANDS = ("sec", "csc", "cot", "coth", "arcsin", "arccos")
