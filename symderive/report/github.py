"""A report as GitHub Actions workflow commands, which annotate a pull request's lines."""

from __future__ import annotations

from symderive.report import wording
from symderive.report.steps import UNREADABLE, Note, Report, Step
from symderive.report.terminal import alarms, in_order


def workflow_commands(report: Report, strict: bool = False) -> str:
    lines = [_annotation(item, strict) for item in in_order(report, alarms(report, strict))]
    counts = ", ".join(f"{count} {name}" for name, count in report.summary.items() if count)
    closing = f"{wording.tally(report)}{': ' * bool(counts)}{counts}. {wording.coverage(report)}"
    return "\n".join([*lines, closing.rstrip()])


def _annotation(item: Step | Note, strict: bool) -> str:
    if isinstance(item, Step):
        level = "error" if item.fails(strict) else "warning"
        title, end_line = item.verdict.value, item.end_line
        lines = [wording.headline(item), *(f"{k}: {text}" for k, text in wording.details(item))]
    else:
        level = "error" if item.code == UNREADABLE else "notice"
        title, end_line, lines = item.code, item.line, [item.message]
    fields: dict[str, object] = {"file": item.file}
    if item.cell is not None:  # a line of a cell is no line of the file
        lines[0] = f"cell {item.cell}, line {item.line}: {lines[0]}"
    else:
        fields |= {"line": item.line, "endLine": end_line}
        fields |= {"col": item.column} if item.column and end_line == item.line else {}
    fields["title"] = f"symderive {title}"
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items())
    return f"::{level} {properties}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return wording.printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
