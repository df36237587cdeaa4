"""Find lecture scripts and run them, turning a crash into a message with a place."""

from __future__ import annotations

import linecache
import os
import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from symderive.errors import SymderiveError


class ScriptError(SymderiveError):
    """A fault at a known line of a script."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        headline, *notes = cause.splitlines() or [""]
        source = linecache.getline(file, line).strip()
        lines = [f"{file}:{line}: {headline}", *[f"{line:>5} | {source}"] * bool(source)]
        super().__init__("\n".join([*lines, *(f"      = {note}" for note in notes)]))


def find_scripts(paths: Iterable[Path]) -> list[Path]:
    """Files in the order given; a folder's by name, without those that start with _ or a dot."""
    found: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir():
            scripts = sorted(path.glob("[!_.]*.py"))
            if not scripts:
                raise SymderiveError(f"{path}: this folder holds no Python scripts")
        elif not path.exists():
            raise SymderiveError(f"{path}: no such file or folder")
        elif path.suffix != ".py":
            raise SymderiveError(f"{path}: build runs .py scripts; documents go to symderive check")
        else:
            scripts = [path]
        for script in scripts:
            found.setdefault(script.resolve(), script)
    return list(found.values())


def run_script(script: Path) -> dict[str, Any]:
    """The script's globals, after running it as `python script` would."""
    # Figures are saved, so pyplot must not open a window.
    os.environ.setdefault("MPLBACKEND", "agg")
    try:
        with _importing_from(script.resolve().parent):
            return runpy.run_path(str(script), run_name="__main__")
    except ScriptError:
        raise
    except SyntaxError as error:
        file, line = error.filename or str(script), error.lineno or 1
        raise ScriptError(file, line, f"SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 1 for frame in frames if frame.filename == str(script)]
        raise ScriptError(str(script), lines[-1] if lines else 1, _cause(error)) from error


def _cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "the script exits here, before build can collect its derivations"
    if isinstance(error, SymderiveError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Helpers beside a script are forgotten afterwards: another folder may reuse their names."""
    path, loaded = list(sys.path), set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path[:] = path
        for name in set(sys.modules) - loaded:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == folder:
                del sys.modules[name]
