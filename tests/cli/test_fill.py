import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import symderive as sd
from symderive.api import filling
from symderive.cli import main
from tests.cli.conftest import Run

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "regression.tex"
MACROS = r"""\newcommand{\T}{^\top}
\newcommand{\norm}[1]{\left\lVert#1\right\rVert}
\newcommand{\vw}{\mathbf{w}}
"""
LOSS = r"""Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $\vw \in \mathbb{R}^d$. Put
\[ J(\vw) = \norm{X \vw - y}^2. \]
"""
GRADIENT = "% symderive: derive \\nabla_\\vw J(\\vw)\n"
NOTES = MACROS + LOSS + GRADIENT + "That is all.\n"
PAGE = "Let $A \\in \\mathbb{R}^{n \\times n}$ and $f(x) = x^T A x$.\n\n"
ASKED = "<!-- symderive: derive \\nabla_x f(x) -->"


@pytest.fixture
def fill(write, capfd):
    def fill(*words, files=None):
        write(files or {})
        return Run(main(["fill", *words]), *capfd.readouterr())

    return fill


def read(name="a.tex"):
    return Path(name).read_text("utf-8")


def steps_in(text):
    return re.search(r"(?s)begin derived[^\n]*\n(.*)\n[^\n]*end derived", text)[1]


def verdicts(name="a.tex"):
    return {step.verdict.value for step in sd.check(name).steps}


def asking(request, above=LOSS):
    return {"a.tex": f"{MACROS}{above}% symderive: {request}\n"}


def test_the_steps_are_in_the_authors_macros_and_nothing_else_changes(fill):
    run = fill("a.tex", files={"a.tex": NOTES})
    assert (run.code, run.err) == (0, "a.tex:6: written\n1 request: 1 written\n")
    steps = steps_in(read())
    assert r"2 X\T X \vw - 2 X\T y" in steps and r"\norm{X \vw - y}^2" in steps
    assert not re.search(r"\\top|\\mathbf|\\\|", steps)
    assert re.sub(r"(?s)% symderive: begin.*end derived\n", "", read()) == NOTES
    assert verdicts() == {"proved", "given"}


def test_a_second_run_does_not_touch_the_file(fill):
    fill("a.tex", files={"a.tex": NOTES})
    before = read(), Path("a.tex").stat().st_mtime_ns
    assert fill("a.tex") == (0, "", "1 request: 1 current\n")
    assert (read(), Path("a.tex").stat().st_mtime_ns) == before


def test_a_changed_objective_is_caught_by_check_and_refreshed_by_fill(fill):
    fill("a.tex", files={"a.tex": NOTES})
    changed = read().replace(r"= \norm{X \vw - y}^2.", r"= 3 \norm{X \vw - y}^2.")
    Path("a.tex").write_text(changed)
    assert "refuted" in verdicts()
    assert "a.tex:6: refreshed" in fill("a.tex").err
    assert r"6 X\T X \vw - 6 X\T y" in read() and read().count("begin derived") == 1
    assert verdicts() == {"proved", "given"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("multiply out", "expand"),
        ("% symderive: end", "Mine. % symderive: end"),
        ("\\end{al", "\n\\end{al"),
    ],
)
def test_edited_steps_are_left_alone(fill, old, new):
    fill("a.tex", files={"a.tex": NOTES})
    edited = read().replace(old, new).replace("- y}^2.", "+ y}^2.")
    run = fill("a.tex", files={"a.tex": edited})
    assert run.code == 0 and "a.tex:6: note: these steps were edited" in run.err
    assert read() == edited


def test_new_indentation_is_no_edit(fill):
    fill("a.tex", files={"a.tex": NOTES})
    indented = read().replace("\n  ", "\n\t\t")
    assert fill("a.tex", files={"a.tex": indented}).err == "1 request: 1 current\n"
    assert read() == indented


def test_steps_stay_with_their_request_when_words_come_between(fill):
    fill("a.tex", files={"a.tex": NOTES})
    moved = read().replace(GRADIENT, GRADIENT + "We differentiate.\n")
    assert fill("a.tex", files={"a.tex": moved}).err == "1 request: 1 current\n"


