"""`symderive check`."""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from symderive.api.checking import check_project
from symderive.cli.files import require_replaceable
from symderive.cli.output import show
from symderive.cli.parallel import review_all
from symderive.documents.sources.files import SIZE_LIMIT
from symderive.documents.sources.project import Project
from symderive.errors import SymderiveError

_DESCRIPTION = """Judge every step of the mathematics in documents. No code in them is run.

The exit code is 0, or 1 if a step is refuted or ill-shaped, or 2 if a file
could not be read or written, or there was an internal error."""
_EXAMPLES = r"""examples:
  symderive check notes/ paper.tex
  symderive check homework/ --format html -o report.html
  symderive check notes.tex --watch
  symderive check notes.tex --diff
  symderive check --explain notes.tex:42
  echo '$$(AB)^T = A^T B^T$$' | symderive check -"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description, parser.epilog = _DESCRIPTION, _EXAMPLES
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, a folder, or - for standard input")
    add("--format", choices=["text", "json", "html", "github"], default="text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report to this file")
    add(
        "--strict",
        action="store_true",
        help="also fail on conditional and unchecked steps, and if nothing was checked",
    )
    add("-v", "--verbose", action="store_true", help="list every step, not only the alarms")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--watch", action="store_true", help="check again whenever a file changes")
    add("--diff", action="store_true", help="print what --fix would change, as a patch")
    add("--fix", action="store_true", help="apply each proved fix that is safe")
    add("--explain", metavar="FILE:LINE", help="show how the steps of one line were read")
    add = parser.add_argument
    add("-j", "--jobs", type=int, default=0, metavar="N", help="processes (default: all cores)")
    add(
        "--stdin-kind",
        type=str.lower,
        choices=["tex", "md", "qmd", "rmd", "rst", "py", "ipynb"],
        help="the format of standard input (default: told from the text)",
    )


def run(arguments: argparse.Namespace) -> int:
    _validate(arguments)
    # Each mode brings libraries that a plain check should not wait for.
    if arguments.explain:
        from symderive.cli.explain import explain

        return explain(arguments)
    if arguments.watch:
        from symderive.cli.watch import watch

        return watch(arguments)
    if arguments.diff or arguments.fix:
        from symderive.cli.fix import mend

        return mend(arguments)
    project = Project()
    project.add(Path(path) for path in arguments.paths if path != "-")
    if "-" in arguments.paths:
        project.add_stream(sys.stdin.buffer.read(SIZE_LIMIT + 1), arguments.stdin_kind)
    report = check_project(project, partial(review_all, jobs=arguments.jobs))
    show(report, arguments)
    return report.exit_code(arguments.strict)


def _validate(arguments: argparse.Namespace) -> None:
    if not arguments.paths and not arguments.explain:
        raise SymderiveError("name a file or a folder to check, or - for standard input")
    if "" in arguments.paths:
        raise SymderiveError("a path is empty; the working folder is `.`")
    if arguments.jobs < 0:
        raise SymderiveError("--jobs cannot be negative")
    for mode in ("watch", "diff", "fix", "explain"):
        if getattr(arguments, mode) and "-" in arguments.paths:
            raise SymderiveError(f"--{mode} needs files, not standard input")
    for mode in ("diff", "explain"):
        if getattr(arguments, mode) and (arguments.format != "text" or arguments.output):
            raise SymderiveError(f"--{mode} has its own output, so it takes no --format or -o")
    if output := arguments.output:
        if output.suffix.lower() in (".tex", ".md", ".qmd", ".rmd", ".ipynb", ".sty", ".cls"):
            raise SymderiveError(f"-o {output}: a report is never written over a document")
        if not os.path.isdir(output.parent):
            raise SymderiveError(f"-o {output}: the folder {output.parent} does not exist")
        require_replaceable(output)
