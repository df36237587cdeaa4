import re
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.cli.samples import COMMAND, RIGHT, SHAPES, WRONG


@contextmanager
def watching(*paths):
    """Gives a function that waits for the next report, and returns it with the claims judged."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*COMMAND, "check", "--watch", *paths], text=True, **streams) as process:

        def next_report():
            text = ""
            for line in process.stdout:
                text += line
                if status := re.search(r"(\d+) claims? judged", line):
                    return text, int(status[1])
            raise AssertionError(f"the watch ended: {text}")

        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield next_report
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.stdout.read()
            watchdog.cancel()
    assert (process.returncode, rest) == (0, "")


def save(name, text):
    """As editors do, so that no half-written file is seen."""
    Path(".draft").write_text(text)
    Path(".draft").replace(name)


def test_only_the_edited_step_is_judged_again(write):
    steps = "".join(f"Also\n\n$$({n} A B)^T = {n} B^T A^T$$\n\n" for n in range(2, 22))
    write({"a.md": SHAPES + steps})
    with watching("a.md") as next_report:
        text, judged = next_report()
        assert "20 proved" in text and judged >= 20
        save("a.md", "A new first line.\n\n" + SHAPES + steps.replace("= 7 B^T", "= B^T 7"))
        text, judged = next_report()
        assert "20 proved" in text and judged == 1


def test_new_files_and_edited_macros_are_noticed(write):
    chapter = "\\input{../macros}" + SHAPES + r"\[ (AB)^T = \both \]"
    write({".git/HEAD": "", "macros.tex": r"\def\both{B^T A^T}", "notes/a.tex": chapter})
    with watching("notes") as next_report:
        assert "1 step: 1 proved" in next_report()[0]
        save("macros.tex", r"\def\both{A^T B^T}")
        assert "1 step: 1 refuted" in next_report()[0]
        Path("notes/new").mkdir()
        save("notes/new/b.md", RIGHT)
        assert "2 steps: 1 proved, 1 refuted" in next_report()[0]
        save("notes/new/b.md", WRONG)
        assert "2 steps: 2 refuted" in next_report()[0]


def test_a_sites_settings_are_followed(write):
    settings = "project:\n  math:\n    '\\both': '{}'\n"
    page = SHAPES + r"Then $$(AB)^T = \both$$"
    write({".git/HEAD": "", "myst.yml": settings.format("B^T A^T"), "notes/a.md": page})
    with watching("notes") as next_report:
        assert "1 step: 1 proved" in next_report()[0]
        save("myst.yml", settings.format("A^T B^T"))
        assert "1 step: 1 refuted" in next_report()[0]
