"""When each buffer is checked: the latest edit first, one at a time, and never stale text."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from symderive.documents.passages import Document
from symderive.server.buffers import Buffer
from symderive.server.checks import Check, Placed, checked, failed
from symderive.server.previews import Previewer

Result = TypeVar("Result")
Publisher = Callable[[Buffer, Document, list[Placed]], None]

# In seconds: the pause in typing after which the whole is checked, and between looks at the disk.
_QUIET, _LOOK = 0.15, 1.0

_log = logging.getLogger(__name__)


class _Stale(BaseException):
    """It is no Exception, since the reader turns those into notes and goes on."""


class Schedule:
    """All methods run on the event loop, and the reader runs on one other thread."""

    def __init__(self, publish: Publisher) -> None:
        self._publish = publish
        self.buffers: dict[str, Buffer] = {}
        self._previewers: dict[str, Previewer] = {}
        # The buffers that await a check, the most urgent last.
        self._due: dict[str, None] = {}
        self._edits = 0
        self._woken, self._finished = asyncio.Event(), asyncio.Event()
        self._thread = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None

    def update(self, buffer: Buffer) -> None:
        self.buffers[buffer.uri] = buffer
        self._changed(buffer)
        self._due.pop(buffer.uri, None)
        if buffer.kind:
            self._due[buffer.uri] = None

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            self._previewers.pop(uri, None)
            self._changed(buffer)
            self._due.pop(uri, None)
            self._finished.set()

    def refresh(self) -> None:
        """Read every buffer's files again. Only a document that comes out changed is judged."""
        self._due = {uri: None for uri, one in self.buffers.items() if one.kind} | self._due
        self._woken.set()

    def stop(self) -> None:
        self._edits += 1
        self._due.clear()

    async def check_of(self, uri: str) -> Check | None:
        """Waits for the check of the buffer's present text."""
        while uri in self._due:
            self._finished.clear()
            await self._finished.wait()
        return self._last(uri)

    def _last(self, uri: str) -> Check | None:
        return self._previewers[uri].check if uri in self._previewers else None

    def _changed(self, buffer: Buffer) -> None:
        readers = (uri for uri, one in self._previewers.items() if buffer.path in one.check.stamps)
        self._due = dict.fromkeys(readers) | self._due
        self._edits += 1
        self._woken.set()
        self._task = self._task or asyncio.create_task(self._run())

    async def _run(self) -> None:
        while True:
            if not self._due and not await self._is_woken_within(_LOOK):
                known = self._previewers.items()
                self._due = {uri: None for uri, one in known if one.check.is_outdated}
            if self._due:
                with suppress(_Stale):
                    await self._check(self.buffers[next(reversed(self._due))])

    async def _is_woken_within(self, seconds: float) -> bool:
        self._woken.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._woken.wait(), seconds)
        return self._woken.is_set()

    async def _check(self, buffer: Buffer) -> None:
        pause, last = partial(self._require_current, self._edits), self._last(buffer.uri)
        if last and last.buffer is not buffer and await self._preview(buffer, pause):
            await self._is_woken_within(_QUIET)
            pause()
        work = partial(checked, buffer, list(self.buffers.values()), last, pause)
        try:
            check = await self._in_thread(work)
            pause()
            self._publish(buffer, check.review.document, check.review.placed())
        except Exception as error:  # one buffer must not stop the checks of all
            _log.exception("checking %s", buffer.uri)
            pause()
            cause = f"internal error, please report it: {type(error).__name__}: {error}"
            check = Check(buffer, failed(cause))
            self._publish(buffer, check.review.document, check.review.placed())
        self._previewers[buffer.uri] = Previewer(check)
        self._due.pop(buffer.uri, None)
        self._finished.set()

    async def _preview(self, buffer: Buffer, pause: Callable[[], None]) -> bool:
        try:
            preview = await self._in_thread(partial(self._previewers[buffer.uri].preview, buffer))
            pause()
            if preview:
                self._publish(buffer, *preview)
        except Exception:  # the whole check meets the same fault, and reports it
            pause()
            return False
        return preview is not None

    async def _in_thread(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _require_current(self, edits: int) -> None:
        if edits != self._edits:
            raise _Stale
