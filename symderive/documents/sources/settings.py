"""`[tool.symderive]` in pyproject.toml, and the bounds of a project."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symderive.documents.sources.files import decode, read_bytes, shown
from symderive.documents.sources.folders import patterns_of
from symderive.errors import SymderiveError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_KEYS = ("exclude", "macros", "declarations")


class Settings(NamedTuple):
    """`folder` is where pyproject.toml is, and paths count from there."""

    folder: Path | None = None
    repository: Path | None = None
    exclude: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    declarations: tuple[str, ...] = ()

    @property
    def file(self) -> Path:
        return (self.folder or Path()) / "pyproject.toml"

    def excludes(self, path: Path) -> bool:
        """The patterns are those of a .gitignore file."""
        if not self.exclude or self.folder is None or not path.is_relative_to(self.folder):
            return False
        name = path.relative_to(self.folder).as_posix() + "/" * os.path.isdir(path)
        return _exclusions(self.exclude).match_file(name)


@cache
def _exclusions(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return patterns_of([re.sub(r"^\./", "/", pattern) for pattern in patterns])


def settings_for(folder: Path, known: dict[Path, Settings]) -> Settings:
    """The nearest settings at or above a folder, within its repository."""
    if folder not in known:
        if any(os.path.exists(folder / mark) for mark in (".git", ".hg")):
            found = Settings(repository=folder)
        else:
            found = Settings() if folder == folder.parent else settings_for(folder.parent, known)
        if (table := _table(folder / "pyproject.toml")) is not None:
            found = Settings(folder, found.repository or folder, *(table[key] for key in _KEYS))
        known[folder] = found
    return known[folder]


def _table(file: Path) -> dict[str, tuple[str, ...]] | None:
    if not os.path.isfile(file):
        return None
    try:
        text = decode(read_bytes(file)).text
        if "tool.symderive" not in text:
            return None
        import tomllib  # a twentieth of a short check, which most runs need not pay

        table = tomllib.loads(text).get("tool", {}).get("symderive")
    except (ValueError, RecursionError, AttributeError) as error:
        hint = "; put LaTeX in 'single quotes'" if "Unescaped" in str(error) else ""
        raise SymderiveError(f"{shown(file)}: {error}{hint}") from None
    if not isinstance(table, dict):
        return None
    for key, value in table.items():
        place = f"{shown(file)}: `{key}` in [tool.symderive]"
        if key not in _KEYS:
            raise SymderiveError(f"{place} is unknown; the keys are {', '.join(_KEYS)}")
        if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            raise SymderiveError(f"{place} must be a list of strings")
        if not all(item.replace("\n", "").isprintable() for item in value):
            raise SymderiveError(f"{place} holds a control character; put LaTeX in 'single quotes'")
    try:
        if table.get("exclude"):
            _exclusions(tuple(table["exclude"]))
    except (ValueError, re.error) as error:
        raise SymderiveError(f"{shown(file)}: `exclude` in [tool.symderive]: {error}") from None
    return {key: tuple(table.get(key, ())) for key in _KEYS}
