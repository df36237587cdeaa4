"""Identities, each followed by its near misses. `instance` fills the letters with random terms.

A B C are n×n, X Y are m×n, G is m×m, u v are n×1, y is m×1 and a b are scalars: any term of that
shape. The other letters are symbols, listed in `_letters`.
"""

from inspect import signature

from symderive import terms as t
from symderive.terms import ONE, Property, Shape
from tests.evaluate.notation import (
    Written,
    absolute,
    blocks,
    cov,
    density,
    det,
    diag,
    exp,
    expect,
    function,
    grad,
    hadamard,
    inv,
    kron,
    log,
    node,
    norm,
    optimum,
    pinv,
    plain,
    sigmoid,
    sqrt,
    total,
    tr,
    var,
    vec,
)
from tests.soundness.generation import TWO, M, N

inner, diagonal, softmax, lse = map(node, (t.Inner, t.DiagonalOf, t.Softmax, t.LogSumExp))
stack, product, delta, at = map(node, (t.Stack, t.ProductOver, t.Delta, t.At))
sin, cos, tanh, relu, sign = map(function, ("sin", "cos", "tanh", "relu", "sign"))


def argmin(x, body):
    return optimum("argmin", x, body)


# fmt: off
ALGEBRA = [
    lambda A, B: ((A * B).T, B.T * A.T, A.T * B.T),
    lambda A, B: ((A + B) ** 2, A * A + A * B + B * A + B * B, A * A + 2 * A * B + B * B),
    lambda A, B, C: (tr(A * B * C), tr(C * A * B), tr(B * A * C), tr(A * B) * tr(C)),
    lambda A, u, v: (u.T * A * v, tr(A * v * u.T), tr(A * u * v.T)),
    lambda X, Y: (inner(X, Y), tr(X.T * Y), tr(X.T * X)),
    lambda X: (norm(X, "F") ** 2, tr(X * X.T), norm(X) ** 2),
    lambda u, v: (norm(u - v) ** 2, u.T * u - 2 * u.T * v + v.T * v, u.T * u - v.T * v),
    lambda a, u: (norm(a * u), absolute(a) * norm(u), a * norm(u)),
    lambda a, X: (norm(a * X, "inf"), absolute(a) * norm(-X, "inf"), absolute(a) * norm(X, "1")),
    lambda u, v: (diag(u) * v, hadamard(v, u), diag(v) * v),
    lambda A, u, v: (diag(u) * A * diag(v), hadamard(A, u * v.T), hadamard(A, v * u.T)),
    lambda A, B, ones: (diagonal(A * B.T), hadamard(A, B) * ones, hadamard(A, B).T * ones),
    lambda I, ones, n: ((I - ones * ones.T / n) ** 2, I - ones * ones.T / n, I),
]
INVERSES = [
    lambda A, B: (inv(A * B), inv(B) * inv(A), inv(A) * inv(B)),
    lambda A, a: (inv(a * A.T), inv(A).T / a, a * inv(A).T),
    lambda A, B: (inv(A) - inv(B), inv(A) * (B - A) * inv(B), inv(A - B)),
    lambda A, B: (inv(inv(A) + inv(B)), A * inv(A + B) * B, A + B),
    lambda X, Y, I, J: (inv(I + X.T * Y) * X.T, X.T * inv(J + Y * X.T), X.T * inv(J + X * Y.T)),
    lambda A, u, v: (inv(A + u * v.T) * u, inv(A) * u / (1 + v.T * inv(A) * u), inv(A) * u),
    lambda X, I: (X * pinv(X) * X, X, X * I * 2),
    lambda X: (pinv(X) * X * X.T, X.T, pinv(X)),
    lambda X, Y, I: (pinv(X.T).T * X, pinv(X) * X, I, pinv(Y) * X),
    lambda A, B: (det(A * B.T), det(B) * det(A), det(A) + det(B)),
    lambda A, a, n: (det(a * A), a**n * det(A), a * det(A), absolute(a) ** n * det(A)),
    lambda A: (det(inv(A)), 1 / det(A), -det(A)),
    lambda X, Y, I, J: (det(I + X.T * Y), det(J + Y * X.T), det(J - Y * X.T)),
    lambda A, u, v: (det(A + u * v.T), (1 + v.T * inv(A) * u) * det(A), det(A) + v.T * u),
]
SCALARS = [
    lambda a, b: (exp(a + b), exp(a) * exp(b), exp(a) + exp(b)),
    lambda a, b: (log(a * b), log(absolute(a)) + log(absolute(b)), log(a + b)),
    lambda a: (sqrt(a**2), absolute(a), a, -a),
    lambda a, b: (sqrt(a * b) ** 2, b * a, absolute(a) * b),
    lambda a, b: (sqrt(a**2 * b), absolute(a) * sqrt(absolute(b)), a * sqrt(absolute(b))),
    lambda a, b: (1 / a + 1 / b, (a + b) / (a * b), 1 / (a + b)),
    lambda a, b: ((a**2 - b**2) / (a - b), a + b, a - b),
    lambda a: (sigmoid(-a), 1 - sigmoid(a), -sigmoid(a)),
    lambda a: (tanh(a), 2 * sigmoid(2 * a) - 1, 2 * sigmoid(a) - 1),
    lambda a, b: (sin(a - b), sin(a) * cos(b) - cos(a) * sin(b), sin(a) - sin(b)),
    lambda a: (relu(a) - relu(-a), a, absolute(a)),
    lambda a: (sign(a) * absolute(a), a, sign(a) ** 2 * a * 2, absolute(a)),
    lambda a: (sign(a) ** 3, sign(a), sign(a) ** 2),
    lambda u, a, ones: (softmax(u + a * ones), softmax(u), softmax(a * u)),
    lambda u, ones: (log(softmax(u)), u - lse(u) * ones, u),
]
HYPOTHESES = [
    lambda S, u, v: (u.T * S * v, v.T * S * u, v.T * inv(S) * u),
    lambda S: (S**0.5 * S**0.5, S, S**2),
    lambda S, a, n: (log(det(exp(a) * S)), n * a + log(det(S)), a + log(det(S))),
    lambda Q, u: (norm(Q * u), norm(u), norm(u) ** 2),
    lambda Q, A: (det(Q * A * Q.T), det(A), det(Q) * det(A)),
    lambda Q, S: (inv(Q * S * Q.T), Q * inv(S) * Q.T, Q.T * inv(S) * Q),
    lambda P, I: ((I - P) * (I - P), I - P, (I - P).T),
    lambda D, u: (D * diag(u), diag(u) * D, u * u.T * D),
    lambda K, u, A: (A + (u.T * K * u) * A, A, K * A),
    lambda L, i, n: (det(L), product(i, L[i, i]), tr(L)),
    lambda e, I: ((I - 2 * e * e.T) ** 2, I, I - e * e.T),
    lambda p, a: (sqrt(p**2) * a, p * a, sqrt(p) * a),
    lambda F, s, r: (s, inv(F) * r, inv(F).T * r, F * r),
    lambda F, s, r, u: (u.T * F * s, r.T * u, s.T * F * u),
]
INDICES = [
    lambda A, B, i, j, k: ((A * B)[i, j], total(k, A[i, k] * B[k, j]), total(k, A[k, i] * B[k, j])),
    lambda A, i: (tr(A), total(i, A[i, i]), total(i, A[i, 1])),
    lambda A, i: (A.T * A, total(i, A[i].T * A[i]), total(i, A[None, i] * A[None, i].T)),
    lambda u, i, j: (total(j, delta(i, j) * u[j]), u[i], total(j, u[j])),
    lambda u, a, i, n: (total(i, u[i] - a), total(i, u[i]) - n * a, total(i, u[i]) - a),
    lambda u, i, j: (total(i, u[i]) ** 2, total(i, total(j, u[i] * u[j])), total(i, u[i] ** 2)),
    lambda u, i: (product(i, exp(u[i])), exp(total(i, u[i])), total(i, exp(u[i]))),
    lambda u, a, i, n: (product(i, a * u[i]), a**n * det(diag(u)), a * det(diag(u))),
    lambda A, i, j: (
        log(stack(j, product(i, A[i, j]), "down")),
        stack(j, total(i, log(absolute(A[i, j]))), "down"),
        stack(j, total(i, log(absolute(A[i, i]))), "down"),
    ),
    lambda u, i, last: (total(i, u[i]), total(i, u[i], None, last.minus(1)) + u[last], u[last]),
    lambda u, i: (total(i, u[i]), u[1] + total(i, u[i], TWO), total(i, u[i], TWO)),
    lambda A, X: (vec(X * A), kron(A.T, node(t.Identity)(X.term.shape.rows)) * vec(X), vec(X)),
    lambda A, B, G: (kron(A, G) * kron(B, G), kron(A * B, G * G), kron(B * A, G * G)),
    lambda A, G: (tr(kron(A, G)), tr(A) * tr(G), tr(A) + tr(G)),
    lambda A, G, n, m: (det(kron(A, G)), det(A) ** m * det(G) ** n, det(A) ** n * det(G) ** m),
    lambda X, Y: (vec(X).T * vec(Y), tr(X.T * Y), vec(X.T).T * vec(Y)),
    lambda A, X, u: (
        blocks([[A], [X]]) * u, blocks([[A * u], [X * u]]), blocks([[X * u], [A * u]])
    ),
    lambda A, X, Y, G: (tr(blocks([[A, X.T], [Y, G]])), tr(A) + tr(G), tr(A)),
    lambda A, X, Y, G: (
        det(blocks([[A, X.T], [Y, G]])),
        det(A) * det(G - Y * inv(A) * X.T),
        det(A) * det(G - X * inv(A) * Y.T),
    ),
]
CALCULUS = [
    lambda A, x: (grad(x.T * A * x, x), (A + A.T) * x, 2 * A * x),
    lambda X, y, x: (grad(norm(X * x - y) ** 2, x), 2 * X.T * (X * x - y), X.T * (X * x - y)),
    lambda A, x: (grad(grad(x.T * A * x, x), x), A + A.T, 2 * A),
    lambda A, B, W: (grad(tr(A * W * B), W), A.T * B.T, B * A),
    lambda W: (grad(log(det(W)), W), inv(W).T, inv(W)),
    lambda W, u, v: (grad(u.T * inv(W) * v, W), -inv(W).T * u * v.T * inv(W).T, -u * v.T),
    lambda x, u: (grad(norm(x - u), x), (x - u) / norm(x - u), x - u),
    lambda x, u: (grad(lse(x + u), x), softmax(x + u), exp(x + u)),
    lambda x, A, i: (grad(A * x, x[i]), A[None, i], A[i].T),
    lambda x, u, A: (at(grad(x.T * A * x, x), x, u), (A + A.T) * u, A * u),
    lambda x, u, S: (grad(log(density(u, x, S)), x), inv(S) * (u - x), inv(S) * (x - u)),
    lambda x, u, a: (
        argmin(x, exp(a) * norm(x - u) + a), argmin(x, norm(x - u) ** 2), argmin(x, norm(x + u))
    ),
    lambda x, u, S: (
        optimum("argmax", x, density(u, x, S)),
        argmin(x, (u - x).T * inv(S) * (u - x)),
        argmin(x, x.T * inv(S) * x),
    ),
    lambda x, u, a: (
        optimum("max", x, a - 2 * norm(x - u) ** 2 - x.T * x),
        a - optimum("min", x, 2 * norm(x - u) ** 2 + x.T * x),
        a - 2 * optimum("min", x, norm(x - u) ** 2 + x.T * x),
    ),
]
MOMENTS = [
    lambda z, X, y: (expect(X * z + y), X * expect(z) + y, X * z + y),
    lambda z, A, u: (var(A * z + u), A * var(z) * A.T, A.T * var(z) * A),
    lambda z: (expect(z * z.T), var(z) + expect(z) * expect(z).T, var(z)),
    lambda z, A: (
        expect(z.T * A * z), tr(A * var(z)) + expect(z).T * A * expect(z), tr(A * var(z))
    ),
    lambda z, w: (var(z - w), var(z) + var(w) - cov(z, w) - cov(w, z), var(z) + var(w)),
]
# fmt: on
IDENTITIES = [*ALGEBRA, *INVERSES, *SCALARS, *HYPOTHESES, *INDICES, *CALCULUS, *MOMENTS]


