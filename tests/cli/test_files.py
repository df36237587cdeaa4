from pathlib import Path

import pytest

from tests.cli.samples import RIGHT, WRONG

FORMATS = ["text", "json", "html", "github"]


@pytest.mark.parametrize("text", [RIGHT, WRONG])
@pytest.mark.parametrize("earlier", FORMATS)
def test_output_replaces_an_earlier_report_of_any_format(check, earlier, text):
    code = check("a.md", "--format", earlier, "-o", "out", files={"a.md": text, "out": ""}).code
    assert check("a.md", "--format", "json", "-o", "out").code == code < 2
    assert Path("out").read_text().startswith('{"schema": 1')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.html", "<!DOCTYPE html><title>My course</title>"),
        ("data.json", '{"schema": 1, "rows": []}'),
        ("diary.txt", "Monday's run:\n1 file, 1 step: 1 proved\n"),
        ("b.markdown", WRONG),
    ],
)
def test_output_replaces_no_other_file(check, name, text):
    run = check("a.md", "-o", name, files={"a.md": WRONG, name: text})
    assert (run.code, Path(name).read_text()) == (2, text) and name in run.err
