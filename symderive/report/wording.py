"""The words that every kind of report shares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symderive.judge.verdicts import Verdict
from symderive.report.records import EXCLUDED, UNREAD_KIND, Note, ReportRecord, StepRecord

MEANINGS = {
    Verdict.PROVED: "true for all sizes, under what it assumes",
    Verdict.TESTED: "not proved, but both sides agree at several random points",
    Verdict.CONDITIONAL: "true only under a condition that the text does not state",
    Verdict.REFUTED: "the two sides differ",
    Verdict.ILL_SHAPED: "no choice of shapes fits",
    Verdict.GIVEN: "taken as true and not judged, so later proofs may rest on it",
    Verdict.UNCHECKED: "could not be decided",
}

SUSPECT = "false as it was read, but the reading rests on a guess"
_MOST_NAMED = 3
_PLACES = {"left": " (on the left)", "relation": " (as the sign)"}

Rows = list[list[str]]


class Cause(NamedTuple):
    """Unchecked steps that share a code."""

    steps: int
    first: StepRecord


def headline(step: StepRecord) -> str:
    return step.reason or meaning(step)


def meaning(step: StepRecord) -> str:
    if step.suspect:
        return SUSPECT
    if step.relation != "=" and step.verdict == Verdict.REFUTED:
        return "false for some values"
    if step.relation != "=" and step.verdict == Verdict.TESTED:
        return "not proved, but true at several random points"
    return MEANINGS[step.verdict]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def line_text(cell: int | None, line: int | None) -> str:
    return f"line {line}" if cell is None else f"cell {cell}, line {line}"


def inline_matrix(rows: Rows) -> str:
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return "[" + "; ".join(" ".join(row) for row in rows) + "]"


def latex_matrix(rows: Rows) -> str:
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"


def details(step: StepRecord) -> list[tuple[str, str]]:
    """Labelled lines of plain text, which follow the headline."""
    lines = [("needs", need) for need in step.needs]
    if point := step.counterexample:
        values = [f"{name} = {inline_matrix(rows)}" for name, rows in point["values"].items()]
        lines += [("with", ", ".join(values))] if values else []
        lines += [(side, inline_matrix(point[side])) for side in ("left", "right")]
    if step.fix is not None:
        lines.append(("fix", step.fix + _PLACES.get(step.fix_side, "")))
    elif step.remainder is not None:
        lines.append(("left - right", step.remainder))
    return lines + [("assumes", premise) for premise in step.assumes]


def tally(report: ReportRecord) -> str:
    """Such as "2 files, 9 steps"."""
    return f"{counted(len(report.files), 'file')}, {counted(len(report.steps), 'step')}"


def verdict_counts(
    report: ReportRecord, paint: Callable[[str, str], str] = lambda text, _: text
) -> str:
    """Such as ": 7 proved, 2 unchecked (1 suspect)", to follow the tally."""
    counts = [paint(f"{n:,} {name}", name) for name, n in report.summary.items() if n]
    if suspects := report.caveats["suspects"]:
        counts[-1] += f" ({paint(counted(suspects, 'suspect'), 'suspect')})"
    return ": " * bool(counts) + ", ".join(counts)


def caveats(report: ReportRecord) -> list[str]:
    """Sentences on what the verdicts rest on, and on what has none."""
    counts, lines = report.caveats, []
    if errors := counts["internal_errors"]:
        lines.append(f"{counted(errors, 'step')} met an internal error.")
    if leaning := counts["leaning_proofs"]:
        share = f"{leaning:,} of {counted(report.summary['proved'], 'proof')}"
        lines.append(f"{share} rest{'s' * (leaning == 1)} on an unproved line or a guess.")
    omissions = [
        f"{counted(len(notes), noun)}{words} ({_first_places(notes)})"
        for notes, noun, words in (
            (report.skipped, "step", " marked skip"),
            (report.noted(EXCLUDED), "excluded path", ""),
            (report.noted(UNREAD_KIND), "document", " of a kind that is not read"),
        )
        if notes
    ]
    return lines + [printable(f"Left out: {'; '.join(omissions)}.")] * bool(omissions)


def _first_places(notes: Sequence[Note]) -> str:
    files = list(dict.fromkeys(note.file for note in notes))
    return ", ".join(files[:_MOST_NAMED] + ["..."] * (len(files) > _MOST_NAMED))


def coverage(report: ReportRecord) -> str:
    """How much was not checked, so that silence is never taken for approval."""
    claims, unchecked = report.claims, report.summary["unchecked"]
    if not claims:
        return "No claim was found, so nothing was checked."
    if not unchecked:
        return ""
    share = f"{unchecked / claims:.0%}" if unchecked * 100 >= claims else "under 1%"
    return f"{unchecked:,} of {counted(claims, 'claim')} ({share}) went unchecked."


def commonest_causes(report: ReportRecord, most: int = 3) -> list[Cause]:
    """Of the unchecked steps that a report does not list anyway."""
    groups: dict[str, list[StepRecord]] = {}
    for step in report.steps:
        if step.verdict == Verdict.UNCHECKED and not (step.suspect or step.is_internal_error):
            groups.setdefault(step.code, []).append(step)
    ranked = sorted(groups.values(), key=len, reverse=True)
    return [Cause(len(steps), steps[0]) for steps in ranked[:most]]


def printable(text: str) -> str:
    """A file's control characters must not reach a terminal or a log. The length is kept."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
