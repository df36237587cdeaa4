from symderive import terms as t
from tests.evaluate.notation import (
    absolute,
    exp,
    fact,
    family,
    function,
    index,
    log,
    node,
    norm,
    ones,
    sigmoid,
    size,
    sqrt,
    symbols,
    total,
)
from tests.judge.asking import separates, verdict

a, b, x, y = symbols("a b x y")
u = symbols("u", "n")
positive = fact(a, "positive"), fact(b, "positive")
sin, cos, tanh = map(function, ("sin", "cos", "tanh"))
i, z = index("i", "n"), family("z")


def test_fractions_add():
    assert separates(1 / x + 1 / y, (x + y) / (x * y), 1 / (x + y))
    mean = (x / a**2 + y / b**2) / (1 / a**2 + 1 / b**2)
    assert separates(mean, y + b**2 / (a**2 + b**2) * (x - y), y + a**2 / (a**2 + b**2) * (x - y))


def test_the_root_of_a_square_needs_a_sign():
    assert separates(sqrt(x**2), absolute(x), x)
    assert separates(sqrt(a**2), a, -a, *positive)
    assert separates(norm(x * u), absolute(x) * norm(u), x * norm(u))


def test_roots_are_rationalised():
    gap = sqrt(a + b) - sqrt(a)
    assert separates(gap, b / (sqrt(a + b) + sqrt(a)), sqrt(b), *positive)


def test_logarithms_split_products_and_not_sums():
    assert separates(log(a * b), log(a) + log(b), log(a) * log(b), *positive)
    assert separates(log(x**2), 2 * log(absolute(x)), log(absolute(x)) ** 2)
    assert verdict(log(a + b), log(a) + log(b)) == "refuted"


def test_exponentials():
    assert separates(exp(x + y), exp(x) * exp(y), exp(x) + exp(y))
    assert separates(log(1 + exp(x)) - log(1 + exp(-x)), x, -x)
    assert separates(a**x * a**y, a ** (x + y), a ** (x * y), *positive)


def test_the_sigmoid_and_its_relatives():
    assert separates(sigmoid(-x), 1 - sigmoid(x), sigmoid(x) - 1)
    assert separates(tanh(x), 2 * sigmoid(2 * x) - 1, 2 * sigmoid(x) - 1)
    assert separates(log(sigmoid(x) / (1 - sigmoid(x))), x, -x)


def test_softmax_ignores_a_shift():
    softmax = node(t.Softmax)
    assert separates(softmax(u + x * ones("n")), softmax(u), softmax(x * u))


def test_angles_add():
    assert separates(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y), sin(x) + sin(y))
    assert separates(cos(2 * x), 1 - 2 * sin(x) ** 2, 1 - sin(x) ** 2)


def test_a_product_over_an_index_becomes_a_sum():
    likelihood = node(t.ProductOver)(i, a * exp(-z(i)))
    rest = total(i, z(i))
    assert separates(log(likelihood), size("n") * log(a) - rest, log(a) - rest, *positive)


def test_deviations_from_the_mean():
    mean = total(i, z(i)) / size("n")
    squares = total(i, z(i) ** 2)
    assert separates(total(i, (z(i) - mean) ** 2), squares - size("n") * mean**2, squares - mean**2)