def test_steps_whose_request_is_gone_are_never_taken_over(fill):
    fill("a.tex", files={"a.tex": NOTES})
    kept = steps_in(read())
    other = read().replace(GRADIENT, "% symderive: derive \\nabla_y J(\\vw)\nAnd by the weights.\n")
    assert "1 written" in fill("a.tex", files={"a.tex": other}).err
    assert kept in read()


def test_a_lost_end_marker_loses_nothing(fill):
    fill("a.tex", files={"a.tex": NOTES})
    broken = read().replace("% symderive: end derived\n", "")
    run = fill("a.tex", files={"a.tex": broken})
    assert run.code == 1 and "a.tex:6: not met: its steps have lost" in run.err
    assert read() == broken


def test_diff_shows_the_patch_that_fill_applies(fill):
    run = fill("a.tex", "--diff", files={"a.tex": NOTES})
    assert (run.code, read()) == (0, NOTES)
    added = [line[1:] for line in run.out.splitlines()[2:] if line.startswith("+")]
    fill("a.tex")
    assert read() == NOTES.replace(GRADIENT, GRADIENT + "\n".join(added) + "\n")
    assert fill("a.tex", "--diff").out == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_encoding_line_ends_and_mode_survive(fill, write, encoding):
    text = (NOTES + "Très bien, déjà vu.").replace("\n", "\r\n")
    write({"a.tex": text.encode(encoding)})
    Path("a.tex").chmod(0o640)
    assert fill("a.tex").code == 0
    after = Path("a.tex").read_bytes().decode(encoding)
    assert re.sub(r"(?s)% symderive: begin.*end derived\r\n", "", after) == text
    assert not re.search(r"(?<!\r)\n", after)
    assert Path("a.tex").stat().st_mode & 0o777 == 0o640
    assert "1 current" in fill("a.tex").err


def test_a_file_that_cannot_be_written_does_not_stop_the_others(fill, write):
    write({"a.tex": NOTES, "b.tex": NOTES})
    Path("a.tex").chmod(0o444)
    run = fill("a.tex", "b.tex", "gone.tex")
    assert run.code == 2 and "a.tex: cannot be written" in run.err and "gone.tex" in run.err
    assert read() == NOTES and "begin derived" in read("b.tex")


def test_a_file_that_is_saved_meanwhile_is_not_overwritten(fill, monkeypatch):
    def saving(*arguments, steps_for=filling.steps_for):
        Path("a.tex").write_text(NOTES + "More.")
        return steps_for(*arguments)

    monkeypatch.setattr(filling, "steps_for", saving)
    run = fill("a.tex", files={"a.tex": NOTES})
    assert run.code == 2 and "changed while" in run.err
    assert read() == NOTES + "More."


def test_an_included_file_has_its_roots_macros_and_is_written_only_if_named(fill):
    root = f"\\documentclass{{beamer}}\n{MACROS}\\begin{{document}}\\input{{a}}\\end{{document}}"
    run = fill("main.tex", files={"main.tex": root, "a.tex": LOSS + GRADIENT})
    assert run.code == 1 and "a.tex:3: not met: this file is not among" in run.err
    assert read() == LOSS + GRADIENT
    assert fill("a.tex").code == 0 and r"X\T y" in read()


@pytest.mark.parametrize(
    ("request_", "result"),
    [
        (r"derive \nabla_\vw^2 J(\vw)", r"= 2 X\T X"),
        (r"derive $\frac{\partial J(\vw)}{\partial \vw}$", r"= \frac{\partial}{\partial \vw}"),
        (r"derive \min_\vw J(\vw)", r"\vw^{*} &= (X\T X)^{-1} X\T y"),
        (r"derive v = \arg\min_{\vw \in \mathbb{R}^d} J(\vw)", r"v &= (X\T X)^{-1} X\T y"),
        (r"derive \min_\vw \norm{\vw}^2 subject to X \vw = y", r"= X\T (X X\T)^{-1} y"),
        (r"derive X\T X \vw = X\T y for \vw", r"\vw &= (X\T X)^{-1} X\T y"),
        (r"derive \nabla_\vw J(\vw) = 0 for \vw", r"\vw &= (X\T X)^{-1} X\T y"),
        (r"derive u = y + c P u for u", r"u &= (I - c P)^{-1} y"),
        (r"solve a + b = 3, a - b = 1 for a and b", "a &= 2"),
        (r"derive \frac{\partial}{\partial s^2} (\log s^2 + J(\vw) / s^2)", "s^4"),
    ],
)
def test_each_kind_of_request(fill, request_, result):
    assert fill("a.tex", files=asking(request_)).code == 0
    assert result.replace("&", "") in steps_in(read()).replace("&", "")
    assert verdicts() == {"proved", "given"} and not sd.check("a.tex").notes


