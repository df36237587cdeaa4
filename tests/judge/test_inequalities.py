"""Each bound is proved, and its nearest false neighbour refuted."""

# ruff: noqa: E501 (a table, with one pair on each line)

import pytest

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Agreement, Counterexample
from symderive.judge.decide import judge
from tests.evaluate.notation import (
    Written,
    absolute,
    at,
    blocks,
    bound,
    call,
    context,
    cov,
    equation,
    exp,
    expect,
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
    ones,
    plain,
    random,
    sigmoid,
    size,
    sqrt,
    symbols,
    total,
    tr,
    var,
    zero,
)

a, b, c, d, s, L, mu, eta = symbols(r"a b c d s L \mu \eta")
u, v, w, z = symbols("u v w z", "n")
y = symbols("y", "m")
A, B, P, Q = symbols("A B P Q", "n", "n")
X, W = symbols("X W", "m", "n")
N = symbols("N", "m", "m")
n, i, I = size("n"), index("i", "n"), eye("n")  # noqa: E741
p, q, r, x = family("p"), family("q"), family("r"), family("x", "d")
relu, softplus, sign, tanh = map(function, ("relu", "softplus", "sign", "tanh"))
top, bottom, largest, lse = map(
    node, (t.LargestEigenvalue, t.SmallestEigenvalue, t.Largest, t.LogSumExp)
)
least_singular = node(t.SmallestSingularValue)
O = zero("n", "n")  # noqa: E741
AFTER = t.Shifted(i, 1)


def positive(*terms):
    return [fact(term, "positive") for term in terms]


def definite(*terms):
    return [fact(term, "positive definite") for term in terms]


def semidefinite(*terms):
    return [fact(term, "positive semidefinite") for term in terms]


def below(left, right):
    return bound(left, "preceq", right)


def f(point):
    return call("f(#1)", point)


def g(point):
    return at(grad(f(z), z), z, point)


def curved(kind, constant=None):
    return t.Curvature("f(#1)", kind, plain(constant))


def sq(vector):
    return norm(vector) ** 2


def mean(body):
    return total(i, body) / n


def indicator(test, relation):
    return Written(t.Cases(plain(test), relation, t.number(1), t.number(0)))


CONVEX, SMOOTH, STRONG = curved("convex"), curved("smooth", L), curved("strongly convex", mu)
SYMMETRIC = fact(A, "symmetric")
G = X.T * X
HAT = X * inv(G) * X.T
RANK = fact(X, "full column rank")
SIMPLEX = [*positive(p(i)), equation(total(i, p(i)), 1)]
RIDGE = inv(G + a * I)

