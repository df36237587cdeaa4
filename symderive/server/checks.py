"""One buffer checked as `symderive check` would check its file."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from symderive.api.reviewing import reviewed
from symderive.documents.passages import Document
from symderive.documents.sources.files import kind_of, real
from symderive.documents.sources.inclusion import Inclusion
from symderive.documents.sources.project import STDIN, Project
from symderive.documents.tracing import Checkpoint, Mention, Tracer
from symderive.judge.verdicts import Finding
from symderive.report.locate import Locator
from symderive.report.records import UNREADABLE
from symderive.report.steps import Note, Step
from symderive.server.buffers import Buffer

Stamps = dict[Path, tuple[int, int] | None]


class Placed(NamedTuple):
    """A step or a note, and the range of the document's text that it is about."""

    start: int
    end: int
    item: Step | Note


class Review(NamedTuple):
    """What the reader made of a document. `steps` pairs each step with its finding."""

    document: Document
    steps: tuple[tuple[Step, Finding], ...] = ()
    notes: tuple[Note, ...] = ()
    mentions: tuple[Mention, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()

    def placed(self) -> list[Placed]:
        locator = Locator(self.document.text, self.document.cells)
        starts = (locator.offset(note.cell, note.line, note.column or 1) for note in self.notes)
        notes = (Placed(at, at + 1, note) for at, note in zip(starts, self.notes, strict=True))
        return [*(placed_step(*pair) for pair in self.steps), *notes]


class Check(NamedTuple):
    """`stamps` are those of the files and folders that the result rests on, as they were read."""

    buffer: Buffer
    review: Review
    inclusion: Inclusion | None = None
    stamps: Mapping[Path, tuple[int, int] | None] = {}

    @property
    def is_outdated(self) -> bool:
        return _stamps(self.stamps) != self.stamps


def placed_step(step: Step, finding: Finding) -> Placed:
    return Placed(finding.sign, max(finding.right_span[1], finding.sign + 1), step)


def checked(
    buffer: Buffer, others: Iterable[Buffer], last: Check | None, pause: Callable[[], None]
) -> Check:
    """The `others` stand in for their files. `pause` may raise to drop the work."""
    started = time.time_ns()
    project = Project({one.path: one.data for one in (*others, buffer) if one.path})
    if buffer.path and kind_of(buffer.path) == buffer.kind:
        path = buffer.path
        project.add([path])
    else:
        folder = buffer.path.parent if buffer.path else real(".")
        path = folder / STDIN
        project.add_stream(buffer.data, buffer.kind, folder)
    # A folder's stamp changes when a missing file appears in it.
    folders = {file.parent for file in (path, *project.touched)}
    settings = (folder / "pyproject.toml" for folder in path.parents)
    stamps = _stamps({*project.touched, *folders, *settings})
    for file, stamp in stamps.items():
        if stamp and started <= stamp[0] <= time.time_ns():  # saved while it was being read
            stamps[file] = None
    document = project.documents.get(path)
    if document is None:
        failures = (one.message for one in project.skipped if one.code == UNREADABLE)
        review = failed(*failures)
    elif last and last.review.document == document:
        review = last.review
    else:
        tracer = Tracer(document.text, pause)
        report, findings = reviewed(document, tracer)
        steps = tuple(zip(report.steps, findings, strict=True))
        traces = tuple(tracer.mentions), tuple(tracer.checkpoints)
        review = Review(document, steps, report.notes, *traces)
    return Check(buffer, review, project.inclusions.get(path), stamps)


def failed(*messages: str) -> Review:
    """Returns the review of a buffer that could not be read."""
    notes = tuple(Note("", None, 1, UNREADABLE, message) for message in messages)
    return Review(Document("", "", ()), notes=notes)


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for file in files:
        try:
            status = os.stat(file)
            stamps[file] = status.st_mtime_ns, status.st_size
        except OSError:
            stamps[file] = None
    return stamps
