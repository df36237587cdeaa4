"""Bounds on the entries of a term that is made of numbers, some of which were rounded."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from random import Random

from flint import arb, ctx, fmpq

from symderive.errors import SymderiveError
from symderive.evaluate.draws import Draws
from symderive.evaluate.matrices import FRACTIONS
from symderive.evaluate.obstacles import Budget, Undefined
from symderive.evaluate.problem import Problem
from symderive.evaluate.rules import RULES
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import PRECISION, Real, Value, scalar
from symderive.terms import Context, Number, Term

Interval = tuple[Fraction, Fraction]
_WORK = 20_000


def enclosure(term: Term, errors: Mapping[Fraction, Fraction]) -> list[Interval] | None:
    """Row by row, if each number in `errors` may be off by so much. None if there is no telling."""

    def number(scope: Scope, written: Number) -> Value:
        value, error = (
            fmpq(*x.as_integer_ratio()) for x in (written.value, errors.get(written.value, 0))
        )
        return scalar(arb(value) + arb(0, error) if error else value)

    draws = Draws(Problem([term], Context()), {}, Random(0), Budget(_WORK), FRACTIONS)
    try:
        with ctx.workprec(PRECISION):
            return list(map(_ends, Scope({**RULES, Number: number}, draws).value(term).entries()))
    except (Undefined, SymderiveError):
        return None


def _ends(number: Real) -> Interval:
    if type(number) is arb and not (number.is_finite() and number.abs_upper() < 2**PRECISION):
        raise Undefined("a value is too large to compute")
    ends = (number.lower().fmpq(), number.upper().fmpq()) if type(number) is arb else (number,) * 2
    low, high = (Fraction(int(end.p), int(end.q)) for end in ends)
    return low, high
