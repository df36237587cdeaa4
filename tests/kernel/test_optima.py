from tests.evaluate.notation import exp, fact, log, norm, optimum, symbols
from tests.judge.asking import verdict

A, x, b = symbols("A", "m", "n"), symbols("x", "n"), symbols("b", "m")
c, s = symbols("c s")
loss = norm(A * x - b) ** 2
best = optimum("argmin", x, loss)


def test_increasing_maps_keep_the_minimiser():
    assert verdict(optimum("argmin", x, norm(A * x - b)), best) == "proved"
    assert verdict(optimum("argmin", x, log(loss) + c), best) == "proved"
    assert verdict(optimum("argmax", x, 3 * exp(-loss / (2 * s**2))), best) == "proved"
    assert verdict(optimum("argmax", x, exp(loss)), best) != "proved"


def test_a_scale_must_be_positive():
    scaled = optimum("argmin", x, c * loss)
    assert verdict(scaled, best, fact(c, "positive")) == "proved"
    assert verdict(scaled, best) != "proved"


def test_the_least_value_keeps_its_constants():
    least = optimum("min", x, loss)
    assert verdict(optimum("min", x, 2 * loss + c), 2 * least + c) == "proved"
    assert verdict(optimum("min", x, 2 * loss + c), least) != "proved"
