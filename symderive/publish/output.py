"""Put built files into a folder: all or none, and never over what someone else wrote."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from symderive.errors import SymderiveError

MANIFEST = ".symderive-build.json"


class Built(NamedTuple):
    """A file's bytes, and the name of the script that it is for; "" if it is for them all."""

    content: bytes
    script: str = ""


class Record(NamedTuple):
    digest: str
    script: str


class Leftovers(NamedTuple):
    """Files of an earlier build that this one does not write."""

    removed: list[str]
    kept: list[str]


def install(files: Mapping[str, Built], folder: Path, scripts: Collection[str]) -> Leftovers:
    """Write `files`, and remove what an earlier build of `scripts` wrote and this one does not.

    A compiled document stays, and so does whatever has been edited.
    """
    try:
        earlier = _read_manifest(folder)
        ours = {name for name, record in earlier.items() if _holds(folder / name, record.digest)}
        changed = [
            name for name in files if not _holds(folder / name, _digest(files[name].content))
        ]
        for name in changed:
            if os.path.lexists(folder / name) and name not in ours:
                cause = "was edited after it was built" if name in earlier else "is not ours"
                raise SymderiveError(
                    f"{folder / name}: this file {cause}, and build would overwrite it; "
                    "move it, or choose another folder with -o"
                )
        left = {name for name, record in earlier.items() if record.script in ("", *scripts)}
        left = {name for name in left - set(files) if (folder / name).exists()}
        stale = {name for name in left & ours if not _is_compiled(name)}
        records = {name: earlier[name] for name in ours - stale}
        records |= {name: Record(_digest(data), script) for name, (data, script) in files.items()}
        contents = {name: files[name].content for name in changed}
        _replace(contents | {MANIFEST: json.dumps(records, sort_keys=True).encode()}, folder)
        for name in stale:
            (folder / name).unlink()
    except OSError as error:
        raise SymderiveError(f"{error.filename or folder}: {error.strerror}") from error
    return Leftovers(sorted(stale), sorted(left - stale))


def _is_compiled(name: str) -> bool:
    return name.endswith(".pdf") and "/" not in name


def _replace(contents: Mapping[str, bytes], folder: Path) -> None:
    """Whatever can fail, such as a full disk, does so before the first file is replaced."""
    for name in contents:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".staging-") as staging:
        staged = {name: Path(staging, str(count)) for count, name in enumerate(contents)}
        for name, path in staged.items():
            path.write_bytes(contents[name])
        for name, path in staged.items():
            os.replace(path, folder / name)


def _read_manifest(folder: Path) -> dict[str, Record]:
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())
        records = {name: Record(*record) for name, record in listed.items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}
    root = folder.resolve()
    return {name: r for name, r in records.items() if (root / name).resolve().is_relative_to(root)}


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and _digest(path.read_bytes()) == digest


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
