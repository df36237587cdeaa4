"""The manual's set-up lines."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from symderive.cli import main
from tests.cli.samples import CONDITIONAL, SHAPES, WRONG

MANUAL = (Path(__file__).parents[2] / "docs" / "editors.md").read_text("utf-8")


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", MANUAL)[1]


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim on the PATH")
def test_neovim_shows_and_mends_a_slip_in_unsaved_text(tmp_path):
    (tmp_path / "a.md").write_text(CONDITIONAL)
    (tmp_path / "setup.lua").write_text(block("lua"))
    shutil.copy(Path(__file__).with_name("neovim.lua"), tmp_path)
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "DATA", "STATE")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["nvim", "--headless", "--clean", "-n", "a.md", "-c", "luafile neovim.lua"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | homes | {"PATH": path}, timeout=300)
    seen = json.loads((tmp_path / "seen.json").read_text("utf-8"))
    assert "error" not in seen
    assert seen["message"].startswith("refuted: ") and seen["marked"] == ["= A^T B^T"]
    assert seen["hover"] == "A is n x n (line 1)"
    assert seen["mended"] == "😀é, so $$(AB)^T = B^T A^T$$"
    assert (tmp_path / "a.md").read_text() == CONDITIONAL


def test_the_problem_matchers_of_vs_code(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    suspect = SHAPES + "Approximately,\n\n$$(A + B)^T = A^T - B^T$$"
    for name, text in {"a b.md": WRONG, "c.md": CONDITIONAL, "d.md": suspect}.items():
        Path(name).write_text(text)
    (task,) = json.loads(block("json"))["tasks"]
    main(task["command"].split()[1:])
    found = [
        (matcher["severity"], *match.group(*(matcher["pattern"][k] for k in ("file", "line"))))
        for line in capsys.readouterr().out.splitlines()
        for matcher in task["problemMatcher"]
        if (match := re.match(matcher["pattern"]["regexp"], line))
    ]
    assert found == [("error", "a b.md", "3"), ("warning", "c.md", "3"), ("warning", "d.md", "5")]
