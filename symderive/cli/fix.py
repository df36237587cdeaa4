"""`symderive check --diff` and `--fix`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff
from functools import partial
from pathlib import Path
from typing import NamedTuple

from symderive.api.checking import check_project
from symderive.cli.output import replace_file, show
from symderive.cli.parallel import review_all
from symderive.documents.passages import Document
from symderive.documents.sources.files import decode, read_bytes
from symderive.documents.sources.project import Project
from symderive.documents.sources.rewriting import rewritten
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Verdict
from symderive.report.steps import Edit, Report, Step
from symderive.report.terminal import alarms, note_text
from symderive.report.wording import counted, printable


class Mending(NamedTuple):
    """One file's bytes as they were checked, and its edits by the number of their step."""

    document: Document
    data: bytes
    edits: dict[int, Edit]

    @property
    def mended(self) -> bytes:
        return rewritten(self.data, self.document, [edit[:3] for edit in self.edits.values()])


def mend(arguments: argparse.Namespace) -> int:
    project, before = _check(arguments, {})
    mendings = {
        path: Mending(document, project.contents[path], edits)
        for path, document in project.documents.items()
        if (edits := _edits(_steps_of(before, document), only_certain=arguments.fix))
    }
    after = _confirm(mendings, arguments) if mendings else before
    fixed = sum(len(mending.edits) for mending in mendings.values())
    if arguments.diff:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(line for m in mendings.values() for line in _patch(m))
        for note in before.unreadable:
            print(note_text(note), file=sys.stderr)
        wrong = counted(len(alarms(before)), "alarm")
        print(f"{wrong}, {fixed} with a proved fix", file=sys.stderr)
        return before.exit_code(arguments.strict)
    for path, mending in mendings.items():
        if mending.edits:
            _write(path, mending, before)
    show(after, arguments)
    if left := sum(step.fix is not None for step in after.steps):
        print(f"{counted(left, 'step')} left with a fix to review: see --diff", file=sys.stderr)
    return after.exit_code(arguments.strict)


def _check(arguments: argparse.Namespace, replaced: dict[Path, bytes]) -> tuple[Project, Report]:
    project = Project(replaced)
    project.add(map(Path, arguments.paths))
    return project, check_project(project, partial(review_all, jobs=arguments.jobs))


def _steps_of(report: Report, document: Document) -> list[Step]:
    return [step for step in report.steps if step.file == document.file]


def _edits(steps: list[Step], only_certain: bool) -> dict[int, Edit]:
    edits: dict[int, Edit] = {}
    for number, step in enumerate(steps):
        edit = step.edit
        if edit is None or (only_certain and not edit.is_certain):
            continue
        if all(edit.start > other.end or edit.end < other.start for other in edits.values()):
            edits[number] = edit
    return edits


def _confirm(mendings: dict[Path, Mending], arguments: argparse.Namespace) -> Report:
    """Check the edited text, and drop each edit whose step does not then read as proved."""
    while True:
        _, report = _check(arguments, {path: m.mended for path, m in mendings.items()})
        is_settled = True
        for mending in mendings.values():
            verdicts = dict(enumerate(s.verdict for s in _steps_of(report, mending.document)))
            for number in [n for n in mending.edits if verdicts.get(n) != Verdict.PROVED]:
                del mending.edits[number]
                is_settled = False
        if is_settled:
            return report


def _write(path: Path, mending: Mending, before: Report) -> None:
    file = mending.document.file
    if read_bytes(path) != mending.data:
        raise SymderiveError(f"{file} changed while it was being checked, so it is not fixed")
    if not os.access(path, os.W_OK):
        raise SymderiveError(f"{file} is read-only, so it is not fixed")
    replace_file(path, mending.mended)
    steps = _steps_of(before, mending.document)
    for step in map(steps.__getitem__, mending.edits):
        print(printable(f"{step.place}: fixed: {step.fix}"), file=sys.stderr)


def _patch(mending: Mending) -> Iterator[bytes]:
    """In the file's own bytes, so that it applies. UTF-16 can only be shown, as text."""
    versions = [mending.data, mending.mended]
    if b"\0" in mending.data:
        versions = [decode(version).text.encode() for version in versions]
    old, new = (_lines(version) for version in versions)
    name = os.fsencode(mending.document.file.lstrip("/")) + b"\t" * (" " in mending.document.file)
    for line in diff_bytes(unified_diff, old, new, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[bytes]:
    *whole, last = data.split(b"\n")
    return [line + b"\n" for line in whole] + [last] * bool(last)
