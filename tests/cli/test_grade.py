"""`symderive grade` from end to end."""

import csv
import io
import multiprocessing
import os
import time
from pathlib import Path

import pytest

import symderive as sd
from symderive.cli import main, markers
from tests.cli.conftest import Run

KEY = r"""Let $Q \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$.

Problem 1. $$\nabla_x (x^T Q x) = \boxed{(Q + Q^T) x}$$

Problem 2. $$\nabla_x \|x\|^2 = 2x$$
"""
RIGHT, WRONG = "1) Q*x + Q^T*x\n2) 2*x\n", "1) 2*Q*x\n"


@pytest.fixture
def grade(write, capfd):
    def grade(*words, files):
        write({"key.md": KEY} | files)
        return Run(main(["grade", *words]), *capfd.readouterr())

    return grade


def rows(run):
    found = {}
    for result in run.json["results"]:
        found[result["file"]] = found.get(result["file"], "") + result["answer"][0]
    return found


def marked(grade, files, *words):
    return grade("key.md", *(words or ["class"]), "--format", "json", files=files)


def test_json_has_a_result_for_each_file_and_question_as_the_library_does(grade):
    run = marked(grade, {"class/a.txt": RIGHT, "class/b.txt": WRONG})
    fields = ("file", "question", "answer", "first_wrong_line")
    assert (run.code, run.json["schema"], run.err) == (0, 1, "")
    assert [tuple(one[name] for name in fields) for one in run.json["results"]] == [
        ("class/a.txt", 1, "right", None),
        ("class/a.txt", 2, "right", None),
        ("class/b.txt", 1, "wrong", 1),
        ("class/b.txt", 2, "missing", None),
    ]
    assert sd.grade("key.md", Path("class/b.txt")) == run.json["results"][2:]


def test_each_student_may_have_a_folder(grade):
    files = {
        "class/a/main.tex": "\\input{first}\n\\section*{Problem 2} $2x$",
        "class/a/first.tex": "\\section*{Problem 1}\n\n$2Qx$",
        "class/a/plot.png": b"\x89PNG",
        "class/b/q1.txt": "(Q + Q.T) @ x",
        "class/b/q2.md": "$2x$",
        "class/c/scan.pdf": b"%PDF",
        "class/d.docx": b"PK",
    }
    run = marked(grade, files)
    assert rows(run) == {
        "class/a/main.tex": "wr",
        "class/b": "rr",
        "class/c/scan.pdf": "uu",
        "class/d.docx": "uu",
    }
    (slip,) = (one for one in run.json["results"] if one["first_wrong_line"])
    assert (slip["first_wrong_file"], slip["first_wrong_line"]) == ("class/a/first.tex", 3)


def test_nobody_is_lost_in_a_folder_for_each_group(grade):
    names = ("a.txt", "b.txt", "c.pdf", "d/own.txt")
    run = marked(grade, {f"class/monday/{name}": RIGHT for name in names})
    assert rows(run) == {f"class/monday/{x}": "uu" if x == "c.pdf" else "rr" for x in names}


def test_directives_and_settings_of_a_submission_are_ignored_and_reported(grade):
    files = {
        "class/a/own.md": "<!-- symderive: Q symmetric -->\n<!-- symderive: skip -->\n" + WRONG,
        "class/a/pyproject.toml": "[tool.symderive]\ndeclarations = ['Q symmetric']",
    }
    run = marked(grade, files)
    assert rows(run) == {"class/a/own.md": "wm"}
    assert ["ignored" in note for note in run.json["results"][0]["notes"]] == [True] * 3


def test_the_settings_of_the_key_hold_in_every_submission(grade):
    settings = "[tool.symderive]\ndeclarations = ['Q symmetric']"
    key = "Problem 1. $$\\nabla_x (x^T Q x) = (Q + Q^T) x$$"
    files = {"pyproject.toml": settings, "key.md": key, "class/a.txt": WRONG}
    assert rows(marked(grade, files)) == {"class/a.txt": "r"}


