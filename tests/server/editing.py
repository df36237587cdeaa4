"""An editor's side of the protocol, with its own count of UTF-16 units."""

import re

from lsprotocol import types


def position(text, offset):
    *above, last = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(above), len(last.encode("utf-16-le")) // 2)


def offset(text, where):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    line = text[starts[where.line] :].encode("utf-16-le")[: 2 * where.character]
    return starts[where.line] + len(line.decode("utf-16-le"))


class Open:
    """One open text. Each question waits until the server has checked the latest edit."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.name = types.TextDocumentIdentifier(uri)

    def item(self, language):
        return types.TextDocumentItem(self.uri, language, self.version, self.text)

    def at(self, words):
        return position(self.text, self.text.index(words))

    def under(self, span):
        return self.text[offset(self.text, span.start) : offset(self.text, span.end)]

    def replace(self, old, new):
        start = self.text.index(old)
        self._change(start, start + len(old), new)

    def _change(self, start, end, new):
        span = types.Range(position(self.text, start), position(self.text, end))
        self.text, self.version = self.text[:start] + new + self.text[end:], self.version + 1
        name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.send(name, [types.TextDocumentContentChangePartial(span, new)])

    def send(self, name, changes):
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, changes))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name))

    async def hover(self, words):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.name, self.at(words))
        )
        return found and found.contents.value.split("\n")

    async def diagnostics(self):
        await self.hover("")
        return list(self.client.diagnostics[self.uri])

    async def marks(self):
        return [(one.severity, self.under(one.range)) for one in await self.diagnostics()]

    async def actions(self, words):
        span, context = types.Range(self.at(words), self.at(words)), types.CodeActionContext([])
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(self.name, span, context)
        )

    def apply(self, action):
        (change,) = action.edit.document_changes
        assert (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
        for edit in sorted(change.edits, key=lambda edit: edit.range.start, reverse=True):
            ends = (offset(self.text, end) for end in (edit.range.start, edit.range.end))
            self._change(*ends, edit.new_text)


class Cell(Open):
    notebook = None

    def send(self, name, changes):
        content = types.NotebookDocumentCellContentChanges(name, changes)
        cells = types.NotebookDocumentCellChanges(text_content=[content])
        self.client.notebook_document_did_change(
            types.DidChangeNotebookDocumentParams(
                types.VersionedNotebookDocumentIdentifier(self.version, self.notebook),
                types.NotebookDocumentChangeEvent(cells=cells),
            )
        )
