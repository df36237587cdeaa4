import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import symderive
from symderive.cli import main
from tests.cli.samples import COMMAND, CONDITIONAL, RIGHT, SHAPES, UNKNOWN, WRONG


def test_a_slip_reads_like_a_compilers_error(check):
    run = check("a.md", files={"a.md": WRONG})
    heading, source, marks, *details = run.out.splitlines()
    assert heading.startswith("a.md:3:10: refuted: ")
    assert (source, marks) == ("   3 | $$(AB)^T = A^T B^T$$", "     |          ^~~~~~~~~")
    assert [line.split(":")[0].strip() for line in details[:4]] == ["with", "left", "right", "fix"]
    assert details[3].endswith("B^T A^T") and details[-1] == "1 file, 1 step: 1 refuted"
    assert "\x1b" not in run.out and run.err == ""


@pytest.mark.parametrize(
    ("text", "plain", "strict"),
    [(RIGHT, 0, 0), (WRONG, 1, 1), (CONDITIONAL, 0, 1), (UNKNOWN, 0, 1)],
)
def test_exit_codes(check, text, plain, strict):
    assert check("a.md", files={"a.md": text}).code == plain
    assert check("a.md", "--strict").code == strict


def test_json_has_the_documented_fields_and_a_true_counterexample(check):
    report = check("a.md", "--format", "json", files={"a.md": WRONG}).json
    (step,) = report["steps"]
    point, _, _ = step.pop("counterexample"), step.pop("reason"), step.pop("code")
    assert step == {
        "file": "a.md", "cell": None, "line": 3, "column": 10, "end_line": 3, "verdict": "refuted",
        "left": "(AB)^T", "right": "A^T B^T", "assumes": [], "needs": [], "fix": "B^T A^T",
        "fix_side": "right", "relation": "=", "suspect": False,
    }  # fmt: skip
    assert (report["schema"], report["notes"], report["summary"]["refuted"]) == (1, [], 1)
    A, B, left, right = (
        np.array(rows, int) for rows in (*point["values"].values(), point["left"], point["right"])
    )
    assert (left == (A @ B).T).all() and (right == A.T @ B.T).all() and (left != right).any()


def test_silence_is_not_taken_for_approval(check):
    assert "1 of 1 claim (100%) went unchecked" in check("a.md", files={"a.md": UNKNOWN}).out
    assert r"\mystery" in check("a.md").out
    assert "nothing was checked" in check("b.md", files={"b.md": "Only words."}).out


def test_verbose_lists_correct_steps_too(check):
    assert "a.md:3" not in check("a.md", files={"a.md": RIGHT}).out
    assert "a.md:3:10: proved" in check("a.md", "-v").out


def test_a_place_is_in_the_authors_source_through_macros_and_inputs(check):
    files = {
        "main.tex": "\\documentclass{book}\\newcommand{\\T}{^\\top}\\newcommand{\\is}{=}\n"
        "\\begin{document}\\input{one}\\end{document}",
        "one.tex": SHAPES + "\\[ (AB)\\T \\is\n A\\T B\\T \\]",
    }
    for path in ("main.tex", "one.tex", "."):
        (step,) = check(path, "--format", "json", files=files).json["steps"]
        place = [step[key] for key in ("file", "line", "column", "end_line", "fix")]
        assert place == ["one.tex", 3, 11, 4, r"B\T A\T"]


def test_a_notebooks_lines_count_within_their_cell(check):
    cells = [{"cell_type": "code", "source": "1\n2"}, {"cell_type": "markdown", "source": WRONG}]
    assert (
        "a.ipynb:cell 2:3:10: " in check(".", files={"a.ipynb": json.dumps({"cells": cells})}).out
    )


def test_standard_input(check, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WRONG.encode("utf-16"))))
    out = check("-").out
    assert "<stdin>:3:10: refuted" in out and "read as UTF-16" in out


def test_course_wide_declarations_settle_a_condition(check):
    assert check("a.md", "--format", "json", files={"a.md": CONDITIONAL}).verdicts == [
        "conditional"
    ]
    settings = {"pyproject.toml": "[tool.symderive]\ndeclarations = ['A symmetric']"}
    assert check("a.md", "--format", "json", files=settings).verdicts == ["proved"]


@pytest.mark.parametrize(
    ("formula", "verdict", "cause"),
    [
        (r"(A + B)^T = \frac{A^T + B^T}{1", "unchecked", "{"),
        (r"(A + B)^T = \mystery A", "unchecked", r"\mystery"),
        (r"(A + B)^T x = x A", "ill-shaped", "n"),
        ("(A + B)^T = " + "(" * 300 + "A" + ")" * 300, "unchecked", "200"),
        ("(A + B)^T = " + "{" * 300 + "A" + "}" * 300, "unchecked", "200"),
        (r"\def\a{\a\a} (A + B)^T = \a", "unchecked", "100,000"),
    ],
    ids=["brace", "command", "shapes", "brackets", "braces", "macro"],
)
@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_a_bad_formula_names_its_cause_and_costs_only_itself(check, name, formula, verdict, cause):
    text = f"{SHAPES}$${formula}$$\n\nWe also have\n$$(AB)^T = B^T A^T$$"
    bad, good = check(name, "--format", "json", files={name: text}).json["steps"]
    assert (bad["line"], bad["verdict"], good["verdict"]) == (3, verdict, "proved")
    assert cause in bad["reason"]


