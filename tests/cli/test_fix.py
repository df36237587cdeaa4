import json
import os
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
        (r"B^T A^T = (BA)^T", ["(AB)^T", "A^T B^T"]),
        (r"\det(A^{-1} B) = \det(A \, B)", [r"\det(A^{-1} \, B)", r"\det(A B)"]),
    ],
)
def test_a_fix_keeps_brackets_and_puts_a_suffix_on_its_base(check, formula, fix):
    (step,) = check("a.md", "--format", "json", files={"a.md": f"{SHAPES}$${formula}$$"}).json[
        "steps"
    ]
    assert step["fix"] == fix[step["fix_side"] == "left"]


@pytest.mark.parametrize(("prefix", "backslash"), [("r", "\\"), ("", "\\\\")])
def test_a_fix_in_a_docstring_is_escaped_as_the_string_needs(check, prefix, backslash):
    def saved(factor):
        text = SHAPES + rf"$$\nabla_x \|Ax\|^2 / 4 = {factor}A^T A x$$"
        return prefix + '"""' + text.replace("\\", backslash) + '\n"""\n'

    assert check("a.py", "--fix", files={"a.py": saved("")}).code == 0
    assert Path("a.py").read_text() == saved(r"\frac{1}{2} ")


def test_a_quotations_marks_stay_in_the_file_and_out_of_the_printed_fix(check):
    text = "> $$\n> (AB)^T = {}^T\n> {}^T\n> $$\n"
    run = check("a.md", "--fix", files={"a.md": SHAPES + text.format("A", "B")})
    assert Path("a.md").read_text() == SHAPES + text.format("B", "A")
    assert run.err.endswith("fixed: B^T A^T\n")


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


CARRIED = r"""\begin{align}
\nabla_x \|Ax - Bx\|^2 &= \nabla_x (x^T A^T A x + 2 x^T B^T A x + x^T B^T B x) \\
&= 2 (A + B)^T (A + B) x
\end{align}
"""


@pytest.mark.parametrize(
    ("formula", "objection"),
    [
        ("$$A B x = B A x$$", "the two sides would be the same"),
        (r"$$\nabla_x x^T A x = A x + A x$$", "stating the missing condition"),
        (r"$$\nabla_x \|Ax - Bx\|^2 = 2 (A^T A + A^T B + B^T A + B^T B) x$$", "change the problem"),
        (r"\newcommand{\both}{A^T B^T} $$(AB)^T = \both$$", "inside a macro"),
        (CARRIED, "the step at a.tex:5:2 is proved, and would become refuted"),
    ],
)
def test_a_doubtful_fix_is_withheld_with_its_reason(check, formula, objection):
    run = check("a.tex", "--fix", files={"a.tex": SHAPES + formula})
    assert Path("a.tex").read_text() == SHAPES + formula
    assert objection in run.err and "fix: " in run.out
    assert check("a.tex", "--diff").out == ""


def test_the_answer_is_fixed_when_the_problem_stands_on_the_right(check):
    text = SHAPES + r"$$2 A^T (A x ± B^T x) - 2 B (A x - B^T x) = \nabla_x \|Ax - B^T x\|^2$$"
    check("a.md", "--fix", files={"a.md": text.replace("±", "+")})
    assert Path("a.md").read_text() == text.replace("±", "-")


def test_one_harmful_fix_does_not_hold_back_the_others(check):
    def saved(sign):
        first, last = (
            rf"$$\nabla_x \|{M}x - x\|^2 = 2 ({M} - I)^T ({M}x {sign} x)$$" for M in "AB"
        )
        return f"{SHAPES}{first}\n\nWe also have\n{CARRIED}\nFinally,\n{last}"

    run = check("a.tex", "--fix", files={"a.tex": saved("+")})
    assert Path("a.tex").read_text() == saved("-")
    assert (run.err.count(": fixed: "), run.err.count(": not fixed: ")) == (2, 1)


@pytest.mark.parametrize("named", ["work", "work/main.tex"])
def test_an_included_file_outside_the_paths_named_is_not_written(check, named):
    files = {"work/main.tex": WRONG + r"\input{../key}", "key.tex": WRONG, ".git/HEAD": ""}
    run = check(named, "--fix", files=files)
    assert Path("work/main.tex").read_text().startswith(RIGHT)
    assert Path("key.tex").read_text() == WRONG
    assert run.code == 1 and "key.tex:3:10: not fixed: this file is not among" in run.err


def test_a_read_only_file_is_named_and_the_others_are_fixed(check, write):
    write(dict.fromkeys(["a.md", "b.md", "c.md"], WRONG))
    Path("b.md").chmod(0o444)
    run = check(".", "--fix")
    assert [Path(f"{name}.md").read_text() for name in "abc"] == [RIGHT, WRONG, RIGHT]
    assert run.code == 2 and "b.md: cannot be written: it is read-only" in run.err
    assert "2 proved, 1 refuted" in run.out


@pytest.mark.skipif(getattr(os, "geteuid", lambda: 1)() != 0, reason="only root gives files away")
def test_the_owner_is_kept(check, write):
    write({"a.md": WRONG})
    os.chown("a.md", 1234, 5678)
    os.utime("a.md", (1, 1))
    check("a.md", "--fix")
    status = Path("a.md").stat()
    assert (status.st_uid, status.st_gid, Path("a.md").read_text()) == (1234, 5678, RIGHT)
    assert status.st_mtime > 1
