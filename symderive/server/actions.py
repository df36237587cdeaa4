"""Fixes and suggested directives as quick fixes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from symderive.documents.sources.rewriting import Change
from symderive.judge.verdicts import Finding
from symderive.report.steps import Step
from symderive.report.wording import printable
from symderive.server.checks import Check, placed_step
from symderive.server.diagnostics import diagnostic_of
from symderive.server.directives import directives_for, insertion
from symderive.server.positions import Positions


class _Offer(NamedTuple):
    title: str
    changes: Sequence[Change]
    is_preferred: bool = False


def actions_in(
    check: Check, positions: Positions, span: tuple[int, int], *, strict: bool, versioned: bool
) -> list[types.CodeAction]:
    """Returns those of the steps on the lines of the span.

    A `versioned` edit is refused by the editor if the text has changed since.
    """
    text, actions = check.review.document.text, []
    first, last = text.rfind("\n", 0, span[0]) + 1, (text + "\n").find("\n", span[1])
    for step, finding in check.review.steps:
        placed = placed_step(step, finding)
        if placed.start <= last and first < placed.end:
            diagnostic = diagnostic_of(placed, positions, strict)
            actions += [
                types.CodeAction(
                    printable(offer.title),
                    types.CodeActionKind.QuickFix,
                    diagnostics=[diagnostic] if diagnostic else None,
                    is_preferred=offer.is_preferred,
                    edit=_edit(offer.changes, positions, versioned),
                )
                for offer in _offers(check, step, finding)
            ]
    return actions


def _offers(check: Check, step: Step, finding: Finding) -> Iterator[_Offer]:
    """A fix that `--fix` would withhold is offered too, with the reason: the author decides."""
    if step.edit and step.edit.changes:
        side = " on the left" * (step.fix_side == "left")
        caveat = f" (but {step.edit.objection})" * bool(step.edit.objection)
        yield _Offer(f"Write {step.fix}{side}{caveat}", step.edit.changes, not caveat)
    for directive in directives_for(finding):
        if change := insertion(check, finding, directive):
            yield _Offer(f"Add `symderive: {directive}`", [change])


def _edit(changes: Sequence[Change], positions: Positions, versioned: bool) -> types.WorkspaceEdit:
    texts, edits = zip(*map(positions.edit, changes), strict=True)
    if not versioned:
        return types.WorkspaceEdit(changes={texts[0].uri: list(edits)})
    target = types.OptionalVersionedTextDocumentIdentifier(texts[0].uri, texts[0].version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, list(edits))])