@pytest.mark.parametrize(
    ("text", "request_", "result"),
    [
        (
            r"Let $X \in \mathbb{R}^{n \times d}$, $W \in \mathbb{R}^{d \times k}$ and $O = XW$. "
            r"The loss $L$ is a function of $O$, and we write $G = \frac{\partial L}{\partial O}$.",
            r"\frac{\partial L}{\partial W}",
            "X^T G",
        ),
        (
            r"Let $\phi$ be applied elementwise, $W \in \mathbb{R}^{k \times d}$ and $z = Wx$.",
            r"\nabla_W v^T \phi(z)",
            r"(v \odot \phi'(z)) x^T",
        ),
        (
            r"Let $y \in \mathbb{R}^k$ be one-hot, and $p = \operatorname{softmax}(z)$.",
            r"\nabla_z (-y^T \log p)",
            "p - y",
        ),
        (
            r"Let $x \sim \mathcal{N}(0, P)$ and $v \sim \mathcal{N}(0, R)$ be independent, "
            r"$H \in \mathbb{R}^{m \times n}$, and let $y = Hx + v$.",
            r"\min_K \mathbb{E}[\|x - Ky\|^2]; brief",
            "P H^T (H P H^T + R)^{-1}",
        ),
        (
            r"Let $w_k, x_i \in \mathbb{R}^d$ and $\sum_{k=1}^K y_{ik} = 1$. Define "
            r"$p_{ik} = \frac{\exp(w_k^T x_i)}{\sum_{j=1}^K \exp(w_j^T x_i)}$ and "
            r"$L = -\sum_{i=1}^n \sum_{k=1}^K y_{ik} \log p_{ik}$.",
            r"\nabla_{w_k} L",
            r"\sum_{i=1}^n (p_{i,k} - y_{i,k}) x_i",
        ),
        (
            r"Let $A = \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix}$.",
            r"\nabla_x x^T A x",
            "2 A x",
        ),
    ],
    ids=["upstream", "any activation", "one-hot", "model with noise", "one class", "written out"],
)
def test_what_the_prose_says_shapes_the_result(fill, text, request_, result):
    assert fill("a.tex", files={"a.tex": f"{text}\n% symderive: derive {request_}\n"}).code == 0
    assert result in [step.right for step in sd.check("a.tex").steps]


