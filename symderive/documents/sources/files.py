"""Files on disk: which there are, and their text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from symderive.documents.sources.formats import KINDS
from symderive.errors import SymderiveError

SIZE_LIMIT = 20_000_000

_GENERATED = frozenset(["node_modules", "site-packages", "__pycache__", "_site", "_build", "_book"])


class Decoded(NamedTuple):
    """`text` has no byte-order mark; `encoding` is the one that it came in."""

    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    if len(data) > SIZE_LIMIT:
        raise SymderiveError(f"the file is over the limit of {SIZE_LIMIT // 10**6} MB")
    # With no sample to judge by, the library cannot take dense mathematics for garbled text.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=0,
    ).best()
    if match is None or "\0" in str(match):
        line = data.count(b"\n", 0, max(data.find(b"\0"), 0)) + 1
        raise SymderiveError(f"this is not text, for line {line} holds a NUL: save it as UTF-8")
    return Decoded(str(match), match.encoding)


def read_bytes(path: Path) -> bytes:
    """Of a regular file only, since a pipe or a device may never end."""
    try:
        if not path.is_file():
            raise SymderiveError(
                "not a regular file" if path.exists() else "no such file or folder"
            )
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, SIZE_LIMIT) + 1)
    except OSError as error:
        raise SymderiveError(f"cannot be read: {error.strerror}") from None


def kind_of(path: Path) -> str:
    return path.suffix[1:].lower()


def real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """A name that opens from the working folder."""
    here = real(".")
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def documents_under(folder: Path, unlisted: list[OSError]) -> Iterator[Path]:
    """In a fixed order, without hidden and generated folders. Failures go to `unlisted`."""
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "."
            and name not in _GENERATED
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        for name in sorted(names):
            if name[0] != "." and kind_of(Path(name)) in KINDS:
                yield Path(parent, name)
