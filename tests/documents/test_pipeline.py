"""Whole pages in the styles of several fields."""

import re
from pathlib import Path

import pytest

from symderive.api.checking import check_text
from symderive.documents.deciding.steps import decide_step
from symderive.documents.triage import steps
from symderive.judge import decide
from tests.documents.marked import ALARMS, mismatches, unmarked, verdicts

PAGES = sorted(Path(__file__).with_name("pages").iterdir())
SIGN = re.compile(r"^\s*&=.*?[\w})\]] ([+-]) ")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_gets_its_marked_verdicts(page):
    assert list(mismatches(page.read_text("utf-8"), page.suffix[1:])) == []


@pytest.mark.parametrize("name", ["econometrics.tex", "descent.tex", "filtering.tex"])
def test_flipped_sign_is_blamed_on_its_own_line_alone(name):
    lines = Path(PAGES[0].with_name(name)).read_text("utf-8").split("\n")
    signs = [(n, m) for n, line in enumerate(lines) if "@p" in line and (m := SIGN.match(line))]
    assert signs
    for number, match in signs[:3]:
        line, place = lines[number], match.start(1)
        flipped = line[:place] + "+-"[line[place] == "+"] + line[place + 1 :]
        text = unmarked("\n".join([*lines[:number], flipped, *lines[number + 1 :]]))
        blamed = [step.line for step in check_text(text, "tex").steps if step.verdict in ALARMS]
        assert blamed == [number + 1]


def test_internal_error_costs_one_statement(monkeypatch):
    def failing(env, step, ahead):
        if step.link.line:
            raise KeyError("lost")
        return decide_step(env, step, ahead)

    monkeypatch.setattr(steps, "decide_step", failing)
    found = check_text(r"\[ a + a = 2a = a \cdot 2 \] Next, \[ (AB)^T = B^T A^T \]", "tex").steps
    assert [step.code for step in found] == ["proved", "internal-error", "proved"]


def test_deep_nesting_is_read():
    assert verdicts(r"\[ " + "(" * 150 + "a + a" + ")" * 150 + r" = 2a \]") == "p"


def test_work_grows_in_step_with_the_document():
    def work(count):
        decide.forget()
        step = r"Let $r_{%d} = y - %d x$. Then \[ r_{%d} + x = y - %d x. \]"
        text = "\n\n".join(step % (n, n + 1, n, n) for n in range(2, count + 2))
        assert verdicts(text) == "p" * count
        return decide.judgements_made()

    assert work(40) <= 5 * work(10)
