import runpy
import shutil
import textwrap

import numpy as np
import pytest

import symderive as sd
from symderive.cli import main
from symderive.publish import algorithms

OPENING = '''"""Least squares.

We fit $A x$ to $b$, at 100% effort.
"""
import sympy as sp
import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
loss = (A * x - b).T * (A * x - b)
'''
MINIMUM = "best = sd.minimize(loss, x)\n"
WRONG = """
steps = sd.Derivation(loss)
steps.equals(x.T * A.T * A * x - 2 * b.T * A * x + b.T * b, "multiply out")
steps.equals(x.T * A.T * A * x + 2 * b.T * A * x + b.T * b, "a slip")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def build(folder):
    def run(body, *options):
        (folder / "ols.py").write_text(OPENING + textwrap.dedent(body), "utf-8")
        return main(["build", "ols.py", "-o", "out", *options])

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_script_needs_only_to_name_a_derivation(build, folder, capsys):
    assert build(MINIMUM) == 0
    assert "best, at a random point against finite differences" in capsys.readouterr().out
    article = (folder / "out/article.tex").read_text()
    assert r"We fit $A x$ to $b$, at 100\% effort." in article
    assert "(A^T A)^{-1} A^T b" in (folder / "out/fragments/ols_best.tex").read_text()


def test_the_written_solver_stands_alone(build, folder):
    build(MINIMUM)
    source = folder / "out/solvers/ols_best.py"
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(9, 3)), rng.normal(size=9)
    assert np.allclose(runpy.run_path(source)["best"](A, b), np.linalg.lstsq(A, b)[0])
    assert "import symderive" not in source.read_text()


@pytest.mark.parametrize(
    ("options", "solution"),
    [
        ((), "(A^T A)^{-1} A^T b"),
        (("--vectors", "bold", "--transpose", "top"), r"(A^\top A)^{-1} A^\top \mathbf{b}"),
        (("--vectors", "arrow", "--transpose", "sans"), r"A^{\mathsf{T}} \vec{b}"),
        (("--vectors", "plain", "--transpose", "intercal"), r"A^{\intercal} b"),
    ],
)
def test_every_style_is_printed_and_read_back(build, folder, options, solution):
    build(MINIMUM, *options)
    for name in ("article.tex", "article.md", "slides.tex", "key.tex", "fragments/ols_best.tex"):
        assert solution in (folder / "out" / name).read_text()
        verdicts = [step.verdict for step in sd.check(folder / "out" / name).steps]
        assert sorted(verdicts) == ["given", *["proved"] * 8], name


def test_the_sheet_hides_what_the_key_shows(build, folder):
    build("""
        lecture = sd.Lecture("Fit")
        lecture.show(sd.gradient(loss, x), blanks=[-1], task="Differentiate.")
    """)
    sheet, key = ((folder / f"out/{name}.tex").read_text() for name in ("exercises", "key"))
    assert "2 A^T A x - 2 A^T b" in key and "2 A^T A x - 2 A^T b" not in sheet
    assert "Differentiate." in sheet and "% symderive: skip" in sheet


def test_a_wrong_step_is_blamed_on_its_line_and_earlier_output_survives(build, folder, capsys):
    build(MINIMUM)
    before = contents(folder / "out")
    assert build(WRONG) == 2
    assert "ols.py:14: step 2 is refuted" in capsys.readouterr().err
    assert contents(folder / "out") == before


def test_building_twice_writes_the_same_bytes(build, folder):
    build(MINIMUM)
    before = contents(folder / "out")
    shutil.rmtree(folder / "out")
    build(MINIMUM)
    assert contents(folder / "out") == before


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("", "ols.py: nothing to publish"),
        ("best = (", "ols.py:11: SyntaxError"),
        ("best = nowhere", "ols.py:11: NameError"),
        ("raise SystemExit", "ols.py:11: the script exits here"),
        ("sd.gradient(A * x, x)", "ols.py:11: a gradient needs a scalar objective"),
        ("sd.Lecture('T').show(sd.gradient(loss, x), blanks=[9])", "cannot blank step 9"),
        ("sd.Lecture('T').show(loss)", "show takes a Derivation"),
        ("sd.Lecture('T').say('$\\beta$')", "write LaTeX in a raw string"),
        ("sd.Lecture('T').compare('x', [1.1], 'y', [1])", "x disagrees with y"),
        ("sd.Lecture('T').table(['a'], [[1, 2]])", "a table needs rows"),
        ("sd.Lecture('T').show(sd.gradient(loss, x), name='../up')", "goes into a file's"),
        (r"n = sd.Lecture('T'); n.say(r'See \ref{x}.')", r"ols: \ref{x} names no label"),
        (r"sd.Lecture('T').say('See \ref{x}.')", "write LaTeX in a raw string"),
        ("n = sd.Lecture('T'); n.given('a', label='x'); n.theorem(label='x')", "given twice"),
        ("sd.Lecture('T').given('a', label='a}')", "ols.py:11: the label 'a}' may hold only"),
        ("sd.Lecture('T').show(sd.gradient(loss, x), labels={9: 'a'})", "cannot label step 9"),
        ("sd.Lecture('T').theorem('x', kind='axiom')", "is not one of theorem, lemma"),
        ("with (n := sd.Lecture('T')).proof(): n.heading('H')", "cannot stand inside a proof"),
        ("sd.Lecture('T').items('one')", "items takes a list"),
        (
            r"sd.Lecture('T').latex(r'\begin{center}{x}')",
            r"ols.py:11: this LaTeX lacks `\end{center}`",
        ),
        ("sd.Lecture('T').latex('x}')", "closes nothing"),
    ],
)
def test_a_faulty_script_gets_a_place_and_a_cause(build, folder, capsys, body, complaint):
    assert build(body) == 2
    assert complaint in capsys.readouterr().err
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    ("path", "complaint"),
    [("missing.py", "no such file"), (".", "no Python scripts"), ("notes.tex", "runs .py scripts")],
)
def test_what_is_not_a_script_is_refused(folder, capsys, path, complaint):
    (folder / "notes.tex").touch()
    assert main(["build", path]) == 2
    assert complaint in capsys.readouterr().err


def test_pdf_without_tex_says_what_to_install(build, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert build(MINIMUM, "--pdf") == 2
    assert "apt install latexmk" in capsys.readouterr().err


def test_without_latexify_the_source_is_shown_and_explained(build, folder, monkeypatch, capsys):
    monkeypatch.setattr(algorithms, "find_spec", lambda name: None)
    code = build("""
        def halve(t):
            return t / 2

        lecture = sd.Lecture("Halving")
        lecture.pseudocode(halve)
    """)
    assert code == 0
    assert "Pseudocode needs the package latexify-py" in capsys.readouterr().out
    assert "return~t~/~2" in (folder / "out/article.tex").read_text()
    assert "return t / 2" in (folder / "out/article.md").read_text()
