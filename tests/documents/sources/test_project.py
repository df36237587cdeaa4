import codecs
import json
import os
from pathlib import Path

import pytest

from symderive.documents.passages import Directive, Formula
from symderive.documents.sources.files import SIZE_LIMIT, decode
from symderive.documents.sources.project import Project
from symderive.latex.tokens.lexer import untokenize

ROOT = "\\documentclass{book}\n%s\n\\begin{document}\n%s\n\\end{document}\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, *paths):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        project = Project()
        project.add(map(Path, paths or ["."]))
        return project

    return read


def spelled(passages, kind=Formula):
    return [untokenize(p.tokens).replace(" ", "") for p in passages if isinstance(p, kind)]


def formulas(project):
    found = {document.file: spelled(document.passages) for document in project.documents.values()}
    return {file: texts for file, texts in found.items() if texts}


def codes(project):
    return [remark.code for document in project.documents.values() for remark in document.remarks]


BOOK = {
    "main.tex": ROOT % (r"\usepackage{amsmath,own}\def\dir{parts}", r"$\a$ \include{\dir/one}"),
    "own.sty": r"\newcommand{\a}{1}",
    "parts/one.tex": r"$\a+\a$ \input parts/two",
    "parts/two.tex": r"$-\a$",
}
CHAPTERS = {"parts/one.tex": ["1+1"], "parts/two.tex": ["-1"]}


@pytest.mark.parametrize("paths", [["."], ["main.tex"], ["parts/two.tex", "main.tex", "."]])
def test_each_formula_comes_once_under_its_own_file(read, paths):
    assert formulas(read(BOOK, *paths)) == {"main.tex": ["1"], **CHAPTERS}


def test_a_chapter_alone_has_its_roots_macros_and_context(read):
    project = read(BOOK, "parts/one.tex")
    assert formulas(project) == CHAPTERS
    assert [spelled(d.inherited) for d in project.documents.values()] == [["1"], ["1", "1+1"]]


def test_a_chapter_that_is_commented_out_keeps_its_macros(read):
    files = {"main.tex": ROOT % (r"\def\a{1}", r"% \include{one}"), "one.tex": r"$\a$"}
    assert formulas(read(files | {"other.tex": r"$\a$"})) == {
        "one.tex": ["1"],
        "other.tex": [r"\a"],
    }


def test_a_named_root_is_found_in_another_folder(read):
    files = {
        "a/main.tex": ROOT % (r"\def\a{1}", r"\input{../b/one}"),
        "b/one.tex": "% !TeX root = ../a/main.tex\n$\\a$",
        ".git/HEAD": "",
    }
    assert formulas(read(files, "b/one.tex")) == {"b/one.tex": ["1"]}


def test_a_subfile_is_read_within_its_root(read):
    part = "\\documentclass[../main.tex]{subfiles}\\begin{document}$\\a$\\end{document}"
    files = {"main.tex": ROOT % (r"\def\a{1}", r"\subfile{p/one} $2$"), "p/one.tex": part}
    assert formulas(read(files)) == {"main.tex": ["2"], "p/one.tex": ["1"]}


def test_markdown_takes_macros_from_the_files_it_includes(read):
    files = {
        "a.qmd": "{{< include _macros.qmd >}}\n\n$\\a$",
        "_macros.qmd": "$$\\def\\a{1}$$",
        "b.Rmd": "---\noutput:\n  includes:\n    in_header: head.tex\n---\n$\\a$",
        "head.tex": "\\def\\a{2}",
    }
    assert formulas(read(files, "a.qmd", "b.Rmd")) == {"a.qmd": ["1"], "b.Rmd": ["2"]}


