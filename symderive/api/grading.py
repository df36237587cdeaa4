"""`grade`: one submission marked against a key."""

from __future__ import annotations

import os
from pathlib import Path

from symderive.errors import SymderiveError
from symderive.grading.folders import find_submissions
from symderive.grading.key import load_key
from symderive.grading.marking import mark_submission
from symderive.grading.results import Result


def grade(reference: str | os.PathLike[str], submission: str | os.PathLike[str]) -> list[Result]:
    """Mark a file, or a student's folder, with one result for each question of the key.

    A result is a dict, as in the JSON of `symderive grade`, whose keys are attributes too. Raises
    SymderiveError if the key cannot be read, or if a path does not exist.
    """
    if not all(isinstance(path, str | os.PathLike) for path in (reference, submission)):
        raise SymderiveError("grade takes the paths of a key and of a submission")
    key = load_key(Path(reference))
    found = find_submissions([Path(submission)], key.paths)
    return [result for one in found for result in mark_submission(key, one).results()]
