"""Files on disk: their names and their text."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from symderive.errors import SymderiveError

SIZE_LIMIT = 20_000_000
# A notebook is mostly plots. Its text is held to the usual limit.
_NOTEBOOK_LIMIT = 500_000_000


class Decoded(NamedTuple):
    """`text` has no byte-order mark; `encoding` is the one that it came in."""

    text: str
    encoding: str


def require_size(size: int, limit: int = SIZE_LIMIT, what: str = "the file") -> None:
    if size > limit:
        raise SymderiveError(f"{what} is over the limit of {limit // 10**6} MB")


def decode(data: bytes) -> Decoded:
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
        size = path.stat().st_size
        require_size(size, _NOTEBOOK_LIMIT if kind_of(path) == "ipynb" else SIZE_LIMIT)
        with path.open("rb") as file:
            return file.read(size + 1)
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
