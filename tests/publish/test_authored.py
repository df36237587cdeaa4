"""A lecture in its author's macros and preamble, with theorems, lists and references."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import symderive as sd
from symderive.cli import main
from symderive.publish.macros import expanded
from symderive.publish.pdf import compile_documents
from symderive.publish.preamble import gather

needs_tex = pytest.mark.skipif(
    not (shutil.which("latexmk") and shutil.which("pdftotext")), reason="needs latexmk and poppler"
)
AUTHORED = Path(__file__).parent / "authored"
TALK = r"\documentclass{beamer}\usetheme{Madrid}" + "\n" + r"\newcommand{\moral}[1]{\alert{#1}}"


def built(output, *preambles):
    options = [word for path in preambles for word in ("--preamble", str(path))]
    assert main(["build", str(AUTHORED / "ridge.py"), "-o", str(output), *options]) == 0
    return {path.name: path.read_bytes() for path in output.glob("*.*")}


def text_of(pdf, *options):
    reader = ["pdftotext", *options, "-", "-"]
    return subprocess.run(reader, input=pdf, capture_output=True).stdout.decode()


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("built")


@pytest.fixture(scope="module")
def files(output):
    return built(output, AUTHORED / "notes.tex")


@pytest.mark.parametrize("name", ["article.tex", "slides.tex", "key.tex", "article.md"])
def test_each_document_stands_alone_and_passes_a_strict_check(files, output, name):
    report = sd.check(output / name)
    assert report.summary["proved"] >= 9 and not report.failures(strict=True) and not report.notes


def test_tex_keeps_the_macros_and_markdown_has_them_expanded(files):
    article, page = files["article.tex"].decode(), files["article.md"].decode()
    assert r"$\vw \in \R^d$" in article and article.count(r"\newcommand{\R}") == 1
    assert r"$\boldsymbol{w} \in \mathbb{R}^d$" in page and r"\vw" not in page
    assert r"(\mX\T \mX + \lambda" in article.partition(r"\begin{proof}")[2]
    assert r"\vw^* := (\mX\T \mX + \lambda I)" in article
    assert "not taken" not in article and "latin1" not in article and "house.sty" in files


def test_markdown_numbers_theorems_and_equations(files):
    page = files["article.md"].decode()
    assert "> **Theorem 1 (ridge &#91;1970&#93;).** One point" in page
    assert "*Sketch.* See Remark 2. ∎" in page and "Compare (4) with (5)." in page


def test_a_continued_slide_repeats_the_line_that_it_goes_on_from(files):
    frames = files["slides.tex"].decode().split(r"\begin{frame}")
    before, frame = next(
        pair for pair in zip(frames, frames[1:], strict=False) if "stationary point" in pair[1]
    )
    repeated = re.search(r"\(continued\).*\n.*skip\n\\\[ .* = (.*) \\\]", frame)[1]
    assert repeated.startswith("2 ") and repeated in before


def test_the_macros_end_with_the_build(files):
    assert expanded(r"\vw") == r"\vw"


@needs_tex
def test_the_documents_compile_and_agree_on_their_numbers(files):
    compiled = compile_documents(files, ["article.tex", "slides.tex", "key.tex"])
    assert [one.overfull for one in compiled.values()] == [[], [], []]
    article, slides, key = (text_of(one.pdf) for one in compiled.values())
    for text in (article, slides):
        assert "Satz 1.1" in text and "Compare (4) with (5)." in text and "??" not in text
    assert "Statistics II" in article and "Use (1)." in key and "(3)" in key


@needs_tex
def test_a_preamble_for_beamer_lends_its_macros_to_paper(tmp_path):
    (tmp_path / "talk.tex").write_text(TALK.replace(r"\alert", r"\emph"))
    files = built(tmp_path / "out", tmp_path / "talk.tex")
    assert b"Madrid" in files["slides.tex"] and b"Madrid" not in files["article.tex"]
    compiled = compile_documents(files, ["article.tex", "slides.tex"])
    assert [one.overfull for one in compiled.values()] == [[], []]


@needs_tex
def test_a_slide_that_is_too_tall_is_shrunk_above_its_footer(tmp_path):
    script = tmp_path / "tall.py"
    script.write_text(
        "import symderive as sd\nnotes = sd.Lecture('Tall')\n"
        r"notes.latex(r'\rule{1pt}{12cm}\par Lowest')"
    )
    assert main(["build", str(script), "-o", str(tmp_path)]) == 0
    sources = {"slides.tex": (tmp_path / "slides.tex").read_bytes()}
    pdf, (complaint,) = compile_documents(sources, sources)["slides.tex"]
    boxes = re.findall(r'yMin="([\d.]+)".*yMax="([\d.]+)">(\w+)<', text_of(pdf, "-bbox"))
    places = {word: (float(top), float(bottom)) for top, bottom, word in boxes}
    assert places["Lowest"][1] + 3 < places["2"][0] and "shrunk" in complaint


def test_each_kind_takes_its_own_preamble_if_there_is_one(tmp_path):
    (tmp_path / "talk.tex").write_text(TALK)
    (paper, slides, _), _ = gather(
        [AUTHORED / "notes.tex", tmp_path / "talk.tex"], [tmp_path / "a"]
    )
    assert "Satz" in paper.text and "Satz" not in slides.text and r"\alert" not in paper.text


def test_a_package_that_sets_the_page_is_ported_to_the_slides(tmp_path):
    (tmp_path / "style").mkdir()
    (tmp_path / "style/own.sty").write_text("\\usepackage[margin=1in]{geometry}\n\\def\\a{1}")
    (tmp_path / "a.tex").write_text(r"\usepackage{style/own}")
    (paper, slides, files), macros = gather([tmp_path / "a.tex"], [tmp_path / "script.py"])
    assert (paper.text, slides.text) == ("\\usepackage{own}\n", "\\usepackage{own-slides}\n")
    assert dict(files)["own-slides.sty"].strip() == r"\def\a{1}" and r"\a" in macros.table.meanings
    assert paper.has_layout and not slides.has_layout


def test_files_that_input_one_another_are_taken_once(tmp_path):
    (tmp_path / "a.tex").write_text("\\def\\a{1}\n% \\input{b}\n\\input{b}\\input{glyphtounicode}")
    (tmp_path / "b.tex").write_text("\\def\\b{2}\\input a\n\\endinput\n\\def\\c{3}")
    (paper, _, _), _ = gather([tmp_path / "a.tex"], [tmp_path / "script.py"])
    assert paper.text.split() == ["\\def\\a{1}", "\\def\\b{2}", "\\input{glyphtounicode}"]


def test_a_missing_preamble_is_named(tmp_path, capsys):
    words = ["build", str(AUTHORED / "ridge.py"), "-o", str(tmp_path), "--preamble", "none.tex"]
    assert main(words) == 2 and "none.tex: no such file" in capsys.readouterr().err
