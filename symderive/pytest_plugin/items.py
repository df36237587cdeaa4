"""Documents as pytest collectors, and their steps as test items."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from symderive.api.checking import left_out
from symderive.api.reviewing import review_document
from symderive.documents.sources.files import real, shown
from symderive.documents.sources.formats import KINDS
from symderive.documents.sources.project import Project
from symderive.judge.verdicts import Verdict
from symderive.report import wording
from symderive.report.records import UNREADABLE
from symderive.report.steps import Note, Report, Step


class DocumentWarning(UserWarning):
    """A note about a document: doubtful writing that is not a false step."""


class SuspectWarning(DocumentWarning):
    """A step that is false as it was read, where the reading rests on a guess."""


class Documents:
    """The plugin proper. It reads what `symderive check` would read, given the same paths."""

    def __init__(self, config: pytest.Config, strict: bool) -> None:
        self.strict, self.project = strict, Project()
        paths = [real(config.invocation_params.dir / x.partition("::")[0]) for x in config.args]
        self.project.add(path for path in paths if path.is_dir() or _is_document(path))
        self.left_out = left_out(self.project)
        if not any("::" in argument for argument in config.args):
            # pytest visits only the paths that it is given, and would miss what they \input.
            found = self.project.documents
            config.args += [str(file) for file in found if not any(map(file.is_relative_to, paths))]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        file = real(file_path)
        unreadable = [
            note for note in self.left_out if note.code == UNREADABLE and note.file == shown(file)
        ]
        if file not in self.project.documents and not unreadable:
            return None
        return DocumentFile.from_parent(parent, path=file_path, plugin=self, notes=unreadable)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in wording.caveats(Report(notes=self.left_out)):
            terminalreporter.write_line(f"symderive: {line}")


def _is_document(path: Path) -> bool:
    return path.suffix[1:].lower() in KINDS


class DocumentFile(pytest.File):
    def __init__(self, *, plugin: Documents, notes: list[Note], **named: Any) -> None:
        super().__init__(**named)
        self.plugin, self.notes = plugin, notes

    def collect(self) -> Iterator[pytest.Item]:
        document = self.plugin.project.documents.get(real(self.path))
        report = review_document(document) if document else Report(notes=tuple(self.notes))
        for note in report.notes:
            if note.code == UNREADABLE:
                yield Finding.from_parent(
                    self, name="readable", failure=f"{note.file}: {note.message}"
                )
            else:
                message = f"{note.place}: {note.message} [{note.code}]"
                warnings.warn_explicit(message, DocumentWarning, str(self.path), note.line)
        seen: Counter[str] = Counter()
        for step in report.steps:
            name = ("" if step.cell is None else f"cell{step.cell}-") + f"line{step.line}"
            seen[name] += 1
            yield self._item(step, name if seen[name] == 1 else f"{name}-{seen[name]}")
        if report.skipped:
            item = Finding.from_parent(self, name="skipped", failure=None)
            steps = wording.counted(len(report.skipped), "step")
            item.add_marker(pytest.mark.skip(reason=f"{steps} marked skip"))
            yield item

    def _item(self, step: Step, name: str) -> pytest.Item:
        fails = step.fails(self.plugin.strict) or step.is_internal_error
        failure = str(step) if fails or step.verdict == Verdict.CONDITIONAL else None
        item = Finding.from_parent(self, name=name, failure=failure, line=step.line or 1)
        item.extra_keyword_matches.update([step.verdict.value, step.kind])
        item.user_properties += [("verdict", step.verdict.value), ("code", step.code)]
        if step.suspect and not fails:
            item.suspicion = str(step)
        elif step.verdict == Verdict.CONDITIONAL and not fails:
            item.add_marker(pytest.mark.xfail(reason=f"true only if {' and '.join(step.needs)}"))
        elif step.verdict in (Verdict.GIVEN, Verdict.UNCHECKED) and not fails:
            reason = ": ".join(filter(None, [f"line {step.line}", step.verdict.value, step.reason]))
            item.add_marker(pytest.mark.skip(reason=reason))
        return item


class Finding(pytest.Item):
    def __init__(self, *, failure: str | None, line: int = 1, **named: Any) -> None:
        super().__init__(**named)
        self.failure, self.line, self.suspicion = failure, line, ""
        # Some plugins, pytest-lsp among them, fail any item that has none.
        self.funcargs: dict[str, object] = {}

    def runtest(self) -> None:
        if self.failure is not None:
            pytest.fail(self.failure, pytrace=False)
        if self.suspicion:
            warnings.warn_explicit(self.suspicion, SuspectWarning, str(self.path), self.line)
            pytest.skip(f"line {self.line}: suspect")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{self.path.name} {self.name}"
