"""The course in derivations/, built once: proved, read back, and compiled."""

import shutil
import subprocess
from pathlib import Path

import pytest

import symderive as sd
from symderive.api.collecting import chapters_of
from symderive.latex.print.base import Style
from symderive.publish.blocks import Agreements
from symderive.publish.course import course_files
from symderive.publish.documents import Course
from symderive.publish.output import install
from symderive.publish.pdf import ENGINES, compile_documents
from symderive.publish.prose import read_prose
from symderive.publish.scripts import find_scripts

DOCUMENTS = ["article.tex", "slides.tex", "exercises.tex", "key.tex"]


@pytest.fixture(scope="module")
def chapters():
    scripts = find_scripts([Path(__file__).parent.parent / "derivations"])
    return tuple(chapter for script in scripts for chapter in chapters_of(script))


@pytest.fixture(scope="module")
def files(chapters):
    return course_files(Course(read_prose("Least squares"), (), chapters, Style()))


def verdicts_of(chapters):
    shown = [steps.worked for chapter in chapters for steps in chapter.steps]
    return [line.judgement.verdict for worked in shown for line in worked.lines]


def test_every_claim_is_proved(chapters):
    assert set(verdicts_of(chapters)) == {"proved", "given"}


def test_every_subject_has_a_numeric_run(chapters):
    for chapter in chapters:
        assert any(isinstance(block, Agreements) for block in chapter.blocks), chapter.script


@pytest.mark.parametrize("name", ["article.tex", "slides.tex", "article.md", "fragments"])
def test_check_proves_every_printed_step_again(chapters, files, tmp_path, name):
    install(files, tmp_path, [])
    report = sd.check(tmp_path / name)
    assert not report.failures(strict=True) and not report.notes
    assert report.summary["proved"] >= verdicts_of(chapters).count("proved")


@pytest.mark.parametrize("name", ["exercises.tex", "key.tex"])
def test_the_exercises_pass_a_strict_check(files, tmp_path, name):
    install(files, tmp_path, [])
    report = sd.check(tmp_path / name)
    assert report.summary["proved"] and not report.failures(strict=True)


@pytest.mark.skipif(
    not any(map(shutil.which, ENGINES)), reason="compiling the course needs latexmk or tectonic"
)
def test_the_documents_compile_inside_their_margins(files, tmp_path):
    sources = {name: built.content for name, built in files.items()}
    inputs = [rf"\input{{{name}}}\par" for name in files if name.startswith("fragments/")]
    opening = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    sources["mine.tex"] = "\n".join([opening, *inputs, r"\end{document}"]).encode()
    compiled = compile_documents(sources, [*DOCUMENTS, "mine.tex"])
    assert [(name, one.overfull) for name, one in compiled.items() if one.overfull] == []
    if shutil.which("pdftotext"):
        reader = ["pdftotext", "-", "-"]
        text = subprocess.run(reader, input=compiled["slides.tex"].pdf, capture_output=True).stdout
        reasons = (b"a squared norm is an inner product", b"multiply out", b"equals its transpose")
        first_pages = [text[: text.index(reason)].count(b"\f") for reason in reasons]
        assert first_pages == [first_pages[0] + later for later in range(3)]
