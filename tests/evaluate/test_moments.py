from symderive.evaluate.outcomes import NoPoint
from symderive.terms import Pi
from tests.evaluate.notation import (
    agrees,
    call,
    cov,
    density,
    det,
    differs,
    equation,
    exp,
    expect,
    eye,
    fact,
    family,
    grad,
    index,
    inv,
    log,
    node,
    outcome,
    random,
    size,
    symbols,
    total,
    tr,
    var,
    zero,
)  # fmt: skip

A, S, R = symbols("A S R", "n", "n")
x, z, mu = symbols("x z mu", "n")
a, b, m, s = symbols("a b m s")
i = index("i", "N")
sample = family("u")


def test_first_and_second_moments():
    stated = random(x, mu, S)
    assert agrees(expect(x.T * A * x), tr(A * S) + mu.T * A * mu, stated)
    assert differs(expect(x.T * A * x), mu.T * A * mu, stated)
    assert agrees(var(A * x), A * S * A.T, stated)
    assert differs(var(A * x), A.T * S * A, stated)


def test_symbols_are_dependent_unless_stated_otherwise():
    stated = random(x, None, S), random(z, None, R)
    assert differs(var(x + z), S + R, *stated)
    assert agrees(var(x + z), S + R + cov(x, z) + cov(z, x), *stated)
    assert differs(var(x + z), S + R + 2 * cov(x, z), *stated)
    assert agrees(var(x + z), S + R, *stated, independent=(("x", "z"),))


def test_uncorrelated_is_less_than_independent():
    given = random(a), random(b), equation(cov(a, b), 0)
    assert agrees(var(a + b), var(a) + var(b), *given)
    assert differs(expect(a**2 * b**2), expect(a**2) * expect(b**2), *given)


def test_higher_moments_are_gaussian_only_if_stated():
    normal, other = random(a, 0, s**2, gaussian=True), random(a, 0, s**2)
    for power, moment in ((3, 0), (4, 3 * s**4), (6, 15 * s**6)):
        assert agrees(expect(a**power), moment, normal)
        assert differs(expect(a**power), moment, other)
    given = random(x, mu, S, gaussian=True), fact(A, "symmetric")
    assert agrees(var(x.T * A * x), 2 * tr(A * S * A * S) + 4 * mu.T * A * S * A * mu, *given)


def test_entropy_of_a_gaussian():
    entropy = (log(det(2 * node(Pi)() * S)) + size("n")) / 2
    assert agrees(-expect(log(density(x, mu, S))), entropy, random(x, mu, S, gaussian=True))


def test_the_sample_mean():
    mean = total(i, sample(i)) / size("N")
    spread = total(i, (sample(i) - mean) ** 2)
    assert agrees(var(mean), s / size("N"), random(sample(i), m, s, iid=True))
    assert differs(var(mean), s / size("N"), random(sample(i), m, s))
    assert agrees(expect(spread), (size("N") - 1) * s, random(sample(i), m, s, iid=True))
    assert agrees(expect(sample(i) ** 3), expect(sample(1) ** 3), random(sample(i), iid=True))


def test_any_function_of_a_generic_symbol():
    assert agrees(
        expect(call("f", a) + 2 * exp(a)), expect(call("f", a)) + 2 * expect(exp(a)), random(a)
    )
    assert differs(expect(exp(a)), exp(expect(a)), random(a))
    assert isinstance(outcome(expect(exp(a)), 1, random(a, 0, 1, gaussian=True)), NoPoint)


def test_a_model_makes_its_left_side_random():
    X, y, noise = symbols("X", "p", "n"), symbols("y", "p"), symbols("e", "p")
    given = equation(y, X * mu + noise), random(noise, zero("p"), s**2 * eye("p"))
    estimate = inv(X.T * X) * X.T * y
    assert agrees(expect(estimate), mu, *given)
    assert agrees(var(estimate), s**2 * inv(X.T * X), *given)
    assert differs(var(estimate), s**2 * X.T * X, *given)


def test_moments_stated_as_equations():
    given = random(x), equation(expect(x), zero("n")), equation(expect(x * x.T), S)
    assert agrees(expect(x.T * x), tr(S), *given)
    assert differs(expect(x.T * x), tr(S * S), *given)


def test_derivative_by_a_mean():
    assert agrees(grad(expect(a**2), m), 2 * m, random(a, m, s))


def test_no_refutation_from_outcomes_that_a_hypothesis_rules_out():
    assert isinstance(outcome(expect(a**2), m, random(a, m), fact(a, "binary")), NoPoint)
