"""Replacing a user's file, and telling an earlier report from a file that is not ours."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from symderive.errors import SymderiveError

_SAMPLE = 1 << 16
_SUMMARY = rb"[\d,]+ files?, [\d,]+ steps?[:;.\r\n]"
_FIRST_LINE = rb"[^\n]*: (?:[a-z-]+|\w+\[[a-z-]+\]): |::(?:error|warning|notice) |" + _SUMMARY
_PAGE = rb"<!DOCTYPE html>.{0,500}<title>symderive: "
_JSON = rb'\{\s*"schema": \d+,\s*"steps": \['


def require_replaceable(path: Path) -> None:
    """Raises unless `-o` would lose nothing but an earlier report."""
    try:
        if path.is_dir():
            raise SymderiveError(f"-o {path}: this is a folder; name a file")
        if path.is_file() and path.stat().st_size and not _is_report(path):
            raise SymderiveError(
                f"-o {path}: this file is not a symderive report, so it is not replaced; "
                "move it, or choose another name"
            )
    except OSError as error:
        raise SymderiveError(f"-o {path}: {error.strerror}") from None


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_SAMPLE).lstrip()
        file.seek(max(0, path.stat().st_size - _SAMPLE))
        tail = file.read()
    if re.match(_JSON, head) or re.match(_PAGE, head, re.DOTALL):
        return True
    return bool(re.match(_FIRST_LINE, head) and re.search(rb"(?m)^" + _SUMMARY, tail))


def replace_file(path: Path, data: bytes) -> None:
    """All or nothing: a reader sees the old file or the new one, with its mode and its owner."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/null
            path.write_bytes(data)
            return
        target = path.resolve()
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise SymderiveError(f"{path}: cannot be written: it is read-only")
        draft = target.with_name(f".symderive-{os.getpid()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    _copy_owner(target, draft)
                    shutil.copystat(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.utime(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SymderiveError(f"{path}: cannot be written: {error.strerror}") from None


def _copy_owner(source: Path, draft: Path) -> None:
    old, new = source.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError as error:
            raise OSError(error.errno, "its owner or group could not be kept") from None
