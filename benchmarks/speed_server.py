"""An editor that opens a lecture and types a slip into it, for speed.py."""

from __future__ import annotations

import asyncio
import sys
import tempfile
import time
from pathlib import Path

import speed_work as work
from lsprotocol import types
from pygls.lsp.client import LanguageClient

_SECTIONS = 46  # of 11 lines each


async def time_edit() -> tuple[float, float, float]:
    """Returns the seconds for the first check, until the slip is shown, and until all is checked.

    None of them includes starting the server.
    """
    client, shown = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda sent: shown.put_nowait(sent))
    await client.start_io(sys.executable, "-m", "symderive", "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))

    async def time_opening(file: Path, text: str) -> float:
        started, item = time.perf_counter(), types.TextDocumentItem(file.as_uri(), "", 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await shown.get()
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as folder:
        await time_opening(Path(folder, "first.md"), "$$(PQ)^T = P^T Q^T$$")  # loads the modules
        file, text = Path(folder, "notes.md"), work.notes(_SECTIONS)
        full = await time_opening(file, text)
        slip = text.replace("+ 25 I) x - 2 A^T b", "+ 25 I) x - A^T b")
        name = types.VersionedTextDocumentIdentifier(2, file.as_uri())
        change = types.TextDocumentContentChangeWholeDocument(slip)
        started = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        (error,) = (await shown.get()).diagnostics
        first = time.perf_counter() - started
        assert error.code == "refuted", error
        # A hover is answered once the whole text has been checked.
        name = types.TextDocumentIdentifier(file.as_uri())
        await client.text_document_hover_async(types.HoverParams(name, error.range.start))
        last = time.perf_counter() - started
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return full, first, last
