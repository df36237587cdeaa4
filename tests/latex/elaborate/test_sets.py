"""Indices that hide in subscripts, and sums that run over only some terms."""

import pytest

from tests.latex.reading import failure, only, verdict


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (r"\sum_{i=1}^m 2 a_{c_i}", r"2 \sum_{j=1}^m a_{c_j}", r"2 m a_{c_i}"),
        (r"\sum_{i=1}^m 2 g(a_{<i})", r"2 \sum_{j=1}^m g(a_{<j})", r"2 m g(a_{<i})"),
        (r"\sum_{i=1}^m 2 a_{s(i)}", r"2 \sum_{j=1}^m a_{s(j)}", r"2 m a_{s(i)}"),
        (r"\sum_{i=1}^m 2 a^{(-i)}", r"2 \sum_{j=1}^m a^{(-j)}", r"2 m a^{(-i)}"),
        (r"\sum_{i \in B} 2 a_i", r"2 \sum_{j \in B} a_j", r"2 \sum_{i=1}^{|B|} a_i"),
        (r"\sum_{i=1}^m (g_{m-i} + 1)", r"m + \sum_{k=1}^m g_{m-k}", r"m + m g_{m-i}"),
        (r"\sum_{i=1}^m 2 f_{c_i}(u)", r"2 \sum_{j=1}^m f_{c_j}(u)", r"2 m f_{c_i}(u)"),
        (
            r"\sum_{k=1}^K \sum_{i \in G_k} u_k",
            r"\sum_{k=1}^K |G_k| u_k",
            r"|G_k| \sum_{k=1}^K u_k",
        ),
        (
            r"\frac{\partial}{\partial u_k} \sum_{l=1}^K \sum_{i \in G_l} a_i u_l",
            r"\sum_{i \in G_k} a_i",
            r"\sum_i a_i",
        ),
        (r"\sum_{i \in B} 2 a_i", r"2 \sum_{j \in B} a_j", r"2 \sum_{i \in C} a_i"),
        (r"\sum_{i \in B} a_i^2", r"\sum_{j \in B} a_j a_j", r"a^T a"),
        (r"\sum_{i=1}^k \sum_{j=1}^{m_i} u_i", r"\sum_{i=1}^k m_i u_i", r"m_i \sum_{i=1}^k u_i"),
    ],
)
def test_what_varies_with_the_index_stays_inside_the_sum(left, true, false):
    assert verdict(f"{left} = {true}") == "proved"
    assert verdict(f"{left} = {false}") == "refuted"
    assert "guessed-tie" in {guess.kind for guess in only(f"{left} = {false}").guesses}


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (r"\sum_{i \in B} (a_i + c)", r"|B| c + \sum_{j \in B} a_j", r"c + \sum_{j \in B} a_j"),
        (r"\sum_{u \in B} (u + c)", r"|B| c + \sum_{v \in B} v", r"|B| (u + c)"),
        (r"(\sum_{u \in B} u)^2", r"\sum_{u \in B} \sum_{v \in B} u v", r"\sum_{u \in B} u^2"),
        (r"\sum_{(u,v) \in B} 2 u", r"2 \sum_{(a,b) \in B} a", r"2 \sum_{(a,b) \in B} b"),
    ],
)
def test_a_set_that_meets_nothing_else_is_read_exactly(left, true, false):
    assert verdict(f"{left} = {true}") == "proved"
    assert verdict(f"{left} = {false}") == "refuted"
    assert not only(f"{left} = {false}").guesses


def test_a_function_of_a_set_varies_with_it():
    assert verdict("F(B) = F(C)", r"F(G) := \sum_{i\in G} a_i") == "refuted"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\sum_{i=1}^m \operatorname{tr} I_{d_i}", "varying size d_{i}"),
        (r"\sum_{i=1}^m (a_1 + \dots + a_{d_i})", "varying size d_{i}"),
        (r"\sum_{i=1}^m \mathbb{E}_{r_i}[u]", "distribution may depend on i"),
        (r"\sum_{u \in B} u_1", "may vary with the member"),
        (r"\frac{d}{dm} \sum_{i=1}^m a_i", "another value for the size m"),
        (r"\sum_{i \in B} i a_i", "a sum over the values of i"),
        (r"\prod_{k=1}^K \prod_{i \in G_k} a_i", "a product that leaves out some factors"),
    ],
)
def test_other_sums_over_sets_are_declined(formula, reason):
    assert reason in failure(formula).reason
