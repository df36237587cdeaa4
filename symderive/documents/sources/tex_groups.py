"""The open groups of a LaTeX file, with which definitions and blocks end."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.sources.collector import Collector
from symderive.latex.tokens.lexer import command_set

# These carry out their argument, so what it defines stays. After another command, it is in doubt.
_HOOKS = command_set(
    "AtBeginDocument AtEndPreamble AfterPreamble AfterEndPreamble AtEndOfPackage AtEndOfClass "
    "only mode"
)
_MOST_LEFT_OPEN = 20


class _Group(NamedTuple):
    """`depth` is the macro table's before it, and `key` that of its block, if it has one."""

    closer: str
    depth: int
    key: str
    owner: str


class Groups:
    def __init__(self, out: Collector) -> None:
        self.out = out
        self.table = out.expander.table
        self._open: list[_Group] = []

    def open(self, closer: str, start: int, block: str = "", owner: str = "") -> None:
        """`owner` is the command whose argument these braces may be."""
        key = f"{closer} {len(self._open)}" if block else ""
        self._open.append(_Group(closer, self.table.begin_group(), key, owner))
        if block:
            self.out.begin(block, start, key)

    def close(self, closer: str, start: int) -> str:
        """Close a group and those left open in it. Returns the command that may take another."""
        if all(group.closer != closer for group in self._open[-_MOST_LEFT_OPEN:]):
            return ""
        while True:
            group = self._open.pop()
            doubt = "" if group.owner in _HOOKS else group.owner
            if group.owner:
                self.table.end_argument(group.depth, doubt)
            else:
                self.table.end_group(group.depth)
            if group.key:
                self.out.end(group.key, start)
            if group.closer == closer:
                return doubt

    def next_cell(self) -> None:
        """Each cell of a table is a group."""
        if self._open and self._open[-1].key:
            self.table.end_group(self._open[-1].depth)
            self.table.begin_group()
