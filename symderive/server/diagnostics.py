"""Steps and notes as an editor's diagnostics."""

from __future__ import annotations

from collections.abc import Iterable

from lsprotocol import types

from symderive.report import wording
from symderive.report.records import UNREADABLE
from symderive.report.steps import Note, Step
from symderive.server.checks import Placed
from symderive.server.positions import Positions

Severity = types.DiagnosticSeverity


def diagnostics_of(
    placed: Iterable[Placed], positions: Positions, strict: bool
) -> dict[str, list[types.Diagnostic]]:
    """Returns a list for each of the buffer's texts, so that an emptied one is cleared."""
    found: dict[str, list[types.Diagnostic]] = {text.uri: [] for text in positions.buffer.texts}
    for one in sorted(placed, key=lambda one: one.start) if found else ():
        if diagnostic := diagnostic_of(one, positions, strict):
            found[positions.location(one.start, one.end).uri].append(diagnostic)
    return found


def diagnostic_of(placed: Placed, positions: Positions, strict: bool) -> types.Diagnostic | None:
    start, end, item = placed
    if (severity := _severity(item, strict)) is None:
        return None
    lines = [item.message] if isinstance(item, Note) else step_lines(item)
    return types.Diagnostic(
        positions.location(start, end).range,
        "\n".join(map(wording.printable, lines)),
        severity,
        code=item.code,
        source="symderive",
    )


def step_lines(step: Step) -> list[str]:
    details = (f"{label}: {text}" for label, text in wording.details(step))
    return [f"{step.kind}: {wording.headline(step)}", *details]


def _severity(item: Step | Note, strict: bool) -> Severity | None:
    if isinstance(item, Note):
        return Severity.Error if item.code == UNREADABLE else Severity.Information
    if item.fails() or item.is_internal_error:
        return Severity.Error
    if item.kind in ("suspect", "conditional"):
        return Severity.Warning
    return Severity.Hint if item.fails(strict) else None
