"""The messages of the Language Server Protocol, and what each sets off."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from symderive import __version__
from symderive.documents.passages import Document
from symderive.server.actions import actions_in
from symderive.server.buffers import Buffer, Editor
from symderive.server.checks import Check, Placed
from symderive.server.diagnostics import diagnostics_of
from symderive.server.hovers import hover_at, mention_at, origin_of
from symderive.server.positions import Positions
from symderive.server.schedule import Schedule

_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook("jupyter-notebook")]
)


class _Protocol(LanguageServerProtocol):
    @cached_property
    def workspace(self) -> Editor:
        return Editor(None, position_encoding=super().workspace.position_encoding)


class Server(LanguageServer):
    """With `strict`, unchecked steps are shown too, as hints."""

    protocol: _Protocol

    def __init__(self, strict: bool = False) -> None:
        super().__init__(
            "symderive", __version__, notebook_document_sync=_NOTEBOOKS, protocol_cls=_Protocol
        )
        self.strict = strict
        self.is_shut_down = False
        self.schedule = Schedule(self._publish)
        # What each buffer's texts were last sent, by the text's URI.
        self._sent: dict[str, dict[str, types.PublishDiagnosticsParams]] = {}
        schedule, quick_fixes = self.schedule, [types.CodeActionKind.QuickFix]
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE):
            self._on(method, lambda message: self._update(message.text_document.uri))
        for method in (types.NOTEBOOK_DOCUMENT_DID_OPEN, types.NOTEBOOK_DOCUMENT_DID_CHANGE):
            self._on(method, lambda message: self._update(message.notebook_document.uri))
        for method in (types.TEXT_DOCUMENT_DID_SAVE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES):
            self._on(method, lambda _: schedule.refresh())
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, lambda m: self._close(m.text_document.uri))
        self._on(types.NOTEBOOK_DOCUMENT_DID_CLOSE, lambda m: self._close(m.notebook_document.uri))
        self._on(types.SHUTDOWN, lambda _: self._shut_down())
        self.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
        self.feature(types.TEXT_DOCUMENT_DEFINITION)(_declaration)
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(quick_fixes))(
            _actions
        )

    async def check_of(self, uri: str) -> tuple[Check, Positions] | None:
        """Waits for the check of the document, or of the notebook that holds this cell."""
        notebook = self.workspace.get_notebook_document(cell_uri=uri)
        check = await self.schedule.check_of(notebook.uri if notebook else uri)
        return check and (check, Positions(check.buffer, check.review.document))

    def _on(self, method: str, handler: Callable[[Any], None]) -> None:
        self.feature(method)(handler)

    def _update(self, uri: str) -> None:
        self.schedule.update(self.protocol.workspace.buffer(uri))

    def _close(self, uri: str) -> None:
        self.schedule.close(uri)
        self._send(uri, {})

    def _shut_down(self) -> None:
        self.is_shut_down = True
        self.schedule.stop()

    def _publish(self, buffer: Buffer, document: Document, placed: list[Placed]) -> None:
        found = diagnostics_of(placed, Positions(buffer, document), self.strict)
        messages = {
            text.uri: types.PublishDiagnosticsParams(text.uri, found[text.uri], text.version)
            for text in buffer.texts
        }
        self._send(buffer.uri, messages)

    def _send(self, uri: str, messages: dict[str, types.PublishDiagnosticsParams]) -> None:
        """A text that is gone is cleared, and nothing is sent twice."""
        sent = self._sent.pop(uri, {})
        gone = (types.PublishDiagnosticsParams(text, []) for text in sent if text not in messages)
        for message in (*gone, *messages.values()):
            if message != sent.get(message.uri):
                self.text_document_publish_diagnostics(message)
        if messages:
            self._sent[uri] = messages


async def _place(
    server: Server, message: types.HoverParams | types.DefinitionParams
) -> tuple[Check, Positions, int] | None:
    uri = message.text_document.uri
    found = await server.check_of(uri)
    offset = found[1].offset(uri, message.position) if found else None
    return None if found is None or offset is None else (*found, offset)


async def _hover(server: Server, message: types.HoverParams) -> types.Hover | None:
    if (place := await _place(server, message)) is None:
        return None
    check, positions, offset = place
    if (hover := hover_at(check, offset)) is None:
        return None
    content = types.MarkupContent(types.MarkupKind.PlainText, hover.text)
    return types.Hover(content, positions.location(hover.start, hover.end).range)


async def _declaration(server: Server, message: types.DefinitionParams) -> types.Location | None:
    if (place := await _place(server, message)) is None:
        return None
    check, positions, offset = place
    mention = mention_at(check, offset)
    if mention is None or (start := mention.meaning.introduced) is None:
        return None
    if start >= 0:
        return positions.location(start, start)
    file, line = origin_of(check, start)
    position = types.Position(line - 1, 0)
    return types.Location(file.as_uri(), types.Range(position, position)) if file else None


async def _actions(server: Server, message: types.CodeActionParams) -> list[types.CodeAction]:
    uri, only = message.text_document.uri, message.context.only
    if only and types.CodeActionKind.QuickFix not in only:
        return []
    if (found := await server.check_of(uri)) is None:
        return []
    start, end = (found[1].offset(uri, end) for end in (message.range.start, message.range.end))
    if start is None or end is None:
        return []
    able = server.client_capabilities.workspace
    versioned = bool(able and able.workspace_edit and able.workspace_edit.document_changes)
    return actions_in(*found, (start, end), strict=server.strict, versioned=versioned)
