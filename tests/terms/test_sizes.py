import pytest

from symderive import terms as t
from symderive.terms import Shape, ShapeError, Size

m, n = Size.of("m"), Size.of("n")


def test_sizes_are_polynomials():
    assert m.plus(n).times(m.minus(n)) == m.times(m).minus(n.times(n))
    assert m.plus(1).times(n).at({"m": 2, "n": 5}) == 15
    assert str(n.times(2).minus(1)) == "2 n - 1"


def test_a_scalar_scales_and_does_not_broadcast():
    matrix, scalar = t.symbol("A", m, n), t.symbol("c")
    assert t.Product(scalar, matrix).shape == Shape(m, n)
    with pytest.raises(ShapeError, match="cannot add"):
        _ = t.add(scalar, matrix).shape


def test_blocks_add_sizes_and_kronecker_products_multiply_them():
    tall, square = t.symbol("A", m, n), t.symbol("B", n, n)
    assert t.Blocks(((tall,), (square,))).shape == Shape(m.plus(n), n)
    assert t.Kronecker(tall, square).shape == Shape(m.times(n), n.times(n))
    with pytest.raises(ShapeError, match="beside"):
        _ = t.Blocks(((tall, square),)).shape
