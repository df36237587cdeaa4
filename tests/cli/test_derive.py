import numpy as np
import pytest

import symderive as sd
from symderive.cli import main

RIDGE = [r"\|Ax-b\|_2^2 + \lambda\|x\|_2^2", "--wrt", "x", "--minimize"]


@pytest.fixture
def derive(capsys):
    def run(*words):
        assert main(["derive", *words]) == 0
        return capsys.readouterr().out

    return run


def test_text_shows_steps_result_and_conditions(derive):
    text = derive(*RIDGE)
    assert "x* = (Aᵀ A + λ I)⁻¹ Aᵀ b" in text and "multiply out" in text
    assert "Assumes: Aᵀ A + λ I is invertible; λ is positive." in text
    assert "Assumes" not in derive(*RIDGE, "--assume", r"\lambda > 0")


@pytest.mark.parametrize(("form", "name"), [("latex", "steps.tex"), ("markdown", "steps.md")])
def test_check_confirms_what_derive_prints(derive, tmp_path, form, name):
    (tmp_path / name).write_text(derive(*RIDGE, "--format", form))
    counts = sd.check(tmp_path / name).summary
    assert {verdict: n for verdict, n in counts.items() if n} == {"proved": 10, "given": 1}


def test_a_reason_that_starts_with_a_formula_is_not_read_as_a_factor(derive, tmp_path):
    words = "x^T A x + x^T B x", "--wrt", "x", "--assume", "A symmetric, B symmetric"
    (tmp_path / "steps.md").write_text(derive(*words, "--format", "markdown"))
    assert [step.verdict for step in sd.check(tmp_path / "steps.md").steps] == ["proved"] * 3


def test_python_is_a_module_that_computes_the_result(derive):
    module = {}
    words = r"\|x\|^2", "--wrt", "x", "--minimize", "--subject-to", "Ax = b"
    exec(derive(*words, "--format", "python"), module)
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(3, 7)), rng.normal(size=3)
    assert np.allclose(module["solution"](A=A, b=b), np.linalg.lstsq(A, b)[0])


def test_hessians_jacobians_and_several_unknowns(derive):
    assert "= 2 Aᵀ A " in derive(r"\|Ax-b\|^2", "--wrt", "x", "--hessian").splitlines()[-1]
    assert "= A " in derive("Ax - b", "--wrt", "x").splitlines()[-1]
    text = derive("x^2 + y^2 + xy - 3x", "--wrt", "x", "--wrt", "y", "--minimize")
    assert "x = 2 " in text and "y = -1 " in text


@pytest.mark.parametrize("formula", [r"-\log(x)", "-x^2"])
def test_a_formula_may_start_with_a_minus_sign(derive, formula):
    assert "= -" in derive(formula, "--wrt", "x")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([r"\|Ax-b", "--wrt", "x"], "at column 1"),
        (["", "--wrt", "x"], "the formula is empty"),
        ([r"\frob{x}", "--wrt", "x"], r"unknown command \frob"),
        (["x^2", "--wrt", "x", "--subject-to", "x = 1"], "need --minimize"),
        (["x^2", "--wrt", "x", "--assume", "x purple"], "cannot read"),
        (["x + e^x + x^2", "--wrt", "x", "--minimize", "--format", "python"], "no closed form"),
        (["(" * 150 + "x" + "+1)^2" * 150, "--wrt", "x"], "nested too deeply"),
        (["(" * 250 + "x" + ")" * 250, "--wrt", "x"], "nested more than 200"),
    ],
)
def test_bad_input_is_explained(capsys, words, complaint):
    assert main(["derive", *words]) == 2
    assert complaint in capsys.readouterr().err


def test_the_projects_macro_files_are_read_and_written(write, capfd):
    macros = r"\def\T{^\top} \def\vx{\mathbf{x}} \newcommand{\norm}[1]{\lVert #1 \rVert}"
    write({"pyproject.toml": "[tool.symderive]\nmacros = ['defs.tex']", "defs.tex": macros})
    assert main(["derive", r"\norm{A \vx}^2", "--wrt", r"\vx", "--format", "latex"]) == 0
    written = capfd.readouterr().out
    assert r"2 A\T A \vx" in written and r"\norm{A \vx}^2" in written
    write({"steps.tex": written})
    assert main(["check", "--strict", "steps.tex"]) == 0
