"""Reading one file together with everything that it includes."""

from __future__ import annotations

import glob
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symderive.documents.passages import Document, Formula, Passage
from symderive.documents.sources import formats
from symderive.documents.sources.collector import Collector
from symderive.documents.sources.files import Decoded, kind_of, real, shown
from symderive.documents.sources.settings import Settings
from symderive.documents.sources.sites import FIRST_PAGE, configurations_for
from symderive.documents.sources.tex_vocabulary import KNOWN_PACKAGES, PACKAGES
from symderive.errors import SymderiveError
from symderive.latex.macros.table import MacroTable

DEPTH_LIMIT = 64
REPEAT_LIMIT = 50
# How much of the text before an included file is read as its context.
INHERITED_PASSAGES = 200

# What Markdown may bring in besides TeX, as its text or into its header.
_OTHER_KINDS = {
    "include": (*formats.MARKDOWN_KINDS, "rst"),
    "header": (*formats.MARKDOWN_KINDS, "html"),
}
_IN_PLACE = ("\\input", "\\include", "\\InputIfFileExists")


class Included(NamedTuple):
    document: Document
    children: tuple[Path, ...]


class _Open:
    """A file being read. `shared` counts its passages that are already in the running text."""

    def __init__(self, path: Path, out: Collector, folder: Path) -> None:
        self.path, self.out, self.folder = path, out, folder
        self.children: list[Path] = []
        self.before: list[Passage] = []
        self.shared = 0


