"""Measure the speed of checking beside its peers, all in one run.

    python benchmarks/speed.py LECTURE CASES CORPUS --books FOLDER... --release COMMIT

Exits 1 if a goal is missed. Needs a Unix, and the extra `bench` for math-verify.
"""

from __future__ import annotations

import argparse
import asyncio
import compileall
import io
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import speed_server
import speed_work as work

import symderive

CHECK = [sys.executable, "-m", "symderive", "check"]
IMPORT_SYMPY = [sys.executable, "-c", "import sympy"]


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    result: str
    goal: str
    is_met: bool


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest single process."""

    seconds: float
    megabytes: float
    processor_seconds: float


def cost_of(command: list[str | Path], folder: Path | None = None) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(seconds, megabytes, usage.ru_utime + usage.ru_stime)


def side_by_side(first: list[str | Path], second: list[str | Path], rounds: int) -> list[Cost]:
    """Medians. The two take turns, so that a busy moment costs both alike."""
    runs = [(cost_of(first), cost_of(second)) for _ in range(rounds)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True)]


def in_new_process(function: Callable, *arguments: object):
    """So that nothing is remembered from an earlier measurement."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def lecture(options: argparse.Namespace) -> Iterator[Row]:
    command = [*CHECK, options.lecture]
    side_by_side(command, IMPORT_SYMPY, 1)  # fills the disk cache
    ours, peer = (cost.seconds for cost in side_by_side(command, IMPORT_SYMPY, 3 * options.rounds))
    yield Row(
        "one lecture, whole process",
        duration(ours),
        f"`import sympy`: {duration(peer)}",
        f"{peer / ours:.2f}× as fast",
        "over 1×",
        ours < peer,
    )


def claim(options: argparse.Namespace) -> Iterator[Row]:
    cases = tomllib.loads(options.cases.read_text("utf-8"))["case"]
    texts = [(case["text"], case.get("kind", "tex")) for case in cases if case.get("claims") == 1]
    pairs = in_new_process(work.time_claims, texts)
    ours, peer = map(median, zip(*pairs, strict=True))
    yield Row(
        f"median of {len(pairs)} claims, text to verdict",
        duration(ours),
        f"math-verify: {duration(peer)}",
        f"{peer / ours:.1f}× as fast",
        "6×",
        peer >= 6 * ours,
    )


def identities(options: argparse.Namespace) -> Iterator[Row]:
    for name in work.IDENTITIES:
        ours = median(in_new_process(work.time_proof, name) for _ in range(options.rounds))
        peer = in_new_process(work.time_sympy, name, options.limit)
        over = "over " * (peer == options.limit)
        yield Row(
            f"{name}, for all sizes",
            duration(ours),
            f"SymPy at size 2: {over}{duration(peer)}",
            f"{over}{peer / ours:,.0f}× as fast",
            "1,000×",
            peer >= 1000 * ours,
        )


def corpus(options: argparse.Namespace) -> Iterator[Row]:
    jobs = os.cpu_count() or 1
    command = [*CHECK, "--jobs", str(jobs), options.corpus]
    ours, peer = side_by_side(command, IMPORT_SYMPY, options.rounds)
    ratio, total = ours.seconds / peer.seconds, ours.megabytes * (jobs + 1)
    yield Row(
        f"the corpus, on {jobs} cores",
        duration(ours.seconds),
        f"`import sympy`: {duration(peer.seconds)}",
        f"{ratio:.1f}× as long",
        "at most 15×",
        ratio <= 15,
    )
    each = f"{ours.megabytes:.0f} MB a process"
    yield Row("its memory", each, "", f"at most {total:.0f} MB", "under 500 MB", total < 500)


def books(options: argparse.Namespace) -> Iterator[Row]:
    command = [*CHECK, "--jobs", "1", *(folder.resolve() for folder in options.books)]
    archive = ["git", "-C", Path(__file__).parent.parent, "archive", options.release, "symderive"]
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive))) as files,
    ):
        files.extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=1)
        # `python -m` prefers the package in the working folder.
        peer = cost_of(command, Path(folder)).processor_seconds
    ours = cost_of(command).processor_seconds
    yield Row(
        "the books, in processor time",
        duration(ours),
        f"commit {options.release}: {duration(peer)}",
        f"{peer / ours:.2f}× as fast",
        "4×",
        peer >= 4 * ours,
    )


