"""One cross-check: try the function on generic cases, and explain the first that fails."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from symderive import terms as t
from symderive.api.compiling import label
from symderive.api.inputs import Inputs
from symderive.api.models import Model
from symderive.errors import SymderiveError
from symderive.terms import Fact, Term
from symderive.terms.unify import is_unknown
from symderive.testing.cases import Cases
from symderive.testing.causes import Diagnosis
from symderive.testing.exact import Case
from symderive.testing.frameworks import Style
from symderive.testing.messages import mismatch
from symderive.testing.runs import Run, Subject

_CASES, _FEWEST = 14, 3
# How many cases should take each branch. One will do, where no more are found.
_VISITS = 3


def cross_check(
    subject: Subject, styles: Sequence[Style], model: Model, what: str, seed: int
) -> None:
    """`what` names the formula in the message."""
    __tracebackhide__ = True
    inputs, labels = model
    goals = [output.term for output in subject.outputs]
    arguments = [parameter.term for parameter in subject.parameters]

    def assuming(*facts: Fact) -> Cases:
        context = inputs.context.changed(facts=(*inputs.context.facts, *facts))
        return Cases(goals, arguments, context, seed, labels)

    cases = assuming()
    generic = cases.generic()
    first = list(islice(generic, 1))
    if first and styles[1:]:
        subject = subject.in_its_own_style(styles, first[0])
    runs = _generic_runs(subject, chain(first, generic), cases)
    with warnings.catch_warnings(action="ignore"):  # the function now gets odd inputs
        if not any(run.fault for run in runs):
            runs += _unusual_runs(subject, cases, runs)
        failed = next((run for run in runs if run.fault), None)
        if failed is None:
            return
        unused = _not_taken(goals, arguments, inputs)
        cause = Diagnosis(subject, runs, assuming).cause()
        smallest = _smallest(subject, cases, failed)
    message = mismatch(subject, smallest, what, cause, unused, labels)
    raise AssertionError(message) from smallest.error


def _not_taken(goals: Sequence[Term], arguments: Sequence[Term], inputs: Inputs) -> list[str]:
    """Returns the formula's symbols that the function does not take.

    Raises if one may be a size that the formula leaves unnamed. It was drawn as any number, so the
    function may well be right.
    """
    needed, taken = (
        t.free_symbols(*(t.unfold(term, inputs.context.definitions) for term in terms))
        for terms in (goals, arguments)
    )
    names = {symbol.name for symbol in taken}
    missing = {label(one, inputs.names): one for one in needed if one.name not in names}
    numbers = [name for name, one in missing.items() if one.shape.is_scalar and not one.positions]
    if numbers and any(map(is_unknown, t.size_letters(*goals))):
        raise SymderiveError(
            f"the formula needs {', '.join(numbers)}, which the function does not take; "
            "for a size, declare the shape that has it in assume, or write the limits of its sum"
        )
    return list(missing)


def _is_sharp(subject: Subject, run: Run) -> bool:
    """A pass counts only where the tolerance is tight enough to mean something."""
    return subject.rtol is not None or all(comparison.is_sharp for comparison in run.comparisons)


def _generic_runs(subject: Subject, drawn: Iterable[Case], cases: Cases) -> list[Run]:
    runs: list[Run] = []
    blunt = 0
    for run in map(subject.run, drawn):
        if run.fault or _is_sharp(subject, run):
            runs.append(run)
        else:
            blunt += 1
        if len(runs) == _CASES:
            break
    if len(runs) < _FEWEST and not any(run.fault for run in runs):
        rounding = (
            f"rounding in {subject.style.dtype} could hide a slip; pass a wider dtype, or rtol"
        )
        raise SymderiveError(
            f"the formula cannot be tested: {rounding if blunt else cases.obstacle}"
        )
    return runs


def _unusual_runs(subject: Subject, cases: Cases, generic: Sequence[Run]) -> list[Run]:
    """At other scales, and then in each branch that has been taken too seldom."""
    sizes = [[np.abs(value).max() for value in run.case.expected] for run in generic]
    runs = []
    for case in cases.scaled():
        case.usual = list(np.median(sizes, axis=0))
        if _is_sharp(subject, run := subject.run(case)):
            runs.append(run)
    visits = Counter(branch for run in (*generic, *runs) for branch in run.case.course.branches)
    wanted = {branch for branch in cases.branches if visits[branch] < _VISITS}
    for run in map(subject.run, cases.reaching(wanted)):
        if _is_sharp(subject, run):
            runs.append(run)
            visits.update(run.case.course.branches)
            wanted -= {branch for branch in wanted if visits[branch] >= _VISITS}
    missed = [branch for branch, is_needed in cases.branches.items() if is_needed > visits[branch]]
    if missed and not any(run.fault for run in runs):
        raise SymderiveError(
            f"the formula cannot be tested: no input was found on which to test the branch where "
            f"{missed[0]}; if the assumptions rule it out, leave it out of the formula"
        )
    return runs


def _smallest(subject: Subject, cases: Cases, failed: Run) -> Run:
    """With the least sizes and entries that fail in the same way."""

    def weight(run: Run) -> tuple[bool, float]:
        values = [run.case.value(parameter.term) for parameter in subject.parameters]
        return any((x % 1).any() for x in values), sum(np.abs(x).sum() for x in values)

    def kind(run: Run) -> tuple[object, ...]:
        faults = (k for k, comparison in enumerate(run.comparisons) if comparison.fault)
        return run.fault, next(faults, None), type(run.error), _is_finite(run)

    def is_alike(run: Run) -> bool:
        return kind(run) == kind(failed) and (not run.case.is_unusual or _is_sharp(subject, run))

    for group in cases.small(failed.case.sizes):
        if alike := list(filter(is_alike, map(subject.run, group))):
            return min(alike, key=weight)
    return failed


def _is_finite(run: Run) -> bool:
    return all(np.isfinite(comparison.got).all() for comparison in run.comparisons)
