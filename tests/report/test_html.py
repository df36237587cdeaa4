import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

from symderive.cli import main
from symderive.report.mathml import mathml
from tests.cli.samples import CONDITIONAL, RIGHT, SHAPES, WRONG

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), ""
)
MARKUP = "<img src=x onerror=document.title='ran'>"
HOMEWORK = {
    "ada.md": RIGHT,
    "bo.md": RIGHT + WRONG + SHAPES + "$$(A - B)^T = A^T + B^T$$",
    "cy.md": CONDITIONAL,
    f"{MARKUP}.tex": SHAPES
    + rf"\[ (A + B)^T = \text{{</math>{MARKUP}}} \oops \]\input{{{MARKUP}}}",
    "di.md": "Let $A$ be a square matrix, and suppose that $Ax = x$. We are given\n\n$$y = 2x$$\n\n"
    f"Not this. Hence, for `{MARKUP}` and $x$,\n\n$$A y = 2 x,$$\n\nas we wanted. Nor this.",
    "unread.ipynb": "{",
}
# Does what a reader would, and leaves what it saw in the page.
READER = """<script>{
const all = (selector) => [...document.querySelectorAll(selector)];
const kinds = () => all("article").filter((card) => card.offsetHeight).map((c) => c.dataset.kind);
const seen = {alarms: kinds(), images: document.images.length, title: document.title};
seen.rows = all("#files tbody tr").map((row) => [...row.cells].map((c) => c.innerText.trim()));
seen.colours = ["proved", "refuted"].map((k) => getComputedStyle(all("article." + k)[0]).borderLeftColor);
seen.isMarked = getComputedStyle(all("#files a.refuted")[0]).color === seen.colours[1];
all("#alarms")[0].click();
seen.every = kinds();
const proof = all("article.proved").find((card) => card.querySelector("a"));
seen.sentence = [...proof.querySelectorAll(".sentence")].map((part) => part.textContent.trim());
const power = all("article.proved msup")[0];
seen.isRaised = power.lastChild.getBoundingClientRect().bottom < power.getBoundingClientRect().bottom;
all("#alarms")[0].click();
seen.again = kinds();
seen.assumed = [...proof.querySelectorAll("a")].map((link) => {
  link.click();
  const card = document.querySelector(":target");
  return [link.textContent, card.offsetHeight && card.dataset.kind];
});
const search = all("[type=search]")[0];
search.value = "symmetric";
search.dispatchEvent(new Event("input", {bubbles: true}));
seen.found = kinds();
all("#files a.refuted")[0].click();
seen.target = document.querySelector(":target").offsetHeight && document.querySelector(":target").innerText;
document.body.textContent = JSON.stringify(seen);
}</script>"""  # noqa: E501


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    for name, text in HOMEWORK.items():
        (folder / name).write_text(text)
    assert main(["check", str(folder), "--format", "html", "-o", str(folder / "a.html")]) == 2
    return folder / "a.html"


@pytest.fixture(scope="module")
def seen(page):
    if not BROWSER:
        pytest.skip("needs Chromium on the PATH")
    read = page.with_name("read.html")
    read.write_text(page.read_text("utf-8") + READER, "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--dump-dom", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags, f"--user-data-dir={page.parent / 'profile'}", read.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    return json.loads(unescape(re.search(r"<body>(\{.*\})", shown)[1]))


def test_the_page_needs_no_other_file(page):
    addresses = re.findall(r'(?:src="|href="|url\()(.{1,5})', page.read_text("utf-8"))
    assert {address[:1] if address[0] == "#" else address for address in addresses} == {
        "#",
        "data:",
    }


def test_the_table_has_a_row_a_file_with_its_first_wrong_step(seen):
    rows = {name: rest for name, *rest in seen["rows"]}
    assert list(rows) == sorted(HOMEWORK)
    assert rows["ada.md"] == ["none found", "0", "0", "1", "0", "0"]
    assert rows["bo.md"][0].startswith("line 6") and rows["bo.md"][1] == "2"
    assert rows["unread.ipynb"][0].startswith("not read")


def test_steps_are_typeset_and_coloured_by_verdict(seen):
    assert seen["isRaised"] and seen["isMarked"] and len(set(seen["colours"])) == 2


def test_the_filter(seen):
    assert {"proved", "unchecked", "note"} < set(seen["every"])
    assert seen["alarms"] == seen["again"] == ["refuted", "refuted", "conditional", "unread"]
    assert seen["found"] == ["conditional"]


def test_a_step_stands_in_its_sentence(seen):
    before, after = seen["sentence"]
    assert (
        before.startswith("Hence, for") and before.endswith("and x,") and after == "as we wanted."
    )


def test_a_proof_links_to_the_lines_that_it_assumes(seen):
    assert sorted(seen["assumed"]) == [["line 1", "stated"], ["line 3", "given"]]


def test_a_link_shows_its_step_whatever_the_filter(seen):
    assert "line 6" in seen["target"] and "B^T A^T" in seen["target"]


def test_a_documents_text_stays_text(seen):
    assert seen["images"] == 0 and seen["title"].startswith("symderive")


@pytest.mark.parametrize(
    "latex", [r"\href{javascript:a}{x}", r"\text{<b>x</b>}", r"\style{color:red}{x}", "x<b>"]
)
def test_mathematics_carries_no_markup(latex):
    assert not re.search('<b>|href|style="color', mathml(latex) or "")
