"""The `symderive` command."""

from symderive.cli.commands import main

__all__ = ["main"]