def test_brief_steps_are_fewer_and_a_label_marks_the_solution(fill):
    fill("a.tex", files=asking(r"derive \min_\vw J(\vw); full"))
    count = len(sd.check("a.tex").steps)
    fill("a.tex", files={"a.tex": read().replace("; full", "; brief, label=eq:best")})
    assert len(sd.check("a.tex").steps) < count - 4
    (row,) = [row for row in read().splitlines() if r"\label{eq:best}" in row]
    assert r"\vw^{*}" in row and r"\notag" not in row
    assert "1 current" in fill("a.tex").err


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("derive", "the request has no formula"),
        (r"derive J(\vw)", "no derivative, optimum or equation"),
        (r"derive \nabla_x g(x)", "gives no formula for g(x)"),
        (r"derive \nabla_z J(\vw)", "depends on z"),
        (r"derive \nabla_\vw (J(\vw)", "cannot read"),
        (r"derive \nabla_\vw \norm{X \vw}_\infty", "no rule differentiates this norm"),
        (r"derive \nabla_\vw (X \vw + \vw)", "cannot add"),
        (r"derive X \vw = y", "needs its unknown"),
        (r"derive t e^t = 1 for t", "No closed form"),
        (r"derive \min J(\vw)", "the unknown goes under the sign"),
        (r"derive \min_{\vw \in S} J(\vw)", "is not read under the sign"),
        (r"derive \nabla_\vw J(\vw); short", "`short` is not an option"),
        (r"derive \nabla_\vw J(\vw); label=a}\input{b", "is not an option"),
        (r"derive \nabla_\vw J(\vw); label=eq:loss", "`eq:loss` is already in use"),
    ],
)
def test_a_request_that_cannot_be_met_gives_its_place_and_cause(fill, request_, cause):
    files = asking(request_, LOSS.replace(r"\]", r"\label{eq:loss} \]"))
    run = fill("a.tex", files=files)
    assert run.code == 1 and run.err.startswith("a.tex:6: not met: ") and cause in run.err
    assert read() == files["a.tex"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", f"{MACROS}{LOSS}\\[ y {GRADIENT} \\]", "inside a formula"),
        (
            "a.tex",
            f"{GRADIENT}\\begin{{document}}\n\\end{{document}}",
            r"before `\begin{document}`",
        ),
        ("a.tex", "\\documentclass{article}\n" + NOTES, r"need `\usepackage{amsmath}`"),
        ("a.md", f"{PAGE}{ASKED} and so on", "a line of its own"),
        ("a.rst", ".. symderive: derive \\nabla_x x^T x\n", "only into LaTeX, Markdown"),
    ],
)
def test_a_place_that_cannot_take_steps(fill, name, text, cause):
    run = fill(name, files={name: text})
    assert run.code == 1 and cause in run.err
    assert read(name) == text


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (r"\nabla_{w_k} (\sum_{j=1}^K e^{w_j^T x} - w_c^T x)", "w_{c} may vary with w_k"),
        (r"\min_{w_k} \sum_{j=1}^K \|w_j - x\|^2", "holds w_j beside w_k"),
    ],
)
def test_other_members_of_a_family_are_not_taken_for_constants(fill, request_, cause):
    run = fill("a.tex", files=asking(f"derive {request_}", "Let $w_k \\in \\mathbb{R}^d$.\n"))
    assert run.code == 1 and cause in run.err


def test_one_bad_request_does_not_stop_the_next(fill):
    run = fill("a.tex", files={"a.tex": MACROS + LOSS + "% symderive: derive y\n" + GRADIENT})
    assert run.code == 1 and run.err.endswith("2 requests: 1 not met, 1 written\n")


def test_steps_that_would_not_pass_are_not_written(fill, monkeypatch):
    monkeypatch.setattr(filling, "steps_for", lambda *_: [(r"\[ (X \vw)\T = X\T \vw \]", 1, "")])
    run = fill("a.tex", files={"a.tex": NOTES})
    assert run.code == 1 and "would not pass `check --strict`" in run.err
    assert read() == NOTES


def test_the_declarations_are_those_in_force_at_the_request(fill):
    ask = "% symderive: derive \\nabla_x x^T A x; brief\n"
    text = (
        "Let $A \\in \\mathbb{R}^{n \\times n}$.\n"
        f"\\begin{{theorem}} Let $A$ be symmetric.\n{ask}\\end{{theorem}}\n{ask}"
        f"\nIf $A$ is symmetric, then\n{ask}"
    )
    assert fill("a.tex", files={"a.tex": text}).code == 0
    results = [step.right for step in sd.check("a.tex").steps]
    assert results == ["2 A x", "(A + A^T) x", "2 A x"]


def test_later_text_has_the_solution_but_not_the_premise(fill):
    after = r"""
    Hence \[ X\T (X \vw^* - y) = 0. \]
    For the record, we have \[ \nabla_\vw J(\vw) = 2 X\T (y - X \vw). \]"""
    fill("a.tex", files={"a.tex": asking(r"derive \min_\vw J(\vw)")["a.tex"] + after})
    assert [step.verdict for step in sd.check("a.tex").steps[-2:]] == ["proved", "refuted"]


