"""Calling the user's function on one case, and comparing what comes back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from symderive import terms as t
from symderive.terms import Term
from symderive.testing.cases import Array, Case
from symderive.testing.parameters import Parameter

Fault = Literal["raised", "type", "shape", "value"]

# Room for code that is right but orders its arithmetic otherwise than the formula.
_MARGIN = 16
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
    dtype: np.dtype[Any]
    columns: bool
    rtol: float | None

    def argument(self, term: Term, case: Case) -> Any:
        if isinstance(term, t.SizeValue):
            return term.size.at(case.sizes)
        value = self.as_passed(case.value(term), term.shape).astype(self.dtype)
        return value if value.ndim else value.item()

    def as_passed(self, value: Array, shape: t.Shape) -> Array:
        """Without the axes that NumPy code leaves out."""
        if self.columns and not shape.is_scalar:
            return value
        return value.squeeze(tuple(axis - 2 for axis in (0, 1) if shape[axis] == t.ONE))

    def run(self, case: Case) -> Run:
        values = [(p, self.argument(p.term, case)) for p in self.parameters]
        try:
            with np.errstate(all="ignore"):
                returned = self.function(
                    *(value for p, value in values if not p.by_keyword),
                    **{p.name: value for p, value in values if p.by_keyword},
                )
        except Exception as error:
            return Run(case, None, error=error)
        results = returned if self.is_several and isinstance(returned, tuple | list) else [returned]
        arrays = [array for array in map(_real, results) if array is not None]
        if not len(arrays) == len(results) == len(self.outputs):
            return Run(case, returned)
        return Run(case, returned, [self._compared(x, case, k) for k, x in enumerate(arrays)])

    def _compared(self, array: Any, case: Case, which: int) -> Comparison:
        output, expected = self.outputs[which], case.expected[which]
        kinds = [self.dtype, array.dtype] if array.dtype.kind == "f" else [self.dtype]
        roundoff = max(2.0**-52, *(float(np.finfo(kind).eps) for kind in kinds))
        size = float(np.abs(expected).max()) or 1.0
        if self.rtol is None:
            tolerance = _MARGIN * roundoff * max(case.sensitivity[which], size)
        else:
            tolerance = self.rtol * size
        got, shape = array.astype(float), output.term.shape
        is_flat = shape.is_vector and got.shape == (expected.size,)
        if is_flat or got.shape == expected.shape or (shape.is_scalar and got.size == 1):
            got = output.project(got.reshape(expected.shape))
        return Comparison(got, output.project(expected), tolerance)


def _real(result: Any) -> Any:
    try:
        array = np.asarray(result)
    except (TypeError, ValueError):
        return None
    return array if array.dtype.kind in "biuf" else None