class Inclusion:
    """One root's reading. No file outside `bounds` is opened."""

    def __init__(
        self, settings: Settings, bounds: list[Path], load: Callable[[Path], Decoded]
    ) -> None:
        self.load = load
        self.bounds = bounds
        self._top = min(bounds, key=lambda bound: len(bound.parts))
        self.table = MacroTable()
        self.found: dict[Path, Included] = {}
        self.collectors: list[tuple[Path, Collector]] = []
        self.preamble: list[Passage] = []
        # Every passage with its file, in the order of reading.
        self.order: list[tuple[Path, Passage]] = []
        self._running: list[Passage] = []
        self._open: list[_Open] = []
        self._times: Counter[Path] = Counter()
        self._reported: set[Path] = set()
        self._apply(settings)

    def _apply(self, settings: Settings) -> None:
        for name in settings.macros:
            path = real(settings.file.parent / name)
            try:
                if not path.is_relative_to(settings.repository or path):
                    raise SymderiveError("it is outside the repository")
                self.read(path, quiet=True)
            except SymderiveError as error:
                raise SymderiveError(f"{shown(settings.file)}: macros: {name}: {error}") from None
        for declaration in settings.declarations:
            out = Collector(f"symderive: {' '.join(declaration.split())}", self.table)
            out.comment(0, len(out.text))
            if out.remarks:
                raise SymderiveError(f"{shown(settings.file)}: {out.remarks[0].message}")
            self.preamble += out.passages
        self.found.clear()

    def read_site(self, page: Path) -> None:
        """Take the macros that a Markdown page has from its site or book, but nothing else."""
        files = configurations_for(page, self._top)
        is_bookdown = kind_of(page) == "rmd" and files
        files += [files[0].with_name(FIRST_PAGE)] if is_bookdown else []
        declarations = list(self.preamble)
        for file in map(real, files):
            if file != page and self._is_inside(file):
                with suppress(SymderiveError):  # the page is still read, with unknown commands
                    self.read(file, quiet=True)
        self.preamble = declarations
        self.found.clear()

    def read(self, path: Path, *, quiet: bool = False, folder: Path | None = None) -> None:
        self.read_text(self.load(path), kind_of(path), path, quiet, folder)

    def read_text(
        self,
        source: Decoded,
        kind: str,
        path: Path,
        quiet: bool = False,
        folder: Path | None = None,
    ) -> None:
        out, parts = formats.start_reading(source.text, kind, self.table, quiet)
        if source.encoding != "utf_8" and out.text.strip():
            _note_encoding(out, source.encoding)
        self.collectors.append((path, out))
        cells = formats.cells_of(parts)
        current = _Open(path, out, folder or path.parent)
        current.before = self._running[-INHERITED_PASSAGES:]
        self._open.append(current)
        try:
            formats.read_into(out, parts, self)
            self._share(current)
        finally:
            self._open.pop()
        if not quiet and path not in self._reported:
            self._reported.add(path)
            own = set(map(id, out.passages))
            preamble = [passage for passage in self.preamble if id(passage) not in own]
            inherited = (*preamble, *current.before[-INHERITED_PASSAGES:])
            document = Document(
                shown(path), out.text, tuple(out.passages), inherited, cells, tuple(out.remarks)
            )
            self.found[path] = Included(document, tuple(current.children))
        elif quiet:
            # A package's inner workings are not the author's to mend.
            is_package = kind in ("sty", "cls")
            remarks = tuple(r for r in out.remarks if r.code == "input-cycle" or not is_package)
            document = Document(shown(path), out.text, (), (), cells, remarks)
            self.found.setdefault(path, Included(document, tuple(current.children)))

    def _share(self, current: _Open) -> None:
        fresh = current.out.passages[current.shared :]
        current.shared += len(fresh)
        self.order += ((current.path, passage) for passage in fresh)
        (self.preamble if current.out.quiet else self._running).extend(fresh)

    def include(self, out: Collector, command: str, names: list[str], offset: int) -> None:
        current, name = self._open[-1], "/".join(filter(None, names)).strip('"')
        if name.startswith("|"):
            out.remark(offset, "refused-input", f"{command} names a shell command: it is not run")
            return
        path = self._locate(command, name, current)
        if path is None:
            if command not in PACKAGES and command != "\\InputIfFileExists":
                out.remark(offset, "missing-input", f"cannot find `{name}`, so it is not read")
            return
        if command in PACKAGES and (self._times[path] or path.stem in KNOWN_PACKAGES):
            return
        if refusal := self._refusal(path, command):
            out.remark(offset, refusal[0], f"`{name}` is not read: {refusal[1]}")
            return
        self._times[path] += 1
        self._share(current)
        quiet = out.quiet or command in PACKAGES or command == "header"
        moves = command not in _IN_PLACE and command not in PACKAGES
        length = len(self._running)
        try:
            self.read(path, quiet=quiet, folder=None if moves else current.folder)
        except SymderiveError as error:
            out.remark(offset, "refused-input", f"`{name}` is not read: {error}")
            return
        current.children.append(path)
        if not any(isinstance(passage, Formula) for passage in out.passages):
            # A file of notation, read before this one's first formula, is its context too.
            current.before += self._running[length:]

    def _locate(self, command: str, name: str, current: _Open) -> Path | None:
        """TeX looks from the root's folder. A chapter read without its root may be lower down."""
        if not name or "\0" in name:
            return None
        endings = [PACKAGES[command]] if command in PACKAGES else [".tex", ""]
        if command in _OTHER_KINDS:
            endings.reverse()
        folders = [current.folder, self._open[0].folder, current.path.parent]
        if command not in PACKAGES:
            folders += [above for above in current.path.parents if self._is_inside(above)]
        if command in _OTHER_KINDS and name.startswith("/"):  # from the root of the site
            site = [file.parent for file in configurations_for(current.path, self._top)[:1]]
            name, folders = name.lstrip("/"), site + folders
        for folder in dict.fromkeys(folders):
            for ending in endings:
                if os.path.isfile(candidate := folder / (name + ending)):
                    return real(candidate)
        return self._kept_apart(name + endings[0]) if command in PACKAGES else None

    def _kept_apart(self, name: str) -> Path | None:
        """A project may keep its styles in a folder of their own, which its build names to TeX."""
        root = self._open[0].folder
        for above in filter(self._is_inside, (root, root.parent) if "/" not in name else ()):
            found = [file for file in above.glob(f"*/{glob.escape(name)}") if file.is_file()]
            if len(found) == 1 and not any(found[0].parent.glob("*.tex")):
                return real(found[0])
        return None

    def _is_inside(self, path: Path) -> bool:
        return any(path.is_relative_to(bound) for bound in self.bounds)

    def _refusal(self, path: Path, command: str) -> tuple[str, str] | None:
        kinds = formats.TEX_KINDS + _OTHER_KINDS.get(command, ())
        if kind_of(path) not in kinds:
            return "refused-input", f"only {', '.join(f'.{kind}' for kind in kinds)} files are"
        if not self._is_inside(path):
            return "refused-input", "it is outside the repository and the folder being checked"
        if any(path == opened.path for opened in self._open):
            return "input-cycle", "it is already being read, so the files form a cycle"
        if len(self._open) >= DEPTH_LIMIT:
            return "refused-input", f"files nest past the limit of {DEPTH_LIMIT}"
        if self._times[path] >= REPEAT_LIMIT:
            return "refused-input", f"it is included past the limit of {REPEAT_LIMIT} times"
        return None


def _note_encoding(out: Collector, encoding: str) -> None:
    name = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}.get(encoding, encoding.upper())
    first = re.search(r"[^\0-\x7f]", out.text)
    message = (
        f"this file is not UTF-8, and was read as {name.replace('_', '-')}; "
        "if it is in another encoding, save it as UTF-8"
    )
    out.remark(first.start() if first else 0, "encoding", message)
