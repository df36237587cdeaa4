"""A key or a submission, with all that it includes, as one run of passages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from symderive.documents.passages import Directive, Document, Formula, Heading, Passage
from symderive.documents.sources.files import (
    Decoded,
    decode,
    kind_of,
    read_bytes,
    require_size,
    shown,
)
from symderive.documents.sources.formats import start_reading
from symderive.documents.sources.inclusion import Inclusion
from symderive.documents.sources.settings import Settings
from symderive.errors import SymderiveError
from symderive.grading.markup import marked_up
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.token import Token
from symderive.report.locate import Locator
from symderive.report.steps import Note

TEXT_LIMIT = 1_000_000
LINE_LIMIT = 20_000
FORMULA_LIMIT = 40_000
# A notebook is mostly plots.
_NOTEBOOK_LIMIT = 50_000_000
_MOST_NOTES = 10


class Spot(NamedTuple):
    """A line of a file, with its text as the author wrote it."""

    file: str
    cell: int | None
    line: int
    text: str


class _File(NamedTuple):
    start: int
    document: Document
    written: str


class Script:
    """Offsets count from `base`, so that a submission may be read on from its key."""

    def __init__(self, base: int = 0) -> None:
        self.text = " " * base
        self.passages: list[Passage] = []
        self.notes: list[Note] = []
        # The files that hold its text, and not only macros.
        self.paths: set[Path] = set()
        self._files: list[_File] = []

    def spot(self, offset: int) -> Spot:
        place = bisect_right(self._files, offset, key=lambda file: file.start)
        start, document, written = self._files[max(place - 1, 0)]
        cell, line, _ = Locator(document.text, document.cells).place(offset - start)
        out, parts = start_reading(written, kind_of(Path(document.file)), MacroTable())
        first = next((part.start for part in parts if part.cell == cell), 0)
        lines = out.text[first:].split("\n")
        return Spot(document.file, cell, line, lines[min(line, len(lines)) - 1].strip())

    def note(self, offset: int, code: str, message: str) -> None:
        file, cell, line, _ = self.spot(offset)
        self.notes.append(Note(file, cell, line, code, message, 1))

    def add(self, reading: Inclusion, written: dict[Path, str]) -> None:
        starts = {}
        for path, (document, _) in reading.found.items():
            starts[path] = start = len(self.text)
            self._files.append(_File(start, document, written.get(path, "")))
            self.text += document.text + "\n\n"
            for remark in document.remarks[:_MOST_NOTES]:
                self.note(start + remark.offset, remark.code, remark.message)
        self.paths |= {path for path, one in reading.order if isinstance(one, Formula)}
        self.passages += (
            _moved(one, starts[path]) for path, one in reading.order if path in starts
        )


def read_key(path: Path, settings: Settings) -> Script:
    written: dict[Path, str] = {}

    def load(file: Path) -> Decoded:
        text, encoding = decode(read_bytes(file))
        written[file] = text
        return Decoded(marked_up(text, kind_of(file), is_key=True), encoding)

    reading = Inclusion(settings, [path.parent, *filter(None, [settings.repository])], load)
    declared = [one for one in reading.preamble if isinstance(one, Directive)]
    reading.order.clear()
    reading.read(path)
    script = Script()
    script.passages += declared
    script.add(reading, written)
    return script


def read_submission(
    files: Sequence[tuple[Path, str]], base: int, is_barred: Callable[[Path], bool]
) -> Script:
    """Each file comes with the title that its name gives it. No settings or directives count."""
    script, written = Script(base), dict[Path, str]()

    def load(file: Path) -> Decoded:
        if is_barred(file):
            raise SymderiveError("it is the key, or another submission")
        limit = _NOTEBOOK_LIMIT if kind_of(file) == "ipynb" else TEXT_LIMIT
        require_size(file.stat().st_size if file.is_file() else 0, limit)
        text, encoding = decode(read_bytes(file))
        own = start_reading(text, kind_of(file), MacroTable())[0].text
        sizes.append(len(own))
        require_size(sum(sizes), TEXT_LIMIT, "its text")
        if own.count("\n") > LINE_LIMIT:
            raise SymderiveError(f"its text is over the limit of {LINE_LIMIT:,} lines")
        written[file] = text
        return Decoded(marked_up(text, kind_of(file)), encoding)

    sizes: list[int] = []
    for path, title in files:
        reading = Inclusion(Settings(), [path.parent], load)
        reading.read(path)
        script.passages += [Heading(2, title, len(script.text))] * bool(title)
        script.add(reading, written)
    if sum(len(one.tokens) for one in script.passages if isinstance(one, Formula)) > FORMULA_LIMIT:
        raise SymderiveError(f"its formulas are over the limit of {FORMULA_LIMIT:,} tokens")
    directives = [one for one in script.passages if isinstance(one, Directive)]
    for one in directives[:_MOST_NOTES]:
        message = f"the directive `{one.text[:80]}` is ignored: only the key's count"
        script.note(one.start, "ignored-directive", message)
    script.passages = [one for one in script.passages if not isinstance(one, Directive)]
    return script


def ignored_settings(folders: Iterable[Path], own: Settings) -> list[Note]:
    """A note for each folder whose settings are not those of the key."""
    message = "the settings in this file are ignored: only the key's count"
    files = (folder / "pyproject.toml" for folder in folders if folder != own.folder)
    return [
        Note(shown(file), None, 1, "ignored-settings", message)
        for file in files
        if file.is_file() and not file.is_symlink() and _holds_settings(file)
    ]


def _holds_settings(file: Path) -> bool:
    with file.open("rb") as stream:
        return re.search(rb"tool\.symderive", stream.read(TEXT_LIMIT)) is not None


def _moved(passage: Passage, by: int) -> Passage:
    if isinstance(passage, Formula):
        passage = passage.changed(end=passage.end + by)
    if isinstance(passage, Formula | Directive):
        tokens = (Token(text, start + by, end + by) for text, start, end in passage.tokens)
        passage = passage.changed(tokens=tuple(tokens))
    return passage.changed(start=passage.start + by)