def cores(options: argparse.Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file, text = Path(folder, "notes.md"), work.notes(work.LONG)
        file.write_text(text, "utf-8")
        reports = {jobs: Path(folder, f"{jobs}.json") for jobs in ("1", "2")}
        one, two = (
            cost_of([*CHECK, "--jobs", jobs, "--format", "json", "-o", report, file]).seconds
            for jobs, report in reports.items()
        )
        is_same = reports["1"].read_bytes() == reports["2"].read_bytes()
    yield Row(
        f"one file of {len(text.splitlines()):,} lines, on 2 cores",
        duration(two),
        f"on 1 core: {duration(one)}",
        f"{one / two:.2f}× as fast, {'the same' if is_same else 'another'} report",
        "1.6×, the same",
        is_same and one >= 1.6 * two,
    )


def length(options: argparse.Namespace) -> Iterator[Row]:
    sizes = (work.SHORT, 10 * work.SHORT)
    runs = [[in_new_process(work.cost_of_notes, n) for n in sizes] for _ in range(options.rounds)]
    for place, (what, shown) in enumerate([("time", duration), ("memory", "{:.0f} MB".format)]):
        short, long = (median(run[size][place] for run in runs) for size in (0, 1))
        yield Row(
            f"notes ten times as long: {what}",
            shown(long),
            f"the short notes: {shown(short)}",
            f"{long / short:.1f}× as much",
            "at most 12×",
            long <= 12 * short,
        )


def watch(options: argparse.Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "notes.md")
        file.write_text(work.notes(work.SHORT))
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen([*CHECK, "--watch", file], text=True, **streams) as process:
            try:
                first = process.stderr.readline()
                file.write_text(work.with_one_line_edited(file.read_text()))
                second = process.stderr.readline()
            finally:
                process.send_signal(signal.SIGINT)
    before, after = (
        int(re.search(r"([\d,]+) claim", s)[1].replace(",", "")) for s in (first, second)
    )
    yield Row(
        "one edited line under `--watch`",
        f"{after} claims judged",
        f"the first check: {before}",
        f"{after / before:.1%} of the work",
        "its 2 steps",
        0 < after <= 2,
    )


def server(options: argparse.Namespace) -> Iterator[Row]:
    runs = [asyncio.run(speed_server.time_edit()) for _ in range(options.rounds)]
    full, first, last = map(median, zip(*runs, strict=True))
    peer = f"the first check: {duration(full)}"
    share = f"{first / full:.0%} of the time"
    what = "a slip typed into 500 lines, until `server` shows it"
    yield Row(what, duration(first), peer, share, "at most 20%", first <= full / 5)
    share = f"{last / full:.0%} of the time"
    yield Row(
        "until all later steps are confirmed",
        duration(last),
        peer,
        share,
        "under 100%",
        last < full,
    )


MEASURES = {
    f.__name__: f for f in (lecture, claim, identities, corpus, books, cores, length, watch, server)
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("lecture", type=Path, help="one document")
    add("cases", type=Path, help="TOML with [[case]] tables that have text, kind and claims")
    add("corpus", type=Path, help="a folder of documents")
    add("--books", nargs="+", type=Path, default=[], help="folders of whole chapters")
    add("--release", default="ac23c60", help="the commit beside which the books are timed")
    add("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    add("--rounds", type=int, default=5, help="runs behind each median")
    add("--limit", type=float, default=60, help="seconds that SymPy gets for an identity")
    options = parser.parse_args()
    for path in (options.lecture, options.cases, options.corpus, *options.books):
        if not path.exists():
            parser.error(f"{path} does not exist")
    if "books" in options.only and not options.books:
        parser.error("name the --books, or leave that measure out with --only")
    # As pip does on installing, and has done for the peers.
    compileall.compile_dir(Path(symderive.__file__).parent, quiet=1)
    print("| work | symderive | beside | result | goal | met |\n|---|--:|---|---|---|---|")
    missed = 0
    for name in options.only:
        for *cells, is_met in MEASURES[name](options):
            print(f"| {' | '.join(cells)} | {'yes' if is_met else 'NO'} |", flush=True)
            missed += not is_met
    return min(missed, 1)


if __name__ == "__main__":
    raise SystemExit(main())
