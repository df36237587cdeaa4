"""The documents in a folder, and what is left out of it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symderive.documents.sources.files import decode, kind_of, read_bytes, real
from symderive.documents.sources.formats import KINDS
from symderive.errors import SymderiveError
from symderive.latex.tokens.lexer import word_set

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    # The patterns of each ignore file, with the folder that they count from, outermost first.
    Ignores = list[tuple[Path, GitIgnoreSpec]]

_GENERATED = word_set("node_modules site-packages __pycache__ _site _build _book")
_UNREAD_KINDS = word_set("org typ adoc asciidoc mdx jmd rtex lyx tm docx doc odt rtf pptx nb")
# Most files of these kinds are no documents, so they count only if they show mathematics.
_SELDOM_DOCUMENTS = ("py", "txt")
_MATHEMATICS = re.compile(
    rb":math:|\.\. +math::|```\{?math|\{math\}`|\$\$|\\begin\{(?:align|equation)"
    rb"|\$[^$\n]{1,300}=[^$\n]{1,300}\$"
)
_FOLDERS_SAMPLED = 200


class Entry(NamedTuple):
    """A file to check, or else a path that is left out, with the code and words of its note."""

    path: Path
    code: str = ""
    message: str = ""


def entries_of(top: Path, repository: Path | None) -> Iterator[Entry]:
    """In a fixed order. Hidden and generated folders are passed over."""
    unlisted: list[OSError] = []
    ignores = {top: _ignores_above(top, repository)}
    for parent, folders, names in os.walk(top, onerror=unlisted.append):
        here = Path(parent)
        patterns = ignores.pop(here) + (_ignores_in(here, ".gitignore") if repository else [])
        yield from _files(here, names, top)
        for name in (candidates := _own_folders(here, folders)):
            folder = here / name
            if _is_ignored(folder, patterns):
                left_out = Entry(folder, "excluded", "not checked: Git ignores this folder")
            elif not folder.is_symlink():
                ignores[folder] = patterns
                continue
            elif real(folder).is_relative_to(top):
                continue
            else:
                message = "not checked: it links out of the folder; name it to check it"
                left_out = Entry(folder, "refused-input", message)
            if _holds_documents(folder):
                yield left_out
        folders[:] = [name for name in candidates if here / name in ignores]
    for error in unlisted:
        yield Entry(Path(error.filename), "unreadable-file", f"cannot be listed: {error.strerror}")


def _own_folders(parent: Path, names: list[str]) -> list[str]:
    return sorted(
        name
        for name in names
        if name[0] != "."
        and name not in _GENERATED
        and not os.path.exists(parent / name / "pyvenv.cfg")
    )


def _files(folder: Path, names: list[str], top: Path) -> Iterator[Entry]:
    files = [folder / name for name in sorted(names) if name[0] != "."]
    # A file that shares a document's name was most likely made from it.
    sources = {file.stem for file in files if kind_of(file) in KINDS}
    for file in files:
        kind = kind_of(file)
        if kind in _SELDOM_DOCUMENTS and not _shows_mathematics(file):
            continue
        if kind in KINDS and real(file).is_relative_to(top):
            yield Entry(file)
        elif kind in KINDS:
            yield Entry(file, "refused-input", "not checked: it links out of the folder")
        elif kind == "txt":
            yield Entry(file, "unread-kind", "not checked: name a .txt file to read it as Markdown")
        elif kind in _UNREAD_KINDS and file.stem not in sources:
            yield Entry(file, "unread-kind", f"not checked: {file.suffix} files are not read")


def _shows_mathematics(file: Path) -> bool:
    with suppress(SymderiveError):
        return _MATHEMATICS.search(read_bytes(file)) is not None
    return False


def _holds_documents(folder: Path) -> bool:
    """A folder of data may be vast, so only its first subfolders are looked at."""
    for parent, folders, names in islice(os.walk(folder), _FOLDERS_SAMPLED):
        folders[:] = _own_folders(Path(parent), folders)
        if any(kind_of(Path(name)) in KINDS and not name.endswith(".py") for name in names):
            return True
    return False


def patterns_of(lines: list[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _ignores_in(folder: Path, name: str) -> Ignores:
    with suppress(SymderiveError, ValueError):  # with no usable patterns, all is checked
        lines = decode(read_bytes(folder / name)).text.splitlines()
        if any(line.strip() and line[0] != "#" for line in lines):
            return [(folder, patterns_of(lines))]
    return []


def _ignores_above(top: Path, repository: Path | None) -> Ignores:
    """A folder that is named is checked, even if Git ignores it."""
    if repository is None:
        return []
    ignores = _ignores_in(repository, ".git/info/exclude")
    for folder in reversed(top.parents):
        ignores += _ignores_in(folder, ".gitignore") if folder.is_relative_to(repository) else []
    return [] if top != repository and _is_ignored(top, ignores) else ignores


def _is_ignored(folder: Path, ignores: Ignores) -> bool:
    for base, patterns in reversed(ignores):
        verdict = patterns.check_file(f"{folder.relative_to(base).as_posix()}/").include
        if verdict is not None:
            return verdict
    return False