def _letters(world, n, m):
    square, column = Shape(n, n), Shape(n, ONE)

    def any_term(rows, columns):
        # Indices of its own keep the term from the identity's sums.
        term = world.term(Shape(rows, columns), world.pick(0, 0, 0, 1, 1, 2))
        moments = any(isinstance(p, t.Expectation | t.Covariance) for p in t.subterms(term))
        return world.variable(term.shape) if moments else term

    def having(name, shape=square):
        return lambda: world.having(Property[name], shape)

    def solved(name):
        """The premise is F s = r."""
        letters = {"F": square, "s": column, "r": column}
        made = {key: t.Symbol(f"tied {key}[{n}]", shape) for key, shape in letters.items()}
        world.state(t.Equation(t.Product(made["F"], made["s"]), made["r"]))
        return made[name]

    return {
        **dict.fromkeys("ABC", lambda: any_term(n, n)),
        **dict.fromkeys("XY", lambda: any_term(m, n)),
        **dict.fromkeys("uv", lambda: any_term(n, ONE)),
        **dict.fromkeys("ab", lambda: any_term(ONE, ONE)),
        **dict.fromkeys("zw", lambda: world.random(column)),
        **{name: lambda name=name: solved(name) for name in "Fsr"},
        **{name: lambda name=name: t.Index(name, n) for name in "ijk"},
        "G": lambda: any_term(m, m),
        "y": lambda: any_term(m, ONE),
        "x": lambda: t.Symbol(f"varied[{column}]", column),
        "W": lambda: t.Symbol(f"varied[{square}]", square),
        "S": having("POSITIVE_DEFINITE"),
        "Q": having("ORTHOGONAL"),
        "P": having("IDEMPOTENT"),
        "D": having("DIAGONAL"),
        "K": having("SKEW"),
        "L": having("LOWER_TRIANGULAR"),
        "e": having("UNIT_NORM", column),
        "p": having("POSITIVE", t.SCALAR),
        "I": lambda: t.Identity(n),
        "J": lambda: t.Identity(m),
        "ones": lambda: t.Ones(column),
        "n": lambda: t.SizeValue(n),
        "m": lambda: t.SizeValue(m),
        "last": lambda: n,
    }


def instance(world, identity):
    """The left side, the right side, and the near misses."""
    n, m = world.pick((N, M), (N, M), (N, M), (M, N), (N, N), (TWO, N), (world.size(), M))
    letters = _letters(world, n, m)
    values = [letters[name]() for name in signature(identity).parameters]
    return plain(identity(*(Written(v) if isinstance(v, t.Term) else v for v in values)))
