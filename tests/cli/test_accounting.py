"""Suspects, other relations and omissions, in every format of report."""

from html import unescape
from pathlib import Path

import pytest

import symderive as sd
from symderive.report.steps import Note, Report
from tests.cli.samples import RIGHT, WRONG
from tests.report import findings

TALLY = "1 file, 7 steps: 2 proved, 1 tested, 4 unchecked (1 suspect)"
CAVEATS = [
    "1 of 2 proofs rests on an unproved line or a guess.",
    "Left out: 2 steps marked skip (a.md).",
]


@pytest.fixture
def constructed(write, monkeypatch):
    write({"a.md": findings.TEXT})
    monkeypatch.setattr("symderive.api.reviewing.review", findings.review)


@pytest.mark.usefixtures("constructed")
class TestConstructed:
    def test_a_suspect_is_a_warning_that_fails_only_under_strict(self, check):
        run = check("a.md")
        warning, _ = run.out.split("\n\n")
        assert warning.startswith(f"a.md:3:10: warning[suspect]: {findings.GUESS}\n")
        assert "with: A = " in warning and warning.endswith("fix: B^T A^T")
        assert (run.code, check("a.md", "--strict").code) == (0, 1)

    def test_the_summary_counts_caveats_and_groups_by_code(self, check):
        assert check("a.md").out.split("\n\n")[-1].splitlines()[:6] == [
            TALLY,
            *CAVEATS,
            "4 of 7 claims (57%) went unchecked. The commonest reasons:",
            "     2  [order] like a.md:5:49: one wording",
            "     1  [unchecked] a.md:7:65: one wording",
        ]

    def test_skipped_steps_are_listed_only_when_asked_for(self, check):
        assert "note[skipped]" not in check("a.md").out
        assert check("a.md", "-v").out.count("note[skipped]") == 2

    def test_json(self, check):
        report = check("a.md", "--format", "json").json
        assert [(s["relation"], s["suspect"], s["code"]) for s in report["steps"]] == [
            ("=", True, "guessed-shape"),
            (">=", False, "proved"),
            ("<=", False, "tested"),
            ("succeq", False, "order"),
            ("propto", False, "order"),
            ("is", False, "proved"),
            ("is", False, "unchecked"),
        ]
        suspect, words = report["steps"][0], report["steps"][5]
        assert suspect["verdict"] == "unchecked" and suspect["counterexample"] and suspect["fix"]
        assert words["right"] == "is symmetric & 100% <b>real</b>"
        assert (report["schema"], report["notes"], sum(report["summary"].values())) == (1, [], 7)
        counted = {name: count for name, count in report["caveats"].items() if count}
        assert counted == {"suspects": 1, "leaning_proofs": 1, "skipped_steps": 2}

    def test_github(self, check):
        warning, closing = check("a.md", "--format", "github").out.splitlines()
        assert warning.startswith("::warning file=a.md,") and "title=symderive suspect::" in warning
        assert closing.startswith(" ".join([f"{TALLY}.", *CAVEATS]))
        assert check("a.md", "--format", "github", "--strict").out.startswith("::error ")

    def test_html(self, check):
        page = check("a.md", "--format", "html").out
        assert page.count('data-kind="suspect"') == 1 and " ".join(CAVEATS) in page
        assert all(f">{sign}</m" in unescape(page) for sign in "≥≤⪰∝")
        assert "is symmetric &amp; 100% &lt;b&gt;real" in page and "<b>" not in page

    def test_jupyter(self):
        shown = sd.check("a.md")._repr_markdown_()
        assert shown.startswith("**warning: suspect**") and "(1 suspect)" in shown
        assert r"$$A \succeq B$$" in shown and "the minimiser is $A^{-1} b$" in shown
        assert "$A^T A$ is symmetric" in shown and "<b>" not in shown

    def test_python(self):
        steps = sd.check("a.md").steps
        assert [repr(steps[n]) for n in (0, 1, 6)] == [
            "<Step suspect: (AB)^T = A^T B^T>",
            r"<Step proved: \|x\|^2 \ge 0>",
            "<Step unchecked: the minimiser is A^{-1} b>",
        ]

    def test_explain_shows_the_code_the_rule_and_the_relation(self, check):
        out = check("--explain", "a.md:3").out
        assert "code: guessed-shape" in out and "rule: same-symbols" in out
        assert r"read as: c c \le \exp(c c)" in check("--explain", "a.md:5").out

    def test_an_internal_error_is_listed_and_exits_2(self, check, monkeypatch):
        monkeypatch.setattr("symderive.api.reviewing.review", findings.review_with_crash)
        run = check("a.md")
        assert run.code == 2 and "a.md:9:5: unchecked: internal error" in run.out
        assert "1 step met an internal error." in run.out


@pytest.mark.parametrize(
    ("fields", "objection"),
    [({"suspect": True}, "rests on a guess"), ({"fixable": False}, "may not assert")],
)
def test_fix_touches_no_suspect_and_no_unasserted_step(check, monkeypatch, fields, objection):
    from symderive.api.reviewing import review

    def marked(document, reader):
        found, remarks = review(document, reader)
        return [finding.changed(**fields) for finding in found], remarks

    monkeypatch.setattr("symderive.api.reviewing.review", marked)
    run = check("a.md", "--fix", files={"a.md": WRONG})
    assert Path("a.md").read_text() == WRONG and objection in run.err


def test_omitted_files_are_counted_and_the_first_are_named():
    notes = [Note(f"{n}.md", None, 1, "excluded", "not checked") for n in range(5)]
    notes.append(Note("paper.org", None, 1, "unread-kind", "not checked"))
    assert str(Report(notes=tuple(notes))).splitlines()[:2] == [
        "0 files, 0 steps",
        "Left out: 5 excluded paths (0.md, 1.md, 2.md, ...); "
        "1 document of a kind that is not read (paper.org).",
    ]


def test_an_excluded_file_reaches_the_summary(check):
    files = {"a.md": RIGHT, "b.md": WRONG, "pyproject.toml": "[tool.symderive]\nexclude = ['b.md']"}
    assert "Left out: 1 excluded path (b.md)." in check("a.md", "b.md", files=files).out
