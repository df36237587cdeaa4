from symderive import terms as t
from tests.evaluate.notation import (
    call,
    defined,
    det,
    diag,
    equation,
    eye,
    fact,
    grad,
    hadamard,
    index,
    inv,
    log,
    node,
    norm,
    ones,
    sigmoid,
    symbols,
    tr,
    zero,
)
from tests.judge.asking import separates, verdict

A, B, X = symbols("A B X", "n", "n")
x, y, r = symbols("x y r", "n")
s = symbols("s")
softmax, logsumexp = node(t.Softmax), node(t.LogSumExp)


def test_a_quadratic_form():
    assert separates(grad(x.T * A * x, x), (A + A.T) * x, 2 * A * x)
    assert separates(grad(x.T * A * x, x), 2 * A * x, A * x, fact(A, "symmetric"))
    assert separates(grad(grad(x.T * A * x, x), x), A + A.T, 2 * A)


def test_by_a_matrix():
    assert separates(grad(tr(A * X * B), X), A.T * B.T, B * A)
    assert separates(grad(log(det(X)), X), inv(X).T, inv(X))
    assert separates(grad(x.T * inv(X) * y, X), -inv(X).T * x * y.T * inv(X).T, -x * y.T)


def test_by_an_entry():
    i, j = index("i", "n"), index("j", "n")
    assert separates(grad(x.T * X * y, X[i, j]), x[i] * y[j], x[j] * y[i])


def test_norms():
    assert separates(grad(norm(x), x), x / norm(x), x)
    unit = x / norm(x)
    assert separates(grad(unit, x), (eye("n") - unit * unit.T) / norm(x), eye("n") / norm(x))


def test_softmax_and_sigmoid():
    p = softmax(x)
    assert separates(grad(logsumexp(x), x), p, -p)
    assert separates(grad(p, x), diag(p) - p * p.T, diag(p) + p * p.T)
    h = sigmoid(A * x)
    slopes = diag(hadamard(h, ones("n") - h))
    assert separates(grad(h, x), slopes * A, A * slopes)


def test_the_product_rule_for_unknown_functions():
    f, g = call("f(#1)", s), call("g(#1)", s)
    assert separates(grad(f * g, s), grad(f, s) * g + f * grad(g, s), grad(f, s) * grad(g, s))


def test_a_definition_is_expanded_before_differentiating():
    assert separates(grad(r.T * r, x), 2 * A.T * r, zero("n"), defined(r, A * x - y))


def test_a_constraint_is_not_applied_under_a_derivative():
    assert separates(grad(x.T * x, x), 2 * x, zero("n"), equation(x.T * x, 1))
    assert verdict(grad(norm(y - A * x) ** 2, x), zero("n"), equation(y, A * x + r)) == "refuted"
