"""Writing a report where, and as, the user asked."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys

from symderive.cli.files import replace_file, require_replaceable
from symderive.report.steps import Report
from symderive.report.terminal import PLAIN, Look, report_text, summary_text


def terminal_look() -> Look:
    if not sys.stdout.isatty():
        return PLAIN
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Look(colour, shutil.get_terminal_size().columns)


def show(report: Report, arguments: argparse.Namespace) -> None:
    if arguments.output is None:
        print(_rendered(report, arguments, terminal_look()), flush=True)
        return
    text = _rendered(report, arguments, PLAIN) + "\n"
    require_replaceable(arguments.output)
    replace_file(arguments.output, text.encode("utf-8", "backslashreplace"))
    print(summary_text(report, terminal_look()), flush=True)


def _rendered(report: Report, arguments: argparse.Namespace, look: Look) -> str:
    if arguments.format == "json":
        return json.dumps(report.to_json())
    if arguments.format == "html":
        from symderive.report.html import page

        return page(report)
    if arguments.format == "github":
        from symderive.report.github import workflow_commands

        return workflow_commands(report, arguments.strict, os.environ.get("GITHUB_WORKSPACE", ""))
    return report_text(report, look, strict=arguments.strict, verbose=arguments.verbose)