def test_a_step_that_rested_on_the_old_result_is_pointed_out(fill):
    after = r"Hence \[ X\T X \vw^* = X\T y. \]"
    fill("a.tex", files={"a.tex": asking(r"derive \min_\vw J(\vw)")["a.tex"] + after})
    run = fill("a.tex", files={"a.tex": read().replace("- y}^2.", "+ y}^2.")})
    assert re.search(r"a.tex:\d+: note: after the new steps, this step is refuted", run.err)


def test_new_symbols_avoid_the_letters_of_the_text(fill):
    above = LOSS + "The step size is $\\lambda = 2$, and $m$ counts the steps.\n"
    fill("a.tex", files=asking(r"derive \min_u \norm{u}^2 subject to B u = c", above))
    steps = steps_in(read())
    assert r"\nu" in steps and r"\lambda" not in steps
    assert r"$B \in \mathbb{R}^{p \times q}$" in steps.rpartition("\n")[2]


@pytest.mark.parametrize(
    ("above", "indent"), [("", ""), ("1. First:\n\n   ", "   "), ("> ", "> "), ("- ", "  ")]
)
def test_markdown_keeps_its_containers(fill, above, indent):
    assert fill("a.md", files={"a.md": f"{PAGE}{above}{ASKED}\n\nThe end.\n"}).code == 0
    lines = read("a.md").partition(ASKED + "\n")[2].splitlines()[:-2]
    assert all(line.startswith(indent) or line == indent.rstrip() for line in lines)
    assert sd.check("a.md").steps[-1].right == "(A + A^T) x" and verdicts("a.md") == {"proved"}
    assert "1 current" in fill("a.md").err


def test_a_request_in_a_code_block_is_only_text(fill):
    text = f"{PAGE}```\n{ASKED}\n```\n"
    assert fill("a.md", files={"a.md": text}).err == "0 requests\n"


def test_quarto_gets_its_own_kind_of_label(fill):
    fill("a.qmd", files={"a.qmd": PAGE + ASKED.replace(" -->", "; label=eq-slope -->")})
    assert "$$ {#eq-slope}" in read("a.qmd")


def test_a_notebook_keeps_its_other_cells(fill):
    code = {"cell_type": "code", "source": ["x = 1"], "outputs": [], "metadata": {}}
    cell = {"cell_type": "markdown", "source": [PAGE, ASKED], "metadata": {}}
    assert fill("a.ipynb", files={"a.ipynb": json.dumps({"cells": [cell, code]})}).code == 0
    assert json.loads(read("a.ipynb"))["cells"][1] == code
    assert verdicts("a.ipynb") == {"proved"} and "1 current" in fill("a.ipynb").err


def test_the_example_passes_and_compiles_inside_its_margins(fill):
    assert fill("a.tex", files={"a.tex": EXAMPLE.read_text("utf-8")}).code == 0
    assert verdicts() == {"proved", "given"}
    assert r"\nabla_{\vb_1} L &= \bm{\delta}_1" in read()  # a name of the steps above
    if shutil.which("pdflatex") is None:
        pytest.skip("TeX is not installed")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], check=True, capture_output=True, input=b""
    )
    assert "Overfull" not in Path("a.log").read_text("latin-1")


FRAMES = [
    ("", r"\nabla_\vw J(\vw)"),
    ("", r"\nabla_\vw^2 J(\vw)"),
    ("", r"\min_\vw J(\vw)"),
    ("[allowframebreaks]", r"\min_\vw J(\vw)"),
    ("[t, fragile]", r"\nabla_\vw \log J(\vw)"),
]


def slides(*frames):
    body = "".join(
        f"\\begin{{frame}}{options}{{Least squares}}\n{LOSS}"
        f"% symderive: derive {request}\n\\end{{frame}}\n"
        for options, request in frames
    )
    text = f"\\documentclass{{beamer}}\n{MACROS}\\begin{{document}}\n{body}\\end{{document}}\n"
    return {"a.tex": text}


