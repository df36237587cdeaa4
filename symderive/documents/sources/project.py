"""The documents that a list of files and folders stands for, each read once and in its context."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from symderive.documents.passages import Document, Formula
from symderive.documents.sources.files import (
    Decoded,
    decode,
    kind_of,
    read_bytes,
    real,
    require_size,
    shown,
)
from symderive.documents.sources.folders import entries_of
from symderive.documents.sources.formats import ENDINGS, TEX_DOCUMENTS, TEX_KINDS, guess_kind
from symderive.documents.sources.inclusion import Included, Inclusion
from symderive.documents.sources.settings import Settings, settings_for
from symderive.errors import SymderiveError
from symderive.latex.macros.table import MacroTable

STDIN = "<stdin>"

_CLASS = re.compile(r"(?m)^[^%\n\\]*+\\documentclass\b(?!\s*(?:\[[^\]]*\])?\s*\{subfiles\})")
_NAMED_ROOT = re.compile(r"(?i)%\s*!\s*TeX root\s*=\s*([^\r\n]*\S)|\[([^\]\n]+)\]\s*\{subfiles\}")
_ROOT_WORDS = re.compile(rb"\\documentclass|[Rr][Oo][Oo][Tt]\s*=")
_FOLDERS_ABOVE = 4


class Skipped(NamedTuple):
    """A path that gave no Document. Only `unreadable-file` is a failure."""

    file: str
    code: str
    message: str


class Project:
    """`touched` holds every file that the result rests on, and `contents` the bytes read.

    Bytes that are given at the start stand in for those files.
    """

    def __init__(self, contents: dict[Path, bytes] | None = None) -> None:
        self.documents: dict[Path, Document] = {}
        self.skipped: list[Skipped] = []
        self.touched: set[Path] = set()
        self.inclusions: dict[Path, Inclusion] = {}
        self.contents = dict(contents or {})
        self._settings: dict[Path, Settings] = {}
        self._readings: dict[tuple[Path, Path], Inclusion] = {}
        self._roots: dict[Path, list[Path]] = {}
        self._heads: dict[Path, str] = {}
        self._noted: set[tuple[Path, str]] = set()

    def add(self, paths: Iterable[Path]) -> None:
        targets: dict[Path, Path] = {}
        named = set()
        for path in paths:
            named.add(real(path))
            for file, bound in self._files(path):
                targets.setdefault(file, bound)
        readings: dict[Path, dict[Path, Included]] = {}
        for file, bound in targets.items():
            try:
                self.inclusions[file] = self._reading_of(file, bound)
                readings[file] = self.inclusions[file].found
            except SymderiveError as error:
                self._skip(file, str(error))
        # A file that another includes is best read there, where it has its macros and context.
        for found in sorted(readings.values(), key=len, reverse=True):
            for file in found.keys() & readings.keys():
                if len(found) > len(readings[file]) and not self._is_root(file):
                    readings[file] = found
        for file, found in readings.items():
            document = found[file].document
            if kind_of(file) != "py" or file in named or _says_anything(document):
                self.documents[file] = document
        for file, found in readings.items():
            self._add_children(file, found)

    def add_stream(self, data: bytes, kind: str | None, folder: Path | None = None) -> None:
        here = folder or real(".")
        try:
            require_size(len(data))
            source, settings = decode(data), settings_for(here, self._settings)
            reading = self.inclusions[here / STDIN] = self._inclusion(settings, here)
            reading.read_text(source, kind or guess_kind(source.text), here / STDIN)
        except SymderiveError as error:
            self._skip(here / STDIN, str(error))
        else:
            self.documents[here / STDIN] = reading.found[here / STDIN].document
            self._add_children(here / STDIN, reading.found)

    def macros_in(self, folder: Path) -> MacroTable:
        """What the macro files of a folder's `[tool.symderive]` define."""
        return self._inclusion(settings_for(real(folder), self._settings), real(folder)).table

    def _skip(self, path: Path, message: str, code: str = "unreadable-file") -> None:
        if (path, code) not in self._noted:
            self._noted.add((path, code))
            self.skipped.append(Skipped(shown(path), code, message))

    def _files(self, given: Path) -> Iterator[tuple[Path, Path]]:
        """Each file to check, with the folder being checked."""
        path = real(given)
        if not os.path.isdir(path):
            if self._admits(path):
                yield path, path.parent
            return
        entries = list(entries_of(path, self._settings_of(path).repository))
        if not entries:
            self._skip(path, f"it holds no {ENDINGS} document", "empty-folder")
        for file, code, message in entries:
            if not code and self._admits(file):
                yield real(file), path
            elif code and not self._settings_of(file.parent).excludes(file):
                self._skip(file, message, code)

    def _settings_of(self, folder: Path) -> Settings:
        try:
            return settings_for(folder, self._settings)
        except SymderiveError:
            return Settings()  # reported when a file is read

    def _admits(self, file: Path) -> bool:
        """Whether the settings let a file be checked. If not, it is noted."""
        settings = self._settings_of(file.parent)
        if is_excluded := settings.excludes(file):
            self.touched.add(settings.file)
            self._skip(file, f"not checked: {shown(settings.file)} excludes it", "excluded")
        return not is_excluded

    def _add_children(self, file: Path, found: dict[Path, Included]) -> None:
        pending, seen = [file], {file}
        for parent in pending:
            children = [child for child in found[parent].children if child not in seen]
            seen.update(children)
            pending += children
            for child in children:
                document = found[child].document
                if _says_anything(document) and self._admits(child):
                    self.documents.setdefault(child, document)

    def _inclusion(self, settings: Settings, *bounds: Path) -> Inclusion:
        self.touched.update([settings.file] if settings.folder else [])
        every = [*bounds, *filter(None, [settings.repository])]
        return Inclusion(settings, every, self._load)

    def _load(self, file: Path) -> Decoded:
        self.touched.add(file)
        if file not in self.contents:
            self.contents[file] = read_bytes(file)
        return decode(self.contents[file])

    def _read(self, file: Path, bound: Path) -> Inclusion:
        if (file, bound) not in self._readings:
            reading = self._inclusion(settings_for(file.parent, self._settings), bound, file.parent)
            if kind_of(file) not in TEX_KINDS:
                reading.read_site(file)
            reading.read(file)
            self._readings[file, bound] = reading
        return self._readings[file, bound]

    def _reading_of(self, file: Path, bound: Path) -> Inclusion:
        if kind_of(file) not in TEX_DOCUMENTS or self._is_root(file):
            return self._read(file, bound)
        settings, lender = settings_for(file.parent, self._settings), None
        for root in self._possible_roots(file, settings):
            try:
                reading = self._read(root, bound)
            except SymderiveError:
                continue
            if file in reading.found:
                return reading
            mention = (
                rf"%[%\s]*\\(?:input|include|subfile)\{{(?:[^{{}}]*/)?{re.escape(file.stem)}\b"
            )
            remarks = (remark for one in reading.found.values() for remark in one.document.remarks)
            is_incomplete = any(remark.code == "missing-input" for remark in remarks)
            if lender is None and (is_incomplete or re.search(mention, self._head(root))):
                lender = reading
        if lender is None:
            return self._read(file, bound)
        # Its root has it commented out, or reaches it through a file that is missing.
        reading = self._inclusion(settings, *lender.bounds)
        reading.table, reading.preamble = lender.table.copy(), list(lender.preamble)
        reading.read(file)
        return reading

    def _possible_roots(self, file: Path, settings: Settings) -> Iterator[Path]:
        folders = []
        for folder in islice(file.parents, None if settings.repository else _FOLDERS_ABOVE):
            folders.append(folder)
            if folder == settings.repository:
                break
        if named := _NAMED_ROOT.search(self._head(file)[:2000].replace("\0", "")):
            name = named[1] or named[2]
            root = real(file.parent / (name + ".tex" * (kind_of(Path(name)) not in TEX_DOCUMENTS)))
            if root.is_relative_to(folders[-1]):
                yield root
        for folder in folders:
            if folder not in self._roots:
                listed = sorted(folder.glob("*.*")) if os.access(folder, os.R_OK) else []
                files = [file for file in listed if kind_of(file) in TEX_DOCUMENTS]
                self._roots[folder] = [f for f in files if not f.is_symlink() and self._is_root(f)]
            yield from self._roots[folder]

    def _is_root(self, file: Path) -> bool:
        return _CLASS.search(self._head(file)) is not None

    def _head(self, file: Path) -> str:
        if file not in self._heads:
            try:
                data = self.contents[file] if file in self.contents else read_bytes(file)
                matters = _ROOT_WORDS.search(data.replace(b"\0", b""))  # in UTF-16 too
                self._heads[file] = (
                    decode(data).text[:50_000].replace("\r", "\n") if matters else ""
                )
            except SymderiveError:
                self._heads[file] = ""  # reported if it is a file to check
        return self._heads[file]


def _says_anything(document: Document) -> bool:
    return bool(document.remarks) or any(isinstance(p, Formula) for p in document.passages)
