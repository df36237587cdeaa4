"""Calling the user's function on one case, and comparing what comes back."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from math import exp, log
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symderive import terms as t
from symderive.terms import Term
from symderive.testing.exact import Array, Case
from symderive.testing.frameworks import Style, taken_back, wants_other_arrays
from symderive.testing.parameters import Parameter

Fault = Literal["raised", "type", "shape", "value"]

# Room for code that is right but orders its arithmetic otherwise than the formula.
_MARGIN = 16
# Half precision has no digits to spare for that, and its sums are commonly kept in float32.
_HALF_MARGIN, _HALF = 1, 2.0**-12
# A case whose tolerance is a larger share of the value than this would let a slip through.
_BLUNT = 0.05


class Output(NamedTuple):
    """One formula: its additive parts by name, and which of its entries count."""

    term: Term
    parts: dict[str, Term]
    project: Callable[[Array], Array] = np.asarray


class Comparison(NamedTuple):
    """`got` has the shape of `expected` if the shape that was returned is acceptable."""

    got: Array
    expected: Array
    tolerance: float

    def is_near(self, value: Array | float, slack: float = 1.0) -> bool:
        fits = np.shape(value) == self.got.shape
        return fits and bool(np.abs(self.got - value).max() <= slack * self.tolerance)

    @property
    def fault(self) -> Fault | None:
        if self.got.shape != self.expected.shape:
            return "shape"
        return None if self.is_near(self.expected) else "value"

    @property
    def is_sharp(self) -> bool:
        return bool(self.tolerance <= _BLUNT * (np.abs(self.expected).max() or 1.0))


class Run(NamedTuple):
    """There are no `comparisons` if the function raised, or returned no real numbers."""

    case: Case
    returned: Any
    comparisons: Sequence[Comparison] = ()
    error: Exception | None = None

    @property
    def fault(self) -> Fault | None:
        if not self.comparisons:
            return "type" if self.error is None else "raised"
        return next(filter(None, (comparison.fault for comparison in self.comparisons)), None)


class Subject(NamedTuple):
    """A function, how to call it, and what it should return: a tuple if `is_several`."""

    function: Callable[..., Any]
    parameters: Sequence[Parameter]
    outputs: Sequence[Output]
    is_several: bool
    style: Style
    columns: bool
    rtol: float | None
    labels: frozenset[str] = frozenset()

    def argument(self, term: Term, case: Case) -> NDArray[Any]:
        """Sizes and labels are integers."""
        if isinstance(term, t.SizeValue):
            return np.array(term.size.at(case.sizes))
        value = self.as_passed(case.value(term), term.shape)
        return value.astype(np.int64) if t.free_names(term) <= self.labels else value

    def as_passed(self, value: Array, shape: t.Shape) -> Array:
        """Without the axes that NumPy code leaves out."""
        if self.columns and not shape.is_scalar:
            return value
        return value.squeeze(tuple(axis - 2 for axis in (0, 1) if shape[axis] == t.ONE))

    def run(self, case: Case) -> Run:
        values = [(p, self._passed(p.term, case)) for p in self.parameters]
        try:
            with np.errstate(all="ignore"):
                returned = self.function(
                    *(value for p, value in values if not p.by_keyword),
                    **{p.name: value for p, value in values if p.by_keyword},
                )
        except Exception as error:
            return Run(case, None, error=error)
        results = returned if self.is_several and isinstance(returned, tuple | list) else [returned]
        arrays = [array for array in map(taken_back, results) if array is not None]
        if not len(arrays) == len(results) == len(self.outputs):
            return Run(case, returned)
        return Run(case, returned, [self._compared(*x, case, k) for k, x in enumerate(arrays)])

    def _passed(self, term: Term, case: Case) -> Any:
        value = self.argument(term, case)
        return value.item() if isinstance(term, t.SizeValue) else self.style.passed(value)

    def in_its_own_style(self, styles: Sequence[Style], case: Case) -> Subject:
        """In the first style that the function takes, or else the one in which it gets furthest."""
        tried: list[tuple[int, Subject]] = []
        for style in styles:
            run = (subject := self._replace(style=style)).run(case)
            # A tensor that does not require gradients has None for its gradient.
            is_unanswered = style.library == "torch" and not run.comparisons and not run.error
            if not (wants_other_arrays(run.error) or is_unanswered):
                return subject
            trace = run.error and run.error.__traceback__ and run.error.__traceback__.tb_next
            tried.append(
                (sys.maxsize if is_unanswered else trace.tb_lasti if trace else 0, subject)
            )
        return max(tried, key=lambda pair: pair[0])[1]

    def _compared(self, got: Array, roundoff: float, case: Case, which: int) -> Comparison:
        output, expected = self.outputs[which], case.expected[which]
        roundoff = max(roundoff, self.style.roundoff)
        size = max(float(np.abs(expected).max()), case.usual[which]) or 1.0
        margin = _HALF_MARGIN if roundoff > _HALF else _MARGIN
        tolerance = margin * roundoff * max(case.sensitivity[which], size)
        if case.is_unusual:
            # Code such as 1 - sigmoid(z) loses a digit for each that the exponential gains.
            lost = exp(min(case.course.exponent, -log(roundoff) / 2))
            tolerance = max(tolerance * lost, (self.rtol or 0) * size)
        elif self.rtol is not None:
            tolerance = self.rtol * size
        shape = output.term.shape
        is_flat = shape.is_vector and got.shape == (expected.size,)
        if is_flat or got.shape == expected.shape or (shape.is_scalar and got.size == 1):
            got = output.project(got.reshape(expected.shape))
        return Comparison(got, output.project(expected), tolerance)
