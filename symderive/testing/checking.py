"""One cross-check: try the function on generic cases, and explain the first that fails."""

from __future__ import annotations

import warnings

import numpy as np

from symderive import terms as t
from symderive.api.compiling import label
from symderive.api.inputs import Inputs
from symderive.errors import SymderiveError
from symderive.terms import Fact
from symderive.testing.cases import Cases
from symderive.testing.causes import Diagnosis
from symderive.testing.messages import mismatch
from symderive.testing.runs import Run, Subject

_CASES, _FEWEST = 14, 3


def cross_check(subject: Subject, inputs: Inputs, what: str, seed: int) -> None:
    """`what` names the formula in the message."""
    __tracebackhide__ = True
    goals = [output.term for output in subject.outputs]
    arguments = [parameter.term for parameter in subject.parameters]

    def assuming(*facts: Fact) -> Cases:
        context = inputs.context.changed(facts=(*inputs.context.facts, *facts))
        return Cases(goals, arguments, context, seed)

    cases = assuming()
    runs = _runs(subject, cases)
    if failed := next((run for run in runs if run.fault), None):
        with warnings.catch_warnings(action="ignore"):  # the function now gets odd inputs
            cause = Diagnosis(subject, runs, assuming).cause()
            smallest = _smallest(subject, cases, failed)
        needed, taken = (
            t.free_symbols(*(t.unfold(term, inputs.context.definitions) for term in terms))
            for terms in (goals, arguments)
        )
        names = {symbol.name for symbol in taken}
        unused = [label(symbol, inputs.names) for symbol in needed if symbol.name not in names]
        raise AssertionError(mismatch(subject, smallest, what, cause, unused)) from smallest.error


def _runs(subject: Subject, cases: Cases) -> list[Run]:
    """A pass counts only where the tolerance is tight enough to mean something."""
    runs: list[Run] = []
    blunt = 0
    for run in map(subject.run, cases.generic()):
        if run.fault or subject.rtol is not None or all(c.is_sharp for c in run.comparisons):
            runs.append(run)
        else:
            blunt += 1
        if len(runs) == _CASES:
            break
    if len(runs) < _FEWEST and not any(run.fault for run in runs):
        rounding = f"rounding in {subject.dtype} could hide a slip; pass a wider dtype, or rtol"
        raise SymderiveError(
            f"the formula cannot be tested: {rounding if blunt else cases.obstacle}"
        )
    return runs


def _smallest(subject: Subject, cases: Cases, failed: Run) -> Run:
    """With the least sizes and entries that fail in the same way."""

    def weight(run: Run) -> tuple[bool, float]:
        values = [run.case.value(parameter.term) for parameter in subject.parameters]
        return any((x % 1).any() for x in values), sum(np.abs(x).sum() for x in values)

    def is_alike(run: Run) -> bool:
        same_error = type(run.error) is type(failed.error)
        return run.fault == failed.fault and same_error and _is_finite(run) == _is_finite(failed)

    for group in cases.small(failed.case.sizes):
        if alike := list(filter(is_alike, map(subject.run, group))):
            return min(alike, key=weight)
    return failed


def _is_finite(run: Run) -> bool:
    return all(np.isfinite(comparison.got).all() for comparison in run.comparisons)
