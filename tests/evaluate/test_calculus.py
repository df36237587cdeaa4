import pytest

from symderive import terms as t
from symderive.evaluate.outcomes import NoPoint
from tests.evaluate.notation import (
    agrees,
    at,
    call,
    defined,
    density,
    det,
    diag,
    differs,
    equation,
    exp,
    eye,
    fact,
    family,
    function,
    grad,
    index,
    inv,
    log,
    node,
    norm,
    optimum,
    outcome,
    pinv,
    sigmoid,
    sqrt,
    symbols,
    total,
    tr,
)  # fmt: skip

A, B = symbols("A B", "n", "n")
X = symbols("X", "m", "n")
x, w, v = symbols("x w v", "n")
y = symbols("y", "m")
a, s = symbols("a s")
i, j, k = index("i", "n"), index("j", "n"), index("k", "m")
softmax = node(t.Softmax)


def d(operand):
    return node(t.Differential)(operand, [A])


@pytest.mark.parametrize(
    ("left", "right", "slip"),
    [
        (grad(x.T * A * x, x), (A + A.T) * x, 2 * A * x),
        (grad(A * x, x), A, A.T),
        (grad(A * x, x, True), A.T, A),
        (grad(log(det(A)), A), inv(A).T, inv(A)),
        (grad(det(a * x * x.T + eye("n")), a), x.T * x, a * (x.T * x)),
        (grad(v.T * inv(A) * w, A), -inv(A).T * v * w.T * inv(A).T, -inv(A) * v * w.T * inv(A)),
        (grad(grad((x.T * x) ** 2, x), x), 4 * (x.T * x) * eye("n") + 8 * x * x.T, 8 * x * x.T),
        (grad(softmax(x), x), diag(softmax(x)) - softmax(x) * softmax(x).T, diag(softmax(x))),
        (grad(norm(x), x), x / norm(x), x),
        (grad(x.T * A * x, A[i, j]), x[i] * x[j], x[i] ** 2),
        (grad(tr(A * B), A[i, None]), B[None, i].T, B[i, None]),
        (grad(grad(grad(a**5, a), a), a), 60 * a**2, 20 * a**3),
        (grad(a**a, a), a**a * (log(a) + 1), a**a),
        (grad(norm(a * X), a), norm(a * X) / a, norm(X)),
        (grad(a * pinv(a * X), a), 0 * X.T, pinv(X)),
        (d(inv(A)), -inv(A) * d(A) * inv(A), -inv(A) * inv(A) * d(A)),
        (at(grad(x.T * x, x), x, A * x), 2 * A * x, 2 * A.T * A * x),
        (grad(a * at(grad(a * s, s), s, a), a), 2 * a, a),
    ],
)
def test_a_derivative_agrees_and_its_neighbour_differs(left, right, slip):
    assert agrees(left, right)
    assert differs(left, slip)


@pytest.mark.parametrize(
    ("name", "slope"),
    [
        ("sin", function("cos")(a)),
        ("cos", -function("sin")(a)),
        ("tan", 1 / function("cos")(a) ** 2),
        ("sinh", (exp(a) + exp(-a)) / 2),
        ("cosh", (exp(a) - exp(-a)) / 2),
        ("tanh", 1 / function("cosh")(a) ** 2),
        ("sigmoid", exp(-a) / (1 + exp(-a)) ** 2),
        ("softplus", sigmoid(a)),
        ("relu", function("relu")(a) / a),
        ("abs", function("sign")(a)),
        ("sqrt", 1 / (2 * sqrt(a))),
    ],
)
def test_slopes_of_the_standard_functions(name, slope):
    assert agrees(grad(function(name)(a), a), slope)
    assert differs(grad(function(name)(a), a), -slope)


def test_a_determinant_has_a_derivative_where_it_is_zero():
    square = symbols("S", 2, 2)
    assert agrees(at(grad(grad(det(a * square), a), a), a, 0), 2 * det(square))


def test_derivative_of_a_matrix_root():
    definite = fact(A, "positive definite")
    assert agrees(grad(tr(A**0.5), A), A**-0.5 / 2, definite)
    assert differs(grad(tr(A**0.5), A), A**-0.5, definite)


def test_an_unknown_function_obeys_only_the_chain_rule():
    inner = at(grad(call("f", y), y), y, X * x)
    assert agrees(grad(call("f", X * x), x), X.T * inner)
    assert differs(call("f", x + w), call("f", x) + call("f", w))
    assert differs(grad(grad(grad(call("g", a), a), a), a), 0)
    assert agrees(log(call("p", x) * call("q", x)), log(call("p", x)) + log(call("q", x)))


def test_a_definition_follows_the_variable_but_a_premise_does_not():
    assert agrees(grad(y.T * y, x), 2 * X.T * y, defined(y, X * x))
    assert agrees(grad(y.T * y, x), 0 * x, equation(y, X * x))
    assert agrees(grad(x.T * x, x), 2 * x, equation(x.T * x, 1))


def test_derivative_by_one_member_of_a_family():
    member = family("u", "n")
    assert agrees(grad(total(k, norm(member(k)) ** 2), member(k)), 2 * member(k))


def test_optima_of_quadratics_and_of_monotone_functions_of_them():
    best = inv(X.T * X) * X.T * y
    likelihood = node(t.ProductOver)(k, density(y[k], X[k, None] * w, s**2))
    assert agrees(optimum("argmin", w, norm(X * w - y)), best)
    assert agrees(optimum("argmax", w, likelihood), best)
    assert agrees(optimum("min", w, norm(X * w - y) ** 2), y.T * y - y.T * X * best)
    assert differs(optimum("argmin", w, norm(X * w - y) ** 2 + w.T * w), best)


def test_other_optima_are_not_guessed():
    assert isinstance(outcome(optimum("argmax", w, w.T * w), w), NoPoint)
    assert "quadratic" in outcome(optimum("argmin", a, a**4 - a), 1).reason