@pytest.mark.parametrize(
    "site",
    [
        {"_config.yml": 'sphinx:\n  macros:\n    "b" : "2"\n    "a" : ["\\\\bar #1", 1]\n'},
        {"myst.yml": "project:\n  math:\n    '\\a': '\\bar #1'\n  toc:\n    - file: other.md"},
        {"_quarto.yml": "include-in-header:\n  - file: m.tex", "m.tex": r"\def\a#1{\bar #1}"},
        {
            "_quarto.yml": "include-before-body: m.html",
            "m.html": r"<script>MathJax = {tex: {macros: {a: ['\\bar #1', 1]}}}</script>",
        },
        {"_bookdown.yml": "", "index.Rmd": "\\newcommand{\\a}[1]{\\bar #1}\n\n$z$"},
    ],
    ids=["jupyter-book", "myst", "quarto-tex", "quarto-script", "bookdown"],
)
def test_a_page_has_the_macros_of_its_site(read, site):
    files = {".git/HEAD": "", "part/page.Rmd": r"$\a x$", "other.md": r"$\def\a{0}$"}
    assert formulas(read(site | files, "part/page.Rmd")) == {"part/page.Rmd": [r"\barx"]}


def test_a_child_document_is_included(read):
    files = {"a.Rmd": "```{r, child='b.Rmd'}\n```\n$\\a$", "b.Rmd": r"$\def\a{1} 2$"}
    assert formulas(read(files, "a.Rmd")) == {"a.Rmd": ["1"], "b.Rmd": ["2"]}


def test_a_packages_inner_workings_raise_no_note(read):
    style = r"\input{own.cfg} \def\loop{\loop}\loop \def\frac#1#2{\@frac{#1}{#2}} \def\a{1}"
    project = read({"m.tex": ROOT % (r"\usepackage{own}", r"$\frac{\a}{2}$"), "own.sty": style})
    assert (formulas(project), codes(project)) == ({"m.tex": [r"\frac{1}{2}"]}, [])


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("absent", "missing-input"),
        ("one", "input-cycle"),
        ("../outside", "refused-input"),
        ("link", "refused-input"),
        ("data.txt", "refused-input"),
        ('|"touch ran"', "refused-input"),
        ("pipe", "missing-input"),
    ],
)
def test_an_input_that_is_not_read_is_a_note(read, tmp_path, name, code):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/link.tex").symlink_to(tmp_path / "outside.tex")
    os.mkfifo(tmp_path / "work/pipe.tex")
    files = {"work/one.tex": f"\\input{{{name}}} $a$", "outside.tex": "$b$", "work/data.txt": "$c$"}
    project = read(files, "work/one.tex")
    assert (formulas(project), codes(project)) == ({"work/one.tex": ["a"]}, [code])


def test_files_that_include_each_other_exponentially_are_cut_short(read):
    files = {f"{n}.tex": f"\\input{{{n + 1}}}" * 2 for n in range(40)} | {"40.tex": "$a$"}
    assert formulas(read(files, "0.tex")) == {"40.tex": ["a"]}


def test_settings(read):
    files = {
        "pyproject.toml": """[tool.symderive]
            exclude = ["drafts", "notes/old-*.md"]
            macros = ["macros.tex"]
            declarations = ['\\S symmetric']""",
        "macros.tex": r"\def\S{M}",
        **dict.fromkeys(["notes/a.md", "notes/old-a.md", "notes/drafts/b.md"], r"$\S$"),
    }
    project = read(files, "notes")
    assert formulas(project) == {"notes/a.md": ["M"]}
    assert [spelled(d.inherited, Directive) for d in project.documents.values()] == [["Msymmetric"]]
    assert [skipped.code for skipped in read({}, "notes/old-a.md").skipped] == ["excluded"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("excludes = []", "`excludes` in [tool.symderive] is unknown"),
        ("exclude = 'a'", "must be a list of strings"),
        ("macros = ['absent.tex']", "absent.tex: no such file"),
        ('declarations = ["\\Sigma symmetric"]', "single quotes"),
        ('declarations = ["\\beta > 0"]', "single quotes"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(read, line, cause):
    (skipped,) = read({"pyproject.toml": f"[tool.symderive]\n{line}", "a.md": "$a$"}).skipped
    assert skipped.message.startswith("pyproject.toml: ") and cause in skipped.message


TEXT = "%% © 2003\nGröße:\n$$a × b$$ % é\n\n$c$\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-32"])
def test_a_file_reads_the_same_however_it_is_saved(read, encoding, ending):
    project = read({"mes notes/é 1.tex": TEXT.replace("\n", ending).encode(encoding)})
    (document,) = project.documents.values()
    assert (document.file, document.text) == ("mes notes/é 1.tex", TEXT)


