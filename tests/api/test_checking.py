import random
import re

import pytest

import symderive as sd
from symderive.api.checking import check_text
from tests.cli.samples import RIGHT, SHAPES, WRONG


def test_check_takes_files_and_folders(tmp_path):
    (tmp_path / "a.md").write_text(RIGHT)
    (tmp_path / "b.tex").write_text(WRONG)
    assert sd.check(str(tmp_path / "a.md")) and not sd.check(tmp_path)
    assert [bool(step) for step in sd.check(tmp_path).steps] == [True, False]


def test_an_unreadable_file_raises_only_if_it_is_all_there_is(tmp_path):
    (tmp_path / "a.md").write_text(RIGHT)
    report = sd.check(tmp_path / "a.md", tmp_path / "absent.md")
    assert (report.summary["proved"], report.exit_code()) == (1, 2)
    with pytest.raises(sd.SymderiveError, match="absent.md: no such file"):
        sd.check(tmp_path / "absent.md")


CHAIN = r"""\newcommand{\T}{^\top}\newcommand{\n}[1]{\left\| #1 \right\|}
\begin{align} \nabla_x \n{Ax}^2 &= \frac{\partial}{\partial x} (x\T A\T A x) \label{a} \\
&= 2 \sum_{i=1}^n x_i A\T A e_i \quad \text{for } i = 1, \dots, n \end{align}"""


@pytest.mark.parametrize("kind", ["tex", "md"])
def test_a_damaged_document_is_still_reported_on(kind):
    generator, pieces = random.Random(0), re.findall(r"(?s)\\[a-zA-Z]+|.", SHAPES + CHAIN)
    for _ in range(60):
        damaged = list(pieces)
        for _ in range(generator.randint(1, 3)):
            damaged[generator.randrange(len(damaged))] = generator.choice([*pieces, ""])
        report = check_text("".join(damaged), kind)
        assert not report.unreadable and "internal error" not in str(report), "".join(damaged)


def test_a_text_is_checked_as_the_kind_of_file_that_it_would_be():
    text = "% $(AB)^T = B^T A^T$\n\\[ (AB)^T = A^T B^T \\]"
    (step,) = sd.check(text=text, kind="tex").steps
    assert (step.verdict, step.file, step.line) == ("refuted", "<text>", 2)
    assert sd.check(text="").steps == ()


@pytest.mark.parametrize(
    ("paths", "named", "message"),
    [
        (["a.md"], {"text": "x"}, "not both"),
        ([], {"text": b"x"}, "must be a string"),
        ([], {"text": "x", "kind": "pdf"}, "cannot read .pdf"),
    ],
)
def test_a_text_that_cannot_be_checked_is_refused(paths, named, message):
    with pytest.raises(sd.SymderiveError, match=message):
        sd.check(*paths, **named)
