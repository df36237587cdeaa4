from tests.evaluate.notation import (
    cov,
    equation,
    expect,
    eye,
    fact,
    family,
    index,
    inv,
    random,
    size,
    symbols,
    total,
    tr,
    var,
    zero,
)
from tests.judge.asking import separates, verdict

A, S, R = symbols("A S R", "n", "n")
x, z, m = symbols("x z m", "n")
s = symbols("s")


def test_affine_maps():
    assert separates(expect(A * x + z), A * m + z, A * m, random(x, m))
    assert separates(var(A * x + z), A * S * A.T, A.T * S * A, random(x, m, S))


def test_a_quadratic_form():
    assert separates(expect(x.T * A * x), tr(A * S) + m.T * A * m, m.T * A * m, random(x, m, S))


def test_variances_add_only_for_independent_symbols():
    both = random(x, None, S), random(z, None, R)
    assert separates(var(x - z), S + R, S - R, *both, independent=(("x", "z"),))
    assert separates(var(x + z), S + R + cov(x, z) + cov(z, x), S + R, *both)


def test_a_fourth_moment_needs_a_gaussian():
    claim = var(x.T * A * x), 2 * tr(A * S * A * S), fact(A, "symmetric")
    assert verdict(*claim, random(x, zero("n"), S, gaussian=True)) == "proved"
    assert verdict(*claim, random(x, zero("n"), S)) != "proved"


def test_the_variance_of_a_sample_mean():
    i, y = index("i", "n"), family("y")
    mean = total(i, y(i)) / size("n")
    assert separates(var(mean), s**2 / size("n"), s**2, random(y(i), None, s**2, iid=True))


def test_a_model_makes_its_output_random():
    X, y, e = symbols("X", "m", "n"), symbols("y", "m"), symbols("e", "m")
    model = equation(y, X * z + e), random(e, zero("m"), s**2 * eye("m"))
    assert separates(var(inv(X.T * X) * X.T * y), s**2 * inv(X.T * X), s**2 * X.T * X, *model)
    assert verdict(expect(y), y, *model) != "proved"
    assert verdict(expect(y), y, equation(e, y - X * z), model[1]) != "proved"
