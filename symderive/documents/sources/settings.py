"""`[tool.symderive]` in pyproject.toml, and the bounds of a project."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from symderive.documents.sources.files import decode, read_bytes, shown
from symderive.errors import SymderiveError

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
        """A pattern matches a file or a folder above it; one with no slash, at any depth."""
        if self.folder is None or not path.is_relative_to(self.folder):
            return False
        parts = path.relative_to(self.folder).parts
        prefixes = ["/".join(parts[: end + 1]) for end in range(len(parts))]
        for written in self.exclude:
            pattern = written.removeprefix("./").strip("/")
            names = prefixes if "/" in written.rstrip("/") else parts
            for variant in (pattern, pattern.replace("**/", "")):
                if any(fnmatchcase(name, variant) for name in names):
                    return True
        return False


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
    return {key: tuple(table.get(key, ())) for key in _KEYS}
