"""Where a claim may turn false although it holds at every ordinary point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from flint import arb, fmpq

from symderive import terms
from symderive.evaluate.matrices import Pool
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.problem import Problem
from symderive.evaluate.scope import Scope
from symderive.terms import Equation, Term, children, free_indices, free_names, subterms

_MOST = 6
_KINKED = ("abs", "sign", "relu", "sqrt")
_FAR = fmpq(10**30)
_ABOVE = tuple(fmpq(k, 10) for k in (11, 15, 20, 30))
_BELOW = tuple(fmpq(k, 10) for k in (3, 5, 7, 9))


class Landmarks:
    """The constants and kinks of a claim. The scope serves only to work out its constants."""

    def __init__(self, problem: Problem, scope: Scope) -> None:
        self.problem, self.scope = problem, scope
        self.goals = [terms.unfold(goal) for goal in problem.goals]
        self.parts = list(dict.fromkeys(part for goal in self.goals for part in subterms(goal)))

    @cached_property
    def constants(self) -> list[fmpq]:
        """The magnitudes of the written constants: the largest and smallest few."""
        found: set[fmpq] = set()
        varying = [part for part in self.parts if not _is_constant(part)]
        for part in (*self.goals, *(child for whole in varying for child in children(whole))):
            if _is_constant(part):
                with suppress(Undefined):
                    for entry in self.scope.value(part).entries():
                        if 1 / _FAR**4 < abs(entry) < _FAR**4:
                            found.add(abs(entry.mid().fmpq() if type(entry) is arb else entry))
        ordered = sorted(found)
        return (
            ordered if len(ordered) <= _MOST else [*ordered[: _MOST // 2], *ordered[-_MOST // 2 :]]
        )

    def counts(self) -> list[int]:
        """The constants that a size or an index may be compared with, as in min(i, 20)."""
        counting = any(
            terms.holds(kink, terms.SizeValue, terms.IndexValue) for kink in self._kinks()
        )
        return [int(x.ceil()) for x in self.constants if x > 1] if counting else []

    def pools(self) -> Iterator[Pool]:
        """Values just beyond and just within each constant, and some far out and close to 0."""
        for scale in (*self.constants, _FAR, 1 / _FAR) if self.problem.survey.has_corners else ():
            for factors in (_ABOVE, _BELOW):
                pool = tuple(scale * factor for factor in factors)
                yield from (pool, tuple(-x for x in pool))

    def premises(self) -> Iterator[Equation]:
        """Equations that put a point on either side of each kink, and right on each jump."""
        if self.problem.survey.has_moments:
            return
        near = fmpq(1, 10**4)
        while self.constants and near * 1000 > self.constants[0]:
            near /= 100
        step = terms.Quotient(terms.number(1), terms.number(int(near.q)))
        for kink in [one for one in self._kinks() if free_names(one)][:_MOST]:
            for side in (step, terms.Negate(step)):
                yield Equation(kink, terms.Product(side, terms.Ones(kink.shape)))
        for jump in [one for one in self._jumps() if free_names(one)][:_MOST]:
            yield Equation(jump, terms.Zero(jump.shape))

    def _kinks(self) -> Iterator[Term]:
        for part in self.parts:
            if (
                isinstance(part, terms.Apply)
                and part.function in _KINKED
                or isinstance(part, terms.Norm)
                and (part.kind == "1" or part.operand.shape.is_scalar)
            ):
                yield part.operand

    def _jumps(self) -> Iterator[Term]:
        for part in self.parts:
            if isinstance(part, terms.Apply) and part.function == "sign":
                yield part.operand
            elif isinstance(part, terms.PseudoInverse) and part.shape.is_square:
                yield terms.Determinant(part.operand)


def _is_constant(term: Term) -> bool:
    parts: Sequence[Term] = () if free_names(term) or free_indices(term) else subterms(term)
    return bool(parts) and not (
        terms.holds(term, terms.Call, terms.Optimum, terms.At, terms.Infinity)
        or terms.size_letters(term)
    )