def test_steps_fit_the_frame_in_which_they_stand(fill):
    run = fill("a.tex", files=slides(*FRAMES))
    assert run.code == 0 and "so they are in brief" in run.err and "may not fit" not in run.err
    frames = read().split(r"\begin{frame}")[1:]
    assert ["multiply out" in frame for frame in frames[:4]] == [True, True, False, True]
    assert not sd.check("a.tex").failures(strict=True)
    assert f"{len(FRAMES)} current" in fill("a.tex").err
    if shutil.which("pdflatex") is None:
        pytest.skip("TeX is not installed")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], check=True, capture_output=True, input=b""
    )
    assert "Overfull" not in Path("a.log").read_text("latin-1")


def test_full_steps_that_cannot_fit_a_frame_are_written_with_advice(fill):
    run = fill("a.tex", files=slides(("", r"\min_\vw J(\vw); full")))
    assert run.code == 0 and "may not fit" in run.err and "multiply out" in read()


def test_a_capital_that_is_compared_with_a_number_is_a_number(fill):
    above = r"Let $K, H > 0$ and $q > 0$. The cost is $C(q) = \frac{K}{q} + H q$." + "\n"
    assert fill("a.tex", files=asking(r"derive \min_q C(q); brief", above)).code == 0
    assert sd.check("a.tex").steps[-1].right == r"\sqrt{\frac{K}{H}}"


def test_a_positive_capital_among_vectors_stays_a_matrix(fill):
    above = "Let $P > 0$ and $x \\in \\mathbb{R}^n$.\n"
    assert fill("a.tex", files=asking(r"derive \nabla_x x^T P x; brief", above)).code == 0
    assert r"P \in \mathbb{R}^{n \times n}" in read()


SOFTPLUS = "% symderive: derive \\frac{\\partial}{\\partial u} \\log(1 + e^{3 u})\n"


@pytest.mark.parametrize(
    ("above", "count"),
    [("", 1), ("Let $\\sigma$ be the logistic function.\n", 0)],
)
def test_the_sigmoid_is_explained_once_unless_the_author_has(fill, above, count):
    after = r"With noise of scale $\sigma$, we have \[ (\sigma + 1)^2 = \sigma^2 + 2 \sigma + 1. \]"
    assert fill("a.tex", files={"a.tex": above + 2 * SOFTPLUS + after * count}).code == 0
    assert r"\sigma(3 u)" in read() and read().count("is the sigmoid function") == count
    assert verdicts() == {"proved"} and "2 current" in fill("a.tex").err


@pytest.mark.parametrize(("bound", "is_assumed"), [("0 < p < 2", False), ("0 < p < 3", True)])
def test_a_guess_is_announced_and_a_stated_bound_is_not_assumed(fill, bound, is_assumed):
    above = f"Let ${bound}$ and $f(s) = p e^{{s}} + (2 - p) e^{{-s}}$.\n"
    assert fill("a.tex", files=asking(r"derive \min_s f(s)", above)).code == 0
    assert "The point below is a global minimum" in read()
    assert ("$2 - p$ is positive" in read()) == is_assumed


def test_taking_logarithms_is_proved(fill):
    run = fill("a.tex", files=asking(r"derive 3 e^{-k s} = c for s", "Let $k, c > 0$.\n"))
    assert run.code == 0 and "take logarithms" in read() and "tested" not in read()
    assert verdicts() == {"proved", "given"}
    Path("a.tex").write_text(read().replace(r"\log\left( \frac{c}{3}", r"2 \log\left( \frac{c}{3}"))
    assert "refuted" in verdicts()


def test_a_numbered_step_keeps_its_reason_on_its_row(fill):
    above = LOSS + "Let $\\lambda > 0$ and $u \\in \\mathbb{R}^d$.\n"
    request = r"derive \min_\vw \frac{1}{n} J(\vw) + \lambda \norm{\vw - u}^2; label=eq:best"
    assert fill("a.tex", files=asking(request, above)).code == 0
    (row,) = [row for row in read().splitlines() if r"\label{eq:best}" in row]
    assert "by the inverse" in row and r"& \tag*" not in read()
