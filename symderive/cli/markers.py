"""Marking on all cores. A submission that hangs or kills its process costs only its own row."""

from __future__ import annotations

import multiprocessing
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from symderive.cli.parallel import cores, progress, start_worker
from symderive.grading.folders import Submission
from symderive.grading.key import Key, load_key
from symderive.grading.marking import mark_submission
from symderive.grading.results import Sheet, unmarked

_WORTH_A_BAR = 4


class _Marker:
    """A process that marks one submission after another."""

    def __init__(self, key: Path) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(key, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self.place, self.deadline = 0, 0.0

    def give(self, place: int, submission: Submission, timeout: float) -> None:
        self.place, self.deadline = place, time.monotonic() + timeout
        with suppress(OSError):  # it has died, as reading from it will show
            self.pipe.send(submission)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(path: Path, pipe: Connection) -> None:
    start_worker()
    key = load_key(path)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(mark_submission(key, pipe.recv()))


def mark_all(key: Key, submissions: Sequence[Submission], jobs: int, timeout: float) -> list[Sheet]:
    """One sheet a submission, in order. With `jobs` 0, every core is used."""
    pending, sheets = deque(enumerate(submissions)), dict[int, Sheet]()
    markers: list[_Marker] = []

    def hire() -> None:
        markers.append(marker := _Marker(key.path))
        marker.give(*pending.popleft(), timeout)

    try:
        for _ in range(min(jobs or cores(), len(pending))):
            hire()
        with progress(len(submissions), len(submissions) >= _WORTH_A_BAR, "marking") as advance:
            while markers:
                soonest = min(marker.deadline for marker in markers)
                ready = wait([one.pipe for one in markers], max(0, soonest - time.monotonic()))
                now = time.monotonic()
                for marker in [one for one in markers if one.pipe in ready or one.deadline <= now]:
                    sheet, reason = None, f"marking it took more than {timeout:g} seconds"
                    if marker.pipe in ready:
                        reason = "the process that was marking it died"
                        with suppress(EOFError, OSError):
                            sheet = marker.pipe.recv()
                    name = submissions[marker.place].name
                    sheets[marker.place] = sheet or unmarked(name, len(key.questions), reason)
                    advance()
                    if sheet and pending:
                        marker.give(*pending.popleft(), timeout)
                        continue
                    markers.remove(marker)
                    marker.stop()
                    if pending:
                        hire()
    finally:
        for marker in markers:
            marker.stop()
    return [sheets[place] for place in range(len(submissions))]
