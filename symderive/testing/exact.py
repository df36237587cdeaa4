"""The exact values at one point, and the error that rounding may cause there."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, ctx
from numpy.typing import NDArray

from symderive import terms as t
from symderive.evaluate import values
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.points import Point
from symderive.evaluate.scope import Scope
from symderive.terms import Context, Term
from symderive.testing.branches import Course

Array = NDArray[np.float64]

WORK = 2_000_000
# The balls' own roundoff is so small that their radii grow linearly with it.
_BALL_BITS = 200
# Stands in where ball arithmetic cannot bound the rounding, as at a repeated eigenvalue.
_USUAL_CONDITION = 1000


class Case:
    """One point, where all the `goals` have a value.

    At a point that `is_unusual` in scale, right code may lose more digits than the formula does.
    The error there is judged against the `usual` size of each goal, if that is larger.
    """

    def __init__(
        self, scope: Scope, goals: Sequence[Term], context: Context, is_unusual: bool = False
    ) -> None:
        self.sizes, self.is_unusual = dict(scope.sizes), is_unusual
        self._scope, self._goals, self._point = scope, goals, Point(scope, context)
        self.course = Course(scope, goals)
        self.expected = [np.array(scope.value(goal).tolist(), dtype=float) for goal in goals]
        self.sensitivity = self._sensitivity()
        self.usual = [0.0] * len(goals)

    def value(self, term: Term) -> Array:
        """A family has an axis for each subscript, before those of its members."""
        positions = term.positions if isinstance(term, t.Symbol) else ()
        index = next((at for at in positions if isinstance(at, t.Index)), None)
        if index is None:
            return np.array(self._point.floats(term))
        places = range(1, index.size.at(self.sizes) + 1)
        return np.array([self.value(t.move_indices(term, {index: t.Size.of(k)})) for k in places])

    def _sensitivity(self) -> list[float]:
        """For each goal, the error in units of roundoff if every input and step is rounded.

        Ball arithmetic follows cancellation and conditioning alike. Raises Undefined
        where rounding could cross a jump or a corner.
        """
        # Whole numbers are not rounded, so a label stays equal to its class.
        cases = (x for goal in self._goals for x in t.subterms(goal) if isinstance(x, t.Cases))
        tested = {name for part in cases for name in _compared_in(part.test)}
        try:
            with ctx.workprec(_BALL_BITS + 1):
                blur = arb(1, 2.0**-_BALL_BITS)
                blurred = {
                    key: x if key[0] in tested and _is_whole(x) else arb_mat(x) * blur
                    for key, x in self._scope.seen.items()
                }
                rough = self._scope.afresh(blurred)
                rough.draws.budget.left = WORK
                balls = [arb_mat(rough.value(goal)).entries() for goal in self._goals]
        except Undefined:
            if not any(_is_spectral(part) for goal in self._goals for part in t.subterms(goal)):
                raise
            return [_USUAL_CONDITION * float(np.abs(value).max()) for value in self.expected]
        return [max(float(ball.rad()) for ball in entries) * 2.0**_BALL_BITS for entries in balls]


def _compared_in(test: Term) -> frozenset[str]:
    """The symbols that a condition compares as they are, with no arithmetic to round."""
    if isinstance(test, t.Add | t.Negate | t.Entry):
        return frozenset().union(*map(_compared_in, t.children(test)))
    return t.free_names(test) if isinstance(test, t.Symbol) else frozenset()


def _is_whole(value: values.Matrix) -> bool:
    return values.is_exact(value) and all(entry.q == 1 for entry in value.entries())


def _is_spectral(term: Term) -> bool:
    match term:
        case t.Norm(operand, "2"):
            return not operand.shape.is_vector
        case t.Power(base, exponent):
            return not base.shape.is_scalar and t.rational(exponent) in (0.5, -0.5)
    return isinstance(term, t.PseudoInverse | t.MatrixFunction)
