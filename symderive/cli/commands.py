"""Choosing a subcommand, and ending without a traceback."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TextIO

from symderive import __version__
from symderive.errors import SymderiveError

INTERRUPTED = 130
BROKEN_PIPE = 141

_COMMANDS = {
    "check": "judge every step of the mathematics in documents",
    "grade": "mark homework against a key",
    "derive": "work out a gradient, a Hessian or a minimum, step by step",
    "fill": "write the derivations that a document's comments ask for into it",
    "build": "run derivation scripts, and write their LaTeX and solvers",
    "server": "check documents in an editor, as they are typed",
}
_EXAMPLES = r"""examples:
  symderive check notes/
  symderive grade key.tex submissions/
  symderive derive '\|Ax - b\|_2^2' --wrt x --minimize
  symderive fill notes.tex
  symderive build derivations -o build

`symderive COMMAND --help` shows a command's options."""


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the chosen command is imported: the others' libraries cost more than a check."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="symderive",
        description="A verifier of written matrix mathematics.",
        epilog=_EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"symderive {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, formatter_class=layout)
        if words and words[0] == name:
            module = import_module(f"symderive.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        parser = _parser(words)
        if not words:
            parser.print_help(sys.stderr)
            return 2
        arguments = parser.parse_args(words)
        code: int = arguments.run(arguments)
        sys.stdout.flush()
    except SymderiveError as error:
        return _failed(str(error))
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        _flush_or_drop(sys.stdout)
        return BROKEN_PIPE
    except OSError as error:
        return _failed(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    except Exception as error:  # exit code 1 would say that a step is wrong
        return _failed(f"internal error, please report it: {type(error).__name__}: {error}")
    return code


def _failed(message: str) -> int:
    _flush_or_drop(sys.stdout)
    with suppress(OSError):
        print(f"error: {message}", file=sys.stderr)
    _flush_or_drop(sys.stderr)
    return 2


def _flush_or_drop(stream: TextIO) -> None:
    """Python flushes again as it exits, and would fail on the same pipe or disk."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
