"""Upper bounds on the degree of a term as a polynomial in some of its symbols."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from symderive import terms
from symderive.terms import Term, children, is_euclidean, rational


class Degrees:
    """`weights` gives the degree of each name that varies. What is no polynomial has degree inf.

    With `averaged`, the names are the random ones, so that a moment is a constant.
    """

    def __init__(self, weights: Mapping[str, float], *, averaged: bool = False) -> None:
        self.weights = weights
        self.averaged = averaged
        self.known: dict[Term, float] = {}

    def of(self, term: Term) -> float:
        if term not in self.known:
            self.known[term] = self._find(term)
        return self.known[term]

    def _with(self, weights: Mapping[str, float]) -> Degrees:
        return Degrees({**self.weights, **weights}, averaged=self.averaged)

    def _bound(self, variable: terms.Symbol, degree: float) -> dict[str, float]:
        """Binding one member leaves the rest of its family as it was."""
        rest = self.of(variable) if variable.positions else 0
        return {variable.name: max(degree, rest)}

    def _find(self, term: Term) -> float:
        match term:
            case terms.Symbol(name):
                return self.weights.get(name, 0)
            case terms.Expectation() | terms.Covariance() if self.averaged:
                return 0
            case terms.Quotient(top, bottom) if not self.of(bottom):
                return self.of(top)
            case terms.Power(base, exponent) | terms.HadamardPower(base, exponent) if (
                power := rational(exponent)
            ) and power > 0:
                if is_euclidean(base) and power % 2 == 0:
                    return self.of(children(base)[0]) * int(power)
                if power.denominator == 1:
                    return self.of(base) * int(power)
            case terms.Apply("log", operand):
                return self.of_logarithm(operand)
            case terms.Derivative(body, variable):
                whole, lost = self.of(body), self.of(variable)
                return whole if whole == inf else max(whole - lost, 0)
            case terms.Differential(operand):
                return self.of(operand)
            case terms.At(body, variable, value):
                return self._with(self._bound(variable, self.of(value))).of(body)
            case terms.Call(_, arguments, parameters, Term() as body):
                bound: dict[str, float] = {}
                for parameter, argument in zip(parameters, arguments, strict=True):
                    degree = max(self.of(argument), bound.get(parameter.name, 0))
                    bound |= self._bound(parameter, degree)
                return self._with(bound).of(body)
            case terms.Call(name, arguments) if not any(map(self.of, arguments)):
                return self.weights.get(name, 0)
        parts = [self.of(child) for child in children(term)]
        if term.operator.linearity is terms.Linearity.LINEAR:
            return max(parts)
        if term.operator.linearity is terms.Linearity.BILINEAR:
            return sum(parts)
        return inf if any(parts) else 0

    def of_logarithm(self, term: Term) -> float:
        """The degree of log |term|."""
        if not self.of(term):
            return 0
        match term:
            case terms.Apply("exp", operand):
                return self.of(operand)
            case terms.GaussianDensity(point, mean, spread) if not self.of(spread):
                return 2 * max(self.of(point), self.of(mean))
            case terms.Call(body=Term()):
                return self.of_logarithm(terms.unfold(term))
            case terms.Power(base, exponent) if base.shape.is_scalar:
                return self.of_logarithm(base) + self.of(exponent)
            case terms.Product() | terms.Quotient() | terms.Negate() | terms.ProductOver() if all(
                child.shape.is_scalar for child in children(term)
            ):
                return max(map(self.of_logarithm, children(term)))
        return inf
