"""Which headings, environments and opening words start a block, and where each block ends."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symderive.documents.outline.blocks import Block, BlockKind, Sentence

_NAMES: dict[BlockKind, str] = {
    "theorem": "theorem thm lemma lem proposition prop corollary cor claim fact",
    "task": "exercise problem question",
    "proof": "proof solution solutions answer",
    "example": "example",
    "remark": "definition defn remark",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_CONTAINERS: dict[str, BlockKind] = {
    "footnote": "footnote",
    "choices": "choices",
    "branch": "remark",
    "docstring": "task",
    "derived steps": "derived",
    "derived display": "derived display",
}
_LABELLED = re.compile(r"\W*([a-z]+)( [\d.]*\d[a-z]?)? ?\W*?(?:[.:(]|$)", re.IGNORECASE)
_NUMBERED = re.compile(r"\W*([a-z]+)( [\d.]*\d)", re.IGNORECASE)
# Below every heading, so that any heading ends a block that only its first word opened.
_RUN_IN = 9
_DEEPEST = 40


@dataclass
class _Open:
    """An environment has a `name`, and only its own end closes it. Other blocks have a `level`."""

    kind: BlockKind
    level: int = 0
    name: str = ""
    title: tuple[str, ...] = ()
    parts: list[Block | Sentence] = field(default_factory=list)


def labelled_kind(text: str) -> BlockKind | None:
    """The kind of block that "Theorem 2.", "Proof:" or "Exercise 4.1 (ridge)" opens."""
    found = _LABELLED.match(text)
    kind = _KINDS.get(found[1].lower()) if found else None
    # "Problem:" states the problem that the rest of a lecture solves.
    return None if found is None or (kind == "task" and not found[2]) else kind


class Nesting:
    def __init__(self) -> None:
        self.open = [_Open("section", name="document")]

    def add(self, part: Sentence | Block) -> None:
        self.open[-1].parts.append(part)

    def heading(self, level: int, title: str, words: tuple[str, ...]) -> None:
        """Slides that repeat a title go on with one section."""
        if words and any((block.level, block.title) == (level, words) for block in self.open[-2:]):
            self._close_down_to(level + 1)
            return
        self._close_down_to(level)
        numbered = _NUMBERED.match(title)
        kind = labelled_kind(numbered[0] if numbered else title)
        if kind in (None, "example", "remark"):
            kind = "chapter" if level == 1 else "section"
        self._push(_Open(kind, level, title=words))

    def run_in(self, kind: BlockKind) -> None:
        if self.open[-1].kind != "item":
            self._close_down_to(_RUN_IN)
            self._push(_Open(kind, _RUN_IN))

    def is_block(self, name: str) -> bool:
        return name.rstrip("*").lower() in (*_KINDS, *_CONTAINERS, "list")

    def is_in(self, name: str) -> bool:
        """Whether the innermost block has this name."""
        return self.open[-1].name == name

    def begin(self, name: str) -> None:
        name = name.rstrip("*").lower()
        if kind := _KINDS.get(name) or _CONTAINERS.get(name):
            self._push(_Open(kind, name=name))
        elif name == "list":
            self._push(_Open("item", name=name))

    def item(self) -> None:
        if self.open[-1].kind == "item":
            self._pop()
            self._push(_Open("item", name="list"))

    def end(self, name: str) -> None:
        name = name.rstrip("*").lower()
        if any(block.name == name for block in self.open[1:]):
            while self._pop().name != name:
                pass

    def finished(self) -> Block:
        while len(self.open) > 1:
            self._pop()
        return Block("section", (), tuple(self.open[0].parts))

    def _push(self, block: _Open) -> None:
        if len(self.open) > _DEEPEST:
            self._pop()
        self.open.append(block)

    def _close_down_to(self, level: int) -> None:
        while not self.open[-1].name and self.open[-1].level >= level:
            self._pop()

    def _pop(self) -> _Open:
        block = self.open.pop()
        if block.parts or block.kind != "item":
            self.add(Block(block.kind, block.title, tuple(block.parts)))
        return block