@pytest.mark.parametrize("text", ["∇=∇", "$‖Ax−b‖² = xᵀAᵀAx$", "设 $A$ 为矩阵"])
def test_dense_unicode_is_not_taken_for_another_encoding(text):
    assert decode(text.encode()).text == text
    assert decode(codecs.BOM_UTF16_BE + text.encode("utf-16-be")).text == text


@pytest.mark.parametrize("first", "%\\$#{ a\né")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_character_does_not_change_the_encoding(first, encoding):
    text = f"{first} “Größe” – $a × b$"
    assert decode(text.encode(encoding)).text == text


def test_one_bad_file_does_not_cost_the_others(read):
    files = {"a.md": "$a$", "binary.tex": bytes(range(256)), "huge.md": b" " * (SIZE_LIMIT + 1)}
    project = read(files | {"empty.md": "", "b.pdf": "x"}, ".", "absent.md", "b.pdf")
    assert (formulas(project), codes(project)) == ({"a.md": ["a"]}, ["empty-file"])
    causes = ["not text", "limit of 20 MB", "no such file", "cannot read .pdf"]
    assert all(c in skipped.message for c, skipped in zip(causes, project.skipped, strict=True))


def test_hidden_and_generated_folders_are_left_out(read):
    names = ["a.md", ".ipynb_checkpoints/a.md", "node_modules/a.md", "env/a.md", "env/pyvenv.cfg"]
    assert formulas(read(dict.fromkeys(names, "$a$"))) == {"a.md": ["a"]}


def skipped(project):
    return [(one.file, one.code) for one in project.skipped]


def test_every_excluded_file_is_named_once(read):
    files = {
        "main.tex": r"$a$ \input{old/key}",
        "old/key.tex": "$b$",
        "old/plan.org": "$b$",
        "old/pyproject.toml": '[tool.symderive]\nexclude = ["*", "!kept.md"]',
        "old/kept.md": "$c$",
    }
    project = read(files)
    assert formulas(project) == {"main.tex": ["a"], "old/kept.md": ["c"]}
    assert skipped(project) == [("old/key.tex", "excluded")]
    assert skipped(read({}, "main.tex")) == [("old/key.tex", "excluded")]


def test_a_document_of_an_unread_kind_is_named(read):
    files = {"a.md": "$a$", "a.docx": "", "b.typ": "", "c.txt": "$$c$$", "LICENSE.txt": "Free."}
    assert skipped(read(files)) == [("b.typ", "unread-kind"), ("c.txt", "unread-kind")]
    assert formulas(read({}, "c.txt")) == {"c.txt": ["c"]}


def test_only_python_files_with_mathematics_are_documents(read):
    files = {"a.py": '"""$$a$$"""', "b.py": 'shell = "$$"', "c.py": "print 1", "__init__.py": ""}
    assert [document.file for document in read(files).documents.values()] == ["a.py"]


def test_a_folder_that_git_ignores_is_left_out_unless_it_is_named(read):
    files = {".git/HEAD": "", ".gitignore": "out*/\n*.md", "n/.gitignore": "!outline/"}
    pages = ["n/a.md", "n/out/b.md", "n/out/output/c.md", "n/outline/d.md"]
    project = read(files | dict.fromkeys(pages, "$a$") | {"n/outdata/x.csv": ""}, "n")
    assert list(formulas(project)) == ["n/a.md", "n/outline/d.md"]
    assert skipped(project) == [("n/out", "excluded")]
    assert list(formulas(read({}, "n/out"))) == ["n/out/b.md", "n/out/output/c.md"]


