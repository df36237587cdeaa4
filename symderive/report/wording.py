"""The words that every kind of report shares."""

from __future__ import annotations

import re
from typing import NamedTuple

from symderive.judge.verdicts import Verdict
from symderive.report.steps import Report, Step

MEANINGS = {
    Verdict.PROVED: "true for all sizes",
    Verdict.TESTED: "not proved, but both sides agree at several random points",
    Verdict.CONDITIONAL: "true only under a condition that the text does not state",
    Verdict.REFUTED: "the two sides differ",
    Verdict.ILL_SHAPED: "no choice of shapes fits",
    Verdict.GIVEN: "claims nothing",
    Verdict.UNCHECKED: "could not be decided",
}

Rows = list[list[str]]


class Cause(NamedTuple):
    """Unchecked steps whose reasons differ only in their formulas."""

    steps: int
    first: Step


def headline(step: Step) -> str:
    return step.reason or MEANINGS[step.verdict]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def inline_matrix(rows: Rows) -> str:
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return "[" + "; ".join(" ".join(row) for row in rows) + "]"


def latex_matrix(rows: Rows) -> str:
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"


def details(step: Step) -> list[tuple[str, str]]:
    """Labelled lines of plain text, which follow the headline."""
    lines = [("needs", need) for need in step.needs]
    if point := step.counterexample:
        values = [f"{name} = {inline_matrix(rows)}" for name, rows in point["values"].items()]
        lines += [("with", ", ".join(values))] if values else []
        lines += [(side, inline_matrix(point[side])) for side in ("left", "right")]
    if step.fix is not None:
        lines.append(("fix", step.fix + (" (on the left)" if step.fix_side == "left" else "")))
    elif step.remainder is not None:
        lines.append(("left - right", step.remainder))
    return lines + [("assumes", premise) for premise in step.assumes]


def tally(report: Report) -> str:
    """Such as "2 files, 9 steps"."""
    return f"{counted(len(report.files), 'file')}, {counted(len(report.steps), 'step')}"


def coverage(report: Report) -> str:
    """How much was not checked, so that silence is never taken for approval."""
    summary = report.summary
    claims, unchecked = len(report.steps) - summary["given"], summary["unchecked"]
    if not claims:
        return "No claim was found, so nothing was checked."
    if not unchecked:
        return ""
    share = f"{unchecked / claims:.0%}" if unchecked * 100 >= claims else "under 1%"
    return f"{unchecked:,} of {counted(claims, 'claim')} ({share}) went unchecked."


def commonest_causes(report: Report, most: int = 3) -> list[Cause]:
    groups: dict[str, list[Step]] = {}
    for step in report.steps:
        if step.verdict == Verdict.UNCHECKED:
            clause = re.split(r"[:;] ", re.sub(r"`[^`]*`|\$[^$]*\$", "", step.reason))[0]
            words = [word for word in clause.split() if word.isalpha() and len(word) > 2]
            groups.setdefault(" ".join(words), []).append(step)
    ranked = sorted(groups.values(), key=len, reverse=True)
    return [Cause(len(steps), steps[0]) for steps in ranked[:most]]


def printable(text: str) -> str:
    """A file's control characters must not reach a terminal or a log. The length is kept."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
