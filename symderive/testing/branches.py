"""The branches of maxima, minima, absolute values and cases, and which a point takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.evaluate.rules.algebra import chosen_cases
from symderive.evaluate.scope import Scope
from symderive.latex.print.plain import plain
from symderive.latex.print.printer import latex
from symderive.terms import Term

_KINKS = {"relu": ">", "abs": ">=", "sign": ">="}
_OPPOSITES = {">": "≤", ">=": "<", "=": "≠"}
# How fast each function saturates, against the exponential.
_RATES = {"exp": 1, "sigmoid": 1, "softplus": 1, "sinh": 1, "cosh": 1, "tanh": 2, "erf": 4}
# What is inside these takes values that are no part of the point.
_OPAQUE = t.Optimum | t.Expectation | t.Covariance


class Branch(NamedTuple):
    """Where the relation of `test` to 0 holds, or where it does not."""

    test: Term
    relation: str
    holds: bool

    def __str__(self) -> str:
        sign = self.relation.replace(">=", "≥") if self.holds else _OPPOSITES[self.relation]
        match self.test:
            case t.Add((left, t.Negate(right))):
                return f"{plain(latex(left))} {sign} {plain(latex(right))}"
        return f"{plain(latex(self.test))} {sign} 0"


def branches_of(goals: Sequence[Term]) -> dict[Branch, bool]:
    """Each branch, and whether it must be reached: those inside a condition need not all occur."""
    found: dict[Branch, bool] = {}
    seen: set[tuple[Term, bool]] = set()
    pending = [(goal, True) for goal in goals]
    while pending:
        term, is_needed = item = pending.pop()
        if item in seen or isinstance(term, _OPAQUE):
            continue
        seen.add(item)
        for branch in _own(term):
            if t.free_names(branch.test):
                found[branch] = is_needed or found.get(branch, False)
        test = term.test if isinstance(term, t.Cases) else None
        pending += [(part, is_needed and part is not test) for part in t.children(term)]
    return found


def _own(term: Term) -> Iterator[Branch]:
    match term:
        case t.Apply(function, operand) if function in _KINKS:
            yield from (Branch(operand, _KINKS[function], holds) for holds in (True, False))
        case t.Cases(test, relation, _, otherwise):
            yield Branch(test, relation, True)
            yield from [Branch(test, relation, False)] if otherwise else []


class Course:
    """The `branches` that some goals take at a point, and the largest `exponent` on the way."""

    def __init__(self, scope: Scope, goals: Sequence[Term]) -> None:
        self.branches: set[Branch] = set()
        self.exponent = 0.0
        self._seen: set[tuple[Term, tuple[int, ...]]] = set()
        for goal in goals:
            self._visit(goal, scope)

    def _visit(self, term: Term, scope: Scope, among: Sequence[bool] = ()) -> None:
        """`among` marks the entries that an earlier case has left to this one."""
        kinds = t.Apply, t.Cases, t.Softmax, t.LogSumExp, t.MatrixFunction
        if isinstance(term, _OPAQUE) or not t.holds(term, *kinds):
            return
        key = term, (*map(scope.position, sorted(t.free_indices(term))), *among, len(scope.bound))
        if key in self._seen:
            return
        self._seen.add(key)
        match term:
            case t.Cases(test, relation, then, otherwise):
                self._visit(test, scope)
                chosen = self._note(test, relation, scope, among)
                for holds, value in ((True, then), (False, otherwise)):
                    left = [entry is holds for entry in chosen]
                    if value and any(left):
                        self._visit(value, scope, left if isinstance(value, t.Cases) else ())
                return
            case t.At(body, variable, value):
                self._visit(body, scope.binding({scope.member(variable): scope.value(value)}))
                self._visit(value, scope)
                return
            case t.Binder():
                index, body, *ends = term.values
                first, last = (None, None) if isinstance(term, t.Stack) else ends
                start, stop = scope.position(first or t.ONE), scope.position(last or index.size)
                for place in range(start, stop + 1):
                    self._visit(body, scope.at({index: place}))
                return
            case t.Apply(function, operand) if function in _KINKS:
                self._note(operand, _KINKS[function], scope, ())
            case t.Apply(function, operand) if function in _RATES:
                self._grow(operand, _RATES[function], scope)
            case t.Softmax(operand) | t.LogSumExp(operand) | t.MatrixFunction("exp", operand):
                self._grow(operand, 2, scope)
        for part in t.children(term):
            self._visit(part, scope)

    def _note(
        self, test: Term, relation: str, scope: Scope, among: Sequence[bool]
    ) -> list[bool | None]:
        chosen: list[bool | None] = list(chosen_cases(scope.value(test), relation))
        if len(among) == len(chosen):
            chosen = [
                holds if is_left else None for holds, is_left in zip(chosen, among, strict=True)
            ]
        self.branches |= {Branch(test, relation, holds) for holds in chosen if holds is not None}
        return chosen

    def _grow(self, operand: Term, rate: int, scope: Scope) -> None:
        sizes = (abs(float(entry)) for entry in scope.value(operand).entries())
        self.exponent = max(self.exponent, rate * max(sizes))
