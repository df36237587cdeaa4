"""The values of integrals."""

from __future__ import annotations

from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value
from symderive.terms import Infinity, Integral, Unsupported


def _integral(scope: Scope, term: Integral) -> Value:
    raise Unsupported("this integral cannot be evaluated")


def _infinity(scope: Scope, term: Infinity) -> Value:
    raise Unsupported("infinity is no number")


RULES: Rules = {Integral: _integral, Infinity: _infinity}
