"""Compile built LaTeX with whichever engine is installed."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from symderive.errors import SymderiveError

TIME_LIMIT = 600
ENGINES = {
    # A user's latexmkrc is for their own documents: it may move, rename or preview the output.
    "latexmk": ["-norc", "-pdf", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape"],
    "tectonic": ["--keep-logs"],
}
_SHRUNK = r"Frame text is shrunk by a factor of ([\d.]+)"
_UNSEEN = 10  # per cent: the step from normal to small type


class Compiled(NamedTuple):
    """`overfull` holds TeX's complaints about anything that crosses a margin, and beamer's about
    a slide that it had to shrink.
    """

    pdf: bytes
    overfull: list[str]


def find_engine() -> list[str]:
    for program, flags in ENGINES.items():
        if path := shutil.which(program):
            return [path, *flags]
    raise SymderiveError(
        "--pdf needs latexmk or tectonic, and neither is on the PATH. Install one:\n"
        "  Debian, Ubuntu: apt install latexmk lmodern texlive-latex-recommended texlive-pictures\n"
        "  macOS:          brew install tectonic\n"
        "  with conda:     conda install -c conda-forge tectonic\n"
        "or leave out --pdf, and compile the .tex files elsewhere."
    )


def compile_documents(
    files: Mapping[str, bytes], names: Sequence[str], folders: Sequence[Path] = ()
) -> dict[str, Compiled]:
    """Compile the named files in a scratch folder, so that TeX's litter stays out of the output.

    What they include, such as a logo, is also looked for in the `folders`.
    """
    engine = find_engine()
    inputs = os.pathsep.join([".", *map(str, folders), os.environ.get("TEXINPUTS", "")])
    with tempfile.TemporaryDirectory(prefix="symderive-") as scratch:
        for name, content in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = pool.map(lambda name: _compile(engine, Path(scratch, name), inputs), names)
            return dict(zip(names, results, strict=True))


def _compile(engine: list[str], source: Path, inputs: str) -> Compiled:
    try:
        run = subprocess.run(
            [*engine, source.name],
            cwd=source.parent,
            env=os.environ | {"TEXINPUTS": inputs},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise SymderiveError(f"{source.name}: TeX ran for over {TIME_LIMIT} s") from None
    log_file = source.with_suffix(".log")
    log = (log_file.read_bytes() if log_file.exists() else run.stderr).decode(errors="replace")
    if run.returncode:
        raise SymderiveError(f"{source.name} does not compile: {_first_error(log)}")
    overfull = re.findall(r"^Overfull .*", log, re.MULTILINE)
    shrunk = dict.fromkeys(round(float(share)) for share in re.findall(_SHRUNK, log))
    overfull += [f"a slide is shrunk by {n}% to clear its footer" for n in shrunk if n > _UNSEEN]
    return Compiled(source.with_suffix(".pdf").read_bytes(), overfull)


def _first_error(log: str) -> str:
    """TeX's message, and the lines that show what it was reading."""
    found = re.search(r"^! (.*(?:\n.+){0,3})", log, re.MULTILINE)
    return found[1] if found else log.strip()[-500:]
