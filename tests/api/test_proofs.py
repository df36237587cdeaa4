"""Derivations that build on definitions, bounds and each other, as a lecture's proofs do."""

import numpy as np
import pytest
import sympy as sp

import symderive as sd
from symderive.latex.print.base import Style
from symderive.publish.blocks import Chapter
from symderive.publish.course import course_files
from symderive.publish.documents import Course

VECTORS = r"u, v, w \in \mathbb{R}^n"


def verdicts(derivation):
    return [step.verdict for step in derivation.steps if step.verdict != "given"]


def test_a_defined_name_is_as_random_as_its_value():
    steps = sd.Derivation(assume=[VECTORS, r"$v$ random, $\mathbb{E}[v] = 0$"]).define("w", "u + v")
    steps.start(r"\mathbb{E}[w]").equals("u").start(r"\mathbb{E}[w]").equals("u + v")
    assert verdicts(steps) == ["proved", "refuted"]


def test_a_latex_derivative_sees_through_a_sympy_definition():
    u, v, w = (sp.MatrixSymbol(name, 3, 1) for name in "uvw")
    steps = sd.Derivation().define(w, 2 * u + v)
    steps.start(r"\nabla_u \|w\|^2").equals("4 w").start(r"\nabla_u \|w\|^2").equals("2 w")
    assert verdicts(steps) == ["proved", "refuted"]


def test_an_assumed_sign_waits_for_the_shape_of_its_symbol():
    steps = sd.Derivation(assume=[VECTORS, "R > 0"]).given(r"\|u\| = 1").given(r"\|v\| \le R")
    steps.start("u^T v").then("<=", "R").then("<=", "R / 2")
    assert verdicts(steps) == ["proved", "refuted"]


def test_a_formula_is_compiled_with_the_definitions_of_a_derivation():
    named = sd.Derivation(assume=VECTORS).define("w", "u - v")
    assert sd.lambdify("u, v", "w^T w", assume=named)(np.array([3, 5]), np.array([0, 1])) == 25


def test_what_a_chain_shows_is_not_assumed():
    steps = sd.Derivation(assume=r"a \le b").start("a").then("<=", "b + 1").then("<=", "b + 2")
    assert steps.implies(r"a - 2 \le b").assumes == (r"a \le b",)


def test_plain_conditions_are_not_assumed():
    steps = sd.Derivation(assume=[VECTORS, r"A \in \mathbb{R}^{n \times n}, \tau > 0"])
    steps.define("S", "A^{-1}").start("S^{-1} u").equals("A u")
    steps.start(r"\mathcal{N}(u \mid v, \tau^2 I)").equals(r"\mathcal{N}(v \mid u, \tau^2 I)")
    assert steps.assumes == ("A is invertible",)


@pytest.mark.parametrize(
    ("assume", "left", "relation", "right"),
    [
        ([VECTORS, r"\|u\| \le 2"], "u^T v", "<=", r"2 \|v\|"),
        ([r"A \in \mathbb{R}^{n \times n}", VECTORS, r"A \succeq I"], "u^T A u", ">=", "u^T u"),
        ([VECTORS, "$f$ is convex"], "2 f((u + v) / 2)", "<=", "f(u) + f(v)"),
        ([r"s \in \{-1, 1\}"], "s^2", "=", "1"),
        ([r"y \in \{0, 1\}^n"], r"y \odot y", "=", "y"),
    ],
)
def test_check_is_told_what_a_step_rests_on(assume, left, relation, right):
    steps = sd.Derivation(left, assume=assume).then(relation, right)
    assert verdicts(steps) == verdicts(sd.check(text=steps.latex())) == ["proved"]


@pytest.fixture(scope="module")
def built():
    lecture = sd.Lecture("Bounds")
    lecture.given("q = 17", label="model")
    setting = lecture.show(sd.Derivation(assume="$A$ is invertible").given(r"a \le 19"))
    for _ in range(2):
        steps = (
            sd.Derivation("2 a", assume=setting).then("<=", "38").start("A^{-1} A A").equals("A")
        )
        lecture.show(steps, blanks=[1])
    chapter = Chapter("bounds", lecture.title, tuple(lecture.blocks))
    files = course_files(Course(lecture.title, (), (chapter,), Style()))
    return {name: file.content.decode() for name, file in files.items()}


@pytest.mark.parametrize("name", ["article.tex", "slides.tex", "article.md"])
def test_a_lecture_states_each_assumption_once(built, name):
    assert built[name].count("This assumes") == 1
    assert "This assumes that $A$ is invertible." in built[name]


def test_a_fragment_states_all_that_it_assumes(built):
    assert r"assumes that $a \le 19$ and that $A$ is invertible." in built["fragments/bounds_3.tex"]


def test_the_sheet_has_the_setting_of_its_exercises(built):
    setting = built["exercises.tex"].partition(r"\begin{document}")[2].partition(r"\sdexercise")[0]
    assert "q = 17" in setting and r"a &\le 19" in setting
