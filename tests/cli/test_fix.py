import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli.samples import RIGHT, SHAPES, WRONG


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_a_fix_changes_no_other_byte(check, encoding, ending):
    def saved(text):
        return f"Größe  \n\n{text}\tdéjà".replace("\n", ending).encode(encoding)

    run = check("a.md", "--fix", files={"a.md": saved(WRONG)})
    assert Path("a.md").read_bytes() == saved(RIGHT)
    assert run.code == 0 and "a.md:5:10: fixed: B^T A^T" in run.err


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebook_keeps_its_layout(check, indent):
    def saved(text):
        source = ("é 😀 " + text.replace("^T", r"^\top")).splitlines(keepends=True)
        cells = [{"cell_type": "code", "source": []}, {"cell_type": "markdown", "source": source}]
        return json.dumps({"cells": cells}, indent=indent)

    check("a.ipynb", "--fix", files={"a.ipynb": saved(WRONG)})
    assert Path("a.ipynb").read_text() == saved(RIGHT)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"(A + B)\T = A\T - B\T", r"(A + B)\T = A\T + B\T"),
        (
            r"\nabla_x \|Ax - x\|^2 = (A - I)\T \left[ A x - x \right]",
            r"\nabla_x \|Ax - x\|^2 = 2 (A - I)\T \left[ A x - x \right]",
        ),
        (r"(A B x)' x = x' A' B' x", r"(A B x)' x = x' B' A' x"),
        (
            r"(\m{A}\m{B})^{-1} = \m{A}^{-1} \m{B}^{-1}",
            r"(\m{A}\m{B})^{-1} = \m{B}^{-1} \m{A}^{-1}",
        ),
        (
            "(A - B) x &= A x % first\n \\\\ &\\quad + B x",
            "(A - B) x &= A x % first\n \\\\ &\\quad - B x",
        ),
        (r"\nabla_x \|Ax\|^2 &= A\T A x", r"\nabla_x \|Ax\|^2 &= 2 A\T A x"),
    ],
)
def test_a_fix_keeps_the_authors_macros_and_layout(check, wrong, right):
    def saved(formula):
        macros = r"\newcommand{\T}{^\top}\newcommand{\m}[1]{{#1}}"
        return f"{macros}\n{SHAPES}\\begin{{align}}{formula}\\end{{align}}"

    assert check("a.tex", "--fix", files={"a.tex": saved(wrong)}).code == 0
    assert Path("a.tex").read_text() == saved(right)


@pytest.mark.parametrize(
    ("formula", "fix"),
    [
        (r"B^T A^T = (BA)^T", ["(A B)^T", "A^T B^T"]),
        (r"\det(A^{-1} B) = \det(A \, B)", [r"\det(A^{-1} \, B)", r"\det(A B)"]),
    ],
)
def test_a_fix_keeps_brackets_and_puts_a_suffix_on_its_base(check, formula, fix):
    (step,) = check("a.md", "--format", "json", files={"a.md": f"{SHAPES}$${formula}$$"}).json[
        "steps"
    ]
    assert step["fix"] == fix[step["fix_side"] == "left"]


def test_a_step_with_no_proved_fix_is_left_alone(check):
    text = SHAPES + "$$(A + B)^T = A B A + 7 B B$$"
    assert check("a.md", "--fix", files={"a.md": text}).code == 1
    assert Path("a.md").read_text() == text


def test_permissions_and_links_survive_and_nothing_is_left_behind(check, write):
    write({"a.md": WRONG})
    Path("a.md").chmod(0o640)
    Path("link.md").symlink_to("a.md")
    check("link.md", "--fix")
    assert Path("link.md").is_symlink() and Path("a.md").read_text() == RIGHT
    assert Path("a.md").stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in Path().iterdir()) == ["a.md", "link.md"]


def test_a_failed_write_leaves_the_file_whole(check, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    run = check("a.md", "--fix", files={"a.md": WRONG})
    assert run.code == 2 and "No space left" in run.err
    assert [path.read_text() for path in Path().iterdir()] == [WRONG]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git to apply the patch")
def test_a_diff_changes_nothing_and_applies_as_a_patch(check):
    run = check(".", "--diff", files={"my notes/a.md": WRONG.rstrip(), "b.md": RIGHT})
    assert (run.code, run.err) == (1, "1 alarm, 1 with a proved fix\n")
    assert Path("my notes/a.md").read_text() == WRONG.rstrip()
    subprocess.run(["git", "apply"], input=run.out, text=True, check=True)
    assert Path("my notes/a.md").read_text() == RIGHT.rstrip()
