"""`symderive check --diff` and `--fix`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from symderive.api.checking import check_project
from symderive.cli.editing import say, show_patch, write_back
from symderive.cli.mending import Mending
from symderive.cli.output import show
from symderive.cli.parallel import review_all
from symderive.documents.passages import Document
from symderive.documents.sources.files import real
from symderive.documents.sources.project import Project
from symderive.errors import SymderiveError
from symderive.report.steps import Report, Step
from symderive.report.terminal import note_text
from symderive.report.wording import counted


class _Checker:
    """Checks the paths again and again, and reviews only the documents that have changed."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self._reports: dict[Document, Report] = {}

    def check(self, replaced: dict[Path, bytes]) -> tuple[Project, Report]:
        project = Project(replaced)
        project.add(map(Path, self.arguments.paths))
        return project, check_project(project, self._review)

    def steps(self, document: Document | None) -> tuple[Step, ...]:
        return () if document is None else self._reports[document].steps

    def _review(self, documents: Sequence[Document]) -> list[Report]:
        new = [document for document in documents if document not in self._reports]
        self._reports.update(zip(new, review_all(new, self.arguments.jobs), strict=True))
        return [self._reports[document] for document in documents]


def mend(arguments: argparse.Namespace) -> int:
    checker = _Checker(arguments)
    project, before = checker.check({})
    named = [real(path) for path in arguments.paths]
    mendings: dict[Path, Mending] = {}
    for path, document in project.documents.items():
        steps, is_named = checker.steps(document), any(map(path.is_relative_to, named))
        if any(step.edit for step in steps):
            mendings[path] = Mending(document, project.contents[path], steps, is_named)
    while trials := {path: data for path, m in mendings.items() if (data := m.next_trial())}:
        edited, _ = checker.check(trials)
        for path in trials:
            mendings[path].conclude(checker.steps(edited.documents.get(path)))
    if arguments.diff:
        return _show_patch(list(mendings.values()), before, arguments)
    written, has_failed = {}, False
    for path, mending in mendings.items():
        try:
            if mending.kept:
                write_back(path, mending.document.file, mending.data, mending.mended)
                written[path] = mending.mended
        except SymderiveError as error:
            say(f"error: {error}")
            has_failed = True
        else:
            _account_for(mending, is_written=True)
    after = checker.check(written)[1] if written else before
    show(after, arguments)
    return 2 if has_failed else after.exit_code(arguments.strict)


def _show_patch(mendings: list[Mending], before: Report, arguments: argparse.Namespace) -> int:
    for mending in mendings:
        show_patch(mending.document.file, mending.data, mending.mended)
    for note in before.unreadable:
        print(note_text(note), file=sys.stderr)
    for mending in mendings:
        _account_for(mending, is_written=False)
    fixed = sum(len(mending.kept) for mending in mendings)
    say(f"{counted(len(before.failures()), 'alarm')}, {fixed} with a proved fix")
    return before.exit_code(arguments.strict)


def _account_for(mending: Mending, is_written: bool) -> None:
    for number, step in enumerate(mending.steps):
        if number in mending.objections:
            say(f"{step.place}: not fixed: {mending.objections[number]}")
        elif is_written and number in mending.kept:
            say(f"{step.place}: fixed: {step.fix}")
