from symderive.terms import Size
from tests.evaluate.notation import family, index, symbols, total
from tests.judge.asking import separates, verdict

n = Size.of("n")
i, short, long = index("i", n), index("i", n.minus(1)), index("i", n.plus(1))
x, v = family("x"), symbols("v", "n")


def test_the_last_term_splits_off():
    assert separates(total(i, x(i)), total(short, x(short)) + x(n), total(short, x(short)))
    assert separates(total(long, x(long)), total(i, x(i)) + x(n.plus(1)), total(i, x(i)) + x(n))


def test_the_first_term_splits_off():
    rest = total(i, v[i] ** 2, Size.of(2))
    assert separates(v.T * v, v[1] ** 2 + rest, rest)


def test_a_term_that_is_left_out_need_not_be_defined():
    ratios = total(i, (x(i) - x(1)) / (x(i) - x(1)), Size.of(2))
    assert verdict(ratios, total(i, 1)) == "refuted"
