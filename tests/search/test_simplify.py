import pytest

from symderive import terms as t
from symderive.latex.print.printer import latex
from symderive.search.simplify import simplify
from tests.evaluate.notation import (
    context,
    det,
    diag,
    expect,
    fact,
    family,
    grad,
    hadamard,
    index,
    inv,
    log,
    node,
    norm,
    ones,
    random,
    sigmoid,
    symbols,
    total,
    tr,
    var,
)
from tests.judge.asking import verdict

A, B, S = symbols("A B S", "n", "n")
X, y = symbols("X", "m", "n"), symbols("y", "m")
u, v, w = symbols("u v w", "n")
c = symbols("c")
i, x = index("i", "m"), family("x", "n")
KNOWN = random(v, u, S), fact(S, "positive definite")


@pytest.mark.parametrize(
    "written",
    [
        grad(norm(X * w - y) ** 2, w),
        grad(log(det(A)) + tr(A * B * A.T), A),
        grad(norm(w) / c, w),
        grad(node(t.Softmax)(A * w), w),
        grad(grad(total(i, log(sigmoid(w.T * x(i)))), w), w),
        grad(ones("m").T * log(sigmoid(X * w)), w),
        grad(u.T * inv(A + c * B) * w, c),
        hadamard(A, B.T) * diag(u) * A,
        tr(hadamard(A, A) * B) * u * ones("m").T,
        total(i, y[i] * x(i)) * A[1, 2],
        expect(v * v.T),
        var(A * v),
        u.T * A,
    ],
)
def test_the_result_is_equal_and_holds_no_derivative_or_moment(written):
    result = simplify(written.term, context(*KNOWN))
    assert not any(isinstance(p, t.Derivative | t.Expectation) for p in t.subterms(result))
    assert verdict(written, result, *KNOWN) == "proved"


def test_like_terms_are_collected():
    gap = (A + B) * (A - B) - (A * A - B * B)
    assert latex(simplify(gap.term, context())) == "B A - A B"


def test_what_has_no_matrix_form_is_declined():
    assert simplify(node(t.Optimum)("min", w, norm(w - u)).term, context()) is None
