"""Run a script, and collect what it has to publish."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path
from typing import Any

from symderive.api.derivation import Derivation
from symderive.api.publishing import Lecture
from symderive.api.trying import numeric_run
from symderive.errors import SymderiveError
from symderive.publish.blocks import Chapter
from symderive.publish.scripts import ScriptError, run_script


def chapters_of(script: Path) -> list[Chapter]:
    """The script's lectures; if it has none, one made of the derivations that it names."""
    names = run_script(script)
    stem = _slug(script.stem).lstrip("0123456789_") or "lecture"
    lectures = list(dict.fromkeys(v for v in names.values() if isinstance(v, Lecture)))
    return [
        Chapter(stem + f"_{at + 1}" * bool(at), lecture.title, tuple(lecture.blocks))
        for at, lecture in enumerate(lectures or [_implied_lecture(script, names)])
    ]


def _implied_lecture(script: Path, names: dict[str, Any]) -> Lecture:
    """The docstring gives the title and the opening words, and every second step is a blank."""
    derivations = {id(v): (name, v) for name, v in names.items() if isinstance(v, Derivation)}
    if not derivations:
        raise SymderiveError(
            f"{script}: nothing to publish; give a name to a symderive.Lecture or to a derivation, "
            "as in best = symderive.minimize(loss, x)"
        )
    title, _, opening = (names.get("__doc__") or script.stem).strip().partition("\n")
    try:
        lecture = Lecture(title.removesuffix("."))
        lecture.say(opening)
        for name, derivation in derivations.values():
            lecture.show(
                derivation, blanks=range(2, len(derivation.steps) + 1, 2), name=_slug(name)
            )
            lecture.blocks += numeric_run(derivation.worked, _slug(name))
    except ScriptError:
        raise
    except SymderiveError as error:
        raise SymderiveError(f"{script}: {error}") from error
    return lecture


def _slug(name: str) -> str:
    """Safe in TeX's file names, and importable."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "_", letters)
