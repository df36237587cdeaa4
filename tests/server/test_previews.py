from pathlib import Path

import pytest

from symderive.api.checking import check
from symderive.documents.sentences import Reader
from symderive.judge.decide import forget, judgements_made
from symderive.report.steps import Step
from symderive.server.checks import checked
from symderive.server.previews import Previewer
from tests.server.buffering import buffer, lecture

PAGES = Path(__file__).parent.parent / "documents" / "pages"


def whole(path, text):
    return checked(buffer(path, text), [], None, lambda: None)


def verdicts(placed):
    return sorted((a, b, item.kind) for a, b, item in placed if isinstance(item, Step))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ 5 B^T", "- 5 B^T"),
        ("A + 5 B", "A + 55 B"),
        ("$$C^T = A^T + 5 B^T$$", ""),
        ("$$C^T = A^T + 5", "<!-- symderive: skip -->\n$$C^T = A^T + 4"),
        ("+ 9 B^T$$\n", "+ 9 B^T$$\n\nAlso\n$$(AB)^T = A^T B^T$$"),
    ],
)
def test_a_preview_agrees_with_the_whole_check(tmp_path, old, new):
    path, text = tmp_path / "a.md", lecture(8).replace("+ 8 B^T", "- 8 B^T")
    edited = text.replace(old, new)
    preview = Previewer(whole(path, text)).preview(buffer(path, edited))
    assert verdicts(preview.placed) == verdicts(whole(path, edited).review.placed())


def test_a_preview_reads_and_judges_only_what_is_near(tmp_path, monkeypatch):
    path, text, read = tmp_path / "a.md", lecture(20), []
    forget()
    previewer, judged = Previewer(whole(path, text)), judgements_made()
    original = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *a: read.append(a) or original(*a))
    edited = text.replace("A^T + 9 B^T", "9 B^T + A^T")
    assert previewer.preview(buffer(path, edited)) and len(read) == 2
    whole(path, edited)
    assert judgements_made() - judged == 2  # without the definition of C, and with it


def test_no_preview_where_the_stretch_alone_would_be_read_otherwise(tmp_path):
    path, text = tmp_path / "a.md", "<!-- symderive: skip begin -->\n\n" + lecture(4)
    edited = text.replace("+ 4 B^T", "- 4 B^T")
    assert Previewer(whole(path, text)).preview(buffer(path, edited)) is None


@pytest.mark.parametrize("name", ["backprop.md", "econometrics.tex"])
def test_tracing_changes_no_verdict(name):
    steps = whole(PAGES / name, (PAGES / name).read_text("utf-8")).review.steps
    assert [step.to_json() for step, _ in steps] == check(PAGES / name).to_json()["steps"]
