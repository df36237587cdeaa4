"""`pytest --symderive`, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.report import findings

NOTES = r"""Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$.

$$(AB)^T = B^T A^T = A^T B^T$$

$$\nabla_x x^T A x = 2 A x$$

Define

$$C := AB$$
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes" / "week1.md").write_text(NOTES)
    (tmp_path / "test_code.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert {m for m in sys.modules if m.startswith(('symderive', 'sympy', 'flint'))} == "
        "{'symderive', 'symderive.pytest_plugin'}\n"
    )

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-v", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def test_unless_it_is_asked_for_it_collects_and_imports_nothing(run):
    assert "= 1 passed in" in run()


def test_each_step_is_an_item_with_its_file_and_line(run):
    output = run("--symderive", "my notes")
    for item in ("line3 PASSED", "line3-2 FAILED", "line5 XFAIL", "line9 SKIPPED"):
        assert f"my notes/week1.md::{item}" in output
    assert "my notes/week1.md:3:" in output
    assert "= 1 passed in" in run("--symderive", "my notes/week1.md::line3")


def test_strict_under_xdist_with_a_file_that_cannot_be_read(run, tmp_path):
    (tmp_path / "my notes" / "broken.ipynb").write_text("{")
    output = run("--symderive-strict", "-n", "2", "my notes")
    assert "3 failed, 1 passed, 1 skipped" in output
    assert "FAILED my notes/broken.ipynb::readable" in output


def test_a_suspect_warns_and_an_internal_error_fails(run, tmp_path):
    (tmp_path / "conftest.py").write_text(
        f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})\n"
        "from symderive.api import reviewing\n"
        "from tests.report import findings\n"
        "reviewing.review = findings.review_with_crash\n"
    )
    (tmp_path / "a.md").write_text(findings.TEXT)
    output = run("--symderive", "a.md")
    assert "SuspectWarning: a.md:3:10: warning[suspect]: " in output and "fix: B^T A^T" in output
    for item in ("line3 SKIPPED", "line9 FAILED", "skipped SKIPPED (2 steps marked skip)"):
        assert f"a.md::{item}" in output
    assert "a.md::line3 FAILED" in run("--symderive-strict", "a.md", "-k", "suspect")


def test_a_chapter_has_its_root_s_macros_and_is_collected_once(run, tmp_path):
    (tmp_path / "book.tex").write_text(
        r"\documentclass{book}\newcommand{\T}{^\top}\begin{document}\input{one}\input{two}\end{document}"
    )
    (tmp_path / "one.tex").write_text(r"For matrices $A$ and $B$, \[ (AB)\T = B\T A\T \]")
    output = run("--symderive", "book.tex")
    assert "one.tex::line1 PASSED" in output
    assert "= 1 passed, 1 warning in" in output
    assert "= 1 passed, 1 warning in" in run("--symderive", "book.tex", "one.tex")
