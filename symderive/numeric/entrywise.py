"""Code for what acts on each entry, whatever axes the operands have, in its stable form."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.numeric.chains import chain_of, extreme_of, summands_of
from symderive.numeric.code import Code, binary, call, composed, literal, negated
from symderive.terms import Term

# Gives the code for an operand, in a shape that broadcasts with that of the others.
Operands = Callable[[Term], Code]

_FROM_SCIPY = {"sigmoid": "scipy.special.expit", "erf": "scipy.special.erf"}
_RELATIONS = {">": "np.greater", ">=": "np.greater_equal", "=": "np.equal"}


def emit(term: Term, operand: Operands) -> Code | None:
    match term:
        case t.Apply("log", inside):
            return _logarithm(inside, operand)
        case t.Apply("softplus", inside):
            return call("np.logaddexp", literal(0), operand(inside))
        case t.Apply("relu", inside):
            return call("np.maximum", literal(0.0), operand(inside))
        case t.Apply(function, inside):
            return call(_FROM_SCIPY.get(function, f"np.{function}"), operand(inside))
        case t.Add() if extreme := extreme_of(term):
            return call(f"np.{extreme[0]}", *map(operand, extreme[1:]))
        case t.Cases(test, relation, then, otherwise):
            rest = operand(otherwise) if otherwise else composed("np.nan")
            return call(
                "choose", operand(test), composed(_RELATIONS[relation]), operand(then), rest
            )
        case t.Hadamard(left, right):
            return binary(operand(left), "*", operand(right))
        case t.Quotient(top, bottom):
            return divided(operand(top), bottom, operand)
        case t.Power(base, _) if not base.shape.is_scalar:
            return None
        case t.Power(base, exponent) | t.HadamardPower(base, exponent):
            is_dividing = (t.rational(exponent) or 0) < 0
            code = _divisor(base, operand) if is_dividing else operand(base)
            if t.free_names(base):
                return binary(code, "**", operand(exponent))
            # Python's own integers would grow without end, and its roots turn complex.
            return call("np.float_power", code, operand(exponent))
    return None


def divided(top: Code, bottom: Term, operand: Operands) -> Code:
    match _beside_one(bottom):
        case t.Apply("exp", exponent):
            return binary(top, "*", call("scipy.special.expit", negated(operand(exponent))))
    return binary(top, "/", _divisor(bottom, operand))


def _divisor(bottom: Term, operand: Operands) -> Code:
    is_computed = t.free_names(bottom) and not isinstance(bottom, t.Symbol)
    return call("in_range", operand(bottom)) if is_computed else operand(bottom)


def _beside_one(total: Term) -> Term | None:
    """The u of 1 + u."""
    parts = summands_of(total)
    others = [part for part in parts if not _is_one(part)]
    return others[0] if len(parts) == 2 and len(others) == 1 else None


def _is_one(term: Term) -> bool:
    chain = chain_of(term)
    return not chain.has_coefficient and (isinstance(term, t.Ones) or not chain.matrices)


def _logarithm(inside: Term, operand: Operands) -> Code:
    if isinstance(inside, t.Apply) and inside.function == "sigmoid":
        return call("scipy.special.log_expit", operand(inside.operand))
    match _beside_one(inside):
        case t.Apply("exp", inner):
            return call("np.logaddexp", literal(0), operand(inner))
        case t.Negate(t.Apply("sigmoid", inner)):
            return call("scipy.special.log_expit", negated(operand(inner)))
        case Term() as other:
            return call("np.log1p", operand(other))
    return call("np.log", operand(inside))
