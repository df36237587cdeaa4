import json
from pathlib import Path
from typing import NamedTuple

import pytest

from symderive.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.json["steps"]]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write files, by name, into a new working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def check(write, capfd):
    """Run `symderive check` in that folder."""

    def check(*words, files=None):
        write(files or {})
        return Run(main(["check", *words]), *capfd.readouterr())

    return check
