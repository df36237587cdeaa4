"""Changing parts of a document in its file's bytes, and no other byte."""

from __future__ import annotations

import io
import json
import re
import tokenize
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symderive.documents.passages import Document
from symderive.documents.sources.files import decode
from symderive.errors import SymderiveError

_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?')
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\r\\n|\\.|.")


class Change(NamedTuple):
    """New text for a range of a document's text."""

    start: int
    end: int
    text: str


def rewritten(data: bytes, document: Document, changes: Sequence[Change]) -> bytes:
    """Raises if the changes touch one another, or cannot be written in the file's encoding."""
    if any(later.start <= earlier.end for earlier, later in pairwise(sorted(changes))):
        raise SymderiveError("another fix changes the same place")
    text, encoding = decode(data)
    codec = next(
        name
        for name in ([f"{encoding}_le", f"{encoding}_be"] if encoding in _WIDE else [encoding])
        if data.endswith(text.encode(name))
    )
    mark = data[: len(data) - len(text.encode(codec))]
    if document.file.lower().endswith(".py"):
        changes = [in_docstring(document.text, change) for change in changes]
    move = _in_notebook if document.cells else _in_text
    for start, end, new in sorted((move(text, document, c) for c in changes), reverse=True):
        text = text[:start] + new + text[end:]
    try:
        return mark + text.encode(codec)
    except UnicodeEncodeError:
        raise SymderiveError(f"the fix cannot be written in {codec}") from None


_WIDE = ("utf_16", "utf_32")


def in_docstring(source: str, change: Change) -> Change:
    """Unless the string is raw, a lone backslash is doubled: `\\frac` would hold a form feed."""
    before = source[: change.start]
    place = before.count("\n") + 1, len(before.rpartition("\n")[2])
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.STRING and token.start <= place < token.end:
            if token.string[0] in "rR":
                break
            return change._replace(text=re.sub(r"\\\\?", r"\\\\", change.text))
    return change


def _in_text(raw: str, document: Document, change: Change) -> Change:
    """The document's line ends are one character each, and the file's may be two."""

    def moved(offset: int) -> int:
        for pair in re.finditer("\r\n", raw):
            if pair.start() >= offset:
                break
            offset += 1
        return offset

    ending = re.search(r"\r\n?|\n", raw)
    new = change.text.replace("\n", ending[0] if ending else "\n")
    return Change(moved(change.start), moved(change.end), new)


def cell_spans(raw: str, numbers: Iterable[int]) -> Iterator[list[tuple[int, int]]]:
    """Yields, for each of these cells, where each of its characters stands in the JSON."""
    # With each string value replaced by its own offset, the JSON says where a cell's lines are.
    offsets = json.loads(
        _STRING.sub(lambda s: s[0] if s[2] else str(s.start()), raw).lstrip("\ufeff")
    )
    for number in numbers:
        source = offsets["cells"][number - 1]["source"]
        spans: list[tuple[int, int]] = []
        for offset in source if isinstance(source, list) else [source]:
            literal = _STRING.match(raw, offset)
            assert literal is not None
            units = _CHARACTER.finditer(raw, offset + 1, literal.end(1) - 1)
            spans += [unit.span() for unit in units]
        yield spans


def _in_notebook(raw: str, document: Document, change: Change) -> Change:
    start, end, new = change
    number, base = [cell for cell in document.cells if cell[1] <= start][-1]
    (spans,) = cell_spans(raw, [number])
    first = spans[start - base][0] if start - base < len(spans) else spans[-1][1]
    last = spans[end - base - 1][1] if end > start else first
    return Change(first, last, json.dumps(new, ensure_ascii=raw.isascii())[1:-1])
