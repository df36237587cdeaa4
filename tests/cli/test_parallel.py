"""Large runs, and what a terminal shows."""

import os
import signal
import subprocess
import threading

import pytest

from tests.cli.samples import COMMAND, CONDITIONAL, RIGHT, SHAPES, UNKNOWN, WRONG

pty = pytest.importorskip("pty")

HOMEWORK = {f"{n}.md": text for n, text in enumerate([WRONG, RIGHT, UNKNOWN, CONDITIONAL] * 2)}


def on_a_terminal(*words, interrupt_at=None, terminate=False, **environment):
    """The exit code and all that was shown. Reading ends only when every worker has gone."""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, "check", *words],
        stdout=terminal,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment,
        start_new_session=True,
    )
    os.close(terminal)
    killed = []
    watchdog = threading.Timer(
        60, lambda: (killed.append(True), os.killpg(process.pid, signal.SIGKILL))
    )
    watchdog.start()
    shown = b""
    with open(screen, "rb", buffering=0) as stream:
        try:
            while chunk := stream.read(4096):
                shown += chunk
                if interrupt_at and interrupt_at in shown:
                    if terminate:
                        process.terminate()
                    else:
                        os.killpg(process.pid, signal.SIGINT)  # as Ctrl-C does
                    interrupt_at = None
        except OSError:  # Linux's way to say that the terminal has closed
            pass
    assert not killed, "a process had to be killed"
    watchdog.cancel()
    return process.wait(), shown.decode()


def test_many_processes_give_the_same_report_as_one(write):
    write(HOMEWORK)
    one, many = (
        subprocess.run([*COMMAND, "check", ".", "-v", "-j", jobs], capture_output=True, text=True)
        for jobs in "13"
    )
    assert "8 files, 8 steps" in one.stdout
    assert (many.stdout, many.stderr, many.returncode) == (one.stdout, "", 1)


def test_one_long_file_gives_the_same_report_on_several_cores(write):
    steps = (f"So\n\n$$({n} A B)^T = {n + (n % 97 == 0)} B^T A^T$$\n\n" for n in range(2, 450))
    write({"long.md": SHAPES + "".join(steps)})
    one, many = (
        subprocess.run([*COMMAND, "check", ".", "-v", "-j", jobs], capture_output=True, text=True)
        for jobs in "13"
    )
    assert "4 refuted" in one.stdout
    assert (many.stdout, many.stderr, many.returncode) == (one.stdout, "", 1)


def test_a_terminal_shows_progress(write):
    write(HOMEWORK)
    code, shown = on_a_terminal(".", "-j", "2")
    assert code == 1 and "checking" in shown and "8/8" in shown


def long(file):
    factors = range(1000 * file + 2, 1000 * file + 500)
    return SHAPES + "".join(f"So\n\n$$({n} A B)^T = {n} A^T B^T$$\n\n" for n in factors)


def test_sigterm_leaves_no_worker(write):
    write({f"{n}.md": long(n) for n in range(8)})
    code, shown = on_a_terminal(".", "-j", "3", interrupt_at=b"checking", terminate=True)
    assert code == -signal.SIGTERM and "Traceback" not in shown


@pytest.mark.parametrize("jobs", "12")
def test_ctrl_c_stops_every_process_without_a_traceback(write, jobs):
    write({f"{n}.md": long(n) for n in range(8)})
    code, shown = on_a_terminal(".", "-j", jobs, interrupt_at=b"checking")
    assert code == 130 and shown.rstrip().endswith("interrupted") and "Traceback" not in shown


def test_colour_is_for_terminals_that_want_it(write):
    write({"a.md": WRONG})
    assert "\x1b[1;31mrefuted" in on_a_terminal("a.md")[1]
    _, shown = on_a_terminal("a.md", NO_COLOR="1")
    assert "refuted" in shown and "\x1b" not in shown
