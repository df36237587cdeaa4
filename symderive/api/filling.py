"""Meeting the requests of documents, in memory. Each new text is checked before it is kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from symderive.api.requested import steps_for
from symderive.documents.binding.environment import Environment
from symderive.documents.passages import Document, Request
from symderive.documents.pipeline import review
from symderive.documents.requests.markers import Site, change_for, is_edited, sites_of
from symderive.documents.sentences import Reader
from symderive.documents.sources.files import real
from symderive.documents.sources.project import Project
from symderive.documents.sources.rewriting import Change, rewritten
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Finding, Verdict
from symderive.report.locate import Locator
from symderive.report.records import DOUBTS, ERRORS, place_of

State = Literal["written", "refreshed", "current", "edited", "not met"]

# One file's steps may declare a shape for another's, whichever comes first by name.
_MOST_PASSES = 3
_EDITED = "these steps were edited, so they are left alone; delete them to have them written again"


class Outcome(NamedTuple):
    """What came of one request. `notes` each begin with their place."""

    place: str
    state: State
    notes: tuple[str, ...] = ()

    def messages(self, is_written: bool) -> Iterator[str]:
        if is_written and self.state in ("written", "refreshed"):
            yield f"{self.place}: {self.state}"
        yield from self.notes


class File(NamedTuple):
    name: str
    old: bytes
    new: bytes
    outcomes: list[Outcome]


class _Version(NamedTuple):
    """A file's bytes, and all that reading them gives."""

    data: bytes
    document: Document
    findings: list[Finding]
    asked: dict[int, Environment]

    def place(self, offset: int) -> str:
        document = self.document
        cell, line, _ = Locator(document.text, document.cells).place(offset)
        return place_of(document.file, cell, line, None)


class Filling:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.project = Project()
        self.project.add(paths)
        self._contents = dict(self.project.contents)

    def files(self) -> dict[Path, File]:
        """Each file that has a request, with the bytes that it should have."""
        asking = {
            path: document.file
            for path, document in self.project.documents.items()
            if any(isinstance(passage, Request) for passage in document.passages)
        }
        outcomes: dict[Path, list[Outcome]] = {}
        for _ in range(_MOST_PASSES):
            before = dict(self._contents)
            for path in asking:
                earlier, found = outcomes.get(path, ()), list(self._outcomes(path))
                outcomes[path] = [*map(_after, earlier, found)] or found
            if len(asking) < 2 or self._contents == before:
                break
        return {
            path: File(name, self.project.contents[path], self._contents[path], outcomes[path])
            for path, name in asking.items()
        }

    def _read(self, path: Path, data: bytes) -> _Version:
        project = Project(self._contents | {path: data})
        project.add(self._paths)
        if path not in project.documents:
            raise SymderiveError("the file could not be read with the steps in it")
        document = project.documents[path]
        findings, _ = review(document, reader := Reader(document.text))
        return _Version(data, document, findings, reader.asked)

    def _outcomes(self, path: Path) -> Iterator[Outcome]:
        """The requests are met in order, since each may use the names of the steps above it."""
        version = self._read(path, self._contents[path])
        for number in range(len(sites_of(version.document))):
            site = sites_of(version.document)[number]
            place = version.place(site.request.start)
            try:
                if is_edited(version.document, site):
                    yield Outcome(place, "edited", (f"{place}: note: {_EDITED}",))
                    continue
                filled = self._filled(path, version, site, number)
            except Exception as error:  # one bad request never costs the others
                yield Outcome(place, "not met", (f"{place}: not met: {_cause(error)}",))
                continue
            if filled is None:
                yield Outcome(place, "current")
                continue
            version, notes = filled
            self._contents[path] = version.data
            yield Outcome(place, "refreshed" if site.block else "written", notes)

    def _filled(
        self, path: Path, old: _Version, site: Site, number: int
    ) -> tuple[_Version, tuple[str, ...]] | None:
        """The file with the steps in it, and notes on what that changes; None if it has them."""
        if site.is_nested:
            raise SymderiveError("the request stands among steps that were written for another")
        env = old.asked.get(site.request.start)
        if env is None:
            raise SymderiveError("the request is not part of the running text")
        faults = []
        for steps, count, note in steps_for(old.document, site.request, env):
            change = change_for(old.document, site, steps)
            if change is None:
                return None
            if not any(path.is_relative_to(real(named)) for named in self._paths):
                raise SymderiveError("this file is not among the paths that were named")
            new = self._read(path, rewritten(old.data, old.document, [change]))
            if not (fault := _fault(new, number, count)):
                notes = [f"{old.place(site.request.start)}: note: {note}"] * bool(note)
                return new, (*notes, *_harms(old, new, change))
            faults.append(fault)
        raise SymderiveError(f"the steps would not pass `check --strict` here: {faults[0]}")


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the formula is nested too deeply"
    internal = f"internal error, please report it: {type(error).__name__}: "
    return internal * (not isinstance(error, SymderiveError)) + str(error)


def _after(earlier: Outcome, later: Outcome) -> Outcome:
    """What an earlier pass wrote is news, though a later pass finds it current."""
    is_news = earlier.state in ("written", "refreshed") and later.state in ("current", "refreshed")
    return earlier._replace(place=later.place) if is_news else later


def _fault(version: _Version, number: int, count: int) -> str:
    """Why the steps of a request do not read back as they were meant. `count` is their number."""
    document, sites = version.document, sites_of(version.document)
    site = sites[number] if number < len(sites) else None
    if site is None or site.block is None or site.block.end is None:
        return "they would not be read as part of the text"
    start, end = site.block.start, site.block.end
    findings = [finding for finding in version.findings if start <= finding.sign <= end]
    for finding in findings:
        if _fails(finding):
            left, right = (
                " ".join(document.text[slice(*span)].split())
                for span in (finding.left_span, finding.right_span)
            )
            verdict, reason = finding.judgement.verdict, finding.judgement.reason
            return f"the step from `{left}` to `{right}` would be {verdict}: {reason}"
    proved = sum(finding.judgement.verdict != Verdict.GIVEN for finding in findings)
    return "" if proved >= count else f"only {proved} of their {count} claims would be judged"


def _fails(finding: Finding) -> bool:
    return finding.judgement.verdict in (*ERRORS, *DOUBTS)


def _harms(old: _Version, new: _Version, change: Change) -> Iterator[str]:
    """A step of the author's may rest on a result that has changed, and should be looked at."""
    shift = len(new.document.text) - len(old.document.text)
    sound = {one.sign + shift for one in old.findings if one.sign > change.end and not _fails(one)}
    blocks = [site.block for site in sites_of(new.document) if site.block]
    for finding in new.findings:
        is_derived = any(block.start < finding.sign < (block.end or 0) for block in blocks)
        if finding.sign in sound and _fails(finding) and not is_derived:
            verdict = finding.judgement.verdict
            yield f"{new.place(finding.sign)}: note: after the new steps, this step is {verdict}"
