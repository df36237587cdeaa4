"""`symderive grade`."""

from __future__ import annotations

import argparse
import json
import os
from pathlib import Path

from symderive.cli.files import replace_file, require_replaceable
from symderive.cli.markers import mark_all
from symderive.cli.output import terminal_look
from symderive.documents.sources.files import shown
from symderive.errors import SymderiveError
from symderive.grading.folders import find_submissions
from symderive.grading.key import load_key
from symderive.grading.results import Gradebook
from symderive.grading.tables import summary, table_csv, table_text
from symderive.report.terminal import PLAIN, Look

_DESCRIPTION = r"""Mark homework against a key. No code in either is run.

The key is an ordinary document. A heading or item such as "Problem 2" starts a
question, whose answer is its \boxed formula, or else its last. Each answer of a
submission is right, wrong, missing or unchecked.

The exit code is 0 whatever the marks, and 2 if the key cannot be read."""
_EXAMPLES = """examples:
  symderive grade key.tex submissions/
  symderive grade key.tex submissions/ --format csv -o marks.csv
  symderive grade key.md ada.txt --format html -o feedback.html"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description, parser.epilog = _DESCRIPTION, _EXAMPLES
    add = parser.add_argument
    add("reference", metavar="REFERENCE", help="the key")
    add("submissions", nargs="+", metavar="SUBMISSION", help="a file, or a folder of them")
    add("--format", choices=["text", "json", "csv", "html"], default="text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the marks to this file")
    add("-j", "--jobs", type=int, default=0, metavar="N", help="processes (default: all cores)")
    add(
        "--timeout",
        type=float,
        default=120,
        metavar="SECONDS",
        help="leave a submission unchecked after this long (default: 120)",
    )


def run(arguments: argparse.Namespace) -> int:
    _validate(arguments)
    key = load_key(Path(arguments.reference))
    found = find_submissions(map(Path, arguments.submissions), key.paths)
    if output := arguments.output:
        found = [one for one in found if one.name != shown(output.resolve())]
    sheets = mark_all(key, found, arguments.jobs, arguments.timeout)
    labels = tuple(question.stretch.number for question in key.questions)
    book = Gradebook(shown(key.path), labels, tuple(sheets), tuple(key.script.notes))
    if output is None:
        print(_rendered(book, arguments.format, terminal_look()), flush=True)
    else:
        text = _rendered(book, arguments.format, PLAIN) + "\n"
        _require_free(output)
        replace_file(output, text.encode("utf-8", "backslashreplace"))
        print(summary(book), flush=True)
    return 0


def _rendered(book: Gradebook, kind: str, look: Look) -> str:
    if kind == "html":
        from symderive.grading.page import page

        return page(book)
    if kind == "json":
        return json.dumps(book.to_json())
    return table_csv(book) if kind == "csv" else table_text(book, look)


def _validate(arguments: argparse.Namespace) -> None:
    if "" in (arguments.reference, *arguments.submissions):
        raise SymderiveError("a path is empty; the working folder is `.`")
    if arguments.jobs < 0:
        raise SymderiveError("--jobs cannot be negative")
    if not 0 < arguments.timeout < 10**6:
        raise SymderiveError("--timeout must be a positive number of seconds")
    if output := arguments.output:
        if not os.path.isdir(output.parent):
            raise SymderiveError(f"-o {output}: the folder {output.parent} does not exist")
        _require_free(output)


def _require_free(output: Path) -> None:
    """An earlier gradebook may hold marks that somebody has since corrected."""
    if output.is_file() and output.stat().st_size:
        raise SymderiveError(f"-o {output}: this file exists, and marks never replace a file")
    require_replaceable(output)