def test_a_bad_file_costs_only_itself(check):
    run = check(".", "absent.tex", files={"a.md": WRONG, "b.ipynb": "{", "c.tex": ""})
    assert run.code == 2
    assert "absent.tex: error: no such file" in run.out
    assert "b.ipynb: error: not a notebook" in run.out
    assert "c.tex: note[empty-file]" in run.out and "a.md:3:10: refuted" in run.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a file"),
        (["a.md", "-o", "a.md"], "never written over a document"),
        (["a.md", "-o", "absent/a.html"], "does not exist"),
        (["-", "--fix"], "needs files"),
        (["a.md", "--diff", "--format", "json"], "its own output"),
        (["a.md", "-j", "-1"], "negative"),
    ],
)
def test_a_mistaken_command_is_explained(check, words, cause):
    run = check(*words, files={"a.md": WRONG})
    assert (run.code, run.out) == (2, "") and cause in run.err
    assert Path("a.md").read_text() == WRONG


def test_a_files_control_characters_do_not_reach_the_terminal(check):
    out = check("a.md", files={"a.md": WRONG.rstrip() + " \x1b[2J\x07"}).out
    assert "refuted" in out and "\x1b" not in out and "\x07" not in out


def test_github_annotations_keep_text_as_text(check):
    files = {"a,b.md": WRONG, "c\n::error::.md": CONDITIONAL}
    error, warning, closing = check(".", "--format", "github", files=files).out.splitlines()
    assert error.startswith(
        "::error file=a%2Cb.md,line=3,endLine=3,col=10,title=symderive refuted::a,b.md:3:10: "
    )
    assert error.endswith("%0Afix: B^T A^T")
    assert warning.startswith("::warning file=c %3A%3Aerror%3A%3A.md,") and "symmetric" in warning
    assert closing == "2 files, 2 steps: 1 conditional, 1 refuted."


def test_github_paths_count_from_the_workspace(check, write, monkeypatch, tmp_path):
    write({"docs/a.md": WRONG})
    monkeypatch.chdir("docs")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    out = check("a.md", "--format", "github").out
    assert out.startswith("::error file=docs/a.md,") and "::docs/a.md:3:10: " in out


@pytest.mark.parametrize("text", ["Only words.", SHAPES + "Define $$C := AB$$"])
def test_strict_fails_when_nothing_was_checked(check, text):
    assert check("a.md", files={"a.md": text}).code == 0
    run = check("a.md", "--strict")
    assert run.code == 1 and "nothing was checked" in run.out


@pytest.mark.parametrize("stage", ["api.reviewing.review", "cli.check.Project"])
def test_a_crash_exits_2_without_a_traceback(check, monkeypatch, stage):
    monkeypatch.setattr(f"symderive.{stage}", lambda *_: 1 / 0)
    run = check("a.md", files={"a.md": RIGHT})
    assert run.code == 2 and "internal error, please report it: ZeroDiv" in run.out + run.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [[], ["--diff"], ["-o", "/dev/full"]])
def test_a_full_disk_exits_2(write, words):
    write({"a.md": WRONG})
    with open("/dev/full", "w") as full:
        command = [*COMMAND, "check", "a.md", *words]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2 and re.fullmatch("error: .*No space left on device\n", run.stderr)


def test_piped_output_is_utf_8_whatever_the_locale(write, monkeypatch):
    write({"a.md": WRONG.rstrip() + " ∎ 终"})
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert (
        "∎ 终" in subprocess.run([*COMMAND, "check", "a.md"], capture_output=True).stdout.decode()
    )


def test_a_report_goes_to_a_file_and_the_summary_to_the_screen(check):
    run = check("a.md", "--format", "json", "-o", "out.json", files={"a.md": WRONG})
    assert (run.code, run.out) == (1, "1 file, 1 step: 1 refuted\n")
    assert json.loads(Path("out.json").read_text())["summary"]["refuted"] == 1


def test_help_has_examples_and_version_is_the_packages(capsys):
    for words, expected in [
        (["--help"], "symderive check notes/"),
        (["check", "--help"], "--explain notes.tex:42"),
        (["--version"], f"symderive {symderive.__version__}"),
    ]:
        with pytest.raises(SystemExit, match="0"):
            main(words)
        assert expected in capsys.readouterr().out


def test_checking_loads_no_heavy_library(write):
    write({"a.md": WRONG})
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", "a.md"]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    loaded = {line.split("|")[-1].strip() for line in lines}
    assert "flint" in loaded and not loaded & {"sympy", "numpy", "scipy", "rich", "jinja2"}


def test_a_closed_pipe_ends_quietly(write):
    write({"a.md": WRONG})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "check", "a.md"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_the_pre_commit_hook_runs_on_the_files_that_it_names(write):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    fields = dict(re.findall(r"(\w+): (.*)", hook))
    files = {"a.Rmd": RIGHT, "b.tex": WRONG, "c.csv": WRONG}
    write(files)
    named = [name for name in files if re.search(fields["files"], name)]
    program, *words = fields["entry"].split()
    run = subprocess.run([*COMMAND[:2], program, *words, *named], capture_output=True, text=True)
    assert run.returncode == 1 and "2 files, 2 steps: 1 proved, 1 refuted" in run.stdout