def test_a_linked_folder_is_checked_once_or_named(read, tmp_path):
    read({"in/real/a.md": "$a$", "out/b.md": "$b$"})
    for name, target in [("near", "real"), ("far", "../out"), ("loop", ".")]:
        (tmp_path / "in" / name).symlink_to(target)
    project = read({}, "in")
    assert formulas(project) == {"in/real/a.md": ["a"]}
    assert skipped(project) == [("in/far", "refused-input")]


def test_a_notebooks_limit_counts_its_text(read):
    filler = "x" * (SIZE_LIMIT + 1)
    plots = {"cell_type": "code", "source": "%%latex\n$a$", "outputs": [filler]}
    prose = {"cell_type": "markdown", "source": filler}
    project = read({f"{n}.ipynb": json.dumps({"cells": [c]}) for n, c in enumerate([plots, prose])})
    assert formulas(project) == {"0.ipynb": ["a"]}
    assert [one.message for one in project.skipped] == ["its text is over the limit of 20 MB"]


@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-8-sig", ""), ("cp1252", "Windows-1252"), ("utf-16", "UTF-16")]
)
def test_a_file_that_is_not_utf_8_has_a_note(read, encoding, named):
    (document,) = read({"a.md": "$a$\n“b”".encode(encoding)}).documents.values()
    found = [(r.offset, r.code, f"read as {named};" in r.message) for r in document.remarks]
    assert found == [(4, "encoding", True)] * bool(named)


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "```{include} m.md\n```\n$\\k$", "m.md": r"$\def\k{1}$"},
        {"a.rst": ".. include:: m.rst\n\n:math:`\\k`", "m.rst": r":math:`\def\k{1}`"},
        {"a.qmd": "```{r}\n#| child: m.qmd\n```\n$\\k$", "m.qmd": r"$\def\k{1}$"},
        {
            "p/a.qmd": "{{< include /m.qmd >}}\n$\\k$",
            "_quarto.yml": "",
            "m.qmd": r"$\def\k{1}$",
            "p/m.qmd": r"$\def\k{2}$",
        },
        {
            "p/a.qmd": r"$\k$",
            "_quarto.yml": "",
            "p/_metadata.yml": "include-in-header: [f.tex, m.tex]",
            "p/f.tex": "",
            "p/m.tex": r"\def\k{1}",
        },
        {"a.rst": r":math:`\k`", "conf.py": "mathjax3_config = {'tex': {'macros': {'k': '1'}}}"},
        {
            "a.tex": r"\InputIfFileExists{no}{}{}\InputIfFileExists{m}{}{}$\k$",
            "m.tex": r"\def\k{1}",
        },
        {"a.Rnw": r"$\k$", "main.ltx": ROOT % (r"\def\k{1}", r"\input{a.Rnw}")},
    ],
    ids=["myst", "rst", "child", "from-root", "metadata", "sphinx", "if-exists", "ltx"],
)
def test_macros_come_from_each_kind_of_include(read, files):
    first = next(iter(files))
    project = read(files | {".git/HEAD": ""}, first)
    assert (formulas(project), codes(project)) == ({first: ["1"]}, [])


def formulas_of(project, name):
    (document,) = (one for path, one in project.documents.items() if path.name == name)
    return [untokenize(one.tokens) for one in document.passages if isinstance(one, Formula)]


def test_style_is_found_in_a_folder_of_styles_and_not_in_another_project(read):
    files = {"book/m.tex": ROOT % (r"\usepackage{own}", r"$\a$"), "styles/own.sty": r"\def\a{1}"}
    assert formulas_of(read(files), "m.tex") == ["1"]
    assert formulas_of(read(files | {"styles/other.tex": ""}), "m.tex") == [r"\a"]


def test_chapter_borrows_the_macros_of_a_root_whose_list_of_chapters_is_missing(read):
    files = {"m.tex": ROOT % (r"\def\a{1}", r"\input{contents}"), "text/one.tex": r"$\a$"}
    assert formulas_of(read(files), "one.tex") == ["1"]
    assert formulas_of(read(files | {"contents.tex": ""}), "one.tex") == [r"\a"]
