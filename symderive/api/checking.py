"""Checking documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from symderive.api.reviewing import review_document
from symderive.documents.passages import Document
from symderive.documents.sources import read_text
from symderive.documents.sources.project import Project
from symderive.errors import SymderiveError
from symderive.report.steps import Note, Report

Reviewer = Callable[[Sequence[Document]], Iterable[Report]]


def check(*paths: str | os.PathLike[str], text: str | None = None, kind: str = "md") -> Report:
    """Judge every step of these files and folders, or of a `text`. No code in them is run.

    `kind` is the file ending that the text would have, such as "tex". A text reads no file.
    A file that cannot be read is a note in the report, unless no file can be: then this raises
    SymderiveError.
    """
    if text is not None:
        if paths:
            raise SymderiveError("check takes files or a text, not both")
        if not (isinstance(text, str) and isinstance(kind, str)):
            raise SymderiveError('`text` must be a string, and `kind` one such as "md" or "tex"')
        return check_text(text, kind)
    if not paths:
        raise SymderiveError("check needs a file or a folder, or text=…")
    project = Project()
    project.add(map(Path, paths))
    report = check_project(project)
    if report.unreadable and not report.files:
        raise SymderiveError("; ".join(f"{n.file}: {n.message}" for n in report.unreadable))
    return report


def check_text(text: str, kind: str = "md", file: str = "<text>") -> Report:
    """`kind` is a file ending, such as "tex"."""
    return review_document(read_text(text, kind, file))


def check_project(project: Project, reviewer: Reviewer | None = None) -> Report:
    """`reviewer` gives one report a document, in order: in parallel, say, or from a cache."""
    documents = list(project.documents.values())
    reports = list(reviewer(documents) if reviewer else map(review_document, documents))
    return Report(
        tuple(step for report in reports for step in report.steps),
        (*left_out(project), *(note for report in reports for note in report.notes)),
        tuple(file for report in reports for file in report.files),
        tuple(note for report in reports for note in report.skipped),
    )


def left_out(project: Project) -> tuple[Note, ...]:
    """A note for each path that gave no document."""
    return tuple(Note(file, None, 1, code, message) for file, code, message in project.skipped)
