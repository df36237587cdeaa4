"""`symderive server`."""

from __future__ import annotations

import argparse
import os
import sys
import threading

from symderive.server.protocol import Server

_DESCRIPTION = """Check documents as they are typed: a language server on standard input and output.

An editor starts it. No code in the documents is run, and no file is written."""
# Some systems give a thread less stack than a deeply nested formula needs.
_STACK = 64 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = _DESCRIPTION
    parser.add_argument("--strict", action="store_true", help="also show unchecked steps, as hints")
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")


def run(arguments: argparse.Namespace) -> int:
    threading.stack_size(_STACK)
    server = Server(arguments.strict)
    try:
        # pygls closes what it writes to, and the command still flushes standard output.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        server.schedule.stop()
    return 0 if server.is_shut_down else 1