# A name, a true bound, a false one, and the hypotheses of both.
PAIRS = [
    ("two squares", 2 * a * b <= a**2 + b**2, 3 * a * b <= a**2 + b**2),
    ("three squares", a * b + b * c + a * c <= a**2 + b**2 + c**2, a * b + b * c <= a**2 + b**2),
    ("no real root", 3 * a**2 - 5 * a + 3 > 0, 3 * a**2 - 5 * a + 2 > 0),
    ("narrow dip", a**2 - 14 * a + 49 >= 0, a**2 - 14 * a + 48.9990234375 >= 0),
    ("strict at a root", (a - 3.25) ** 2 >= 0, (a - 3.25) ** 2 > 0),
    ("quartic", a**4 + 1 >= a**3 + a, a**4 + 1 >= 2 * a**3),
    ("young", u.T * v <= a * sq(u) + sq(v) / (4 * a), u.T * v <= a * sq(u) + sq(v) / (5 * a), *positive(a)),
    ("relaxed triangle", sq(u + v) <= (1 + a) * sq(u) + (1 + 1 / a) * sq(v), sq(u + v) <= (1 + a) * sq(u) + sq(v) / a, *positive(a)),
    ("three vectors", sq(u + v + w) <= 3 * (sq(u) + sq(v) + sq(w)), sq(u + v + w) <= 2.875 * (sq(u) + sq(v) + sq(w))),
    ("means", sqrt(a * b) <= (a + b) / 2, sqrt(a * b) < (a + b) / 2, *positive(a, b)),
    ("harmonic mean", 2 * a * b / (a + b) <= sqrt(a * b), 2 * a * b / (a + b) >= sqrt(a * b), *positive(a, b)),
    ("roots", sqrt(a + b) <= sqrt(a) + sqrt(b), sqrt(a + b) >= sqrt(a) + sqrt(b), *positive(a, b)),
    ("coin", a * (1 - a) >= 0, a * (1 - a) > 0, a >= 0, a <= 1),
    ("mean square", mean(p(i)) ** 2 <= mean(p(i) ** 2), total(i, p(i)) ** 2 <= total(i, p(i) ** 2)),
    ("weighted mean square", total(i, p(i) * q(i)) ** 2 <= total(i, p(i) * q(i) ** 2), total(i, p(i) * q(i)) ** 2 <= total(i, p(i) ** 2 * q(i) ** 2), *SIMPLEX),
    ("mean vector", sq(mean(x(i))) <= mean(sq(x(i))), sq(mean(x(i))) <= mean(sq(x(i))) / n),
    ("cauchy", u.T * v <= norm(u) * norm(v), u.T * v < norm(u) * norm(v)),
    ("cauchy of sums", absolute((u - w).T * (v + w)) <= norm(u - w) * norm(v + w), absolute((u - w).T * (v + w)) <= norm(u - w) * norm(v)),
    ("cauchy squared", (u.T * v) ** 2 <= sq(u) * sq(v), (u.T * v) ** 2 <= 0.96875 * sq(u) * sq(v)),
    ("cauchy in a metric", (u.T * v) ** 2 <= (u.T * P * u) * (v.T * inv(P) * v), (u.T * v) ** 2 <= (u.T * P * u) * (v.T * P * v), *definite(P)),
    ("cauchy of traces", tr(X.T * W) <= norm(X, "F") * norm(W, "F"), tr(X.T * W) <= norm(X) * norm(W)),
    ("unit vector", u.T * v <= norm(v), u.T * v <= sq(v), fact(u, "unit norm")),
    ("triangle", norm(u - w) <= norm(u - v) + norm(v - w), norm(u - w) <= norm(u - v) - norm(v - w)),
    ("reverse triangle", absolute(norm(u) - norm(v)) <= norm(u - v), absolute(norm(u) + norm(v)) <= norm(u + v)),
    ("scaled triangle", norm(u - a * v) <= norm(u) + a * norm(v), norm(u - a * v) <= norm(u) + norm(v), *positive(a)),
    ("triangle of a sum", norm(total(i, x(i))) <= total(i, norm(x(i))), norm(total(i, x(i))) <= mean(norm(x(i)))),
    ("triangle of numbers", absolute(total(i, p(i))) <= total(i, absolute(p(i))), absolute(total(i, p(i))) >= total(i, absolute(p(i)))),
    ("triangle in 1", norm(u + v, "1") <= norm(u, "1") + norm(v, "1"), norm(u + v, "1") <= norm(u) + norm(v)),
    ("triangle in infinity", norm(u + v, "inf") <= norm(u, "inf") + norm(v, "inf"), norm(u + v) <= norm(u, "inf") + norm(v, "inf")),
    ("triangle of operators", norm(X + W) <= norm(X) + norm(W), norm(X + W) >= norm(X) + norm(W)),
    ("hoelder", absolute(u.T * v) <= norm(u, "1") * norm(v, "inf"), absolute(u.T * v) <= norm(u) * norm(v, "inf")),
    ("infinity below two", norm(u, "inf") <= norm(u), norm(u, "inf") < norm(u)),
    ("two below one", norm(u) <= norm(u, "1"), norm(u) >= norm(u, "1")),
    ("one below two", norm(u, "1") <= sqrt(n) * norm(u), norm(u, "1") <= 2 * norm(u)),
    ("two below infinity", norm(u) <= sqrt(n) * norm(u, "inf"), norm(u, "1") <= sqrt(n) * norm(u, "inf")),
    ("operator", norm(X * (u - v)) <= norm(X) * norm(u - v), norm(X * (u - v)) >= norm(X) * norm(u - v)),
    ("operator between vectors", y.T * X * u <= norm(X) * norm(y) * norm(u), y.T * X * u <= norm(X) * norm(u)),
    ("product of operators", norm(X * A) <= norm(X) * norm(A), norm(X * A) <= norm(X) + norm(A)),
    ("frobenius", norm(X * A, "F") <= norm(X, "F") * norm(A, "F"), norm(X * A, "F") <= norm(X) * norm(A)),
    ("mixed norms", norm(X * A, "F") <= norm(X) * norm(A, "F"), norm(X, "F") <= norm(X)),
    ("spectral below frobenius", norm(X) <= norm(X, "F"), norm(X) < norm(X, "F")),
    ("bounded score", u.T * v <= a * b, u.T * v <= a + b, norm(u) <= a, norm(v) <= b),
    ("bounded sum", norm(u + v) <= a + b, norm(u + v) <= a, norm(u) <= a, norm(v) <= b),
    ("rayleigh", u.T * A * u <= top(A) * sq(u), u.T * A * u <= bottom(A) * sq(u), SYMMETRIC),
    ("rayleigh from below", (u - v).T * A * (u - v) >= bottom(A) * sq(u - v), (u - v).T * A * (u - v) >= 0, SYMMETRIC),
    ("rayleigh quotient", u.T * A * u / (u.T * u) >= bottom(A), u.T * A * u / (u.T * u) > bottom(A), SYMMETRIC, fact(u, "nonzero")),
    ("ends of a spectrum", bottom(A) <= top(A), bottom(A) < top(A), SYMMETRIC),
    ("weyl", top(P + Q) <= top(P) + top(Q), bottom(P + Q) <= bottom(P) + bottom(Q), fact(P, "symmetric"), fact(Q, "symmetric")),
    ("trace and spectrum", tr(A) <= n * top(A), tr(A) <= top(A), SYMMETRIC),
    ("definite spectrum", bottom(P) > 0, bottom(P) > 1 / 64, *definite(P)),
    ("ridge spectrum", bottom(G + a * I) >= a, bottom(G + a * I) > a),
    ("least singular value", norm(A * u) >= least_singular(A) * norm(u), norm(A * u) <= least_singular(A) * norm(u)),
    ("trace of semidefinites", tr(P * Q) >= 0, tr(P * Q) > 0, *semidefinite(P, Q)),
    ("trace by the spectrum", tr(A * P) <= top(A) * tr(P), tr(A * P) <= bottom(A) * tr(P), SYMMETRIC, *semidefinite(P)),
    ("gram", below(O, G), bound(G, "succ", O)),
    ("gram of full rank", bound(G, "succ", O), below(I, G), RANK),
    ("ridge is definite", bound(G + a * I, "succ", O), bound(G - a * I, "succ", O), *positive(a)),
    ("congruence", below(O, X.T * N * X), below(G, X.T * N * X), *semidefinite(N)),
    ("inverse is definite", bound(inv(P), "succ", O), below(inv(P), P), *definite(P)),
    ("projection", below(HAT, eye("m")), bound(HAT, "prec", eye("m")), RANK),
    ("projection is semidefinite", below(zero("m", "m"), HAT), below(eye("m"), HAT), RANK),
    ("resolvent", below(inv(P + a * I), I / a), below(inv(P + a * I), a * I), *semidefinite(P), *positive(a)),
    ("inverse reverses", below(inv(P), inv(Q)), below(inv(Q), inv(P)), below(Q, P), *definite(P, Q)),
    ("inverse of a floor", below(inv(A), I / a), below(inv(A), I), below(a * I, A), *positive(a)),
    ("ridge shrinks", below(RIDGE * G * RIDGE, inv(G)), below(inv(G), RIDGE), RANK, *positive(a)),
    ("gauss markov", below(inv(G), W.T * W), below(W.T * W, inv(G)), RANK, equation(W.T * X, I)),
    ("update", below(P - P * X.T * inv(X * P * X.T + N) * X * P, P), below(P, P - P * X.T * inv(X * P * X.T + N) * X * P), *definite(P, N)),
    ("outer product", below(u * u.T, sq(u) * I), below(u * u.T, I)),
    ("cross terms", below(X.T * W + W.T * X, G + W.T * W), below(X.T * W + W.T * X, G)),
    ("written matrix", bound(blocks([[2, -1], [-1, 1]]), "succ", zero(2, 2)), bound(blocks([[1, -1], [-1, 1]]), "succ", zero(2, 2))),
    ("quadratic", u.T * P * u / 2 - v.T * u >= -(v.T * inv(P) * v) / 2, u.T * P * u / 2 - v.T * u >= -(v.T * inv(P) * v) / 4, *definite(P)),
    ("least squares", sq(X * u - y) >= sq(HAT * y - y), sq(X * u - y) >= sq(y), RANK),
    ("normal equations", sq(X * u - y) >= sq(X * w - y), sq(X * u - y) > sq(X * w - y), equation(G * w, X.T * y)),
    ("exp", exp(-a) >= 1 - a, exp(-a) > 1 - a),
    ("exp away from 0", exp(a) > 1 + a, exp(a) > 1 + 2 * a, *positive(a)),
    ("exp to second order", exp(a) >= 1 + a + a**2 / 2, exp(a) >= 1 + a + a**2, a >= 0),
    ("log", log(1 + a) <= a, log(1 + a) >= a, a > -1),
    ("log from below", log(1 + a) >= a / (1 + a), log(1 + a) >= a / 2, *positive(a)),
    ("entropy term", a * log(a) >= a - 1, a * log(a) >= 0, *positive(a)),
    ("power and exp", (1 - a) ** b <= exp(-a * b), (1 - a) ** b >= exp(-a * b), a < 1, *positive(b)),
    ("power of a size", (1 - a) ** n <= exp(-a * n), (1 - a) ** n <= 1 - a * n, a < 1, a > 0),
    ("gibbs", total(i, p(i) * log(p(i) / q(i))) >= 0, total(i, p(i) * log(q(i) / p(i))) >= 0, *SIMPLEX, *positive(q(i)), equation(total(i, q(i)), 1)),
    ("entropy", -total(i, p(i) * log(p(i))) <= log(n), -total(i, p(i) * log(p(i))) <= log(n) / 2, *SIMPLEX),
    ("jensen for log", total(i, p(i) * log(q(i))) <= log(total(i, p(i) * q(i))), total(i, p(i) * log(q(i))) >= log(total(i, p(i) * q(i))), *SIMPLEX, *positive(q(i))),
    ("jensen for exp", exp(mean(q(i))) <= mean(exp(q(i))), exp(total(i, q(i))) <= total(i, exp(q(i)))),
    ("sigmoid", sigmoid(a) < 1, sigmoid(a) < 0.9990234375),
    ("sigmoid slope", sigmoid(a) * (1 - sigmoid(a)) <= 0.25, sigmoid(a) * (1 - sigmoid(a)) < 0.25),
    ("sigmoid rises", sigmoid(a) <= sigmoid(b), sigmoid(-a) <= sigmoid(-b), a <= b),
    ("tanh", absolute(tanh(a)) < 1, tanh(a) <= a),
    ("softplus", softplus(a) >= relu(a), softplus(a) <= relu(a) + 0.5),
    ("softplus from above", softplus(a) <= relu(a) + log(2), softplus(a) <= relu(a) + 0.6875),
    ("log-sum-exp", largest(u) <= lse(u), largest(u) >= lse(u)),
    ("log-sum-exp from above", lse(u) <= largest(u) + log(n), lse(u) <= largest(u) + 1),
    ("largest and mean", mean(u[i]) <= largest(u), total(i, u[i]) <= largest(u)),
    ("hinge", relu(a + b) <= relu(a) + relu(b), relu(a * b) <= relu(a) * relu(b)),
    ("hinge is short", absolute(relu(a) - relu(b)) <= absolute(a - b), absolute(relu(a) - relu(b)) >= absolute(a - b)),
    ("hinge counts mistakes", indicator(-a, ">=") <= relu(1 - a), indicator(-a, ">=") <= relu(-a)),
    ("hinges", total(i, relu(1 - q(i))) >= n - total(i, q(i)), total(i, relu(1 - q(i))) >= n),
    ("dividing", a >= c / b, a <= c / b, a * b <= c, b < 0),
    ("dividing by a sum", a <= c / (1 - b), a <= c, a <= b * a + c, b < 1),
    ("reciprocals", 1 / (a + c) <= 1 / (b + c), 1 / (a + c) >= 1 / (b + c), a >= b, *positive(b, c)),
    ("squaring", a**2 <= b**2, a**2 <= b, a <= b, a >= 0),
    ("rooting", norm(u) <= sqrt(2 * a / b), norm(u) <= 2 * a / b, b * sq(u) <= 2 * a, *positive(a, b)),
    ("taking logs", a >= log(1 / c) / b, a >= log(1 / c), exp(-a * b) <= c, *positive(b, c)),
    ("iterations", a >= log(c) / log(b), a <= log(c) / log(b), b**a <= c, b < 1, *positive(b, c)),
    ("undoing logs", a <= exp(b), a <= b, log(a) <= b),
    ("narrow range", a**2 <= 1001 * a - 1000, a**2 <= 1000.0625 * a - 1000, a >= 1000 - 1 / 16, a <= 1000),
    ("step size", eta - L * eta**2 / 2 >= eta / 2, eta - L * eta**2 / 2 > eta / 2, eta <= 1 / L, *positive(eta, L)),
    ("each term", total(i, p(i) * q(i)) <= a, total(i, q(i)) <= a, q(i) <= a, *SIMPLEX),
    ("duality", y.T * X * u <= v.T * u, y.T * X * u >= v.T * u, X.T * y <= v, u >= zero("n")),
    ("entrywise", A * u <= A * v, A * u >= A * v, u <= v, fact(A, "nonnegative")),
    ("mistakes", a <= b**2 / c**2, a <= b / c, a * c <= u.T * v, sq(u) <= a * b**2, fact(v, "unit norm"), *positive(a, b, c)),
    ("perceptron step", sq(w + s * u) <= sq(w) + a**2, sq(w + s * u) <= sq(w) + a, s * (w.T * u) <= 0, norm(u) <= a, fact(s, "sign")),
    ("telescoping", total(i, sq(x(i)) - sq(x(AFTER))) <= sq(x(1)), total(i, sq(x(i)) - sq(x(AFTER))) >= 0),
    ("summed decrease", total(i, q(i)) <= p(1) - p(t.Size.of("n").plus(1)), total(i, q(i)) <= p(1), p(AFTER) <= p(i) - q(i)),
    ("tangent", f(v) >= f(u) + g(u).T * (v - u), f(v) > f(u) + g(u).T * (v - u), CONVEX),
    ("chord", f(a * u + (1 - a) * v) <= a * f(u) + (1 - a) * f(v), f(a * u + (1 - a) * v) <= a * f(v) + (1 - a) * f(u), CONVEX, a >= 0, a <= 1),
    ("jensen", f(mean(x(i))) <= mean(f(x(i))), f(total(i, x(i))) <= total(i, f(x(i))), CONVEX),
    ("concave", f((a + b) / 2) >= (f(a) + f(b)) / 2, f((a + b) / 2) <= (f(a) + f(b)) / 2, curved("concave")),
    ("strictly convex", f(v) > f(u) + g(u).T * (v - u), f(v) > f(u), curved("strictly convex"), fact(v - u, "nonzero")),
    ("monotone", (g(u) - g(v)).T * (u - v) >= mu * sq(u - v), (g(u) - g(v)).T * (u - v) >= 2 * mu * sq(u - v), STRONG),
    ("domination", f(u) - f(v) <= sq(g(u)) / (2 * mu), f(u) - f(v) <= sq(g(u)) / (3 * mu), STRONG),
    ("descent", f(u - eta * g(u)) <= f(u) - eta / 2 * sq(g(u)), f(u - eta * g(u)) <= f(u) - eta * sq(g(u)), SMOOTH, eta <= 1 / L, *positive(eta, L)),
    ("descent lemma", f(v) <= f(u) + g(u).T * (v - u) + L / 2 * sq(v - u), f(v) <= f(u) + g(u).T * (v - u) + L / 3 * sq(v - u), SMOOTH),
    ("smooth is not convex", norm(g(u) - g(v)) <= L * norm(u - v), f(v) >= f(u) + g(u).T * (v - u), SMOOTH),
    ("co-coercive", (g(u) - g(v)).T * (u - v) >= sq(g(u) - g(v)) / L, (g(u) - g(v)).T * (u - v) >= 2 * sq(g(u) - g(v)) / L, SMOOTH, CONVEX),
    ("contraction", sq(u - g(u) / L - w) <= (1 - mu / L) * sq(u - w), sq(u - g(u) / L - w) <= (1 - 2 * mu / L) * sq(u - w), SMOOTH, STRONG, equation(g(w), zero("n")), *positive(L, mu)),
    ("lipschitz", f(u) - f(v) <= L * norm(u - v), f(u) - f(v) <= L * sq(u - v), curved("Lipschitz", L)),
    ("steepness", norm(g(u)) <= L, norm(g(u)) <= L / 2, curved("Lipschitz", L)),
    ("hessian", below(mu * I, grad(grad(f(z), z), z)), below(2 * mu * I, grad(grad(f(z), z), z)), STRONG),
    ("variance", expect(a) ** 2 <= expect(a**2), expect(a) ** 2 >= expect(a**2), random(a)),
    ("covariance", below(O, var(u)), below(var(u), I), random(u)),
    ("mean squared error", expect(sq(u - v)) >= sq(expect(u) - v), expect(sq(u - v)) <= sq(expect(u) - v), random(u)),
    ("product of randoms", 2 * cov(a, b) <= var(a) + var(b), 4 * cov(a, b) <= var(a) + var(b), random(a), random(b)),
    ("opposite randoms", -20 * cov(a, b) <= 10 * (var(a) + var(b)), -21 * cov(a, b) <= 10 * (var(a) + var(b)), random(a), random(b)),
    ("hinge on a mistake", equation(relu(1 - a * b), 1 - a * b), equation(relu(-1 - a * b), -1 - a * b), a * b <= 0),
    ("each magnitude", equation(total(i, absolute(q(i) - a)), total(i, q(i) - a)), equation(absolute(q(i)), q(i)), q(i) >= a),
    ("both ways", equation(a, b), equation(a, 0), a <= b, b <= a),
    ("largest of two", equation(relu(a - b) + b, relu(b - a) + a), equation(relu(a - b) + b, relu(b - a) + b)),
    ("threshold", equation(sign(a) * relu(absolute(a) - b), relu(a - b) - relu(-a - b)), equation(sign(a) * relu(absolute(a) - b), relu(a - b)), *positive(b)),
    ("spectral norm", equation(sq(X), top(G)), equation(norm(X), top(G))),
    ("telescoped", equation(total(i, p(i) - p(AFTER)), p(1) - p(t.Size.of("n").plus(1))), equation(total(i, p(i) - p(AFTER)), p(1) - p(t.Size.of("n")))),
    ("ones", (ones("n").T * u) ** 2 <= n * sq(u), (ones("n").T * u) ** 2 <= sq(u)),
]  # fmt: skip


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0])
def test_a_true_bound_is_proved(pair):
    _, true, _, *given = pair
    assert judge(true, context(*given), teach=False).verdict == "proved"


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0])
def test_its_false_neighbour_is_refuted(pair):
    _, _, false, *given = pair
    assert judge(false, context(*given), teach=False).verdict == "refuted"


def test_a_bound_on_moments_is_never_only_tested():
    known = context(random(a), random(b))
    judgement = judge(cov(a, b) ** 2 <= var(a) * var(b), known)
    assert judgement.verdict == "unchecked" and "a distribution" in judgement.reason
    assert judge(2 * cov(a, b) ** 2 <= var(a) * var(b), known, teach=False).verdict == "refuted"


def test_independent_symbols_are_not_correlated_to_refute_a_bound():
    claim, known = 4 * cov(a, b) <= var(a) + var(b), context(random(a), random(b))
    assert isinstance(compare(claim, known), Counterexample)
    assert isinstance(compare(claim, known.changed(independent=(("a", "b"),))), Agreement)
