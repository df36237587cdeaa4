"""What a command may do to the formula that is being cleaned."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from symderive.latex.syntax.lettering import Cursor
from symderive.latex.syntax.pieces import Piece


class Cleaner(Cursor, ABC):
    """It reads raw pieces, and puts the clean ones in `out`."""

    font: str
    script: str
    out: list[Piece]
    fences: list[int | None]

    @abstractmethod
    def step(self, piece: Piece) -> None: ...

    @abstractmethod
    def inner(self, raw: Sequence[Piece], font: str | None = None) -> list[Piece]: ...

    @abstractmethod
    def argument(
        self, command: Piece, font: str | None = None, script: str = ""
    ) -> list[Piece]: ...

    @abstractmethod
    def splice(self, inner: list[Piece], start: int, end: int) -> None: ...

    @abstractmethod
    def add(self, kind: str, text: str, command: Piece, *arguments: Sequence[Piece]) -> None: ...
