"""A report as GitHub Actions workflow commands, which annotate a pull request's lines."""

from __future__ import annotations

import os
from pathlib import Path

from symderive.report import wording
from symderive.report.records import UNREADABLE, Note, ReportRecord, StepRecord
from symderive.report.terminal import listed


def workflow_commands(report: ReportRecord, strict: bool = False, workspace: str = "") -> str:
    """GitHub counts paths from the `workspace`, wherever in it the command was run."""
    lines = [_annotation(item, strict, workspace) for item in listed(report, strict)]
    closing = [
        f"{wording.tally(report)}{wording.verdict_counts(report)}.",
        *wording.caveats(report),
    ]
    # A runner takes `##[` anywhere in a plain line for a command.
    plain = " ".join([*closing, wording.coverage(report)]).replace("##[", "## [")
    return "\n".join([*lines, plain.rstrip()])


def _annotation(item: StepRecord | Note, strict: bool, workspace: str) -> str:
    item = item.changed(file=_from_workspace(item.file or "", workspace))
    if isinstance(item, StepRecord):
        level = "error" if item.fails(strict) or item.is_internal_error else "warning"
        title, end_line = item.kind, item.end_line
        lines = [wording.headline(item), *(f"{k}: {text}" for k, text in wording.details(item))]
    else:
        level = "error" if item.code == UNREADABLE else "notice"
        title, end_line, lines = item.code, item.line, [item.message]
    # A job's log shows only the message.
    lines[0] = f"{item.place}: {lines[0]}"
    fields: dict[str, object] = {"file": item.file}
    if item.cell is None:  # a line of a cell is no line of the file
        fields |= {"line": item.line, "endLine": end_line}
        fields |= {"col": item.column} if item.column and end_line == item.line else {}
    fields["title"] = f"symderive {title}"
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items())
    return f"::{level} {properties}::{'%0A'.join(map(_data, lines))}"


def _from_workspace(file: str, workspace: str) -> str:
    path, root = (Path(os.path.realpath(name)) for name in (file, workspace))
    return path.relative_to(root).as_posix() if workspace and path.is_relative_to(root) else file


def _data(text: str) -> str:
    return wording.printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
