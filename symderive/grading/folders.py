"""The submissions that a list of files and folders stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symderive.documents.sources.files import kind_of, real, shown
from symderive.documents.sources.formats import MARKDOWN_KINDS, TEX_DOCUMENTS
from symderive.errors import SymderiveError
from symderive.grading.scripts import TEXT_LIMIT
from symderive.latex.tokens.lexer import word_set

_READ = (*TEX_DOCUMENTS, *MARKDOWN_KINDS, "txt", "rst", "ipynb")
# Work in one of these gets a row that says that it was not read.
_UNREAD = word_set("pdf doc docx odt rtf pages html jpg jpeg png heic zip typ org lyx py m")
_INCLUDES = re.compile(rb"\\(?:input|include|subfile)\s*\{([^{}\n]{1,200})\}")
_ONE_QUESTION = re.compile(
    r"(?i)(?:q|p|ex|prob|problem|question|exercise|task)[-_ ]?(\d{1,2}[a-h]?)"
)
_NO_WORK = re.compile(r"(?i)readme|licen[sc]e|requirements|macros|preamble")


class Submission(NamedTuple):
    """Each file has the title that its name gives it. `others` are the other submissions."""

    name: str
    files: tuple[tuple[Path, str], ...] = ()
    problem: str = ""
    others: frozenset[Path] = frozenset()

    def may_not_read(self, path: Path, key: Collection[Path]) -> bool:
        """Its own folder may hold the key, other submissions, and folders of those."""
        own = [file for file, _ in self.files]
        if path in own:
            return False
        folders = {other.parent for other in self.others} - {own[0].parent, *own[0].parents}
        return path in key or path in self.others or not folders.isdisjoint(path.parents)


def find_submissions(paths: Iterable[Path], key: Collection[Path]) -> list[Submission]:
    """The files of the `key` are passed over in a folder. Raises if a path does not exist."""
    found: dict[str, Submission] = {}
    for given in paths:
        if not os.path.lexists(given):
            raise SymderiveError(f"{given}: no such file or folder")
        if given.is_dir():
            inside = list(_in_folder(real(given), real(given), key))
        else:
            inside = [_of_file(real(given.parent) / given.name, real(given.parent))]
        found |= {one.name: one for one in inside or [_empty(real(given))] if one.name not in found}
    files = frozenset(path for one in found.values() for path, _ in one.files)
    return [one._replace(others=files) for one in found.values()]


def _empty(folder: Path) -> Submission:
    return Submission(shown(folder), problem="the folder holds no document that can be read")


def _of_file(path: Path, folder: Path) -> Submission:
    if not real(path).is_relative_to(folder) or (path.is_symlink() and real(path).parent == folder):
        return Submission(shown(path), problem="it is a link to another file, which is not read")
    if kind_of(path) not in _READ:
        return Submission(shown(path), problem=f"{path.suffix or 'such'} files are not read")
    return Submission(shown(path), ((real(path), ""),))


def _in_folder(folder: Path, top: Path, key: Collection[Path]) -> Iterator[Submission]:
    try:
        listed = sorted(one for one in folder.iterdir() if not one.name.startswith((".", "__")))
    except OSError as error:
        yield Submission(shown(folder), problem=f"cannot be listed: {error.strerror}")
        return
    folders = [one for one in listed if one.is_dir()]
    files = [one for one in listed if one not in folders and not _NO_WORK.fullmatch(one.stem)]
    documents = [one for one in files if kind_of(one) in _READ and one not in key]
    included = _included(documents, is_shared=folder == top)
    roots = [one for one in documents if one not in included]
    numbers = [_ONE_QUESTION.fullmatch(one.stem) for one in roots]
    is_split = len(roots) > 1 and all(numbers) and not any(one.is_symlink() for one in roots)
    if is_split:
        titles = (f"Problem {number[1]}" for number in numbers if number)
        yield Submission(shown(folder), tuple(zip(roots, titles, strict=True)))
    else:
        yield from (_of_file(one, folder) for one in roots)
    # What else one student's folder holds is no work of its own, unless it is a document.
    is_personal = is_split or (len(roots) == 1 and (folder != top or bool(included)))
    stems = {one.stem for one in files if kind_of(one) in _READ}
    unread = [one for one in files if kind_of(one) in _UNREAD and one.stem not in stems]
    if not is_personal:
        unread = [one for one in unread if not _is_shown_by(one, roots)]
        yield from (_of_file(one, folder) for one in unread)
    for inner in folders:
        if inner.is_symlink():
            yield Submission(shown(inner), problem="it is a link to a folder, which is not read")
        elif not (is_personal and any(inner in one.parents for one in included)):
            found = [one for one in _in_folder(inner, top, key) if one.files or not is_personal]
            is_keys = any(inner in path.parents for path in key)
            yield from found or [_empty(inner)] * (folder == top and not (is_keys or is_personal))


def _head(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return file.read(TEXT_LIMIT)
    return b""


def _is_shown_by(picture: Path, documents: Sequence[Path]) -> bool:
    is_picture = kind_of(picture) in ("jpg", "jpeg", "png")
    return is_picture and any(os.fsencode(picture.name) in _head(one) for one in documents)


def _included(documents: Sequence[Path], is_shared: bool) -> set[Path]:
    """In a folder that students share, nobody may take another's file for a part of their own."""
    heads = {one: _head(one) for one in documents if kind_of(one) in TEX_DOCUMENTS}
    found: set[Path] = set()
    for path, head in heads.items():
        names = (name.decode("utf-8", "replace") for name in _INCLUDES.findall(head))
        found |= {path.parent / (name + ".tex" * ("." not in name[-5:])) for name in names} - {path}
    whole = {
        one
        for one, head in heads.items()
        if b"\\documentclass" in head and b"{subfiles}" not in head
    }
    found -= whole
    roots = set(documents) - found
    return found if roots and (not is_shared or (len(roots) == 1 and roots <= whole)) else set()
