"""`symderive fill`: derivations written into the documents that ask for them."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

from symderive.api.checking import left_out
from symderive.api.filling import Filling
from symderive.cli.editing import say, show_patch, write_back
from symderive.errors import SymderiveError
from symderive.report.records import UNREADABLE
from symderive.report.terminal import note_text
from symderive.report.wording import counted

_DESCRIPTION = r"""Write the judged steps of a derivation below each comment that asks for one:

  % symderive: derive \nabla_w J(w)
  % symderive: derive \min_w J(w); brief; label=eq:ridge
  <!-- symderive: derive X^T X w = X^T y for w -->

Steps that were written earlier are refreshed, unless you have edited them.
The exit code is 0, or 1 if a request could not be met, or 2 if a file could
not be read or written."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = _DESCRIPTION
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a document, or a folder of them")
    parser.add_argument("--diff", action="store_true", help="print the patch, and write nothing")


def run(arguments: argparse.Namespace) -> int:
    if "" in arguments.paths or "-" in arguments.paths:
        raise SymderiveError("fill needs files or folders; the working folder is `.`")
    filling = Filling([Path(path) for path in arguments.paths])
    notes = [note for note in left_out(filling.project) if note.code in (UNREADABLE, "excluded")]
    for note in notes:
        say(note_text(note))
    has_failed = any(note.code == UNREADABLE for note in notes)
    outcomes = []
    for path, file in filling.files().items():
        try:
            if arguments.diff:
                show_patch(file.name, file.old, file.new)
            elif file.new != file.old:
                write_back(path, file.name, file.old, file.new)
        except SymderiveError as error:
            say(f"error: {error}")
            has_failed = True
            continue
        outcomes += file.outcomes
        for outcome in file.outcomes:
            for message in outcome.messages(is_written=not arguments.diff):
                say(message)
    counts = Counter(outcome.state for outcome in outcomes)
    wording = {"written": "to write", "refreshed": "to refresh"} if arguments.diff else {}
    tally = ", ".join(f"{count} {wording.get(state, state)}" for state, count in counts.items())
    say(counted(len(outcomes), "request") + f": {tally}" * bool(tally))
    return 2 if has_failed else int("not met" in counts)
