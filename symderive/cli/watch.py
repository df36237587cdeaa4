"""`symderive check --watch`."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import watchfiles

from symderive.api.checking import check_project
from symderive.api.reviewing import review_document
from symderive.cli.output import show
from symderive.documents.passages import Document
from symderive.documents.sources.files import kind_of, real
from symderive.documents.sources.formats import KINDS, SITE_KINDS, TEX_KINDS
from symderive.documents.sources.project import Project
from symderive.judge.decide import judgements_made
from symderive.report.steps import Report
from symderive.report.wording import counted

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


class Session:
    """An unchanged document keeps its report, and in a changed one the judge remembers claims."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.paths = [real(path) for path in arguments.paths]
        self.project = Project()
        self._reports: dict[Document, Report] = {}
        self._rounds = 0

    def _review(self, documents: Sequence[Document]) -> list[Report]:
        known = self._reports
        self._reports = {d: known[d] if d in known else review_document(d) for d in documents}
        return [self._reports[document] for document in documents]

    def refresh(self) -> None:
        """Check again, and show the report if any document has changed."""
        previous, self.project = self.project, Project()
        self.project.add(self.paths)
        if self._rounds and _state(previous) == _state(self.project):
            return
        self._rounds += 1
        started, judged = time.perf_counter(), judgements_made()
        report = check_project(self.project, self._review)
        work = counted(judgements_made() - judged, "claim")
        status = f"{work} judged in {time.perf_counter() - started:.2f} s"
        if sys.stdout.isatty():
            print(_CLEAR_SCREEN, end="")
        show(report, self.arguments)
        print(f"[{time.strftime('%X')}] {status}. Watching; Ctrl-C stops.", file=sys.stderr)

    def folders(self) -> set[Path]:
        """Folders, not files, since editors save by replacing a file."""
        found = {path.parent for path in (*self.project.touched, *self.paths) if not path.is_dir()}
        for path in self.paths:
            for parent, folders, _ in os.walk(path):
                folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
                found.add(Path(parent))
        return {folder for folder in found if os.access(folder, os.R_OK)}

    def matters(self, change: watchfiles.Change, name: str) -> bool:
        """A file that was read, or one that might be if it were new."""
        path = Path(name)
        is_read = path in self.project.touched or path.name == "pyproject.toml"
        may_be_read = kind_of(path) in (*KINDS, *TEX_KINDS, *SITE_KINDS)
        return is_read or may_be_read or os.path.isdir(path) or not path.suffix


def _state(project: Project) -> tuple[object, ...]:
    return project.documents, project.skipped


def watch(arguments: argparse.Namespace) -> int:
    session = Session(arguments)
    try:
        session.refresh()
        while folders := session.folders():
            is_first = True
            for changes in watchfiles.watch(
                *folders,
                watch_filter=session.matters,
                recursive=False,
                rust_timeout=200,
                yield_on_timeout=True,
            ):
                # The first look catches what was saved before the watch was in place.
                if changes or is_first:
                    is_first = False
                    session.refresh()
                    if session.folders() != folders:
                        break
    except KeyboardInterrupt:
        return 0
    return 2
