"""The texts that an editor has open."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, Workspace

from symderive.documents.sources.files import kind_of, real
from symderive.documents.sources.formats import KINDS, TEX_KINDS

LINE_END = re.compile(r"\r\n?|\n")

_KINDS_OF_LANGUAGES = {
    "tex": "tex", "latex": "tex", "plaintex": "tex", "markdown": "md", "quarto": "qmd",
    "rmd": "rmd", "rst": "rst", "restructuredtext": "rst", "python": "py",
}  # fmt: skip


class Text:
    """One text of the editor's, with offsets as positions in the units that were agreed on."""

    def __init__(self, uri: str, version: int | None, source: str, codec: PositionCodec) -> None:
        self.uri, self.version, self.source, self._codec = uri, version, source, codec
        ends = list(LINE_END.finditer(source))
        self.newline = ends[0][0] if ends else "\n"
        self._starts = [0, *(end.end() for end in ends)]
        self._stops = [*(end.start() for end in ends), len(source)]

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.source[self._starts[line] : offset]
        return types.Position(line, self._codec.client_num_units(before))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._starts):
            return len(self.source)
        offset, units = self._starts[position.line], 0
        while offset < self._stops[position.line] and units < position.character:
            units += self._codec.client_num_units(self.source[offset])
            offset += 1
        return offset


class Buffer(NamedTuple):
    """A document at one moment. `source` is what its file would hold, and `texts` show it: one
    text, or with `has_cells` one for each cell. `path` is None if it has no file.
    """

    uri: str
    path: Path | None
    kind: str
    source: str
    texts: tuple[Text, ...]
    has_cells: bool = False

    @property
    def data(self) -> bytes:
        return self.source.encode("utf-8", "replace")


class Editor(Workspace):
    """pygls also ends a line at a form feed or U+2028, and would put an edit after one astray."""

    def update_text_document(
        self,
        text_doc: types.VersionedTextDocumentIdentifier,
        change: types.TextDocumentContentChangeEvent,
    ) -> None:
        source = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            old = self._text(text_doc.uri)
            start, end = old.offset(change.range.start), old.offset(change.range.end)
            source = old.source[:start] + source + old.source[end:]
        super().update_text_document(text_doc, types.TextDocumentContentChangeWholeDocument(source))

    def buffer(self, uri: str) -> Buffer:
        """Returns the open document or notebook. Its kind is empty if `check` does not read it."""
        name = to_fs_path(uri) if uri.startswith("file:") else None
        path = real(name) if name else None
        if notebook := self.get_notebook_document(notebook_uri=uri):
            texts = tuple(self._text(cell.document) for cell in notebook.cells)
            cells = list(map(self._cell, notebook.cells))
            return Buffer(uri, path, "ipynb", json.dumps({"cells": cells}), texts, True)
        text, kind = self._text(uri), kind_of(path) if path else ""
        if kind not in (*KINDS, *TEX_KINDS):
            language = self.get_text_document(uri).language_id or ""
            kind = _KINDS_OF_LANGUAGES.get(language.lower(), "md" if kind == "txt" else "")
        return Buffer(uri, path, kind, text.source, (text,))

    def _text(self, uri: str) -> Text:
        document = self.get_text_document(uri)
        return Text(uri, document.version, document.source, self.position_codec)

    def _cell(self, cell: types.NotebookCell) -> dict[str, str]:
        document = self.get_text_document(cell.document)
        is_text = cell.kind == types.NotebookCellKind.Markup
        kind = "markdown" if is_text else "raw" if document.language_id == "raw" else "code"
        return {"cell_type": kind, "source": document.source}
