"""`symderive check --explain`."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from symderive.api.reviewing import reviewed
from symderive.cli.output import terminal_look
from symderive.documents.sources.files import real
from symderive.documents.sources.project import Project
from symderive.errors import SymderiveError
from symderive.report.explain import explanation
from symderive.report.records import place_of
from symderive.report.steps import Report, Step

# As a report prints it, so that a place can be pasted.
_PLACE = r"(?s)(.+?)(?::cell ?(\d{1,9}))?:(\d{1,9})(?::(\d{1,9}))?:?"


def explain(arguments: argparse.Namespace) -> int:
    """Other paths only say which folder is being checked, and so what `\\input` may read."""
    place = re.fullmatch(_PLACE, arguments.explain)
    if place is None:
        raise SymderiveError("--explain takes FILE:LINE, or FILE:cell3:LINE for a notebook")
    file, line = Path(place[1]), int(place[3])
    cell, column = (int(number) if number else None for number in (place[2], place[4]))
    project = Project()
    project.add([*map(Path, arguments.paths), file])
    document = project.documents.get(real(file))
    if document is None:
        why = project.skipped[-1].message if project.skipped else "it is a folder"
        raise SymderiveError(f"{file}: {why}")
    report, findings = reviewed(document)
    if report.unreadable:
        raise SymderiveError(f"{file}: {report.unreadable[0].message}")
    in_cell = [
        pair for pair in zip(report.steps, findings, strict=True) if cell in (None, pair[0].cell)
    ]
    here = [(step, finding) for step, finding in in_cell if _distance(step, line) == 0]
    here = [pair for pair in here if (pair[0].line, pair[0].column) == (line, column)] or here
    if not here:
        nearest = min((step for step, _ in in_cell), key=lambda s: _distance(s, line), default=None)
        hint = "" if nearest is None else f"; the nearest is at {nearest.place}"
        raise SymderiveError(f"{place_of(str(file), cell, line, None)}: no step is here{hint}")
    print("\n\n".join(explanation(step, finding, terminal_look()) for step, finding in here))
    shown = Report(tuple(step for step, _ in here))
    return shown.exit_code(arguments.strict and shown.claims > 0)


def _distance(step: Step, line: int) -> int:
    return max((step.line or 0) - line, line - (step.end_line or 0), 0)
