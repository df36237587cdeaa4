"""Ways of writing that are common in notes, each with its nearest false neighbour."""

import pytest

from tests.latex.reading import failure, only, printed, verdict


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (r"\exp{u + v}", r"e^u e^v", r"e^u + v"),
        (r"\sum_{i=1}^m{u_i + 1}", r"m + \sum_{i=1}^m u_i", r"1 + \sum_{i=1}^m u_i"),
        (r"2 v^\circ - v", r"v^{\circ} + (v^\circ - v)", "v"),
        (r"2 \hat\theta^{GMM}", r"\hat\theta^{GMM} + \hat\theta^{GMM}", r"2 \hat\theta^{IV}"),
        (r"12.5\%", r"\frac18", "12.5"),
        (r"\binom{6}{2}", "15", "30"),
        (r"\log \frac{u^k}{k!}", r"k \log u - \log k!", r"k \log u - \log k"),
        (r"2 \widehat{se}", r"\widehat{se} + \widehat{se}", "2 s e"),
        (r"(z_i'\gamma)^2", r"\gamma' z_i z_i' \gamma", r"z_i' z_i \gamma' \gamma"),
        (r"u_1 + \dots + u_j + \dots + u_m", r"\sum_{i=1}^m u_i", r"u_j + \sum_{i=1}^m u_i"),
        (r"u_1 + \dots + u_{m-1} + u_m", r"\sum_{i=1}^m u_i", r"\sum_{i=1}^m 2 u_i"),
        (r"u_1 - v_1 + \dots + u_m - v_m", r"\sum_{i=1}^m (u_i - v_i)", r"\sum_{i=1}^m u_i"),
        (r"c_0 + c_1 u + \dots + c_m u^m", r"\sum_{k=0}^m c_k u^k", r"\sum_{k=0}^m c_k u"),
        (r"c_m u^m + \dots + c_1 u + c_0", r"\sum_{k=0}^m c_k u^k", r"\sum_{k=0}^m c_k u"),
        (r"1 + u + \dots + u^{m-1}", r"\sum_{k=0}^{m-1} u^k", r"m u"),
        (r"g(u_1) \cdots g(u_m)", r"\prod_{k=1}^m g(u_k)", r"\sum_{k=1}^m g(u_k)"),
        (r"\mathbf{MN}^T", r"\mathbf{M} \mathbf{N}^T", r"\mathbf{N}^T \mathbf{M}^T"),
        (r"u_1 + u_2 \cdots + u_m", r"\sum_{k=1,\dots,m} u_k", r"\sum_{k=2}^m u_k"),
        (r"\frac{\partial}{\partial c} (c g(u_1, \dots, u_m))", r"g(u_1, \dots, u_m)", "g(u_1)"),
        (
            r"\sum_{i=1}^m \sum_{k=1}^K I_{ik} u_k",
            r"\sum_{k=1}^K u_k \sum_{i=1}^m I_{ik}",
            r"\sum_{k=1}^K u_k",
        ),
        (r"\frac{d(u v)}{dz}", r"u \frac{dv}{dz} + v \frac{du}{dz}", r"u \frac{dv}{dz}"),
        (r"\frac{d^2 g}{du dv}", r"\frac{d}{du} \frac{dg}{dv}", r"\frac{d^2 g}{du^2}"),
        (r"2 P(\text{it rains})", r"P(\text{it rains}) \cdot 2", r"2 P(\text{it snows})"),
        (r"\nabla_w \log u_i", r"\frac{1}{u_i} \nabla_w u_i", r"u_i \nabla_w u_i"),
    ],
)
def test_a_spelling_is_read_as_its_author_means_it(left, true, false):
    assert verdict(f"{left} = {true}") == "proved"
    assert verdict(f"{left} = {false}") == "refuted"


def test_a_factorial_of_a_letter_has_its_recurrence():
    assert (verdict("k! = k (k-1)!"), verdict("k! = k (k-2)!")) == ("proved", "refuted")


@pytest.mark.parametrize("middle", ["2 u_j", "v_j"])
def test_a_middle_term_must_fit_its_run(middle):
    assert "dots" in failure(rf"u_1 + \dots + {middle} + \dots + u_m").reason


@pytest.mark.parametrize(
    "run", [r"1 + 3 + \dots + m", r"u + u^3 + \dots + u^m", r"u_1 - u_2 + u_3 - \dots + u_m"]
)
def test_a_run_that_skips_or_alternates_is_declined(run):
    assert "dots" in failure(run).reason


def test_a_run_of_zeros_ends_before_a_one():
    assert "\\cdots" not in printed(only(r"\begin{bmatrix} 0 & \cdots & 0 & 1 \end{bmatrix}"))


def test_a_bar_after_a_matrix_augments_it():
    known = r"M, N \in m \times m; v \in m"
    assert verdict(r"N (M \mid v) = (N M \mid N v)", known) == "proved"
    assert verdict(r"N (M \mid v) = (M N \mid N v)", known) == "refuted"


def test_a_vector_may_stand_for_all_the_arguments():
    known = r"v \in 2; g(a, b) := a b^2"
    assert verdict(r"\nabla_v g(v) = (v_2^2, 2 v_1 v_2)^T", known) == "proved"
    assert verdict(r"\nabla_v g(v) = (2 v_1 v_2, v_2^2)^T", known) == "refuted"


def test_entries_that_count_from_zero_are_not_tied_to_those_from_one():
    assert not only(r"\mathbf{v}^T \mathbf{v} = v_0^2 + v_1^2", r"\mathbf{v} \in 2").conventions


def test_the_data_of_a_function_is_no_parameter():
    known = r"F(c;\{u_i\}_{i=1}^m) := \sum_{i=1}^m c u_i"
    assert verdict(r"F(2;\{u_i\}_{i=1}^m) = 2 \sum_{i=1}^m u_i", known) == "proved"
    assert "in the place of" in failure(r"F(2;\{v_i\}_{i=1}^m)", known).reason


def test_the_line_that_brings_in_another_expectation_is_blamed():
    found = failure(r"E[u \mid z] = E[v \mid z]", "", "u = v", "E[v] = 0")
    assert found.chain == 2
