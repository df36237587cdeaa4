"""What the commands that edit a document share: writing it back, or showing the patch."""

from __future__ import annotations

import os
import sys
from difflib import diff_bytes, unified_diff
from pathlib import Path

from symderive.cli.files import replace_file
from symderive.documents.sources.files import decode, read_bytes
from symderive.errors import SymderiveError
from symderive.report.wording import printable


def write_back(path: Path, file: str, old: bytes, new: bytes) -> None:
    """Raises if the file no longer holds the `old` bytes. `file` is its name in messages."""
    try:
        is_unchanged = read_bytes(path) == old
    except SymderiveError as error:
        raise SymderiveError(f"{file}: {error}") from None
    if not is_unchanged:
        raise SymderiveError(f"{file} changed while it was being checked, so it is not written")
    replace_file(Path(file), new)


def show_patch(file: str, old: bytes, new: bytes) -> None:
    """In the file's own bytes, so that it applies. UTF-16 can only be shown, as text."""
    if b"\0" in old:
        old, new = (decode(version).text.encode() for version in (old, new))
    name = os.fsencode(file.lstrip("/")) + b"\t" * (" " in file)
    sys.stdout.flush()
    sys.stdout.buffer.writelines(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in diff_bytes(unified_diff, _lines(old), _lines(new), b"a/" + name, b"b/" + name)
    )
    sys.stdout.buffer.flush()


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _lines(data: bytes) -> list[bytes]:
    *whole, last = data.split(b"\n")
    return [line + b"\n" for line in whole] + [last] * bool(last)