def test_a_submission_reads_neither_the_key_nor_another_nor_outside_its_folder(grade, write):
    good = "\\section*{Problem 1} $(Q + Q^T) x$ \\section*{Problem 2} $2x$"
    files = {
        "outside.tex": good,
        "class/key.tex": KEY,
        "class/good.tex": good,
        "class/other/main.tex": good,
        "class/a.tex": "\\input{key}",
        "class/b.tex": "\\input{good}",
        "class/c.tex": "\\input{other/main}",
        "class/d/main.tex": "\\input{../../outside} \\input{../good}",
    }
    write(files)
    Path("class/e.tex").symlink_to("key.tex")
    Path("class/d/link.tex").symlink_to("../../outside.tex")
    found = rows(grade("class/key.tex", "class", "--format", "json", files={}))
    assert [found.pop(f"class/{name}.tex") for name in ("good", "other/main")] == ["rr", "rr"]
    assert list(found.values()) == ["uu"] * 6


def test_a_broken_or_enormous_submission_costs_only_its_own_row(grade):
    files = {
        "class/a.ipynb": "{",
        "class/b.md": b"\0\1\2" * 50,
        "class/c.md": "$x = x$ " * 200_000,
        "class/d.tex": "\\def\\a{\\a\\a} Problem 1. $\\a$",
        "class/e.md": "Problem 1. $" + "(" * 900 + "x" + ")" * 900 + "$\n\nProblem 2. $2x$",
        "class/f.txt": RIGHT,
        "class/g.txt": "",
    }
    run = marked(grade, files)
    assert (run.code, list(rows(run).values())) == (0, ["uu", "uu", "uu", "um", "ur", "rr", "mm"])


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches its workers")
@pytest.mark.parametrize(
    ("fault", "timeout", "reason"),
    [(lambda: os._exit(1), "100", "died"), (lambda: time.sleep(100), "2", "more than 2 seconds")],
)
def test_a_worker_that_dies_or_hangs_is_replaced(grade, monkeypatch, fault, timeout, reason):
    def mark(key, submission):
        return fault() if "a.txt" in submission.name else markers.unmarked(submission.name, 2, "")

    monkeypatch.setattr(markers, "mark_submission", mark)
    files = {"class/a.txt": RIGHT, "class/b.txt": RIGHT}
    results = marked(grade, files, "class", "-j", "1", "--timeout", timeout).json["results"]
    assert reason in results[0]["reason"]
    assert (results[2]["file"], results[2]["reason"]) == ("class/b.txt", "")
    assert multiprocessing.active_children() == []


def test_cells_of_the_csv_stay_text(grade):
    names = ["=SUM(1,2).txt", "+a.txt", '@"b".txt']
    run = grade("key.md", *names, "--format", "csv", files=dict.fromkeys(names, WRONG))
    head, *body = csv.reader(io.StringIO(run.out))
    assert head[:4] == ["file", "Q1", "Q2", "right"]
    assert [row[:5] for row in body] == [[f"'{x}", "wrong", "missing", "0", "1"] for x in names]


def test_the_page_has_feedback_and_keeps_a_students_text_as_text(grade):
    files = {"class/<i>.md": "1) $2Qx$ <script>alert(1)</script>\n2) $\\text{<b>} + \\foo$"}
    run = grade("key.md", "class", "--format", "html", "-o", "marks.html", files=files)
    page = Path("marks.html").read_text("utf-8")
    assert run.out == "1 submission, 2 questions: 1 wrong, 1 unchecked\n"
    assert "unless Q is symmetric" in page and "<math" in page
    assert "&lt;script&gt;" in page and "<script" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["none.md", "a.txt"], "none.md: no such file"),
        (["key.md", "none.txt"], "none.txt: no such file"),
        (["empty.md", "a.txt"], "no formula that can be read as an answer"),
        ([".", "a.txt"], "the key must be one file"),
        (["key.md", "a.txt", "-o", "a.txt"], "marks never replace a file"),
    ],
)
def test_bad_input_is_an_error_that_names_its_cause(grade, words, message):
    run = grade(*words, files={"a.txt": RIGHT, "empty.md": "Problem 1\n\nDiscuss."})
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert Path("a.txt").read_text() == RIGHT
