"""Reviewing documents on all cores, with a progress bar."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from symderive.api.reviewing import review_document
from symderive.documents.passages import Document, Formula
from symderive.errors import SymderiveError
from symderive.judge.decide import forget
from symderive.report.steps import Report

# Tokens of mathematics below which starting processes costs more than it saves.
LARGE_RUN = 8_000
_MOST_OF_A_RUN = 0.75
# More would only wait for the one process that reads all of it.
_MOST_ON_ONE_FILE = 4

_interrupts: list[bool] = []


def review_all(documents: Sequence[Document], jobs: int = 0) -> list[Report]:
    """One report a document, in order. With `jobs` 0, a large run takes every core."""
    weights = [_weight(document) for document in documents]
    is_large = sum(weights) >= LARGE_RUN
    workers = jobs or (cores() if is_large else 1)
    # A pool would wait for a file that is most of the work.
    is_lopsided = is_large and max(weights) > _MOST_OF_A_RUN * sum(weights)
    if min(workers, len(documents)) > 1 and not is_lopsided:
        return _in_pool(documents, weights, min(workers, len(documents)))
    reports = []
    with progress(len(documents), is_wanted=is_large and len(documents) > 1) as advance:
        for document, weight in zip(documents, weights, strict=True):
            is_spread = workers > 1 and weight >= LARGE_RUN * _MOST_OF_A_RUN
            reports.append(_spread(document, workers) if is_spread else review_document(document))
            advance()
    return reports


def _spread(document: Document, workers: int) -> Report:
    from symderive.cli.spreading import review_spread

    return review_spread(document, min(workers, _MOST_ON_ONE_FILE), start_worker)


def _weight(document: Document) -> int:
    return sum(len(passage.tokens) for passage in document.passages if isinstance(passage, Formula))


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, 61)  # Windows allows no more


def _in_pool(documents: Sequence[Document], weights: list[int], workers: int) -> list[Report]:
    """Ctrl-C is only noted here: raised inside the pool, it can leave a lock held for ever."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    def pass_on(*_: object) -> None:
        _interrupts.append(True)
        for pid in filter(None, (worker.pid for worker in multiprocessing.active_children())):
            os.kill(pid, signal.SIGINT)

    _interrupts.clear()
    usual = signal.signal(signal.SIGINT, pass_on)
    pool = ProcessPoolExecutor(workers, initializer=start_worker)
    try:
        heaviest_first = sorted(range(len(documents)), key=weights.__getitem__, reverse=True)
        futures = {place: pool.submit(_review, documents[place]) for place in heaviest_first}
        with progress(len(documents), is_wanted=True) as advance:
            for _ in as_completed(futures.values()):
                if _interrupts:
                    raise KeyboardInterrupt
                advance()
        return [futures[place].result() for place in range(len(documents))]
    except BrokenExecutor:
        raise SymderiveError("a worker process was killed; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGINT, usual)


def start_worker() -> None:
    """A worker ends with its parent, whatever signal ends that."""
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, _note)
    threading.Thread(target=follow_parent, daemon=True).start()


def _note(*_: object) -> None:
    _interrupts.append(True)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGINT, _note)
    _note()
    raise KeyboardInterrupt


def _review(document: Document) -> Report:
    """In a worker, which Ctrl-C may stop only while it is not talking to the pool."""
    signal.signal(signal.SIGINT, _stop)
    try:
        if _interrupts:
            raise KeyboardInterrupt
        return review_document(document)
    finally:
        signal.signal(signal.SIGINT, _note)
        # Files seldom share a claim, and what is remembered would only fill memory.
        forget()


@contextmanager
def progress(total: int, is_wanted: bool, doing: str = "checking") -> Iterator[Callable[[], None]]:
    if not (is_wanted and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = doing, BarColumn(), MofNCompleteColumn(), "files"
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
